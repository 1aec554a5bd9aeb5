#include "model/formats/perfetto/Sequence.h"

#include <nlohmann/json.hpp>

#include <bit>

#include "model/base/Text.h"
#include "model/formats/perfetto/Packets.h"

namespace ridgeline::perfetto {
namespace {

constexpr std::uint64_t kBootClock = 6;
constexpr std::uint32_t kCategories = 1;
constexpr std::uint32_t kEventNames = 2;
constexpr std::uint32_t kArgumentNames = 3;
constexpr std::uint32_t kArgumentTexts = 29;

/// Of those that are JSON as they stand.
std::optional<std::string> plainValueOf(const Fields& argument) {
    if (argument.has(2)) return argument[2] != 0 ? "true" : "false";
    if (argument.has(3)) return std::to_string(argument[3]);
    if (argument.has(4)) return std::to_string(argument.integer(4));
    if (argument.has(5)) return fmt::to_string(std::bit_cast<double>(argument[5]));
    if (argument.has(9)) return std::string(argument.text(9));
    return std::nullopt;
}

bool isOfSequence(std::uint64_t clock) {
    return clock >= 64 && clock < 128;
}

}  // namespace

void Sequence::takeSnapshot(const Fields& snapshot, ClockOffsets& offsets) {
    if (offsets.empty()) offsets[snapshot.has(2) ? snapshot[2] : kBootClock] = 0;
    const std::vector<Fields> clocks = snapshot.messages(1);
    const auto unitOf = [](const Fields& clock) { return std::max<std::uint64_t>(1, clock[4]); };
    const auto known =
        std::ranges::find_if(clocks, [&](const Fields& clock) { return offsets.contains(clock[1]); });
    const auto anchor = known != clocks.end() ? known : std::ranges::find_if(clocks, [](const Fields& clock) {
        return !isOfSequence(clock[1]);
    });
    for (const Fields& clock : clocks) {
        const std::uint64_t offset =
            anchor == clocks.end()
                ? 0
                : ((*anchor)[2] * unitOf(*anchor)) + offsets[(*anchor)[1]] - (clock[2] * unitOf(clock));
        if (isOfSequence(clock[1])) {
            clocks_[clock[1]] = {clock[2], unitOf(clock), offset, clock[3] != 0};
        } else {
            offsets.try_emplace(clock[1], offset);
        }
    }
}

std::optional<std::int64_t> Sequence::advance(const Fields& fields, ClockOffsets& offsets) {
    constexpr std::uint32_t kSnapshot = 6;
    constexpr std::uint32_t kCleared = 41;
    constexpr std::uint32_t kFollowsLoss = 42;
    constexpr std::uint32_t kThread = 44;
    constexpr std::uint32_t kClock = 58;
    constexpr std::uint32_t kDefaults = 59;
    if (fields[kFollowsLoss] != 0) lose();
    if ((fields[packet::kFlags] & packet::kClearsState) != 0 || fields[kCleared] != 0) {
        auto clocks = std::move(clocks_);
        *this = {};
        clocks_ = std::move(clocks);
    }
    if (!isValid_ && (fields[packet::kFlags] & packet::kNeedsState) != 0) return std::nullopt;
    if (fields.has(kDefaults)) {
        const Fields defaults = fields.message(kDefaults);
        const Fields ofEvents = defaults.message(packet::kEvent);
        defaultClock_ = defaults[kClock];
        defaultTrack = ofEvents[event::kTrack];
        extraCounters = {ofEvents.numbers(31), ofEvents.numbers(45)};
    }
    for (const Fields& data : fields.messages(packet::kInterned)) {
        for (const Fields::Field& table : data.all()) {
            if (const Fields entry(table.bytes);
                table.number <= kArgumentNames || table.number == kArgumentTexts)
                interned_[{table.number, entry[1]}] = entry.text(2);
        }
    }
    if (fields.has(kSnapshot)) takeSnapshot(fields.message(kSnapshot), offsets);
    if (fields.has(kThread)) {
        const Fields described = fields.message(kThread);
        thread = {std::to_string(described.integer(1)), std::to_string(described.integer(2))};
        micros_ = described[6];
    }
    if (!fields.has(packet::kTimestamp)) {
        const Fields old = fields.message(packet::kEvent);
        return static_cast<std::int64_t>(1000 * (old.has(16) ? old[16] : micros_ += old[1]));
    }
    const std::uint64_t id =
        fields.has(kClock) ? fields[kClock] : (defaultClock_ != 0 ? defaultClock_ : kBootClock);
    if (const auto own = clocks_.find(id); own != clocks_.end()) {
        Clock& clock = own->second;
        clock.value = fields[packet::kTimestamp] + (clock.isIncremental ? clock.value : 0);
        return static_cast<std::int64_t>((clock.value * clock.unit) + clock.offset);
    }
    return static_cast<std::int64_t>(fields[packet::kTimestamp] + (offsets.contains(id) ? offsets[id] : 0));
}

std::string_view Sequence::interned(std::uint32_t table, std::uint64_t id) const {
    const auto found = interned_.find({table, id});
    return found == interned_.end() ? std::string_view() : found->second;
}

std::string_view Sequence::nameOf(const Fields& event) const {
    return event.has(23) ? event.text(23) : interned(kEventNames, event[event::kNameId]);
}

std::string Sequence::categoryOf(const Fields& event) const {
    const std::vector<std::uint64_t> ids = event.numbers(event::kCategoryIds);
    return std::string(ids.empty() ? event.text(22) : interned(kCategories, ids.front()));
}

std::string Sequence::valueOf(const Fields& argument, int depth) const {
    constexpr int kDeepest = 8;
    constexpr std::size_t kLongest = 1 << 16;
    const auto asJson = [](std::string_view text) { return nlohmann::json(toValidUtf8(text)).dump(); };
    if (const std::optional<std::string> plain = plainValueOf(argument)) return *plain;
    if (argument.has(6) || argument.has(17) || argument.has(7)) {
        const std::string text =
            argument.has(7)
                ? fmt::format("{:#x}", argument[7])
                : std::string(argument.has(6) ? argument.text(6) : interned(kArgumentTexts, argument[17]));
        return depth == 0 ? text : asJson(text);
    }
    const bool hasKeys = argument.has(11);
    std::string items;
    for (const Fields& item :
         depth < kDeepest ? argument.messages(hasKeys ? 11 : 12) : std::vector<Fields>()) {
        if (items.size() > kLongest) break;
        items += items.empty() ? "" : ", ";
        if (hasKeys) items += asJson(item.has(10) ? item.text(10) : interned(kArgumentNames, item[1])) + ": ";
        items += valueOf(item, depth + 1);
    }
    return hasKeys ? '{' + items + '}' : '[' + items + ']';
}

json::TraceWriter::Args Sequence::argumentsOf(const Fields& event) const {
    constexpr std::size_t kMost = 256;
    json::TraceWriter::Args args;
    for (const Fields& argument : event.messages(event::kArguments)) {
        if (args.size() < kMost)
            args.emplace_back(argument.has(10) ? argument.text(10) : interned(kArgumentNames, argument[1]),
                              valueOf(argument, 0));
    }
    return args;
}

}  // namespace ridgeline::perfetto
