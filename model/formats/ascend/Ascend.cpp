#include "model/formats/ascend/Ascend.h"

#include "model/base/Error.h"
#include "model/formats/ascend/Timeline.h"

namespace ridgeline::ascend {
namespace {

class AscendImporter {
public:
    explicit AscendImporter(const HostBuilder& import) : import_(import), ops_(import) {}

    /// A table that cannot be read costs only what it adds, unless nothing else is left.
    void readTables(const HostFiles& host) {
        std::vector<Message> failures;
        std::vector<FileKind> kinds;
        for (std::size_t index = 0; index < host.files.size(); ++index) {
            const Head& head = host.files[index].second;
            if (head.content == Content::TraceJson) continue;
            const FileKind kind = kinds.emplace_back(static_cast<FileKind>(head.variant));
            const json::NumberedFile file = host.sources[index];
            try {
                if (kind == FileKind::Tasks) readTasks(import_, file, tasks_);
                if (kind == FileKind::Statistics) readStatistics(import_, file, statistics_);
                if (kind == FileKind::Steps) readStepTotals(import_, file, steps_);
                if (kind == FileKind::Communication) readCollectives(import_, *file.file, collectives_);
            } catch (const FileError& error) {
                failures.emplace_back(error.message);
            }
        }
        if (!host.events && failures.size() == kinds.size()) throw FileError(joined(failures, "\n"));
        for (const Message& failure : failures) import_.trace.notes.push_back(unreadableFileNote(failure));
        if (host.events && std::ranges::count(kinds, FileKind::Tasks) == 0 &&
            !hasNote(import_.trace.notes, "unreadable_file")) {
            import_.trace.notes.push_back(
                Note("no_task_table",
                     msg("Shapes, core types and pipe ratios are in kernel_details.csv or op_summary.csv, "
                         "and none was opened with the timeline. Open their folder.")));
        }
    }

    /// Returns the time on the files' clock that the host's events count from, if they have times.
    std::optional<WideTime> import(std::optional<json::TraceFile>& timeline) {
        listsCollectives_ = listsCollectives(tasks_.specs);
        std::optional<WideTime> origin;
        if (timeline) {
            origin = timeline->origin;
            importTimeline(import_, *timeline, tasks_, collectives_, ops_,
                           [&](std::span<const TaskRow> rest) { addRows(rest, *origin); });
            // Its tasks are listed by stream, so those that a cut took may have run at any time.
            if ((timeline->isCut && tasks_.rows.empty()) || timeline->lostAnywhere())
                import_.markUnrecorded(false);
        } else if (!tasks_.rows.empty() && tasks_.areTimed) {
            std::vector<WideTime> starts;
            starts.reserve(tasks_.rows.size());
            for (const TaskRow& row : tasks_.rows) starts.push_back(row.start);
            std::ranges::sort(starts);
            addRows(tasks_.rows, origin.emplace(starts[starts.size() / 2]));
        } else if (!tasks_.rows.empty()) {
            addUntimedRows();
        } else if (!statistics_.empty()) {
            addStatistics();
        } else if (!steps_.empty()) {
            addStepTotals();
        } else if (!collectives_.empty()) {
            addCollectives(origin.emplace(collectives_.front().start));
        } else {
            ops_.groupOf(0);
        }
        ops_.finish();
        describeDevices();
        return origin;
    }

private:
    TypeId typeOfSpec(std::size_t spec) {
        const auto [entry, isNew] = types_.try_emplace(spec);
        if (isNew) entry->second = ops_.typeOf(tasks_.specs[spec]);
        return entry->second;
    }

    /// A collective is listed again as the kernel that drives it.
    bool repeatsCollective(const TaskSpec& spec) const { return listsCollectives_ && drivesCollective(spec); }

    void addUntimed(std::int64_t device, TypeId type, UntimedExecutions executions) {
        executions.op = *import_.trace.types[type].op;
        executions.kernel = import_.trace.types[type].kernel;
        ops_.deviceOf(device).untimed.push_back(executions);
    }

