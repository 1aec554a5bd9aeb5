#pragma once

#include <functional>

#include "model/base/Task.h"
#include "model/ingest/Fields.h"
#include "model/platform/File.h"

namespace ridgeline::perfetto {

// The numbers of the fields that are both read and written.
namespace packet {
inline constexpr std::uint32_t kTimestamp = 8;
inline constexpr std::uint32_t kSequence = 10;
inline constexpr std::uint32_t kEvent = 11;
inline constexpr std::uint32_t kInterned = 12;
inline constexpr std::uint32_t kFlags = 13;
inline constexpr std::uint32_t kZlib = 50;
inline constexpr std::uint32_t kTrack = 60;
inline constexpr std::uint32_t kZstd = 133;
inline constexpr std::uint64_t kClearsState = 1;
inline constexpr std::uint64_t kNeedsState = 2;
}  // namespace packet

namespace event {
inline constexpr std::uint32_t kCategoryIds = 3;
inline constexpr std::uint32_t kArguments = 4;
inline constexpr std::uint32_t kType = 9;
inline constexpr std::uint32_t kNameId = 10;
inline constexpr std::uint32_t kTrack = 11;
inline constexpr std::uint32_t kRealValue = 44;
inline constexpr std::uint32_t kFlows = 47;
inline constexpr std::uint32_t kEndingFlows = 48;
enum Type : std::uint8_t { Begin = 1, End, Instant, Sample };
}  // namespace event

/// The name of the first track in a trace that `convert` wrote, with the version of its layout.
inline constexpr std::string_view kOwnMark = "Converted by Ridgeline, version 1";

struct PacketLosses {
    std::optional<std::uint64_t> cutAt;
    std::uint64_t damaged = 0;
};

/// Those within compressed ones too. A packet that cannot be read is visited as one that is not whole.
PacketLosses forEachPacket(const File& file, ProgressMeter& progress,
                           const std::function<void(const Fields&)>& visit);

/// A trace begins as an XSpace does, but its packets have fields that no plane has.
bool beginsTrace(std::string_view head);

}  // namespace ridgeline::perfetto
