#include "model/compare/Headline.h"

#include <algorithm>
#include <map>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/compare/Changes.h"
#include "model/ml/ScopePath.h"

namespace ridgeline {
namespace {

using Blame = std::pair<std::string, Picoseconds>;

/// The key whose rows move furthest in the direction of `delta`.
template <typename KeyOf>
Blame largestCause(const std::vector<Change>& changes, Picoseconds delta, KeyOf keyOf) {
    std::map<std::string, Picoseconds> sums;
    for (const Change& change : changes) sums[keyOf(change.key)] += change.delta();
    const auto largest = std::ranges::max_element(
        sums, {}, [delta](const auto& entry) { return delta > 0 ? entry.second : -entry.second; });
    return largest == sums.end() ? Blame() : Blame(*largest);
}

Blame blameFor(const Comparison& comparison, Picoseconds delta) {
    const auto itself = [](const std::string& key) { return key; };
    if (const CompareBy by = sharedGrouping(comparison); by != CompareBy::Scope)
        return largestCause(changesOf(comparison, by), delta, itself);
    const std::vector<Change> scopes = changesOf(comparison, CompareBy::Scope);
    const Blame one = largestCause(scopes, delta, itself);
    if (one.first == kUnattributed) {
        const Blame op = largestCause(changesOf(comparison, CompareBy::Op), delta, itself);
        return 2 * std::abs(op.second) >= std::abs(delta)
                   ? op
                   : largestCause(changesOf(comparison, CompareBy::Category), delta, itself);
    }
    // A change to every layer is told better by all of them together.
    const Blame alike = largestCause(scopes, delta, withStarsForNumbers);
    return 2 * std::abs(one.second) < std::abs(delta) && 2 * std::abs(alike.second) > 3 * std::abs(one.second)
               ? alike
               : one;
}

Message phraseFor(const std::string& key) {
    if (key == "(idle)" || key == "(unrecorded)")
        return key == "(idle)" ? lit("idle time") : lit("unrecorded time");
    if (key == "data_movement") return lit("data movement");
    if (kindNamed(key)) return Message::term(key);
    if (key == "(overlap)") return lit("a change in how ops overlap");
    return key == "(filtered out)" ? msg("outside the filter") : shortKernelName(key);
}

void noteStages(const Comparison& comparison, std::vector<Note>& notes) {
    const auto noteBatches = [&notes](const Comparison& of) {
        if (std::abs(of.batchRatio() - 1) <= 0.05) return;
        notes.push_back(
            Note("different_batches", msg("The {0} batches of B are {1} times as large as those of A, so the "
                                          "steps do not hold the same work.",
                                          Message::term(servingStageName(*of.a.query.selection.stage)),
                                          fmt::format("{:.3g}", of.batchRatio()))));
    };
    noteBatches(comparison);
    for (const std::unique_ptr<Comparison>& other : comparison.otherStages()) {
        notes.push_back(
            Note("other_stage", msg("{0}. Select that stage for its details.", headlineOf(*other))));
        noteBatches(*other);
    }
    for (const ServingStage stage : comparison.unsharedStages())
        notes.push_back(Note("other_stage", msg("Only one run has {0} steps, so those are not compared.",
                                                Message::term(servingStageName(stage)))));
}

}  // namespace

Message headlineOf(const Comparison& comparison) {
    if (comparison.isOnlyOfMemory())
        return msg("Peak memory {0}",
                   compose("{0} → {1}", formatQuantity(*comparison.a.allocatedPeak, Unit::Bytes),
                           formatQuantity(*comparison.b.allocatedPeak, Unit::Bytes)));
    if (!comparison.isPossible()) return lit("Nothing to compare");
    const RunMeans& a = comparison.a;
    const RunMeans& b = comparison.b;
    const std::optional<ServingStage> stage = a.query.selection.stage;
    if (!stage && !comparison.unsharedStages().empty()) return lit("The runs have no stage in common");
    constexpr std::array kSteps{lit("Prefill step"), lit("Decode step"), lit("Mixed step")};
    const char* what = a.steps > 0 || b.steps > 0
                           ? (stage ? kSteps.at(static_cast<std::size_t>(*stage)) : lit("Step"))
                           : (a.hasOnlyTotals() && b.hasOnlyTotals() ? lit("Op time") : lit("Window"));
    const Picoseconds delta = b.step.time - a.step.time;
    if (delta == 0) return msg("{0} {1} in both runs", what, formatTime(a.step.time));

    std::string from = formatTime(a.step.time);
    const std::string to = formatTime(b.step.time);
    if (afterLast(from, ' ') == afterLast(to, ' ')) from.resize(from.rfind(' '));
    const double percent = 100 * static_cast<double>(delta) / static_cast<double>(a.step.time);
    const Message change = compose("{0} {1} → {2}, {3}%", what, from, to,
                                   fmt::format("{:+.{}f}", percent, std::abs(percent) < 0.1 ? 3 : 1));
    if ((a.steps > 0) != (b.steps > 0) && a.hasOnlyTotals() == b.hasOnlyTotals())
        return msg("{0} has no whole step to compare", a.steps > 0 ? "B" : "A");
    if (static_cast<double>(std::abs(delta)) <= noiseBetween(a.step, a.sampledSteps, b.step, b.sampledSteps))
        return std::abs(percent) < 20
                   ? msg("{0}, within step-to-step noise", change)
                   : msg("{0}, but the steps are too uneven to tell that from noise", change);

    if (a.hasOnlyTotals() != b.hasOnlyTotals())
        return msg("{0}; but {1} has only its ops' totals, without idle time or overlap", change,
                   a.hasOnlyTotals() ? "A" : "B");

    const auto [key, time] = blameFor(comparison, delta);
    const double share = 100 * static_cast<double>(time) / static_cast<double>(delta);
    if (share > 100.5)
        return msg("{0}; the largest part is {1}, {2}", change, phraseFor(key),
                   formatQuantity(static_cast<double>(time), Unit::TimeChange));
    return msg("{0}; {1}% of it is {2}", change, fmt::format("{:.0f}", share), phraseFor(key));
}

std::vector<Note> comparisonNotes(const Comparison& comparison) {
    const RunMeans& a = comparison.a;
    const RunMeans& b = comparison.b;
    std::vector<Note> notes;

    if (!comparison.isPossible()) {
        notes.push_back(Note("nothing_to_compare", msg("Run {0} has no device time in the selection.",
                                                       a.step.time > 0 ? "B" : "A")));
    } else if (a.steps == 0 || b.steps == 0) {
        notes.push_back(Note("no_steps", msg("Without whole steps, this compares {0} in A with {1} in B, per "
                                             "device. That is fair only if both hold the same work.",
                                             a.steps > 0 ? msg("a mean of {0}", a.basis) : a.basis,
                                             b.steps > 0 ? msg("a mean of {0}", b.basis) : b.basis)));
    }
    noteStages(comparison, notes);
    if (const std::optional<Note> missing = comparison.missingDevices()) notes.push_back(*missing);
    if (comparison.hidesWaits())
        notes.push_back(Note("waits_unknown", msg("Run {0} does not show the wait between two steps, so the "
                                                  "other's waits are left out too. Capture several steps.",
                                                  comparison.waits.first == Waits::Unknown ? "A" : "B")));
    if (const CompareBy by = sharedGrouping(comparison); by != CompareBy::Scope) {
        notes.push_back(Note("different_scopes",
                             msg("The two runs have few scopes in common, as when files differ in format or "
                                 "detail, so the same work shows as removed and added. Compare by {0}.",
                                 Message::term(compareByName(by)))));
    }
    for (const RunMeans* run : {&a, &b}) {
        const RunMeans& other = run == &a ? b : a;
        for (Note note : run->notes) {
            const bool isShared = std::ranges::count(other.notes, note) > 0;
            if (!isShared) note.text = compose("{0}: {1}", run == &a ? "A" : "B", note.text);
            if (!isShared || run == &a) notes.push_back(std::move(note));
        }
    }
    return notes;
}

}  // namespace ridgeline
