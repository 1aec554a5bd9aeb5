#include "widgets/compare/TimelinePair.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QSpinBox>

#include <algorithm>

#include "model/metrics/Steps.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"
#include "widgets/timeline/TimelineInput.h"

namespace ridgeline {

TimelinePair::TimelinePair(CaptureState& a, CaptureState& b) {
    setAccessibleName(tr("Timelines: A over B"));
    makeLayout<QVBoxLayout>(this, {}, 0)->addWidget(makeSplit(makeSide(0, a), makeSide(1, b), 50));
    align();
}

QString TimelinePair::Side::title(const QString& letter) const {
    return letter + ": " + labelText(state->trace().name);
}

QWidget* TimelinePair::makeSide(std::size_t run, CaptureState& state) {
    Side& side = runs_.at(run) = {&state, new TimelineCanvas(state), new QSpinBox};
    // A dragged range would change what is compared, so here a drag pans.
    (new TimelineInput(*side.canvas, state))->setTool(TimelineInput::Tool::Pan);
    // Half a window would show nothing but scopes.
    side.canvas->changeTracks([](TrackLayout& tracks) { tracks.foldLanes(LaneRole::Scopes); });
    side.canvas->setAccessibleName(run == 0 ? tr("Timeline of A") : tr("Timeline of B"));
    for (const DeviceWindow& window : selectedWindows(state.trace(), state.selection())) {
        if (side.steps.empty())
            std::ranges::copy(stepsIn(state.trace(), window), std::back_inserter(side.steps));
    }
    if (!side.steps.empty()) {
        const auto [first, last] = std::ranges::minmax(side.steps, {}, &Step::number);
        const auto narrow = [](std::int64_t number) {
            return static_cast<int>(std::clamp<std::int64_t>(number, INT_MIN, INT_MAX));
        };
        side.step->setRange(narrow(first.number), narrow(last.number));
        // The step of median length stands for the run.
        std::vector<Step> byLength = side.steps;
        std::ranges::sort(byLength, {},
                          [](const Step& step) { return std::pair(step.isPartial, step.range.duration()); });
        side.step->setValue(
            narrow(byLength[std::ranges::count(byLength, false, &Step::isPartial) / 2].number));
    }
    side.step->setAccessibleName(tr("The step to align at"));
    side.step->setPrefix(tr("Aligned at step "));
    connect(side.step, &QSpinBox::valueChanged, this, &TimelinePair::align);
    connect(side.canvas, &TimelineCanvas::viewChanged, this, [this, run] { follow(run); });

    QLabel* title = makeHeading(side.title(run == 0 ? "A" : "B"));
    QLabel* hint = makeCaption(side.steps.empty() ? tr("No steps: aligned at the first op")
                                                  : tr("Drag to pan, Ctrl+wheel to zoom"));
    auto* header = makeLayout<QHBoxLayout>(nullptr, {6, 2, 2, 4}, 8, {title, {hint, 1}, side.step});
    QFrame* card = makeFrame("card");
    makeLayout<QVBoxLayout>(card, {4, 4, 4, 4}, 0, {header, {side.canvas, 1}});
    if (side.steps.empty()) side.step->hide();
    return card;
}

void TimelinePair::align() {
    Picoseconds longest = 0;
    std::optional<TimeRange> reach;  // of both captures, from their anchors
    for (Side& side : runs_) {
        const auto step = std::ranges::find(side.steps, side.step->value(), &Step::number);
        if (step != side.steps.end() || side.anchor == TimeRange())
            side.anchor = step != side.steps.end() ? step->range : side.state->trace().activeSpan();
        longest = std::max(longest, side.anchor.duration());
        extend(reach, {side.state->trace().span.start - side.anchor.start,
                       side.state->trace().span.end - side.anchor.start});
    }
    const QScopedValueRollback guard(isFollowing_, true);
    for (const Side& side : runs_) {
        side.canvas->changeView([&](Viewport& view) {
            view.setExtent({reach->start + side.anchor.start, reach->end + side.anchor.start});
            view.frame({side.anchor.start, side.anchor.start + longest}, 0.02);
        });
        side.canvas->setMark(side.steps.empty() ? std::nullopt : std::optional(side.anchor));
    }
}

void TimelinePair::follow(std::size_t leader) {
    if (isFollowing_) return;
    const QScopedValueRollback guard(isFollowing_, true);
    const Side& other = runs_.at(1 - leader);
    const Picoseconds shift = other.anchor.start - runs_.at(leader).anchor.start;
    const TimeRange visible = canvas(leader).view().visible();
    other.canvas->changeView(
        [&](Viewport& view) { view.show({visible.start + shift, visible.end + shift}); });
}

void TimelinePair::paintPicture(QPainter& painter, QSize size) {
    constexpr int kLabelHeight = 26;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        painter.setFont(scaledFont(1, QFont::DemiBold));
        painter.setPen(theme().text);
        painter.drawText(QRect(7, 0, size.width(), kLabelHeight), Qt::AlignVCenter,
                         runs_.at(run).title(run == 0 ? "A" : "B"));
        painter.translate(0, kLabelHeight);
        canvas(run).paintPicture(painter, {size.width(), (size.height() / 2) - kLabelHeight});
        painter.translate(0, (size.height() / 2.0) - kLabelHeight);
    }
}

}  // namespace ridgeline
