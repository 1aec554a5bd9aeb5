#include "model/metrics/replay/Forecast.h"

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/ml/Family.h"

namespace ridgeline::replay {
namespace {

std::vector<Picoseconds> lengthsIn(const Replay& replay) {
    std::vector<Picoseconds> lengths(replay.graph().spans.size());
    for (std::size_t span = 0; span < lengths.size(); ++span) lengths[span] = replay.spanAt(span).duration();
    return lengths;
}

bool lacksEvents(const Trace& trace, const Graph& graph) {
    return hasUnplacedLoss(trace.notes) || std::ranges::any_of(graph.spans, [&](const Span& span) {
               return trace.devices[span.device].lostAnyOf(span.range);
           });
}

/// One of the kinds, the host or the delays, with its parts by name.
struct Holder {
    Message title;
    Picoseconds time = 0;
    std::map<std::string, Picoseconds> parts;

    void add(const std::string& name, Picoseconds own) {
        time += own;
        parts[name] += own;
    }
};

void findBottleneck(const Query& query, const Replay& replay, Forecast& forecast) {
    const PathTimes times(query, replay, true);
    std::vector<Holder> holders{{lit("the compute ops")},
                                {lit("communication")},
                                {lit("data movement")},
                                {lit("other ops")},
                                {lit("the host")}};
    const auto sumFamilies = [&, none = holders](std::size_t first, std::size_t last) {
        std::vector<Holder> own = none;
        for (std::size_t number = first; number < last; ++number) {
            const auto id = static_cast<OpId>(number);
            const Op& op = query.trace.ops[id];
            if (times.ops[id] > 0)
                own[static_cast<std::size_t>(op.kind)].add(familyOf(op.name), times.ops[id]);
        }
        return own;
    };
    for (const std::vector<Holder>& own : resultsOfChunks(times.ops.size(), 1 << 13, sumFamilies)) {
        for (std::size_t kind = 0; kind < own.size(); ++kind) {
            for (const auto& [name, time] : own[kind].parts) holders[kind].add(name, time);
        }
    }
    for (const auto& [name, each] : times.host) holders.back().add(name, each.time);
    const auto timeOf = [&](Delay delay) { return times.delays.at(static_cast<std::size_t>(delay)); };
    holders.push_back({lit("pauses between ops"), timeOf(Delay::BetweenOps) + timeOf(Delay::Launch) +
                                                      timeOf(Delay::Stream) + timeOf(Delay::Waking)});
    holders.push_back({lit("devices that the capture lacks"), timeOf(Delay::AbsentDevices)});
    holders.push_back({lit("something that the capture does not show"),
                       timeOf(Delay::Unknown) + timeOf(Delay::Unrecorded)});
    const Holder& host = holders[kKinds.size()];
    const Holder& top = *std::ranges::max_element(holders, {}, &Holder::time);
    forecast.isHostBound = &top == &host;
    if (!forecast.isHostBound && timeOf(Delay::Pace) > times.total / 100) {
        forecast.bottleneck = lit("the host, which cannot launch steps any faster");
        forecast.isHostBound = true;
        return;
    }
    if (top.time == 0) return;
    forecast.bottleneck = msg("{0}, with {1} of the step", top.title, formatShare(top.time, times.total));
    if (top.parts.empty()) return;
    const auto& [name, time] =
        *std::ranges::max_element(top.parts, {}, [](const auto& part) { return part.second; });
    // XLA's plain "fusion" is no one kernel.
    if (name == "fusion") return;
    forecast.bottleneck = msg("{0} ({1} in {2})", forecast.bottleneck, formatShare(time, times.total),
                              elideMiddle(&top == &host ? name : shortKernelName(name), 64));
}

/// Adds them to `boxes`, with those joined that would be too narrow to see.
void joinBoxes(std::vector<Box> all, Picoseconds resolution, std::vector<Box>& boxes) {
    std::ranges::sort(all, {}, [](const Box& box) { return std::pair(box.lane, box.range.start); });
    Picoseconds longest = 0;
    for (const Box& box : all) {
        Box* last = &box == all.data() ? nullptr : &boxes.back();
        const bool joins = last != nullptr && last->lane == box.lane &&
                           (box.op ? box.range.end - last->range.start <= resolution
                                   : box.range.start - last->range.end < resolution);
        if (!joins) {
            boxes.push_back(box);
        } else {
            last->range.end = std::max(last->range.end, box.range.end);
            if (box.range.duration() > longest) last->op = box.op;
        }
        longest = std::max(joins ? longest : 0, box.range.duration());
    }
}

/// A transfer's waiting lies before its own time.
bool mayTouch(const Replay& replay, NodeId id, TimeRange range) {
    return replay.rangeOf(id).end > range.start &&
           (replay.rangeOf(id).start < range.end || replay.graph().nodes[id].role == Role::Transfer);
}

void addBoxes(const Trace& trace, const Replay& replay, std::size_t span, bool isPredicted,
              Picoseconds resolution, std::vector<Box>& boxes) {
    const Graph& graph = replay.graph();
    const DeviceId device = graph.spans[span].device;
    const TimeRange within = replay.spanAt(span);
    std::vector<Box> all;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        if (!mayTouch(replay, id, within)) continue;
        const Node& node = graph.nodes[id];
        const LaneGroup& group = trace.groups[trace.lanes[node.event.lane].group];
        if (node.role == Role::Instant || graph.loaders.contains(id) ||
            (node.role == Role::Stretch ? group.host != trace.devices[device].host : group.device != device))
            continue;
        const std::optional<OpId> op =
            node.role == Role::Stretch ? std::nullopt : trace.typeOf(node.event).op;
        const auto add = [&](TimeRange range, bool isWaiting) {
            range = range.intersection(within);
            if (range.duration() > 0)
                all.push_back({node.event.lane,
                               {range.start - within.start, range.end - within.start},
                               op,
                               isPredicted,
                               isWaiting});
        };
        graph.forEachLink(id, [&](const Link& link) {
            if (node.role == Role::Transfer && graph.nodes[link.from].event == node.event)
                add({replay.rangeOf(link.from).end, replay.rangeOf(id).start}, true);
        });
        add(replay.rangeOf(id), false);
    }
    joinBoxes(std::move(all), resolution, boxes);
}

}  // namespace

