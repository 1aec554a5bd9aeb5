#include "model/formats/xspace/PieceDecoder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/base/Text.h"
#include "model/formats/xspace/EventChain.h"
#include "model/formats/xspace/Record.h"

namespace ridgeline::xspace {
namespace {

// Thirteen days and twenty hours: beyond any capture, and far enough from the end of 64 bits for sums. A
// usual event is within both.
constexpr Picoseconds kLatestOffset = Picoseconds{1} << 60;
constexpr Picoseconds kLongestDuration = Picoseconds{1} << 56;

/// Stats that any device event may carry, and so are not a counter's value.
bool describesEvent(std::string_view stat) {
    return stat == "device_offset_ps" || stat == "device_duration_ps" || stat == kClockStat ||
           stat == "group_id" || stat.starts_with('_');
}

constexpr std::uint64_t kUnlikeAnyStat = ~std::uint64_t{0};

std::uint64_t tagAfter(std::uint64_t tag, StatUse use, std::uint64_t value) {
    if (use == StatUse::BytesInUse) return (tag == kNoTag ? 0 : tag) + value;
    return use < StatUse::Producer || (use == StatUse::Consumer && tag != kNoTag) ? tag : value;
}

/// By more than two ticks of a TPU's clock.
bool clocksDisagree(std::uint64_t onDevice, std::uint64_t onHost) {
    constexpr std::uint64_t kTicks = 2500;
    return onDevice - onHost + kTicks > 2 * kTicks && onDevice - 1 < kLongestDuration;
}

struct FramedStat {
    const char* begin = nullptr;
    const char* end = nullptr;
    std::uint64_t id = 0;
};

/// For a stat of 2 to 127 bytes that starts with an id of one or two. The caller checks where it ends.
[[gnu::always_inline]] inline bool isShortStat(const char* at, FramedStat& stat) {
    const std::uint64_t head = wordAt(at);
    if ((head & 0xff80ff) != (varintField(1) << 16 | bytesField(4))) return false;
    stat = {at + 2, at + 2 + (head >> 8 & 0x7f), head >> 24 & 0xff};
    if (stat.id < 0x80) return stat.end >= at + 4;
    stat.id = (stat.id & 0x7f) | (head >> 25 & 0x3f80);
    return (head >> 39 & 1) == 0 && stat.end >= at + 5;
}

/// Null `begin` if what is there is no whole stat.
[[gnu::noinline]] FramedStat anyStat(const char* at, const char* end) {
    std::uint64_t size = 0;
    const char* const begin = childAt(at, size);
    if (begin == nullptr || static_cast<std::ptrdiff_t>(size) > end - begin) return {};
    return {begin, begin + size, statId({begin, size})};
}

[[gnu::noinline]] std::uint64_t anyInteger(FramedStat stat, const StatTable& table) {
    return static_cast<std::uint64_t>(decodeStat({stat.begin, stat.end}, table).integer().value_or(0));
}

/// Or 0. Nearly always the stat is an id and then one varint.
[[gnu::always_inline]] inline std::uint64_t integerIn(FramedStat stat, const StatTable& table) {
    const char* at = stat.begin + (stat.id < 0x80 ? 2 : 3);
    std::uint64_t bytes = 0;
    const bool isUsual = *stat.begin == char{varintField(1)} && static_cast<std::uint8_t>(at[-1]) < 0x80 &&
                         (*at == char{varintField(3)} || *at == char{varintField(4)}) &&
                         takeVarintBytes(at, bytes) && at == stat.end;
    return isUsual ? varintValue(bytes) : anyInteger(stat, table);
}

}  // namespace

LineMode::LineMode(const Plane& plane, std::string_view lineName, bool onTpu)
    : isCounters(lineName == kCountersLine),
      statsOnMetadata(onTpu && !isCounters && lineName != "Steps" && !lineName.starts_with("counters_")),
      withLinks(!onTpu || lineName == "XLA Modules"),  // on a TPU only programs are launched
      withClock(lineName == "XLA Ops" && plane.statTable.has(kClockStat)),
      withDeviceClock(onTpu && lineName == "XLA Ops"),
      site{plane.isHost(), parseInteger(afterLast(plane.name, ':')).value_or(0)} {}

void PieceDecoder::begin(const Plane& plane, Extent line, const LineMode& mode) {
    plane_ = &plane;
    mode_ = mode;
    line_ = line;
    field_.emplace(*plane.file, line);
    variants_.reset(plane.eventMetadata.size());
    customCalls_.clear();
}

bool PieceDecoder::decode(std::uint64_t from, std::uint64_t until, std::uint64_t longestEvent) {
    piece_.events.resize(0);
    piece_.totals.clear();
    piece_.links.clear();
    piece_.tags.clear();
    piece_.clockSpeed.clear();
    piece_.headerFields.clear();
    lastClock_ = {mode_.withClock ? kUnlikeAnyStat : 0};
    piece_.deviceClockExtras.clear();
    piece_.impossibleEvents.clear();
    piece_.holes.clear();
    FieldStream& field = *field_;
    std::uint64_t resumedAt = from;
    bool hasLookedOn = false;
    for (field.seek(from); field.position() < line_.end();) {
        // Damage right after the last event concerns that event, so one more field is read if it is no event.
        if (field.position() >= until && (field.position() == resumedAt || std::exchange(hasLookedOn, true) ||
                                          isEventAt(field.position())))
            break;
        std::uint64_t fault = 0;
        try {
            if (!readFields(std::max(until, field.position() + 1), longestEvent)) return false;
            continue;
        } catch (const WireError& error) {
            fault = error.offset;
        } catch (const protozero::exception&) {
            fault = field.fieldOffset();
        }
        if (longestEvent < line_.size) return false;
        field.seek(eventsAfterDamage(*plane_->file, fault, line_.end()));
        // Damage that begins within the last number of an event leaves one that is well-formed, and wrong.
        if (!isEventAt(fault) && piece_.events.size() > 0 && piece_.events.locations.back() >= resumedAt) {
            fault = piece_.events.locations.back();
            dropLastEvent();
        }
        resumedAt = field.position();
        piece_.holes.push_back({fault, resumedAt - fault});
    }
    if (!piece_.tags.empty()) piece_.tags.resize(piece_.events.size(), kNoTag);
    piece_.eventsInFile = piece_.events.size() + piece_.totals.size() + piece_.impossibleEvents.size();
    return true;
}

bool PieceDecoder::isEventAt(std::uint64_t offset) const {
    return plane_->file->readUpTo(offset, 1).starts_with(char{bytesField(4)});
}

void PieceDecoder::dropLastEvent() {
    const std::size_t kept = piece_.events.size() - 1;
    piece_.events.resize(kept);
    piece_.tags.resize(std::min(piece_.tags.size(), kept));
    while (!piece_.links.empty() && piece_.links.back().event >= kept) piece_.links.pop_back();
    std::erase_if(piece_.deviceClockExtras, [kept](const auto& extra) { return extra.first >= kept; });
}

bool PieceDecoder::readFields(std::uint64_t until, std::uint64_t longestEvent) {
    FieldStream& field = *field_;
    for (readUsualEvents(until); field.position() < until && field.next(); readUsualEvents(until)) {
        if (!field.isBytes(4)) {
            piece_.headerFields.push_back(field.whole());
        } else if (field.content().size <= longestEvent) {
            readAnyEvent(field.bytes(), field.fieldOffset());
        } else {
            return false;
        }
    }
    return true;
}

void PieceDecoder::readCounterValue(std::string_view stat, Findings& found) const {
    const Stat decoded = decodeStat(stat, plane_->statTable);
    const std::optional<double> value = decoded.number();
    if (found.tag == kNoTag && value && !describesEvent(decoded.name))
        found.tag = std::bit_cast<std::uint64_t>(*value);
}

[[gnu::always_inline]] inline bool PieceDecoder::readStats(std::string_view stats, Findings& found) {
    if (identity_.size() < stats.size() / 2) identity_.resize(stats.size() / 2);
    const StatTable& table = plane_->statTable;
    const std::span<const StatRole> roles = table.lowRoles();
    const bool isCounters = mode_.isCounters;
    std::uint64_t* word = identity_.data();
    FramedStat stat;
    for (const char* at = stats.begin(); at < stats.end(); at = stat.end) {
        if (!isShortStat(at, stat) || stat.end > stats.end()) [[unlikely]] {
            stat = anyStat(at, stats.end());
            if (stat.begin == nullptr) return false;
        }
        if (isCounters) [[unlikely]] {
            readCounterValue({stat.begin, stat.end}, found);
            continue;
        }
        const StatRole role = stat.id < roles.size() ? roles[stat.id] : table.role(stat.id);
        std::uint64_t value = 0;
        if (role.use == StatUse::Identity) {
            // With the last byte of its length, so that no word is that of a presence.
            for (const char* part = stat.begin - 1; part < stat.end; part += 8)
                *word++ = wordAt(part, stat.end);
        } else if (role.use == StatUse::Presence) {
            *word++ = stat.id << 8;
        } else if (role.use == StatUse::Clock) {
            found.clock = {stat.begin, stat.end};
        } else if (role.use == StatUse::DeviceDuration) {
            found.deviceDuration = static_cast<Picoseconds>(integerIn(stat, table));
        }
        // Of the op's name, only its presence matters to a link.
        if (role.use >= StatUse::Producer || (role.link != LinkStat::None && role.link != LinkStat::Thunk)) {
            value = integerIn(stat, table);
            found.tag = tagAfter(found.tag, role.use, value);
        }
        if (role.link != LinkStat::None) found.links.set(role.link, value);
    }
    found.identity = {identity_.data(), word};
    return true;
}

[[gnu::always_inline]] inline TypeId PieceDecoder::variantOf(Prototype event, const Findings& found) {
    const bool isIgnored = mode_.statsOnMetadata && !found.identity.empty() && !isCustomCall(event);
    return variants_.of(event, isIgnored ? Variants::Identity() : found.identity);
}

bool PieceDecoder::isCustomCall(Prototype event) {
    const auto [entry, isNew] = customCalls_.try_emplace(event.metadataId);
    if (isNew) entry->second = Record(*plane_, event).stats().text("hlo_category") == "custom-call";
    return entry->second;
}

void PieceDecoder::readClockSpeed(std::string_view stat, Picoseconds time) {
    ClockStat clock{stat.empty() ? 0 : kUnlikeAnyStat};
    if (stat.size() >= 8 && stat.size() <= 16)
        clock = {stat.size(), wordAt(stat.begin()), wordAt(stat.end() - 8)};
    if (clock.size != kUnlikeAnyStat && clock == lastClock_) return;
    const double speed = decodeStat(stat, plane_->statTable).number().value_or(1);
    if (speed > 0 && (piece_.clockSpeed.empty() || piece_.clockSpeed.back().value != speed))
        piece_.clockSpeed.push_back({time, speed});
    lastClock_ = clock;
}

// Variants::kNone if `event.stats` holds something else too.
[[gnu::noinline]] TypeId PieceDecoder::readEvent(Prototype event, Picoseconds offset, Picoseconds duration,
                                                 std::size_t index) {
    Findings found;
    if (!readStats(event.stats, found)) return Variants::kNone;
    if (mode_.withClock) readClockSpeed(found.clock, offset);
    if (mode_.withDeviceClock && clocksDisagree(found.deviceDuration, duration))
        piece_.deviceClockExtras.emplace_back(index, found.deviceDuration - duration);
    if (found.tag != kNoTag && !mode_.statsOnMetadata) {
        if (piece_.tags.size() < index) piece_.tags.resize(index, kNoTag);
        piece_.tags.push_back(found.tag);
    }
    if (mode_.withLinks && !found.links.empty())
        addLinks(found.links, static_cast<EventIndex>(index), mode_.site, piece_.links);
    return variantOf(event, found);
}

// Goes on for as long as readEvent would find nothing but a known name, which on a TPU and in Python's calls
// is nearly always. Returns where it stopped.
[[gnu::noinline]] std::size_t PieceDecoder::typePlainEvents(std::size_t first, TypeId* types) const {
    const std::span<const TypeId> plain = variants_.plain();
    const std::span<const StatRole> roles = plane_->statTable.lowRoles();
    const auto agrees = [this](FramedStat duration, std::size_t event) {
        return !clocksDisagree(integerIn(duration, plane_->statTable), usual_.durations()[event]);
    };
    const std::size_t count = mode_.isCounters ? first : usual_.size();
    for (std::size_t event = first; event < count; ++event) {
        const std::uint64_t id = usual_.metadataId(event);
        if (id >= plain.size() || plain[id] == Variants::kNone) return event;
        const std::string_view stats = usual_.stats(event);
        bool isClockAsBefore = lastClock_.size == 0;
        FramedStat stat{.end = stats.begin()};
        while (stat.end < stats.end()) {
            if (!isShortStat(stat.end, stat) || stat.id >= roles.size()) return event;
            if (roles[stat.id] == StatRole()) continue;
            if (stat.end > stats.end()) return event;
            if (roles[stat.id].use == StatUse::DeviceDuration && agrees(stat, event)) continue;
            if (roles[stat.id].use != StatUse::Clock) return event;
            isClockAsBefore =
                !mode_.withClock ||
                (static_cast<std::uint64_t>(stat.end - stat.begin) == lastClock_.size &&
                 wordAt(stat.begin) == lastClock_.head && wordAt(stat.end - 8) == lastClock_.tail);
        }
        if (!isClockAsBefore || stat.end != stats.end()) return event;
        types[event] = plain[id];
    }
    return count;
}

// Stops before any field that needs more care.
void PieceDecoder::readUsualEvents(std::uint64_t until) {
    EventColumns& events = piece_.events;
    while (field_->position() < until) {
        const std::uint64_t position = field_->position();
        const std::string_view bytes = field_->buffered();
        usual_.read(bytes, bytes.begin() + std::min<std::uint64_t>(bytes.size(), until - position),
                    framedAtOnce_);
        std::size_t done = 0;
        const std::size_t before = events.size();
        events.types.resize(before + usual_.size());
        TypeId* const types = events.types.data() + before;
        try {
            for (; done < usual_.size(); ++done) {
                if (usual_.metadataId(done) < variants_.plain().size()) done = typePlainEvents(done, types);
                if (done == usual_.size()) break;
                types[done] = readEvent({usual_.metadataId(done), usual_.stats(done)},
                                        static_cast<Picoseconds>(usual_.offsets()[done]),
                                        static_cast<Picoseconds>(usual_.durations()[done]), before + done);
                if (types[done] == Variants::kNone) break;
            }
        } catch (const protozero::exception&) {  // NOLINT(bugprone-empty-catch): readAnyEvent will come upon
                                                 // it too
        }
        events.resize(before + done);
        framedAtOnce_ = done < usual_.size() ? 1 : std::min(2 * framedAtOnce_, UsualEvents::kMost);
        if (done == 0) return;
        std::memcpy(&events.starts[before], usual_.offsets(), done * sizeof(Picoseconds));
        std::memcpy(&events.durations[before], usual_.durations(), done * sizeof(Picoseconds));
        const auto locationOf = [&, position](std::size_t event) {
            return position + static_cast<std::uint64_t>(usual_.begin(event) - bytes.begin());
        };
        std::ranges::transform(std::views::iota(std::size_t{0}, done), &events.locations[before], locationOf);
        field_->seek(locationOf(done));
    }
}

void PieceDecoder::readAnyEvent(std::string_view encoded, std::uint64_t location) {
    const AnyEvent event = decodeAnyEvent(encoded, rewrittenStats_);
    if (event.duration < 0 || event.duration > kLongestDuration || event.offset < -kLatestOffset ||
        event.offset > kLatestOffset || event.occurrences.value_or(0) < 0) {
        piece_.impossibleEvents.push_back(location);
        return;
    }
    const Prototype prototype{event.metadataId, event.stats};
    if (!event.occurrences) {
        piece_.events.add(event.offset, event.duration,
                          readEvent(prototype, event.offset, event.duration, piece_.events.size()), location);
        return;
    }
    Findings found;
    readStats(event.stats, found);
    const auto self = Record(*plane_, prototype).stats().integer("self_duration_ps");
    piece_.totals.push_back({variantOf(prototype, found), *event.occurrences, event.duration,
                             std::clamp<Picoseconds>(self.value_or(event.duration), 0, event.duration)});
}

}  // namespace ridgeline::xspace
