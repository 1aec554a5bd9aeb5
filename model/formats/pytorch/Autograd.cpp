#include "model/formats/pytorch/Autograd.h"

#include <map>

#include "model/base/ParallelSort.h"
#include "model/base/Text.h"
#include "model/formats/pytorch/Operator.h"

namespace ridgeline::pytorch {
namespace {

bool isForwardWork(std::string_view operatorName) {
    const Semantics semantics = classifyOperator(operatorName).semantics;
    return semantics.kind == Kind::Compute && semantics.operation != Operation::Unknown;
}

/// A backward node and its time, with that of the nodes that begin in it.
struct OuterNode {
    json::Place place;
    TimeRange range;
};

BulkVector<OuterNode> outerNodesIn(const json::TraceFile& file, const IdVector<TypeId, Call>& roles) {
    BulkVector<OuterNode> nodes =
        file.gatherEvents<OuterNode>([&](json::Place place, TypeId variant, const auto& found) {
            if (roles[variant] == Call::Backward) found(OuterNode{place, file.rangeAt(place)});
        });
    std::size_t count = 0;
    for (const OuterNode& node : nodes) {
        OuterNode& last = nodes[std::max<std::size_t>(count, 1) - 1];
        if (count > 0 && last.place.thread == node.place.thread && node.range.start < last.range.end) {
            last.range.end = std::max(last.range.end, node.range.end);
        } else {
            nodes[count++] = node;
        }
    }
    nodes.resize(count);
    return nodes;
}

/// What some of a thread's events say.
struct Signs {
    std::int64_t forward = 0;  ///< how sure it is to be the one that runs the model
    bool annotatesFirst = false;
    bool runsBackward = false;
    bool hasPlainNodes = false;
    std::vector<json::Place> recordingNodes;
};

/// For each thread that runs backward nodes, the one of its process that runs the model, if that is another.
std::vector<std::optional<std::uint32_t>> callersAmong(const json::TraceFile& file,
                                                       std::span<const Signs> threads) {
    const auto sureness = [&](std::uint32_t thread) {
        return threads[thread].forward + (threads[thread].annotatesFirst ? 1 : 0);
    };
    std::map<std::size_t, std::uint32_t> mainThreads;
    for (std::uint32_t thread = 0; thread < threads.size(); ++thread) {
        std::uint32_t& main = mainThreads.try_emplace(file.threads[thread].process, thread).first->second;
        if (sureness(thread) > sureness(main)) main = thread;
    }
    std::vector<std::optional<std::uint32_t>> callers(threads.size());
    for (std::uint32_t thread = 0; thread < threads.size(); ++thread) {
        const std::uint32_t main = mainThreads[file.threads[thread].process];
        if (threads[thread].runsBackward && main != thread) callers[thread] = main;
    }
    return callers;
}

/// Reads stretches of threads, several at once.
class AutogradReader {
public:
    AutogradReader(const json::TraceFile& file, const IdVector<TypeId, Call>& roles)
        : file_(file), roles_(roles), nodes_(outerNodesIn(file, roles)) {
        for (const TypeId id : roles.ids()) {
            const json::Variant& variant = file.variants[id];
            takesNumber_.add(roles[id] != Call::Runtime && roles[id] != Call::Step &&
                             roles[id] != Call::Backward && contains(variant.category, "op"));
            computes_.add(roles[id] == Call::Operator && !nodes_.empty() && isForwardWork(variant.name));
        }
    }

    template <typename Add>
    void findNumbered(json::Stretch stretch, const Add& add) const {
        const json::Thread& thread = file_.threads[stretch.thread];
        forEach(stretch, [&](EventIndex event, const OuterNode* last) {
            if (isNumbered(thread, event))
                add(NumberedOperator{thread.ids[event],
                                     static_cast<std::uint32_t>(thread.process),
                                     {stretch.thread, event},
                                     !liesIn(last, thread, event)});
        });
    }

