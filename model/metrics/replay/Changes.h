#pragma once

#include "model/metrics/OpTotals.h"

namespace ridgeline::replay {

/// A factor on the time of the events of some types, and once on all that lies within them.
struct TypeScale {
    IdVector<TypeId, bool> types;
    double factor = 1;
};

/// Other lengths, and waits that are gone. A factor of 1 changes nothing.
struct Changes {
    /// Multiplies each op's time by factorOf(op).
    void scaleOps(const Trace& trace, const std::function<double(OpId)>& factorOf);

    IdVector<TypeId, double> ops;  ///< by their events' types; empty for all 1
    std::vector<TypeScale> loops;
    std::vector<TypeScale> calls;
    double host = 1;  ///< all of its own time
    double input = 1;
    double compilation = 1;
    double launching = 1;  ///< operators, launches, and the short stretches of other code between them
    double otherHostWork = 1;
    double gaps = 1;  ///< on a device, between ops that were already launched
    bool evensOutRanks = false;
    bool skipsSyncs = false;
    bool skipsPairs = false;  ///< a send or receive does not wait for the other side
};

/// The changes that a query's options ask for.
struct Question {
    /// Throws UsageError for what the capture lacks.
    explicit Question(const Query& query);

    Changes changes;
    std::vector<Message> parts;  ///< each change, in words
    std::vector<Note> notes;
};

/// What `--scale` calls the subject, such as "op:fusion.3". Empty if it cannot be scaled.
std::string scaleNameOf(const Trace& trace, const Subject& subject);

}  // namespace ridgeline::replay
