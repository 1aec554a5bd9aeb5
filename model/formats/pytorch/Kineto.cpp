#include "model/formats/pytorch/Kineto.h"

#include <absl/container/flat_hash_set.h>
#include <nlohmann/json.hpp>

#include "model/base/Decimal.h"
#include "model/base/Merge.h"
#include "model/base/Text.h"
#include "model/formats/pytorch/CapturedGraphs.h"
#include "model/formats/pytorch/Devices.h"
#include "model/formats/pytorch/KinetoOps.h"
#include "model/formats/pytorch/LaunchIndex.h"
#include "model/formats/pytorch/RangeCounters.h"
#include "model/formats/pytorch/Steps.h"
#include "model/formats/pytorch/Syncs.h"
#include "model/ingest/ProfilerMessages.h"
#include "model/ingest/Steps.h"
#include "model/ingest/json/EventText.h"
#include "model/ingest/json/Lanes.h"

namespace ridgeline::pytorch {
namespace {

using json::Place;

std::string distributedInfo(const json::TraceFile& file, std::string_view key) {
    std::string value(json::findMember(json::findMember(file.outline, "distributedInfo"), key));
    std::erase(value, '"');
    return value;
}

std::optional<std::int64_t> worldSizeIn(const json::TraceFile& file) {
    const std::optional<double> size = parseReal(distributedInfo(file, "world_size"));
    return size >= 1 && size < 1e9 ? std::optional(static_cast<std::int64_t>(*size)) : std::nullopt;
}

/// A call, its op, and the replay that it is a part of, counted from 1.
using Execution = std::tuple<Place, OpId, std::uint32_t>;

/// A set of them. Most calls have one, which is kept by the call's place, where the last one's is near.
class BegunExecutions {
public:
    explicit BegunExecutions(const json::TraceFile& file) : file_(file), firstOps_(file.threads.size()) {}

    /// False if it was there.
    bool insert(const Execution& execution) {
        const auto [call, op, replay] = execution;
        // A replayed call is one of another file.
        if (replay != 0) return others_.insert(execution).second;
        BulkVector<OpId>& ops = firstOps_[call.thread];
        if (ops.empty()) ops.assign(file_.threads[call.thread].events.size(), kNone);
        if (ops[call.event] != kNone) return ops[call.event] != op && others_.insert(execution).second;
        ops[call.event] = op;
        return true;
    }

private:
    static constexpr auto kNone = static_cast<OpId>(-1);

    const json::TraceFile& file_;
    std::vector<BulkVector<OpId>> firstOps_;
    absl::flat_hash_set<Execution> others_;
};

class KinetoImporter {
public:
    KinetoImporter(const HostBuilder& import, json::TraceFile& file, std::span<const File> companions)
        : import_(import), file_(file), companions_(companions) {
        for (const json::Variant& variant : file.variants.all())
            works_.add(streamWorkOf(variant) != StreamWork::None);
    }

