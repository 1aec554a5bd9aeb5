#pragma once

#include "model/compare/Comparison.h"

namespace ridgeline {

constexpr const char* kNewInB = lit("ops new in B");
constexpr const char* kGoneInB = lit("ops gone in B");

/// What is other in B than in A, besides the time.
class Differences {
public:
    /// What goes with most of the change in some ops' time.
    struct Lead {
        Message what;
        std::string_view source;
    };

    explicit Differences(const Comparison& comparison);

    /// "shape 256 → 1024, f32 → bf16". Empty if nothing is known to differ.
    Message of(const OpPair& pair) const;
    /// Of a scope's own ops or, `withChildren`, of all under it. The empty scope is above all others.
    Lead in(std::string_view scope, bool withChildren) const;

    struct Line {
        Lead lead;
        Picoseconds delta = 0;
    };
    /// The largest change first.
    std::vector<Line> byLine() const;

private:
    using KernelNames = std::map<OpId, std::set<std::string_view>>;
    struct Tally {
        Picoseconds delta = 0;
        std::map<Message, Picoseconds> byDifference;
        std::map<std::string_view, Picoseconds> bySource;
    };

    std::vector<Message> ofWork(const OpPair& pair) const;

    const Comparison& comparison_;
    std::array<KernelNames, 2> kernels_;
    std::map<std::pair<std::string_view, bool>, Tally> tallies_;
    std::map<std::string_view, Tally> lines_;
};

/// "shape 256 → 1024" and "f32 → bf16" for two shapes such as "f32[8,256]{1,0}".
std::vector<Message> differencesOfShapes(std::string_view a, std::string_view b);

}  // namespace ridgeline
