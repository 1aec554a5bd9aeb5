#include "widgets/compare/ComparePage.h"

#include <QApplication>

#include "model/base/Text.h"
#include "model/metrics/Needs.h"
#include "model/ml/ScopePath.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"
#include "widgets/compare/TimelinePair.h"
#include "widgets/panels/SelectionBar.h"

namespace ridgeline {
namespace {

constexpr int kOpsTab = 2;
constexpr int kCollectivesTab = 4;
constexpr int kRooflineTab = 5;
constexpr int kTimelinesTab = 6;
constexpr int kMemoryTab = 7;
constexpr int kCoresTab = 8;

/// The branches that hold a tenth of the change or more.
std::vector<bool> changedBranches(const Table& tree) {
    const double change = std::abs(numberIn(tree.figure("delta_ps")).value_or(0));
    std::vector<bool> open;
    open.reserve(tree.rows.size());
    for (std::size_t row = 0; row < tree.rows.size(); ++row)
        open.push_back(10 * std::abs(numberIn(tree.cell(row, "delta_ps")).value_or(0)) > change);
    return open;
}

}  // namespace

ComparePage::ComparePage(CaptureState& a, CaptureState& b, std::vector<HandPair> pairs)
    : a_(a),
      b_(b),
      pairs_(std::move(pairs)),
      filter_(a.selection().ops.empty() ? b.selection().ops : a.selection().ops) {
    for (QWidget* tab : std::initializer_list<QWidget*>{
             makeSummary(), makeCard(tree_), makeOpsTab(),
             makeSplit(makeBox<QHBoxLayout>(10, {{makeCard(kinds_), 1}, {makeParts({CompareBy::Cause}), 1}}),
                       makeCard(categories_), 45),
             makeBox<QVBoxLayout>(
                 10, {{makeCard(collectives_), 3}, {makeParts({CompareBy::Axis, CompareBy::Transfer}), 2}}),
             makeCard(roofline_), timelines_, makeCard(allocations_),
             makeParts({CompareBy::Region, CompareBy::SparseCore, CompareBy::Counter}), empty_})
        stack_->addWidget(tab);
    makeLayout<QVBoxLayout>(timelines_, {}, 0);
    roofline_->setAccessibleName(tr("Roofline: B, with arrows from A"));
    auto* body = makeLayout<QVBoxLayout>(nullptr, {14, 12, 14, 14}, 10, {makeHeader(), {stack_, 1}});
    makeLayout<QVBoxLayout>(this, {}, 0,
                            {notes_, {makeLayout<QHBoxLayout>(nullptr, {}, 0, {{body, 1}, inspector_}), 1}});
    stack_->setMinimumWidth(1);
    connect(inspector_, &ChangeInspector::opRequested, this, &ComparePage::opRequested);
    connect(inspector_, &ChangeInspector::followed, this, &ComparePage::inspect);
    connect(inspector_, &ChangeInspector::listRequested, this, &ComparePage::goTo);
    beforeInspecting_.setSingleShot(true);
    connect(&beforeInspecting_, &QTimer::timeout, this,
            [this] { inspector_->inspect(*result_, inspected_); });
    notes_->setNotes({});
    offerSharedStages();
    setFocusProxy(tabs_);

    connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) {
        emit aboutToMove();
        view_ = viewNames().at(tab);
        if (!std::exchange(drill_, {}).empty()) showOps();
        present();
    });
    connect(waterfall_, &RowChart::clicked, this, &ComparePage::inspect);
    connect(budgets_, &RowChart::clicked, this, &ComparePage::inspect);
    connect(roofline_, &RooflineChart::picked, this, &ComparePage::inspect);
    connect(roofline_, &RooflineChart::activated, this, &ComparePage::goTo);
    for (CaptureState* state : {&a_, &b_}) {
        connect(state, &CaptureState::selectionChanged, this,
                [this, state, last = state->selection().ops]() mutable {
                    if (std::exchange(last, state->selection().ops) != state->selection().ops) filter_ = last;
                    invalidate();
                });
        connect(state, &CaptureState::timelineReady, this, &ComparePage::present);
    }
    job_.onFailure = [this](const QString& message) {
        empty_->setText(tr("The runs could not be compared"), message);
        if (pairs_.empty()) return;
        empty_->offer(tr("Forget the Pairs Made by Hand"), [this] {
            pairs_.clear();
            invalidate();
        });
    };
}

