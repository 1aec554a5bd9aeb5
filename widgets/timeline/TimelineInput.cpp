#include "widgets/timeline/TimelineInput.h"

#include <QMenu>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>
#include <cmath>

#include "model/metrics/EventList.h"
#include "widgets/common/Strings.h"
#include "widgets/export/ExportActions.h"

namespace ridgeline {
namespace {

constexpr double kDragThreshold = 4;
constexpr double kZoomPerSecond = 40;
constexpr double kViewsPerSecond = 1.2;
constexpr double kZoomPerNotch = 1.3;
constexpr double kNotch = 120;

QString eventTooltip(const Timeline& timeline, EventRef event) {
    const TimeRange range = timeline.rangeOf(event);
    TooltipRows rows{{QObject::tr("Duration"), timeText(range.duration())},
                     {QObject::tr("Start"), toQString(formatTimestamp(range.start))}};
    const auto addPlace = [&](std::string_view scope, std::optional<Phase> phase) {
        rows.append({QObject::tr("Scope"), toQString(scope)});
        if (phase) rows.append({QObject::tr("Phase"), titleText(phaseName(*phase))});
    };
    if (const std::optional<OpId> id = timeline.opOf(event)) {
        const Op& op = timeline.trace().ops[*id];
        if (op.name != timeline.nameOf(event)) rows.append({QObject::tr("Op"), toQString(op.name)});
        rows.append({QObject::tr("Category"), toQString(op.category)});
        addPlace(op.scope, op.phase);
        rows.append({QObject::tr("Source"), toQString(op.source)});
    }
    if (const ScopeStacks::Scope* scope = timeline.scopeOf(event)) addPlace(scope->path, scope->phase);
    return tooltipHtml(toQString(timeline.nameOf(event)), rows);
}

/// About the event, counter value or lane header at `position`; empty if there is none.
QString timelineTooltip(const TimelineCanvas& canvas, QPointF position) {
    const Timeline& timeline = canvas.timeline();
    if (const std::optional<EventRef> event = canvas.eventAt(position)) return eventTooltip(timeline, *event);
    const Track* track = canvas.trackAt(static_cast<int>(position.y()));
    if (track != nullptr && track->device)
        return position.x() < canvas.view().left()
                   ? tooltipHtml(track->title, {{QObject::tr("Model"), track->detail}})
                   : canvas.use().tooltipAt(*track->device, canvas.view().timeAt(position.x()));
    if (track == nullptr || track->isHeading()) return {};
    const bool onHeader = position.x() < canvas.view().left();
    if (track->isLane()) {
        const Lane& lane = timeline.lane(track->lane());
        return onHeader ? tooltipHtml(toQString(lane.name),
                                      {{QObject::tr("Events"), toQString(formatCount(lane.events.size()))}})
                        : QString();
    }
    const Counter& counter =
        timeline.trace().groups[static_cast<GroupId>(track->key.id)].counters[track->key.counter];
    const std::optional<double> value =
        onHeader ? std::nullopt : counter.valueAt(canvas.view().timeAt(position.x()));
    return tooltipHtml(
        toQString(counter.name()),
        {{QObject::tr("Value"), value ? toQString(formatQuantity(*value, counter.unit())) : QString()}});
}

}  // namespace

TimelineInput::TimelineInput(TimelineCanvas& canvas, CaptureState& state)
    : QObject(&canvas), canvas_(canvas), state_(state) {
    canvas_.installEventFilter(this);
    canvas_.viewport()->installEventFilter(this);
    frameTimer_.setTimerType(Qt::PreciseTimer);
    frameTimer_.setInterval(16);
    connect(&frameTimer_, &QTimer::timeout, this,
            [this] { moveByHeldKeys(std::min(0.1, static_cast<double>(sinceFrame_.restart()) / 1000)); });
}

void TimelineInput::setTool(Tool tool) {
    constexpr std::array kCursors{Qt::ArrowCursor, Qt::OpenHandCursor, Qt::SizeVerCursor, Qt::SplitHCursor};
    tool_ = tool;
    canvas_.viewport()->setCursor(kCursors.at(static_cast<std::size_t>(tool)));
}

void TimelineInput::zoom(double factor) {
    canvas_.changeView([&](Viewport& view) {
        view.zoom(factor, pointer_ && pointer_->x() >= view.left() ? pointer_->x()
                                                                   : view.left() + (view.width() / 2));
    });
}

bool TimelineInput::eventFilter(QObject* watched, QEvent* event) {
    if (watched != parent()) return handlePointer(*event);
    if (event->type() == QEvent::FocusOut) {
        heldKeys_.clear();
        frameTimer_.stop();
    }
    if (event->type() == QEvent::ContextMenu) return handlePointer(*event);  // by the Menu key
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
    return isKey && handleKey(static_cast<QKeyEvent&>(*event));
}

bool TimelineInput::handlePointer(QEvent& event) {
    switch (event.type()) {
        case QEvent::MouseButtonPress: press(static_cast<QMouseEvent&>(event)); return true;
        case QEvent::MouseMove: move(static_cast<QMouseEvent&>(event)); return true;
        case QEvent::MouseButtonRelease: release(static_cast<QMouseEvent&>(event)); return true;
        case QEvent::Wheel: return wheel(static_cast<QWheelEvent&>(event));
        case QEvent::ContextMenu: showContextMenu(static_cast<QContextMenuEvent&>(event)); return true;
        case QEvent::MouseButtonDblClick:
            if (static_cast<QMouseEvent&>(event).position().x() < canvas_.view().left()) {
                press(static_cast<QMouseEvent&>(event));
            } else if (!state_.focus().events.empty()) {
                canvas_.changeView([this](Viewport& view) {
                    view.frame(canvas_.timeline().rangeOf(state_.focus().events.back()), 0.1);
                });
            }
            return true;
        case QEvent::Leave:
            pointer_.reset();
            canvas_.setHover(std::nullopt);
            return false;
        default: return false;
    }
}

bool TimelineInput::handleKey(const QKeyEvent& event) {
    const int key = event.key();
    if (key != Qt::Key_W && key != Qt::Key_A && key != Qt::Key_S && key != Qt::Key_D) return false;
    if (event.isAutoRepeat()) return true;
    if (event.type() == QEvent::KeyRelease) {
        heldKeys_.remove(key);
        if (heldKeys_.isEmpty()) frameTimer_.stop();
        return true;
    }
    if (event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier))
        return false;
    heldKeys_.insert(key);
    moveByHeldKeys(0.03);  // so that the briefest tap does something
    sinceFrame_.start();
    frameTimer_.start();
    return true;
}

