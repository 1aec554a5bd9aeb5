#include "widgets/common/CaptureState.h"

#include <QMenu>

#include "model/base/Text.h"
#include "model/metrics/Budget.h"
#include "model/metrics/replay/Changes.h"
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
        });
}

void CaptureState::setSelection(Selection selection) {
    if (selection == selection_) return;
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
    selection_ = std::move(history_.back());
    history_.pop_back();
    emit selectionChanged();
}

void CaptureState::setAssumptions(Assumptions assumptions) {
    if (assumptions == assumptions_) return;
    assumptions_ = std::move(assumptions);
    emit assumptionsChanged();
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
    if (focus_.subject != subject) setFocus({subject});
    emit viewRequested(view);
}

void CaptureState::showOnTimeline(const Subject& subject) {
    showIn("timeline", subject);
    emit revealRequested(subject);
}

void CaptureState::activate(const Subject& subject) {
    if (subject.type == Subject::Type::None) return;
    if (subject.type == Subject::Type::Step) {
        Selection selection = selection_;
        const std::vector<std::int64_t> step{std::stoll(subject.name)};
        selection.steps = selection.steps == step ? std::vector<std::int64_t>() : step;
        selection.range.reset();
        setSelection(std::move(selection));
    } else if (subject.type == Subject::Type::Iteration) {
        Selection selection = selection_;
        selection.iteration =
            selection.iteration == iterationOf(subject) ? std::nullopt : std::optional(iterationOf(subject));
        setSelection(std::move(selection));
    } else if (subject.type == Subject::Type::Part && subject.name == partName(Part::Idle)) {
        emit viewRequested("gaps");
    } else if (narrowedTo({}, subject).empty()) {
        showOnTimeline(subject);
    } else {
        setOpFilter(narrowedTo(selection_.ops, subject));
        emit viewRequested("ops");
    }
}

void CaptureState::addWhatIfFor(const Subject& subject, QMenu& menu) {
    const std::string name = replay::scaleNameOf(*trace_, subject);
    if (name.empty() || !trace_->hasTrueTimes || !trace_->hasTimeline()) return;
    menu.addAction(tr("What If…"), this, [this, name] {
        emit viewRequested("what-if");
        emit scaleRequested(name);
    });
}

void CaptureState::addActionsFor(const Subject& subject, QMenu& menu) {
    if (subject.type == Subject::Type::None) return;
    menu.addAction(tr("Show on Timeline"), this, [this, subject] { showOnTimeline(subject); });
    if (subject.type == Subject::Type::Step || subject.type == Subject::Type::Iteration) {
        menu.addAction(tr("Select in All Views"), this, [this, subject] { activate(subject); });
    }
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
        QList<std::pair<QString, QString>> views{{"scopes", tr("Show in Layers")},
                                                 {"roofline", tr("Show on Roofline")},
                                                 {"ops", tr("Show in Ops")}};
        if (subject.type == Subject::Type::Op) {
            views.append({"bottleneck", tr("Show Its Bottleneck")});
            views.append({"executions", tr("Show Its Executions")});
            if (trace_->ops[static_cast<OpId>(subject.id)].program)
                views.append({"graph", tr("Show in HLO Graph")});
        }
        for (const auto& [view, text] : views) {
            if (view != currentView_)
                menu.addAction(text, this, [this, target = view, subject] { showIn(target, subject); });
        }
    }
    if (subject.type == Subject::Type::Op)
        menu.addAction(tr("Treat as…"), this,
                       [this, subject] { emit ruleRequested(static_cast<OpId>(subject.id)); });
    addWhatIfFor(subject, menu);
    menu.addSeparator();
    for (const Subject& filter : filters) {
        if (narrowedTo({}, filter).empty()) continue;
        const std::optional<Part> part =
            filter.type == Subject::Type::Part ? partNamed(filter.name) : std::nullopt;
        menu.addAction(tr("Filter to %1")
                           .arg(withoutMnemonics(labelText(
                               elideMiddle(part ? localTitle(partTitle(*part)) : filter.name, 48)))),
                       this, [this, filter] { setOpFilter(narrowedTo(selection_.ops, filter)); });
    }
}

}  // namespace ridgeline
