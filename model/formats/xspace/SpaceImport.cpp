#include "model/formats/xspace/SpaceImport.h"

#include <algorithm>
#include <span>

#include "model/base/Text.h"
#include "model/formats/xspace/DecodedSpace.h"
#include "model/formats/xspace/ExcerptRecord.h"
#include "model/formats/xspace/LineDecoder.h"
#include "model/formats/xspace/Megascale.h"
#include "model/formats/xspace/PlaneImport.h"
#include "model/formats/xspace/PortableOps.h"
#include "model/formats/xspace/StepMarkers.h"
#include "model/ingest/ProfilerMessages.h"
#include "model/platform/Damage.h"

namespace ridgeline::xspace {
namespace {

/// In the order of import, which is the order on the timeline.
enum class PlaneKind : std::uint8_t { Tpu, Gpu, Host, Programs, Unknown };

PlaneKind kindOf(const Plane& plane) {
    if (plane.name.starts_with("/device:TPU:")) return PlaneKind::Tpu;
    if (plane.name.starts_with("/device:GPU:")) return PlaneKind::Gpu;
    if (plane.name.starts_with("/host:CPU")) return PlaneKind::Host;
    return plane.name == "/host:metadata" ? PlaneKind::Programs : PlaneKind::Unknown;
}

std::vector<DecodedSpace> decodeAll(const std::vector<std::unique_ptr<Space>>& spaces, const Task& task) {
    struct Job {
        const Plane* plane;
        Extent line;
        DecodeOptions options;
        DecodedLine* result;
    };
    std::vector<DecodedSpace> hosts;
    hosts.reserve(spaces.size());
    std::vector<Job> jobs;
    std::uint64_t totalSize = 0;
    for (const std::unique_ptr<Space>& space : spaces) {
        DecodedSpace& host = hosts.emplace_back(DecodedSpace{space.get()});
        for (const Plane& plane : space->planes) {
            host.planes.push_back({&plane, std::vector<DecodedLine>(plane.lines.size())});
            DecodedLine* result = host.planes.back().lines.data();
            for (const Extent line : plane.lines) {
                jobs.push_back({&plane, line, {kindOf(plane) == PlaneKind::Tpu}, result++});
                totalSize += line.size;
            }
        }
    }
    std::ranges::sort(jobs, std::greater(), [](const Job& job) { return job.line.size; });
    ProgressMeter progress(task, Stage::Reading, totalSize);
    PerThread<PieceDecoder> decoders;
    const auto decode = [&](Job& job) {
        // Pieces of a long line should stay in the cache until they are joined.
        if (job.line.size > job.options.pieceSize || job.options.isShared) job.options.pieceSize = 1 << 20;
        *job.result = decodeLine(*job.plane, job.line, job.options, decoders, progress);
    };
    // A line that would keep one core busy after the others have finished is shared among them all.
    std::span<Job> rest = jobs;
    for (; !rest.empty() && rest.front().line.size > totalSize / (4 * coreCount()); rest = rest.subspan(1)) {
        rest.front().options.isShared = coreCount() > 1;
        decode(rest.front());
    }
    parallelFor(rest.size(), [&](std::size_t index) { decode(rest[index]); });
    return hosts;
}

void noteProblems(const DecodedSpace& host, std::vector<Note>& notes) {
    const auto addOnce = [&](Note note) {
        if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
    };
    for (const Note& note : host.space->notes) addOnce(note);
    const bool hasAccelerator = std::ranges::any_of(host.space->planes, [](const Plane& plane) {
        return kindOf(plane) <= PlaneKind::Gpu && !plane.lines.empty();
    });
    for (const std::string& error : host.space->errors)
        noteProfilerMessage(error, true, hasAccelerator, notes);
    for (const std::string& warning : host.space->warnings)
        noteProfilerMessage(warning, false, hasAccelerator, notes);
    const std::string file = host.space->file.path().filename();
    std::uint64_t impossible = 0;
    for (const DecodedLine& line : host.lines()) {
        impossible += line.impossibleEvents.size();
        if (line.holes.empty()) continue;
        addOnce(holeNote(fmt::format("{} ({})", file, elideMiddle(line.name, 80)), line.holes.front(),
                         line.holes.size() - 1));
    }
    if (impossible > 0) {
        addOnce(Note("impossible_times",
                     msg("Events with a negative duration or an absurd time are left out: {0} in {1}.",
                         formatCount(static_cast<std::int64_t>(impossible)), file)));
    }
}

std::vector<Hole> holesOf(const DecodedSpace& host) {
    std::vector<Hole> holes;
    for (const auto& [plane, lines] : host.planes) {
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const Extent line = plane->lines[index];
            for (const Extent hole : lines[index].holes)
                holes.push_back({hole.offset, hole.end(), line.offset, line.end()});
            for (const std::uint64_t at : lines[index].impossibleEvents)
                holes.push_back({at, at + 1, line.offset, line.end()});
        }
    }
    return holes;
}

void listPrograms(const DecodedSpace& host, Programs& programs) {
    for (const Plane& plane : host.space->planes) {
        if (kindOf(plane) == PlaneKind::Programs) programs.addEmbedded(plane);
    }
    for (const auto& [plane, lines] : host.planes) {
        for (const DecodedLine& line : lines) {
            if (line.name != "XLA Modules" && line.name != "Sparse Core Modules") continue;
            for (const Prototype prototype : line.prototypes.all())
                programs.addName(Record(*plane, prototype).name());
        }
    }
}

HostOps hostOpsOf(const std::vector<DecodedSpace>& hosts) {
    HostOps ops{.includeTensorFlow = true};
    for (const DecodedSpace& host : hosts) {
        for (const auto& [plane, lines] : host.planes) {
            if (kindOf(*plane) > PlaneKind::Gpu) continue;
            ops.thunksNeedOrdinal = true;
            if (std::ranges::any_of(lines, [](const DecodedLine& line) { return line.eventsInFile > 0; }))
                ops.includeTensorFlow = false;
        }
    }
    return ops;
}

/// A pod's devices mostly repeat the first one's ops.
void lookUpOpsOfOtherTpus(std::vector<DecodedSpace>& hosts, const TpuOps& ops, const Task& task) {
    std::vector<DecodedPlane*> planes;
    for (DecodedSpace& host : hosts) {
        for (DecodedPlane& each : host.planes) {
            if (kindOf(*each.plane) == PlaneKind::Tpu) planes.push_back(&each);
        }
    }
    parallelFor(planes.size(), [&](std::size_t index) {
        lookUpTpuOps(*planes[index]->plane, planes[index]->lines, ops, task);
    });
}

bool isImportedBefore(const DecodedPlane& a, const DecodedPlane& b) {
    if (kindOf(*a.plane) != kindOf(*b.plane)) return kindOf(*a.plane) < kindOf(*b.plane);
    return naturalLess(a.plane->name, b.plane->name);
}

}  // namespace

