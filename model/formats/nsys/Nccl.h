#pragma once

#include <map>

#include "model/ingest/Database.h"

namespace ridgeline::nsys {

/// A range in NCCL's own NVTX domain.
struct NcclCall {
    std::int64_t thread = 0;  ///< its globalTid
    TimeRange range;
    std::uint64_t location = 0;
    std::string name;
    std::map<std::string, std::int64_t, std::less<>> payload;
    /// In the keys of PyTorch's traces, for the call in which a collective's kernel is launched.
    std::vector<std::pair<std::string, std::string>> described;
};

/// Decodes the values that NCCL attaches to its ranges.
class Payloads {
public:
    explicit Payloads(Database& database);

    /// From either column. Nothing unless the blob's header agrees with a schema.
    std::map<std::string, std::int64_t, std::less<>> valuesIn(std::string_view blob,
                                                              std::string_view json) const;

private:
    struct Schema {
        std::uint64_t size = 0;
        std::map<std::string, std::pair<std::uint64_t, std::size_t>> entries;  ///< an offset and a width
    };

    std::map<std::int64_t, Schema> schemas_;
};

struct Rank {
    std::int64_t number = 0;
    std::int64_t of = 0;
};

/// Fills in `described`. Returns each process's rank in its largest communicator, where that was recorded.
std::map<std::int64_t, Rank> describeCollectives(std::vector<NcclCall>& calls);

/// Of a globalTid or a globalPid.
constexpr std::int64_t processOf(std::int64_t global) {
    return global >> 24;
}

}  // namespace ridgeline::nsys