QStringList ComparePage::viewNames() {
    return {"compare",          "compare-layers",    "compare-ops",    "compare-kinds", "compare-collectives",
            "compare-roofline", "compare-timelines", "compare-memory", "compare-cores"};
}

void ComparePage::showView(const QString& name) {
    tabs_->setCurrentIndex(static_cast<int>(std::max<qsizetype>(0, viewNames().indexOf(name))));
}

TableView* ComparePage::makeTable(const QString& name) {
    auto* view = new TableView(a_, name);
    connect(view, &TableView::rowActivated, this, [this, view](const Subject& subject) {
        if (subject.id != 0 || view == tree_) goTo(subject);
    });
    // The inspector has them all.
    view->setDispensableColumns(
        "module b_shape a_shape category phase a_name work_pct within_noise status reason delta_pct "
        "own_delta_ps scope noise_ps a_ps b_ps source difference");
    connect(view, &TableView::rowPicked, this, &ComparePage::inspect);
    return view;
}

QWidget* ComparePage::makeParts(std::initializer_list<CompareBy> kinds) {
    QWidget* box = makeBox<QVBoxLayout>(10, {});
    for (const CompareBy by : kinds) {
        TableView* view = parts_[by] =
            new TableView(a_, tr("Changes by %1").arg(toQString(compareByName(by))));
        view->setDispensableColumns("status delta_pct");
        box->layout()->addWidget(makeCard(view));
    }
    return box;
}

bool ComparePage::hasParts(std::initializer_list<CompareBy> kinds) const {
    // One axis would only repeat the sum.
    return std::ranges::any_of(kinds, [this](CompareBy by) {
        return result_->parts.at(by).rows.size() > (by == CompareBy::Axis ? 1 : 0);
    });
}

void ComparePage::showParts() {
    for (const auto& [by, view] : parts_) {
        view->setTable(std::shared_ptr<const Table>(result_, &result_->parts.at(by)));
        view->parentWidget()->setVisible(hasParts({by}));
    }
    const auto boxOf = [this](CompareBy by) { return parts_[by]->parentWidget()->parentWidget(); };
    boxOf(CompareBy::Cause)->setVisible(hasParts({CompareBy::Cause}));
    boxOf(CompareBy::Axis)->setVisible(hasParts({CompareBy::Axis, CompareBy::Transfer}));
}

QWidget* ComparePage::makeHeader() {
    headline_->setObjectName("headline");
    for (const QString& title : {tr("Summary"), tr("Layers"), tr("Ops"), tr("Kinds"), tr("Collectives"),
                                 tr("Roofline"), tr("Timelines"), tr("Memory"), tr("Inside Cores")})
        tabs_->addTab(title);
    verdict_->setObjectName("verdictText");
    verdict_->setFont(scaledFont(1.15));
    text_->setMaximumWidth(200);
    connect(makeTypingPause(text_), &QTimer::timeout, this, [this] {
        OpFilter filter = filter_;
        filter.text = text_->text().trimmed().toStdString();
        setFilter(filter);
    });
    clearFilter_->setObjectName("link");
    clearFilter_->setToolTip(tr("Remove this filter"));
    connect(clearFilter_, &QPushButton::clicked, this, [this] { setFilter({}); });

    auto* tools =
        makeLayout<QHBoxLayout>(nullptr, {0, 8, 0, 0}, 8, {{tabs_, 1}, clearFilter_, stage_, text_});
    return makeBox<QVBoxLayout>(2, {headline_, verdict_, basis_, tools});
}