void importSpaces(std::vector<std::unique_ptr<Space>> spaces, Trace& trace, const Task& task) {
    auto details = std::make_unique<FileDetails>(std::move(spaces));
    std::vector<DecodedSpace> hosts = decodeAll(details->spaces(), task);
    moveToCommonAxis(hosts, trace);

    ProgressMeter progress(task, Stage::Resolving, hosts.size());
    Programs programs(trace, *details);
    for (const DecodedSpace& host : hosts) {
        noteProblems(host, trace.notes);
        programs.setHost(host.space->file);
        listPrograms(host, programs);
    }
    OpCatalog ops(trace, programs);
    TpuOps tpuOps(trace, programs, ops);
    ActivityNames activities;
    PortableIds portableIds;
    const HostOps hostOps = hostOpsOf(hosts);
    const bool skipsUnits = hasNote(trace.notes, "parts_left_out");

    std::vector<MarkedSteps> marked(hosts.size());
    parallelFor(hosts.size(), [&](std::size_t index) {
        linkCpuDispatches(hosts[index]);
        marked[index] = followStepMarkers(hosts[index], task);
    });

    bool hasLookedAhead = false;
    for (DecodedSpace& decoded : hosts) {
        const Space& space = *decoded.space;
        programs.setHost(space.file);
        const MarkedSteps& markedSteps = marked[&decoded - hosts.data()];
        const HostId host = trace.hosts.add({trace.strings.intern(space.hostName), space.file.path()});
        trace.hosts[host].holes = holesOf(decoded);
        std::vector<LaneLinks> links;
        std::stable_sort(decoded.planes.begin(), decoded.planes.end(), isImportedBefore);
        for (auto& [plane, lines] : decoded.planes) {
            const std::uint32_t origin = details->addOrigin(*plane);
            const PlaneImport import{trace, *details, ops, task, host, *plane, origin, lines, links};
            if (plane->statTable.has(kPortableStat)) {
                importPortablePlane(import, portableIds);
                continue;
            }
            switch (kindOf(*plane)) {
                case PlaneKind::Tpu: importTpuPlane(import, tpuOps); break;
                case PlaneKind::Gpu: importGpuPlane(import, space.excerptPlane() != nullptr); break;
                case PlaneKind::Host: importHostPlane(import, hostOps, activities); break;
                case PlaneKind::Programs:
                case PlaneKind::Unknown: importUnknownPlane(import); break;
            }
            if (!trace.ops.empty() && !std::exchange(hasLookedAhead, true))
                lookUpOpsOfOtherTpus(hosts, tpuOps, task);
        }
        linkLaunches(trace, host, links, task);
        for (Device& device : trace.devices) {
            if (device.host != host) continue;
            markedSteps.applyTo(device, trace);
            if (const auto lost = space.unrecorded.find(std::string(device.name));
                lost != space.unrecorded.end())
                std::ranges::copy(lost->second, std::back_inserter(device.unrecorded));
        }
        // Launches outlive their work in a part of a capture. An excerpt says itself what was lost.
        if (space.excerptPlane() == nullptr && !skipsUnits)
            markLostLaunches(trace, host, unansweredCalls(trace, host, links, *details), markedSteps.markers);
        if (space.excerptPlane() == nullptr && std::ranges::any_of(space.warnings, tellsOfDroppedEvents))
            markDroppedTail(trace, host);
        applyExcerptRecord(space, host, trace);
        progress.advance(1);
    }
    ops.finish();
    trace.details = std::move(details);
    classifySparseCoreWaits(trace);
    findRendezvous(trace, task);
    linkSlices(trace, task);
}

}  // namespace ridgeline::xspace
