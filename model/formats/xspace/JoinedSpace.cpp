#include "model/formats/xspace/JoinedSpace.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <protozero/pbf_writer.hpp>

#include <set>

#include "model/base/Decimal.h"
#include "model/base/Error.h"
#include "model/formats/xspace/Riegeli.h"
#include "model/ingest/Fields.h"
#include "model/platform/Damage.h"

namespace ridgeline::xspace {
namespace {

// The field numbers are those of proto/xspace.proto.

using NewIds = absl::flat_hash_map<std::uint64_t, std::uint64_t>;

std::string headerOfField(std::uint32_t number, std::uint64_t size) {
    std::string bytes;
    for (const std::uint64_t value : {std::uint64_t{(number << 3) | 2}, size})
        protozero::add_varint_to_buffer(&bytes, value);
    return bytes;
}

std::string renumberedStat(std::string_view stat, NewIds& ids) {
    std::string bytes;
    const Fields fields(stat);
    protozero::pbf_writer(bytes).add_uint64(1, ids[fields[1]]);
    for (const Fields::Field& field : fields.all()) {
        if (field.number == 7) protozero::pbf_writer(bytes).add_uint64(7, ids[field.value]);
        if (field.number != 1 && field.number != 7) bytes += field.whole;
    }
    return bytes;
}

std::string renumberedEvent(const Fields& event, std::uint64_t shift, NewIds& eventIds, NewIds& statIds) {
    std::string joined;
    protozero::pbf_writer(joined).add_uint64(1, eventIds[event[1]]);
    if (!event.has(5)) protozero::pbf_writer(joined).add_uint64(2, event[2] + shift);
    for (const Fields::Field& field : event.all()) {
        if (field.number == 4)
            protozero::pbf_writer(joined).add_message(4, renumberedStat(field.bytes, statIds));
        if (field.number == 3 || field.number > 4) joined += field.whole;
    }
    return joined;
}

class SpaceJoiner {
public:
    explicit SpaceJoiner(const File& source) : events_(source.unpacked(source.path())) {}

    /// False if it is no XSpace.
    bool add(std::string_view record) {
        const Fields space(record);
        if (!space.isWhole()) return false;
        span_.reset();
        for (const Fields::Field& field : space.all()) {
            if (field.number == 1) addPlane(Fields(field.bytes));
            if (field.number != 1 && seen_.emplace(field.whole).second) rest_ += field.whole;
        }
        if (span_ && std::exchange(followsLoss_, false) && reached_ && *reached_ < span_->first)
            addLoss(*reached_, span_->first);
        if (span_) reached_ = span_->second;
        return true;
    }

    void lose() { followsLoss_ = true; }
    bool empty() const { return planes_.empty(); }

    File finish() const {
        File file = events_.unpacked(events_.path());
        for (const JoinedPlane& plane : planes_) {
            std::uint64_t size = plane.head.size();
            for (const JoinedLine& line : plane.lines) size += headerOfField(3, line.size).size() + line.size;
            file.append(headerOfField(1, size) + plane.head);
            for (const JoinedLine& line : plane.lines) {
                file.append(headerOfField(3, line.size) + line.head);
                for (const Extent extent : line.events) file.append(events_.read(extent));
            }
        }
        file.append(rest_);
        return file;
    }

private:
    struct JoinedLine {
        std::uint64_t id = 0;
        std::string name;
        std::int64_t nanos = 0;
        std::string head;
        std::vector<Extent> events;
        std::uint64_t size = 0;
        absl::flat_hash_set<std::size_t> lastEvents;  ///< their hashes, since the next record may repeat some
    };

    struct JoinedPlane {
        std::string name;
        std::string head;  ///< all but its lines
        std::vector<JoinedLine> lines;
        std::array<absl::flat_hash_map<std::string, std::uint64_t>, 2>
            ids;  ///< of events and of stats, by what they say
        std::set<std::uint64_t> stats;
    };

    /// Of the map in the field 4 or 5.
    static NewIds joinMetadata(const Fields& fields, std::uint32_t number, NewIds& statIds,
                               JoinedPlane& plane) {
        NewIds ids;
        for (const Fields& entry : fields.messages(number)) {
            std::string body;
            const Fields metadata = entry.message(2);
            for (const Fields::Field& field : metadata.all()) {
                if (number == 4 && field.number == 5)
                    protozero::pbf_writer(body).add_message(5, renumberedStat(field.bytes, statIds));
                if (field.number >= 2 && field.number <= 4) body += field.whole;
            }
            auto& known = plane.ids.at(number - 4);
            const auto [found, isNew] = known.try_emplace(body, known.size() + 1);
            ids[entry[1]] = found->second;
            if (!isNew) continue;
            protozero::pbf_writer(body).add_uint64(1, found->second);
            protozero::pbf_writer head(plane.head);
            protozero::pbf_writer added(head, number);
            added.add_uint64(1, found->second);
            added.add_message(2, body);
        }
        return ids;
    }

