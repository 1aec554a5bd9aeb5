#include "widgets/pages/TimelinePage.h"

#include <QActionGroup>
#include <QScrollBar>

#include <numeric>

#include "model/metrics/Blame.h"
#include "model/metrics/EventList.h"
#include "model/views/Views.h"
#include "widgets/common/Controls.h"
#include "widgets/common/EmptyState.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"
#include "widgets/panels/HostPicker.h"
#include "widgets/timeline/BookmarkMenu.h"
#include "widgets/timeline/Minimap.h"

namespace ridgeline {
namespace {

/// The colours of the kinds, on two lines if need be.
class KindLegend : public QWidget {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(scaledFont(0.92));
        const auto widthOf = [&](Kind kind) {
            return painter.fontMetrics().horizontalAdvance(partText(partOf(kind))) + 26;
        };
        int all = 0;
        for (const Kind kind : kKinds) all += widthOf(kind);
        const int lines = all > width() ? 2 : 1;
        if (lines == 2) painter.setFont(scaledFont(0.8));
        QRect box(4, 0, width(), height() / lines);
        for (const Kind kind : kKinds) {
            if (box.left() + widthOf(kind) - 12 > width()) box.moveTo(4, box.bottom() + 1);
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme().colorOf(kind));
            painter.drawRoundedRect(QRectF(box.left(), box.center().y() - 3.5, 9, 9), 2, 2);
            painter.setPen(theme().muted);
            painter.drawText(box.adjusted(14, 0, 0, 0), Qt::AlignVCenter, partText(partOf(kind)));
            box.translate(widthOf(kind), 0);
        }
    }
};

}  // namespace

TimelinePage::TimelinePage(CaptureState& state)
    : Page(state), stack_(new QStackedWidget), laneFilter_(makeField("filter", tr("Filter lanes"))) {
    setObjectName("timeline");
    auto* toolbar = makeLayout<QHBoxLayout>(nullptr, {}, 2);
    toolbar->addWidget(new KindLegend, 1);
    addCommands(toolbar);
    addLayoutCommands(toolbar);
    toolbar->addSpacing(8);
    laneFilter_->setFixedWidth(120);
    toolbar->addWidget(laneFilter_);

    auto* waiting = new EmptyState("timeline");
    waiting->setText({}, tr("Indexing the events…"));
    stack_->addWidget(waiting);
    auto* tools = new QWidget;
    tools->setLayout(toolbar);
    makeLayout<QVBoxLayout>(this, {12, 6, 12, 10}, 6, {tools, {stack_, 1}});
    if (state.trace().summaries) {
        tools->hide();
        stack_->setCurrentIndex(stack_->addWidget(new HostPicker(state)));
        setFocusProxy(stack_->currentWidget());
        return;
    }

    connect(&state, &CaptureState::timelineReady, this, &TimelinePage::createCanvas);
    connect(&state, &CaptureState::revealRequested, this,
            [this](const Subject& subject) { whenReady([this, subject] { reveal(subject); }); });
    connect(laneFilter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        if (canvas_ != nullptr) canvas_->changeTracks([&](TrackLayout& tracks) { tracks.setFilter(text); });
    });
    connect(laneFilter_, &QLineEdit::returnPressed, this, [this] { setFocus(); });
}

void TimelinePage::createCanvas() {
    const std::vector<Note>& notes = state().trace().notes;
    if (const auto reason = std::ranges::find(notes, "no_timeline", &Note::code); reason != notes.end()) {
        static_cast<EmptyState*>(stack_->widget(0))
            ->setText(tr("This capture has no timeline"), toQString(localText(reason->text)));
        return;
    }
    const bool hadFocus = hasFocus();
    canvas_ = new TimelineCanvas(state());
    input_ = new TimelineInput(*canvas_, state());
    canvas_->addActions(commands_);
    canvas_->changeTracks([this](TrackLayout& tracks) { tracks.setFilter(laneFilter_->text()); });
    QFrame* card = makeCard(new Minimap(*canvas_, state()));
    card->layout()->addWidget(canvas_);
    stack_->setCurrentIndex(stack_->addWidget(card));
    setFocusProxy(canvas_);
    if (hadFocus) setFocus();
    for (const std::function<void()>& action : std::exchange(pending_, {})) action();
}

void TimelinePage::whenReady(const std::function<void()>& action) {
    if (canvas_ != nullptr) {
        action();
    } else {
        pending_.push_back(action);
    }
}

QAction* TimelinePage::addCommand(const QString& text, const QList<QKeySequence>& keys,
                                  const std::function<void()>& run) {
    auto* action = new QAction(text, this);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    connect(action, &QAction::triggered, this, [this, run] {
        emit state().viewRequested("timeline");
        whenReady(run);
    });
    commands_ << action;
    return action;
}

