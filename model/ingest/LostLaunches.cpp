#include "model/ingest/LostLaunches.h"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <set>

#include "model/base/Coverage.h"
#include "model/base/Gather.h"
#include "model/base/ParallelSort.h"
#include "model/base/Text.h"
#include "model/base/Units.h"
#include "model/ingest/Steps.h"

namespace ridgeline {
namespace {

struct TimedCall {
    TimeRange range;
    LaneId lane{};
    LaunchCall kind = LaunchCall::None;
    std::optional<DeviceId> device;
};

/// A launch whose work is there.
struct Answered {
    TimeRange call;
    LaneId thread{};
    DeviceId device{};
    const Edge* launch = nullptr;
};

Picoseconds callStart(const Answered& answered) {
    return answered.call.start;
}

/// On any thread, since autograd launches from its own. Where the profiler saw only one end of a capture, it
/// reaches no further than its thread's next launch that ran.
void dropCaptured(std::vector<TimedCall>& calls, std::span<const Answered> answered) {
    constexpr Picoseconds kFar = Picoseconds{1} << 61;
    const auto ranNear = [&](const TimedCall& call, auto launches, Picoseconds otherwise) {
        const auto found = std::ranges::find(launches, call.lane, &Answered::thread);
        return found == launches.end() ? otherwise : found->call.start;
    };
    const auto placeOf = [&](const TimedCall& call) {
        return std::ranges::lower_bound(answered, call.range.start, {}, callStart) - answered.begin();
    };
    std::vector<TimeRange> capturing;
    std::vector<const TimedCall*> begun;
    for (const TimedCall& call : calls) {
        if (call.kind == LaunchCall::Captures) capturing.push_back(call.range);
        if (call.kind == LaunchCall::BeginsCapture) begun.push_back(&call);
        if (call.kind != LaunchCall::EndsCapture) continue;
        capturing.push_back({begun.empty()
                                 ? ranNear(call, std::views::reverse(answered.first(placeOf(call))), -kFar)
                                 : begun.back()->range.start,
                             call.range.end});
        if (!begun.empty()) begun.pop_back();
    }
    for (const TimedCall* call : begun)
        capturing.push_back({call->range.start, ranNear(*call, answered.subspan(placeOf(*call)), kFar)});
    const Coverage captured = Coverage::of(std::move(capturing));
    std::erase_if(calls, [&](const TimedCall& call) {
        return call.kind >= LaunchCall::BeginsCapture ||
               captured.within({call.range.start, call.range.start + 1}) > 0;
    });
}

/// One device's work, in the order in which it was launched.
class DeviceLosses {
public:
    DeviceLosses(const Trace& trace, Device& device, std::span<const Answered> launches,
                 std::span<const Step> markers, Picoseconds hostEnd)
        : trace_(trace), device_(device), launches_(launches), markers_(markers), hostEnd_(hostEnd) {}

    void mark(std::span<const TimedCall> calls) {
        findUnlinkedWork();
        for (const Answered& each : launches_) lead_ = std::max(lead_, each.call.start - workStart(each));
        std::optional<Picoseconds> cutFrom;
        std::vector<std::pair<Picoseconds, Picoseconds>> lost;  // when launched, and when it would have begun
        while (!calls.empty()) {
            const Answered* next = launchAfter(calls.front().range.start);
            const auto precedesNext = [&](const TimedCall& call) {
                return next == nullptr || call.range.start < next->call.start;
            };
            const auto count =
                static_cast<std::size_t>(std::ranges::partition_point(calls, precedesNext) - calls.begin());
            for (const TimedCall& call : unexplained(calls.first(count), next)) {
                const TimeRange time = timeOf(call, next);
                add(call, time);
                lost.emplace_back(call.range.start, time.start);
                const Step* marker = stepAt(markers_, call.range.start);
                // The end cuts each stream at another launch.
                if (next == nullptr && !cutFrom)
                    cutFrom = marker != nullptr ? marker->range.start : call.range.start;
            }
            calls = calls.subspan(count);
        }
        for (const auto& [launched, start] : lost) {
            if (cutFrom && launched >= cutFrom)
                device_.cutOffAt = std::min(device_.cutOffAt.value_or(start), start);
        }
    }

private:
    Picoseconds workStart(const Answered& answered) const {
        return trace_.rangeOf(answered.launch->to).start;
    }

    const Answered* launchAfter(Picoseconds time) const {
        const auto next = std::ranges::upper_bound(launches_, time, {}, callStart);
        return next == launches_.end() ? nullptr : &*next;
    }

