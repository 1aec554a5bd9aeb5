#include "model/ingest/HostBuilder.h"

#include "model/ingest/LostTime.h"
#include "model/ml/KernelNames.h"

namespace ridgeline {

GroupId HostBuilder::deviceGroup(std::string_view name) const {
    for (const GroupId id : trace.groups.ids()) {
        if (trace.groups[id].host == host && trace.groups[id].device && trace.groups[id].name == name)
            return id;
    }
    name = trace.strings.intern(name);
    return trace.groups.add(
        {.name = name, .host = host, .device = trace.devices.add({.name = name, .host = host})});
}

GroupId HostBuilder::addGroup(std::string_view name) const {
    return trace.groups.add({.name = trace.strings.intern(name), .host = host});
}

OpId HostBuilder::op(Op described, const OpClass& opClass) const {
    Op& op = described;
    op.category = opClass.category;
    static_cast<Semantics&>(op) = opClass.semantics;
    const Op::Payload message = op.payload.value_or(Op::Payload());
    std::string key = fmt::format("{} {} {} {} {} {}", static_cast<int>(op.kind),
                                  op.phase ? phaseName(*op.phase) : "", op.cost.flops.value_or(-1),
                                  op.cost.bytes.value_or(-1), message.bytes, message.groupSize) +
                      std::string(op.cost.precision);
    for (std::string_view* text : {&op.name, &op.module, &op.category, &op.nameStack, &op.scope, &op.source,
                                   &op.sourceStack, &op.shape, &op.core}) {
        *text = trace.strings.intern(*text);
        key += fmt::format(" {}", static_cast<const void*>(text->data()));
    }
    const auto [entry, isNew] = ids.ops.try_emplace(std::move(key));
    if (isNew) entry->second = trace.ops.add(op);
    return entry->second;
}

TypeId HostBuilder::kernelType(std::string_view name) const {
    const auto [entry, isNew] = ids.kernelTypes.try_emplace(std::string(name));
    if (isNew) {
        entry->second =
            trace.types.add({.name = trace.strings.intern(name),
                             .op = op({.name = name}, classifyKernel(name)),
                             .kernel = kernel({.name = name, .usesTensorCores = namesTensorCores(name)})});
    }
    return entry->second;
}

LaneId HostBuilder::addOpLane(GroupId group, std::string_view name, EventColumns events) const {
    const std::uint64_t count = events.size();
    // An excerpt picks its events by their locations.
    while (events.locations.size() < count) events.locations.push_back(details.newLocation());
    return trace.addLane(
        {trace.strings.intern(name), group, LaneRole::Ops, Events(std::move(events)), count, 0});
}

void HostBuilder::addHole(Extent hole) const {
    trace.hosts[host].holes.push_back(holeInText(hole.offset, hole.size));
}

void HostBuilder::markUnrecorded(bool onlyAfterLastOp) const {
    for (Device& device : trace.devices) {
        if (device.host != host) continue;
        std::optional<TimeRange> ops;
        for (const LaneId lane : device.opLanes) {
            if (const std::optional<TimeRange> span = trace.lanes[lane].events.span()) extend(ops, *span);
        }
        if (!ops) continue;
        std::optional<TimeRange> all = ops;
        for (const Step& step : device.steps) extend(all, step.range);
        for (const TimeRange lost : device.unrecorded) extend(all, lost);
        if (onlyAfterLastOp) all->start = ops->end;
        if (all->duration() > 0) device.unrecorded.push_back(*all);
    }
}

KernelId HostBuilder::kernel(Kernel described) const {
    for (std::string_view* text : {&described.name, &described.grid, &described.block, &described.shapes})
        *text = trace.strings.intern(*text);
    const auto [entry, isNew] = ids.kernels.try_emplace(
        fmt::format("{}\n{}\n{}\n{}\n{}", described.name, described.shapes, described.grid, described.block,
                    described.sharedBytes.value_or(-1)));
    if (isNew) entry->second = trace.kernels.add(std::move(described));
    return entry->second;
}

}  // namespace ridgeline