void TimelinePage::addCommands(QBoxLayout* toolbar) {
    const QList<std::pair<QString, QString>> tools{{"select", tr("Drag to Select")},
                                                   {"pan", tr("Drag to Pan")},
                                                   {"zoom", tr("Drag to Zoom")},
                                                   {"measure", tr("Drag to Measure")}};
    auto* group = new QActionGroup(this);
    for (int index = 0; index < tools.size(); ++index) {
        QAction* tool = addCommand(tools[index].second, {Qt::Key_1 + index}, [this, index] {
            input_->setTool(static_cast<TimelineInput::Tool>(index));
        });
        tool->setIcon(themedIcon(tools[index].first));
        tool->setCheckable(true);
        tool->setChecked(index == 0);
        toolbar->addWidget(makeToolButton(group->addAction(tool)));
    }
    addCommand(tr("Zoom In"), {Qt::Key_Plus, Qt::Key_Equal}, [this] { input_->zoom(2); });
    addCommand(tr("Zoom Out"), {Qt::Key_Minus}, [this] { input_->zoom(0.5); });
    QAction* whole = addCommand(tr("Whole Capture"), {Qt::Key_0}, [this] {
        canvas_->changeView([](Viewport& view) { view.show(view.bounds()); });
    });
    whole->setIcon(themedIcon("fit"));
    toolbar->addSpacing(8);
    toolbar->addWidget(makeToolButton(whole));
    QAction* arrows = addCommand(tr("All Launch Arrows"), {Qt::Key_L}, [] {});
    arrows->setIcon(themedIcon("launches"));
    arrows->setCheckable(true);
    connect(arrows, &QAction::toggled, this,
            [this](bool shown) { whenReady([this, shown] { canvas_->setAllLaunchesShown(shown); }); });
    toolbar->addWidget(makeToolButton(arrows));
    QAction* path = addCommand(tr("Critical Path"), {Qt::Key_C}, [] {});
    path->setIcon(themedIcon("critical-path"));
    path->setCheckable(true);
    connect(path, &QAction::toggled, this,
            [this](bool shown) { whenReady([this, shown] { canvas_->setPathShown(shown); }); });
    connect(&state(), &CaptureState::pathRequested, path, [path] { path->setChecked(true); });
    toolbar->addWidget(makeToolButton(path));
    addCommand(tr("Follow the Launch Arrow"), {Qt::Key_BracketRight, Qt::Key_BracketLeft},
               [this] { followLaunch(); });
    addCommand(tr("Fit Selection"), {Qt::Key_F}, [this] {
        canvas_->changeView([this](Viewport& view) {
            view.frame(selectedSpan().value_or(state().trace().activeSpan()), 0.05);
        });
    });
    addCommand(tr("Mark Selection"), {Qt::Key_M}, [this] {
        canvas_->setMark(canvas_->mark() == selectedSpan() ? std::nullopt : selectedSpan());
    });
    addCommand(tr("Previous Event"), {Qt::Key_Left, Qt::Key_Comma}, [this] { goToNeighbour(false); });
    addCommand(tr("Next Event"), {Qt::Key_Right, Qt::Key_Period}, [this] { goToNeighbour(true); });
    addCommand(tr("Event in the Lane Above"), {Qt::SHIFT | Qt::Key_Up}, [this] { goToNextLane(false); });
    addCommand(tr("Event in the Lane Below"), {Qt::SHIFT | Qt::Key_Down}, [this] { goToNextLane(true); });
    addCommand(tr("Next Match"), {Qt::Key_Return, Qt::Key_Enter}, [this] { find(searchText_, true); });
    addCommand(tr("Previous Match"), {Qt::SHIFT | Qt::Key_Return}, [this] { find(searchText_, false); });
}

