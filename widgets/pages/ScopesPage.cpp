#include "widgets/pages/ScopesPage.h"

#include <QSplitter>

namespace ridgeline {
namespace {

/// The branches to open at first: level by level and the longest first, for as long as the tree fits a screen
/// or so. A scope that holds nothing but ops stays closed, unless there is nothing else to see.
std::vector<bool> branchesToOpen(const Table& tree) {
    constexpr std::size_t kScreenful = 20;
    const RowTree shape(tree);
    const auto isScope = [&](std::size_t row) {
        return tree.rows[row].subject.type == Subject::Type::Scope ||
               tree.rows[row].subject.type == Subject::Type::Iteration;
    };
    std::vector<bool> open(tree.rows.size());
    const std::span<const std::uint32_t> top = shape.childrenOf(shape.root());

    std::vector<std::size_t> shown(top.begin(), top.end());
    for (std::size_t next = 0; next < shown.size() && shown.size() <= kScreenful; ++next) {
        const std::span<const std::uint32_t> below = shape.childrenOf(shown[next]);
        const bool matters = numberIn(tree.cell(shown[next], "share_pct")) > 2;
        const bool fits =
            matters && shown.size() + below.size() <= kScreenful && std::ranges::any_of(below, isScope);
        if (!fits && (next + 1 < shown.size() || shown.size() > tree.rows[shown[next]].depth + 1)) continue;
        open[shown[next]] = true;
        shown.insert(shown.end(), below.begin(), below.end());
    }
    return open;
}

}  // namespace

ScopesPage::ScopesPage(CaptureState& state, const View& analysis)
    : AnalysisPage(state, analysis, {.withOps = true, .withRegions = true}) {
    addFilterField(tr("Scope"), &OpFilter::scope, scopesIn);
    addFilterField(tr("Source file"), &OpFilter::source, sourceFilesIn);

    auto* splitter = new QSplitter;
    splitter->setHandleWidth(10);
    splitter->addWidget(makeCard(tree_));
    splitter->addWidget(makeCard(icicle_, 8));
    splitter->setSizes({7400, 2600});
    tree_->setMinimumWidth(460);
    setContent(splitter);
    icicle_->inspectOnClick();
    // The inspector has the phases too.
    tree_->setDispensableColumns("module no_phase_ps forward_ps backward_ps remat_ps");
}

// Beside the inspector on a small screen, there is room for the columns or for a chart that can be read.
void ScopesPage::resizeEvent(QResizeEvent* event) {
    constexpr int kNarrowestWithChart = 1000;
    AnalysisPage::resizeEvent(event);
    icicle_->parentWidget()->setVisible(width() >= kNarrowestWithChart);
}

void ScopesPage::present() {
    tree_->setTable(table(), branchesToOpen(*table()));
    icicle_->setTable(table(), {});
}

}  // namespace ridgeline
