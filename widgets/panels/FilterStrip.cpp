#include "widgets/panels/FilterStrip.h"

#include <QPushButton>

#include "model/base/Text.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

QToolButton* makeChip(const QString& text) {
    QToolButton* chip = makeToolButton("close", FilterStrip::tr("Remove the filter %1").arg(text));
    chip->setToolTip(tooltipHtml(chip->accessibleName()));
    chip->setObjectName("chip");
    chip->setIcon(themedIcon("close", &Theme::accent));
    chip->setIconSize({14, 14});
    chip->setText(withoutMnemonics(chip->fontMetrics().elidedText(text, Qt::ElideMiddle, 280)));
    chip->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return chip;
}

FilterStrip::FilterStrip(CaptureState& state)
    : state_(state), chips_(makeLayout<QHBoxLayout>(nullptr, {}, 4)) {
    setObjectName("filterStrip");
    setMinimumWidth(1);  // chips are cut off before the window is forced wider
    QPushButton* clear = makeLink(tr("Show everything"));
    connect(clear, &QPushButton::clicked, this, [this] { state_.setSelection({}); });
    makeLayout<QHBoxLayout>(this, {14, 4, 14, 4}, 8, {makeLabel(tr("All views show only")), chips_, clear})
        ->addStretch();
    connect(&state_, &CaptureState::selectionChanged, this, &FilterStrip::present);
    hide();
}

void FilterStrip::addChip(const QString& text, const std::function<void(Selection&)>& remove) {
    QToolButton* chip = makeChip(text);
    connect(chip, &QToolButton::clicked, this, [this, remove] { state_.editSelection(remove); });
    chips_->addWidget(chip);
}

void FilterStrip::present() {
    clearLayout(chips_);
    const Selection& current = state_.selection();
    if (current.range)
        addChip(tr("a range of %1").arg(timeText(current.range->duration())),
                [](Selection& selection) { selection.range.reset(); });
    if (!current.steps.empty()) {
        QStringList steps;
        for (const std::int64_t step : current.steps) steps << QString::number(step);
        addChip(tr("step %1").arg(steps.join(", ")), [](Selection& selection) { selection.steps.clear(); });
    }
    if (current.iteration) {
        const QString loop = current.iteration->loop.empty()
                                 ? QString()
                                 : tr(" of %1").arg(labelText(current.iteration->loop));
        addChip(tr("iteration %1").arg(current.iteration->number) + loop,
                [](Selection& selection) { selection.iteration.reset(); });
    }
    if (current.ops.kind)
        addChip(partText(partOf(*current.ops.kind)),
                [](Selection& selection) { selection.ops.kind.reset(); });
    const QList<std::pair<std::string OpFilter::*, QString>> conditions{
        {&OpFilter::scope, tr("scope %1")},       {&OpFilter::source, tr("source %1")},
        {&OpFilter::category, tr("category %1")}, {&OpFilter::module, tr("program %1")},
        {&OpFilter::name, tr("name %1")},         {&OpFilter::family, tr("family %1")},
        {&OpFilter::text, tr("ops with “%1”")}};
    for (const auto& [condition, label] : conditions) {
        const std::string_view value = current.ops.*condition;
        if (value.empty()) continue;
        addChip(label.arg(labelText(condition == &OpFilter::source ? afterLast(value, '/') : value)),
                [field = condition](Selection& selection) { (selection.ops.*field).clear(); });
    }
    setVisible(chips_->count() > 0);
}

}  // namespace ridgeline