    void findUnlinkedWork() {
        std::map<LaneId, std::vector<bool>> linked;
        for (const LaneId lane : device_.opLanes) linked[lane].resize(trace_.lanes[lane].events.size());
        for (const Edge& launch : device_.launches) {
            if (const auto lane = linked.find(launch.to.lane); lane != linked.end())
                lane->second[launch.to.index] = true;
        }
        for (const auto& [lane, isLinked] : linked) {
            const Events& events = trace_.lanes[lane].events;
            // What runs before a stream's first linked work was launched before the capture began.
            bool isBacklog = !launches_.empty();
            for (EventIndex index = 0; index < events.size(); ++index) {
                const std::optional<OpId> op = trace_.types[events.type(index)].op;
                isBacklog &= !isLinked[index];
                if (isLinked[index] || !op || trace_.ops[*op].role == OpRole::EngineCopy) continue;
                unlinked_.push_back(events.start(index));
                if (!isBacklog) unlinkedInTurn_.push_back(events.start(index));
            }
        }
        std::ranges::sort(unlinked_);
        std::ranges::sort(unlinkedInTurn_);
    }

    /// Work that is there without its link, and ran where theirs should have, accounts for as many calls.
    std::span<const TimedCall> unexplained(std::span<const TimedCall> calls, const Answered* next) const {
        if (calls.front().kind == LaunchCall::Collective) return calls;
        // A graph's kernels may have streams of their own.
        const std::vector<Picoseconds>& work =
            calls.front().kind == LaunchCall::Graph ? unlinked_ : unlinkedInTurn_;
        const auto first = std::ranges::lower_bound(work, timeOf(calls.front(), next).start);
        const auto last =
            next == nullptr ? work.end() : std::ranges::lower_bound(first, work.end(), workStart(*next));
        return calls.subspan(std::min<std::size_t>(calls.size(), last - first));
    }

    /// After the work before it on the next one's stream, and before that next one.
    TimeRange timeOf(const TimedCall& call, const Answered* next) const {
        constexpr std::ptrdiff_t kLookBack = 64;
        const Step* marker = stepAt(markers_, call.range.start);
        Picoseconds from = call.range.start - lead_;
        const auto after = std::ranges::upper_bound(launches_, call.range.start, {}, callStart);
        for (auto before = after; before != launches_.begin() && after - before < kLookBack;) {
            --before;
            if (next != nullptr && before->launch->to.lane != next->launch->to.lane) continue;
            from = std::max(from, before->launch->end);
            break;
        }
        // A collective has a stream of its own, so any later pause in its step may be the wait for it.
        if (call.kind == LaunchCall::Collective)
            next = marker != nullptr ? launchAfter(marker->range.end) : nullptr;
        if (next != nullptr) return {std::min(from, workStart(*next) - 1), workStart(*next)};
        return {from, std::max(from + 1, marker != nullptr ? marker->range.end : hostEnd_)};
    }

    void add(const TimedCall& call, TimeRange time) {
        // A collective's call holds that of its kernel.
        if (call.range.start >= countedUntil_) ++device_.lostLaunches;
        countedUntil_ = std::max(countedUntil_, call.range.end);
        std::vector<TimeRange>& lost = device_.unrecorded;
        if (lost.empty() || lost.back().start > time.start || lost.back().end < time.end)
            lost.push_back(time);

        const Step* marker = stepAt(markers_, call.range.start);
        if (marker == nullptr || std::exchange(lastMarker_, marker) == marker ||
            device_.stepOrigin != StepOrigin::HostMarker)
            return;
        const auto step = std::ranges::find(device_.steps, marker->number, &Step::number);
        if (step != device_.steps.end()) {
            step->range = {std::min(step->range.start, time.start),
                           std::max(step->range.end, time.start + 1)};
        } else if (time.start < marker->range.end) {
            device_.steps.emplace_back(*marker).range.start = time.start;
        }
    }

