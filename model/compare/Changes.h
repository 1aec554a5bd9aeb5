#pragma once

#include "model/compare/Comparison.h"

namespace ridgeline {

enum class CompareBy : std::uint8_t {
    Scope,
    Op,
    Kind,
    Category,
    Collective,
    Tree,
    Allocation,
    Cause,
    Axis,
    Transfer,
    Region,
    SparseCore,
    Counter
};
inline constexpr std::array kComparisons{
    CompareBy::Scope,  CompareBy::Op,         CompareBy::Kind,   CompareBy::Category, CompareBy::Collective,
    CompareBy::Tree,   CompareBy::Allocation, CompareBy::Cause,  CompareBy::Axis,     CompareBy::Transfer,
    CompareBy::Region, CompareBy::SparseCore, CompareBy::Counter};
std::string_view compareByName(CompareBy by);

inline std::string_view statusOf(bool isInA, bool isInB) {
    return isInA == isInB ? "matched" : (isInB ? "added" : "removed");
}

/// The ops of a row, on one side.
struct ChangeSide {
    Mean self;
    int ops = 0;
    double runs = 0;  ///< this and the work are per step and device
    std::optional<double> flops;
    std::optional<double> bytes;
    Picoseconds costed = 0;
    int alone = 0;  ///< of a group's ops, those that the other run does not have in it

    void add(const ChangeSide& other);
};

struct Change {
    std::string key;
    ChangeSide a;
    ChangeSide b;
    const OpPair* pair = nullptr;  ///< where the row is one op
    bool isOps = true;             ///< not idle time and the like
    bool shapesDiffer = false;
    std::uint32_t depth = 0;

    Picoseconds delta() const { return b.self.time - a.self.time; }
};

/// Largest change first, with rows for idle time and the like so that they add up to the step's. Not by
/// collective. The tree comes depth first, and there the top level adds up.
std::vector<Change> changesOf(const Comparison& comparison, CompareBy by);

/// The first of scope, category and kind whose names the two runs have in common. Files of different formats
/// or detail name the same work differently.
CompareBy sharedGrouping(const Comparison& comparison);

}  // namespace ridgeline
