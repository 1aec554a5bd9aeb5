#pragma once

#include <absl/container/flat_hash_map.h>

#include "model/store/Trace.h"

namespace ridgeline::perfetto {

/// Encodes tracks and slices as the packets of a Perfetto trace, to be taken as they come.
class Writer {
public:
    struct Slice {
        TimeRange range;
        std::string_view name;
        std::string_view category;
        std::vector<std::pair<std::string_view, std::string_view>> arguments;
        std::vector<std::uint64_t> flows;
        std::vector<std::uint64_t> endingFlows;
    };

    Writer();

    void beginProcess(std::string_view name);
    /// In the last process.
    void beginTrack(std::string_view name);
    /// To the last track, by start and with the outer ones first. One that does not nest goes to a sibling.
    void add(const Slice& slice);
    void add(const Counter& counter, TimeRange range);

    /// The bytes so far; with `isLast`, all of them.
    std::string take(bool isLast = false);

private:
    struct Row {
        std::uint64_t track = 0;
        std::vector<std::uint64_t> openEnds;
    };

    std::uint64_t describeTrack(std::string_view name, bool isCounter, Unit unit = Unit::Number);
    void endSlices(Row& row, std::uint64_t until);
    std::uint64_t intern(std::uint32_t table, std::string_view text, std::string& news);
    void addEvent(std::uint64_t time, const std::string& event, const std::string& interned = {});
    void addPacket(const std::string& packet);

    std::string packets_;
    std::string ready_;
    std::uint64_t lastId_ = 1;
    std::uint64_t process_ = 0;
    std::string trackName_;
    std::vector<Row> rows_;
    absl::flat_hash_map<std::pair<std::uint32_t, std::string>, std::uint64_t> interned_;
};

}  // namespace ridgeline::perfetto