    Signs signsIn(json::Stretch stretch) const {
        constexpr std::int64_t kSure = 1 << 20;
        const json::Thread& thread = file_.threads[stretch.thread];
        Signs signs;
        forEach(stretch, [&](EventIndex event, const OuterNode* last) {
            const TypeId type = thread.events.type(event);
            const Call call = roles_[type];
            signs.runsBackward |= call == Call::Backward;
            signs.annotatesFirst |= call == Call::Annotation && last == nullptr;
            if (call == Call::Step) signs.forward += kSure;
            if (!liesIn(last, thread, event)) {
                signs.forward += isNumbered(thread, event) ? 1 : 0;
            } else if (isNumbered(thread, event)) {
                if (computes_[type]) signs.recordingNodes.push_back(last->place);
            } else if (call == Call::Operator && thread.parents[event] != json::kNoEvent) {
                signs.hasPlainNodes |= roles_[thread.events.type(thread.parents[event])] == Call::Backward;
            }
        });
        return signs;
    }

private:
    /// Calls visit(event, the thread's last outer node before it or null).
    template <typename Visit>
    void forEach(json::Stretch stretch, const Visit& visit) const {
        auto next = std::ranges::lower_bound(nodes_, json::Place{stretch.thread, stretch.first}, {},
                                             &OuterNode::place);
        const OuterNode* last = next != nodes_.begin() && std::prev(next)->place.thread == stretch.thread
                                    ? &*std::prev(next)
                                    : nullptr;
        for (EventIndex event = stretch.first; event < stretch.last; ++event) {
            visit(event, last);
            if (next != nodes_.end() && next->place == json::Place{stretch.thread, event}) last = &*next++;
        }
    }
    static bool liesIn(const OuterNode* node, const json::Thread& thread, EventIndex event) {
        return node != nullptr && thread.events.start(event) < node->range.end;
    }
    bool isNumbered(const json::Thread& thread, EventIndex event) const {
        return takesNumber_[thread.events.type(event)] && thread.ids[event] != json::kNoId;
    }

    const json::TraceFile& file_;
    const IdVector<TypeId, Call>& roles_;
    BulkVector<OuterNode> nodes_;
    IdVector<TypeId, bool> takesNumber_;
    IdVector<TypeId, bool> computes_;
};

}  // namespace

Autograd::Autograd(const json::TraceFile& file, const IdVector<TypeId, Call>& roles) : file_(file) {
    const AutogradReader reader(file, roles);
    const std::vector<json::Stretch> stretches = file.stretches();
    std::vector<Signs> signs(stretches.size());
    parallelFor(signs.size(), [&](std::size_t index) { signs[index] = reader.signsIn(stretches[index]); });
    std::vector<Signs> threads(file.threads.size());
    for (std::size_t index = 0; index < signs.size(); ++index) {
        Signs& thread = threads[stretches[index].thread];
        thread.forward += signs[index].forward;
        thread.annotatesFirst |= signs[index].annotatesFirst;
        thread.runsBackward |= signs[index].runsBackward;
        hasPlainNodes_ |= signs[index].hasPlainNodes;
        recordingNodes_.insert(signs[index].recordingNodes.begin(), signs[index].recordingNodes.end());
    }
    callers_ = callersAmong(file, threads);

    numbered_ = gather<NumberedOperator>(stretches.size(), [&](std::size_t index, const auto& add) {
        reader.findNumbered(stretches[index], add);
    });
    // Operators that make no node share the next one's number, so the last is the one. Failing that, it is
    // the first of those that a node ran.
    parallelSort(std::span(numbered_), [](const NumberedOperator& a, const NumberedOperator& b) {
        const auto keyOf = [](const NumberedOperator& each) {
            return std::tuple(each.process, each.sequence, !each.isForward);
        };
        if (keyOf(a) != keyOf(b)) return keyOf(a) < keyOf(b);
        return a.isForward ? b.place < a.place : a.place < b.place;
    });
    flows_ = gatherEach<json::Arrow>(file.arrows.size(), [&](std::size_t index, const auto& add) {
        // fwdbwd, or forward_backward
        if (file.variants[file.arrows[index].variant].category.starts_with('f')) add(file.arrows[index]);
    });
}

std::optional<json::Place> Autograd::forwardOf(json::Place node) const {
    const auto after = std::ranges::upper_bound(flows_, node, {}, &json::Arrow::to);
    if (after != flows_.begin() && std::prev(after)->to == node) return std::prev(after)->from;
    const json::Thread& thread = file_.threads[node.thread];
    if (thread.ids[node.event] == json::kNoId) return std::nullopt;
    const auto keyOf = [](const NumberedOperator& each) { return std::pair(each.process, each.sequence); };
    const std::pair wanted(static_cast<std::uint32_t>(thread.process), thread.ids[node.event]);
    const auto found = std::ranges::lower_bound(numbered_, wanted, {}, keyOf);
    return found != numbered_.end() && keyOf(*found) == wanted ? std::optional(found->place) : std::nullopt;
}

}  // namespace ridgeline::pytorch
