#pragma once

#include <numeric>
#include <span>

#include "model/metrics/OpTotals.h"
#include "model/metrics/RoofFit.h"

namespace ridgeline {

/// A scope with all that is under it, or one of its own ops.
struct ScopeRow {
    std::string name;
    std::string path;
    std::optional<OpId> op;
    Subject subject;
    std::uint32_t depth = 0;
    Picoseconds total = 0;
    Picoseconds own = 0;
    std::array<Picoseconds, kPhases.size()> byPhase{};
    std::optional<Picoseconds> onPath;
    RoofWork work;

    /// In that phase, or in none.
    Picoseconds timeOf(std::optional<Phase> phase) const {
        return phase ? byPhase.at(static_cast<std::size_t>(*phase))
                     : total - std::reduce(byPhase.begin(), byPhase.end());
    }
};

struct ScopeTree {
    std::vector<ScopeRow> rows;  ///< depth first, with the longest child first
    Picoseconds total = 0;
    std::vector<Note> notes;  ///< if few ops have a scope
};

/// `scopes` and `works`, if given, have each total's place in the tree and its work.
ScopeTree scopeTreeOf(const Trace& trace, std::span<const OpTotal> totals, const ViewOptions& options,
                      std::span<const std::string> scopes = {}, std::vector<RoofWork> works = {});

/// Moves the time that ops spent in each iteration of the layer loops into totals of their own, and gives
/// every total's scope.
std::vector<std::string> splitByIteration(const Query& query, std::vector<OpTotal>& totals);

}  // namespace ridgeline
