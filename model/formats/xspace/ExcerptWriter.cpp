#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <set>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/xspace/ExcerptRecord.h"
#include "model/formats/xspace/FieldStream.h"
#include "model/formats/xspace/FileDetails.h"
#include "model/formats/xspace/PlaneWriter.h"
#include "model/formats/xspace/Redaction.h"

namespace ridgeline::xspace {
namespace {

struct ExcerptSource {
    std::set<std::uint64_t> programOffsets;  ///< of the programs to keep
    /// By location, the events whose annotations others are to be given, since the lenders may be left out.
    std::map<std::uint64_t, std::uint64_t> lenders;
    const std::map<const Plane*, NodeRecord>& nodeRecords;
};

class PlaneCopy {
public:
    PlaneCopy(const Plane& plane, const ExcerptSource& source, const Excerpt& excerpt, const Task& task)
        : plane_(plane), source_(source), excerpt_(excerpt), task_(task) {}

    std::string write() && {
        std::string copy;
        protozero::pbf_writer(copy).add_uint64(1, plane_.id);
        appendField(copy, 2, plane_.name);
        for (const Extent line : plane_.lines) {
            if (plane_.name != "Task Environment") copyLine(line, copy);
        }
        for (const auto& [id, extent] : plane_.eventMetadata) {
            const auto program = source_.programOffsets.lower_bound(extent.offset);
            if (program != source_.programOffsets.end() && *program < extent.end()) events_.insert(id);
        }
        for (const std::uint64_t id : std::set(events_)) copyMetadata(id, copy, true);
        std::vector<std::string> ownStats = plane_.encodedStats;
        std::erase_if(ownStats, [this](const std::string& stat) {
            return !isShareable(decodeStat(stat, plane_.statTable), plane_);
        });
        for (const std::string& stat : ownStats) useStat(stat);
        for (const std::uint64_t id : stats_) {
            if (!plane_.statTable.name(id).empty())
                appendStatName(copy, id, withoutPayloads(plane_.statTable.name(id)));
        }
        for (const std::string& stat : ownStats) appendField(copy, 6, stat);
        appendNodeRecord(copy);
        return copy;
    }

private:
    void appendNodeRecord(std::string& plane) const {
        const auto all = source_.nodeRecords.find(&plane_);
        if (all == source_.nodeRecords.end() || nodes_.empty()) return;
        NodeRecord kept;
        std::ranges::copy_if(all->second, std::inserter(kept, kept.end()),
                             [this](const auto& entry) { return nodes_.contains(entry.first.first); });
        std::uint64_t id = 1;
        while (stats_.contains(id)) ++id;
        appendStatName(plane, id, kNodeRecordStat);
        std::string stat;
        protozero::pbf_writer(stat).add_uint64(1, id);
        appendField(stat, 5, encodeNodeRecord(kept));
        appendField(plane, 6, stat);
    }

    void copyLine(Extent extent, std::string& plane) {
        std::string line;
        bool hasEvents = false;
        const std::vector<std::uint64_t>& locations = excerpt_.locations;
        auto wanted = std::ranges::lower_bound(locations, extent.offset);
        FieldStream field(*plane_.file, extent);
        for (std::size_t count = 1; field.position() < extent.end(); task_.poll(++count)) {
            const std::uint64_t at = field.position();
            const bool isWanted = wanted != locations.end() && *wanted == at;
            while (wanted != locations.end() && *wanted <= at) ++wanted;
            // Damage costs what lies before the next event that was read.
            const std::uint64_t next =
                wanted == locations.end() ? extent.end() : std::min(*wanted, extent.end());
            if (!readsField(field) || field.position() > next) {
                field.seek(next);
            } else if (plane_.isHost() && (field.isBytes(2) || field.isBytes(11))) {
                appendField(line, static_cast<std::uint32_t>(field.number()),
                            withoutArguments(field.bytes()));
            } else if (!field.isBytes(4)) {
                line += plane_.file->read(field.whole());
            } else if (isWanted || (excerpt_.keepsUntimed && isUntimed(field.bytes()))) {
                appendField(line, 4, copyEvent(field, extent));
                hasEvents = true;
            }
        }
        if (hasEvents) appendField(plane, 3, line);
    }

    static bool readsField(FieldStream& field) {
        try {
            return field.next();
        } catch (const WireError&) {
            return false;
        }
    }

    std::string copyEvent(FieldStream& field, Extent line) {
        std::string event(field.bytes());
        if (const auto lender = source_.lenders.find(field.fieldOffset()); lender != source_.lenders.end())
            appendAnnotation(lender->second, line, event);
        event = copyWithStats(event, 4);
        protozero::pbf_reader id(event);
        events_.insert(id.next(1, protozero::pbf_wire_type::varint) ? id.get_uint64() : 0);
        // Of a repeated field, the last counts.
        if (const auto duration = excerpt_.durations.find(field.fieldOffset());
            duration != excerpt_.durations.end())
            protozero::pbf_writer(event).add_int64(3, duration->second);
        return event;
    }

