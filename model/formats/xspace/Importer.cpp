#include "model/formats/xspace/Importer.h"

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/xspace/JoinedSpace.h"
#include "model/formats/xspace/Layout.h"
#include "model/formats/xspace/LineDecoder.h"
#include "model/formats/xspace/SpaceImport.h"
#include "model/formats/xspace/SpaceRecording.h"
#include "model/formats/xspace/XProfJson.h"
#include "model/ingest/TraceBuilder.h"

namespace ridgeline::xspace {
namespace {

struct OpenSpace : HostFiles::Outline {
    std::unique_ptr<Space> space;
};

std::unique_ptr<Space>& spaceOf(const HostFiles& host) {
    std::unique_ptr<Space>& space = static_cast<OpenSpace&>(*host.outline).space;
    space->hostName = host.name;
    return space;
}

void openSpace(HostFiles& host, File file, const Task& task) {
    auto opened = std::make_unique<OpenSpace>();
    opened->space = readSpace(std::move(file), task);
    if (opened->space->file.isPrivate()) opened->space->convertedBytes = opened->space->file.size();
    const std::vector<std::string>& stated = opened->space->hostnames;
    host.statedName = stated.empty() || stated.front().empty() ? captureStem(host.path) : stated.front();
    host.outline = std::move(opened);
    host.files.clear();
    host.folder.clear();
}

LoadUnit unitHolding(const Space& space, const Plane& plane) {
    if (!plane.isDevice()) return {space.hostName};
    // A SparseCore's plane has its device's name, then a space and more.
    return {space.hostName, toValidUtf8(plane.shortName().substr(0, plane.shortName().find(' ')))};
}

void markLostRecords(Trace& trace) {
    for (const Lane& lane : trace.lanes) {
        const LaneGroup& group = trace.groups[lane.group];
        for (EventIndex index = 0; group.name == kLostPlane && index < lane.events.size(); ++index) {
            for (Device& device : trace.devices) {
                if (device.host == group.host) device.unrecorded.push_back(lane.events.range(index));
            }
        }
    }
}

class SpaceImporter final : public Layout {
public:
    Match probe(const Sample& sample, Head& head) const override {
        if (sample.content == Content::TraceJson) {
            const auto has = [&](std::string_view part) { return contains(sample.text, part); };
            return !has("\"schemaVersion\"") && has("\"process_name\"") && (has("/device:") || has("/host:"))
                       ? Match::Exact
                       : Match::No;
        }
        if (sample.content == Content::Riegeli) {
            head.content = Content::Binary;
            return Match::Exact;
        }
        // It has no magic number, but starts with one of its four length-delimited fields. One that begins
        // with the profiler's long error message looks like text.
        const std::string_view start = sample.bytes.substr(0, 4096);
        const bool hasControls =
            std::ranges::any_of(start, [](unsigned char byte) { return byte < 0x08 || byte == 0x12; });
        if (start.empty() || !contains("\x0a\x12\x1a\x22", start.substr(0, 1)) ||
            (sample.content != Content::Binary && (sample.content != Content::OtherText || !hasControls)))
            return Match::No;
        head.content = Content::Binary;
        head.isExcerpt = contains(start.substr(0, 64), kExcerptPlane);
        // Other protobufs begin as it does, but have no planes.
        return head.isExcerpt || containsAny(start.substr(0, 64), {"/device:", "/host:", "Task Environment"})
                   ? Match::Exact
                   : Match::Generic;
    }

    Match probeEvents(const json::TraceFile& events) const override {
        return json::isFromXProf(events) ? Match::Exact : Match::No;
    }

    void open(HostFiles& host, const Task& task) const override {
        auto& [file, head] = host.files.front();
        if (head.content == Content::TraceJson) return Importer::open(host, task);
        if (Sample(file.path(), file.readUpTo(0, 64)).content == Content::Riegeli)
            file = joinRecords(file, task, host.notes);
        openSpace(host, std::move(file), task);
    }

    std::vector<LoadUnit> estimate(const HostFiles& host, std::uint64_t bytesPerEvent,
                                   const Task& task) const override {
        if (!host.outline) return Importer::estimate(host, bytesPerEvent, task);
        const Space& space = *spaceOf(host);
        // Of each name on each plane; an op's own description is shared among devices.
        constexpr std::uint64_t kBytesPerName = 500;
        constexpr std::uint64_t kBytesPerLink = 16;
        std::vector<LoadUnit> units;
        for (const Plane& plane : space.planes) {
            if (plane.lines.empty()) continue;
            const LoadUnit own = unitHolding(space, plane);
            auto unit = std::ranges::find_if(units, [&](const LoadUnit& other) { return other.is(own); });
            if (unit == units.end()) unit = units.insert(unit, own);
            unit->memory += kBytesPerName * plane.eventMetadata.size();
            const std::uint64_t perEvent =
                bytesPerEvent + (plane.statTable.has("correlation_id") ? kBytesPerLink : 0);
            for (const Extent line : plane.lines) {
                task.throwIfCancelled();
                unit->memory += perEvent * estimateEventCount(space.file, line);
            }
        }
        return units;
    }

    bool leaveOut(HostFiles& host, const std::vector<LoadUnit>& units) const override {
        if (!host.outline) return Importer::leaveOut(host, units);
        Space& space = *spaceOf(host);
        const std::size_t erased = std::erase_if(space.planes, [&](const Plane& plane) {
            const LoadUnit own = unitHolding(space, plane);
            // Planes without lines hold the programs and the clock.
            return (!plane.lines.empty() || !own.device.empty()) &&
                   std::ranges::any_of(units, [&](const LoadUnit& unit) { return unit.is(own); });
        });
        return erased == 0 ||
               std::ranges::any_of(space.planes, [](const Plane& plane) { return !plane.lines.empty(); });
    }

    // The JSON goes through an XSpace, so that both give the same numbers.
    void read(HostFiles& host, TraceBuilder& builder) const override {
        if (!host.events) return;
        json::RebuiltSpace rebuilt =
            json::toXSpace(*host.events, *host.sources.front().file, builder.task, builder.trace.notes);
        host.events.reset();
        openSpace(host, std::move(rebuilt.file), builder.task);
        spaceOf(host)->convertedBytes = host.sources.front().file->size();
        spaceOf(host)->unrecorded = std::move(rebuilt.unrecorded);
    }

    // Hosts share programs and a clock, and their lanes share the cores, so they are decoded together.
    void finish(std::span<HostFiles> hosts, TraceBuilder& builder) const override {
        if (!builder.trace.hosts.empty())
            throw FileError(
                msg("{0} is XProf's and {1} another profiler's, so they are not one run. Open or compare "
                    "them one by one",
                    hosts.front().path.string(), builder.trace.hosts.begin()->file.filename().string()));
        if (std::ranges::any_of(hosts, [](const HostFiles& host) { return !host.sources.empty(); }))
            nameHosts(hosts);
        std::vector<std::unique_ptr<Space>> spaces;
        for (const HostFiles& host : hosts) spaces.push_back(std::move(spaceOf(host)));
        importSpaces(std::move(spaces), builder.trace, builder.task);
        markLostRecords(builder.trace);
    }
};

}  // namespace

const Importer& importer() {
    static const SpaceImporter kImporter;
    return kImporter;
}

}  // namespace ridgeline::xspace
