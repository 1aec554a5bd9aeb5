#include <QApplication>
#include <QDialog>
#include <QListWidget>
#include <QPushButton>

#include "app/gui/Settings.h"
#include "tests/support/Files.h"
#include "tests/window/WindowFixture.h"
#include "widgets/panels/Places.h"

namespace ridgeline::test {
namespace {

using MainWindowTest = WindowFixture;

QUrl urlOf(const std::filesystem::path& path) {
    return QUrl::fromLocalFile(QString::fromStdString(path.string()));
}

}  // namespace

TEST_F(MainWindowTest, ADroppedFileOpensOnTheOverviewAndBecomesRecent) {
    const auto path = trainingRun().save(scratchFolder() / "träce & co.xplane.pb");
    EXPECT_FALSE(drop({QUrl("https://example.com/run.xplane.pb")}));
    ASSERT_TRUE(drop({urlOf(path)}));
    EXPECT_EQ(window->document()->currentView(), "overview");
    EXPECT_EQ(numberIn(table().figure("busy_pct")), 90);

    press(Qt::Key_W, Qt::ControlModifier);
    ASSERT_EQ(window->document(), nullptr);
    click(shown<QPushButton>("link"));
    ASSERT_NE(window->document(), nullptr);
    EXPECT_EQ(state().trace().name, "träce & co");
}

TEST_F(MainWindowTest, AnUnreadableFileIsNamedAndWhatIsOpenStays) {
    openTrainingRun("ops");
    const Document* before = window->document();
    ASSERT_TRUE(drop({urlOf(writeFile(scratchFolder() / "page.xplane.pb", "<html>"))}));
    EXPECT_THAT(shown<StatusStrip>()->text().toStdString(),
                testing::HasSubstr("page.xplane.pb: this is a web page"));
    EXPECT_EQ(window->document(), before);
    EXPECT_EQ(settings::recentPaths().size(), 1);
}

TEST_F(MainWindowTest, ALoadShowsProgressAndCanBeCancelled) {
    window->open({trainingRun().save()});
    ASSERT_TRUE(shown<QProgressBar>()->isVisible());
    click(shown<QPushButton>("dismiss"));
    EXPECT_EQ(window->document(), nullptr);
    EXPECT_FALSE(window->findChild<StatusStrip*>()->isVisible());
}

TEST_F(MainWindowTest, TheLatestOfTwoRequestsWins) {
    window->open({sampleCapture()});
    open(trainingRun().save());
    EXPECT_EQ(state().trace().name, "host");
}

TEST_F(MainWindowTest, ALogRootOffersItsRuns) {
    const auto root = scratchFolder();
    trainingRun().save(root / "plugins/profile/2026_01_01_00_00_00/a.xplane.pb");
    trainingRun().save(root / "plugins/profile/2026_01_02_00_00_00/a.xplane.pb");
    ASSERT_TRUE(drop({urlOf(root)}));
    ASSERT_TRUE(QTest::qWaitForWindowActive(shown<QDialog>("runChooser")));
    EXPECT_EQ(shown<QListWidget>()->count(), 2);
    press(Qt::Key_Down);
    press(Qt::Key_Return);
    EXPECT_EQ(state().trace().name, "2026_01_01_00_00_00");
}

TEST_F(MainWindowTest, TheSampleIsOneClickAwayAndEveryViewFitsASmallScreen) {
    click(shown<QPushButton>("sample"));
    EXPECT_GT(numberIn(table().figure("flops_utilisation_pct")), 0);  // it comes with its machine's peaks
    press(Qt::Key_Q);
    for (const QString& name : allViewNames()) {
        if (placeOf(name) >= 0 && tabOf(name) == name) {
            goTo(name);
        } else {
            window->document()->showView(name);
            Job::settle();
        }
        EXPECT_EQ(view(), name);
        EXPECT_EQ(window->size(), QSize(1280, 720));
        EXPECT_LE(shown<Page>()->minimumSizeHint().width(), shown<Page>()->width()) << name.toStdString();
    }
}

TEST_F(MainWindowTest, TheCommandPaletteSwitchesTheThemeAndItIsRemembered) {
    openTrainingRun("timeline");
    press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    ASSERT_TRUE(QTest::qWaitForWindowActive(shown<QDialog>("commandPalette")));
    type("dark");
    press(Qt::Key_Return);
    EXPECT_EQ(settings::themeChoice(), ThemeChoice::Dark);
    EXPECT_LT(window->grab().toImage().pixelColor(700, 690).lightness(), 60);
    applyTheme(ThemeChoice::Light);
    EXPECT_GT(window->grab().toImage().pixelColor(700, 690).lightness(), 200);
}

TEST_F(MainWindowTest, AQuestionMarkListsTheKeys) {
    press(Qt::Key_Question);
    EXPECT_GT(shown<QDialog>("keys")->findChildren<QLabel*>().size(), 40);
}

TEST(Png, NeedsNoDisplayAndFollowsSizeAndScale) {
    const auto picture = scratchFolder() / "view.png";
    const auto render = [&](const std::string& scale, const std::filesystem::path& capture) {
        return runShell(
            fmt::format("env -u DISPLAY -u QT_QPA_PLATFORM QT_SCALE_FACTOR={} '{}' '{}' --view timeline "
                        "--size 900x500 --png '{}'",
                        scale, RIDGELINE_WINDOW, capture.string(), picture.string()));
    };
    const Finished failed = render("1", scratchFolder() / "absent.pb");
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.errors, testing::HasSubstr("absent.pb"));
    EXPECT_FALSE(std::filesystem::exists(picture));
    EXPECT_EQ(render("2", sampleCapture()).status, 0);
    EXPECT_EQ(QImage(picture.c_str()).size(), QSize(1800, 1000));
}

}  // namespace ridgeline::test