void TimelineInput::moveByHeldKeys(double seconds) {
    const auto direction = [this](int plus, int minus) {
        return (heldKeys_.contains(plus) ? 1 : 0) - (heldKeys_.contains(minus) ? 1 : 0);
    };
    QToolTip::hideText();
    zoom(std::pow(kZoomPerSecond, seconds * direction(Qt::Key_W, Qt::Key_S)));
    canvas_.changeView([&](Viewport& view) {
        view.pan(view.width() * kViewsPerSecond * seconds * direction(Qt::Key_D, Qt::Key_A));
    });
}

void TimelineInput::press(const QMouseEvent& event) {
    canvas_.setFocus();
    if (event.button() == Qt::RightButton) return;
    if (event.position().x() < canvas_.view().left()) {
        clickHeader(event.position().toPoint());
        return;
    }
    const bool pans = event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier);
    drag_ = {pans ? Tool::Pan : tool_, event.position(), event.position(),
             canvas_.view().timeAt(event.position().x())};
}

TimeRange TimelineInput::draggedRange(const Drag& drag) const {
    const Viewport& view = canvas_.view();
    const Picoseconds time = std::clamp(view.timeAt(drag.last.x()), view.visible().start, view.visible().end);
    // The margin around the capture was never recorded, so it must not count as idle.
    const auto inCapture = [this](Picoseconds at) {
        return std::clamp(at, state_.trace().span.start, state_.trace().span.end);
    };
    return {inCapture(std::min(drag.originTime, time)), inCapture(std::max(drag.originTime, time))};
}

void TimelineInput::move(const QMouseEvent& event) {
    pointer_ = event.position();
    if (!drag_) {
        canvas_.setHover(pointer_);
        QToolTip::showText(event.globalPosition().toPoint(), timelineTooltip(canvas_, event.position()),
                           &canvas_);
        return;
    }
    drag_->hasMoved |= (event.position() - drag_->origin).manhattanLength() >= kDragThreshold;
    if (!drag_->hasMoved) return;
    QToolTip::hideText();
    canvas_.setHover(std::nullopt);
    const QPointF step = event.position() - std::exchange(drag_->last, event.position());
    const double anchor = drag_->origin.x();
    switch (drag_->tool) {
        case Tool::Select: canvas_.setDraggedRange(draggedRange(*drag_)); break;
        case Tool::Measure: canvas_.setMark(draggedRange(*drag_)); break;
        case Tool::Zoom:
            canvas_.changeView([&](Viewport& view) { view.zoom(std::exp(-step.y() / 80), anchor); });
            break;
        case Tool::Pan:
            canvas_.changeView([&](Viewport& view) { view.pan(-step.x()); });
            canvas_.verticalScrollBar()->setValue(canvas_.verticalScrollBar()->value() - qRound(step.y()));
            break;
    }
}

