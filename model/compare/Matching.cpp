#include "model/compare/Matching.h"

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/ml/ScopePath.h"

namespace ridgeline {
namespace {

// What two ops can have in common, as bits.
constexpr unsigned kName = 1 << 0;    ///< without the compiler's numbering
constexpr unsigned kFamily = 1 << 1;  ///< the name without any number, such as a kernel's tile sizes
constexpr unsigned kScope = 1 << 2;
constexpr unsigned kPrimitive = 1 << 3;
constexpr unsigned kCategory = 1 << 4;  ///< with the phase
constexpr unsigned kFile = 1 << 5;
constexpr unsigned kLine = 1 << 6;
constexpr unsigned kShape = 1 << 7;
constexpr unsigned kCost = 1 << 8;
constexpr unsigned kModule = 1 << 9;
constexpr std::size_t kTraits = 10;
constexpr unsigned kOrigin = kScope | kPrimitive | kCategory | kFile;

struct MatchStage {
    unsigned same = 0;
    unsigned anyKnown = 0;  ///< ops that have none of these are too anonymous for the stage
    bool needsEqualCounts = false;
    std::size_t fewestPairs = 0;  ///< where one or two could be chance
    bool isForEagerOps = false;   ///< whose names, unlike a compiler's, say what they do
};

/// The first leaves the line out: after an edit above them, ops would match their neighbours' old lines.
constexpr std::array kStages{
    MatchStage{kOrigin | kName | kShape | kCost | kModule, 0, true},
    MatchStage{kOrigin | kName | kShape | kCost | kModule | kLine},
    MatchStage{kOrigin | kName | kShape | kCost},
    MatchStage{kOrigin | kName | kShape | kLine},
    MatchStage{kOrigin | kName, 0, true},
    MatchStage{kOrigin | kName | kLine, kScope | kLine},
    MatchStage{kOrigin | kName | kShape},
    MatchStage{kOrigin | kFamily | kShape},
    MatchStage{kOrigin | kShape | kLine, kScope | kLine},
    MatchStage{kOrigin | kFamily, kScope | kLine},
    MatchStage{kOrigin | kFamily, 0, true},
    MatchStage{kScope | kCategory | kLine | kShape, kLine},
    MatchStage{kOrigin | kLine, kLine},
    MatchStage{kScope | kCategory | kFamily | kShape, kScope, true},
    MatchStage{kPrimitive | kCategory | kFamily | kShape | kLine, kLine, true},
    // The script has another name, or a scope was renamed and its lines moved.
    MatchStage{kScope | kCategory | kFamily | kShape | kModule, kShape, true},
    MatchStage{kPrimitive | kCategory | kFamily | kShape | kCost | kFile | kModule, kFile, true, 3},
    // One of the files does not record calls, or shapes.
    MatchStage{kName | kShape, kShape, true, 3, true},
    MatchStage{kName, 0, true, 3, true},
};

/// "fusion.812.clone.1" gives "fusion.clone".
std::string withoutNumbering(std::string_view name) {
    std::vector<std::string_view> parts = split(name, '.');
    if (parts.size() > 1)
        parts.erase(std::remove_if(parts.begin() + 1, parts.end(), parseInteger), parts.end());
    return fmt::format("{}", fmt::join(parts, "."));
}

std::string withoutDigits(std::string text) {
    std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
    return text;
}

struct Candidate {
    Candidate(const Op& of, const OpMean& times) : op(&of), mean(&times) {
        const std::string name = withoutNumbering(of.name);
        const std::string family = withoutDigits(name);
        const std::vector<std::string_view> stack =
            splitScope(of.nameStack.substr(0, of.nameStack.find(';')));
        // A Pallas kernel's name, tile sizes and all, is also the end of its scope.
        traits = {
            name,
            family,
            name == family ? std::string(of.scope)
                           : absl::StrReplaceAll(std::string(of.scope), {{name, family}}),
            stack.empty() ? "" : withoutDigits(std::string(stack.back().substr(0, stack.back().find('[')))),
            fmt::format("{} {}", of.category, of.phase ? phaseName(*of.phase) : ""),
            std::string(afterLast(of.source.substr(0, of.source.rfind(':')), '/')),
            std::string(afterLast(of.source, '/')),
            std::string(of.shape),
            fmt::format("{} {}", of.cost.flops.value_or(-1), of.cost.bytes.value_or(-1)),
            std::string(of.module)};
    }