    void run() {
        import_.trace.worldSize = std::max(import_.trace.worldSize, worldSizeIn(file_));
        if (json::findMember(file_.outline, "rocprofiler") == "true") import_.trace.rangeLibrary = "ROCTx";
        findStreams();

        for (auto& [ordinal, gpu] : gpus_) addGpu(ordinal, gpu);
        graphs_.noteReplays();
        // With launches but no kernels, the job did use a GPU.
        const json::LaunchCalls unanswered = unansweredCalls();
        const bool usedGpu = std::ranges::any_of(
            unanswered, [](const auto& call) { return call.second < LaunchCall::BeginsCapture; });
        if (gpus_.empty() && (usedGpu || hasOnlyRanges() || isCutBeforeKernels() || ranOnMps(file_))) {
            addSilentGpu();
        } else if (gpus_.empty()) {
            addCpu();
        }
        noteUnlinkedKernels();
        noteProfilerLog();
        for (const auto& [ordinal, gpu] : gpus_) {
            for (const Stream& stream : gpu.streams)
                lanes_.addOps(stream.thread, gpu.group, stream.types, "annotations");
        }
        addProfilerMarks();
        lanes_.finish();
        if (file_.isCut) import_.markUnrecorded(true);
        for (const auto& [ordinal, gpu] : gpus_) {
            lanes_.addLaunches(gpu.launches, import_.deviceOf(gpu.group));
            lanes_.addSyncs(gpu.syncs, import_.deviceOf(gpu.group));
        }
        if (!hasOnlyRanges()) lanes_.markLost(unanswered, markers_.steps);
        if (file_.lostAnywhere()) import_.markUnrecorded(false);
        // Where launches tell what is lost, a bad event's place in the file tells less.
        if (launches_.empty() || gpus_.empty()) {
            for (const std::uint64_t location : file_.lostEvents) import_.addHole({location, 1});
        }
    }

private:
    struct Stream {
        std::uint32_t thread = 0;
        std::vector<std::optional<TypeId>> types;
        std::optional<Execution> openExecution;
    };
    /// A kernel or copy, and the calls that led to it.
    struct Work {
        Stream* stream = nullptr;
        Place place;
        std::optional<Place> launch;
        const Step* marker = nullptr;  ///< of the step in which it was launched
        const CapturedGraphs::Launch* captured = nullptr;
        CallPath path;
        KinetoOps::Types* types = nullptr;  ///< if earlier work had the same
    };
    struct Gpu {
        std::vector<Stream> streams;
        json::Launches launches;
        json::Syncs syncs;
        GroupId group{};
        bool isMtia = false;
    };

    /// PyTorch lists the machine's GPUs first, and their events last.
    bool isCutBeforeKernels() const {
        return file_.isCut && contains(json::findMember(file_.outline, "deviceProperties"), "{");
    }

    /// CUPTI's range profiler writes counters in place of kernels, with made-up times.
    bool hasOnlyRanges() const {
        return gpus_.empty() && std::ranges::any_of(file_.variants.all(), [](const json::Variant& variant) {
                   return variant.category == kCountedRange;
               });
    }

    void addSilentGpu() {
        Device& device = import_.deviceOf(import_.deviceGroup("GPU:0"));
        describeDevice(file_, 0, import_.trace.strings, device);
        if (ranOnMps(file_)) {
            device.model = "Apple GPU";
            import_.trace.notes.push_back(Note(
                "no_device_events",
                msg("{0} ran on Apple's GPU, whose work PyTorch's profiler does not record. The host's "
                    "threads show only how long it took to queue. Use torch.mps.profiler with Instruments.",
                    hostName_)));
        } else if (hasOnlyRanges()) {
            addCountedKernels(import_, file_, calls_, device);
            import_.trace.notes.push_back(
                Note("missing_durations",
                     msg("{0} was made with CUPTI's range profiler, which records counters in place of the "
                         "kernels' times. Ops have their FLOPs and bytes, and a duration only with the "
                         "counter gpu__time_duration.sum. For a timeline, profile without profiler_metrics.",
                         hostName_)));
        } else if (file_.isCut) {
            import_.trace.notes.push_back(
                Note("no_device_events",
                     msg("{0} ends before any event of its GPU, so only the host's threads are shown.",
                         hostName_)));
        }
    }

