#include "widgets/pages/ExecutionsPage.h"

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/views/Views.h"

namespace ridgeline {

ExecutionsPage::ExecutionsPage(CaptureState& state, const View& analysis)
    : AnalysisPage(state, analysis, {.opId = state.focus().op()}) {
    const auto cardOf = [&](ExecutionChart* chart, const QString& caption) {
        connect(chart, &RowChart::clicked, &state, &CaptureState::activate);
        return makeTitledCard(makeHeading(chart->accessibleName()), makeCaption(caption), chart);
    };
    charts_ = makeLayout<QHBoxLayout>(
        new QWidget, {}, 8, {{cardOf(histogram_, {}), 2}, {cardOf(overTime_, tr("outliers in orange")), 3}});
    setContent(makeColumn(figures_, makeSplit(charts_->parentWidget(), makeCard(rows_), 45)));
    connect(&state, &CaptureState::focusChanged, this, [this] {
        if (const std::optional<OpId> op = this->state().focus().op()) setOptions({.opId = op});
    });
}

// Beside a view there is room for the charts alone, one over the other.
void ExecutionsPage::resizeEvent(QResizeEvent* /*event*/) {
    const bool isWide = width() >= 640;
    charts_->setDirection(isWide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    rows_->parentWidget()->setVisible(isWide);
    figures_->setVisible(isWide);
    if (table()) presentSubtitle();
}

void ExecutionsPage::presentSubtitle() {
    const Table& result = *table();
    QStringList facts;
    for (const Figure& figure : result.figures) {
        if (!figure.isShown()) continue;
        if (figures_->isHidden() && isWordIn(figure.key, "count p50_ps p99_ps"))
            facts << titleText(figure.title) + ' ' + cellText(figure.value, figure.unit);
        if (!figures_->isHidden() && isWordIn(figure.key, "op scope shape"))
            facts << labelText(textIn(figure.value));
    }
    if (!state().focus().op() && figures_->isHidden())
        facts.prepend(tr("One op alone, %1").arg(labelText(elideName(textIn(result.figure("op")), 16))));
    if (!options().opId) facts << tr("This is the longest op. Click another in any view");
    setSubtitle(result.rows.empty() ? QString() : facts.join("  ·  "));
}

void ExecutionsPage::present() {
    const Table& result = *table();
    rows_->setTable(table());
    figures_->clear();
    if (result.rows.empty()) return;
    presentSubtitle();
    for (const char* key : {"count", "min_ps", "p50_ps", "p90_ps", "p99_ps", "max_ps", "outliers"})
        figures_->add(result, key, {});

    const auto chartsOf = [](Query query) {
        query.options.overTime = true;
        Table dots = executionsTable(query);
        dots.fetchRows(SIZE_MAX);
        query.options = {.histogram = true, .opId = query.options.opId};
        return std::pair(executionsTable(query), std::move(dots));
    };
    state().analyze(chartsJob_, {.forWindow = true, .opId = options().opId}, chartsOf,
                    [this](std::pair<Table, Table> charts) {
                        histogram_->setTable(std::make_shared<const Table>(std::move(charts.first)), {});
                        overTime_->setTable(std::make_shared<const Table>(std::move(charts.second)), {});
                    });
}

}  // namespace ridgeline
