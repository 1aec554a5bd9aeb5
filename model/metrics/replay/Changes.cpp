#include "model/metrics/replay/Changes.h"

#include <fmt/ranges.h>

#include "model/base/Decimal.h"
#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/hardware/Hardware.h"
#include "model/metrics/EventList.h"
#include "model/metrics/HostFunctions.h"
#include "model/metrics/RoofFit.h"
#include "model/metrics/WholeSteps.h"
#include "model/ml/Family.h"
#include "model/ml/ScopePath.h"

namespace ridgeline::replay {
namespace {

constexpr double kLargestFactor = 1000;
constexpr std::size_t kMostHostScales = 24;

bool isFunctionNamed(const HostFunction& function, std::string_view event, std::string_view name) {
    return matchesPattern(function.name, name) || event == name ||
           (function.work && hostWorkName(*function.work) == name) ||
           (function.isPython && afterLast(function.name, ' ') == name);
}

bool scaleCalls(const Trace& trace, std::string_view name, double factor, Changes& changes) {
    if (changes.calls.size() == kMostHostScales)
        throw UsageError(msg("at most {0} host functions can be scaled at once", kMostHostScales));
    IdVector<TypeId, bool> isSeen(trace.types.size());
    TypeScale scale{isSeen, factor};
    HostFunctions functions(trace);
    bool isFound = false;
    for (const Lane& lane : trace.lanes) {
        for (EventIndex index = 0; lane.role == LaneRole::Thread && index < lane.events.size(); ++index) {
            const TypeId type = lane.events.type(index);
            if (isSeen[type]) continue;
            isSeen[type] = true;
            if (isFunctionNamed(functions[functions.of(type)], trace.types[type].name, name))
                scale.types[type] = isFound = true;
        }
    }
    changes.calls.push_back(std::move(scale));
    return isFound;
}

template <typename IsNamed>
bool scaleTypes(const Trace& trace, const IsNamed& isNamed, double factor, Changes& changes) {
    TypeScale scale{IdVector<TypeId, bool>(trace.types.size()), factor};
    bool isFound = false;
    bool hasLoop = false;
    for (const TypeId id : trace.types.ids()) {
        const EventType& type = trace.types[id];
        if (!type.op || !isNamed(type, trace.ops[*type.op])) continue;
        scale.types[id] = isFound = true;
        hasLoop |= trace.ops[*type.op].role == OpRole::Container;
    }
    changes.scaleOps(trace, [](OpId) { return 1; });
    for (const TypeId id : trace.types.ids()) changes.ops[id] *= scale.types[id] && !hasLoop ? factor : 1;
    if (hasLoop) changes.loops.push_back(std::move(scale));
    return isFound;
}

bool scaleFamily(const Trace& trace, std::string_view name, double factor, Changes& changes) {
    return scaleTypes(
        trace,
        [&](const EventType& type, const Op& op) {
            return familyOf(op.name) == name || familyOf(type.name) == name;
        },
        factor, changes);
}

/// An op or a kernel, or failing those a family of them.
bool scaleNamedOps(const Trace& trace, std::string_view name, double factor, Changes& changes) {
    const auto isNamed = [&](const EventType& type, const Op& op) {
        return isOpNamed(op, name) || isEventNamed(type, name) || matchesPattern(op.name, name);
    };
    return scaleTypes(trace, isNamed, factor, changes) || scaleFamily(trace, name, factor, changes);
}

bool scaleMatching(const Trace& trace, const OpFilter& filter, double factor, Changes& changes) {
    const IdVector<OpId, bool> matching = matchingOps(trace, filter);
    changes.scaleOps(trace, [&](OpId op) { return matching[op] ? factor : 1; });
    return std::find(matching.begin(), matching.end(), true) != matching.end();
}

/// "mlp" for every layer's.
bool scaleInnerScope(const Trace& trace, std::string_view name, double factor, Changes& changes) {
    bool isFound = false;
    changes.scaleOps(trace, [&](OpId op) {
        const std::string_view scope = trace.ops[op].scope;
        const bool isUnder = std::ranges::any_of(splitScope(scope), [&](std::string_view part) {
            return isUnderScope(scope.substr(static_cast<std::size_t>(part.data() - scope.data())), name);
        });
        isFound |= isUnder;
        return isUnder ? factor : 1;
    });
    return isFound;
}

/// Whether the capture has any of it.
bool addScale(const Trace& trace, std::string_view what, const std::string& name, double factor,
              Changes& changes) {
    if (what == "host") return scaleCalls(trace, name, factor, changes);
    if (what == "op") return scaleNamedOps(trace, name, factor, changes);
    if (what == "family") return scaleFamily(trace, name, factor, changes);
    if (what == "scope")
        return scaleMatching(trace, {.scope = name}, factor, changes) ||
               scaleInnerScope(trace, name, factor, changes);
    if (what == "category") return scaleMatching(trace, {.category = name}, factor, changes);
    if (what == "source") return scaleMatching(trace, {.source = name}, factor, changes);
    if (what == "module") return scaleMatching(trace, {.module = name}, factor, changes);
    if (what != "kind")
        throw UsageError(
            msg("cannot scale \"{0}\"; there are op, family, scope, category, kind, source, module and host",
                what));
    if (name == "host") changes.host *= factor;
    if (kindNamed(name)) scaleMatching(trace, {.kind = kindNamed(name)}, factor, changes);
    if (name == "host" || kindNamed(name)) return true;
    throw UsageError(
        msg("no kind \"{0}\"; there are compute, communication, data_movement, other and host", name));
}

Message addScale(const Trace& trace, std::string_view text, Changes& changes) {
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.rfind('=');
    if (equals == std::string_view::npos || colon >= equals || colon + 1 == equals)
        throw UsageError(
            msg("\"{0}\" is not WHAT:NAME=FACTOR, as kind:communication=0 and host:load=0.5 are", text));
    const std::optional<double> factor = parseReal(trimmed(text.substr(equals + 1)));
    if (!(factor >= 0 && factor <= kLargestFactor))
        throw UsageError(
            msg("the factor in \"{0}\" must be a number from 0 to 1000; 0.5 is half the time", text));
    const std::string_view what = trimmed(text.substr(0, colon));
    const std::string name(trimmed(text.substr(colon + 1, equals - colon - 1)));
    if (name.empty() || !addScale(trace, what, name, *factor, changes)) {
        Changes unused;
        const std::string_view other = what == "host" ? "op" : "host";
        if (!name.empty() && addScale(trace, other, name, 1, unused))
            throw UsageError(msg("no {0} \"{1}\" in this capture, but there is {2}:{1}", what, name, other));
        const std::string_view view = what == "scope" ? "scopes" : "ops";
        throw UsageError(msg("no {0} \"{1}\" in this capture; the {2} view lists them", what, name,
                             what == "host" ? what : view));
    }
    return compose("{0} × {1}", name, fmt::format("{:g}", *factor));
}

/// Of the ops' time in the whole steps, how much has no time at a roof to go by.
struct Uncosted {
    Picoseconds time = 0;
    Picoseconds all = 0;
    std::vector<std::string> names;

