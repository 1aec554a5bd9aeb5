#include "model/session/HostSummary.h"

#include "model/base/Text.h"
#include "model/compare/RunMeans.h"
#include "model/findings/JobFacts.h"
#include "model/findings/Patterns.h"
#include "model/formats/summary/Columns.h"
#include "model/metrics/Efficiency.h"
#include "model/metrics/MemoryPeaks.h"
#include "model/metrics/RoofFit.h"
#include "model/metrics/StepAccount.h"
#include "model/store/Barriers.h"
#include "model/store/JobSize.h"

namespace ridgeline {
namespace {

using Windows = std::vector<DeviceWindow>;

/// Each choice of time that a view or a comparison may sum the ops over, once the other hosts have had their
/// say.
std::vector<Windows> choicesOfTime(const Query& all) {
    std::vector<Query> queries{all};
    for (const ServingStage stage : stagesIn(all.trace)) queries.emplace_back(all).selection.stage = stage;
    std::vector<Windows> choices;
    for (const Query& query : queries) {
        std::vector<Note> ignored;
        choices.push_back(query.windows());
        choices.push_back(headlineWindows(query, ignored));
        for (const Waits waits : {Waits::Small, Waits::Matter, Waits::Unknown})
            choices.push_back(WholeSteps(query, waits).windows);
    }
    std::erase_if(choices, [](const Windows& windows) { return windows.empty(); });
    for (const Windows& windows : std::vector(choices))
        std::ranges::move(byHardware(all, windows), std::back_inserter(choices));
    return choices;
}

std::vector<OpId> opsRunIn(const Query& query) {
    std::vector<OpId> ops;
    for (const OpTotal& total : sumOps(query)) ops.push_back(total.op);
    // An asynchronous transfer goes by its start, which may lie before the capture.
    for (const DeviceWindow& window : query.windows()) {
        const DeviceTransfers& transfers = query.derived<Transfers>().devices[window.device];
        for (const DeviceTransfers::Claim& claim : transfers.claims) ops.push_back(claim.op);
        for (const Flight& flight : transfers.flights) ops.push_back(flight.op);
    }
    std::ranges::sort(ops);
    ops.erase(std::ranges::unique(ops).begin(), ops.end());
    return ops;
}

void writeStep(const Step& step, stored::Step& out) {
    out.set_number(step.number);
    out.set_start(step.range.start);
    out.set_duration(step.range.duration());
    out.set_is_partial(step.isPartial);
    if (step.wait) out.set_wait(std::min(*step.wait, step.range.duration()));
    if (step.batch.stage) out.set_stage(static_cast<std::uint32_t>(*step.batch.stage));
    out.set_requests(step.batch.requests);
    out.set_tokens(step.batch.tokens);
}

class HostSummarizer {
public:
    HostSummarizer(const Trace& trace, HostId host, const Task& task)
        : query_{trace, {.hosts = {std::string(trace.hosts[host].name)}}, {}, task},
          host_(host),
          devices_(trace.devicesByHost()[host]),
          catalog_(trace, opsRunIn(query_), devices_) {}

    std::string write(const HostSource& source) && {
        summary::addBlob(catalog_.stored, out_, blobs_);
        describeHost(source);
        const std::vector<Windows> choices = choicesOfTime(query_);
        for (const DeviceId device : devices_) addDevice(device, choices);
        for (const Windows& windows : choices) addCut(windows);
        addForComparison();
        addPeaks();
        stored::Index index;
        *index.add_hosts() = std::move(out_);
        return summary::headOfFile(index) + blobs_;
    }

private:
    void describeHost(const HostSource& source) {
        const Host& host = trace_.hosts[host_];
        out_.set_name(std::string(host.name));
        for (const std::string& file : source.files) out_.add_files(file);
        out_.set_folder(source.folder);
        out_.set_fingerprint(source.fingerprint);
        if (source.rank) out_.set_rank(*source.rank);
        if (trace_.worldSize) out_.set_world_size(*trace_.worldSize);
        if (trace_.origin) {
            out_.set_origin_seconds(static_cast<std::int64_t>(*trace_.origin / kSecond));
            out_.set_origin_ps(static_cast<std::int64_t>(*trace_.origin % kSecond));
        }
        out_.set_start(trace_.span.start);
        out_.set_end(trace_.span.end);
        for (const Lane& lane : trace_.lanes) {
            if (trace_.groups[lane.group].host == host_)
                out_.set_events(out_.events() + lane.eventsInFile.value_or(0));
        }
        out_.set_is_aligned(host.clockOffset == 0);
        if (const std::optional<Picoseconds> start = recordingStarts(trace_)[host_])
            out_.set_threads_start(*start);
        if (host.matrixUnitPercent) out_.set_matrix_unit_pct(*host.matrixUnitPercent);
        out_.set_range_library(std::string(trace_.rangeLibrary));
        const Windows windows = query_.windows();
        for (const std::string_view fact :
             findings::JobFacts(trace_, windows.empty() ? nullptr : &trace_.devices[windows.front().device])
                 .ofEvents())
            out_.add_facts(std::string(fact));
        if (trace_.hasTransitTimes()) out_.add_facts("transit");
        for (const Note& note : trace_.notes) {
            // These are about the hosts that were read with it.
            if (isWordIn(note.code, "missing_ranks other_hosts_unread several_runs")) continue;
            stored::Note& kept = *out_.add_notes();
            kept.set_code(std::string(note.code));
            kept.set_text(note.message());
            kept.set_is_warning(note.level == Level::Warning);
            kept.set_is_placed(note.isPlaced);
        }
    }

