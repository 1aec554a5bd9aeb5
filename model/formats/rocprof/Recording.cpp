#include "model/formats/rocprof/Recording.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/pytorch/Ranges.h"
#include "model/ml/Semantics.h"

namespace ridgeline::rocprof {
namespace {

json::TraceWriter::Args argsOf(const Record& record) {
    if (record.correlation == 0) return {};
    return {{"correlation", std::to_string(record.correlation)}};
}

std::string_view categoryOf(std::string_view domain) {
    if (domain.starts_with("HIP_RUNTIME")) return "hip_runtime";
    return domain.starts_with("HSA") ? "hsa_driver" : "library";
}

}  // namespace

// A job may have hundreds of streams, which run in the order of a few queues.
void Recording::add(const Dispatch& dispatch) {
    const std::string gpu = std::to_string(gpuOf(dispatch.agent));
    json::TraceWriter::Args args = argsOf(dispatch);
    args.emplace_back("device", gpu);
    if (dispatch.stream) args.emplace_back("HIP stream", std::to_string(*dispatch.stream));
    if (std::ranges::min(dispatch.workgroup) > 0) {
        std::array<std::int64_t, 3> blocks{};
        std::ranges::transform(dispatch.grid, dispatch.workgroup, blocks.begin(),
                               [](std::int64_t items, std::int64_t size) {
                                   return (items / size) + (items % size != 0 ? 1 : 0);
                               });
        args.emplace_back("grid", fmt::format("{}", fmt::join(blocks, ",")));
        args.emplace_back("block", fmt::format("{}", fmt::join(dispatch.workgroup, ",")));
        args.emplace_back("shared memory", std::to_string(dispatch.sharedBytes));
    }
    if (dispatch.registers > 0) args.emplace_back("registers per thread", std::to_string(dispatch.registers));
    if (const auto found = counters_.find(dispatch.id); found != counters_.end()) {
        std::map<std::string, double>& counters = found->second;
        for (const auto& [name, value] : counters) args.emplace_back(name, fmt::to_string(value));
        if (counters.contains("FETCH_SIZE") && counters.contains("WRITE_SIZE"))
            args.emplace_back(
                "bytes", fmt::format("{:.0f}", 1024 * (counters["FETCH_SIZE"] + counters["WRITE_SIZE"])));
    }
    std::string_view name = dispatch.name;
    if (name.ends_with(".kd")) name.remove_suffix(3);
    writer_.add(
        {"GPU " + gpu, fmt::format("Queue {}", dispatch.queue)},
        {name.empty() ? "(unnamed kernel)" : name, "kernel", dispatch.start, dispatch.end, std::move(args)});
    counted_.erase(dispatch.id);
}

void Recording::add(const Copy& copy) {
    const bool leaves = contains(copy.direction, "DEVICE_TO");
    const bool arrives = copy.direction.ends_with("TO_DEVICE");
    if (!leaves && !arrives) return;
    const std::string gpu = std::to_string(gpuOf(leaves ? copy.from : copy.to));
    json::TraceWriter::Args args = argsOf(copy);
    args.emplace_back("device", gpu);
    if (copy.bytes > 0) args.emplace_back("bytes", std::to_string(copy.bytes));
    const char* name = leaves && arrives ? (copy.from == copy.to ? "Memcpy DtoD" : "Memcpy PtoP")
                                         : (leaves ? "Memcpy DtoH" : "Memcpy HtoD");
    writer_.add({"GPU " + gpu, std::to_string(copy.stream)},
                {name, "gpu_memcpy", copy.start, copy.end, std::move(args)});
}

// RCCL's one kernel does not tell what it does. That of a group of calls is launched at the group's end.
void Recording::addCollectiveCalls() {
    std::map<std::int64_t, std::pair<int, std::set<std::string>>> groups;
    for (const auto& [key, call] : rccl_) {
        const auto& [record, name] = call;
        auto& [depth, members] = groups[key.first];
        if (name == "ncclGroupStart") ++depth;
        if (name == "ncclGroupEnd") depth = std::max(0, depth - 1);
        if (collectiveNamedIn(name) != Collective::Other) members.insert(name);
        json::TraceWriter::Args args = argsOf(record);
        if (depth == 0 && members.size() == 1) args.emplace_back("Collective name", *members.begin());
        if (depth == 0) members.clear();
        writer_.add({std::to_string(process), std::to_string(key.first)},
                    {name, "library", record.start, record.end, std::move(args)});
    }
}

void Recording::add(const Call& call) {
    if (call.domain.starts_with("RCCL")) {
        rccl_.emplace(std::pair(call.thread, call.start),
                      std::pair(Record{call.start, call.end, call.correlation}, std::string(call.name)));
        return;
    }
    json::TraceWriter::Event event{call.name, categoryOf(call.domain), call.start, call.end};
    if (call.domain.starts_with("MARKER_CORE")) {
        const pytorch::Range range(call.name);
        event.name = range.name;
        event.category = call.end == call.start ? "mark" : range.category;
        if (range.sequence) event.args.emplace_back("Sequence number", std::to_string(*range.sequence));
        if (!range.sizes.empty()) event.args.emplace_back("Input Dims", range.sizes);
    } else {
        event.args = argsOf(call);
    }
    writer_.add({std::to_string(process), std::to_string(call.thread)}, event);
}

void Recording::finish(HostFiles& host) && {
    if (!counters_.empty())
        notes.push_back(
            Note("serialised_kernels",
                 msg("Counters were collected, for which the profiler runs one kernel "
                     "at a time. The time between them is not the job's own, and counts as unrecorded.")));
    for (const auto& [id, dispatch] : std::exchange(counted_, {})) add(dispatch);
    addCollectiveCalls();
    if (writer_.empty())
        throw FileError(
            host.path,
            notes.empty()
                ? Message(lit("it has no kernel, copy or call. Profile with `rocprofv3 --runtime-trace`"))
                : notes.front().text);
    nlohmann::json gpus = nlohmann::json::array();
    for (const auto& [id, agent] : agents_) {
        if (agent.isGpu)
            gpus.push_back({{"id", agent.ordinal},
                            {"name", toValidUtf8(agent.product)},
                            {"numSms", agent.units},
                            {"computeMajor", agent.version / 10000},
                            {"computeMinor", agent.version / 100 % 100}});
    }
    writer_.addMember("deviceProperties", gpus.dump());
    writer_.addMember("hip_runtime_version", "0");
    writer_.addMember("rocprofiler", "true");
    if (isLost_ || !counters_.empty()) writer_.markLostAnywhere();
    host.notes.insert(host.notes.end(), notes.begin(), notes.end());
    const Head head = host.files.front().second;
    host.files.clear();
    host.files.push_back(std::move(writer_).finish(head));
}

}  // namespace ridgeline::rocprof
