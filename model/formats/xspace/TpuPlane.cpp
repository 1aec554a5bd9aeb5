#include <algorithm>

#include "model/base/Text.h"
#include "model/formats/xspace/PlaneImport.h"
#include "model/formats/xspace/Readouts.h"
#include "model/formats/xspace/StatedCosts.h"
#include "model/store/Barriers.h"

namespace ridgeline::xspace {
namespace {

LaneRole tpuLaneRole(const DecodedLine& line, bool isSparseCore) {
    if (line.name == "Steps" || line.name == "Sparse Core Steps") return LaneRole::Steps;
    if (line.name == "XLA Modules" || line.name == "Sparse Core Modules") return LaneRole::Modules;
    if (line.name == "XLA Ops" && !isSparseCore) return LaneRole::Ops;
    if (line.name == "Sparse Core Ops") return LaneRole::Offloaded;
    if (line.name == "Async XLA Ops") return LaneRole::InFlight;
    return isDerivedLine(line) ? LaneRole::Derived : LaneRole::Markers;
}

void resolveOps(const PlaneImport& import, TpuOps& ops, DecodedLine& line, bool areInFlight) {
    const Trace& trace = import.trace;
    const VariantTypes types = ops.typesOf(import.plane, line, areInFlight, import.task);
    line.retype(types);
    const auto isContainer = [&](TypeId type) {
        return trace.ops[*trace.types[type].op].role == OpRole::Container;
    };
    if (!areInFlight && std::ranges::any_of(types, isContainer)) putContainersFirst(trace, line.events);
}

void addUnrecorded(const Trace& trace, const Events& markers, Device& device) {
    for (EventIndex index = 0; index < markers.size(); ++index) {
        if (trace.types[markers.type(index)].name == "Trace Buffers Dropped") {
            device.unrecorded.push_back(markers.range(index));
        }
    }
}

void addClockSpeed(LaneGroup& group, Device& device, std::vector<Counter::Sample> samples) {
    std::ranges::sort(samples, {}, &Counter::Sample::time);
    device.clockSpeed = samples;
    if (samples.size() == 1 && samples.front().value == 1) return;
    for (Counter::Sample& sample : samples) sample.value *= 100;
    group.counters.emplace_back(lit("Clock speed"), Unit::Percent, std::move(samples));
}

void noteDroppedRecords(const PlaneImport& import, const Device& device) {
    if (const std::int64_t dropped = import.plane.stats().integer("dropped_traces").value_or(0);
        dropped > 0) {
        import.trace.notes.push_back(
            Note("dropped_events", msg("The profiler dropped {0} records on {1}, so some of its work is "
                                       "missing. Capture fewer steps.",
                                       formatCount(dropped), device.name))
                .placed(!device.unrecorded.empty()));
    } else if (!device.unrecorded.empty()) {
        import.trace.notes.push_back(
            Note("dropped_events", msg("The profiler's buffers overflowed on {0}. That time is unrecorded, "
                                       "and its steps are partial. Capture fewer steps.",
                                       device.name))
                .placed());
    }
}

}  // namespace

void lookUpTpuOps(const Plane& plane, std::span<DecodedLine> lines, const TpuOps& ops, const Task& task) {
    for (DecodedLine& line : lines) {
        if (tpuLaneRole(line, contains(plane.shortName(), " ")) == LaneRole::Ops)
            ops.lookAhead(plane, line, task);
    }
}

void importTpuPlane(const PlaneImport& import, TpuOps& ops) {
    const std::string_view name = import.plane.shortName();
    const bool isSparseCore = contains(name, " ");
    const DeviceId id = import.device(name.substr(0, name.find(' ')));
    const GroupId group = import.addGroup(name, id);
    Device& device = import.trace.devices[id];
    if (!isSparseCore) {
        const StatList stats = import.plane.stats();
        device.model = import.trace.strings.intern(stats.text("device_type_string"));
        device.peaks = devicePeaks(stats);
        takeReadouts(import, device);
    }

    for (DecodedLine& line : import.lines) {
        const LaneRole role = tpuLaneRole(line, isSparseCore);
        if (role == LaneRole::Ops || role == LaneRole::Offloaded || role == LaneRole::InFlight) {
            resolveOps(import, ops, line, role == LaneRole::InFlight);
        } else if (role == LaneRole::Steps && !isSparseCore) {
            import.resolveSteps(line, device);
        } else {
            import.resolveTypes(line);
        }
        if (role == LaneRole::Ops && !line.clockSpeed.empty())
            addClockSpeed(import.trace.groups[group], device, std::move(line.clockSpeed));
        const bool holdsMarkers = line.name == kMarkersLane && !isSparseCore;
        const LaneId lane = import.addLane(line, group, role);
        if (holdsMarkers) addUnrecorded(import.trace, import.trace.lanes[lane].events, device);
    }
    if (!isSparseCore) noteDroppedRecords(import, device);
}

}  // namespace ridgeline::xspace