    void addUntimed(const TaskRow& row) {
        addUntimed(row.device.value_or(0), typeOfSpec(row.spec),
                   {{}, 1, row.duration, row.duration, row.duration, row.duration});
    }

    std::string laneOf(const TaskRow& row) const {
        if (isCollective(tasks_.specs[row.spec])) return lit("Communication");
        return row.stream ? fmt::format("Stream {}", *row.stream) : "Tasks";
    }

    static void extendStep(Device& device, std::int64_t number, TimeRange range) {
        const auto step = std::ranges::find(device.steps, number, &Step::number);
        if (step == device.steps.end()) {
            device.steps.push_back({number, range});
        } else {
            step->range = {std::min(step->range.start, range.start), std::max(step->range.end, range.end)};
        }
        device.stepOrigin = StepOrigin::HostMarker;
        device.hasJobsStepNumbers = true;
    }

    void addRows(std::span<const TaskRow> rows, WideTime origin) {
        std::map<std::string_view, const CollectiveTimes*> described;
        for (const CollectiveTimes& collective : collectives_) described[collective.name] = &collective;
        std::map<std::pair<std::int64_t, std::string>, EventColumns> lanes;
        std::map<std::pair<std::int64_t, std::int64_t>, std::optional<TimeRange>> steps;
        std::size_t untimed = 0;
        for (const TaskRow& row : rows) {
            const TaskSpec& spec = tasks_.specs[row.spec];
            if (repeatsCollective(spec)) continue;
            if (const auto more = described.find(spec.name); more != described.end()) {
                import_.details.addArguments(row.location, more->second->arguments);
                ops_.addTimes(typeOfSpec(row.spec), *more->second);
            }
            const std::optional<Picoseconds> start = timeSince(origin, row.start);
            if (!start || (row.start == 0 && origin > 3600 * kSecond)) {
                ++untimed;
                import_.addHole({row.location, 1});
                addUntimed(row);
                continue;
            }
            const TypeId type = typeOfSpec(row.spec);
            lanes[{row.device.value_or(0), laneOf(row)}].add(*start, row.duration, type, row.location);
            if (row.step) extend(steps[{row.device.value_or(0), *row.step}], {*start, *start + row.duration});
        }
        for (auto& [key, events] : lanes) {
            const LaneId lane = import_.addOpLane(ops_.groupOf(key.first), key.second, std::move(events));
            import_.trace.lanes[lane].origin = 0;
        }
        for (const auto& [key, range] : steps) extendStep(ops_.deviceOf(key.first), key.second, *range);
        if (untimed > 0)
            import_.trace.notes.push_back(
                Note("untimed_events",
                     msg("{0} tasks start at 0 or weeks from the others. They are counted, but not drawn.",
                         untimed)));
    }

    void addUntimedRows() {
        for (const TaskRow& row : tasks_.rows) {
            if (!repeatsCollective(tasks_.specs[row.spec])) addUntimed(row);
        }
        import_.trace.notes.push_back(
            Note("no_timeline",
                 msg("The tasks' start times have lost their last digits, as happens in a spreadsheet, so "
                     "there is no timeline, idle time or overlap. Open the profiler's own file."))
                .as(Level::Warning));
    }

    void addStatistics() {
        listsCollectives_ = std::ranges::any_of(
            statistics_, [](const TypeTotal& total) { return listsCollectives({&total.spec, 1}); });
        for (const TypeTotal& total : statistics_) {
            if (!repeatsCollective(total.spec)) addUntimed(total.device, ops_.typeOf(total.spec), total.runs);
        }
        import_.trace.notes.push_back(
            Note("no_timeline", msg("This table has only totals by op type, so there is no timeline, idle "
                                    "time or overlap, and op_statistic leaves out collectives and copies. "
                                    "Open its folder, or op_summary.csv or kernel_details.csv.")));
    }