    void findStreams() {
        for (std::uint32_t index = 0; index < file_.threads.size(); ++index) {
            json::Thread& thread = file_.threads[index];
            const std::span<const TypeId> types = thread.events.types();
            const auto found =
                std::ranges::find_if(types, [this](TypeId type) { return static_cast<bool>(works_[type]); });
            const bool hasUntimed = !thread.untimed.empty() && works_[thread.untimed.front().first];
            if (found == types.end() && !hasUntimed) continue;
            const json::Variant& work =
                file_.variants[found != types.end() ? *found : thread.untimed.front().first];
            Gpu& gpu = gpus_[parseInteger(work["device"])
                                 .value_or(parseInteger(file_.processes[thread.process].id).value_or(0))];
            gpu.streams.push_back({index, std::vector<std::optional<TypeId>>(types.size())});
            gpu.isMtia = work.category == kMtiaWork;
            // On MTIA, a thread's id is not its stream's.
            if (!thread.id.starts_with("Queue ") && (!gpu.isMtia || !work["stream"].empty()))
                thread.name =
                    "Stream " + std::string(gpu.isMtia ? work["stream"] : afterLast(thread.id, ' '));
        }
    }

    /// The device's kernels that graphs replayed, by the launch and its time.
    CapturedGraphs::Replays replaysOn(const Gpu& gpu) {
        CapturedGraphs::Replays replays;
        std::size_t hint = 0;
        for (const Stream& stream : gpu.streams) {
            for (Place work{stream.thread}; work.event < stream.types.size(); ++work.event) {
                // ROCm runs a graph's copies as kernels of its own.
                const json::Variant& variant = file_.variantAt(work);
                if (streamWorkOf(variant) != StreamWork::Kernel || variant.name.starts_with("__amd_rocclr"))
                    continue;
                const std::optional<Place> launch = launches_.launchOf(work, hint);
                if (launch && launchCallNamed(file_.variantAt(*launch).name) == LaunchCall::Graph)
                    replays[{file_.rangeAt(*launch).start, *launch}].push_back(work);
            }
        }
        return replays;
    }

    TypeId typeInExecution(KinetoOps::Types& types, Stream& stream, const CallPath& path,
                           std::uint32_t replay) {
        Trace& trace = import_.trace;
        const OpId op = *trace.types[types.first].op;
        if (trace.ops[op].role == OpRole::EngineCopy) return types.first;
        const std::optional<Execution> before = std::exchange(stream.openExecution, std::nullopt);
        if (types.joinedBy == nullptr) return types.first;
        const Execution execution(*(path.*types.joinedBy), op, replay);
        const bool isFirst = begun_.insert(execution);
        const bool strays = !isFirst && before != execution;
        stream.openExecution = strays ? before : execution;
        if (isFirst) return types.first;
        std::optional<TypeId>& type = strays ? types.straying : types.continuing;
        if (!type) {
            EventType further = trace.types[types.first];
            further.continuesExecution = true;
            further.straysFromExecution = strays;
            type = trace.types.add(further);
        }
        return *type;
    }

    void findCalls(Work& work, std::size_t& hint) const {
        work.launch = launches_.launchOf(work.place, hint);
        if (work.launch) work.marker = stepAt(markers_.steps, file_.rangeAt(*work.launch).start);
        if (work.captured != nullptr) {
            work.captured->source.calls->findPath(work.captured->place, work.path);
        } else if (work.launch) {
            calls_.findPath(*work.launch, work.path);
        } else {
            work.path = {};
        }
    }

    KinetoOps& opsOf(const Work& work) {
        return work.captured != nullptr ? *work.captured->source.ops : ops_;
    }
    TypeId variantOf(const Work& work) const {
        return file_.threads[work.place.thread].events.type(work.place.event);
    }