Forecast::Forecast(const Query& query, const Graph& graph, const Changes& changes) {
    // Inferred links mostly call for the second replay, so it runs beside the first.
    std::optional<Replay> played;
    std::vector<Picoseconds> doubted;
    parallelFor(graph.hasInferredLinks ? 2 : 1, [&](std::size_t turn) {
        if (turn == 0) {
            played.emplace(query, graph, changes);
        } else {
            doubted = lengthsIn(Replay(query, graph, changes, true));
        }
    });
    const Replay& replay = played.value();
    otherwise = lengths = lengthsIn(replay);
    missesCalls = !replay.lengths().hasMetAllCalls();
    findBottleneck(query, replay, *this);
    if (lacksEvents(query.trace, graph)) {
        std::ranges::transform(graph.spans, otherwise.begin(),
                               [](const Span& span) { return span.range.duration(); });
        doubt = lit("some events are lost");
        return;
    }
    const bool seesOneSide = replay.lengths().hasDoubtedTransfers();
    if (!seesOneSide && !replay.restsOnInference()) return;
    otherwise = doubted.empty() ? lengthsIn(Replay(query, graph, changes, true)) : doubted;
    doubt = seesOneSide
                ? lit("without their other devices, collectives' waiting cannot be told from their transfer")
                : lit("some waits have no recorded cause");
}

void noteLimits(const Query& query, std::span<const Span> spans, std::vector<Note>& notes) {
    if (spans.empty() && !query.windows().empty() && !hasNote(query.trace.notes, "no_timeline"))
        notes.push_back(
            Note("no_timeline", msg("This file does not say when its ops ran, so nothing can be replayed.")));
    const auto isUnlinked = [&](const Span& span) {
        const Device& device = query.trace.devices[span.device];
        return device.launches.empty() && !device.is(DeviceKind::Cpu);
    };
    if (std::ranges::any_of(spans, isUnlinked))
        notes.push_back(
            Note("no_launches",
                 msg("The capture does not link the device's work to the host. The host counts only where "
                     "the device paused for it, so a faster device may win less than predicted.")));
    if (!query.selection.ops.empty())
        notes.push_back(
            Note("filter_ignored", msg("The filter on ops does not apply: a step waits for all of them.")));
}

Timelines timelinesOf(const Query& query, const Graph& graph, const Changes& changes, std::size_t span) {
    constexpr Picoseconds kMostAcross = 2000;
    const Changes none;
    const Replay measured(query, graph, none);
    const Replay predicted(query, graph, changes);
    const Picoseconds resolution =
        std::max(measured.spanAt(span).duration(), predicted.spanAt(span).duration()) / kMostAcross;
    std::vector<Box> boxes;
    addBoxes(query.trace, measured, span, false, resolution, boxes);
    addBoxes(query.trace, predicted, span, true, resolution, boxes);
    return {std::move(boxes), predicted.spanAt(span).duration()};
}

}  // namespace ridgeline::replay
