#include <gmock/gmock.h>

#include <QHeaderView>
#include <QScopeGuard>
#include <QScrollBar>

#include "app/gui/PartsDialog.h"
#include "tests/support/Tables.h"
#include "tests/window/WindowFixture.h"

namespace ridgeline::test {

using Scale = WindowFixture;

TEST_F(Scale, ACaptureTooLargeForMemoryOffersThePartsThatFit) {
    qputenv("RIDGELINE_MEMORY_MB", "1");
    const auto restore = qScopeGuard([] { qunsetenv("RIDGELINE_MEMORY_MB"); });
    Capture capture = longRun(2, 15'000);
    capture.plane("/host:CPU").line("python").event("main", 0, 5);
    open(capture.save());
    EXPECT_EQ(window->document(), nullptr);
    const QTreeWidgetItem* host = shown<PartsDialog>()->findChild<QTreeWidget*>()->topLevelItem(0);
    ASSERT_EQ(host->childCount(), 3);
    EXPECT_EQ(host->child(0)->checkState(0), Qt::Checked);
    host->child(1)->setCheckState(0, Qt::Checked);
    host->child(2)->setCheckState(0, Qt::Unchecked);
    Job::settle();
    EXPECT_EQ(host->child(2)->checkState(0), Qt::Checked);  // the threads
    EXPECT_FALSE(shown<QPushButton>("openParts")->isEnabled());
    host->child(0)->setCheckState(0, Qt::Unchecked);
    Job::settle();
    click(shown<QPushButton>("openParts"));
    ASSERT_NE(window->document(), nullptr);
    ASSERT_EQ(state().trace().devices.size(), 1);
    EXPECT_EQ(state().trace().devices.begin()->name, "TPU:1");
    EXPECT_THAT(codesOf(state().trace().notes), testing::Contains("parts_left_out"));
}

namespace {

/// Kernels k0, k1 and so on, of which k77 is the longest.
Capture manyKernels(std::int64_t count) {
    Capture capture;
    PlaneWriter gpu = capture.plane("/device:GPU:0").line("Stream #1(Compute)");
    gpu.kernel("k0", 0, 1);
    wire::Plane& plane = *capture.space.mutable_planes(0);
    for (std::int64_t op = 1; op < count; ++op) {
        (*plane.mutable_event_metadata())[100 + op].set_name("k" + std::to_string(op));
        wire::Event event = gpu.lastEvent();
        event.set_metadata_id(100 + op);
        event.set_offset_ps(op * 10 * kUs);
        event.set_duration_ps(op == 77 ? 9 * kUs : kUs);
        *plane.mutable_lines(0)->add_events() = event;
    }
    return capture;
}

}  // namespace

TEST_F(Scale, ALongTableIsSortedOffTheUiThreadAndTheLastClickWins) {
    open(manyKernels(6000).save(), "ops");
    auto* view = shown<TableView>();
    const auto first = [view] { return view->model()->index(0, 0).data().toString(); };
    emit view->header()->sectionClicked(0);
    emit view->header()->sectionClicked(0);
    EXPECT_EQ(first(), "k77");
    Job::settle();
    EXPECT_EQ(first(), "k5999");
}

TEST_F(Scale, ALongTableHasNoRowsOfTheOneBeforeWhileItIsPrepared) {
    open(manyKernels(6000).save(), "ops");
    auto* view = shown<TableView>();
    view->selectAll();
    view->setTable(std::make_shared<Table>(table()));
    EXPECT_EQ(view->model()->rowCount(), 0);
    EXPECT_FALSE(view->selectionModel()->hasSelection());
    Job::settle();
    EXPECT_EQ(view->model()->rowCount(), 6000);
}

TEST_F(Scale, CellsThatAreMadeWhenReadAreThoseOfTheWholeTable) {
    open(manyKernels(6000).save(), "ops");
    for (const char* name : {"ops", "roofline", "scopes"}) {
        SCOPED_TRACE(name);
        const auto tableWith = [&](bool defersCells) {
            return viewNamed(name).run(state().queryMaker({.withOps = true, .defersCells = defersCells})({}));
        };
        const Table whole = tableWith(false);
        const Table deferred = tableWith(true);
        ASSERT_GE(whole.rows.size(), 6000);
        ASSERT_EQ(deferred.rows.size(), whole.rows.size());
        EXPECT_TRUE(deferred.rows.back().cells.empty());
        for (std::size_t row = 0; row < whole.rows.size(); row += 97) {
            for (const Column& column : whole.columns)
                ASSERT_EQ(deferred.cell(row, column.key), whole.cell(row, column.key)) << column.key;
        }
    }
    EXPECT_EQ(shown<TableView>()->model()->index(0, 0).data().toString(), "k77");
    EXPECT_EQ(textIn(shown<TableView>()->shownTable(false).rows.front().cells.front()), "k77");
}

TEST_F(Scale, NamesSortByTheirNumbersHoweverLongTheirCommonStart) {
    const std::vector<std::string> names{
        "a", "a2", "a10", "a10b", "a_common_start_of_some_length_9", "a_common_start_of_some_length_10",
        "b1"};
    Table named{.columns = {{"name", "Name", Unit::Text}}};
    for (const std::string& name : names | std::views::reverse) named.rows.push_back({cellsOf(name)});
    RowTree tree(named);
    tree.sort(named, {.column = 0}, {});
    EXPECT_THAT(tree.depthFirst(), testing::ElementsAre(6, 5, 4, 3, 2, 1, 0));
}

TEST_F(Scale, EveryRowOfAVeryLongTableCanBeReachedAndExported) {
    open(manyKernels(50'000).save(), "ops");
    auto* view = shown<TableView>();
    const int atFirst = view->model()->rowCount();
    ASSERT_LT(atFirst, 25'000);
    EXPECT_EQ(view->shownTable(false).rows.size(), 50'000);
    view->scrollToBottom();
    Job::settle();
    EXPECT_GT(view->model()->rowCount(), atFirst);
    state().setFocus({{Subject::Type::Op, 49'000}});
    EXPECT_EQ(selectedRow(), "k49000");

    state().setFocus({});
    state().setOpFilter({.text = "k"});
    Job::settle();
    view->setFocus();
    press(Qt::Key_End);
    EXPECT_EQ(selectedRow(), "k49999");

    state().setOpFilter({});
    Job::settle();
    state().setFocus({});
    view->scrollToTop();
    click(view->viewport(), rowPosition("k77"));
    ASSERT_EQ(selectedRow(), "k77");
    emit view->header()->sectionClicked(1);  // the longest goes last
    Job::settle();
    EXPECT_EQ(selectedRow(), "k77");
}

}  // namespace ridgeline::test