void ComparePage::offerSharedStages() {
    stage_->setObjectName("comparedStage");
    stage_->setAccessibleName(tr("Stage"));
    const std::set<ServingStage> inB = stagesIn(b_.trace());
    for (const ServingStage stage : stagesIn(a_.trace())) {
        if (inB.contains(stage)) stage_->addItem(SelectionBar::stageLabel(stage), static_cast<int>(stage));
    }
    stage_->setHidden(stage_->count() < 2);
    connect(stage_, &QComboBox::activated, this, [this] {
        const auto stage = static_cast<ServingStage>(stage_->currentData().toInt());
        for (CaptureState* state : {&a_, &b_})
            state->editSelection(
                [stage](Selection& selection) { SelectionBar::selectStage(selection, stage); });
    });
}

QWidget* ComparePage::makeSummary() {
    QFrame* changes =
        makeTitledCard(makeHeading(tr("From A to B")),
                       makeCaption(tr("per step and device; faint is within noise")), waterfall_);
    lines_->setDispensableColumns("difference");
    connect(lines_, &TableView::rowActivated, this,
            [this](const Subject& line) { listOps({.source = line.name}); });
    QWidget* rest = makeBox<QVBoxLayout>(
        10,
        {makeTitledCard(makeHeading(budgets_->accessibleName()), makeCaption(tr("to one scale")), budgets_),
         {makeTitledCard(makeHeading(lines_->accessibleName()), makeCaption(tr("double-click for its ops")),
                         lines_),
          1}});
    return makeBox<QHBoxLayout>(10, {{changes, 11}, {rest, 9}});
}

QWidget* ComparePage::makeOpsTab() {
    pair_->setObjectName("pair");
    clearDrill_->setObjectName("link");
    clearDrill_->setToolTip(tr("Show all ops"));
    connect(clearDrill_, &QPushButton::clicked, this, [this] { listOps({}); });
    connect(pair_, &QPushButton::clicked, this, &ComparePage::changePairing);
    connect(ops_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &ComparePage::updatePairButton);
    QLabel* hint =
        makeCaption(tr("Ctrl+click an op of A and one of B to pair them, or select a matched "
                       "op to unpair it."));
    return makeColumn(makeBox<QHBoxLayout>(10, {pair_, {hint, 1}, clearDrill_}), makeCard(ops_));
}

void ComparePage::showEvent(QShowEvent* /*event*/) {
    if (isStale_) invalidate();
}

void ComparePage::setFilter(const OpFilter& filter) {
    if (filter == filter_) return;
    filter_ = filter;
    a_.setOpFilter(filter);
    b_.setOpFilter(filter);
    invalidate();
}

std::function<std::shared_ptr<const ComparisonTables>(const Task&)> ComparePage::work() const {
    return [a = a_.queryMaker(), b = b_.queryMaker(), filter = filter_, pairs = pairs_](const Task& task) {
        std::array queries{a(task), b(task)};
        for (Query& query : queries) query.selection.ops = filter;
        return std::make_shared<const ComparisonTables>(Comparison(queries[0], queries[1], pairs));
    };
}

