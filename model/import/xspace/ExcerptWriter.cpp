#include "model/import/xspace/ExcerptWriter.h"

#include <protozero/pbf_writer.hpp>

#include <algorithm>

#include "model/base/Error.h"
#include "model/import/xspace/ExcerptRecord.h"
#include "model/import/xspace/FieldStream.h"

namespace ridgeline::xspace {
namespace {

/// protozero's own writer stops at 4 GiB, and a plane may be larger.
void appendField(std::string& message, std::uint32_t number, std::string_view content) {
    protozero::add_varint_to_buffer(&message, bytesField(number));
    protozero::add_varint_to_buffer(&message, content.size());
    message += content;
}

void appendEntry(std::string& plane, std::uint32_t table, std::uint64_t key, std::string_view value) {
    std::string entry;
    protozero::pbf_writer(entry).add_uint64(1, key);
    appendField(entry, 2, value);
    appendField(plane, table, entry);
}

void appendStatName(std::string& plane, std::uint64_t id, std::string_view name) {
    std::string metadata;
    protozero::pbf_writer(metadata).add_uint64(1, id);
    appendField(metadata, 2, name);
    appendEntry(plane, 5, id, metadata);
}

class PlaneCopy {
public:
    PlaneCopy(const Plane& plane, const ExcerptSource& source, const Excerpt& excerpt, const Task& task)
        : plane_(plane), source_(source), excerpt_(excerpt), task_(task) {}

    std::string write() && {
        std::string copy;
        protozero::pbf_writer(copy).add_uint64(1, plane_.id);
        appendField(copy, 2, plane_.name);
        for (const Extent line : plane_.lines) copyLine(line, copy);
        for (const auto& [id, extent] : plane_.eventMetadata) {
            const auto program = source_.programOffsets.lower_bound(extent.offset);
            if (program != source_.programOffsets.end() && *program < extent.end()) events_.insert(id);
        }
        for (const std::uint64_t id : std::set(events_)) copyMetadata(id, copy, true);
        for (const std::string& stat : plane_.encodedStats) useStat(stat);
        for (const std::uint64_t id : stats_) {
            if (!plane_.statTable.name(id).empty()) appendStatName(copy, id, plane_.statTable.name(id));
        }
        for (const std::string& stat : plane_.encodedStats) appendField(copy, 6, stat);
        return copy;
    }

private:
    void copyLine(Extent extent, std::string& plane) {
        std::string line;
        bool hasEvents = false;
        std::size_t count = 0;
        try {
            for (FieldStream field(*plane_.file, extent); field.next(); task_.poll(++count)) {
                if (!field.isBytes(4)) {
                    line += plane_.file->read(field.whole());
                } else if (std::ranges::binary_search(excerpt_.locations, field.fieldOffset()) ||
                           (excerpt_.keepsUntimed && isUntimed(field.bytes()))) {
                    std::string event(field.bytes());
                    if (const auto lender = source_.lenders.find(field.fieldOffset());
                        lender != source_.lenders.end())
                        appendAnnotation(lender->second, extent, event);
                    useEvent(event);
                    if (const auto duration = excerpt_.durations.find(field.fieldOffset());
                        duration != excerpt_.durations.end()) {
                        protozero::pbf_writer(event).add_int64(
                            3, duration->second);  // of a repeated field, the last counts
                    }
                    appendField(line, 4, event);
                    hasEvents = true;
                }
            }
        } catch (const WireError&) {  // NOLINT(bugprone-empty-catch): as when it was read, the line ends at
                                      // the damage
        }
        if (hasEvents) appendField(plane, 3, line);
    }

    void appendAnnotation(std::uint64_t lender, Extent line, std::string& event) const {
        FieldStream field(*plane_.file, {lender, line.end() - lender}, 1 << 10);
        field.next();
        const std::string_view bytes = field.bytes();
        for (protozero::pbf_reader reader(bytes.data(), bytes.size());
             reader.next(4, protozero::pbf_wire_type::length_delimited);) {
            const std::string_view stat = readBytes(reader);
            if (plane_.statTable.role(statId(stat)).use == StatUse::Identity) appendField(event, 4, stat);
        }
    }

    static bool isUntimed(std::string_view event) {
        try {
            return protozero::pbf_reader(event.data(), event.size())
                .next(5, protozero::pbf_wire_type::varint);
        } catch (const protozero::exception&) {
            return false;
        }
    }

    void useEvent(std::string_view event) {
        std::uint64_t id = 0;
        for (protozero::pbf_reader reader(event.data(), event.size()); reader.next();) {
            switch (reader.tag_and_type()) {
                case varintField(1): id = reader.get_uint64(); break;
                case bytesField(4): useStat(readBytes(reader)); break;
                default: reader.skip();
            }
        }
        events_.insert(id);
    }

    void useStat(std::string_view stat) {
        stats_.insert(statId(stat));
        protozero::pbf_reader reader(stat.data(), stat.size());
        if (reader.next(7, protozero::pbf_wire_type::varint)) stats_.insert(reader.get_uint64());
    }

    void copyMetadata(std::uint64_t id, std::string& plane, bool withChildren) {
        const auto extent = plane_.eventMetadata.find(id);
        if (extent == plane_.eventMetadata.end()) return;
        const std::string metadata = plane_.file->read(extent->second);
        appendEntry(plane, 4, id, metadata);
        std::vector<std::uint64_t> children;
        for (protozero::pbf_reader reader(metadata); reader.next();) {
            switch (reader.tag_and_type()) {
                case bytesField(5): useStat(readBytes(reader)); break;
                case varintField(6): children.push_back(reader.get_uint64()); break;
                case bytesField(6):
                    for (const std::uint64_t child : reader.get_packed_uint64()) children.push_back(child);
                    break;
                default: reader.skip();
            }
        }
        for (const std::uint64_t child : children) {
            if (withChildren && events_.insert(child).second) copyMetadata(child, plane, false);
        }
    }

    const Plane& plane_;
    const ExcerptSource& source_;
    const Excerpt& excerpt_;
    const Task& task_;
    std::set<std::uint64_t> events_;
    std::set<std::uint64_t> stats_;
};

std::string recordPlane(const std::string& record) {
    std::string stat;
    protozero::pbf_writer(stat).add_uint64(1, 1);
    appendField(stat, 5, record);
    std::string plane;
    appendField(plane, 2, kExcerptPlane);
    appendStatName(plane, 1, kExcerptStat);
    appendField(plane, 6, stat);
    return plane;
}

}  // namespace

std::string writeExcerpt(const ExcerptSource& source, const Excerpt& excerpt, const Task& task) {
    const Space& space = *source.space;
    std::string copy;
    try {
        for (const Plane& plane : space.planes) {
            const bool isSilentDevice = plane.name.starts_with("/device:") && plane.lines.empty();
            if (source.unselected.contains(&plane) || isSilentDevice || plane.name == kExcerptPlane) continue;
            appendField(copy, 1, PlaneCopy(plane, source, excerpt, task).write());
        }
    } catch (const protozero::exception&) {
        throw FileError(space.file.path(),
                        "the selection holds damaged data, or the file has changed since it was opened");
    }
    if (!source.record.empty()) appendField(copy, 1, recordPlane(source.record));
    for (const std::string& error : space.errors) appendField(copy, 2, error);
    for (const std::string& warning : space.warnings) appendField(copy, 3, warning);
    for (const Note& loss : space.notes) appendField(copy, 3, loss.message());
    appendField(copy, 4, source.hostName);
    return copy;
}

}  // namespace ridgeline::xspace
