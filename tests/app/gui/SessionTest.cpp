#include <gmock/gmock.h>

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QFileOpenEvent>
#include <QInputDialog>
#include <QSlider>
#include <QTest>

#include "model/hardware/Hardware.h"
#include "tests/support/Files.h"
#include "tests/window/WindowFixture.h"
#include "widgets/timeline/TimelineCanvas.h"

namespace ridgeline::test {
namespace {

class Sessions : public WindowFixture {
protected:
    /// On the timeline, zoomed in, with a step, a filter, totals and an op. `salt` makes the capture another.
    std::filesystem::path work(const std::string& salt) {
        Capture capture = trainingRun();
        capture.plane("/host:" + salt);
        std::filesystem::path path = capture.save();
        open(path, "timeline");
        state().setSelection({.steps = {1}, .ops = {.text = "a&b=c é"}});
        follow("Total");
        state().setFocus({{Subject::Type::Op, 1}});
        turnWheel(shown<TimelineCanvas>()->viewport(), {500, 80}, 4, Qt::ControlModifier);
        return path;
    }

    void addBookmark(const QString& note) {
        shown<TimelineCanvas>()->setFocus();
        press(Qt::Key_B);
        ASSERT_TRUE(QTest::qWaitForWindowActive(shown<QInputDialog>()));
        type(note + '\r');
    }

    void restart() {
        window->close();
        WindowFixture::TearDown();
        WindowFixture::SetUp();
    }

