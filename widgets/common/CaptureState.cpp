#include "widgets/common/CaptureState.h"

#include <QMenu>
#include <QTimer>

#include "model/base/Text.h"
#include "model/metrics/Budget.h"
#include "model/metrics/EventList.h"
#include "model/metrics/HostFunctions.h"
#include "model/metrics/RoofFit.h"
#include "model/metrics/replay/Changes.h"
#include "model/views/View.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

CaptureState::CaptureState(std::shared_ptr<const Trace> trace) : trace_(std::move(trace)) {
    timelineJob_.start(
        [shared = trace_](const Task& task) {
            return freedOffUiThread(std::make_shared<Timeline>(shared, task));
        },
        [this](std::shared_ptr<const Timeline> timeline) {
            timeline_ = std::move(timeline);
            emit timelineReady();
            findLacks();
        });
}

std::unique_ptr<CaptureState> CaptureState::cleanCopy() const {
    std::unique_ptr<CaptureState> copy(new CaptureState(trace_, timeline_));
    copy->selection_ = selection_;
    copy->assumptions_ = assumptions_;
    copy->isPerStep_ = isPerStep_;
    copy->bookmarks_ = bookmarks_;
    return copy;
}

void CaptureState::findLacks() {
    const auto lacksOf = [](const Query& query) {
        std::map<Need, Message> lacks;
        for (const View& view : allViews()) {
            if (!lacks.contains(view.traits.need) && !(view.traits.needsEvents && query.trace.summaries))
                lacks[view.traits.need] = whatIsLacking(query, view.traits.need);
        }
        return lacks;
    };
    analyze(lacksJob_, {}, lacksOf, [this](const std::map<Need, Message>& lacks) {
        for (const View& view : allViews())
            lacks_[toQString(view.name)] = view.traits.needsEvents && trace_->summaries
                                               ? lackOfEvents()
                                               : toQString(localText(lacks.at(view.traits.need)));
        lacks_["timeline"] = trace_->hasTimeline() || trace_->summaries ? QString() : lacks_["events"];
        emit lacksKnown();
    });
}

void CaptureState::setPerStep(bool isPerStep) {
    if (isPerStep == isPerStep_) return;
    emit aboutToMove();
    isPerStep_ = isPerStep;
    emit selectionChanged();
}

void CaptureState::setDrill(const Subject& subject) {
    if (subject == drill_) return;
    emit aboutToMove();
    drill_ = subject;
    emit drillChanged();
}

void CaptureState::setChanges(const QStringList& changes) {
    if (std::exchange(changes_, changes) != changes) emit changesChanged();
}

void CaptureState::setBookmarks(std::vector<Bookmark> bookmarks) {
    std::ranges::stable_sort(bookmarks, {}, [](const Bookmark& each) { return each.range.start; });
    if (std::exchange(bookmarks_, bookmarks) != bookmarks) emit bookmarksChanged();
}

void CaptureState::setSelection(Selection selection) {
    if (selection == selection_) return;
    emit aboutToMove();
    history_.push_back(std::exchange(selection_, std::move(selection)));
    emit selectionChanged();
}

void CaptureState::editSelection(const std::function<void(Selection&)>& edit) {
    Selection selection = selection_;
    edit(selection);
    setSelection(std::move(selection));
}

void CaptureState::setOpFilter(OpFilter filter) {
    editSelection([&](Selection& selection) { selection.ops = std::move(filter); });
}

void CaptureState::undoSelection() {
    if (history_.empty()) return;
    emit aboutToMove();
    selection_ = std::move(history_.back());
    history_.pop_back();
    emit selectionChanged();
}

void CaptureState::setAssumptions(Assumptions assumptions) {
    if (assumptions == assumptions_) return;
    assumptions_ = std::move(assumptions);
    emit assumptionsChanged();
    if (timeline_) findLacks();
    emit selectionChanged();
}

void CaptureState::setHardware(std::optional<Peaks> hardware) {
    Assumptions changed = assumptions_;
    changed.hardware = std::move(hardware);
    setAssumptions(std::move(changed));
}

void CaptureState::setFocus(Focus focus) {
    if (focus == focus_) return;
    focus_ = std::move(focus);
    emit focusChanged();
}

void CaptureState::setSourceFolder(const QString& folder) {
    sourceFolder_ = folder;
    emit sourceFolderChanged();
}

void CaptureState::deselect() {
    editSelection([](Selection& selection) { selection.range.reset(); });
    setFocus({});
}

void CaptureState::showIn(const QString& view, const Subject& subject) {
    emit aboutToMove();
    if (focus_.subject != subject) setFocus({subject});
    emit viewRequested(view);
}

void CaptureState::inspect(const QString& tab, const Subject& subject) {
    if (focus_.subject != subject) setFocus({subject});
    emit inspectionRequested(tab);
}

void CaptureState::showCalls(const Subject& call) {
    const EventRef event = *eventOf(call);
    HostFunctions functions(*trace_);
    showIn("timeline", call);
    emit drawerRequested();
    // Once the drawer has taken its room.
    QTimer::singleShot(0, this, [this, call] { emit revealRequested(call); });
    emit callsRequested(functions[functions.of(trace_->lanes[event.lane].events.type(event.index))].name);
}

void CaptureState::showOnTimeline(const Subject& subject) {
    if (trace_->summaries) return emit viewRequested("timeline");
    showIn("timeline", subject);
    emit revealRequested(subject);
}

void CaptureState::toggleSelected(const Subject& subject) {
    editSelection([&](Selection& selection) {
        if (subject.type == Subject::Type::Step) {
            const std::vector<std::int64_t> step{std::stoll(subject.name)};
            selection.steps = selection.steps == step ? std::vector<std::int64_t>() : step;
            selection.range.reset();
        } else {
            selection.iteration = selection.iteration == iterationOf(subject)
                                      ? std::nullopt
                                      : std::optional(iterationOf(subject));
        }
    });
}

