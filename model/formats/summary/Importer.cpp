#include "model/formats/summary/Importer.h"

#include "model/base/Text.h"
#include "model/formats/summary/StoredSummaries.h"
#include "model/ingest/ClockAlignment.h"
#include "model/ingest/TraceBuilder.h"

namespace ridgeline::summary {
namespace {

/// Each allocator has one event, its peak.
class PeakDetails final : public Details {
public:
    std::vector<Argument> arguments(const Lane& /*lane*/, EventIndex /*index*/) const override { return {}; }
    std::optional<AllocatorEvent> allocatorEvent(const Lane& lane, EventIndex index) const override {
        return peaks.at(lane.events.location(index));
    }
    const hlo::Module* program(ProgramId /*id*/) const override { return nullptr; }

    std::vector<AllocatorEvent> peaks;
};

Step readStep(const stored::Step& in) {
    require(in.duration() >= 0 && in.wait() >= 0 && in.wait() <= in.duration());
    Step step{in.number(),
              {checkedTime(in.start()), checkedTime(in.start() + checkedTime(in.duration()))},
              in.is_partial()};
    if (in.has_wait()) step.wait = in.wait();
    step.batch = {in.has_stage() ? std::optional(checkedEnum(in.stage(), ServingStage::Mixed)) : std::nullopt,
                  in.requests(), in.tokens()};
    return step;
}

void readBudgets(const stored::Device& in, StoredSummaries::StoredDevice& out) {
    require(in.budgets_size() == 6 * std::max(0, in.instants_size() - 1));
    out.instants.reserve(in.instants_size());
    out.budgets.reserve(in.instants_size());
    SixTimes sums{};
    Picoseconds time = 0;
    for (int instant = 0, next = 0; instant < in.instants_size(); ++instant) {
        Picoseconds left = instant > 0 ? in.instants(instant) : 0;
        for (Picoseconds& sum : std::span(sums).first(instant > 0 ? sums.size() : 0)) {
            const Picoseconds part = in.budgets(next++);
            require(part >= 0 && part <= checkedTime(left));
            sum += part;
            left -= part;
        }
        require(left == 0);
        out.instants.push_back(time = checkedTime(time + checkedTime(in.instants(instant))));
        out.budgets.push_back(sums);
    }
}

class HostReader {
public:
    HostReader(Trace& trace, std::span<const StoredHost> all) : trace_(trace), hostCount_(all.size()) {
        for (const StoredHost& each : all) {
            for (const stored::Note& note : each.host.notes()) ++notes_[note.text()];
        }
    }

    void add(StoredHost stored, std::string_view name) {
        const auto id =
            summaries_->sources.add({std::move(stored), {}, static_cast<DeviceId>(trace_.devices.size())});
        StoredSummaries::Source& source = summaries_->sources[id];
        stored::Host& in = source.host;
        source.catalog = catalogs_.read(source);
        require(std::cmp_equal(source.catalog->peaks.size(), in.devices_size()) && in.start() <= in.end());
        Host& host = trace_.hosts[trace_.hosts.add({trace_.strings.keep(name), source.file->path()})];
        if (in.is_aligned()) host.clockOffset = 0;
        if (in.has_matrix_unit_pct()) host.matrixUnitPercent = in.matrix_unit_pct();
        summaries_->hosts.add({{in.files().begin(), in.files().end()},
                               toValidUtf8(in.name()),
                               in.has_planned_peak() ? std::optional(in.planned_peak()) : std::nullopt});
        summaries_->facts.insert(in.facts().begin(), in.facts().end());
        if (in.has_threads_start()) summaries_->hosts[id].threadsStart = checkedTime(in.threads_start());
        summaries_->hasThreads |= in.has_threads_start();
        if (in.has_world_size())
            trace_.worldSize = std::max(trace_.worldSize, std::optional(in.world_size()));
        if (!in.range_library().empty()) trace_.rangeLibrary = trace_.strings.intern(in.range_library());
        summaries_->hosts[id].fingerprint = in.fingerprint();
        summaries_->hosts[id].span = {checkedTime(in.start()), checkedTime(in.end())};
        if (in.has_origin_seconds())
            clocks_[id] = {(WideTime(in.origin_seconds()) * kSecond) + in.origin_ps(), {0, in.end()}};
        for (const stored::Note& note : in.notes()) addNote(note, name);
        for (int place = 0; place < in.devices_size(); ++place)
            addDevice(*in.mutable_devices(place), id, source.catalog->peaks[place], source.catalog->ops);
        addPeaks(in, id);
        // Only its lists of blobs are needed from here on.
        stored::Host kept;
        kept.mutable_blobs()->Swap(in.mutable_blobs());
        kept.mutable_cuts()->Swap(in.mutable_cuts());
        kept.mutable_step_times()->Swap(in.mutable_step_times());
        if (in.has_op_order()) kept.set_op_order(in.op_order());
        in.Swap(&kept);
    }

