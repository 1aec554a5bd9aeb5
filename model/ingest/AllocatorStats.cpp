#include "model/ingest/AllocatorStats.h"

#include <algorithm>
#include <cmath>

#include "model/base/Text.h"

namespace ridgeline {

std::optional<AllocatorEvent> allocatorEventIn(std::span<const Argument> stats, bool frees) {
    const auto text = [stats](std::string_view name) {
        const std::string found = argumentNamed(stats, name).text();
        // JAX fills in placeholders.
        return isWordIn(found, "(null) dummy") ? std::string() : found;
    };
    const auto number = [&](std::string_view name) { return argumentNamed(stats, name).number(); };
    const auto integer = [&](std::string_view name) { return argumentNamed(stats, name).integer(); };
    AllocatorEvent event;
    if (const std::optional<double> allocated = number("Total Allocated")) {
        event.isOnHost = text("Device Type") == "0";
        event.deviceOrdinal = integer("Device Id");
        event.allocator = event.isOnHost ? "CPU" : "Device " + text("Device Id");
        event.frees = number("Bytes") < 0;
        event.address = integer("Addr").value_or(0);
        event.size = std::abs(number("Bytes").value_or(0));
        event.allocated = *allocated;
        event.callStack = text("Call stack");
        event.owner = afterLast(std::string_view(event.callStack).substr(0, event.callStack.find('\n')), '/');
        if (number("Total Reserved") > 0) event.pool = number("Total Reserved");
        return event;
    }
    if (!number("bytes_allocated")) return std::nullopt;
    event.allocator = text("allocator_name");
    event.isOnHost =
        containsIgnoringCase(event.allocator, "host") || containsIgnoringCase(event.allocator, "cpu");
    event.deviceOrdinal = parseInteger(between(event.allocator, "_", "_").value_or(""));
    if (event.allocator.empty()) {
        event.deviceOrdinal = integer("index_on_host").value_or(integer("device_ordinal").value_or(0));
        event.allocator = "device " + std::to_string(*event.deviceOrdinal);
    }
    event.frees = frees;
    event.address = integer("addr").value_or(0);
    event.requested = number("requested_bytes");
    event.size = number("allocation_bytes").value_or(event.requested.value_or(0));
    event.owner = text("tf_op");
    event.shape = text("shape");
    event.allocated = *number("bytes_allocated");
    event.stack = number("bytes_reserved").value_or(0);
    if (number("bytes_available")) event.capacity = event.inUse() + *number("bytes_available");
    event.fragmentation = number("fragmentation");
    event.lifetimePeak = number("peak_bytes_in_use");
    return event;
}

}  // namespace ridgeline