void CaptureState::activate(const Subject& subject) {
    if (subject.type == Subject::Type::None) return;
    if (subject.type == Subject::Type::Host && trace_->summaries) {
        emit eventsRequested({subject.name});
    } else if (subject.type == Subject::Type::Host) {
        const std::vector<DeviceId> devices = trace_->devicesByHost()[static_cast<HostId>(subject.id)];
        const auto working = std::ranges::find_if(
            devices, [this](DeviceId id) { return !trace_->devices[id].opLanes.empty(); });
        if (working != devices.end())
            showOnTimeline(
                {Subject::Type::Lane, static_cast<std::uint32_t>(trace_->devices[*working].opLanes.front())});
    } else if (subject.type == Subject::Type::Function) {
        showCalls(subject);
    } else if (subject.type == Subject::Type::Part && subject.name == partName(Part::Idle)) {
        emit viewRequested("gaps");
    } else if (narrowedTo({}, subject).empty()) {
        showOnTimeline(subject);
    } else {
        emit viewRequested("ops");
        setDrill(subject);
    }
}

void CaptureState::showEvidence(const Subject& subject, const QString& view) {
    using enum Subject::Type;
    if (subject.type == Op) {
        const ridgeline::Op& op = trace_->ops[static_cast<OpId>(subject.id)];
        const bool hasRoof = belongsOnRoofline(op) && op.cost.flops && op.cost.bytes;
        const bool isOnRoofline = hasRoof && (view == "roofline" || view == "bottleneck");
        showIn(view == "collectives" && op.collective ? view : (isOnRoofline ? "roofline" : "ops"), subject);
        emit inspectionRequested(isOnRoofline ? "bottleneck" : "details");
    } else if (subject.type == Scope || subject.type == Name || subject.type == Family) {
        showIn(subject.type == Scope ? "scopes" : "ops", subject);
    } else {
        activate(subject);
    }
}

bool CaptureState::canScale(const Subject& subject) const {
    return trace_->hasTrueTimes && trace_->hasTimeline() && !replay::scaleNameOf(*trace_, subject).empty();
}

void CaptureState::scale(const Subject& subject) {
    emit viewRequested("what-if");
    emit scaleRequested(replay::scaleNameOf(*trace_, subject));
}

void CaptureState::addActionsFor(const Subject& subject, QMenu& menu) {
    if (subject.type == Subject::Type::None) return;
    if (trace_->hasTimeline())
        menu.addAction(tr("Show on Timeline"), this, [this, subject] { showOnTimeline(subject); });
    if (subject.type == Subject::Type::Step || subject.type == Subject::Type::Iteration) {
        menu.addAction(tr("Select in All Views"), this, [this, subject] { toggleSelected(subject); });
    }
    if (const std::optional<EventRef> event = eventOf(subject);
        event && trace_->lanes[event->lane].role == LaneRole::Thread)
        menu.addAction(tr("List Its Calls"), this, [this, subject] { showCalls(subject); });
    std::vector<Subject> filters{subject};
    if (subject.type == Subject::Type::Op) {
        const Op& op = trace_->ops[static_cast<OpId>(subject.id)];
        filters = {{Subject::Type::Scope, 0, std::string(op.scope)},
                   {Subject::Type::Category, 0, std::string(op.category)},
                   {Subject::Type::Source, 0, std::string(op.source)},
                   {Subject::Type::Module, 0, std::string(op.module)},
                   {Subject::Type::Part, 0, std::string(kindName(op.kind))}};
    }
    if (subject.type == Subject::Type::Op || subject.type == Subject::Type::Scope) {
        const QList<std::pair<QString, QString>> views{{"scopes", tr("Show in Layers")},
                                                       {"roofline", tr("Show on Roofline")},
                                                       {"ops", tr("Show in Ops")}};
        for (const auto& [view, text] : views) {
            if (view != currentView_)
                menu.addAction(text, this, [this, target = view, subject] { showIn(target, subject); });
        }
    }
    if (subject.type == Subject::Type::Op) {
        menu.addAction(tr("Show Its Bottleneck"), this, [this, subject] { inspect("bottleneck", subject); });
        menu.addAction(tr("Show Its Executions"), this, [this, subject] { inspect("executions", subject); });
        if (trace_->ops[static_cast<OpId>(subject.id)].program)
            menu.addAction(tr("Show in HLO Graph"), this, [this, subject] { showIn("graph", subject); });
        menu.addAction(tr("Treat as…"), this,
                       [this, subject] { emit ruleRequested(static_cast<OpId>(subject.id)); });
    }
    if (canScale(subject)) menu.addAction(tr("What If…"), this, [this, subject] { scale(subject); });
    menu.addSeparator();
    for (const Subject& filter : filters) {
        if (narrowedTo({}, filter).empty()) continue;
        const std::optional<Part> part =
            filter.type == Subject::Type::Part ? partNamed(filter.name) : std::nullopt;
        menu.addAction(tr("Filter All Views to %1")
                           .arg(withoutMnemonics(labelText(
                               elideMiddle(part ? localTitle(partTitle(*part)) : filter.name, 48)))),
                       this, [this, filter] { setOpFilter(narrowedTo(selection_.ops, filter)); });
    }
}

QString CaptureState::lackOfEvents() {
    return tr(
        "This run is open as summaries. They hold whole steps, on all devices of a host, and no single "
        "events. For more, open the events of some hosts.");
}

}  // namespace ridgeline
