#pragma once

#include "model/compare/Changes.h"
#include "model/table/Table.h"

namespace ridgeline {

/// A row's subject has no type, since it belongs to neither trace. For an op its id is 1 + the pair's place.
Table compareTable(const Comparison& comparison, CompareBy by);

/// All that the window and the report show of a comparison.
struct ComparisonTables {
    struct Pair {
        std::optional<OpId> a;
        std::optional<OpId> b;
    };

    explicit ComparisonTables(const Comparison& comparison);

    Message verdict;  ///< what changed most, and on which line
    Table scopes;
    Table tree;
    Table ops;
    Table lines;  ///< of the source
    Table kinds;
    Table categories;
    Table collectives;
    Table allocations;
    std::map<CompareBy, Table> parts;  ///< as comparedParts() gives them
    Table waterfall;       ///< from A's step, over the largest changes and the rest of them, to B's
    Table budgets;         ///< of the mean step, as the overview's rows, in the sections "A" and "B"
    Table rooflineTotals;  ///< B's, with the place in A of each op that has moved
    Table roofline;        ///< the same per step and device
    std::vector<Pair> pairs;
    std::optional<ServingStage> stage;  ///< in which a server's runs are compared
};

}  // namespace ridgeline