void ComparePage::invalidate() {
    isStale_ = !isVisible();
    job_.cancel();
    result_.reset();
    beforeInspecting_.stop();
    inspector_->hide();
    verdict_->clear();
    clearLayout(timelines_->layout());
    headline_->setText(tr("Comparing…"));
    empty_->setText({}, tr("Working…"));
    stack_->setCurrentWidget(empty_);
    OpFilter others = filter_;
    others.text.clear();
    clearFilter_->setText(withoutMnemonics(labelText(elideMiddle(localText(others.describe()), 48))) + "  ✕");
    clearFilter_->setVisible(!others.empty());
    if (text_->text().trimmed() != toQString(filter_.text)) text_->setText(toQString(filter_.text));
    if (isStale_) return;

    job_.start(work(), [this](const std::shared_ptr<const ComparisonTables>& result) {
        result_ = result;
        const auto shared = [&](const Table& table) { return std::shared_ptr<const Table>(result, &table); };
        headline_->setText(labelText(localValue(result->tree.figure("headline"))));
        basis_->setText(tr("Means per step and device.  A is %1.  B is %2.")
                            .arg(labelText(localValue(result->tree.figure("a"))),
                                 labelText(localValue(result->tree.figure("b")))));
        if (const Table& all = result->tree; isKnown(all.figure("a_peak_bytes"))) {
            basis_->setText(tr("Peak memory %1 → %2, %3.  %4")
                                .arg(cellText(all.figure("a_peak_bytes"), Unit::Bytes),
                                     cellText(all.figure("b_peak_bytes"), Unit::Bytes),
                                     cellText(all.figure("peak_delta_pct"), Unit::PercentChange),
                                     basis_->text()));
        }
        basis_->setVisible(!result->tree.rows.empty());
        notes_->setNotes(result->tree.notes);
        if (result->stage) stage_->setCurrentIndex(stage_->findData(static_cast<int>(*result->stage)));
        waterfall_->setTable(shared(result->waterfall), {});
        budgets_->setTable(shared(result->budgets), {});
        verdict_->setText(toQString(toPrintable(localText(result->verdict))));
        verdict_->setVisible(!result->verdict.empty());
        tree_->setTable(shared(result->tree), changedBranches(result->tree));
        showOps();
        lines_->setTable(shared(result->lines));
        lines_->parentWidget()->setVisible(!result->lines.rows.empty());
        kinds_->setTable(shared(result->kinds));
        categories_->setTable(shared(result->categories));
        collectives_->setTable(shared(result->collectives));
        allocations_->setTable(shared(result->allocations));
        showParts();
        roofline_->setTable(shared(result->roofline));
        updatePairButton();
        for (int tab = 0; tab < tabs_->count(); ++tab) tabs_->setDimmed(tab, lackOf(tab));
        if (tabs_->currentIndex() == 0 && tabs_->isDimmed(0) && !tabs_->isDimmed(kMemoryTab))
            tabs_->setCurrentIndex(kMemoryTab);
        present();
    });
}

QString ComparePage::lackOf(int tab) const {
    if (tab == kTimelinesTab)
        return a_.trace().hasTimeline() && b_.trace().hasTimeline()
                   ? QString()
                   : toQString(localText(
                         ridgeline::lackOf((a_.trace().hasTimeline() ? b_ : a_).trace(), Need::Times)));
    if (tab == kMemoryTab)
        return result_->allocations.rows.empty() ? tr("To list what is alive at the peaks, both runs need "
                                                      "allocator events, or must be memory snapshots.")
                                                 : QString();
    if (result_->tree.rows.empty())
        return tr("Both runs need ops that ran on a device, in their selections.");
    if (tab == kCoresTab && !hasParts({CompareBy::Region, CompareBy::SparseCore, CompareBy::Counter}))
        return tr("Neither run has regions in its kernels, counters or SparseCore ops.");
    if (tab == kCollectivesTab && result_->collectives.rows.size() < 2)
        return tr("Neither run communicates between devices in the selection.");
    return tab == kRooflineTab && roofline_->pointCount() == 0
               ? toQString(localText(ridgeline::lackOf(b_.trace(), Need::Costs)))
               : QString();
}

void ComparePage::present() {
    if (!result_) return;
    const int tab = tabs_->currentIndex();
    stack_->setCurrentWidget(empty_);
    if (tabs_->isDimmed(tab)) {
        empty_->setText(tr("Nothing to compare here"), tabs_->tabWhatsThis(tab));
    } else if (tab == kTimelinesTab) {
        presentTimelines();
    } else {
        stack_->setCurrentIndex(tab);
    }
}