    void addLoss(WideTime start, WideTime end) {
        std::string bytes;
        protozero::pbf_writer plane(bytes);
        plane.add_string(2, std::string(kLostPlane));
        {
            protozero::pbf_writer entry(plane, 4);
            entry.add_uint64(1, 1);
            protozero::pbf_writer(entry, 2).add_string(2, "damaged");
        }
        {
            protozero::pbf_writer line(plane, 3);
            line.add_int64(3, static_cast<std::int64_t>(start / kNanosecond));
            protozero::pbf_writer event(line, 4);
            event.add_uint64(1, 1);
            event.add_int64(2, static_cast<std::int64_t>(start % kNanosecond));
            event.add_int64(3, static_cast<std::int64_t>(end - start));
        }
        addPlane(Fields(bytes));
    }

    void addPlane(const Fields& fields) {
        auto plane = std::ranges::find(planes_, fields.text(2), &JoinedPlane::name);
        if (plane == planes_.end()) {
            plane = planes_.insert(plane, {std::string(fields.text(2))});
            protozero::pbf_writer(plane->head).add_uint64(1, fields[1]);
            protozero::pbf_writer(plane->head).add_string(2, plane->name);
        }
        NewIds none;
        NewIds statIds = joinMetadata(fields, 5, none, *plane);
        NewIds eventIds = joinMetadata(fields, 4, statIds, *plane);
        std::set<std::uint64_t> added;
        for (const Fields::Field& field : fields.all()) {
            if (field.number == 3) addLine(Fields(field.bytes), eventIds, statIds, *plane);
            if (field.number != 6 || plane->stats.contains(statIds[Fields(field.bytes)[1]])) continue;
            added.insert(statIds[Fields(field.bytes)[1]]);
            protozero::pbf_writer(plane->head).add_message(6, renumberedStat(field.bytes, statIds));
        }
        plane->stats.merge(added);
    }

    void addLine(const Fields& fields, NewIds& eventIds, NewIds& statIds, JoinedPlane& plane) {
        auto line = std::ranges::find_if(plane.lines, [&](const JoinedLine& each) {
            return each.id == fields[1] && each.name == fields.text(2);
        });
        if (line == plane.lines.end()) {
            line = plane.lines.insert(line, {fields[1], std::string(fields.text(2)), fields.integer(3)});
            for (const Fields::Field& field : fields.all())
                line->head += field.number == 4 || field.number == 9 ? "" : field.whole;
            line->size = line->head.size();
        }
        const std::uint64_t shift = (fields[3] - static_cast<std::uint64_t>(line->nanos)) * kNanosecond;
        const bool isOfDevice = plane.name.starts_with("/device:");
        std::string bytes;
        absl::flat_hash_set<std::size_t> hashes;
        for (const Fields::Field& each : fields.all()) {
            if (each.number != 4) continue;
            const Fields event(each.bytes);
            const std::string joined = renumberedEvent(event, shift, eventIds, statIds);
            const std::size_t hash = std::hash<std::string>()(joined);
            hashes.insert(hash);
            if (line->lastEvents.contains(hash) && !event.has(5)) continue;
            protozero::pbf_writer(bytes).add_message(4, joined);
            const WideTime start = (WideTime(fields.integer(3)) * kNanosecond) + event.integer(2);
            const WideTime end = start + event.integer(3);
            if (isOfDevice && !event.has(5))
                span_ = span_ ? std::pair(std::min(span_->first, start), std::max(span_->second, end))
                              : std::pair(start, end);
        }
        line->lastEvents = std::move(hashes);
        line->events.push_back({events_.size(), bytes.size()});
        line->size += bytes.size();
        events_.append(bytes);
    }

    File events_;
    std::vector<JoinedPlane> planes_;
    std::string rest_;
    std::set<std::string, std::less<>> seen_;
    std::optional<std::pair<WideTime, WideTime>> span_;  ///< of the devices' events in the last record
    std::optional<WideTime> reached_;
    bool followsLoss_ = false;
};

}  // namespace

File joinRecords(const File& riegeli, const Task& task, std::vector<Note>& notes) {
    SpaceJoiner joiner(riegeli);
    std::vector<Extent> holes;
    const auto lose = [&](Extent hole) {
        holes.push_back(hole);
        joiner.lose();
    };
    forEachRecord(
        riegeli, task,
        [&](std::string_view record) {
            if (!joiner.add(record))
                throw FileError(riegeli.path(), lit("the records of this Riegeli file are no XSpaces"));
        },
        lose);
    if (joiner.empty())
        throw FileError(riegeli.path(),
                        holes.empty()
                            ? lit("the records of this Riegeli file are no XSpaces")
                            : lit("it is damaged or cut off, and has no whole record. Copy it again"));
    if (!holes.empty()) notes.push_back(holeNote(riegeli.path().filename(), holes.front(), holes.size() - 1));
    return joiner.finish();
}

}  // namespace ridgeline::xspace
