#include "model/ingest/TraceBuilder.h"

#include "model/base/Error.h"
#include "model/ingest/ClockAlignment.h"
#include "model/ingest/Losses.h"

namespace ridgeline {
namespace {

HostClocks clocksOf(const Trace& trace, const std::map<HostId, WideTime>& origins) {
    std::map<HostId, std::optional<TimeRange>> spans;
    for (const LaneGroup& group : trace.groups) {
        for (const LaneId lane : group.lanes) {
            if (const std::optional<TimeRange> own = trace.lanes[lane].events.span())
                extend(spans[group.host], *own);
        }
        for (const Counter& counter : group.counters) extend(spans[group.host], counter.span());
    }
    HostClocks clocks;
    for (const auto& [host, origin] : origins) {
        if (spans[host]) clocks[host] = {origin, *spans[host]};
    }
    return clocks;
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
    moveToCommonAxis(trace, clocksOf(trace, origins_));
    trace.sortFlows();
    trace.details = std::move(details_);
}

}  // namespace ridgeline