void TimelinePage::addLayoutCommands(QBoxLayout* toolbar) {
    QAction* compact = addCommand(tr("Compact"), {Qt::Key_K}, [] {});
    compact->setIcon(themedIcon("compact"));
    compact->setCheckable(true);
    compact->setChecked(TrackLayout::startsCompact(state().trace()));
    connect(compact, &QAction::toggled, this, [this](bool isCompact) {
        whenReady([this, isCompact] {
            canvas_->changeTracks([isCompact](TrackLayout& tracks) { tracks.setCompact(isCompact); });
        });
    });
    QToolButton* button = makeToolButton(compact);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    compact->setToolTip(tr("One row for each device; click a row to unfold it (K)"));
    toolbar->addWidget(button);

    QAction* add = addCommand(tr("Add Bookmark…"), {Qt::Key_B}, [this] {
        const Picoseconds middle =
            std::midpoint(canvas_->view().visible().start, canvas_->view().visible().end);
        findChild<BookmarkMenu*>()->edit(
            selectedSpan().value_or(canvas_->mark().value_or(TimeRange{middle, middle})));
    });
    auto* bookmarks = new BookmarkMenu(state(), add, this);
    connect(bookmarks, &BookmarkMenu::chosen, this, [this](TimeRange range) {
        emit state().aboutToMove();
        whenReady([this, range] {
            const Picoseconds half = range.duration() > 0 ? 0 : canvas_->view().visible().duration() / 4;
            canvas_->changeView(
                [&](Viewport& view) { view.frame({range.start - half, range.end + half}, 0.5); });
        });
    });
    QToolButton* menu = makeMenuButton("bookmark", bookmarks->title(), bookmarks);
    menu->setToolButtonStyle(Qt::ToolButtonIconOnly);
    menu->setToolTip(bookmarks->title());
    toolbar->addWidget(menu);
}

TimelinePage::Sight TimelinePage::sight() const {
    return canvas_ != nullptr ? Sight{canvas_->view().visible(), canvas_->verticalScrollBar()->value()}
                              : awaited_;
}

void TimelinePage::setSight(const Sight& sight) {
    if (!sight.range) return;
    awaited_ = sight;
    whenReady([this, sight] {
        canvas_->changeView([&](Viewport& view) { view.show(sight.range.value_or(view.bounds())); });
        canvas_->verticalScrollBar()->setValue(sight.scroll);
    });
}

void TimelinePage::editLaneFilter() {
    laneFilter_->setFocus();
    laneFilter_->selectAll();
}

void TimelinePage::clearMark() {
    if (canvas_ != nullptr) canvas_->setMark(std::nullopt);
}

std::optional<TimeRange> TimelinePage::selectedSpan() const {
    std::optional<TimeRange> span;
    for (const EventRef event : state().focus().events) extend(span, canvas_->timeline().rangeOf(event));
    return span ? span : state().selection().range;
}

void TimelinePage::followLaunch() {
    if (canvas_->focusLaunches().empty()) return;
    const Edge launch = canvas_->focusLaunches().front();
    goTo(state().focus().events.back() != launch.to && state().focus().events.back().lane == launch.from.lane
             ? launch.to
             : launch.from);
}

void TimelinePage::revealRange(DeviceId device, TimeRange range) {
    canvas_->setMark(range);
    canvas_->changeView([&](Viewport& view) { view.frame(range, 1); });
    for (const LaneId lane : state().trace().devices[device].opLanes) canvas_->revealLane(lane);
}

// The cause is on the host, so the thread that launches the device's next work comes into sight too.
void TimelinePage::revealGap(const Gap& gap) {
    revealRange(gap.device, gap.range);
    const auto threadOf = [gap](const Query& query) {
        const Device& device = query.trace.devices[gap.device];
        const Edge* launch = launchOfWorkAt(query.trace, device, gap.range.end);
        return launch != nullptr ? std::optional(launch->from.lane) : mainThreadOf(query, device.host);
    };
    state().analyze(job_, {}, threadOf, [this](std::optional<LaneId> thread) {
        if (thread) canvas_->revealLane(*thread, 0.45);
    });
}

void TimelinePage::goToNeighbour(bool forward) {
    if (state().focus().events.empty()) {
        canvas_->changeView([forward](Viewport& view) { view.pan(view.width() * (forward ? 0.1 : -0.1)); });
        return;
    }
    const EventRef current = state().focus().events.back();
    if (const std::optional<EventIndex> next =
            canvas_->timeline().index(current.lane).neighbour(current.index, forward)) {
        state().setFocus(Focus::onEvent(canvas_->timeline(), {current.lane, *next}));
        canvas_->revealEvent({current.lane, *next}, false);
    }
}

// To the event that starts nearest to the focused one; with none, to the middle of the view in the first
// lane.
void TimelinePage::goToNextLane(bool downward) {
    std::vector<LaneId> lanes;
    for (const std::span<const Track> tracks : {canvas_->tracks().pinned(), canvas_->tracks().scrolling()}) {
        for (const Track& track : tracks) {
            if (track.isLane()) lanes.push_back(track.lane());
        }
    }
    if (lanes.empty()) return;
    const TimeRange visible = canvas_->view().visible();
    Picoseconds time = std::midpoint(visible.start, visible.end);
    std::ptrdiff_t place = 0;
    if (!state().focus().events.empty()) {
        const EventRef current = state().focus().events.back();
        time = std::max(visible.start, canvas_->timeline().rangeOf(current).start);
        place = std::ranges::find(lanes, current.lane) - lanes.begin() + (downward ? 1 : -1);
    }
    const LaneId lane = lanes[std::clamp<std::ptrdiff_t>(place, 0, std::ssize(lanes) - 1)];
    const Events& events = canvas_->timeline().lane(lane).events;
    EventIndex index = std::min<EventIndex>(events.firstStartingAtOrAfter(time), events.size() - 1);
    if (index > 0 && time - events.start(index - 1) < events.start(index) - time) --index;
    state().setFocus(Focus::onEvent(canvas_->timeline(), {lane, index}));
    canvas_->revealEvent({lane, index}, false);
}

