#include <algorithm>
#include <map>
#include <set>

#include "model/base/Text.h"
#include "model/formats/xspace/CpuOps.h"
#include "model/ingest/HostActivity.h"

namespace ridgeline::xspace {
namespace {

/// The type in a TensorFlow op's "scope/name:Type"; empty for any other event.
std::string_view tensorFlowType(std::string_view name) {
    const std::size_t colon = name.find(':');
    if (colon == 0 || colon == std::string_view::npos || name.find_first_of(" $(") != std::string_view::npos)
        return {};
    const std::string_view type = name.substr(colon + 1);
    const bool startsAsType =
        !type.empty() && (type.front() == '_' || (type.front() >= 'A' && type.front() <= 'Z'));
    return startsAsType && type.find_first_of(":/.") == std::string_view::npos ? type : std::string_view();
}

std::string allocatorName(const StatList& stats) {
    if (!stats.text("allocator_name").empty()) return std::string(stats.text("allocator_name"));
    const std::optional<std::int64_t> index = stats.integer("index_on_host");
    return fmt::format("device {}", index.value_or(stats.integer("device_ordinal").value_or(0)));
}

class HostImporter {
public:
    HostImporter(const PlaneImport& import, HostOps hostOps, ActivityNames& activities)
        : import_(import), hostOps_(hostOps), activities_(activities) {}

    void run() {
        const GroupId threads = import_.addGroup(lit("Host threads"), std::nullopt);
        firstType_ = import_.trace.types.size();
        PlaneImport::SharedTypes shared;
        std::vector<VariantTypes> types;
        types.reserve(import_.lines.size());
        for (const DecodedLine& line : import_.lines) {
            const bool isDerived = isDerivedLine(line);
            const auto refine = [&](const Record& event, TypeId, EventType& type) {
                meanings_.push_back(isDerived ? Meaning{} : interpret(event, type));
            };
            types.push_back(import_.typesOf(line, refine, isDerived ? nullptr : &shared));
        }
        std::vector<ThreadThunks> thunks(types.size());
        std::vector<MemorySamples> sampled(types.size());
        parallelFor(types.size(), [&](std::size_t index) {
            import_.lines[index].retype(types[index]);
            if (std::ranges::any_of(types[index],
                                    [this](TypeId type) { return meaningOf(type) != Meaning{}; }))
                collect(import_.lines[index], thunks[index], sampled[index]);
        });
        for (DecodedLine& line : import_.lines)
            import_.addLane(line, threads, isDerivedLine(line) ? LaneRole::Derived : LaneRole::Thread);
        addCpuDevices(import_, cpus_, std::move(thunks));
        for (const auto& [samples, sample] : std::views::join(sampled)) samples->push_back(sample);
        for (auto& [name, samples] : memory_) {
            if (samples.empty()) continue;
            import_.trace.groups[threads].counters.emplace_back(
                import_.trace.strings.intern(name + " memory"), Unit::Bytes, std::move(samples));
        }
    }

private:
    using MemorySamples = std::vector<std::pair<std::vector<Counter::Sample>*, Counter::Sample>>;

    /// Where the events of one variant go, besides their thread's lane.
    struct Meaning {
        std::optional<std::int64_t> cpu;
        std::vector<Counter::Sample>* memory = nullptr;
        bool endsThunk = false;

        bool operator==(const Meaning&) const = default;
    };

    const Meaning& meaningOf(TypeId type) const {
        return meanings_[static_cast<std::size_t>(type) - firstType_];
    }

    Meaning interpret(const Record& event, EventType& type) {
        const StatList& stats = event.stats();
        type.endsOp = event.name().starts_with("end: ");
        if (type.endsOp) return {.endsThunk = true};
        if ((event.name() == "MemoryAllocation" || event.name() == "MemoryDeallocation") &&
            stats.has("bytes_allocated")) {
            type.isOfAllocator = true;
            return {.memory = &memory_[allocatorName(stats)]};
        }
        if (stats.has("correlation_id")) {
            // The call is named after what it launches, unless it launches nothing.
            type.activity =
                contains(event.name(), "Synchronize") ? Activity::Synchronisation : Activity::Launch;
            return {};
        }
        const std::optional<std::int64_t> ordinal = stats.integer("device_ordinal");
        if (!stats.text("hlo_op").empty() && (ordinal || !hostOps_.thunksNeedOrdinal)) {
            type.op = import_.ops.thunkOp(event);
            return {.cpu = *cpus_.insert(ordinal.value_or(0)).first};
        }
        type.activity = activities_.of(import_.trace.strings.intern(event.name()));
        const std::string_view opType =
            hostOps_.includeTensorFlow ? tensorFlowType(event.name()) : std::string_view();
        if (opType.empty()) return {};
        type.op = import_.ops.tensorFlowOp(event.name().substr(0, event.name().find(':')), opType);
        return {.cpu = *cpus_.insert(0).first};
    }

    void collect(const DecodedLine& line, ThreadThunks& thunks, MemorySamples& samples) const {
        const Events& events = line.events;
        for (EventIndex index = 0; index < events.size(); ++index) {
            const Meaning& meaning = meaningOf(events.type(index));
            const std::uint64_t tag = line.tag(index);
            if (meaning.cpu) {
                ThreadThunks::Executions& runs = thunks.byCpu[*meaning.cpu];
                runs.events.add(events.start(index), events.duration(index), events.type(index),
                                events.location(index));
                runs.tags.push_back(tag);
            } else if (meaning.endsThunk && tag != kNoTag) {
                thunks.completions.push_back({tag, events.end(index)});
            } else if (meaning.memory != nullptr && tag != kNoTag) {
                samples.push_back({meaning.memory, {events.start(index), static_cast<double>(tag)}});
            }
        }
    }

    const PlaneImport& import_;
    HostOps hostOps_;
    ActivityNames& activities_;
    std::size_t firstType_ = 0;
    std::vector<Meaning> meanings_;  ///< of the plane's types, which count from firstType_
    std::set<std::int64_t> cpus_;
    std::map<std::string, std::vector<Counter::Sample>> memory_;
};

}  // namespace

void importHostPlane(const PlaneImport& import, HostOps hostOps, ActivityNames& activities) {
    const double measured = import.plane.stats().number("matrix_unit_utilization_percent").value_or(0);
    if (measured > 0) import.trace.hosts[import.host].matrixUnitPercent = measured;  // 0 stands for unknown
    if (!import.lines.empty()) HostImporter(import, hostOps, activities).run();
}

}  // namespace ridgeline::xspace
