#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include <atomic>

#include "model/base/Gather.h"
#include "model/base/Text.h"
#include "model/formats/xspace/LaunchLinks.h"

namespace ridgeline::xspace {
namespace {

/// XLA names a launch after its kernel, where it knows that, and any other call after its function or its
/// kind.
class CallKinds {
public:
    explicit CallKinds(const Trace& trace) : trace_(trace) {}

    LaunchCall of(TypeId type) {
        const auto [entry, isNew] = kinds_.try_emplace(type);
        if (isNew) entry->second = named(trace_.types[type].name);
        return entry->second;
    }

private:
    static LaunchCall named(std::string_view name) {
        if (const LaunchCall kind = launchCallNamed(name); kind != LaunchCall::None) return kind;
        const auto isOfApi = [name](std::string_view prefix) {
            return name.size() > prefix.size() && name.starts_with(prefix) &&
                   (absl::ascii_isupper(name[prefix.size()]) || name[prefix.size()] == '_');
        };
        const bool isOther = name.empty() || name.starts_with("Mem") || name.starts_with("__hip") ||
                             name.starts_with("__cuda") ||
                             std::ranges::any_of(std::array{"cu", "cuda", "hip", "hsa", "nccl", "roctx",
                                                            lit("Host"), "Stream", "Unified"},
                                                 isOfApi) ||
                             isWordIn(name, "Generic Overhead Unsupported Synchronization CudaGraph");
        return isOther && !contains(name, "Kernel_") ? LaunchCall::None : LaunchCall::Kernel;
    }

    const Trace& trace_;
    absl::flat_hash_map<TypeId, LaunchCall> kinds_;
};

std::string statedDevice(const Trace& trace, EventRef call, const Details& details) {
    const std::optional<std::int64_t> id =
        argumentNamed(details.arguments(trace.lanes[call.lane], call.index), "device_id").integer();
    return id ? "GPU:" + std::to_string(*id) : "";
}

/// Where launches that ran show the calls to number devices as the planes do. A device whose plane is gone is
/// added.
void placeOnDevices(Trace& trace, HostId host, std::span<UnansweredCall> calls, const Details& details) {
    constexpr std::size_t kMostRead = 100'000;
    std::map<std::string, DeviceId> devices;
    for (const DeviceId id : trace.devices.ids()) {
        const Device& device = trace.devices[id];
        if (device.host != host || !device.is(DeviceKind::Gpu)) continue;
        if (!device.launches.empty() &&
            statedDevice(trace, device.launches.front().from, details) != device.name)
            return;
        devices[std::string(device.name)] = id;
    }
    for (UnansweredCall& call : calls.first(devices.empty() ? 0 : std::min(calls.size(), kMostRead))) {
        const std::string name = statedDevice(trace, call.event, details);
        if (name.empty()) continue;
        if (!devices.contains(name))
            devices[name] = trace.devices.add({.name = trace.strings.intern(name), .host = host});
        call.device = devices[name];
    }
}

/// `answered` has a flag for each event, unless none is set.
BulkVector<EventIndex> unansweredAmong(std::span<const Link> links, std::span<const std::uint8_t> answered) {
    const auto find = [&](std::size_t first, std::size_t last) {
        std::vector<EventIndex> some;
        for (const Link& link : links.subspan(first, last - first)) {
            if (link.type == Link::kGpuLaunch && link.produces &&
                (answered.empty() || answered[link.event] == 0))
                some.push_back(link.event);
        }
        return some;
    };
    return concatenated(resultsOfChunks(links.size(), 1 << 18, find));
}

/// XLA's own spans around a capture have no links.
void addCaptures(const Trace& trace, LaneId lane, CallKinds& kinds, std::vector<UnansweredCall>& calls) {
    const Events& events = trace.lanes[lane].events;
    for (EventIndex index = 0; index < events.size(); ++index) {
        if (const LaunchCall kind = kinds.of(events.type(index)); kind >= LaunchCall::BeginsCapture)
            calls.push_back({{lane, index}, kind});
    }
}

}  // namespace

std::vector<UnansweredCall> unansweredCalls(Trace& trace, HostId host, std::span<const LaneLinks> lanes,
                                            const Details& details) {
    if (lanes.empty()) return {};
    const auto placeOf = [first = static_cast<std::size_t>(lanes.front().lane)](LaneId lane) {
        return static_cast<std::size_t>(lane) - first;
    };
    std::vector<std::vector<std::uint8_t>> answered(placeOf(lanes.back().lane) + 1);
    for (const Device& device : trace.devices) {
        if (device.host != host || !device.is(DeviceKind::Gpu)) continue;
        for (const auto& [lane, links] : lanes) {
            if (trace.lanes[lane].role == LaneRole::Thread && !links.empty())
                answered[placeOf(lane)].resize(trace.lanes[lane].events.size());
        }
        parallelChunks(device.launches.size(), 1 << 17, [&](std::size_t first, std::size_t last) {
            // A graph's kernels have one call.
            for (const Edge& launch : std::span(device.launches).subspan(first, last - first))
                std::atomic_ref(answered[placeOf(launch.from.lane)][launch.from.index])
                    .store(1, std::memory_order_relaxed);
        });
    }
    CallKinds kinds(trace);
    std::vector<UnansweredCall> calls;
    for (const auto& [lane, links] : lanes) {
        if (trace.lanes[lane].role != LaneRole::Thread) continue;
        for (const EventIndex event : unansweredAmong(links, answered[placeOf(lane)])) {
            const LaunchCall kind = kinds.of(trace.lanes[lane].events.type(event));
            if (kind == LaunchCall::Kernel || kind == LaunchCall::Graph)
                calls.push_back({{lane, event}, kind});
        }
    }
    if (calls.empty()) return {};
    placeOnDevices(trace, host, calls, details);
    for (const LaneLinks& each : lanes) {
        if (trace.lanes[each.lane].role == LaneRole::Thread) addCaptures(trace, each.lane, kinds, calls);
    }
    return calls;
}

void markDroppedTail(Trace& trace, HostId host) {
    std::optional<TimeRange> all;
    for (const Lane& lane : trace.lanes) {
        if (trace.groups[lane.group].host == host && !lane.events.empty()) extend(all, *lane.events.span());
    }
    for (Device& device : trace.devices) {
        if (device.host != host || !device.is(DeviceKind::Gpu)) continue;
        std::optional<TimeRange> ops;
        for (const LaneId lane : device.opLanes) {
            if (const std::optional<TimeRange> span = trace.lanes[lane].events.span()) extend(ops, *span);
        }
        if (ops) device.unrecorded.push_back({ops->end, all->end});
    }
}

}  // namespace ridgeline::xspace