    const Trace& trace_;
    Device& device_;
    std::span<const Answered> launches_;
    std::span<const Step> markers_;
    Picoseconds hostEnd_;
    Picoseconds lead_ = 0;  ///< how far its clock is seen to be behind the host's
    std::vector<Picoseconds> unlinked_;
    std::vector<Picoseconds> unlinkedInTurn_;
    const Step* lastMarker_ = nullptr;
    Picoseconds countedUntil_ = std::numeric_limits<Picoseconds>::min();
};

class HostLosses {
public:
    HostLosses(Trace& trace, HostId host, std::span<const Step> markers) : trace_(trace), markers_(markers) {
        for (const DeviceId id : trace.devices.ids()) {
            const Device& device = trace.devices[id];
            if (device.host != host || device.is(DeviceKind::Cpu)) continue;
            devices_.push_back(id);
            const std::size_t before = growBy(answered_, device.launches.size());
            parallelChunks(device.launches.size(), 1 << 15, [&](std::size_t first, std::size_t last) {
                for (std::size_t index = first; index < last; ++index) {
                    const Edge& launch = device.launches[index];
                    answered_[before + index] = {trace.rangeOf(launch.from), launch.from.lane, id, &launch};
                }
            });
        }
        parallelSort(std::span(answered_), {}, [](const Answered& each) {
            return std::tuple(each.call.start, each.device, each.launch);
        });
        for (const LaneGroup& group : trace.groups) {
            if (group.host != host) continue;
            for (const LaneId lane : group.lanes) {
                if (trace.lanes[lane].role != LaneRole::Thread) continue;
                if (const auto span = trace.lanes[lane].events.span())
                    hostEnd_ = std::max(hostEnd_, span->end);
            }
        }
    }

    void mark(std::vector<TimedCall> calls) {
        std::map<LaneId, std::vector<const Answered*>> byThread;
        for (const Answered& each : answered_) byThread[each.thread].push_back(&each);
        dropCaptured(calls, answered_);
        dropCollectivesThatRan(calls);
        std::map<DeviceId, std::vector<TimedCall>> byDevice;
        for (const TimedCall& call : calls) {
            for (const DeviceId device : devicesOf(call, byThread[call.lane]))
                byDevice[device].push_back(call);
        }
        for (const auto& [device, own] : byDevice) {
            std::vector<Answered> launches;
            std::ranges::copy_if(answered_, std::back_inserter(launches),
                                 [id = device](const Answered& each) { return each.device == id; });
            DeviceLosses(trace_, trace_.devices[device], launches, markers_, hostEnd_).mark(own);
        }
    }

private:
    bool communicates(EventRef event) const {
        const std::optional<OpId> op = trace_.typeOf(event).op;
        return op && trace_.ops[*op].kind == Kind::Communication;
    }

    /// Collectives may be empty, or be launched together by a later call. So they are lost only where their
    /// step has none at all.
    void dropCollectivesThatRan(std::vector<TimedCall>& calls) const {
        if (std::ranges::count(calls, LaunchCall::Collective, &TimedCall::kind) == 0) return;
        std::int64_t all = 0;
        for (const DeviceId device : devices_) {
            for (const LaneId lane : trace_.devices[device].opLanes) {
                for (EventIndex index = 0; index < trace_.lanes[lane].events.size(); ++index)
                    all += communicates({lane, index}) ? 1 : 0;
            }
        }
        std::int64_t linked = 0;
        std::set<const Step*> served;
        for (const Answered& each : answered_) {
            if (!communicates(each.launch->to)) continue;
            ++linked;
            served.insert(stepAt(markers_, each.call.start));
        }
        std::erase_if(calls, [&](const TimedCall& call) {
            const Step* marker = stepAt(markers_, call.range.start);
            return call.kind == LaunchCall::Collective && all > 0 &&
                   (marker == nullptr || linked < all || served.contains(marker));
        });
    }

    /// Those that its thread launched on just before and after. None if it lies in or around a launch that
    /// was answered, as the runtime's call does with the driver's.
    std::set<DeviceId> devicesOf(const TimedCall& call, std::span<const Answered* const> ofThread) const {
        std::set<DeviceId> found;
        const auto next = std::ranges::lower_bound(ofThread, call.range.start, {},
                                                   [](const Answered* each) { return each->call.start; });
        const auto holds = [](TimeRange outer, TimeRange inner) {
            return inner.end <= outer.end && inner.start < outer.end;
        };
        if (next != ofThread.end() && holds(call.range, (*next)->call)) return {};
        if (next != ofThread.begin() && holds((*std::prev(next))->call, call.range)) return {};
        if (call.device) return {*call.device};
        constexpr std::ptrdiff_t kNear = 16;  // a thread may serve its devices in turn
        for (const Answered* near : std::span(next - std::min(kNear, next - ofThread.begin()),
                                              next + std::min(kNear, ofThread.end() - next)))
            found.insert(near->device);
        if (!found.empty()) return found;
        std::ranges::copy_if(devices_, std::inserter(found, found.end()),
                             [&](DeviceId id) { return !trace_.devices[id].opLanes.empty(); });
        return found.empty() && !devices_.empty() ? std::set{devices_.front()} : found;
    }

