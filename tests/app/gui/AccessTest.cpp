#include <QAbstractButton>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QSplitter>

#include "app/gui/RuleDialog.h"
#include "app/gui/Settings.h"
#include "tests/support/Files.h"
#include "tests/support/Tables.h"
#include "tests/window/WindowFixture.h"
#include "widgets/common/Language.h"
#include "widgets/common/Theme.h"
#include "widgets/panels/Places.h"

namespace ridgeline::test {
namespace {

class AccessTest : public WindowFixture {
protected:
    void TearDown() override {
        WindowFixture::TearDown();
        useLanguage("en");
    }

    /// Calls `check` for each widget on screen: on the start page, in each view with an op in the inspector,
    /// and in a comparison.
    void walk(const std::filesystem::path& capture,
              const std::function<void(QWidget&, const QString&)>& check) {
        const auto checkAll = [&](const QString& view) {
            Job::settle();
            for (QWidget* widget : window->findChildren<QWidget*>()) {
                if (widget->isVisible()) check(*widget, view);
            }
        };
        checkAll("start");
        open(capture);
        press(Qt::Key_Q);
        state().setFocus({analyze(state().trace(), "ops").rows.at(0).subject});
        for (const QString& view : allViewNames() + QStringList{"details", "source", kComparePrompt}) {
            window->document()->showView(view);
            checkAll(view);
        }
        window->open({capture, projectFile("resources/samples/transformer-wider-mlp.xplane.pb.zst")});
        Job::settle();
        for (const QString& view : ComparePage::viewNames()) {
            window->workspace().showView(view);
            checkAll(view);
        }
    }

    static QStringList textsOn(const QWidget& widget) {
        QStringList texts{widget.toolTip(), widget.accessibleName(), widget.property("text").toString(),
                          widget.property("placeholderText").toString(),
                          widget.property("currentText").toString()};
        texts << widget.property("plainText").toString().split('\n');
        if (const auto* view = qobject_cast<const TableView*>(&widget)) {
            const QAbstractItemModel& model = *view->model();
            for (int column = 0; column < model.columnCount(); ++column) {
                for (const int role : {Qt::DisplayRole, Qt::ToolTipRole})
                    texts << model.headerData(column, Qt::Horizontal, role).toString();
                for (int row = 0; row < std::min(model.rowCount(), 20); ++row)
                    texts << model.index(row, column).data().toString();
            }
        }
        return texts;
    }
};

TEST_F(AccessTest, EveryControlHasANameAndIsReachedByTab) {
    walk(sampleCapture(), [](QWidget& widget, const QString& view) {
        const bool isPart = qobject_cast<QLineEdit*>(widget.parent()) != nullptr ||
                            qobject_cast<QTabBar*>(widget.parent()) != nullptr ||
                            qobject_cast<QAbstractSpinBox*>(widget.parent()) != nullptr ||
                            widget.objectName() == "qt_menubar_ext_button";
        const bool isControl = qobject_cast<QAbstractButton*>(&widget) != nullptr ||
                               qobject_cast<QComboBox*>(&widget) != nullptr ||
                               qobject_cast<QLineEdit*>(&widget) != nullptr ||
                               dynamic_cast<Chart*>(&widget) != nullptr;
        const bool takesTab = (widget.focusPolicy() & Qt::TabFocus) != 0;
        if (isPart || (!isControl && !takesTab)) return;
        SCOPED_TRACE(QString("%1: %2 %3")
                         .arg(view, widget.metaObject()->className(), widget.objectName())
                         .toStdString());
        EXPECT_NE(widget.accessibleName() + widget.property("text").toString(), "");
        // Of buttons that exclude each other, Tab reaches one and the arrows the others.
        const auto* button = qobject_cast<QAbstractButton*>(&widget);
        // A chart that takes no keys has its rows in a table beside it, or is made of parts that do.
        EXPECT_TRUE(takesTab || dynamic_cast<Chart*>(&widget) != nullptr ||
                    (button != nullptr && button->isCheckable()));
    });
}

TEST_F(AccessTest, InChineseNoViewShowsAnEnglishPhrase) {
    const QRegularExpression english(R"((^| )(the|of|and|with|per|its|in|is|for|no|at|a|on|by|to)( |$))",
                                     QRegularExpression::CaseInsensitiveOption);
    const QRegularExpression letterOfRun("(^| )A( |$)");
    const QRegularExpression code(
        R"(\.py:\d+ in |in range\(|^(FROM|GROUP BY) |^ThunkExecutor::|^Wait for \w+ holds)");
    useLanguage("zh_CN");
    std::set<QString> left;
    std::set<QString> all;
    for (const auto& capture : {sampleCapture(), trainingRun().save()}) {
        window = std::make_unique<MainWindow>();
        window->show();
        ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
        walk(capture, [&](const QWidget& widget, const QString&) {
            for (QString text : textsOn(widget)) {
                all.insert(text);
                if (text.remove(letterOfRun).contains(english) && !text.contains(code)) left.insert(text);
            }
        });
    }
    EXPECT_THAT(left, testing::IsEmpty());
    EXPECT_THAT(all, testing::IsSupersetOf<QString>({"通信未被掩盖", "自身耗时", "反向", "dot.75"}));
}

TEST_F(AccessTest, ALanguageFromTheMenuAppliesAtOnceAndIsKept) {
    openTrainingRun("ops");
    state().setSelection({.steps = {1}});
    const QList<QAction*> actions = window->findChildren<QAction*>();
    (*std::ranges::find(actions, QString("简体中文"), &QAction::text))->trigger();
    Job::settle();
    EXPECT_EQ(settings::language(), "zh_CN");
    EXPECT_FALSE(window->isVisible());
    MainWindow* reopened = nullptr;
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        if (auto* next = qobject_cast<MainWindow*>(widget); next != nullptr && next->isVisible())
            reopened = next;
    }
    window.reset(reopened);
    ASSERT_NE(reopened, nullptr);
    ASSERT_NE(window->document(), nullptr);
    EXPECT_EQ(shown<TableView>()->model()->headerData(0, Qt::Horizontal), "名称");
    EXPECT_THAT(state().selection().steps, testing::ElementsAre(1));
}

TEST_F(AccessTest, TreatAsChangesAnOpsKindAndIsRememberedUntilUndone) {
    const std::filesystem::path file = trainingRun().save();
    const auto treatCopyAs = [&](const QString& treatment) {
        const Trace& trace = state().trace();
        const auto op =
            static_cast<std::uint32_t>(std::ranges::find(trace.ops, "copy.1", &Op::name) - trace.ops.begin());
        chooseFor({Subject::Type::Op, op}, "Treat as…");
        auto* choice = shown<RuleDialog>()->findChild<QComboBox*>();
        choice->setCurrentIndex(choice->findData(treatment));
        shown<RuleDialog>()->accept();
        Job::settle();
    };
    open(file, "ops");
    treatCopyAs("all-gather");
    EXPECT_EQ(textIn(cellOf(table(), "copy.1", "kind")), "communication");
    open(file, "ops");
    EXPECT_EQ(textIn(cellOf(table(), "copy.1", "category")), "all-gather");
    const std::filesystem::path twin = writeFile(scratchFolder() / "twin.xplane.pb", readFile(file));
    window->open({twin, file});
    Job::settle();
    for (Document* run : window->findChildren<Document*>())
        EXPECT_EQ(textIn(cellOf(analyze(run->state().trace(), "ops"), "copy.1", "kind")), "communication");
    open(file, "ops");
    treatCopyAs("");
    EXPECT_EQ(focusedOp(), "copy.1");
    EXPECT_EQ(textIn(cellOf(table(), "copy.1", "kind")), "data_movement");
}

TEST_F(AccessTest, ExportedTablesAreTheSameInEveryLanguage) {
    const auto folder = scratchFolder();
    for (const auto& [name, locale] : {std::pair("en", "C"), std::pair("zh", "zh_CN.UTF-8")}) {
        runShell(fmt::format("LC_ALL={0} LANGUAGE={0} '{1}' '{2}' --report '{3}'", locale, RIDGELINE_WINDOW,
                             sampleCapture().string(), (folder / name).string()));
    }
    int tables = 0;
    int otherPictures = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "en")) {
        const bool isSame = readFile(entry.path()) == readFile(folder / "zh" / entry.path().filename());
        otherPictures += entry.path().extension() == ".png" && !isSame ? 1 : 0;
        if (entry.path().extension() != ".csv") continue;
        EXPECT_TRUE(isSame) << entry.path();
        ++tables;
    }
    EXPECT_GT(tables, 5);
    EXPECT_GT(otherPictures, 0);
}

