#pragma once

#include <array>
#include <memory>

#include "model/compare/Matching.h"
#include "model/metrics/Steps.h"

namespace ridgeline {

/// Two runs with their ops matched. Of a server's steps it takes one stage: the selected one, or else that of
/// most time. It refers to both traces, which must outlive it.
struct Comparison {
    Comparison(const Query& first, const Query& second, const std::vector<HandPair>& byHand = {});
    Comparison(const Comparison&) = delete;
    Comparison& operator=(const Comparison&) = delete;
    ~Comparison() = default;

    /// False if either run has no device time in its selection.
    bool isPossible() const { return a.step.time > 0 && b.step.time > 0; }
    /// As two memory snapshots are.
    bool isOnlyOfMemory() const { return !isPossible() && a.allocatedPeak && b.allocatedPeak; }
    const Op& opInA(const OpPair& pair) const { return a.query.trace.ops[pair.a->total.op]; }
    const Op& opInB(const OpPair& pair) const { return b.query.trace.ops[pair.b->total.op]; }
    /// As run B has it, if it does.
    const Op& opOf(const OpPair& pair) const { return pair.b != nullptr ? opInB(pair) : opInA(pair); }
    /// Whether the op passes the filter in either run.
    bool isSelected(const OpPair& pair) const {
        return (pair.a != nullptr && a.query.selection.ops.matches(opInA(pair))) ||
               (pair.b != nullptr && b.query.selection.ops.matches(opInB(pair)));
    }

    /// The self time of those ops in A and in B, per step and device.
    std::pair<Picoseconds, Picoseconds> selectedTimes() const;
    /// A warning if B lacks hosts or devices of A, and is not simply a smaller job.
    std::optional<Note> missingDevices() const;
    /// Whether one run's steps have long waits between them, and the other does not show its own.
    bool hidesWaits() const;

    /// The same runs in each other stage that both have, unless one was selected.
    std::vector<std::unique_ptr<Comparison>> otherStages() const;
    /// Those that only one run has, and so are not compared.
    std::vector<ServingStage> unsharedStages() const;
    /// The mean tokens of a step in B over those in A, or else requests; 1 unless both are a server's.
    double batchRatio() const;

    std::vector<HandPair> handPairs;
    std::array<std::vector<StageTimes>, 2> stages;  ///< of each run's selection
    std::array<Query, 2> queries;                   ///< within one stage
    std::pair<Waits, Waits> waits;                  ///< of each run alone
    RunMeans a;
    RunMeans b;
    std::vector<OpPair> pairs;
};

/// The selection as it applies to one of two runs. Two jobs seldom share their hosts' names, so a host need
/// be in only one. Throws UsageError, which names the run.
Selection selectionForRun(const Selection& selection, const Trace& trace, const Trace& other,
                          const std::string& runName);

}  // namespace ridgeline
