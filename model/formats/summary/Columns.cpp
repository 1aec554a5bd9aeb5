#include "model/formats/summary/Columns.h"

#include <cmath>

namespace ridgeline::summary {
namespace {

constexpr std::int64_t kHasStrays = 1;
constexpr std::int64_t kLacksExtremes = 2;

template <typename Number, typename Rows, typename ValueOf>
void writeColumn(google::protobuf::RepeatedField<Number>* column, const Rows& rows, const ValueOf& valueOf) {
    for (const auto& row : rows) column->Add(valueOf(row));
    if (std::ranges::all_of(*column, [](Number value) { return value == 0; })) column->Clear();
}

/// Reads as zeros where the column is left out.
template <typename Number>
class CheckedColumn {
public:
    CheckedColumn(const google::protobuf::RepeatedField<Number>& column, std::size_t rows)
        : values_(column.empty() ? nullptr : column.data()) {
        require(column.empty() || std::cmp_equal(column.size(), rows));
        constexpr auto kMost = static_cast<Number>(std::is_integral_v<Number> ? kLongest : 1e30);
        require(std::ranges::all_of(column, [](Number value) { return value >= -kMost && value <= kMost; }));
    }

    Number operator[](std::size_t row) const { return values_ != nullptr ? values_[row] : 0; }

private:
    const Number* values_;
};

Picoseconds meanOf(Picoseconds time, std::int64_t count) {
    return count > 1 ? time / count : time;
}

}  // namespace

// Most columns are differences that are 0 for most ops.
stored::OpSums writeOpSums(const Summaries::Ops& sums, const Catalog& catalog) {
    stored::OpSums out;
    const auto write = [&](auto* column, const auto& valueOf) {
        writeColumn(column, catalog.ops, [&](OpId op) { return valueOf(sums.sums[op]); });
    };
    write(out.mutable_count(), [](const OpSums& op) { return op.count; });
    write(out.mutable_total(), [](const OpSums& op) { return op.total; });
    write(out.mutable_covered(), [](const OpSums& op) { return op.covered; });
    write(out.mutable_clipped(), [](const OpSums& op) { return op.unclipped - op.total; });
    write(out.mutable_device_clock_extra(), [](const OpSums& op) { return op.deviceClockExtra; });
    write(out.mutable_below_mean(),
          [](const OpSums& op) { return op.longest < 0 ? 0 : meanOf(op.unclipped, op.count) - op.shortest; });
    write(out.mutable_above_mean(),
          [](const OpSums& op) { return op.longest < 0 ? 0 : op.longest - meanOf(op.unclipped, op.count); });
    write(out.mutable_flags(), [](const OpSums& op) {
        return (op.hasStrays ? kHasStrays : 0) + (op.longest < 0 ? kLacksExtremes : 0);
    });
    write(out.mutable_extra_flops(), [](const OpSums& op) { return op.flops.amount; });
    write(out.mutable_extra_flops_count(), [](const OpSums& op) { return op.flops.executions; });
    write(out.mutable_extra_bytes(), [](const OpSums& op) { return op.bytes.amount; });
    write(out.mutable_extra_bytes_count(), [](const OpSums& op) { return op.bytes.executions; });
    writeColumn(out.mutable_shared(), catalog.ops, [&](OpId op) {
        return sums.sums[op].total - sums.sums[op].covered - std::llround(sums.own[op]);
    });
    for (const IdVector<OpId, double>& times : sums.avoidable)
        writeColumn(out.add_avoidable()->mutable_values(), catalog.ops,
                    [&](OpId op) { return std::llround(times[op]); });
    return out;
}

void addOpSums(const stored::OpSums& stored, std::span<const OpId> ops, Summaries::Ops& sums, double& time) {
    constexpr std::int64_t kMostExecutions = std::int64_t{1} << 36;
    const auto checked = [rows = ops.size()](const auto& column) { return CheckedColumn(column, rows); };
    const auto counts = checked(stored.count());
    const auto totals = checked(stored.total());
    const auto covered = checked(stored.covered());
    const auto clipped = checked(stored.clipped());
    const auto clockExtras = checked(stored.device_clock_extra());
    const auto below = checked(stored.below_mean());
    const auto above = checked(stored.above_mean());
    const auto flags = checked(stored.flags());
    const auto shared = checked(stored.shared());
    const auto flops = checked(stored.extra_flops());
    const auto flopsCounts = checked(stored.extra_flops_count());
    const auto bytes = checked(stored.extra_bytes());
    const auto bytesCounts = checked(stored.extra_bytes_count());
    for (std::size_t row = 0; row < ops.size(); ++row) {
        OpSums op{counts[row], totals[row], covered[row], totals[row] + clipped[row], clockExtras[row]};
        time += static_cast<double>(
            std::max({op.total, std::abs(op.covered), op.unclipped, std::abs(op.deviceClockExtra)}));
        require(time < 5.0 * kLongest &&
                std::min({op.total, op.unclipped, op.count, flopsCounts[row], bytesCounts[row]}) >= 0 &&
                std::max({op.count, flopsCounts[row], bytesCounts[row]}) < kMostExecutions);
        if ((flags[row] & kLacksExtremes) == 0) {
            op.shortest = meanOf(op.unclipped, op.count) - below[row];
            op.longest = meanOf(op.unclipped, op.count) + above[row];
        }
        op.hasStrays = (flags[row] & kHasStrays) != 0;
        op.flops = {flops[row], flopsCounts[row]};
        op.bytes = {bytes[row], bytesCounts[row]};
        sums.sums[ops[row]].add(op);
        sums.own[ops[row]] += static_cast<double>(op.total - op.covered - shared[row]);
    }
    require(std::cmp_equal(stored.avoidable_size(), kPatterns.size()));
    for (int pattern = 0; IdVector<OpId, double> & avoidable : sums.avoidable) {
        const Column& column = stored.avoidable(pattern++).values();
        const auto times = checked(column);
        for (int row = 0; row < column.size(); ++row) avoidable[ops[row]] += static_cast<double>(times[row]);
    }
}

stored::Flights writeFlights(const Trace& trace, const DeviceTransfers& transfers,
                             std::vector<Picoseconds> instants, const Catalog& catalog) {
    stored::Flights out;
    const BulkVector<Flight>& flights = transfers.flights;
    std::vector<TimeRange> spans;
    bool hasPairs = false;
    for (const Flight& flight : flights) {
        spans.push_back(flight.range);
        instants.insert(instants.end(), {flight.range.start, flight.blocking.start, flight.range.end});
        hasPairs |= trace.ops[flight.op].collective >= Collective::SendRecv &&
                    trace.ops[flight.op].collective <= Collective::Recv;
    }
    writeSpans(std::exchange(spans, {}), *out.mutable_spans());
    writeColumn(out.mutable_ops(), flights, [&](const Flight& flight) { return catalog.places[flight.op]; });
    writeColumn(out.mutable_blocks_after(), flights,
                [](const Flight& flight) { return flight.blocking.start - flight.range.start; });
    writeColumn(out.mutable_offloaded(), flights, [](const Flight& flight) { return flight.own; });
    writeColumn(out.mutable_transit(), flights, [&](const Flight& flight) {
        const auto transit =
            trace.transitTimes.find(trace.lanes[flight.from.lane].events.type(flight.from.index));
        return transit == trace.transitTimes.end() ? 0 : transit->second + 1;
    });
    for (const DeviceTransfers::Claim& claim : transfers.claims) {
        spans.push_back(claim.range);
        instants.insert(instants.end(), {claim.range.start, claim.range.end});
    }
    writeSpans(std::exchange(spans, {}), *out.mutable_claim_spans());
    writeColumn(out.mutable_claim_ops(), transfers.claims,
                [&](const DeviceTransfers::Claim& claim) { return catalog.places[claim.op]; });
    std::ranges::sort(instants);
    Coverage work;
    for (std::size_t next = 1; next < instants.size(); ++next)
        work.add({instants[next - 1],
                  instants[next - 1] + transfers.work.within({instants[next - 1], instants[next]})});
    // A pipeline's bubble ends when the other side comes, which only the merge tells.
    writeSpans((hasPairs ? transfers.work : work).spans(), *out.mutable_work());
    return out;
}

DeviceTransfers readFlights(const stored::Flights& stored, std::span<const OpId> ops, Picoseconds shift) {
    const auto shifted = [shift](TimeRange range) {
        return TimeRange{range.start + shift, range.end + shift};
    };
    const auto opAt = [&](std::int64_t place) {
        require(place >= 0 && place < std::ssize(ops));
        return ops[place];
    };
    DeviceTransfers transfers;
    const std::vector<TimeRange> spans = readSpans(stored.spans());
    require(std::ranges::is_sorted(spans, {}, &TimeRange::start));
    const CheckedColumn places(stored.ops(), spans.size());
    const CheckedColumn blocksAfter(stored.blocks_after(), spans.size());
    const CheckedColumn offloaded(stored.offloaded(), spans.size());
    const CheckedColumn transit(stored.transit(), spans.size());
    transfers.flights.reserve(spans.size());
    for (std::size_t row = 0; row < spans.size(); ++row) {
        const TimeRange range = shifted(spans[row]);
        require(blocksAfter[row] >= 0 && blocksAfter[row] <= range.duration() && offloaded[row] >= 0 &&
                offloaded[row] <= 2 * range.duration());
        Flight& flight = transfers.flights.emplace_back(Flight{
            {}, {}, opAt(places[row]), range, {range.start + blocksAfter[row], range.end}, offloaded[row]});
        if (transit[row] > 0) flight.lastArrival = std::max(range.start, range.end - transit[row] + 1);
        transfers.inFlight.add(range);
    }
    const std::vector<TimeRange> claims = readSpans(stored.claim_spans());
    const CheckedColumn claimed(stored.claim_ops(), claims.size());
    transfers.claims.reserve(claims.size());
    for (std::size_t row = 0; row < claims.size(); ++row)
        transfers.claims.push_back({shifted(claims[row]), opAt(claimed[row])});
    for (const TimeRange span : readSpans(stored.work())) transfers.work.add(shifted(span));
    return transfers;
}

}  // namespace ridgeline::summary
