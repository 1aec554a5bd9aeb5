#include "model/metrics/SliceTransfers.h"

#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/store/OpSignature.h"
#include "model/store/OpSweep.h"

namespace ridgeline {
namespace {

/// In which the core sends to, receives from or waits for its host, and so hides nothing.
Coverage timeInHostTransfers(const Query& query, const Device& device) {
    IdVector<OpId, bool> transfers;
    for (const Op& op : query.trace.ops)
        transfers.add(op.category.starts_with("host ") || !op.interSlice.empty());
    Coverage time;
    sweepOps(query.trace, device, *device.window, query.task, [&](TimeRange event, OpId op) {
        if (transfers[op]) time.add(event);
    });
    return time;
}

std::optional<double> networkBytesOf(const Trace& trace, const Rendezvous& execution) {
    const Op& op = trace.ops[execution.op];
    const std::optional<hlo::Signature> done =
        signatureOf(trace, trace.ops[*trace.typeOf(*execution.recvDone).op]);
    if (!done || done->results.empty()) return std::nullopt;
    const double bytes = done->results.front().bytes;
    if (op.interSlice == "one-to-one") return bytes;
    const auto slices = static_cast<double>(op.payload ? op.payload->groupSize : 0);
    if (slices < 1) return std::nullopt;
    if (op.interSlice == "reduce-scatter") return bytes * (slices - 1);
    if (!isWordIn(op.interSlice, "all-reduce all-gather all-to-all")) return std::nullopt;
    return (op.interSlice == "all-reduce" ? 2 : 1) * bytes * (slices - 1) / slices;
}

void addExecution(const Trace& trace, const Rendezvous& each, const Coverage& busy, SliceTransfer& sums) {
    if (sums.count++ == 0)
        std::tie(sums.op, sums.networkBytes) = std::pair(each.op, networkBytesOf(trace, each));
    const TimeRange done = trace.rangeOf(*each.recvDone);
    const TimeRange ahead{trace.rangeOf(*each.send).start, done.start};
    sums.slack += ahead.duration() - busy.within(ahead);
    sums.observed += done.end - ahead.start;
    for (const std::optional<EventRef>& part : {each.send, each.sendDone, each.recv, each.recvDone})
        sums.stall += part ? trace.rangeOf(*part).duration() : 0;
    addKnown(sums.receivedBytes, each.receivedBytes);
    if (each.slowest && (!sums.slowest || each.slowest->latency > sums.slowest->latency))
        sums.slowest = each.slowest;
}

}  // namespace

std::optional<double> SliceTransfer::requiredRate() const {
    return over(networkBytes, toSeconds(slack) / static_cast<double>(count));
}

std::vector<SliceTransfer> sliceTransfersIn(const Query& query, std::span<const DeviceWindow> windows) {
    const Trace& trace = query.trace;
    // Each slice may give one program its own id.
    std::map<std::pair<std::string_view, std::string_view>, SliceTransfer> sums;
    for (const DeviceWindow& window : windows) {
        const Device& device = trace.devices[window.device];
        if (device.rendezvous.empty()) continue;
        const Coverage busy = timeInHostTransfers(query, device);
        const Coverage selected = Coverage::of(window.ranges);
        for (const Rendezvous& each : device.rendezvous) {
            const Op& op = trace.ops[each.op];
            if (!each.isWhole() || !query.selection.ops.matches(op)) continue;
            if (const Picoseconds start = trace.rangeOf(*each.send).start;
                selected.within({start, start + 1}) > 0)
                addExecution(trace, each, busy, sums[{op.module, op.rendezvous}]);
        }
    }
    std::vector<SliceTransfer> rows;
    std::ranges::copy(sums | std::views::values, std::back_inserter(rows));
    rankBy(rows, &SliceTransfer::stall);
    return rows;
}

}  // namespace ridgeline
