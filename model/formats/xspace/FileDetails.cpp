#include "model/formats/xspace/FileDetails.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/base/Text.h"
#include "model/formats/xspace/EventWire.h"
#include "model/formats/xspace/FieldStream.h"
#include "model/formats/xspace/Record.h"
#include "model/formats/xspace/StatedCosts.h"
#include "model/ingest/AllocatorStats.h"
#include "model/store/Trace.h"

namespace ridgeline::xspace {
namespace {

std::string trafficText(std::string_view encoded) {
    const PerMemoryPath traffic = decodeTraffic(encoded);
    std::vector<std::string> parts;
    for (const MemoryPath path : kMemoryPaths) {
        if (traffic[path] > 0)
            parts.push_back(
                fmt::format("{} {}", memoryPathName(path), formatQuantity(traffic[path], Unit::Bytes)));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

Value valueOfStat(const Stat& stat) {
    if (const auto* blob = std::get_if<Blob>(&stat.value)) {
        return stat.name == kTrafficStat ? trafficText(blob->bytes)
                                         : fmt::format("<{} bytes>", blob->bytes.size());
    }
    if (const auto* whole = std::get_if<std::int64_t>(&stat.value)) {
        // Module names spell this id unsigned.
        return stat.name == "program_id" ? Value(static_cast<std::uint64_t>(*whole)) : Value(*whole);
    }
    if (const auto* whole = std::get_if<std::uint64_t>(&stat.value)) return *whole;
    if (const auto* real = std::get_if<double>(&stat.value)) return *real;
    return toValidUtf8(stat.bytes());
}

}  // namespace

std::uint32_t FileDetails::addOrigin(const Plane& plane) {
    origins_.push_back(&plane);
    return static_cast<std::uint32_t>(origins_.size() - 1);
}

ProgramId FileDetails::addProgram(const File& file, Extent extent) {
    Program& program = programs_.emplace_back();
    program.file = &file;
    program.extent = extent;
    return static_cast<ProgramId>(programs_.size() - 1);
}

void FileDetails::addCopy(ProgramId id, const File& file, Extent extent) {
    programs_.at(static_cast<std::size_t>(id)).offsets[&file] = extent.offset;
}

std::vector<Argument> FileDetails::arguments(const Lane& lane, EventIndex index) const {
    std::string name;
    return read(lane, index, name);
}

std::optional<AllocatorEvent> FileDetails::allocatorEvent(const Lane& lane, EventIndex index) const {
    std::string name;
    const std::vector<Argument> all = read(lane, index, name);
    return allocatorEventIn(all, name == "MemoryDeallocation");
}

std::vector<Argument> FileDetails::read(const Lane& lane, EventIndex index, std::string& name) const {
    if (!lane.origin) return {};
    const Plane& plane = *origins_.at(*lane.origin);
    plane.file->requireUnchanged();
    const std::uint64_t location = lane.events.location(index);
    FieldStream field(*plane.file, {location, plane.file->size() - location}, 1 << 10);
    std::string eventStats;
    AnyEvent event;
    try {
        if (!field.next() || !field.isBytes(4)) throw WireError(location, false);
        event = decodeAnyEvent(field.bytes(), eventStats);
    } catch (const WireError&) {
        plane.file->throwChanged();
    } catch (const protozero::exception&) {
        plane.file->throwChanged();
    }
    const Record record(plane, Prototype{event.metadataId, event.stats});
    name = record.name();
    std::vector<Argument> all;
    constexpr std::size_t kLongName = 96;  // the inspector's heading shortens these
    if ((record.name() != record.displayName() || record.name().size() > kLongName) &&
        !record.stats().has("hlo_category")) {
        all.push_back({lit("full name"), toValidUtf8(record.name())});
    }
    for (const Stat& stat : record.stats().all()) all.push_back({toValidUtf8(stat.name), valueOfStat(stat)});
    return all;
}

std::string FileDetails::encodedProgram(ProgramId id) const {
    const Program& program = programs_.at(static_cast<std::size_t>(id));
    program.file->requireUnchanged();
    return program.file->read(program.extent);
}

const hlo::Module* FileDetails::program(ProgramId id) const {
    return programs_.at(static_cast<std::size_t>(id)).module.get([&] { return encodedProgram(id); });
}

}  // namespace ridgeline::xspace
