#pragma once

#include "model/formats/summary/Catalog.h"
#include "model/store/Transfers.h"

// The parts of a summary that have a row for each op or transfer. Readers throw Damage.
namespace ridgeline::summary {

stored::OpSums writeOpSums(const Summaries::Ops& sums, const Catalog& catalog);

/// `time` is all the time that has been added so far, which must stay summable.
void addOpSums(const stored::OpSums& stored, std::span<const OpId> ops, Summaries::Ops& sums, double& time);

/// The work beside the transfers is kept only as an amount between each two of `instants` and of their own
/// edges.
stored::Flights writeFlights(const Trace& trace, const DeviceTransfers& transfers,
                             std::vector<Picoseconds> instants, const Catalog& catalog);

DeviceTransfers readFlights(const stored::Flights& stored, std::span<const OpId> ops, Picoseconds shift);

}  // namespace ridgeline::summary