    /// Empty if all those traits are.
    std::string key(unsigned wanted) const {
        std::string text;
        for (std::size_t trait = 0; trait < kTraits; ++trait) {
            if ((wanted >> trait & 1U) != 0 && !traits.at(trait).empty())
                text += fmt::format("{}{}\n", trait, traits.at(trait));
        }
        return text;
    }

    const Op* op;
    const OpMean* mean;
    std::array<std::string, kTraits> traits;
    bool isTaken = false;
};
using Candidates = std::vector<Candidate*>;

Message differences(const Candidate& a, const Candidate& b) {
    std::vector<Message> parts;
    if (a.key(kScope) != b.key(kScope)) parts.emplace_back("scope");
    if (a.key(kName) != b.key(kName)) parts.emplace_back("name");
    if (a.key(kShape) != b.key(kShape)) parts.emplace_back("shape");
    if (a.key(kLine) != b.key(kLine)) parts.emplace_back(lit("line"));
    if (parts.empty() && a.key(kCost | kPrimitive) != b.key(kCost | kPrimitive))
        parts.emplace_back("content");
    return parts.empty() ? "same" : msg("other {0}", joined(parts));
}

/// Of `more`, as many as there are of `fewer`, in order, and as like them in time as can be.
Candidates closestInTime(const Candidates& fewer, const Candidates& more) {
    constexpr std::size_t kMostCells = 1 << 22;
    const std::size_t spare = more.size() - fewer.size();
    if (spare == 0 || fewer.size() * (spare + 1) > kMostCells)
        return {more.begin(), more.begin() + std::ssize(fewer)};
    const auto size = [](const Candidate* candidate) {
        return std::log1p(static_cast<double>(std::max<Picoseconds>(0, candidate->mean->self.time)));
    };
    // least[i][s]: the least cost of the ops from i on, when s of `more` have been skipped.
    std::vector<std::vector<double>> least(fewer.size() + 1, std::vector<double>(spare + 1));
    const auto costOfTaking = [&](std::size_t at, std::size_t skipped) {
        return std::abs(size(fewer[at]) - size(more[at + skipped])) + least[at + 1][skipped];
    };
    for (std::size_t at = fewer.size(); at-- > 0;) {
        least[at][spare] = costOfTaking(at, spare);
        for (std::size_t skipped = spare; skipped-- > 0;)
            least[at][skipped] = std::min(costOfTaking(at, skipped), least[at][skipped + 1]);
    }
    Candidates chosen;
    for (std::size_t at = 0, skipped = 0; at < fewer.size(); ++at) {
        while (skipped < spare && least[at][skipped + 1] < costOfTaking(at, skipped)) ++skipped;
        chosen.push_back(more[at + skipped]);
    }
    return chosen;
}

class Matcher {
public:
    Matcher(const RunMeans& a, const RunMeans& b) : task_(a.query.task) {
        for (const OpMean& op : a.ops) a_.emplace_back(a.query.trace.ops[op.total.op], op);
        for (const OpMean& op : b.ops) b_.emplace_back(b.query.trace.ops[op.total.op], op);
    }

    void pairByHand(const HandPair& pair) {
        Candidate* a = named(a_, pair.a, "A");
        Candidate* b = named(b_, pair.b, "B");
        if (a != nullptr || b != nullptr)
            pairs_.push_back(
                {a != nullptr ? a->mean : nullptr, b != nullptr ? b->mean : nullptr, lit("by hand")});
    }

