#include "model/store/JobSize.h"

#include "model/store/OpSignature.h"

namespace ridgeline {
namespace {

/// A device that only copies, or gets the odd stray kernel, is not one of the job's.
std::int64_t workingDevices(const Trace& trace, const Task& task) {
    std::vector<double> times;
    for (const DeviceId id : trace.devices.ids()) {
        task.throwIfCancelled();
        if (trace.devices[id].window) times.push_back(workTimeOf(trace, id));
    }
    const double most = times.empty() ? 0 : std::ranges::max(times);
    return std::ranges::count_if(times, [most](double time) { return time >= most / 50; });
}

}  // namespace

JobSize::JobSize(const Trace& trace, const Task& task) : captured(workingDevices(trace, task)) {
    constexpr std::int64_t kMost = 1 << 24;
    std::int64_t most = std::clamp<std::int64_t>(trace.worldSize.value_or(0), 0, kMost) *
                        std::max<std::int64_t>(1, captured / std::ssize(trace.hosts));
    for (const Op& op : trace.ops) {
        if (op.kind != Kind::Communication) continue;
        task.throwIfCancelled();
        communicates = true;
        const std::optional<hlo::Signature> signature = collectiveSignatureOf(trace, op);
        if (signature && signature->groups)
            most = std::max(most, std::min(signature->groups->size, kMost) *
                                      std::clamp<std::int64_t>(signature->groups->count, 1, kMost));
    }
    lacksHosts = std::ranges::any_of(trace.notes, [](const Note& note) {
        return note.loss() == Loss::Hosts || note.code == "other_hosts_unread" ||
               note.code == "parts_left_out";
    });
    // Groups may be of a part of the job, such as one slice.
    if (most > captured || (most == captured && !lacksHosts)) stated = most;
}

double workTimeOf(const Trace& trace, DeviceId device) {
    if (trace.summaries) return trace.summaries->workTimes[device];
    double time = 0;
    for (const LaneId lane : trace.devices[device].opLanes) {
        const Events& events = trace.lanes[lane].events;
        for (EventIndex index = 0; index < events.size(); ++index) {
            const std::optional<OpId> op = trace.types[events.type(index)].op;
            if (op && trace.ops[*op].role != OpRole::EngineCopy)
                time += static_cast<double>(events.duration(index));
        }
    }
    return time;
}

}  // namespace ridgeline