    /// An event or its metadata, less what is private and the metadata's opaque bytes.
    std::string copyWithStats(std::string_view message, std::uint32_t statField) {
        std::string copy;
        for (protozero::pbf_reader reader(message.data(), message.size()); reader;) {
            const char* const begin = reader.data().data();
            reader.next();
            if (reader.tag_and_type() == bytesField(statField)) {
                copyStat(readBytes(reader), statField, copy);
                continue;
            }
            if (reader.tag_and_type() == bytesField(2) || reader.tag_and_type() == bytesField(4)) {
                const std::uint32_t field = reader.tag();
                appendField(copy, field, shareableName(readBytes(reader)));
                continue;
            }
            const bool isOpaque = reader.tag_and_type() == bytesField(3);
            reader.skip();
            if (!isOpaque) copy.append(begin, reader.data().data());
        }
        return copy;
    }

    void copyStat(std::string_view stat, std::uint32_t field, std::string& message) {
        const std::uint64_t id = statId(stat);
        if (!stats_.contains(id) && isPrivateStat(plane_.statTable.name(id))) return;
        useStat(stat);
        if (plane_.statTable.name(id) == "cuda_graph_node_id")
            nodes_.insert(decodeStat(stat, plane_.statTable).integer().value_or(0));
        constexpr std::size_t kHarmless = 128;
        const Stat decoded = stat.size() > kHarmless && !plane_.statTable.name(id).starts_with("ridgeline_")
                                 ? decodeStat(stat, plane_.statTable)
                                 : Stat();
        const bool isText = std::holds_alternative<std::string_view>(decoded.value);
        const bool isProgram =
            !isText && (plane_.name == "/host:metadata" || containsIgnoringCase(decoded.name, "proto")) &&
            !decoded.bytes().empty();
        if (!isText && !isProgram) return appendField(message, field, stat);
        std::string redacted;
        protozero::pbf_writer(redacted).add_uint64(1, id);
        appendField(redacted, isText ? 5 : 6,
                    isText ? withoutPayloads(decoded.bytes()) : withoutConstants(decoded.bytes()));
        appendField(message, field, redacted);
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

    void useStat(std::string_view stat) {
        stats_.insert(statId(stat));
        protozero::pbf_reader reader(stat.data(), stat.size());
        if (reader.next(7, protozero::pbf_wire_type::varint)) stats_.insert(reader.get_uint64());
    }

    void copyMetadata(std::uint64_t id, std::string& plane, bool withChildren) {
        const auto extent = plane_.eventMetadata.find(id);
        if (extent == plane_.eventMetadata.end()) return;
        const std::string metadata = copyWithStats(plane_.file->read(extent->second), 5);
        appendEntry(plane, 4, id, metadata);
        std::vector<std::uint64_t> children;
        for (protozero::pbf_reader reader(metadata); reader.next();) {
            switch (reader.tag_and_type()) {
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
    std::set<std::uint64_t> nodes_;
};

}  // namespace

std::optional<std::string> FileDetails::excerpt(const Trace& trace, const Excerpt& part,
                                                const Task& task) const {
    const Space& space = *spaces_.at(static_cast<std::size_t>(part.host));
    std::string copy = excerptRecordOf(trace, part);
    std::set<const Plane*> unselected;  // of other devices
    for (const GroupId id : part.groups) {
        const LaneGroup& group = trace.groups[id];
        if (!group.device || part.devices.contains(*group.device)) continue;
        for (const LaneId lane : group.lanes) {
            const std::optional<std::uint32_t> origin = trace.lanes[lane].origin;
            if (origin && origins_.at(*origin)->isDevice()) unselected.insert(origins_.at(*origin));
        }
    }
    ExcerptSource source{.nodeRecords = nodeRecords_};
    for (const ProgramId id : part.programs) {
        const auto& offsets = programs_.at(static_cast<std::size_t>(id)).offsets;
        if (const auto found = offsets.find(&space.file); found != offsets.end())
            source.programOffsets.insert(found->second);
    }
    if (const auto loans = loans_.find(&space.file); loans != loans_.end()) source.lenders = loans->second;

    space.file.requireUnchanged();
    try {
        for (const Plane& plane : space.planes) {
            const bool isSilentDevice = plane.isDevice() && plane.lines.empty();
            if (unselected.contains(&plane) || isSilentDevice || &plane == space.excerptPlane()) continue;
            appendField(copy, 1, PlaneCopy(plane, source, part, task).write());
        }
    } catch (const protozero::exception&) {
        throw FileError(space.file.path(),
                        lit("the selection holds damaged data, or the file has changed since it was opened"));
    }

    for (const std::string& error : space.errors) appendField(copy, 2, error);
    for (const std::string& warning : space.warnings) appendField(copy, 3, warning);
    appendField(copy, 4, trace.hosts[part.host].name);
    return copy;
}

}  // namespace ridgeline::xspace
