#include "widgets/pages/GapsPage.h"

#include "model/views/Views.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

GapsPage::GapsPage(CaptureState& state, const View& analysis)
    : AnalysisPage(state, analysis, {.withOps = true}),
      callsCard_(makeTitledCard(makeHeading(calls_->accessibleName()), makeCaption(tr("share of idle time")),
                                calls_)) {
    calls_->setObjectName("hostCalls");
    rows_->setDispensableColumns("next_op start_ps cause_pct step host device");
    QWidget* gaps = makeTitledCard(makeHeading(rows_->accessibleName()),
                                   makeCaption(tr("double-click one for the timeline")), rows_);
    for (QWidget* card : {callsCard_, gaps})
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setContent(makeColumn(causes_, makeBox<QHBoxLayout>(8, {{callsCard_, 4}, {gaps, 6}})));
    connect(calls_, &RowChart::clicked, &state, &CaptureState::activate);
}

void GapsPage::present() {
    const Table& result = *table();
    const double idle = numberIn(result.figure("idle_ps")).value_or(0);
    setSubtitle({});
    causes_->clear();
    causes_->add(result, "idle_ps", tr("in %1 gaps").arg(cellText(result.figure("gaps"), Unit::Count)));
    for (const Figure& figure : result.figures) {
        if (figure.key == "idle_ps" || figure.unit != Unit::Time || !(numberIn(figure.value) > 0)) continue;
        FigureCards::Follow follow;
        if (figure.subject.type != Subject::Type::None)
            follow = [this, gap = figure.subject] { state().activate(gap); };
        causes_->add(result, figure.key,
                     tr("%1 of the idle time")
                         .arg(cellText(percentCell(*numberIn(figure.value), idle), Unit::Percent)),
                     follow);
    }
    rows_->setTable(table());
    calls_->setTable(std::make_shared<const Table>(), {});
    state().analyze(callsJob_, {}, waitedForTable, [this](Table calls) {
        callsCard_->setVisible(!calls.rows.empty());
        calls_->setTable(std::make_shared<const Table>(std::move(calls)), {});
    });
}

}  // namespace ridgeline