    void finish() && {
        summaries_->opCount = trace_.ops.size();
        trace_.summaries = std::move(summaries_);
        trace_.details = std::move(details_);
        moveToCommonAxis(trace_, clocks_);
    }

private:
    void addNote(const stored::Note& in, std::string_view host) {
        const CodeInfo* code = findNoteCode(in.code());
        require(code != nullptr);
        const std::size_t hosts = std::exchange(notes_[in.text()], 0);
        if (hosts == 0) return;
        Note& note = trace_.notes.emplace_back();
        note.code = code->key;
        note.level = in.is_warning() ? Level::Warning : Level::Info;
        note.text = toValidUtf8(in.text());
        if (hosts == 1 && hostCount_ > 1 && !contains(in.text(), host))
            note.text = compose("{0}: {1}", host, note.text);
        note.isPlaced = in.is_placed();
    }

    void addDevice(stored::Device& in, HostId host, const Peaks& peaks, std::span<const OpId> ops) {
        Device device{.name = trace_.strings.intern(in.name()),
                      .model = trace_.strings.intern(in.model()),
                      .host = host,
                      .peaks = peaks};
        device.steps.reserve(in.steps_size());
        std::ranges::transform(in.steps(), std::back_inserter(device.steps), readStep);
        device.unrecorded = Coverage::of(readSpans(in.unrecorded())).spans();
        device.excerpted = readSpans(in.excerpted());
        for (const TimeRange window : readSpans(in.window())) device.window = window;
        require(std::ranges::is_sorted(device.steps, {}, [](const Step& step) { return step.range.start; }) &&
                (device.window || device.steps.empty()));
        device.lostLaunches = in.lost_launches();
        if (in.has_cut_off_at()) device.cutOffAt = checkedTime(in.cut_off_at());
        device.stepOrigin = checkedEnum(in.step_origin(), StepOrigin::Inferred);
        device.hasJobsStepNumbers = in.has_jobs_step_numbers();
        device.microBatches = in.micro_batches();
        require(std::cmp_less_equal(in.unit_use_size(), kUnitShares.size()));
        for (int unit = 0; unit < in.unit_use_size(); ++unit) {
            if (in.unit_use(unit) >= 0 && in.unit_use(unit) < 1e9)
                device.measured.*kUnitShares.at(unit) = in.unit_use(unit);
        }
        device.pipelineStages = trace_.strings.intern(in.pipeline_stages());
        for (const stored::Untimed& each : in.untimed()) {
            require(each.op() < ops.size() && each.count() >= 0 && each.self() >= 0 &&
                    each.self() <= checkedTime(each.total()));
            device.untimed.push_back({ops[each.op()], each.count(), each.total(), each.self()});
        }
        const std::string_view name = device.name;
        const GroupId group = trace_.groups.add({name, host, trace_.devices.add(std::move(device))});
        if (in.has_op_lanes()) trace_.addLane({lit("Ops"), group, LaneRole::Ops});
        summaries_->workTimes.add(in.work_time());
        readBudgets(in,
                    summaries_->devices[summaries_->devices.add({.host = host,
                                                                 .flights = std::move(*in.mutable_flights()),
                                                                 .barriers = readSpans(in.barriers())})]);
    }

    void addPeaks(const stored::Host& in, HostId host) {
        EventColumns events;
        for (const stored::AllocatorPeak& each : in.peaks()) {
            const auto knownIf = [](bool isKnown, auto value) {
                return isKnown ? std::optional(value) : std::nullopt;
            };
            events.add(checkedTime(each.time()), 0, peakType_, details_->peaks.size());
            details_->peaks.push_back(
                {.allocator = toValidUtf8(each.allocator()),
                 .isOnHost = each.is_on_host(),
                 .deviceOrdinal = knownIf(each.has_device_ordinal(), each.device_ordinal()),
                 .allocated = each.allocated(),
                 .stack = each.stack(),
                 .pool = knownIf(each.has_pool(), each.pool()),
                 .capacity = knownIf(each.has_capacity(), each.capacity()),
                 .fragmentation = knownIf(each.has_fragmentation(), each.fragmentation())});
        }
        trace_.addLane({lit("Memory"), trace_.groups.add({lit("Host"), host}), LaneRole::Thread,
                        Events(std::move(events)), in.events()});
    }

