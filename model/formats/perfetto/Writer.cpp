#include "model/formats/perfetto/Writer.h"

#include <protozero/pbf_writer.hpp>

#include "model/formats/perfetto/Packets.h"
#include "model/platform/Codecs.h"

namespace ridgeline::perfetto {
namespace {

using protozero::pbf_writer;

constexpr std::uint64_t kForEver = ~std::uint64_t{0};

std::uint64_t nanosOf(Picoseconds time) {
    return static_cast<std::uint64_t>(std::max<Picoseconds>(0, time) + (kNanosecond / 2)) / kNanosecond;
}

std::string eventOn(std::uint64_t track, event::Type type) {
    std::string bytes;
    pbf_writer fields(bytes);
    fields.add_uint64(event::kType, type);
    fields.add_uint64(event::kTrack, track);
    return bytes;
}

}  // namespace

Writer::Writer() {
    std::string first;
    {
        pbf_writer fields(first);
        fields.add_uint64(packet::kSequence, 1);
        fields.add_uint64(packet::kFlags, packet::kClearsState | packet::kNeedsState);
        pbf_writer track(fields, packet::kTrack);
        track.add_uint64(1, lastId_);
        track.add_string(2, std::string(kOwnMark));
    }
    pbf_writer(ready_).add_message(1, first);
}

void Writer::addPacket(const std::string& packet) {
    constexpr std::size_t kBlock = 256 << 10;  // Perfetto wants a compressed packet under 512 KB
    if (!packet.empty()) pbf_writer(packets_).add_message(1, packet);
    if (packets_.empty() || (packets_.size() < kBlock && !packet.empty())) return;
    std::string outer;
    pbf_writer(outer).add_bytes(packet::kZlib, zlibBlock(std::exchange(packets_, {})));
    pbf_writer(ready_).add_message(1, outer);
}

void Writer::beginProcess(std::string_view name) {
    process_ = ++lastId_;
    std::string bytes;
    {
        pbf_writer fields(bytes);
        pbf_writer track(fields, packet::kTrack);
        track.add_uint64(1, process_);
        track.add_uint64(11, 3);  // its children go by their ranks
        pbf_writer process(track, 3);
        process.add_uint64(1, process_);
        process.add_string(6, name.data(), name.size());
    }
    addPacket(bytes);
}

std::uint64_t Writer::describeTrack(std::string_view name, bool isCounter, Unit unit) {
    std::string bytes;
    {
        pbf_writer fields(bytes);
        pbf_writer track(fields, packet::kTrack);
        track.add_uint64(1, ++lastId_);
        track.add_string(2, name.data(), name.size());
        track.add_uint64(5, process_);
        track.add_uint64(12, lastId_);
        if (isCounter) pbf_writer(track, 8).add_uint64(3, unit == Unit::Bytes ? 3 : 0);
    }
    addPacket(bytes);
    return lastId_;
}

void Writer::beginTrack(std::string_view name) {
    for (Row& row : std::exchange(rows_, {})) endSlices(row, kForEver);
    trackName_ = name;
}

void Writer::endSlices(Row& row, std::uint64_t until) {
    for (; !row.openEnds.empty() && row.openEnds.back() <= until; row.openEnds.pop_back())
        addEvent(row.openEnds.back(), eventOn(row.track, event::End));
}

std::uint64_t Writer::intern(std::uint32_t table, std::string_view text, std::string& news) {
    const auto [entry, isNew] =
        interned_.try_emplace(std::pair(table, std::string(text)), interned_.size() + 1);
    if (!isNew) return entry->second;
    pbf_writer tables(news);
    pbf_writer added(tables, table);
    added.add_uint64(1, entry->second);
    added.add_string(2, entry->first.second);
    return entry->second;
}

void Writer::addEvent(std::uint64_t time, const std::string& event, const std::string& interned) {
    std::string bytes;
    pbf_writer fields(bytes);
    fields.add_uint64(packet::kTimestamp, time);
    fields.add_uint64(packet::kSequence, 1);
    fields.add_uint64(packet::kFlags, packet::kNeedsState);
    if (!interned.empty()) fields.add_message(packet::kInterned, interned);
    fields.add_message(packet::kEvent, event);
    addPacket(bytes);
}

void Writer::add(const Slice& slice) {
    const std::uint64_t start = nanosOf(slice.range.start);
    const std::uint64_t end = nanosOf(slice.range.end);
    auto row = rows_.begin();
    for (; row != rows_.end(); ++row) {
        endSlices(*row, start);
        if (row->openEnds.empty() || end <= row->openEnds.back()) break;
    }
    if (row == rows_.end()) row = rows_.insert(row, {describeTrack(trackName_, false)});
    std::string news;
    std::string bytes = eventOn(row->track, start == end ? event::Instant : event::Begin);
    pbf_writer fields(bytes);
    fields.add_uint64(event::kNameId, intern(2, slice.name, news));
    if (!slice.category.empty()) fields.add_uint64(event::kCategoryIds, intern(1, slice.category, news));
    for (const auto& [name, value] : slice.arguments) {
        if (value.empty()) continue;
        pbf_writer argument(fields, event::kArguments);
        argument.add_uint64(1, intern(3, name, news));
        argument.add_uint64(17, intern(29, value, news));
    }
    for (const std::uint64_t flow : slice.flows) fields.add_fixed64(event::kFlows, flow);
    for (const std::uint64_t flow : slice.endingFlows) fields.add_fixed64(event::kEndingFlows, flow);
    addEvent(start, bytes, news);
    if (start < end) row->openEnds.push_back(end);
}

void Writer::add(const Counter& counter, TimeRange range) {
    const std::uint64_t track = describeTrack(counter.name(), true, counter.unit());
    const auto addSample = [&](Picoseconds time, double value) {
        std::string bytes = eventOn(track, event::Sample);
        pbf_writer(bytes).add_double(event::kRealValue, value);
        addEvent(nanosOf(time), bytes);
    };
    if (counter.span().start < range.start) addSample(range.start, counter.valueAt(range.start).value_or(0));
    for (const Counter::Sample& sample : counter.samples()) {
        if (sample.time >= range.start && sample.time <= range.end) addSample(sample.time, sample.value);
    }
}

std::string Writer::take(bool isLast) {
    if (isLast) {
        beginTrack({});
        addPacket({});
    }
    return std::exchange(ready_, {});
}

}  // namespace ridgeline::perfetto