    Trace& trace_;
    std::span<const Step> markers_;
    std::vector<DeviceId> devices_;
    BulkVector<Answered> answered_;
    Picoseconds hostEnd_ = std::numeric_limits<Picoseconds>::min();
};

void noteWorkBeforeLaunch(Trace& trace) {
    constexpr Picoseconds kRounding = 2 * kMicrosecond;
    constexpr std::size_t kMostLooked = 1 << 16;  // a clock that is off is so for many in a row
    std::vector<std::string> early;
    Picoseconds most = 0;
    for (const DeviceId id : trace.devices.ids()) {
        // A TPU's programs are stretched to the capture's start, and a CPU has only one clock.
        const Device& device = trace.devices[id];
        if (device.is(DeviceKind::Tpu) || device.is(DeviceKind::Cpu)) continue;
        Picoseconds lead = 0;
        for (std::size_t index = 0; index < device.launches.size();
             index += 1 + (device.launches.size() / kMostLooked))
            lead = std::max(lead, trace.rangeOf(device.launches[index].from).start -
                                      trace.rangeOf(device.launches[index].to).start);
        if (lead > kRounding) early.push_back(trace.deviceLabel(id));
        most = std::max(most, lead);
    }
    if (early.empty()) return;
    trace.notes.push_back(
        Note("work_before_launch",
             msg("Kernels begin up to {1} before their launches on {0}, so its clock and the host's "
                 "disagree. The kernels' lengths hold; the causes of idle gaps may not.",
                 listBriefly(early), formatTime(most))));
}

}  // namespace

LaunchCall launchCallNamed(std::string_view name) {
    // XLA has cuDNN record its graphs here, before the command buffer's own span.
    if (name == "Thunks::Initialize") return LaunchCall::Captures;
    if (name.starts_with("command_buffer::"))
        return containsAny(name, {"update", "initialize", "record"}) ? LaunchCall::Captures
                                                                     : LaunchCall::None;
    if (containsAny(name, {"BeginCapture", "CaptureBegin"})) return LaunchCall::BeginsCapture;
    if (containsAny(name, {"EndCapture", "CaptureEnd"})) return LaunchCall::EndsCapture;
    if (containsAny(name, {"GraphLaunch", "aclmdlRIExecute"})) return LaunchCall::Graph;
    return containsAny(name, {"LaunchKernel", "LaunchCooperativeKernel", "EnqueueKernelLaunch"}) ||
                   isWordIn(name, "Node@launch cudaLaunch hipLaunchByPtr")
               ? LaunchCall::Kernel
               : LaunchCall::None;
}

void markLostLaunches(Trace& trace, HostId host, std::vector<UnansweredCall> calls,
                      std::span<const Step> markers) {
    std::vector<TimedCall> timed;
    timed.reserve(calls.size());
    for (const UnansweredCall& call : std::exchange(calls, {}))
        timed.push_back({trace.rangeOf(call.event), call.event.lane, call.kind, call.device});
    std::ranges::sort(timed, {}, [](const TimedCall& call) { return call.range.start; });

    if (!timed.empty()) HostLosses(trace, host, markers).mark(std::move(timed));
}

void noteLaunchFaults(Trace& trace) {
    std::vector<std::string> devices;
    std::int64_t lost = 0;
    bool isPlaced = true;
    for (const DeviceId id : trace.devices.ids()) {
        const Device& device = trace.devices[id];
        if (device.lostLaunches == 0) continue;
        devices.push_back(trace.deviceLabel(id));
        lost += device.lostLaunches;
        isPlaced &= device.window.has_value();
    }
    if (lost > 0 && !hasNote(trace.notes, "excerpt")) {
        trace.notes.push_back(
            Note("dropped_events",
                 msg("Kernels, graph replays or collectives that were launched on {0} are missing ({1}). "
                     "Their time is unrecorded, and their steps are partial. Warm the profiler up, wait for "
                     "the device before it stops, or capture fewer steps.",
                     listBriefly(devices), formatCount(lost)))
                .placed(isPlaced));
    }

    noteWorkBeforeLaunch(trace);
}

}  // namespace ridgeline