    void addDevice(DeviceId id, const std::vector<Windows>& choices) {
        const Device& device = trace_.devices[id];
        stored::Device& out = *out_.add_devices();
        out.set_name(std::string(device.name));
        out.set_model(std::string(device.model));
        out.set_has_op_lanes(!device.opLanes.empty());
        if (device.window) summary::writeSpans({&*device.window, 1}, *out.mutable_window());
        summary::writeSpans(device.unrecorded, *out.mutable_unrecorded());
        summary::writeSpans(device.excerpted, *out.mutable_excerpted());
        for (const Step& step : device.steps) writeStep(step, *out.add_steps());
        out.set_step_origin(static_cast<std::uint32_t>(device.stepOrigin));
        out.set_has_jobs_step_numbers(device.hasJobsStepNumbers);
        out.set_micro_batches(device.microBatches);
        out.set_lost_launches(device.lostLaunches);
        if (device.cutOffAt) out.set_cut_off_at(*device.cutOffAt);
        out.set_pipeline_stages(std::string(device.pipelineStages));
        out.set_work_time(workTimeOf(trace_, id));
        summary::writeSpans(query_.derived<Barriers>().devices[id].atBarrier.spans(),
                            *out.mutable_barriers());
        for (const auto share : kUnitShares) {
            if (!device.readouts.empty()) out.add_unit_use((device.measured.*share).value_or(-1));
        }
        for (const UntimedExecutions& each : device.untimed) {
            stored::Untimed& untimed = *out.add_untimed();
            untimed.set_op(catalog_.places[each.op]);
            untimed.set_count(each.count);
            untimed.set_total(each.total);
            untimed.set_self(std::clamp<Picoseconds>(each.self, 0, each.total));
        }
        const std::vector<Picoseconds> instants = instantsOf(id, choices);
        Windows between;
        for (std::size_t index = 0; index < instants.size(); ++index) {
            out.add_instants(instants[index] - (index > 0 ? instants[index - 1] : 0));
            if (index > 0) between.push_back({id, {{instants[index - 1], instants[index]}}});
        }
        for (const Budget& budget : budgetsOf(query_, between)) {
            for (const Part part : std::span(kParts).first(SixTimes().size())) out.add_budgets(budget[part]);
        }
        out.set_flights(
            summary::writeFlights(trace_, query_.derived<Transfers>().devices[id], instants, catalog_)
                .SerializeAsString());
    }

    /// Where any step or choice of time begins or ends.
    std::vector<Picoseconds> instantsOf(DeviceId device, const std::vector<Windows>& choices) const {
        std::set<Picoseconds> instants;
        for (const Step& step : trace_.devices[device].steps)
            instants.insert({step.range.start, step.range.end - step.wait.value_or(0), step.range.end});
        for (const Windows& windows : choices) {
            const auto own = std::ranges::find(windows, device, &DeviceWindow::device);
            if (own == windows.end()) continue;
            for (const TimeRange range : own->ranges) instants.insert({range.start, range.end});
        }
        return {instants.begin(), instants.end()};
    }