void ComparePage::presentTimelines() {
    empty_->setText({}, tr("Indexing the events…"));
    if (!a_.timeline() || !b_.timeline()) return;
    if (timelines_->layout()->count() == 0) timelines_->layout()->addWidget(new TimelinePair(a_, b_));
    stack_->setCurrentWidget(timelines_);
}

void ComparePage::inspect(const Subject& subject) {
    if (!result_) return;
    inspected_ = subject;
    // Opening it moves what a double click is aimed at.
    beforeInspecting_.start(inspector_->isVisible() ? 0 : QApplication::doubleClickInterval());
}

void ComparePage::goTo(const Subject& subject) {
    if (!result_) return;
    if (subject.id != 0) {
        const ComparisonTables::Pair& pair = result_->pairs.at(subject.id - 1);
        emit opRequested(pair.b ? 1 : 0, subjectOf(pair.b ? *pair.b : *pair.a));
    } else if (!subject.name.empty() && (!subject.name.starts_with('(') || subject.name == kUnattributed)) {
        listOps({.scope = subject.name});
    }
}

void ComparePage::listOps(const OpFilter& drill) {
    tabs_->setCurrentIndex(kOpsTab);
    drill_ = drill;
    showOps();
}

void ComparePage::showOps() {
    clearDrill_->setText(
        withoutMnemonics(tr("Only %1").arg(labelText(elideMiddle(localText(drill_.describe()), 48)))) +
        "  ✕");
    clearDrill_->setVisible(!drill_.empty());
    if (!result_) return;
    auto ops = std::make_shared<Table>(result_->ops);
    std::erase_if(ops->rows, [this](const Row& row) {
        if (row.subject.id == 0) return !drill_.empty();
        const auto [a, b] = result_->pairs.at(row.subject.id - 1);
        // A line stands for its own ops, not for those of what it calls.
        const auto isListed = [this](const Op& op) {
            return drill_.source.empty() ? drill_.matches(op) : op.source == drill_.source;
        };
        return !(a && isListed(a_.trace().ops[*a])) && !(b && isListed(b_.trace().ops[*b]));
    });
    ops_->setTable(std::move(ops));
}

std::vector<ComparisonTables::Pair> ComparePage::selectedPairs() const {
    std::vector<ComparisonTables::Pair> pairs;
    for (const QModelIndex& index : ops_->selectionModel()->selectedRows()) {
        const std::uint32_t number = ops_->tableModel().table().rows[TableModel::rowOf(index)].subject.id;
        if (number != 0 && result_) pairs.push_back(result_->pairs.at(number - 1));
    }
    std::ranges::sort(
        pairs, {}, [](const ComparisonTables::Pair& pair) { return std::pair(!pair.a, pair.b.has_value()); });
    return pairs;
}

void ComparePage::updatePairButton() {
    const std::vector<ComparisonTables::Pair> pairs = selectedPairs();
    const bool unpairs = pairs.size() == 1 && pairs[0].a && pairs[0].b;
    pair_->setText(unpairs ? tr("Unpair") : tr("Pair"));
    pair_->setEnabled(unpairs || (pairs.size() == 2 && !pairs[0].b && !pairs[1].a));
}

void ComparePage::changePairing() {
    const std::vector<ComparisonTables::Pair> pairs = selectedPairs();
    const HandPair chosen{qualifiedName(a_.trace().ops[*pairs.front().a]),
                          qualifiedName(b_.trace().ops[*pairs.back().b])};
    std::erase_if(pairs_, [&](const HandPair& pair) { return pair.a == chosen.a || pair.b == chosen.b; });
    if (pairs.size() == 2) {
        pairs_.push_back(chosen);
    } else {
        pairs_.insert(pairs_.end(), {{.a = chosen.a}, {.b = chosen.b}});
    }
    invalidate();
}

}  // namespace ridgeline
