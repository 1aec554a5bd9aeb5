#pragma once

#include "model/formats/snapshot/Pickle.h"

namespace ridgeline::snapshot {

/// One thing that the allocator did, and its state after that. Amounts are bytes as requested.
struct Action {
    enum class Type : std::uint8_t { Allocates, Frees, Reserves, RunsOut };

    Type type = Type::Allocates;
    std::int64_t address = 0;
    double size = 0;
    const Object* entry = nullptr;  ///< which has its frames, and perhaps its time
    bool isOlder = false;           ///< a block from before the history
    double allocated = 0;
    double reserved = 0;
};

struct History {
    /// A snapshot has the final state, so the totals go back from that.
    History(const Object& snapshot, std::size_t device, const Task& task);

    std::vector<Action> actions;
    bool lacksFrees = false;
};

}  // namespace ridgeline::snapshot
