#include "model/ingest/TraceBuilder.h"

#include "model/base/Error.h"
#include "model/ingest/ClockAlignment.h"
#include "model/ingest/Losses.h"

namespace ridgeline {
namespace {

std::optional<TimeRange> spanOfHost(const Trace& trace, HostId host) {
    std::optional<TimeRange> span;
    for (const LaneGroup& group : trace.groups) {
        if (group.host != host) continue;
        for (const LaneId lane : group.lanes) {
            if (const std::optional<TimeRange> own = trace.lanes[lane].events.span()) extend(span, *own);
        }
        for (const Counter& counter : group.counters) extend(span, counter.span());
    }
    return span;
}

/// `origins` has, for each host with times, what its clock read at their zero.
void moveToCommonAxis(Trace& trace, const std::map<HostId, WideTime>& origins) {
    constexpr Picoseconds kDay = 86'400 * kSecond;
    std::map<HostId, TimeRange> spans;
    std::optional<WideTime> earliest;
    for (const auto& [host, origin] : origins) {
        const std::optional<TimeRange> span = spanOfHost(trace, host);
        if (!span) continue;
        spans[host] = *span;
        earliest = std::min(earliest.value_or(origin + span->start), origin + span->start);
    }
    std::vector<std::string> unplaced;
    std::optional<TimeRange> common;
    for (const auto& [host, span] : spans) {
        const WideTime late = origins.at(host) + span.start - *earliest;
        const Picoseconds start = late < kDay ? static_cast<Picoseconds>(late) : 0;
        if (late >= kDay) unplaced.emplace_back(trace.hosts[host].name);
        shiftHost(trace, host, start - span.start);
        const TimeRange placed{start, start + span.duration()};
        common = common.value_or(placed).intersection(placed);
    }
    if (!unplaced.empty()) {
        trace.notes.push_back(
            Note("hosts_not_aligned", msg("These began over a day after the others, so they are drawn from "
                                          "zero and may not belong to one run: {0}.",
                                          listBriefly(unplaced))));
    } else if (common && common->duration() < -kSecond / 4) {
        trace.notes.push_back(
            Note("hosts_not_aligned",
                 msg("These files are shown as the hosts of one run, but they do not cover the same time. If "
                     "they are separate runs, open or compare them one by one.")));
    }
}

std::uint64_t sizeOfEvents(std::span<const HostFiles> hosts) {
    std::uint64_t size = 0;
    for (const HostFiles& host : hosts) {
        for (const auto& [file, head] : host.files)
            size += head.content == Content::TraceJson ? file.size() : 0;
    }
    return size;
}

}  // namespace

TraceBuilder::TraceBuilder(Trace& into, const Task& running, std::span<const HostFiles> hosts)
    : trace(into),
      task(running),
      hostCount_(hosts.size()),
      progress_(running, Stage::Reading, sizeOfEvents(hosts)) {}

void TraceBuilder::prepare(HostFiles& host) {
    std::vector<json::NumberedFile> slices;
    for (auto& [file, head] : host.files) {
        host.sources.push_back(details_->add(std::move(file)));
        if (head.content == Content::TraceJson) slices.push_back(host.sources.back());
    }
    if (slices.empty()) return;
    try {
        host.events = json::readTraceFile(slices, progress_);
        trace.notes.insert(trace.notes.end(), host.events->notes.begin(), host.events->notes.end());
    } catch (const FileError& error) {
        if (slices.size() == host.files.size()) throw;
        trace.notes.push_back(unreadableFileNote(error.message));
    }
}

HostBuilder TraceBuilder::addHost(const HostFiles& host, std::string_view name) {
    const HostBuilder added{
        trace, *details_, ids_, task,
        trace.hosts.add({trace.strings.intern(name.empty() ? host.name : name), host.path})};
    if (host.events) std::ranges::for_each(host.events->holes, [&](Extent hole) { added.addHole(hole); });
    return added;
}

void TraceBuilder::finish() {
    moveToCommonAxis(trace, origins_);
    trace.sortFlows();
    trace.details = std::move(details_);
}

}  // namespace ridgeline