TEST_F(AccessTest, ADraggedSplitterIsWhereItWasLeftAfterARestart) {
    const auto splitter = [this] { return shown<AnalysisPage>()->findChild<QSplitter*>(); };
    openTrainingRun("steps");
    const int before = splitter()->sizes().front();
    drag(splitter()->handle(1), {20, 4}, {20, 64});
    ASSERT_TRUE(QTest::qWaitFor([] { return !settings::splitterState("steps-0").isEmpty(); }));
    const int dragged = splitter()->sizes().front();
    EXPECT_GT(dragged, before + 20);

    const QSize size = window->size();
    window = std::make_unique<MainWindow>();
    window->resize(size);
    window->show();
    openTrainingRun("steps");
    EXPECT_NEAR(splitter()->sizes().front(), dragged, 2);
}

TEST_F(AccessTest, TheKeysAloneChooseAViewARowAndAnOrder) {
    openTrainingRun("overview");
    const QList<QToolButton*> views = shown<QFrame>("sidebar")->findChildren<QToolButton*>();
    EXPECT_EQ(std::ranges::count(views, Qt::TabFocus, &QWidget::focusPolicy), 1);
    views.front()->setFocus();
    for (int step = 0; step < 3; ++step) press(Qt::Key_Down);
    press(Qt::Key_Return);
    press(Qt::Key_Tab, Qt::ControlModifier);
    ASSERT_EQ(window->document()->currentView(), "ops");
    press(Qt::Key_Down);
    EXPECT_FALSE(focusedOp().empty());

    auto* rows = shown<TableView>();
    QContextMenuEvent menuKey(QContextMenuEvent::Keyboard, {}, {});
    QApplication::sendEvent(rows, &menuKey);
    const QList<QAction*> actions = rows->findChildren<QAction*>();
    (*std::ranges::find(actions, QString("Name"), &QAction::text))->trigger();
    EXPECT_EQ(rows->model()->index(0, 0).data(), "all-reduce.1");

    // The card that has the keyboard must leave nothing behind for the next change of theme.
    window = std::make_unique<MainWindow>();
    applyTheme(ThemeChoice::Dark);
    EXPECT_LT(window->grab().toImage().pixelColor(5, 300).lightness(), 60);
    applyTheme(ThemeChoice::Light);
}

TEST_F(AccessTest, TheKeysAloneReachAnEventInEachLane) {
    openTrainingRun("timeline");
    std::set<LaneId> reached;
    for (int step = 0; step < 20; ++step) {
        press(Qt::Key_Down, Qt::ShiftModifier);
        reached.insert(state().focus().events.at(0).lane);
    }
    for (const LaneId lane : state().trace().lanes.ids())
        EXPECT_EQ(reached.contains(lane), !state().trace().lanes[lane].events.empty());
}

}  // namespace
}  // namespace ridgeline::test