    /// In order of start. The calls are found on all cores, for a batch at a time.
    void forEachWork(Gpu& gpu, const std::function<void(const Work&)>& visit) {
        constexpr std::size_t kAtOnce = 1 << 9;
        const auto replayed =
            graphs_.match(graphs_.empty() ? CapturedGraphs::Replays() : replaysOn(gpu), markers_.steps);
        std::vector<Work> batch;  // its paths keep their room
        std::size_t filled = 0;
        const auto visitBatch = [&] {
            import_.task.throwIfCancelled();
            parallelChunks(filled, kAtOnce, [&](std::size_t first, std::size_t last) {
                std::size_t hint = 0;
                std::vector<TypeId> key;
                for (Work& work : std::span(batch).subspan(first, last - first)) {
                    findCalls(work, hint);
                    work.types = opsOf(work).known(variantOf(work), work.path, key);
                }
            });
            std::ranges::for_each(std::span(batch).first(std::exchange(filled, 0)), visit);
        };
        std::vector<MergeCursor> cursors;
        cursors.reserve(gpu.streams.size());
        for (const Stream& stream : gpu.streams) cursors.push_back({cursors.size(), 0, stream.types.size()});
        const auto placeOf = [&](std::size_t stream, std::size_t event) {
            return Place{gpu.streams[stream].thread, static_cast<EventIndex>(event)};
        };
        const auto startOf = [&](std::size_t stream, std::size_t event) {
            return file_.rangeAt(placeOf(stream, event)).start;
        };
        mergeByStart(std::move(cursors), startOf, [&](std::size_t stream, std::size_t event) {
            const Place place = placeOf(stream, event);
            if (!works_[file_.threads[place.thread].events.type(place.event)]) return;
            if (filled == batch.size()) batch.emplace_back();
            Work& work = batch[filled++];
            work.stream = &gpu.streams[stream];
            work.place = place;
            const auto found = replayed.find(place);
            work.captured = found == replayed.end() ? nullptr : &found->second;
            if (filled == 2 * kAtOnce * coreCount()) visitBatch();
        });
        visitBatch();
    }

    void addGpu(std::int64_t ordinal, Gpu& gpu) {
        gpu.group = import_.deviceGroup(fmt::format("{}:{}", gpu.isMtia ? "MTIA" : "GPU", ordinal));
        Device& device = import_.deviceOf(gpu.group);
        describeDevice(file_, ordinal, import_.trace.strings, device);
        device.pipelineStages = pipelineStages_;
        StepFinder steps(markers_);
        forEachWork(gpu, [&](const Work& work) {
            if (work.launch) {
                steps.add(work.marker, file_.rangeAt(work.place));
                gpu.launches.emplace_back(*work.launch, work.place);
            } else {
                ++unlinked_;
            }
            const TypeId variant = variantOf(work);
            KinetoOps::Types& types = work.types != nullptr
                                          ? *work.types
                                          : opsOf(work).ofKernel(variant, file_.variants[variant], work.path);
            work.stream->types[work.place.event] = typeInExecution(
                types, *work.stream, work.path, work.captured != nullptr ? work.captured->replay : 0);
        });
        std::size_t hint = 0;
        gpu.syncs = syncsOn(file_, ordinal, gpu.launches,
                            [&](Place record) { return launches_.callOf(record, hint); });
        steps.giveTo(device);
        if (gpu.launches.empty() && !markers_.steps.empty())
            std::tie(device.steps, device.stepOrigin, device.hasJobsStepNumbers) =
                std::tie(markers_.steps, markers_.origin, markers_.hasJobsNumbers);
        for (const Stream& stream : gpu.streams) {
            for (const auto& [variant, duration] : file_.threads[stream.thread].untimed) {
                if (!works_[variant]) continue;
                const EventType& type =
                    import_.trace.types[ops_.ofKernel(variant, file_.variants[variant], {}).first];
                device.untimed.push_back(
                    {.op = *type.op, .count = 1, .total = duration, .self = duration, .kernel = type.kernel});
            }
        }
    }

    /// Whether it only chooses among other operators, one of which does heavy work.
    bool wrapsHeavyWork(const json::Thread& thread, EventIndex event,
                        const IdVector<TypeId, bool>& isHeavy) const {
        constexpr std::string_view kChoosers =
            "aten::linear aten::matmul aten::conv1d aten::conv2d aten::conv3d aten::conv_transpose2d "
            "aten::scaled_dot_product_attention aten::_scaled_dot_product_attention_math";
        const TypeId type = thread.events.type(event);
        if (isHeavy[type] && !isWordIn(file_.variants[type].name, kChoosers)) return false;
        for (EventIndex inner = event + 1;
             inner < thread.events.size() && thread.events.start(inner) < thread.events.end(event); ++inner) {
            if (isHeavy[thread.events.type(inner)]) return true;
        }
        return false;
    }