    void run(const MatchStage& stage) {
        task_.throwIfCancelled();
        std::map<std::string, std::pair<Candidates, Candidates>> buckets;
        const auto isOpen = [&](const Candidate& each) {
            const bool isEager = !each.op->program && each.op->hloText.empty() && each.op->module.empty();
            return !each.isTaken && (isEager || !stage.isForEagerOps) &&
                   (stage.anyKnown == 0 || !each.key(stage.anyKnown).empty());
        };
        for (Candidate& each : a_) {
            if (isOpen(each)) buckets[each.key(stage.same)].first.push_back(&each);
        }
        for (Candidate& each : b_) {
            if (isOpen(each)) buckets[each.key(stage.same)].second.push_back(&each);
        }
        std::erase_if(buckets, [&](const auto& entry) {
            return stage.needsEqualCounts && entry.second.first.size() != entry.second.second.size();
        });
        std::size_t pairs = 0;
        for (const auto& [key, bucket] : buckets) pairs += bucket.first.size();
        if (pairs < stage.fewestPairs) return;
        for (auto& [key, bucket] : buckets) pairUp(bucket.first, bucket.second);
    }

    /// After the first, strict stage: if its pairs kept their names, the compiler has not renumbered.
    void learnNumbering() { trustsNames_ = !pairs_.empty() && 10 * sameNames_ >= 9 * pairs_.size(); }

    std::vector<OpPair> finish() && {
        for (const Candidate& each : a_) {
            if (!each.isTaken) pairs_.push_back({.a = each.mean});
        }
        for (const Candidate& each : b_) {
            if (!each.isTaken) pairs_.push_back({.b = each.mean});
        }
        return std::move(pairs_);
    }

private:
    /// The longest of that name that is still free.
    static Candidate* named(std::vector<Candidate>& side, const std::string& name, const char* run) {
        if (name.empty()) return nullptr;
        const auto found = std::ranges::find_if(
            side, [&](const Candidate& each) { return !each.isTaken && isOpNamed(*each.op, name); });
        if (found == side.end())
            throw UsageError(msg("run {0} has no op \"{1}\" to pair in the compared time", run, name));
        found->isTaken = true;
        return &*found;
    }

    /// Ops that nothing else tells apart go by name if none was renumbered, and else by line and by when they
    /// run.
    void pairUp(Candidates& a, Candidates& b) {
        const auto byName = [](const Candidate* each) {
            return std::tuple(each->op->name, each->op->source, each->mean->firstStart, each->mean->total.op);
        };
        const auto name = [](const Candidate* each) { return each->op->name; };
        std::ranges::sort(a, {}, byName);
        std::ranges::sort(b, {}, byName);
        if (trustsNames_) pairByName(a, b);
        if (!std::ranges::equal(a, b, {}, name, name)) {
            const auto byPlace = [](const Candidate* each) {
                return std::pair(parseInteger(afterLast(each->op->source, ':')), each->mean->firstStart);
            };
            std::ranges::stable_sort(a, {}, byPlace);
            std::ranges::stable_sort(b, {}, byPlace);
            if (a.size() <= b.size()) b = closestInTime(a, b);
            if (b.size() < a.size()) a = closestInTime(b, a);
        }
        for (std::size_t at = 0; at < a.size(); ++at) pair(*a[at], *b[at]);
    }

    /// Both are sorted by name, and keep only the others.
    void pairByName(Candidates& a, Candidates& b) {
        for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
            if ((*x)->op->name == (*y)->op->name) {
                pair(**x++, **y++);
            } else {
                ++((*x)->op->name < (*y)->op->name ? x : y);
            }
        }
        for (Candidates* side : {&a, &b})
            std::erase_if(*side, [](const Candidate* each) { return each->isTaken; });
    }

    void pair(Candidate& a, Candidate& b) {
        a.isTaken = b.isTaken = true;
        sameNames_ += a.op->name == b.op->name ? 1 : 0;
        pairs_.push_back({a.mean, b.mean, differences(a, b)});
    }

    Task task_;
    std::vector<Candidate> a_;
    std::vector<Candidate> b_;
    std::vector<OpPair> pairs_;
    std::size_t sameNames_ = 0;
    bool trustsNames_ = false;
};

}  // namespace

std::vector<OpPair> matchOps(const RunMeans& a, const RunMeans& b, const std::vector<HandPair>& byHand) {
    Matcher matcher(a, b);
    for (const HandPair& pair : byHand) matcher.pairByHand(pair);
    matcher.run(kStages.front());
    matcher.learnNumbering();
    for (const MatchStage& stage : std::span(kStages).subspan(1)) matcher.run(stage);
    return std::move(matcher).finish();
}

}  // namespace ridgeline
