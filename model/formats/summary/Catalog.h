#pragma once

#include <absl/container/flat_hash_map.h>

#include "model/formats/summary/Container.h"
#include "model/store/Trace.h"

namespace ridgeline::summary {

/// A host's ops in an order that does not depend on the capture, so that like hosts have equal catalogs.
struct Catalog {
    Catalog(const Trace& trace, std::span<const OpId> used, std::span<const DeviceId> devices);

    stored::Catalog stored;
    std::vector<OpId> ops;
    IdVector<OpId, std::uint32_t> places;  ///< of those in `ops`
};

/// Adds catalogs' ops to a trace, each once.
class CatalogReader {
public:
    struct Contents {
        std::vector<OpId> ops;
        std::vector<Peaks> peaks;
    };

    CatalogReader(Trace& trace, Summaries& summaries) : trace_(trace), summaries_(summaries) {}

    /// Throws Damage.
    std::shared_ptr<const Contents> read(const StoredHost& host);

private:
    OpId addOp(stored::Op op, const stored::Catalog& catalog);

    Trace& trace_;
    Summaries& summaries_;
    std::map<std::uint64_t, std::shared_ptr<const Contents>> byHash_;
    absl::flat_hash_map<std::string, OpId> ops_;
    std::map<std::pair<std::string, std::uint64_t>, ProgramId> programs_;
    std::set<std::pair<OpId, std::string>> kernels_;
};

}  // namespace ridgeline::summary