    /// On a CPU the ops are the outermost operators, or the matmuls, convolutions and attention within them.
    void addCpu() {
        IdVector<TypeId, bool> isHeavy;
        for (const TypeId id : file_.variants.all().ids()) {
            const Operation operation = calls_.roleOf(id) == Call::Operator
                                            ? classifyOperator(file_.variants[id].name).semantics.operation
                                            : Operation::Unknown;
            isHeavy.add(multipliesMatrices(operation));
        }
        EventColumns runs;
        CallPath path;
        StepFinder steps(markers_);
        for (std::uint32_t index = 0; index < file_.threads.size(); ++index) {
            const json::Thread& thread = file_.threads[index];
            Picoseconds takenUntil = std::numeric_limits<Picoseconds>::min();
            for (EventIndex event = 0; event < thread.events.size(); ++event) {
                if (event % 1024 == 0) import_.task.throwIfCancelled();
                const Call call = calls_.roleOf(thread.events.type(event));
                const TimeRange range = thread.events.range(event);
                if ((call != Call::Operator && call != Call::Collective) || range.start < takenUntil ||
                    file_.variantAt({index, event}).name.starts_with("c10d::") ||
                    wrapsHeavyWork(thread, event, isHeavy))
                    continue;
                takenUntil = range.end;
                calls_.findPath({index, event}, path);
                runs.add(range.start, range.duration(), ops_.ofOperator(path), thread.events.location(event));
                steps.add(range.start, range);
            }
        }
        if (runs.size() == 0) return;
        const GroupId group = import_.deviceGroup("CPU:0");
        steps.giveTo(import_.deviceOf(group));
        const LaneId lane = import_.addOpLane(group, lit("Ops"), std::move(runs));
        import_.trace.lanes[lane].eventsInFile.reset();  // they count on their threads
    }

    /// Those of a GPU's library that move data. PyTorch annotates them; some files have only their
    /// descriptions.
    bool callsGpuCollective(TypeId id, bool hasAnnotations) const {
        const json::Variant& variant = file_.variants[id];
        const bool isDescribed = variant.name == "record_param_comms";
        if (hasAnnotations ? calls_.roleOf(id) != Call::Collective || variant.name.starts_with("gloo")
                           : (!isDescribed && !variant.name.starts_with("c10d::")) || gpus_.empty())
            return false;
        const std::string backend = distributedInfo(file_, "backend");
        if (!hasAnnotations && (isDescribed ? containsAny(backend, {"gloo", "mpi"}) : backend != "nccl"))
            return false;
        return collectiveNamedIn(isDescribed ? variant["Collective name"] : variant.name) !=
                   Collective::Other &&
               !contains(variant.name, "barrier") && worldSizeIn(file_) != 1;
    }

    bool isInGroupOfOne(Place call) const {
        CallPath path;
        calls_.findPath(call, path);
        return std::ranges::any_of(
            path.own, [this](TypeId id) { return file_.variants[id].number("Group size") == 1; });
    }

