#include <map>
#include <set>

#include "model/base/Text.h"
#include "model/formats/xspace/Megascale.h"

// The messages between slices, as the receiving hosts recorded them.

namespace ridgeline::xspace {
namespace {

constexpr std::int64_t kIdsInSlice = 100'000;

struct Arrival {
    std::string rendezvous;
    std::int64_t source = 0;
    std::int64_t destination = 0;
    double bytes = 0;
    Picoseconds time = 0;
    std::optional<Picoseconds> latency;
};

/// Zero stands for clocks that are too far apart to tell.
std::optional<Picoseconds> latencyIn(std::span<const Argument> stats, std::string_view name) {
    const std::optional<double> micros = argumentNamed(stats, name).number();
    return micros > 0 && micros < 1e10 ? std::optional<Picoseconds>(std::llround(*micros * kMicrosecond))
                                       : std::nullopt;
}

/// Of "device_100004_gid_all-reduce.7_0$l-5^i0".
std::optional<std::int64_t> deviceIn(std::string_view graphKey) {
    return graphKey.starts_with("device_") ? parseInteger(between(graphKey, "device_", "_").value_or(""))
                                           : std::nullopt;
}

/// Its buffers are listed as "s100004->200004d|$c0=4096", amid other text.
void addReceived(std::span<const Argument> stats, Picoseconds end, std::vector<Arrival>& arrivals) {
    const std::string key = argumentNamed(stats, "graph_key").text();
    const std::string text = argumentNamed(stats, "buffer_sizes").text();
    for (std::size_t arrow = text.find("->"); arrow != std::string::npos;
         arrow = text.find("->", arrow + 1)) {
        const std::string_view head = std::string_view(text).substr(0, arrow);
        const std::string_view tail =
            std::string_view(text).substr(arrow, text.find("->", arrow + 1) - arrow);
        const std::string_view size = between(tail, "=", "|").value_or("");
        const auto source = parseInteger(head.substr(withoutTrailingDigits(head).size()));
        const auto destination = parseInteger(between(tail, "->", "d").value_or(""));
        const auto bytes = parseInteger(size.substr(0, size.find_first_not_of("0123456789")));
        if (source && destination && bytes && source != destination)
            arrivals.push_back({std::string(between(key, "_gid_", "$").value_or("")), *source, *destination,
                                static_cast<double>(*bytes), end,
                                latencyIn(stats, "network_transport_latency_us")});
    }
}

/// The older form, on a host's thread.
void addTransported(std::span<const Argument> stats, Picoseconds time, std::vector<Arrival>& arrivals) {
    const auto idOf = [&](const char* end) -> std::optional<std::int64_t> {
        const auto slice = argumentNamed(stats, fmt::format("dcn_{}_slice_id", end)).integer();
        const auto device = argumentNamed(stats, fmt::format("dcn_{}_per_slice_device_id", end)).integer();
        if (!(slice >= 0 && slice < kIdsInSlice && device >= 0 && device < kIdsInSlice)) return std::nullopt;
        return (*slice * kIdsInSlice) + *device;
    };
    const std::optional<std::int64_t> source = idOf("source");
    const std::optional<std::int64_t> destination = idOf("destination");
    const std::optional<double> bytes = argumentNamed(stats, "payload_size_bytes").number();
    if (source && destination && bytes >= 0 && *source / kIdsInSlice != *destination / kIdsInSlice)
        arrivals.push_back({argumentNamed(stats, "dcn_label").text(), *source, *destination, *bytes, time,
                            latencyIn(stats, "duration_us")});
}

struct HostNetwork {
    std::vector<Arrival> arrivals;
    std::vector<Arrival> olderArrivals;
    std::set<std::int64_t> ids;  ///< of its devices
};

void readLane(const Trace& trace, const Lane& lane, const Task& task, HostNetwork& network) {
    for (EventIndex index = 0; index < lane.events.size(); ++index) {
        task.poll(index);
        const std::string_view name = trace.types[lane.events.type(index)].name;
        if (name == "NetworkReceive END") {
            addReceived(trace.details->arguments(lane, index), lane.events.end(index), network.arrivals);
        } else if (name == "MegaScale: Communication Transport Receive") {
            addTransported(trace.details->arguments(lane, index), lane.events.start(index),
                           network.olderArrivals);
        } else if (const std::optional<std::int64_t> id = deviceIn(name); id && contains(name, "_gid_")) {
            network.ids.insert(*id);
        }
    }
}

/// A device's executions of one rendezvous, by the time of one of their ops.
using Executions = std::map<std::pair<std::int64_t, std::string_view>, std::map<Picoseconds, Rendezvous*>>;

/// A host's sorted ids are its sorted TPUs, so nothing is known unless both are complete.
void nameDevices(Trace& trace, std::span<const DeviceId> devices, const std::set<std::int64_t>& ids) {
    if (ids.size() != devices.size()) return;
    for (auto id = ids.begin(); const DeviceId device : devices) trace.devices[device].megascaleId = *id++;
}

void addArrival(Trace& trace, const Arrival& arrival, Executions& byDone, Executions& bySend) {
    const auto& own = byDone[{arrival.destination, trace.strings.intern(arrival.rendezvous)}];
    const auto receiver = own.lower_bound(arrival.time);
    if (receiver == own.end()) return;
    Rendezvous& execution = *receiver->second;
    execution.receivedBytes = execution.receivedBytes.value_or(0) + arrival.bytes;
    if (arrival.latency > (execution.slowest ? execution.slowest->latency : 0))
        execution.slowest = {*arrival.latency, arrival.source};
    // The latency is the difference of two wall clocks, so this is what the sender's own read.
    const Picoseconds left = arrival.time - arrival.latency.value_or(0);
    const auto& sends = bySend[{arrival.source, trace.ops[execution.op].rendezvous}];
    const auto next = sends.upper_bound(left);
    if (next == sends.begin()) return;
    const EventRef send = *std::prev(next)->second->send;
    const bool isCaptured = left <= trace.lanes[send.lane].events.span()->end;
    if (!isCaptured || std::ranges::count(execution.senders, send.lane, &EventRef::lane) > 0) return;
    execution.senders.push_back(send);
    trace.flows.push_back({send, *execution.recvDone});
}

}  // namespace

void linkSlices(Trace& trace, const Task& task) {
    if (std::ranges::all_of(trace.devices, [](const Device& device) { return device.rendezvous.empty(); }))
        return;
    IdVector<HostId, HostNetwork> networks(trace.hosts.size());
    for (const Lane& lane : trace.lanes) {
        if (lane.role == LaneRole::Thread)
            readLane(trace, lane, task, networks[trace.groups[lane.group].host]);
    }
    const auto devices = trace.devicesByHost();
    for (const HostId host : trace.hosts.ids()) {
        HostNetwork& network = networks[host];
        if (network.arrivals.empty()) network.arrivals = std::move(network.olderArrivals);
        for (const Arrival& arrival : network.arrivals) network.ids.insert(arrival.destination);
        nameDevices(trace, devices[host], network.ids);
    }
    Executions byDone;
    Executions bySend;
    for (Device& device : trace.devices) {
        for (Rendezvous& each : device.megascaleId ? device.rendezvous : std::span<Rendezvous>()) {
            const std::pair key(*device.megascaleId, trace.ops[each.op].rendezvous);
            if (each.recvDone) byDone[key][trace.rangeOf(*each.recvDone).end] = &each;
            if (each.send) bySend[key][trace.rangeOf(*each.send).start] = &each;
        }
    }
    for (const HostNetwork& network : networks) {
        for (const Arrival& arrival : network.arrivals) addArrival(trace, arrival, byDone, bySend);
    }
}

}  // namespace ridgeline::xspace
