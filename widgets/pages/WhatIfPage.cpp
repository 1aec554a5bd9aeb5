#include "widgets/pages/WhatIfPage.h"

#include "model/base/Text.h"
#include "model/views/Views.h"

namespace ridgeline {

WhatIfPage::WhatIfPage(CaptureState& state, const View& analysis)
    : AnalysisPage(state, analysis, {.forWindow = true}) {
    addPanel(changes_);
    QWidget* timelines = makeTitledCard(makeHeading(chart_->accessibleName()), caption_, chart_);
    setContent(
        makeColumn(makeBox<QVBoxLayout>(6, {figures_, next_}), makeSplit(timelines, makeCard(rows_), 68)));
    connect(changes_, &ChangesPanel::changed, this, [this] {
        this->state().setChanges(changes_->changes());
        setOptions(changes_->options());
    });
    const auto follow = [this] { changes_->setChanges(QStringList(this->state().changes())); };
    connect(&state, &CaptureState::changesChanged, this, follow);
    follow();
    connect(&state, &CaptureState::scaleRequested, changes_, &ChangesPanel::addScale);
    chart_->inspectOnClick();
}

void WhatIfPage::present() {
    const Table& result = *table();
    figures_->clear();
    rows_->setTable(table());
    if (result.rows.empty()) return;
    const auto text = [&](const char* key, Unit unit = Unit::Time) {
        return labelText(localValue(result.figure(key), unit));
    };
    setSubtitle({});
    figures_->add(result, "step_ps", tr("as measured"));
    figures_->add(result, "predicted_step_ps",
                  result.figure("predicted_min_ps") == result.figure("predicted_max_ps")
                      ? QString()
                      : tr("from %1 to %2").arg(text("predicted_min_ps"), text("predicted_max_ps")));
    figures_->add(result, "change_ps", text("change_pct", Unit::PercentChange));
    next_->setText(isKnown(result.figure("next"))
                       ? (isKnown(result.figure("changes")) ? tr("The bottleneck would then be %1")
                                                            : tr("The bottleneck is %1"))
                             .arg(toQString(toPrintable(localValue(result.figure("next")))))
                       : QString());

    ViewOptions timelines = options();
    timelines.overTime = true;
    state().analyze(chartJob_, timelines, whatIfTable, [this](Table boxes) {
        const QString device = labelText(textIn(boxes.figure("device")));
        caption_->setText(isKnown(boxes.figure("step"))
                              ? tr("step %1 on %2; the wheel zooms")
                                    .arg(cellText(boxes.figure("step"), Unit::Exact), device)
                              : tr("%1; the wheel zooms").arg(device));
        chart_->setTable(std::make_shared<const Table>(std::move(boxes)), {});
    });
}

}  // namespace ridgeline