    /// Lays each step's parts end to end, so that every sum comes out as in the file. Nothing shows these
    /// places.
    void addStepTotals() {
        Trace& trace = import_.trace;
        const auto typeNamed = [&](std::string_view name, Kind kind) {
            return import_.typeOf(import_.op({.name = name}, {std::string(kindName(kind)), {kind}}));
        };
        const TypeId computing = typeNamed("Computing", Kind::Compute);
        const TypeId communication = typeNamed(lit("Communication"), Kind::Communication);
        std::map<std::int64_t, EventColumns> lanes;
        for (const StepTotal& total : steps_) {
            Device& device = ops_.deviceOf(total.device);
            const Picoseconds start = device.steps.empty() ? 0 : device.steps.back().range.end;
            const Picoseconds hidden = std::min(total.hidden, total.computing);
            if (start > Picoseconds{1} << 61) break;
            lanes[total.device].add(start, total.computing, computing);
            if (hidden + total.exposed > 0)
                lanes[total.device].add(start + total.computing - hidden, hidden + total.exposed,
                                        communication);
            device.steps.push_back({total.step.value_or(std::ssize(device.steps)),
                                    {start, start + total.computing + total.exposed + total.free}});
        }
        for (auto& [device, events] : lanes)
            trace.addLane({.name = "Totals",
                           .group = ops_.groupOf(device),
                           .role = LaneRole::Ops,
                           .events = Events(std::move(events))});
        trace.hasTrueTimes = false;
        trace.notes.push_back(
            Note("no_timeline", msg("step_trace_time has only each step's totals, so there is no timeline "
                                    "and there are no single ops. Open its folder.")));
    }

    void addCollectives(WideTime origin) {
        // Taken out, since each keeps its own arguments, not those of the last of its name.
        for (CollectiveTimes& collective : std::exchange(collectives_, {})) {
            const std::uint64_t location = import_.details.newLocation();
            tasks_.rows.push_back({.start = collective.start,
                                   .duration = collective.duration,
                                   .location = location,
                                   .spec = tasks_.specs.size(),
                                   .step = collective.step});
            tasks_.specs.push_back({collective.name, {}, "HCCL"});
            ops_.addTimes(typeOfSpec(tasks_.rows.back().spec), collective);
            import_.details.addArguments(location, std::move(collective.arguments));
        }
        addRows(tasks_.rows, origin);
        import_.markUnrecorded(false);
        import_.trace.notes.push_back(
            Note("only_collectives",
                 msg("communication.json lists only collectives. The time between them is unrecorded, and "
                     "what counts as exposed may have been hidden by compute. Open its folder.")));
    }

    void describeDevices() {
        std::ranges::sort(tasks_.cubeCyclesPerSecond);
        for (Device& device : import_.trace.devices) {
            if (device.host != import_.host) continue;
            device.model = "Ascend NPU";
            if (!tasks_.cubeCyclesPerSecond.empty())
                device.peaks =
                    peaksFromCubeRate(tasks_.cubeCyclesPerSecond[tasks_.cubeCyclesPerSecond.size() / 2]);
        }
    }

    const HostBuilder& import_;
    TaskOps ops_;
    Tasks tasks_;
    std::vector<TypeTotal> statistics_;
    std::vector<StepTotal> steps_;
    std::vector<CollectiveTimes> collectives_;
    absl::flat_hash_map<std::size_t, TypeId> types_;
    bool listsCollectives_ = false;
};

}  // namespace

void importAscend(HostFiles& host, TraceBuilder& builder) {
    const HostBuilder added = builder.addHost(host);
    AscendImporter importer(added);
    importer.readTables(host);
    if (const std::optional<WideTime> origin = importer.import(host.events))
        builder.setOrigin(added.host, *origin);
}

}  // namespace ridgeline::ascend