// Lifts whichever of the lane filter and the choice of devices hides the lane.
void TimelinePage::ensureShown(LaneId lane) {
    canvas_->revealLane(lane);
    if (!canvas_->bandOf(Track::Key::of(lane))) laneFilter_->clear();
    if (!canvas_->bandOf(Track::Key::of(lane)) && !canvas_->timeline().lane(lane).events.empty()) {
        Selection selection = state().selection();
        selection.hosts.clear();
        selection.devices.clear();
        state().setSelection(std::move(selection));
    }
    canvas_->revealLane(lane);
}

void TimelinePage::goTo(EventRef event) {
    ensureShown(event.lane);
    state().setFocus(Focus::onEvent(canvas_->timeline(), event));
    canvas_->revealEvent(event, true);
}

void TimelinePage::reveal(const Subject& subject) {
    if (subject.type == Subject::Type::Lane) {
        const auto lane = static_cast<LaneId>(subject.id);
        ensureShown(lane);
        if (const auto span = canvas_->timeline().lane(lane).events.span())
            canvas_->changeView([&](Viewport& view) { view.frame(*span, 0.02); });
    } else if (subject.type == Subject::Type::Step) {
        const Device& device = state().trace().devices[static_cast<DeviceId>(subject.id)];
        const auto step = std::ranges::find(device.steps, std::stoll(subject.name), &Step::number);
        canvas_->changeView([&](Viewport& view) { view.frame(step->range, 0.05); });
        for (const LaneId lane : device.opLanes) canvas_->revealLane(lane);
    } else if (const std::optional<EventRef> single = eventOf(subject)) {
        goTo(*single);
    } else if (const std::optional<Gap> gap = gapOf(subject)) {
        revealGap(*gap);
    } else if (subject.name == partName(Part::Idle) && subject.type == Subject::Type::Part) {
        state().analyze(job_, {}, gapsTable, [this](const Table& gaps) {
            if (!gaps.rows.empty()) state().activate(gaps.rows.front().subject);
        });
    } else if (subject.type == Subject::Type::Iteration) {
        const auto windowsOf = [subject](Query query) {
            query.selection.iteration = iterationOf(subject);
            return selectedWindows(query.trace, query.selection);
        };
        state().analyze(job_, {}, windowsOf, [this](const std::vector<DeviceWindow>& windows) {
            if (!windows.empty()) revealRange(windows.front().device, windows.front().ranges.front());
        });
    } else if (state().focus().events.size() == 1) {
        goTo(state().focus().events.front());
    } else {
        state().analyze(
            job_, {}, [subject](const Query& query) { return longestExecution(query, subject); },
            [this, subject](std::optional<EventRef> event) {
                if (event && subject.type == Subject::Type::Op) goTo(*event);
                if (event && subject.type != Subject::Type::Op) canvas_->revealLane(event->lane);
            });
    }
}

void TimelinePage::find(const QString& text, bool forward) {
    if (canvas_ == nullptr) {
        whenReady([this, text, forward] { find(text, forward); });
        return;
    }
    if (text != searchText_) {
        job_.cancel();
        searchText_ = text;
        search_.reset();
        hit_.reset();
        canvas_->setSearch(nullptr);
    }
    if (text.isEmpty()) return;
    const auto step = [search = search_, words = text.toStdString(), from = hit_,
                       time = canvas_->view().visible().start, forward](const Query& query) {
        const auto hits =
            search ? search : std::make_shared<const EventSearch>(EventSearch::forText(query.trace, words));
        return std::pair(hits, hits->step(from, time, forward, query.task));
    };
    state().analyze(
        job_, {}, step,
        [this](const std::pair<std::shared_ptr<const EventSearch>, EventSearch::Position>& result) {
            search_ = result.first;
            hit_ = result.second.hit;
            canvas_->setSearch(hit_ ? search_ : nullptr);
            if (hit_) goTo(*hit_);
            emit found(result.second.number, result.second.count);
        });
}

}  // namespace ridgeline