    json::LaunchCalls unansweredCalls() const {
        const auto ids = file_.variants.all().ids();
        const bool hasAnnotations =
            std::ranges::any_of(ids, [this](TypeId id) { return calls_.roleOf(id) == Call::Collective; });
        IdVector<TypeId, LaunchCall> kinds;
        for (const TypeId id : ids) {
            kinds.add(calls_.roleOf(id) == Call::Runtime ? launchCallNamed(file_.variants[id].name)
                                                         : LaunchCall::None);
            if (callsGpuCollective(id, hasAnnotations)) kinds[id] = LaunchCall::Collective;
        }
        std::vector<std::vector<bool>> isAnswered;
        isAnswered.reserve(file_.threads.size());
        for (const json::Thread& thread : file_.threads) isAnswered.emplace_back(thread.events.size());
        for (const auto& [ordinal, gpu] : gpus_) {
            for (const auto& [call, work] : gpu.launches) isAnswered[call.thread][call.event] = true;
        }
        const auto findUnanswered = [&](Place call, TypeId variant, const auto& found) {
            if (kinds[variant] != LaunchCall::None && !isAnswered[call.thread][call.event] &&
                (kinds[variant] != LaunchCall::Collective || !isInGroupOfOne(call)))
                found(call);
        };
        json::LaunchCalls unanswered;
        for (const Place call : file_.gatherEvents<Place>(findUnanswered))
            unanswered.emplace_back(call, kinds[file_.threads[call.thread].events.type(call.event)]);
        return unanswered;
    }

    /// Some builds write the profiler's log into the trace.
    void noteProfilerLog() const {
        for (const char* level : {"ERROR", "WARNING"}) {
            const nlohmann::json lines =
                nlohmann::json::parse(json::findMember(file_.outline, level), nullptr, false);
            for (const nlohmann::json& line : lines.is_array() ? lines : nlohmann::json::array()) {
                if (!line.is_string()) continue;
                const std::string said = line;
                noteProfilerMessage(trimmed(std::string_view(said).substr(said.find(']') + 1)),
                                    level[0] == 'E', !gpus_.empty() && !gpus_.begin()->second.isMtia,
                                    import_.trace.notes);
            }
        }
    }

    void noteUnlinkedKernels() const {
        std::int64_t linked = 0;
        for (const auto& [ordinal, gpu] : gpus_) linked += std::ssize(gpu.launches);
        if (linked == 0 || unlinked_ <= linked / 50) return;
        import_.trace.notes.push_back(Note(
            "unlinked_kernels", msg("{0} kernels and copies of {1} were launched before the capture began, "
                                    "or by calls that it lacks. They have no operator or scope.",
                                    formatCount(unlinked_), hostName_)));
    }

    /// The profiler's own span and instants have processes that do not exist.
    void addProfilerMarks() {
        std::optional<GroupId> group;
        for (std::uint32_t index = 0; index < file_.threads.size(); ++index) {
            const json::Thread& thread = file_.threads[index];
            const std::string& process = file_.processes[thread.process].id;
            if (thread.events.empty() || gpus_.size() + markers_.steps.size() == 0 ||
                (process != "Spans" && process != "Traces" &&
                 (!process.empty() || file_.processes.size() == 1)))
                continue;
            if (!group) group = import_.addGroup("Profiler");
            lanes_.add(index, *group, LaneRole::Markers, thread.id.empty() ? "Marks" : "");
        }
    }

    const HostBuilder& import_;
    json::TraceFile& file_;
    std::span<const File> companions_;
    std::string_view hostName_ = import_.trace.hosts[import_.host].name;
    Calls calls_{file_};
    std::string_view pipelineStages_ = import_.trace.strings.intern(calls_.pipelineStages());
    StepMarkers markers_{file_, calls_};
    KinetoOps ops_{import_, file_, calls_};
    CapturedGraphs graphs_{import_, {&file_, &calls_, &ops_}, companions_};
    json::Lanes lanes_{import_, file_, Calls::activityOf};
    IdVector<TypeId, bool> works_;
    std::map<std::int64_t, Gpu> gpus_;
    LaunchIndex launches_{file_, calls_, import_.task};
    BegunExecutions begun_{file_};
    std::int64_t unlinked_ = 0;
};

}  // namespace

void importKineto(const HostBuilder& import, json::TraceFile& file, std::span<const File> companions) {
    KinetoImporter(import, file, companions).run();
}

}  // namespace ridgeline::pytorch
