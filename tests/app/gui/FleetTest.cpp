#include <gmock/gmock.h>

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QListWidget>

#include "app/gui/Settings.h"
#include "model/session/Summarize.h"
#include "tests/support/Files.h"
#include "tests/support/Fleet.h"
#include "tests/support/Jobs.h"
#include "tests/support/Tables.h"
#include "tests/window/WindowFixture.h"
#include "widgets/charts/HeatMap.h"
#include "widgets/panels/Places.h"

namespace ridgeline::test {
namespace {

class FleetWindow : public WindowFixture {
protected:
    void openSummaries() {
        Fleet job{.hosts = std::vector<Fleet::Host>(5)};
        job.hosts[3].computeUs = 160;
        const ridgeline::Run run = findRuns(job.save()).front();
        const std::filesystem::path folder = scratchFolder();
        summarizeHosts(run, {}, {}, folderSink(folder, run));
        open(folder);
    }

    std::unique_ptr<MainWindow> otherWindow() const {
        for (QWidget* each : QApplication::topLevelWidgets()) {
            if (auto* other = qobject_cast<MainWindow*>(each); other != nullptr && other != window.get())
                return std::unique_ptr<MainWindow>(other);
        }
        return nullptr;
    }

    void dropAll(const std::vector<std::filesystem::path>& paths) {
        QList<QUrl> urls;
        for (const std::filesystem::path& path : paths) urls << QUrl::fromLocalFile(toQString(path.string()));
        drop(urls);
    }
};

TEST_F(FleetWindow, TheHostsTabNamesTheOutlierOverAMapOfHostsBySteps) {
    openSummaries();
    goTo("hosts");
    EXPECT_THAT(verdict().toStdString(), testing::HasSubstr("host-3: 60.0 µs more compute"));
    auto* map = shown<HeatMap>();
    click(map, map->cellOf(3, 1).center());
    EXPECT_EQ(selectedRow(), "host-3");
}

TEST_F(FleetWindow, TheTimelineOffersTheSlowestAndATypicalHostAndOpensTheirEvents) {
    openSummaries();
    goTo("timeline");
    EXPECT_TRUE(shown<QListWidget>()->item(0)->text().startsWith("host-3"));
    follow("Open Their Events");
    const std::unique_ptr<MainWindow> other = otherWindow();
    ASSERT_NE(other, nullptr);
    EXPECT_EQ(other->workspace().currentView(), "timeline");
    EXPECT_EQ(numberOf(analyze(other->document()->state().trace(), "ops", {.steps = {1}}), "dot", "self_ps"),
              (160 + 100) * kUs);
}

TEST_F(FleetWindow, NoViewOfSummariesFailsWithoutSayingWhy) {
    openSummaries();
    for (const QString& name : allViewNames()) {
        window->workspace().showView(name);
        Job::settle();
        for (const QLabel* label : window->findChildren<QLabel*>())
            EXPECT_FALSE(label->isVisible() && label->text().contains("could not be computed"))
                << name.toStdString();
    }
    goTo("what-if");
    follow("Choose Hosts…");
    EXPECT_EQ(view(), "timeline");
}

TEST_F(FleetWindow, ThreeJobsDroppedGiveATableWhoseChangeLeadsToTheComparison) {
    std::vector<std::filesystem::path> nights;
    for (const std::int64_t length : {50, 50, 80})
        nights.push_back(steppedRun({length, length, length})
                             .save(scratchFolder() / fmt::format("night-{}/host.xplane.pb", nights.size()))
                             .parent_path());
    dropAll(nights);
    EXPECT_TRUE(verdict().startsWith("From night-2 on")) << verdict().toStdString();
    follow("Compare");
    ASSERT_NE(window->workspace().comparison(), nullptr);
    EXPECT_EQ(window->workspace().comparison()->result()->tree.figure("delta_ps"), Cell(30 * kUs));
    press(Qt::Key_R, Qt::ControlModifier);
    EXPECT_TRUE(window->runsPage().isVisible());
}

TEST_F(FleetWindow, ThreeHostsOfOneJobDroppedAreOneRun) {
    const std::filesystem::path folder = Fleet{.hosts = {{}, {}, {}}}.save();
    dropAll({std::filesystem::directory_iterator(folder), {}});
    ASSERT_NE(window->document(), nullptr);
    EXPECT_EQ(state().trace().hosts.size(), 3U);
}

TEST_F(FleetWindow, ALinkStartsNoDownloadUntilItsPlaceIsAllowed) {
    const std::filesystem::path tools = scratchFolder();
    std::filesystem::permissions(
        writeFile(tools / "rclone", fmt::format("#!/bin/sh\n: >{}/asked\nexit 1\n", tools.string())),
        std::filesystem::perms::owner_all);
    const QByteArray path = qgetenv("PATH");
    qputenv("PATH", tools.c_str());
    const auto answer = [this](QDialogButtonBox::ButtonRole role) {
        window->openLink(parseLink("ridgeline:open?path=gs%3A//theirs/run"));
        Job::settle();
        auto* buttons = shown<QDialogButtonBox>();
        const QList<QAbstractButton*> all = buttons->buttons();
        click(*std::ranges::find(all, role,
                                 [&](QAbstractButton* button) { return buttons->buttonRole(button); }));
    };
    answer(QDialogButtonBox::RejectRole);
    EXPECT_FALSE(std::filesystem::exists(tools / "asked"));
    answer(QDialogButtonBox::AcceptRole);
    EXPECT_TRUE(std::filesystem::exists(tools / "asked"));
    EXPECT_FALSE(settings::isAllowedPlace("gs://theirs"));
    qputenv("PATH", path);
}

}  // namespace
}  // namespace ridgeline::test
