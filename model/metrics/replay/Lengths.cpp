#include "model/metrics/replay/Lengths.h"

#include <bit>
#include <cmath>

#include "model/base/Text.h"

namespace ridgeline::replay {
namespace {

constexpr std::uint32_t kLaunching = 1;
constexpr std::uint32_t kReadingInput = 2;
constexpr std::uint32_t kCompiling = 4;
constexpr std::uint32_t kUnavoidable = 8;  // by a graph
constexpr std::uint32_t kReplaying = 16;
constexpr std::uint32_t kFirstCall = 32;
constexpr std::uint32_t kKnown = 1U << 31;
constexpr std::size_t kRecentMarks = 1 << 12;
}  // namespace

Lengths::Lengths(const Query& query, const Graph& graph, const Changes& changes)
    : query_(query),
      trace_(query.trace),
      graph_(graph),
      changes_(changes),
      tree_(query.derived<EventTree>()),
      changesHost_(!changes.calls.empty() || changes.evensOutRanks || changes.input != 1 ||
                   changes.compilation != 1 || changes.launching != 1 || changes.otherHostWork != 1),
      functions_(query.trace),
      typeMarks_(changesHost_ ? trace_.types.size() : 0),
      recentMarks_(changesHost_ ? kRecentMarks : 0, {{LaneId{}, kNone}, 0}) {
    if (changes.evensOutRanks) evenOutRanks();
}

Lengths::Marks Lengths::marksOf(TypeId type) {
    if (typeMarks_[type]) return *typeMarks_[type];
    constexpr std::array<Marks, kHostWorks> kOfWorks{kUnavoidable, kReadingInput, kCompiling,
                                                     kUnavoidable, kUnavoidable,  kLaunching};
    const std::optional<HostWork> work = functions_[functions_.of(type)].work;
    Marks marks = kKnown | (work ? kOfWorks.at(static_cast<std::size_t>(*work)) : 0);
    if (contains(trace_.types[type].name, "GraphLaunch")) marks |= kUnavoidable | kReplaying;
    for (std::size_t call = 0; call < changes_.calls.size(); ++call)
        marks |= changes_.calls[call].types[type] ? kFirstCall << call : 0;
    return typeMarks_[type].emplace(marks);
}

Lengths::Marks Lengths::marksOf(EventRef event) {
    const Events& events = trace_.lanes[event.lane].events;
    Marks marks = 0;
    for (std::optional<EventIndex> call = event.index; call; call = tree_.parentOf({event.lane, *call})) {
        const auto& [recent, withCallers] = recentMarks_[*call % kRecentMarks];
        const bool isKnown = recent == EventRef{event.lane, *call};
        marks |= isKnown ? withCallers : marksOf(events.type(*call));
        if (isKnown) break;
    }
    recentMarks_[event.index % kRecentMarks] = {event, marks};
    return marks;
}

void Lengths::join(const Lengths& copy) {
    hasDoubtedTransfers_ |= copy.hasDoubtedTransfers_;
    met_ |= copy.met_;
}

bool Lengths::hasMetAllCalls() const {
    return std::cmp_equal(std::popcount(met_ & ~kKnown & ~(kFirstCall - 1)), changes_.calls.size());
}

double Lengths::factorOfCalls(Marks marks) {
    met_ |= marks;
    double factor = 1;
    for (std::size_t call = 0; call < changes_.calls.size(); ++call)
        factor *= (marks & (kFirstCall << call)) != 0 ? changes_.calls[call].factor : 1;
    return factor;
}

std::span<const Lengths::Part> Lengths::partsOf(NodeId stretch) {
    const Node& node = graph_.nodes[stretch];
    const LaneId lane = node.event.lane;
    const auto loader = graph_.loaders.empty() ? graph_.loaders.end() : graph_.loaders.find(stretch);
    const Picoseconds from = std::clamp(
        std::max(graph_.changedFrom, loader != graph_.loaders.end() ? loader->second : node.range.start),
        node.range.start, node.range.end);
    parts_.clear();
    const auto addParts = [&](TimeRange range, double factor) {
        tree_.forEachInnermost(lane, trace_.lanes[lane].events, range,
                               [&](std::optional<EventIndex> event, TimeRange part) {
                                   parts_.push_back({event, part, factor});
                               });
    };
    if (loader == graph_.loaders.end()) addParts({node.range.start, from}, 1);
    const std::size_t unchanged = parts_.size();
    addParts({from, node.range.end}, changes_.host);
    if (changesHost_) changeParts(lane, std::span(parts_).subspan(unchanged));
    // The loader works all the time, and a change to the wait for it shortens only that.
    if (loader != graph_.loaders.end())
        parts_.insert(parts_.begin(),
                      {parts_.empty() ? std::nullopt : parts_.back().event, {node.range.start, from}});
    return parts_;
}

void Lengths::changeParts(LaneId lane, std::span<Part> parts) {
    // Other code between two operators dispatches the next, unless it takes longer than this.
    constexpr auto kDispatch = static_cast<double>(500 * kMicrosecond);
    // One call that takes this long loads or allocates something.
    constexpr Picoseconds kStall = 5 * kMillisecond;
    constexpr Marks kNamedWork = kLaunching | kReadingInput | kCompiling | kUnavoidable;
    const auto marksIn = [&](const Part& part) { return part.event ? marksOf({lane, *part.event}) : 0; };
    double other = 0;
    bool replays = false;
    for (const Part& part : parts) {
        other += (marksIn(part) & kNamedWork) == 0 ? static_cast<double>(part.range.duration()) : 0;
        replays |= (marksIn(part) & kReplaying) != 0;
    }
    const double dispatching = replays ? 0 : std::clamp(2 - (other / kDispatch), 0.0, 1.0);
    for (Part& part : parts) {
        const Marks marks = marksIn(part);
        const Marks work = marks & kNamedWork;
        part.factor *= factorOfCalls(marks) * ((marks & kReadingInput) != 0 ? changes_.input : 1) *
                       ((marks & kCompiling) != 0 ? changes_.compilation : 1);
        if (work == kLaunching && part.range.duration() <= kStall) part.factor *= changes_.launching;
        if (work == 0) part.factor *= changes_.otherHostWork * (1 - (dispatching * (1 - changes_.launching)));
        if (evened_) part.factor *= evenedFactorOf(shareOf(lane, part));
    }
}

double Lengths::factorOfOp(NodeId id) {
    const Node& node = graph_.nodes[id];
    const Events& events = trace_.lanes[node.event.lane].events;
    double factor = changes_.ops.empty() ? 1 : changes_.ops[events.type(node.event.index)];
    for (const TypeScale& loop : changes_.loops) {
        std::optional<EventIndex> outer = node.event.index;
        while (outer && !loop.types[events.type(*outer)]) outer = tree_.parentOf({node.event.lane, *outer});
        factor *= outer ? loop.factor : 1;
    }
    if (const auto twin = changesHost_ ? graph_.onThread.find(id) : graph_.onThread.end();
        twin != graph_.onThread.end()) {
        const Marks marks = marksOf(twin->second);
        factor *= factorOfCalls(marks) * ((marks & kReadingInput) != 0 ? changes_.input : 1);
    }
    return evened_ ? factor * evenedFactorOf(shares_->ofOp(node.event, node.range.start)) : factor;
}

double Lengths::evenedFactorOf(const Share& share) const {
    const auto found = evened_->find(share);
    return found != evened_->end() ? found->second : 1;
}

Picoseconds Lengths::of(NodeId id, bool doubts) {
    const Node& node = graph_.nodes[id];
    if (node.role == Role::Instant || node.range.end <= graph_.changedFrom) return node.range.duration();
    const auto measured = static_cast<double>(node.range.duration());
    double length = 0;
    if (node.role != Role::Stretch) {
        const auto before =
            static_cast<double>(std::max(graph_.changedFrom, node.range.start) - node.range.start);
        length = before + ((measured - before) * factorOfOp(id));
    } else if (!changesHost_ && changes_.host == 1) {
        length = measured;
    } else {
        for (const Part& part : partsOf(id))
            length += static_cast<double>(part.range.duration()) * part.factor;
    }
    if (length == measured) return node.range.duration();
    if (node.role == Role::Op) {
        const Op& op = trace_.ops[*trace_.typeOf(node.event).op];
        const bool mayWait = op.kind == Kind::Communication && (op.role == OpRole::Work || op.isAsyncDone) &&
                             !(op.payload && op.payload->isPart);
        hasDoubtedTransfers_ |= mayWait;
        if (mayWait && doubts) return node.range.duration();
    }
    return static_cast<Picoseconds>(std::min(length + 0.5, static_cast<double>(kLatest)));
}

Share Lengths::shareOf(LaneId thread, const Part& part) {
    const Events& events = trace_.lanes[thread].events;
    return shares_->ofHost(thread,
                           part.event ? functions_.of(events.type(*part.event)) : functions_.named(""),
                           part.range.start);
}

void Lengths::evenOutRanks() {
    shares_ = std::make_shared<const Shares>(query_, graph_.range);
    using Times = absl::flat_hash_map<Share, Picoseconds>;
    const auto sumOps = [this](std::size_t first, std::size_t last) {
        query_.task.throwIfCancelled();
        std::pair<Times, std::vector<NodeId>> found;
        for (auto id = static_cast<NodeId>(first); id < last; ++id) {
            const Node& node = graph_.nodes[id];
            if (node.role == Role::Op)
                found.first[shares_->ofOp(node.event, node.range.start)] += node.range.duration();
            if (node.role == Role::Stretch) found.second.push_back(id);
        }
        return found;
    };
    Times times;
    for (const auto& [ofOps, stretches] : resultsOfChunks(graph_.nodes.size(), 1 << 15, sumOps)) {
        query_.task.throwIfCancelled();
        for (const auto& [share, time] : ofOps) times[share] += time;
        for (const NodeId id : stretches) {
            for (const Part& part : partsOf(id).subspan(graph_.loaders.contains(id) ? 1 : 0))
                times[shareOf(graph_.nodes[id].event.lane, part)] += part.range.duration();
        }
    }
    if (auto factors = evenedOut(times); !factors.empty())
        evened_ = std::make_shared<const decltype(factors)>(std::move(factors));
}

}  // namespace ridgeline::replay
