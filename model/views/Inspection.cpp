#include "model/views/Inspection.h"

#include <algorithm>
#include <map>

#include "model/base/Error.h"
#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/hlo/Printer.h"
#include "model/metrics/Budget.h"
#include "model/metrics/Collectives.h"
#include "model/metrics/EventList.h"
#include "model/metrics/Executions.h"
#include "model/metrics/Gaps.h"
#include "model/metrics/HostProfile.h"
#include "model/metrics/Kernels.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/metrics/RoofFit.h"
#include "model/metrics/WholeSteps.h"
#include "model/store/Barriers.h"
#include "model/store/Launches.h"
#include "model/store/OpSignature.h"
#include "model/views/CoreInspection.h"

namespace ridgeline {
namespace {

using Section = Inspection::Section;

constexpr std::size_t kListedItems = 8;

void addIfKnown(Section& section, Message name, const Message& value) {
    if (!value.empty()) section.properties.push_back({std::move(name), value});
}

void addIfKnown(Section& section, Message name, std::optional<double> value, Unit unit) {
    if (value) section.properties.push_back({std::move(name), formatQuantity(*value, unit)});
}

/// Of sums, on the query's basis.
std::string timeAndShare(const Query& query, Picoseconds time, Picoseconds whole) {
    return fmt::format("{} ({})", formatQuantity(query.mean(static_cast<double>(time)), Unit::Time),
                       formatShare(time, whole));
}

/// The title of a section of sums.
Message basisTitle(const Query& query) {
    if (!query.basis || query.options.perStep == false) return lit("In total");
    return query.basis->isOfSteps ? lit("Per step and device") : lit("Per device");
}

Section spanSection(Message title, TimeRange range) {
    return {std::move(title),
            {{lit("Duration"), formatTime(range.duration())},
             {lit("Start"), formatTimestamp(range.start)},
             {lit("End"), formatTimestamp(range.end)}}};
}

Section runsSection(const Query& query, const OpTotal& total, Picoseconds allSelf) {
    Section section{basisTitle(query), {{lit("Self time"), timeAndShare(query, total.self, allSelf)}}};
    if (total.total != total.self)
        addIfKnown(section, lit("With its body"), query.mean(static_cast<double>(total.total)), Unit::Time);
    if (const std::optional<Picoseconds> time = total.byDeviceClock())
        addIfKnown(section, lit("By device clock"), query.mean(static_cast<double>(*time)), Unit::Time);
    addIfKnown(section, lit("Runs"), query.mean(static_cast<double>(total.count)), Unit::Count);
    addIfKnown(section, lit("Mean run"), formatTime(total.unclipped / total.count));
    if (total.count > 1 && total.shortest && total.longest) {
        addIfKnown(section, lit("Range"),
                   msg("{0} to {1}", formatTime(*total.shortest), formatTime(*total.longest)));
        if (const Executions executions(query, Executed::ofOp(query.trace, total.op));
            executions.all.size() > 2) {
            addIfKnown(section, lit("Median"), formatTime(executions.percentile(50)));
            addIfKnown(section, lit("99th percentile"), formatTime(executions.percentile(99)));
        }
    }
    return section;
}

Section workSection(const Query& query, const Op& op, const OpTotal& total) {
    Section section{lit("Work")};
    addIfKnown(section, lit("FLOPs a run"), over(total.flops, static_cast<double>(total.count)), Unit::Flops);
    addIfKnown(section, lit("Bytes a run"), over(total.bytes, static_cast<double>(total.count)), Unit::Bytes);
    if (total.flops || total.bytes) addIfKnown(section, lit("Counted by"), whoCounted(total.costOrigin));
    if (!belongsOnRoofline(op)) return section;
    if (!total.flops && !total.bytes) addIfKnown(section, lit("FLOPs and bytes"), lit("Unknown"));
    const double seconds = toSeconds(total.unclipped);
    addIfKnown(section, lit("FLOP/s"), over(total.flops, seconds), Unit::FlopsPerSecond);
    const std::vector<DeviceWindow> windows = query.windows();
    const Peaks& peaks = query.peaksOf(windows.front().device);
    const auto hasOtherPeaks = [&](const DeviceWindow& window) {
        const Peaks& other = query.peaksOf(window.device);
        return other.known() && other != peaks;
    };
    const RoofFit fit = fitToRoof(query.costOf(op), total, peaks);
    if (!fit.idealSeconds || *fit.idealSeconds == 0 || std::ranges::any_of(windows, hasOtherPeaks))
        return section;
    const Message memory = Message::term(memoryPathName(fit.tightestMemory));
    addIfKnown(section, memory, over(fit.traffic[fit.tightestMemory], seconds), Unit::BytesPerSecond);
    addIfKnown(section, lit("Of roof"),
               msg("{0}, bound by {1}", formatShare(*fit.idealSeconds, seconds),
                   fit.isComputeBound ? "compute" : memory));
    return section;
}

void addKernels(const Query& query, OpId id, std::vector<Section>& sections) {
    if (query.trace.kernels.empty()) return;
    Section launches{.title = lit("Kernels, longest first"), .listsNames = true};
    Section found{lit("Symptoms")};
    const std::vector<const Kernel*> kernels = kernelsByTime(query, id, query.windows());
    for (const Kernel* each : topOf(kernels, kListedItems)) {
        const Kernel& kernel = *each;
        if (!kernel.block.empty())
            addIfKnown(launches, elideName(shortKernelName(kernel.name), 60),
                       fmt::format("({}) × ({})", kernel.grid, kernel.block));
        std::vector<Message> open;
        for (const Diagnosis& diagnosis : kernel.diagnoses) {
            if (diagnosis.verdict == Diagnosis::Verdict::NotEvaluated)
                open.push_back(Message::term(diagnosis.pattern));
            if (diagnosis.verdict == Diagnosis::Verdict::Found)
                addIfKnown(found, Message::term(diagnosis.pattern),
                           msg("{0}, {1} confidence: {2}", diagnosis.symptom,
                               Message::term(diagnosis.confidence), diagnosis.evidence));
        }
        addIfKnown(found, lit("Not evaluated"), joined(open));
    }
    if (kernels.size() > kListedItems && !launches.properties.empty())
        addIfKnown(launches, "…", msg("{0} more in Kernels", kernels.size() - kListedItems));
    sections.push_back(std::move(found));
    sections.push_back(std::move(launches));
}

void describeOp(const Query& query, OpId id, Inspection& result) {
    const Op& op = query.trace.ops[id];
    const std::string label = collectiveLabel(query.trace, op);
    result.title = label.empty() ? op.name : label;
    result.subtitle = label.empty() ? op.category : op.name;
    result.kind = op.kind;

    const std::vector<OpTotal> totals = sumOps(query);
    if (const auto total = std::ranges::find(totals, id, &OpTotal::op); total != totals.end()) {
        result.sections.push_back(runsSection(query, *total, selfTimeOf(totals)));
        result.sections.push_back(workSection(query, op, *total));
    } else if (std::ranges::none_of(query.trace.ops, [id](const Op& each) { return each.offloaded == id; })) {
        result.sections.push_back(
            {basisTitle(query),
             {{lit("Runs"), query.basis && query.basis->isOfSteps ? lit("None in the selected whole steps")
                                                                  : lit("None in the selection")}}});
    }
    addKernels(query, id, result.sections);
    addCoreSections(query, id, result.sections);
    constexpr std::array kEvidence{
        lit("Nothing: work on a device is compute unless something says otherwise"),
        lit("Its name"),
        lit("The framework's op that launched it"),
        lit("The profiler's own label"),
        lit("The compiled program"),
        lit("Your rule")};
    Section meaning{lit("What it is")};
    addIfKnown(meaning, lit("Kind"), Message::term(partTitle(partOf(op.kind))));
    addIfKnown(meaning, lit("Operation"), op.operationName());
    addIfKnown(meaning, lit("Decided by"), kEvidence.at(static_cast<std::size_t>(op.evidence)));
    result.sections.push_back(std::move(meaning));

    Section origin{.title = lit("Origin")};
    addIfKnown(origin, lit("Core"), op.core);
    addIfKnown(origin, lit("Scope"), op.scope);
    addIfKnown(origin, lit("Phase"), op.phase ? Message::term(phaseName(*op.phase)) : "");
    addIfKnown(origin, lit("Source"), op.source);
    addIfKnown(origin, lit("Module"), op.module);
    addIfKnown(origin, op.payload && !contains(op.shape, "[") ? lit("Payload") : lit("Shape"), op.shape);
    addIfKnown(origin, lit("Name stack"), op.nameStack);
    result.sections.push_back(std::move(origin));
    result.sections.push_back({lit("Source stack"), {}, std::string(op.sourceStack)});
    result.sections.push_back({lit("HLO"), {}, hloTextOf(query.trace, op)});
    const hlo::Instruction* instruction = instructionOf(query.trace, op);
    if (instruction != nullptr && instruction->opcode == "fusion" && !instruction->callees.empty())
        result.sections.push_back(
            {lit("Fused instructions"), {}, hlo::printBody(*instruction->callees.front())});
}

Section topOpsSection(const Query& query, std::span<const OpTotal> totals) {
    const Trace& trace = query.trace;
    Section section{.title = lit("Top ops"), .listsNames = true};
    const Picoseconds allSelf = selfTimeOf(totals);
    const std::span<const OpTotal> top = topOf(totals, kListedItems);
    // An eager job's list would repeat a name. Those of compiled ops mean nothing beyond their program.
    const bool isCompiled =
        std::ranges::any_of(top, [&](const OpTotal& total) { return !trace.ops[total.op].module.empty(); });
    if (isCompiled) {
        for (const OpTotal& total : top)
            section.properties.push_back({opTitle(trace, trace.ops[total.op]),
                                          timeAndShare(query, total.self, allSelf), subjectOf(total.op)});
        return section;
    }
    const std::vector<OpGroup> names = groupOps(trace, totals, Grouping::Name);
    for (const OpGroup& name : topOf(names, kListedItems)) {
        section.properties.push_back(
            {std::string(trace.ops[name.members.front().op].name),
             name.members.size() > 1
                 ? msg("{0} in {1} ops", timeAndShare(query, name.self, allSelf), name.members.size())
                 : timeAndShare(query, name.self, allSelf),
             subjectOf(std::ranges::max_element(name.members, {}, &OpTotal::self)->op)});
    }
    return section;
}

void describeSetOfOps(const Query& query, const Subject& subject, Inspection& result) {
    constexpr std::array kTypeNames{"",
                                    "",
                                    "",
                                    "scope",
                                    lit("source line, with all that it calls"),
                                    "category",
                                    "module",
                                    "kind",
                                    lit("all ops of this name")};
    result.title = subject.name.starts_with('(') ? Message::term(subject.name) : subject.name;
    result.subtitle = subject.type == Subject::Type::Family
                          ? lit("all ops of this family")
                          : kTypeNames.at(static_cast<std::size_t>(subject.type));
    std::vector<OpTotal> totals = sumOps(query);
    const Picoseconds allSelf = selfTimeOf(totals);
    std::erase_if(totals, [&](const OpTotal& total) { return !standsFor(subject, query.trace, total.op); });
    const Picoseconds self = selfTimeOf(totals);
    std::map<Phase, Picoseconds> byPhase;
    std::map<Kind, Picoseconds> byKind;
    for (const OpTotal& total : totals) {
        const Op& op = query.trace.ops[total.op];
        if (op.phase) byPhase[*op.phase] += total.self;
        byKind[op.kind] += total.self;
    }
    Section phases{lit("By phase")};
    Section kinds{lit("By kind")};
    for (const auto& [phase, time] : byPhase)
        addIfKnown(phases, Message::term(phaseName(phase)), timeAndShare(query, time, self));
    for (const auto& [kind, time] : byKind)
        addIfKnown(kinds, Message::term(partTitle(partOf(kind))), timeAndShare(query, time, self));
    // As the tables of layers and lines call it, whose self time leaves out what lies below.
    const bool isNested = subject.type == Subject::Type::Scope || subject.type == Subject::Type::Source;
    result.sections.push_back(
        {basisTitle(query),
         {{isNested ? lit("Total") : lit("Self time"), timeAndShare(query, self, allSelf)},
          {lit("Ops"), formatCount(std::ssize(totals))}}});
    result.sections.push_back(std::move(phases));
    result.sections.push_back(std::move(kinds));
    if (subject.type != Subject::Type::Name) result.sections.push_back(topOpsSection(query, totals));
}

struct Tally {
    Picoseconds time = 0;
    std::int64_t count = 0;