    std::string message() const { return shown<StatusStrip>()->text().toStdString(); }
};

TEST_F(Sessions, ACaptureReopensWhereItWasLeftUnlessItWasRecordedAnew) {
    const std::filesystem::path path = work("left");
    addBookmark("slow here");
    const Position left = window->document()->position();
    restart();
    open(path);
    EXPECT_EQ(window->document()->position(), left);
    EXPECT_EQ(state().bookmarks().at(0).note, "slow here");
    press(Qt::Key_Left, Qt::AltModifier);
    EXPECT_EQ(view(), "overview");
    EXPECT_EQ(state().selection(), Selection());

    goTo("ops");
    restart();
    longRun(1, 3).save(path);
    open(path);
    EXPECT_EQ(view(), "overview");
    EXPECT_TRUE(state().bookmarks().empty());
}

TEST_F(Sessions, TheChangesOfWhatIfAreKept) {
    const std::filesystem::path path = work("changes");
    state().setSelection({});
    state().scale({Subject::Type::Scope, 0, "layer_1"});
    shown<QSlider>()->setValue(25);
    click(shown<QCheckBox>("no-syncs"), {6, 8});
    const Cell predicted = table().figure("predicted_step_ps");
    restart();
    open(path);
    EXPECT_EQ(state().changes(), QStringList({"no-syncs", "scope:layer_1=0.25"}));
    EXPECT_EQ(shown<QSlider>()->value(), 25);
    EXPECT_EQ(table().figure("predicted_step_ps"), predicted);
}

TEST_F(Sessions, TwoWindowsKeepEachOthersBookmarks) {
    const std::filesystem::path path = work("twice");
    MainWindow other;
    other.open({path}, {});
    Job::settle();
    other.document()->state().setBookmarks({{{0, kUs}, "one"}});
    state().setBookmarks({{{0, kUs}, "two"}, {{0, kUs}, "three"}});
    state().setBookmarks({{{0, kUs}, "three"}});
    restart();
    open(path);
    EXPECT_EQ(state().bookmarks(), (std::vector<Bookmark>{{{0, kUs}, "one"}, {{0, kUs}, "three"}}));
}

TEST_F(Sessions, ACopiedLinkLeadsToTheSameView) {
    work("link");
    const Position linked = window->document()->position();
    press(Qt::Key_L, Qt::ControlModifier);
    const std::string link = QApplication::clipboard()->text().toStdString();
    open(sampleCapture());
    window->openLink(parseLink(link));
    Job::settle();
    EXPECT_EQ(window->document()->position(), linked);

    window->openLink(parseLink(link + "&step=77"));
    Job::settle();
    EXPECT_THAT(message(), testing::HasSubstr("77"));
    EXPECT_EQ(state().selection(), Selection());
}

TEST_F(Sessions, TheSystemOpensFilesAndLinksByEvents) {
    const auto send = [](const QList<QUrl>& urls) {
        for (const QUrl& url : urls) {
            QFileOpenEvent event(url);
            QApplication::sendEvent(qApp, &event);
        }
        QApplication::processEvents();
        Job::settle();
    };
    const std::filesystem::path capture = trainingRun().save();
    send({QUrl::fromLocalFile(capture.c_str()), QUrl::fromLocalFile(longRun(1, 3).save().c_str())});
    EXPECT_EQ(window->workspace().runs().size(), 2);
    send({QUrl(toQString("ridgeline:open?view=roofline&path=" + capture.string()))});
    EXPECT_EQ(view(), "roofline");
    send({QUrl("ridgeline:nothing")});
    EXPECT_THAT(message(), testing::HasSubstr("link"));
}

TEST_F(Sessions, AColleagueOpensASessionWithTheCaptureInAnotherFolder) {
    const std::filesystem::path capture = work("sent");
    const Position sent = window->document()->position();
    const std::filesystem::path downloads = scratchFolder();
    window->saveSession((capture.parent_path() / "s.ridgeline").c_str());
    Job::settle();
    EXPECT_FALSE(exists(capture.parent_path() / "s.ridgeline")) << "never beside the capture";

    SavedSession session = window->session();
    session.runs[0].bookmarks = {{{kUs, 2 * kUs}, "look"}};
    session.runs[0].assumptions.hardware = hardwareWithId("h100");
    session.runs[0].rules = OpRules(std::vector<OpRule>{{.match = "fusion.1", .scope = "theirs"}});
    const std::filesystem::path file = writeFile(downloads / "s.ridgeline", session.json());
    restart();
    std::filesystem::rename(capture, downloads / capture.filename());
    open(file);
    EXPECT_EQ(window->document()->position(), sent);
    EXPECT_EQ(state().bookmarks(), session.runs[0].bookmarks);
    EXPECT_EQ(state().assumptions().hardware.value().id, "h100");
    EXPECT_EQ(state().trace().rules.all().size(), 1U);
    Assumptions edited = state().assumptions();
    edited.workload.tokens = 64;
    state().setAssumptions(edited);
    open(downloads / capture.filename());
    EXPECT_FALSE(state().assumptions().hardware) << "the sender's figures are only lent";
    EXPECT_TRUE(state().trace().rules.all().empty());
    EXPECT_EQ(state().assumptions().workload.tokens, 64);

    longRun(1, 3).save(downloads / capture.filename());
    open(file);
    EXPECT_THAT(message(), testing::HasSubstr("not the capture"));
    EXPECT_TRUE(state().bookmarks().empty());
}

TEST_F(Sessions, AComparisonIsSavedAndLinkedWithBothRuns) {
    window->open({trainingRun().save(), longRun(1, 3).save()}, "compare-ops");
    Job::settle();
    const Link link = window->session().link();
    const std::filesystem::path file = scratchFolder() / "both.ridgeline";
    window->saveSession(file.c_str());
    Job::settle();
    for (const bool byLink : {false, true}) {
        open(sampleCapture());
        byLink ? window->openLink(parseLink(linkText(link))) : window->open({file});
        Job::settle();
        EXPECT_EQ(view(), "compare-ops");
    }
}

TEST_F(Sessions, VersionOneOpensAndOtherFilesSayWhyNot) {
    const auto opened = [this](const std::string& json) {
        open(writeFile(scratchFolder() / "s.ridgeline", json));
    };
    opened(R"({"format": "ridgeline-session", "version": 2})");
    EXPECT_THAT(message(), testing::HasSubstr("newer"));
    opened(R"({"format": "ridgeline-ses)");
    EXPECT_THAT(message(), testing::HasSubstr("damaged"));
    opened(fmt::format(
        R"({{"format": "ridgeline-session", "version": 1, "runs": [{{"link": "ridgeline:open?path={}&view=ops&step=1&op=fusion.2",
        "bookmarks": [{{"start_ps": 5, "end_ps": 9, "note": "n"}}]}}]}})",
        trainingRun().save().string()));
    EXPECT_EQ(view(), "ops");
    EXPECT_EQ(focusedOp(), "fusion.2");
    EXPECT_EQ(state().selection().steps, std::vector<std::int64_t>{1});
    EXPECT_EQ(state().bookmarks(), (std::vector<Bookmark>{{{5, 9}, "n"}}));
}

}  // namespace
}  // namespace ridgeline::test