    void add(const Op& op, const OpTotal& total, bool isCosted) {
        all += total.self;
        if (isCosted) return;
        time += total.self;
        if (names.size() < 3 && std::ranges::count(names, elideMiddle(op.name, 40)) == 0)
            names.push_back(elideMiddle(op.name, 40));
    }
};

/// With another chip, each op keeps its share of the roof; with `atRoof`, it has all of it.
void scaleByRoofs(const Query& query, const std::optional<Peaks>& chip, bool atRoof, Question& question) {
    Query all{query.trace, {}, {}, query.task, query.assumptions};
    IdVector<OpId, std::pair<double, double>> times(query.trace.ops.size());
    Uncosted uncosted;
    for (const std::vector<DeviceWindow>& alike : byHardware(all, WholeSteps(all).windows)) {
        const Peaks& own = query.peaksOf(alike.front().device);
        for (const OpTotal& total : sumOps(all, alike)) {
            const Op& op = query.trace.ops[total.op];
            if (!belongsOnRoofline(op)) continue;
            const std::optional<double> here = fitToRoof(query.costOf(op), total, own).idealSeconds;
            const std::optional<double> there =
                fitToRoof(query.costOf(op), total, chip.value_or(own)).idealSeconds;
            const bool isCosted = here > 0 && there > 0;
            uncosted.add(op, total, isCosted);
            if (!isCosted) continue;
            const double seconds = toSeconds(total.unclipped);
            times[total.op].first += (atRoof ? std::min(seconds, *here) : seconds) * *there / *here;
            times[total.op].second += seconds;
        }
    }
    if (uncosted.time == uncosted.all)
        throw UsageError(
            lit("no op has both a known cost and a known roof; the roofline view says what is missing"));
    question.changes.scaleOps(query.trace,
                              [&](OpId op) { return over(times[op].first, times[op].second).value_or(1); });
    if (uncosted.time > uncosted.all / 200)
        question.notes.push_back(
            Note("no_roof", msg("{0} of the compute and copies have no known cost or roof, and keep their "
                                "time. The longest: {1}.",
                                formatShare(uncosted.time, uncosted.all), listBriefly(uncosted.names)))
                .as(uncosted.time > uncosted.all / 10 ? Level::Warning : Level::Info));
}

Peaks chipNamed(const std::string& id) {
    if (const std::optional<Peaks> chip = hardwareWithId(id)) return *chip;
    throw UsageError(msg("no chip \"{0}\"; there are {1}", id,
                         fmt::join(std::views::transform(knownHardware(), &Peaks::id), ", ")));
}

void scaleLinks(const Query& query, const Peaks& chip, Question& question) {
    const Trace& trace = query.trace;
    if (std::ranges::count(trace.ops, Kind::Communication, &Op::kind) == 0) return;
    const std::optional<double> factor =
        over(query.peaksOf(query.windows().front().device).linkBytesPerSecond, chip.linkBytesPerSecond);
    scaleMatching(trace, {.kind = Kind::Communication}, factor.value_or(1), question.changes);
    question.notes.push_back(Note(
        "assumed_links",
        factor
            ? msg("Transfers take {0} times as long, as the two chips' links differ. A network between hosts "
                  "may not follow that.",
                  fmt::format("{:.2f}", *factor))
            : msg("The speed of one of the two chips' links is not known, so transfers keep their time.")));
}

}  // namespace

void Changes::scaleOps(const Trace& trace, const std::function<double(OpId)>& factorOf) {
    if (ops.empty()) ops = {trace.types.size(), 1};
    for (const TypeId id : trace.types.ids()) {
        if (const std::optional<OpId> op = trace.types[id].op) ops[id] *= factorOf(*op);
    }
}

Question::Question(const Query& query) {
    const ViewOptions& asked = query.options;
    for (const std::string& scale : asked.scales) parts.push_back(addScale(query.trace, scale, changes));
    const std::optional<Peaks> chip =
        asked.chip.empty() ? std::nullopt : std::optional(chipNamed(asked.chip));
    if (chip || asked.atRoof) scaleByRoofs(query, chip, asked.atRoof, *this);
    if (chip) {
        scaleLinks(query, *chip, *this);
        parts.push_back(msg("on {0}", chip->name));
        notes.push_back(
            Note("other_chip", msg("Another chip runs other kernels, so this is rough: between H100 and "
                                   "MI300X it was mostly a tenth off, and once a third.")));
    }
    if (asked.atRoof) parts.emplace_back(lit("every op at its roof"));
    if (asked.fastLinks) {
        scaleMatching(query.trace, {.kind = Kind::Communication}, 0.5, changes);
        parts.emplace_back(lit("links twice as fast"));
    }
    if (asked.noLaunchOverhead) {
        changes.launching = 0;
        parts.emplace_back(lit("no launch overhead"));
    }
    changes.skipsSyncs = asked.noSyncs;
    if (asked.noSyncs) parts.emplace_back(lit("no waiting for results"));
    changes.evensOutRanks = asked.noStraggler;
    if (asked.noStraggler) parts.emplace_back(lit("no straggler"));
}

std::string scaleNameOf(const Trace& trace, const Subject& subject) {
    using enum Subject::Type;
    const auto nameOfOp = [&](OpId op) {
        return "op:" +
               (trace.ops[op].program ? qualifiedName(trace.ops[op]) : std::string(trace.ops[op].name));
    };
    if (const std::optional<EventRef> event = eventOf(subject)) {
        const auto& lane = trace.lanes[event->lane];
        const TypeId type = lane.events.type(event->index);
        if (trace.types[type].op) return nameOfOp(*trace.types[type].op);
        HostFunctions functions(trace);
        return lane.role == LaneRole::Thread ? "host:" + functions[functions.of(type)].name : "";
    }
    switch (subject.type) {
        case Op: return nameOfOp(static_cast<OpId>(subject.id));
        case Name: return "op:" + subject.name;
        case Family: return "family:" + subject.name;
        case Scope: return subject.name == kUnattributed ? "" : "scope:" + subject.name;
        case Category: return "category:" + subject.name;
        case Source: return "source:" + subject.name;
        case Module: return "module:" + subject.name;
        case Part: return kindNamed(subject.name) ? "kind:" + subject.name : "";
        default: return {};
    }
}

}  // namespace ridgeline::replay
