#include "widgets/compare/RunsPage.h"

#include <QApplication>
#include <QMenu>

#include "widgets/common/Theme.h"
#include "widgets/export/ExportActions.h"

namespace ridgeline {

RunsPage::RunsPage() {
    verdict_->setObjectName("verdictText");
    verdict_->setFont(scaledFont(1.25, QFont::DemiBold));
    figure_->setAccessibleName(tr("Chart"));
    figure_->addItems({tr("Step time"), tr("FLOP utilisation"), tr("Memory bandwidth"), tr("Peak memory")});
    open_->setObjectName("primary");
    open_->setAutoDefault(true);
    QPushButton* join = makeLink(tr("Open them as the hosts of one run"));
    auto* exports = new QMenu(this);
    auto* tools =
        makeLayout<QHBoxLayout>(nullptr, {}, 10,
                                {open_,
                                 {makeAside(tr("Select one run to open it, or two to compare them.")), 1},
                                 join,
                                 figure_,
                                 makeMenuButton("export", tr("Export"), exports)});
    auto* body =
        makeLayout<QVBoxLayout>(nullptr, {14, 12, 14, 14}, 10,
                                {verdict_, tools, {makeSplit(makeCard(chart_), makeCard(rows_), 45), 1}});
    makeLayout<QVBoxLayout>(this, {}, 0, {notes_, {body, 1}});
    rows_->setDispensableColumns("hardware data_movement_ps hbm_utilisation_pct");
    setFocusProxy(rows_);
    connect(exports, &QMenu::aboutToShow, this, [this, exports] {
        exports->clear();
        addExportActionsIn(*exports, *this);
    });
    connect(figure_, &QComboBox::activated, this, &RunsPage::presentChart);
    connect(join, &QPushButton::clicked, this, &RunsPage::joinRequested);
    connect(open_, &QPushButton::clicked, this, [this] { emit chosen(selectedRuns()); });
    connect(rows_, &TableView::rowActivated, this, [this](const Subject& run) {
        emit chosen(selectedRuns().size() == 2 ? selectedRuns() : std::vector<std::size_t>{run.id});
    });
    connect(rows_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const std::size_t count = selectedRuns().size();
        open_->setText(count < 2 ? tr("Open") : tr("Compare"));
        open_->setEnabled(count == 1 || count == 2);
    });
    connect(chart_, &RowChart::clicked, this, [this](const Subject& run) {
        std::vector<std::size_t> runs = QApplication::keyboardModifiers().testFlag(Qt::ControlModifier)
                                            ? selectedRuns()
                                            : std::vector<std::size_t>();
        runs.push_back(run.id);
        select(runs);
    });
}

// They refer to a member.
RunsPage::~RunsPage() {
    delete chart_;
    delete rows_;
}

void RunsPage::setRuns(Table runs) {
    runs_ = std::make_shared<const Table>(std::move(runs));
    notes_->setNotes(runs_->notes);
    verdict_->setText(isKnown(runs_->figure("verdict"))
                          ? toQString(toPrintable(localValue(runs_->figure("verdict"))))
                          : tr("Too few of these runs have whole steps to look for a change."));
    rows_->setTable(runs_);
    presentChart();
    // The runs on either side of the largest change are the ones to compare.
    std::vector<std::size_t> offered{0};
    if (const std::size_t run = runs_->subjectOfFigure("verdict").id; run > 0) offered = {run - 1, run};
    select(offered);
}

void RunsPage::presentChart() {
    constexpr std::array kFigures{"step_ps", "flops_utilisation_pct", "hbm_utilisation_pct", "peak_bytes"};
    chart_->setFigure(runs_, kFigures.at(figure_->currentIndex()));
}

std::vector<std::size_t> RunsPage::selectedRuns() const {
    std::vector<std::size_t> runs;
    for (const QModelIndex& index : rows_->selectionModel()->selectedRows())
        runs.push_back(rows_->tableModel().table().rows[TableModel::rowOf(index)].subject.id);
    std::ranges::sort(runs);
    return runs;
}

void RunsPage::select(const std::vector<std::size_t>& runs) {
    QItemSelection selection;
    for (int row = 0; row < rows_->model()->rowCount(); ++row) {
        const QModelIndex index = rows_->model()->index(row, 0);
        if (std::ranges::count(runs, rows_->tableModel().table().rows[TableModel::rowOf(index)].subject.id) ==
            0)
            continue;
        selection.select(index, index);
        rows_->scrollTo(index);
    }
    rows_->selectionModel()->select(selection,
                                    QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

}  // namespace ridgeline