    void add(Tally other) { *this = {time + other.time, count + other.count}; }
};

Section timeByName(Message title, const std::map<std::string_view, Tally>& sums) {
    const auto ranked = rankedEntries(sums, [](Tally sum) { return std::pair(sum.time, sum.count); });
    Section section{.title = std::move(title), .listsNames = true};
    for (const auto& [name, sum] : topOf(ranked, 2 * kListedItems))
        addIfKnown(section, name,
                   sum.count == 1 ? Message(formatTime(sum.time))
                                  : msg("{0} in {1} events", formatTime(sum.time), formatCount(sum.count)));
    return section;
}

void describeEvents(const Timeline& timeline, const std::vector<EventRef>& events, Inspection& result) {
    std::optional<TimeRange> span;
    Picoseconds total = 0;
    std::map<std::string_view, Tally> sums;
    for (const EventRef event : events) {
        const TimeRange range = timeline.rangeOf(event);
        extend(span, range);
        total += range.duration();
        sums[timeline.nameOf(event)].add({range.duration(), 1});
    }
    result.title = msg("{0} events", events.size());
    result.subtitle = msg("{0} in all", formatTime(total));
    result.sections = {spanSection(lit("First start to last end"), span.value_or(TimeRange())),
                       timeByName(lit("By name"), sums)};
}

/// Lanes that the op tables do not cover, such as host threads, totalled by event name.
Section lanesSection(const Query& query, const std::vector<LaneId>& lanes, TimeRange range) {
    std::map<std::string_view, Tally> sums;
    for (const LaneId id : lanes) {
        if (static_cast<std::size_t>(id) >= query.trace.lanes.size() ||
            query.trace.lanes[id].role == LaneRole::Ops)
            continue;  // a scope lane comes after the trace's
        const Lane& lane = query.trace.lanes[id];
        absl::flat_hash_map<TypeId, Tally> byType;
        const auto [first, last] = lane.events.candidates(range);
        for (EventIndex index = first; index < last; ++index) {
            query.task.poll(index);
            const TimeRange event = lane.events.range(index);
            if (range.touches(event)) byType[lane.events.type(index)].add({range.overlap(event), 1});
        }
        for (const auto& [type, sum] : byType) sums[query.trace.types[type].name].add(sum);
    }
    return timeByName(lit("Other events in this time, nested time included"), sums);
}

void describeSelectedTime(const Query& asked, const Focus& focus, Inspection& result) {
    const Query query = withBasis(asked);
    const std::optional<TimeRange>& range = query.selection.range;
    result.title = range ? lit("Selected range") : lit("The whole selection");
    if (range) result.sections.push_back(spanSection(lit("Range"), *range));
    const Budget budget = totalBudget(query, query.windows());
    Section parts{basisTitle(query)};
    for (const Part part : kParts) {
        if (budget[part] > 0)
            addIfKnown(parts, Message::term(partTitle(part)),
                       timeAndShare(query, budget[part], budget.total()));
    }
    result.sections.push_back(std::move(parts));
    result.sections.push_back(topOpsSection(query, sumOps(query)));
    if (range) result.sections.push_back(lanesSection(query, focus.lanes, *range));
}

Section blameSection(const Query& query, const Gap& gap) {
    const BlamedStack blamed = blamedStackOf(query, gap);
    if (blamed.frames.empty()) return {};
    Section section{lit("The host was in")};
    addIfKnown(section, lit("Function"), blamed.frames.front().name);
    const auto own = std::ranges::find(blamed.frames, true, &HostFunction::isOwn);
    if (own != blamed.frames.end()) addIfKnown(section, lit("Your code"), own->name);
    if (blamed.work) addIfKnown(section, lit("Activity"), Message::term(hostWorkName(*blamed.work)));
    addIfKnown(section, lit("For"), timeAndShare(query, blamed.time, gap.range.duration()));
    addIfKnown(section, lit("Thread"), blamed.thread);
    const auto last = own != blamed.frames.end() ? std::next(own) : own;
    for (auto frame = blamed.frames.begin(); frame != last; ++frame)
        section.code += (section.code.empty() ? "" : "\n") + frame->name;
    return section;
}

void describeGap(const Query& query, const Gap& gap, Inspection& result) {
    result.title = lit("Idle gap");
    result.subtitle = query.trace.deviceLabel(gap.device);
    std::vector<LaneId> threads;
    for (const LaneId id : query.trace.lanes.ids()) {
        const Lane& lane = query.trace.lanes[id];
        if (lane.role == LaneRole::Thread &&
            query.trace.groups[lane.group].host == query.trace.devices[gap.device].host)
            threads.push_back(id);
    }
    Section causes{lit("By cause")};
    const TimeByCause times = causesOf(query, gap);
    for (std::size_t cause = 0; cause < times.size(); ++cause) {
        if (times.at(cause) > 0)
            addIfKnown(causes, Message::term(causeTitle(kCauses.at(cause))),
                       timeAndShare(query, times.at(cause), gap.range.duration()));
    }
    if (const std::optional<DeviceId> awaited = query.derived<Barriers>().awaitedIn(gap.device, gap.range))
        addIfKnown(causes, lit("Waited for"), query.trace.deviceLabel(*awaited));
    result.sections = {blameSection(query, gap), spanSection(lit("Gap"), gap.range), causes,
                       lanesSection(query, threads, gap.range)};
}

void describeIteration(Query query, const LoopIteration& iteration, Inspection& result) {
    query.selection.iteration = iteration;
    describeSelectedTime(query, {}, result);
    result.title = msg("Iteration {0}", iteration.number);
    result.subtitle =
        iteration.loop.empty() ? lit("of the loops over layers") : msg("of {0}", iteration.loop);
}

Section launchSection(const Trace& trace, EventRef event) {
    const std::vector<Edge> launches = launchesOf(trace, event, 2);
    if (launches.size() != 1) return {};
    const auto nameOf = [&](EventRef of) { return elideMiddle(shortKernelName(trace.typeOf(of).name), 48); };
    const auto& [host, work, end] = launches.front();
    if (const std::optional<DeviceId> sender = trace.groups[trace.lanes[host.lane].group].device;
        sender && trace.lanes[host.lane].role == LaneRole::Ops)
        return {lit("Flow"),
                {{lit("From"), trace.deviceLabel(*sender)},
                 {lit("To"),
                  trace.deviceLabel(trace.groups[trace.lanes[work.lane].group].device.value_or(*sender))}}};
    if (!trace.groups[trace.lanes[work.lane].group].device)
        return {lit("Flow"), {{lit("From"), nameOf(host)}, {lit("To"), nameOf(work)}}};
    return {lit("Launch"),
            {{lit("Host call"), nameOf(host)},
             {lit("Thread"), std::string(trace.lanes[host.lane].name)},
             {lit("Device work"), nameOf(work)},
             {lit("Started after"), formatTime(trace.rangeOf(work).start - trace.rangeOf(host).start)}}};
}

void describeStep(Query query, const Subject& step, Inspection& result) {
    const Device& device = query.trace.devices[static_cast<DeviceId>(step.id)];
    query.selection = {.hosts = {std::string(query.trace.hosts[device.host].name)},
                       .devices = {std::string(device.name)},
                       .steps = {std::stoll(step.name)},
                       .ops = query.selection.ops};
    query.options.perStep = false;  // the step as its bar shows it
    describeSelectedTime(query, {}, result);
    result.title = msg("Step {0}", step.name);
    result.subtitle = query.trace.deviceLabel(static_cast<DeviceId>(step.id));
}

Section callsSection(const Query& query, EventRef call) {
    HostProfile profile(query);
    const FunctionId function = profile.functions.of(query.trace.lanes[call.lane].events.type(call.index));
    const std::vector<HostCalls> all = profile.byFunction(false);
    const auto calls = std::ranges::find(all, function, &HostCalls::function);
    Section section{basisTitle(query)};
    if (calls == all.end()) return section;
    const auto hosts = static_cast<double>(query.basis ? query.basis->hostUnits : 1);
    addIfKnown(section, lit("Device waited"), query.mean(static_cast<double>(calls->self.waited)),
               Unit::Time);
    addIfKnown(section, lit("With callees"), query.mean(static_cast<double>(calls->total.waited)),
               Unit::Time);
    const bool isPerHost = query.basis && query.basis->hostUnits != query.basis->units;
    addIfKnown(section, isPerHost ? lit("Self per host") : lit("Self time"),
               static_cast<double>(calls->self.time) / hosts, Unit::Time);
    addIfKnown(section, isPerHost ? lit("Calls per host") : lit("Calls"),
               static_cast<double>(calls->count) / hosts, Unit::Count);
    return section;
}

void describeSubject(const Query& query, const Focus& focus, Inspection& result) {
    if (const std::optional<Gap> gap = gapOf(focus.subject)) {
        describeGap(query, *gap, result);
        if (focus.subject.type == Subject::Type::Delay) {
            result.title = lit("Late for the others");
            result.sections.erase(result.sections.begin() + 2);  // the device need not be idle
            result.sections[1].title = lit("The others waited");
        }
    } else if (focus.subject.type == Subject::Type::Iteration) {
        describeIteration(query, iterationOf(focus.subject), result);
    } else if (focus.subject.type == Subject::Type::Step) {
        describeStep(query, focus.subject, result);
    } else if (const std::optional<OpId> op = focus.op()) {
        describeOp(withBasis(query), *op, result);
    } else if (!narrowedTo({}, focus.subject).empty()) {
        describeSetOfOps(withBasis(query), focus.subject, result);
    } else if (focus.events.empty() &&
               (query.selection.limitsTime() || focus.subject.type == Subject::Type::Part)) {
        describeSelectedTime(query, focus, result);
    }
}

}  // namespace

Inspection inspect(const Query& query, const Focus& focus, const Timeline* timeline) {
    if (const std::optional<EventRef> event = eventOf(focus.subject)) {
        if (timeline == nullptr) return {};
        Inspection call = inspect(query, Focus::onEvent(*timeline, *event), timeline);
        if (focus.subject.type != Subject::Type::Function) return call;
        call.sections.front().title = lit("Its longest call");
        call.sections.insert(call.sections.begin(), callsSection(withBasis(query), *event));
        return call;
    }
    Inspection result;
    if (focus.events.size() > 1) {
        describeEvents(*timeline, focus.events, result);
        return result;
    }
    const std::optional<EventRef> event =
        focus.events.empty() ? std::nullopt : std::optional(focus.events.front());
    if (event) {
        const Lane& lane = timeline->lane(event->lane);
        result.title = timeline->nameOf(*event);
        if (lane.role == LaneRole::Steps) result.subtitle = "step";
        Section& section =
            result.sections.emplace_back(spanSection(lit("This event"), timeline->rangeOf(*event)));

        addIfKnown(section, lit("Lane"),
                   fmt::format("{}, {}", query.trace.groups[lane.group].name, lane.name));
        const std::optional<OpId> op = timeline->opOf(*event);
        if (op && query.trace.ops[*op].name != result.title)
            addIfKnown(section, lit("Kernel"), elideMiddle(shortKernelName(result.title.text()), 96));
    }
    try {
        describeSubject(query, focus, result);
        if (event && !timeline->isScopeLane(event->lane)) {
            result.sections.insert(
                result.sections.begin() + std::min<std::ptrdiff_t>(3, std::ssize(result.sections)),
                launchSection(query.trace, *event));
            Section stats{lit("Arguments in the file")};
            for (const Argument& each :
                 query.trace.details->arguments(timeline->lane(event->lane), event->index))
                stats.properties.push_back({each.name, each.text()});
            result.sections.push_back(std::move(stats));
        }
    } catch (const FileError& error) {
        result.sections.push_back({lit("Could not read the rest"), {{lit("Cause"), error.message}}});
    }
    std::erase_if(result.sections,
                  [](const Section& section) { return section.properties.empty() && section.code.empty(); });
    return result;
}

}  // namespace ridgeline
