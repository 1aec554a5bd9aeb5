#pragma once

#include <span>

#include "model/base/Error.h"
#include "model/base/Time.h"
#include "model/platform/File.h"
#include "model/platform/Output.h"
#include "model/store/DeviceWindow.h"
#include "proto/summary.pb.h"

// A file is the line "ridgeline summary 1", the size of the index in 8 bytes (little-endian), the index as a
// zstd frame, and then the blobs. proto/summary.proto has their contents.
namespace ridgeline::summary {

inline constexpr std::string_view kMagic = "ridgeline summary ";
inline constexpr std::string_view kSuffix = ".ridgesum";
/// No time in a summary is longer, nor further from its origin.
inline constexpr Picoseconds kLongest = Picoseconds{20} * 86'400 * kSecond;

/// Some stored value cannot be right. Whoever knows the file turns it into a FileError.
struct Damage : std::exception {};

inline void require(bool holds) {
    if (!holds) throw Damage();
}

inline Picoseconds checkedTime(std::int64_t time) {
    require(time >= -kLongest && time <= kLongest);
    return time;
}

template <typename Enum>
Enum checkedEnum(std::uint32_t number, Enum last) {
    require(number <= static_cast<std::uint32_t>(last));
    return static_cast<Enum>(number);
}

FileError damagedFile(const File& file);

/// FNV-1a, which unlike the libraries' hashes is the same in every release.
std::uint64_t stableHash(std::string_view bytes);

/// Tells one choice of a host's time from another. `shift` is taken off the times.
std::uint64_t keyOf(std::span<const DeviceWindow> windows, DeviceId firstOfHost, Picoseconds shift);

using Column = google::protobuf::RepeatedField<std::int64_t>;

void writeSpans(std::span<const TimeRange> spans, Column& column);
std::vector<TimeRange> readSpans(const Column& column);

/// One host, in the file that has its blobs.
struct StoredHost {
    std::shared_ptr<const File> file;
    std::uint64_t blobsAt = 0;
    stored::Host host;

    std::string packedBlob(std::uint32_t place) const;
    /// Throws Damage.
    void readBlob(std::uint32_t place, google::protobuf::MessageLite& into) const;
};

/// Throws FileError.
std::vector<StoredHost> readHosts(File file);

/// In the order of their sources' names, and each once, however they were grouped or ordered before.
void mergeHosts(std::vector<StoredHost>& hosts);

/// Why these cannot be the hosts of one run; empty if they can. Lost ones do not count.
Message whyNotOneRun(std::span<const StoredHost> hosts);

/// Of the file's size and its two ends. 0 if it cannot be read.
std::uint64_t fingerprintOf(const std::filesystem::path& capture);

/// Adds the message to `blobs`, the bytes that follow the index, and returns its place among the host's.
std::uint32_t addBlob(const google::protobuf::MessageLite& message, stored::Host& host, std::string& blobs);

/// All that comes before the blobs.
std::string headOfFile(const stored::Index& index);

/// The hosts as one file. Their blobs are copied as it is written.
OutputFile mergedFile(const std::filesystem::path& path, std::vector<StoredHost> hosts);

}  // namespace ridgeline::summary