    Trace& trace_;
    std::size_t hostCount_;
    std::unique_ptr<StoredSummaries> summaries_ = std::make_unique<StoredSummaries>();
    CatalogReader catalogs_{trace_, *summaries_};
    std::unique_ptr<PeakDetails> details_ = std::make_unique<PeakDetails>();
    TypeId peakType_ = trace_.types.add({.name = "peak", .isOfAllocator = true});

    HostClocks clocks_;
    std::map<std::string, std::size_t> notes_;  ///< how many hosts have each, until it is added
};

/// As their captures would be named if they were opened together.
std::vector<HostFiles> namesOf(std::span<const StoredHost> hosts) {
    std::vector<HostFiles> named(hosts.size());
    for (std::size_t index = 0; index < hosts.size(); ++index) {
        const stored::Host& host = hosts[index].host;
        named[index].statedName =
            host.has_rank() && hosts.size() > 1 ? fmt::format("rank{}", host.rank()) : host.name();
        named[index].path = host.files(0);
        named[index].folder = host.folder();
    }
    nameHosts(named);
    return named;
}

struct OpenedSummary : HostFiles::Outline {
    std::vector<StoredHost> hosts;
};

class SummaryImporter final : public Importer {
public:
    Naming namingOf(const std::filesystem::path& file) const override {
        return hasSuffixIn(file, kSuffix) ? Naming::Unique : Naming::Other;
    }

    /// All in one folder are one run.
    std::vector<ProcessFiles> place(const std::filesystem::path& root, std::span<const CaptureFile> files,
                                    bool hasSiblings, const Task& task) const override {
        std::vector<ProcessFiles> placed = Importer::place(root, files, hasSiblings, task);
        placed.front().worker = std::exchange(placed.front().job, kSuffix);
        placed.front().isExcerpt = true;  // a capture is preferred to what was made of it
        return placed;
    }

    Match probe(const Sample& sample, Head& head) const override {
        head.content = Content::Binary;
        return sample.bytes.starts_with(kMagic) ? Match::Exact : Match::No;
    }

    void open(HostFiles& host, const Task& /*task*/) const override {
        auto opened = std::make_unique<OpenedSummary>();
        opened->hosts = readHosts(std::move(host.files.front().first));
        host.outline = std::move(opened);
        host.files.clear();
    }

    void read(HostFiles& /*host*/, TraceBuilder& /*builder*/) const override {}

    void finish(std::span<HostFiles> files, TraceBuilder& builder) const override {
        if (!builder.trace.hosts.empty())
            throw FileError(
                files.front().path,
                lit("a summary and a capture cannot be opened as one run. Summarize the capture too"));
        std::vector<StoredHost> hosts;
        for (HostFiles& each : files)
            std::ranges::move(static_cast<OpenedSummary&>(*each.outline).hosts, std::back_inserter(hosts));
        mergeHosts(hosts);
        if (const Message cause = whyNotOneRun(hosts); !cause.empty())
            throw FileError(
                files.front().path.parent_path(),
                msg("these summaries are of several runs: {0}. Summarize each run into a folder of its own",
                    cause));
        importHosts(std::move(hosts), builder.trace, builder.task);
    }
};

}  // namespace

void importHosts(std::vector<StoredHost> hosts, Trace& trace, const Task& task) {
    mergeHosts(hosts);
    std::vector<Message> lost;
    for (const StoredHost& each : hosts) {
        if (each.host.is_lost())
            lost.emplace_back(
                toValidUtf8(each.host.notes().empty() ? each.host.files(0) : each.host.notes(0).text()));
    }
    if (lost.size() == hosts.size()) throw FileError(joined(lost, "\n"));
    for (const Message& cause : lost)
        trace.notes.push_back(Note("unreadable_host", msg("One host is left out. {0}.", cause)));
    std::erase_if(hosts, [](const StoredHost& each) { return each.host.is_lost(); });
    const std::vector<HostFiles> names = namesOf(hosts);
    ProgressMeter progress(task, Stage::Resolving, hosts.size());
    HostReader reader(trace, hosts);
    for (std::size_t index = 0; index < hosts.size(); ++index) {
        const std::shared_ptr<const File> file = hosts[index].file;
        try {
            reader.add(std::move(hosts[index]), names[index].name);
        } catch (const Damage&) {
            throw damagedFile(*file);
        }
        progress.advance(1);
    }
    std::move(reader).finish();
}

const Importer& importer() {
    static const SummaryImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::summary
