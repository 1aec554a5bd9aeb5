#include <QComboBox>
#include <QScrollBar>
#include <QToolTip>

#include "tests/support/TraceJson.h"
#include "tests/window/WindowFixture.h"
#include "widgets/timeline/Minimap.h"

namespace ridgeline::test {

class TimelineTest : public WindowFixture {
protected:
    void SetUp() override {
        WindowFixture::SetUp();
        openTrainingRun("timeline");
    }

    TimelineCanvas* canvas() const { return shown<TimelineCanvas>(); }
    QWidget* surface() const { return canvas()->viewport(); }
    TimeRange visible() const { return canvas()->view().visible(); }
    Track::Key opLane(int device = 0) const {
        return Track::Key::of(state().trace().devices[static_cast<DeviceId>(device)].opLanes.at(0));
    }

    /// A place on the first device's op lane.
    QPointF at(double microseconds, int row = 0) const {
        return {canvas()->view().xOf(static_cast<Picoseconds>(microseconds * kUs)),
                canvas()->bandOf(opLane()).value().top() + 10.0 + (20 * row)};
    }
    QStringList trackTitles() const {
        QStringList titles;
        for (const Track& track : canvas()->tracks().scrolling()) titles << track.title;
        return titles;
    }
};

TEST_F(TimelineTest, GroupsLanesByDeviceAndHidesEmptyOnes) {
    EXPECT_EQ(
        trackTitles().join('|'),
        "TPU:0|Steps|XLA Modules|Scopes|XLA Ops|TPU:1|Steps|XLA Modules|Scopes|XLA Ops|Host threads|python");
}

TEST_F(TimelineTest, OpensOnTheDevicesActivityAndZeroShowsAll) {
    Capture capture = trainingRun();
    capture.plane("/host:other").line("late").event("x", 100'000, 1);
    open(capture.save(), "timeline");
    EXPECT_LT(visible().end, 210 * kUs);
    press(Qt::Key_0);
    EXPECT_GT(visible().end, 100'000 * kUs);
}

TEST_F(TimelineTest, EveryDrawnPixelOfALaneIsClickableAndEveryGapIsBlank) {
    const QImage image = surface()->grab().toImage();
    const int y = canvas()->bandOf(opLane()).value().top() + Track::kPadding + 1;
    int drawn = 0;
    for (int x = qRound(canvas()->view().left()); x < image.width(); ++x) {
        const QColor color = image.pixelColor(x, y);
        if (color == theme().surface || color == theme().grid) continue;
        ++drawn;
        ASSERT_TRUE(canvas()->eventAt(QPointF(x, y))) << "at x = " << x;
    }
    EXPECT_NEAR(drawn / canvas()->view().width(), 0.9 / 1.02, 0.03);
}

TEST_F(TimelineTest, AClickInspectsTheEventAndOtherViewsSelectItsOp) {
    click(surface(), at(10));
    EXPECT_EQ(focusedOp(), "fusion.1");
    for (const char* text : {"20.0 µs", "layer_0/mlp", "src/model.py:10:8\nsrc/train.py:90:4",
                             "device_duration_ps", "19999999"}) {
        EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr(text));
    }
    for (const char* name : {"scopes", "roofline", "ops"}) {
        goTo(name);
        EXPECT_EQ(selectedRow(), "fusion.1");
    }
}

TEST_F(TimelineTest, ALaunchArrowLeadsFromAKernelToItsHostCallAndBack) {
    Capture capture;
    capture.plane("/device:GPU:0").line("Stream #1(Compute)").kernel("gemm", 50, 40, {{"correlation_id", 9}});
    capture.plane("/host:CPU").line("python").event("cuLaunchKernel", 10, 5, {{"correlation_id", 9}});
    open(capture.save(), "timeline");
    auto* timeline = shown<TimelineCanvas>();
    click(timeline->viewport(), timeline->rectOf({LaneId{}, 0}).value_or(QRectF()).center());
    ASSERT_EQ(timeline->focusLaunches().size(), 1);
    press(Qt::Key_BracketLeft);
    EXPECT_EQ(timeline->timeline().nameOf(state().focus().events.at(0)), "cuLaunchKernel");
    press(Qt::Key_BracketRight);
    EXPECT_EQ(focusedOp(), "gemm");
}

TEST_F(TimelineTest, ArrowsWalkARowAndCtrlClickCollects) {
    click(surface(), at(60, 1));
    EXPECT_EQ(focusedOp(), "fusion.3");
    press(Qt::Key_Right);
    press(Qt::Key_Period);
    EXPECT_EQ(canvas()->timeline().rangeOf(state().focus().events.at(0)).start, 155 * kUs);
    click(surface(), at(10), Qt::ControlModifier);
    EXPECT_EQ(state().focus().events.size(), 2);
    press(Qt::Key_M);
    EXPECT_EQ(canvas()->mark(), (TimeRange{0, 170 * kUs}));
    click(surface(), at(95));
    EXPECT_TRUE(state().focus().empty());
}

TEST_F(TimelineTest, ADraggedRangeIsFollowedByTheOtherViewsUntilEsc) {
    drag(surface(), at(32), at(42));
    const TimeRange range = state().selection().range.value();
    EXPECT_NEAR(range.start, 32 * kUs, 10);
    EXPECT_NEAR(range.end, 42 * kUs, 10);
    EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr("Communication\n10.0 µs (100%)"));
    press(Qt::Key_F);
    EXPECT_NEAR(visible().duration(), 11 * kUs, 100);

    goTo("ops");
    EXPECT_THAT(textsOf(table(), "name"), testing::ElementsAre("all-reduce.1"));
    press(Qt::Key_Escape);
    EXPECT_EQ(table().rows.size(), 6);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(table().rows.size(), 1);
}

TEST_F(TimelineTest, ZoomStaysUnderThePointerDownToANanosecond) {
    const QPointF pointer = at(120);
    turnWheel(surface(), pointer, 3, Qt::ControlModifier);
    EXPECT_LT(visible().duration(), 100 * kUs);
    turnWheel(surface(), pointer, 100, Qt::ControlModifier);
    EXPECT_EQ(visible().duration(), kNanosecond);
    EXPECT_NEAR(canvas()->view().timeAt(pointer.x()), 120 * kUs, 3);
}

TEST_F(TimelineTest, WasdAndTheToolsMoveTheView) {
    const TimeRange whole = visible();
    for (int tap = 0; tap < 12; ++tap) press(Qt::Key_W);
    const TimeRange zoomed = visible();
    EXPECT_LT(zoomed.duration(), whole.duration() / 2);
    press(Qt::Key_D);
    EXPECT_GT(visible().start, zoomed.start);
    EXPECT_EQ(visible().duration(), zoomed.duration());

    const Picoseconds grabbed = canvas()->view().timeAt(500);
    drag(surface(), {500, 60}, {600, 60}, Qt::ShiftModifier);
    EXPECT_NEAR(canvas()->view().timeAt(600), grabbed, 3);
    press(Qt::Key_4);
    drag(surface(), {500, 60}, {600, 60});
    EXPECT_EQ(canvas()->mark().value().end, canvas()->view().timeAt(600));
    EXPECT_FALSE(state().selection().range);
}

TEST_F(TimelineTest, AHeldKeyKeepsMoving) {
    QTest::keyPress(canvas(), Qt::Key_W);
    EXPECT_TRUE(QTest::qWaitFor([&] { return visible().duration() < 50 * kUs; }, 60'000));
    QTest::keyRelease(canvas(), Qt::Key_W);
}

TEST_F(TimelineTest, TheMinimapMovesTheView) {
    turnWheel(surface(), at(10), 10, Qt::ControlModifier);
    const QPointF place(canvas()->view().left() + (0.75 * canvas()->view().width()), 15);
    drag(shown<Minimap>(), place, place);
    EXPECT_TRUE(visible().contains(151 * kUs));
}

TEST_F(TimelineTest, SearchCoversWhatIsOutOfSightAndFoldedAway) {
    turnWheel(surface(), at(10), 10, Qt::ControlModifier);
    canvas()->changeTracks([](TrackLayout& tracks) { tracks.foldAllGroups(true); });
    press(Qt::Key_Slash);
    type("needle");
    press(Qt::Key_Return);
    const EventRef hit = state().focus().events.at(0);
    EXPECT_EQ(canvas()->timeline().nameOf(hit), "needle");
    EXPECT_TRUE(surface()->rect().contains(canvas()->rectOf(hit).value().toRect()));
    EXPECT_EQ(shown<QLabel>("matches")->text(), "1 of 1");

    press(Qt::Key_F, Qt::ControlModifier);
    type("copy.1");
    press(Qt::Key_Return);
    EXPECT_EQ(shown<QLabel>("matches")->text(), "3 of 4");
    press(Qt::Key_Return, Qt::ShiftModifier);
    EXPECT_EQ(shown<QLabel>("matches")->text(), "2 of 4");
}

TEST_F(TimelineTest, LanesFoldPinAndFilter) {
    click(surface(), TrackPainter::pinRect(canvas()->bandOf(opLane(1)).value(), canvas()->view()).center());
    ASSERT_EQ(canvas()->tracks().pinned().size(), 1);
    EXPECT_EQ(canvas()->tracks().pinned()[0].title, "TPU:1 XLA Ops");
    click(surface(),
          {40, canvas()->bandOf(Track::Key{Track::Key::Type::Group, 0}).value().center().y() + 0.0});
    EXPECT_EQ(trackTitles().join('|'), "TPU:0|TPU:1|Steps|XLA Modules|Scopes|Host threads|python");
    press(Qt::Key_P, Qt::ControlModifier);
    type("modules");
    EXPECT_EQ(trackTitles().join('|'), "TPU:0|XLA Modules|TPU:1|XLA Modules");
}

TEST_F(TimelineTest, ThePickersChooseADeviceAndAStep) {
    QTest::keyClick(shown<QComboBox>("devicePicker"), Qt::Key_End);
    QTest::keyClick(shown<QComboBox>("stepPicker"), Qt::Key_End);
    EXPECT_FALSE(trackTitles().contains("TPU:0"));
    EXPECT_GT(visible().start, 90 * kUs);
    goTo("ops");
    EXPECT_EQ(numberIn(table().figure("self_ps")), 90 * kUs);
    press(Qt::Key_Escape, Qt::ShiftModifier);
    EXPECT_EQ(shown<QComboBox>("stepPicker")->currentText(), "All steps");
}

TEST_F(TimelineTest, MarkupInANameStaysText) {
    Capture capture;
    capture.tpu()
        .op("<b>x</b>", "loop fusion", {{"tf_op", "jit(f)/<img src=a>/add:"}})
        .line("XLA Ops")
        .event("<b>x</b>", 0, 100);
    open(capture.save(), "timeline");
    hover(surface(), at(50));
    QTextDocument tooltip;
    tooltip.setHtml(QToolTip::text());
    EXPECT_THAT(tooltip.toPlainText().toStdString(),
                testing::AllOf(testing::HasSubstr("<b>x</b>"), testing::HasSubstr("<img src=a>")));
    click(surface(), at(50));
    EXPECT_THAT(inspectorText().toStdString(), testing::HasSubstr("<img src=a>"));
}

TEST_F(TimelineTest, ADevicesHeadingShowsHowBusyItIsWhereItsLaneLooksSolid) {
    TraceJson json;
    for (int kernel = 0; kernel < 5000; ++kernel) json.kernel("k", 10 * kernel, 2);
    open(writeFile(scratchFolder() / "sparse.json", json.text()), "timeline");
    surface()->grab();
    Job::settle();
    const QImage image = surface()->grab().toImage();
    const QRect band = canvas()->bandOf(canvas()->tracks().scrolling().front().key).value();
    int filled = 0;
    for (int y = band.top(); y <= band.bottom(); ++y)
        filled += image.pixelColor(600, y) == theme().colorOf(Kind::Compute) ? 1 : 0;
    EXPECT_NEAR(filled, 0.2 * (band.height() - 4), 1.5);
}

TEST_F(TimelineTest, AHeadingStaysAtTheTopWhileItsLanesScroll) {
    open(longRun(30, 4).save(), "timeline");
    const Track lane = *std::ranges::find(canvas()->tracks().scrolling(), opLane(3), &Track::key);
    const int top = canvas()->bandOf(canvas()->tracks().scrolling().front().key).value().top();
    canvas()->verticalScrollBar()->setValue(lane.top + 2);
    EXPECT_EQ(canvas()->trackAt(top + 3)->title, "TPU:3");
}

TEST_F(TimelineTest, ABackwardScopeDoesNotReadAsForward) {
    Capture capture;
    capture.tpu()
        .op("a", "loop fusion", {{"tf_op", "jit(f)/transpose(jvp(forward))/mul:"}})
        .line("XLA Ops")
        .event("a", 0, 9);
    open(capture.save(), "timeline");
    const Timeline& timeline = canvas()->timeline();
    EXPECT_EQ(eventLabel(timeline, {static_cast<LaneId>(timeline.trace().lanes.size()), 0}),
              "backward of forward");
}

}  // namespace ridgeline::test