    void addCut(const Windows& windows) {
        const std::uint64_t key = summary::keyOf(windows, devices_.front(), 0);
        if (std::ranges::count(out_.cuts(), key, &stored::Cut::key) > 0) return;
        stored::Cut& cut = *out_.add_cuts();
        cut.set_key(key);
        const Summaries::Ops ops{opSumsIn(query_, windows),
                                 ownTimesIn(query_, windows),
                                 {findings::timeInFusibleChains(query_, windows),
                                  findings::timeInUnfusedAttention(query_, windows),
                                  findings::timeLostToOverlap(query_, windows)}};
        cut.set_ops(summary::addBlob(summary::writeOpSums(ops, catalog_), out_, blobs_));
        const Idleness idleness = idlenessIn(query_, windows);
        cut.mutable_idle()->Add(idleness.times.begin(), idleness.times.end());
        cut.set_gap_count(idleness.count);
        cut.set_gaps(summary::addBlob(storedGaps(idleness.longest), out_, blobs_));
        const ClockedTime clocked = clockedTimeOf(query_, windows);
        cut.set_clocked(clocked.measured);
        cut.set_clocked_at_nominal(clocked.nominal);
    }

    stored::Gaps storedGaps(std::span<const ExplainedGap> longest) const {
        stored::Gaps gaps;
        std::map<std::string_view, std::uint32_t> places;
        for (const ExplainedGap& each : longest) {
            stored::Gap& gap = *gaps.add_longest();
            gap.set_device(
                static_cast<std::uint32_t>(std::ranges::find(devices_, each.gap.device) - devices_.begin()));
            gap.set_start(each.gap.range.start);
            gap.mutable_causes()->Add(each.times.begin(), each.times.end());
            if (each.next) gap.set_next(catalog_.places[*each.next]);
            const auto [place, isNew] = places.try_emplace(each.hostEvent, places.size());
            if (isNew) gaps.add_host_events(std::string(each.hostEvent));
            gap.set_host_event(place->second);
            gap.set_is_set_up(findings::isSetUp(query_, each.gap));
        }
        return gaps;
    }

    void addForComparison() {
        const WholeSteps whole(query_, Waits::Small);
        for (const auto& [number, windows] : sampledStepsOf(whole)) {
            const IdVector<OpId, OpSums> sums = opSumsIn(query_, windows);
            stored::Column times;
            for (const OpId op : catalog_.ops) times.add_values(sums[op].total - sums[op].covered);
            stored::StepTimes& step = *out_.add_step_times();
            step.set_step(number);
            step.set_self_times(summary::addBlob(times, out_, blobs_));
        }
        if (whole.windows.empty()) return;
        stored::Column order;
        for (const OpId op : orderOfOps(query_, whole.windows.front())) order.add_values(catalog_.places[op]);
        out_.set_op_order(summary::addBlob(order, out_, blobs_));
    }

    void addPeaks() {
        if (const std::optional<double> planned = plannedPeakOf(query_)) out_.set_planned_peak(*planned);
        for (const HeapPeak& peak : heapPeaksOf(query_)) {
            const AllocatorEvent& state = peak.state;
            stored::AllocatorPeak& out = *out_.add_peaks();
            out.set_allocator(state.allocator);
            out.set_is_on_host(state.isOnHost);
            if (state.deviceOrdinal) out.set_device_ordinal(*state.deviceOrdinal);
            out.set_time(peak.allocator->changes[peak.change].time);
            out.set_allocated(state.allocated);
            out.set_stack(state.stack);
            if (state.pool) out.set_pool(*state.pool);
            if (peak.capacity) out.set_capacity(*peak.capacity);
            if (state.fragmentation) out.set_fragmentation(*state.fragmentation);
        }
    }

    Query query_;
    const Trace& trace_ = query_.trace;
    HostId host_;
    std::vector<DeviceId> devices_;
    summary::Catalog catalog_;
    stored::Host out_;
    std::string blobs_;
};

}  // namespace

std::string summaryOf(const Trace& trace, HostId host, const HostSource& source, const Task& task) {
    return HostSummarizer(trace, host, task).write(source);
}

std::string summaryOfLostHost(const HostSource& source, const std::string& cause) {
    stored::Index index;
    stored::Host& host = *index.add_hosts();
    host.set_is_lost(true);
    host.set_fingerprint(source.fingerprint);
    for (const std::string& file : source.files) host.add_files(file);
    host.add_notes()->set_text(cause);
    return summary::headOfFile(index);
}

}  // namespace ridgeline