void TimelineInput::release(const QMouseEvent& event) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (!drag) return;
    canvas_.setDraggedRange(std::nullopt);
    if (!drag->hasMoved) {
        if (event.button() == Qt::LeftButton)
            clickEvents(event.position(), event.modifiers().testFlag(Qt::ControlModifier));
    } else if (drag->tool == Tool::Select && draggedRange(*drag).duration() > 0) {
        selectRange(draggedRange(*drag));
        const auto [top, bottom] = std::minmax({qRound(drag->origin.y()), qRound(drag->last.y())});
        state_.setFocus({.lanes = canvas_.lanesBetween(top, bottom)});
    }
}

void TimelineInput::selectRange(TimeRange range) {
    state_.editSelection([range](Selection& selection) {
        selection.range = range;
        selection.steps.clear();
    });
}

void TimelineInput::clickHeader(QPoint position) {
    const Track* track = canvas_.trackAt(position.y());
    if (track == nullptr) return;
    const Track::Key key = track->key;
    const QRect pin = TrackPainter::pinRect(canvas_.bandOf(key).value_or(QRect()), canvas_.view());
    const bool onPin = !track->isHeading() && pin.adjusted(-4, -4, 4, 4).contains(position);
    canvas_.changeTracks([&](TrackLayout& layout) {
        if (onPin) {
            layout.togglePin(key);
        } else {
            layout.toggleFold(key);
        }
    });
}

void TimelineInput::clickEvents(QPointF position, bool addsToFocus) {
    const std::optional<EventRef> event = canvas_.eventAt(position);
    if (!event) {
        const Track* track = canvas_.trackAt(static_cast<int>(position.y()));
        if (track != nullptr && track->isHeading()) {
            clickHeader(position.toPoint());
        } else if (!addsToFocus) {
            state_.deselect();
        }
        return;
    }
    std::vector<EventRef> events = addsToFocus ? state_.focus().events : std::vector<EventRef>();
    if (std::erase(events, *event) == 0) events.push_back(*event);
    state_.setFocus(events.size() == 1 ? Focus::onEvent(canvas_.timeline(), events.front())
                                       : Focus{.events = events});
}

bool TimelineInput::wheel(const QWheelEvent& event) {
    const QPoint delta = event.angleDelta();
    pointer_ = event.position();
    QToolTip::hideText();
    if (event.modifiers().testFlag(Qt::ControlModifier)) {
        zoom(std::pow(kZoomPerNotch, delta.y() / kNotch));
        return true;
    }
    const bool sideways = std::abs(delta.x()) > std::abs(delta.y());
    if (!sideways && !event.modifiers().testFlag(Qt::ShiftModifier)) return false;
    canvas_.changeView([&](Viewport& view) { view.pan(-(sideways ? delta.x() : delta.y()) * 0.75); });
    return true;
}

void TimelineInput::showContextMenu(const QContextMenuEvent& event) {
    auto* menu = new QMenu(&canvas_);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QPoint place = event.pos();
    std::optional<EventRef> hit = canvas_.eventAt(place);
    if (event.reason() != QContextMenuEvent::Mouse) {
        const std::vector<EventRef>& focused = state_.focus().events;
        hit = focused.empty() ? std::nullopt : std::optional(focused.back());
        place = hit ? canvas_.bandOf(Track::Key::of(hit->lane)).value_or(QRect()).center() : QPoint();
    }
    if (hit) {
        state_.setFocus(Focus::onEvent(canvas_.timeline(), *hit));
        const TimeRange range = canvas_.timeline().rangeOf(*hit);
        menu->addAction(tr("Select This Time"), this, [this, range] { selectRange(range); })
            ->setEnabled(range.duration() > 0);
        const bool isPlain =
            state_.focus().subject.type == Subject::Type::None && !canvas_.timeline().isScopeLane(hit->lane);
        state_.addActionsFor(isPlain ? subjectOf(*hit) : state_.focus().subject, *menu);
        menu->addSeparator();
    }
    const auto addChange = [&](const QString& text, const std::function<void(TrackLayout&)>& change) {
        return menu->addAction(text, this, [this, change] { canvas_.changeTracks(change); });
    };
    if (const Track* track = canvas_.trackAt(place.y()); track != nullptr && !track->isHeading()) {
        const auto fold = [key = track->key](TrackLayout& layout) { layout.toggleFold(key); };
        const auto pin = [key = track->key](TrackLayout& layout) { layout.togglePin(key); };
        addChange(track->isFolded ? tr("Unfold Lane") : tr("Fold Lane"), fold)->setEnabled(track->canFold);
        addChange(track->isPinned ? tr("Unpin Lane") : tr("Pin Lane to Top"), pin);
    }
    addChange(tr("Fold All Groups"), [](TrackLayout& layout) { layout.foldAllGroups(true); });
    addChange(tr("Unfold All Groups"), [](TrackLayout& layout) { layout.foldAllGroups(false); });
    addExportActions(*menu, &canvas_);
    menu->popup(event.globalPos());
}

}  // namespace ridgeline
