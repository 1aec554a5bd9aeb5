#include "model/formats/summary/Container.h"

#include <deque>
#include <map>

#include "model/base/Text.h"
#include "model/platform/Codecs.h"
#include "model/platform/Decompress.h"

namespace ridgeline::summary {
namespace {

constexpr std::string_view kFirstLine = "ridgeline summary 1\n";
constexpr std::size_t kLargestMessage = 1 << 30;

void appendNumber(std::string& bytes, std::uint64_t number) {
    for (int byte = 0; byte < 8; ++byte) bytes += static_cast<char>(number >> (8 * byte));
}

void unpack(std::string_view packed, google::protobuf::MessageLite& into) {
    const std::optional<std::string> bytes =
        decodedBlock(Codec::Zstd, packed, std::min(kLargestMessage, (16 << 20) + (1000 * packed.size())));
    require(bytes && into.ParseFromString(*bytes));
}

/// What stays the same when a capture is copied elsewhere and summarized again.
auto identityOf(const stored::Host& host) {
    return std::tuple(host.name(), host.rank(), host.origin_seconds(), host.origin_ps(), host.start(),
                      host.end(), host.events(), std::filesystem::path(host.files(0)).filename().string());
}

}  // namespace

FileError damagedFile(const File& file) {
    return {file.path(), lit("this summary is damaged or cut off. Summarize its host again")};
}

std::uint64_t stableHash(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
    return hash;
}

std::uint64_t keyOf(std::span<const DeviceWindow> windows, DeviceId firstOfHost, Picoseconds shift) {
    std::string bytes;
    for (const DeviceWindow& window : windows) {
        appendNumber(bytes,
                     static_cast<std::uint32_t>(window.device) - static_cast<std::uint32_t>(firstOfHost));
        appendNumber(bytes, (2 * window.ranges.size()) + (window.isWhole ? 1 : 0));
        for (const TimeRange range : window.ranges) {
            appendNumber(bytes, range.start - shift);
            appendNumber(bytes, range.end - shift);
        }
    }
    return stableHash(bytes);
}

void writeSpans(std::span<const TimeRange> spans, Column& column) {
    Picoseconds reached = 0;
    for (const TimeRange span : spans) {
        column.Add(span.start - std::exchange(reached, span.end));
        column.Add(span.duration());
    }
}

std::vector<TimeRange> readSpans(const Column& column) {
    require(column.size() % 2 == 0);
    std::vector<TimeRange> spans;
    spans.reserve(column.size() / 2);
    Picoseconds reached = 0;
    for (int index = 0; index < column.size(); index += 2) {
        const Picoseconds start = checkedTime(reached + checkedTime(column[index]));
        reached = checkedTime(start + checkedTime(column[index + 1]));
        require(reached >= start);
        spans.push_back({start, reached});
    }
    return spans;
}

std::string StoredHost::packedBlob(std::uint32_t place) const {
    require(std::cmp_less(place, host.blobs_size()));
    const stored::Blob& blob = host.blobs(static_cast<int>(place));
    file->requireUnchanged();
    return file->read({blobsAt + blob.offset(), blob.size()});
}

void StoredHost::readBlob(std::uint32_t place, google::protobuf::MessageLite& into) const {
    unpack(packedBlob(place), into);
}

std::vector<StoredHost> readHosts(File file) {
    const std::string head = file.readUpTo(0, kFirstLine.size() + 8);
    if (head.starts_with(kMagic) && head.size() >= kFirstLine.size() && !head.starts_with(kFirstLine))
        throw FileError(file.path(), lit("a later version of Ridgeline wrote this summary"));
    const auto shared = std::make_shared<const File>(std::move(file));
    try {
        require(head.size() == kFirstLine.size() + 8 && head.starts_with(kFirstLine));
        std::uint64_t size = 0;
        for (const char byte : head.substr(kFirstLine.size()) | std::views::reverse)
            size = (size << 8U) | static_cast<std::uint8_t>(byte);
        require(size <= shared->size() - head.size());
        stored::Index index;
        unpack(shared->read({head.size(), size}), index);
        const std::uint64_t room = shared->size() - head.size() - size;
        std::vector<StoredHost> hosts;
        for (stored::Host& host : *index.mutable_hosts()) {
            require(host.files_size() > 0 && (host.blobs_size() > 0 || host.is_lost()));
            for (const stored::Blob& blob : host.blobs())
                require(blob.offset() <= room && blob.size() <= room - blob.offset());
            hosts.push_back({shared, head.size() + size, std::move(host)});
        }
        require(!hosts.empty());
        return hosts;
    } catch (const Damage&) {
        throw damagedFile(*shared);
    }
}

void mergeHosts(std::vector<StoredHost>& hosts) {
    std::set<std::string> read;
    for (const StoredHost& each : hosts) {
        if (!each.host.is_lost()) read.insert(each.host.files(0));
    }
    std::vector<StoredHost*> order;
    for (StoredHost& each : hosts) {
        if (!each.host.is_lost() || !read.contains(each.host.files(0))) order.push_back(&each);
    }
    std::ranges::stable_sort(order, [](const StoredHost* a, const StoredHost* b) {
        const auto& [one, other] = std::tie(a->host, b->host);
        return one.files(0) != other.files(0) ? naturalLess(one.files(0), other.files(0))
                                              : naturalLess(one.name(), other.name());
    });
    std::map<decltype(identityOf({})), std::size_t> places;
    std::vector<StoredHost> merged;
    merged.reserve(hosts.size());
    for (StoredHost* each : order) {
        // Without a clock, two hosts may differ in nothing but their place.
        auto identity = identityOf(each->host);
        if (!each->host.has_origin_seconds()) std::get<7>(identity) = each->host.files(0);
        const auto [place, isNew] = places.try_emplace(std::move(identity), merged.size());
        if (isNew) {
            merged.push_back(std::move(*each));
        } else if (std::error_code ignored;
                   !std::filesystem::exists(merged[place->second].host.files(0), ignored) &&
                   std::filesystem::exists(each->host.files(0), ignored)) {
            merged[place->second] = std::move(*each);  // the capture has moved
        }
    }
    hosts = std::move(merged);
}

std::uint32_t addBlob(const google::protobuf::MessageLite& message, stored::Host& host, std::string& blobs) {
    const std::string bytes = message.SerializeAsString();
    const std::uint64_t hash = stableHash(bytes);
    const auto same = std::ranges::find(host.blobs(), hash, &stored::Blob::hash);
    if (same != host.blobs().end()) return static_cast<std::uint32_t>(same - host.blobs().begin());
    stored::Blob& blob = *host.add_blobs();
    blob.set_hash(hash);
    blob.set_offset(blobs.size());
    blobs += zstdCompressed(bytes);
    blob.set_size(blobs.size() - blob.offset());
    return static_cast<std::uint32_t>(host.blobs_size() - 1);
}

std::string headOfFile(const stored::Index& index) {
    const std::string packed = zstdCompressed(index.SerializeAsString());
    std::string head(kFirstLine);
    appendNumber(head, packed.size());
    return head + packed;
}

OutputFile mergedFile(const std::filesystem::path& path, std::vector<StoredHost> hosts) {
    mergeHosts(hosts);
    stored::Index index;
    std::map<std::uint64_t, stored::Blob> byHash;
    std::deque<std::pair<std::size_t, std::uint32_t>> toCopy;
    std::uint64_t size = 0;
    for (std::size_t place = 0; place < hosts.size(); ++place) {
        stored::Host& host = *index.add_hosts() = hosts[place].host;
        for (int number = 0; number < host.blobs_size(); ++number) {
            const auto [entry, isNew] = byHash.try_emplace(host.blobs(number).hash(), host.blobs(number));
            if (isNew) {
                entry->second.set_offset(std::exchange(size, size + entry->second.size()));
                toCopy.emplace_back(place, number);
            }
            *host.mutable_blobs(number) = entry->second;
        }
    }
    auto more = [hosts = std::move(hosts), toCopy]() mutable {
        if (toCopy.empty()) return std::string();
        const auto [place, number] = toCopy.front();
        toCopy.pop_front();
        return hosts[place].packedBlob(number);
    };
    return {path, headOfFile(index), std::move(more)};
}

Message whyNotOneRun(std::span<const StoredHost> hosts) {
    // Some profilers count from the machine's start, which tells nothing.
    constexpr std::int64_t kYear2001 = 1'000'000'000;
    constexpr double kMostSkew = 600;
    const auto spanOf = [](const stored::Host& host) {
        const double origin = static_cast<double>(host.origin_seconds()) + toSeconds(host.origin_ps());
        return std::pair(origin + toSeconds(host.start()), origin + toSeconds(host.end()));
    };
    const auto secondsApart = [&](const stored::Host& a, const stored::Host& b) {
        return std::max(spanOf(a).first - spanOf(b).second, spanOf(b).first - spanOf(a).second);
    };
    std::map<std::int64_t, const stored::Host*> byRank;
    std::map<std::string_view, const stored::Host*> byName;
    const stored::Host* first = nullptr;
    for (const StoredHost& each : hosts) {
        const stored::Host& host = each.host;
        if (host.is_lost()) continue;
        const auto against = [&](const stored::Host& other, const char* pattern) {
            return compose(pattern, other.files(0), host.files(0));
        };
        first = first != nullptr ? first : &host;
        if (host.has_rank() && !byRank.try_emplace(host.rank(), &host).second)
            return against(*byRank[host.rank()], lit("{0} and {1} are of the same rank"));
        if (host.has_world_size() && first->has_world_size() && host.world_size() != first->world_size())
            return against(*first, lit("{0} and {1} are of jobs of different sizes"));
        if (std::min(host.origin_seconds(), first->origin_seconds()) < kYear2001) continue;
        const stored::Host& namesake = *byName.try_emplace(host.name(), &host).first->second;
        if (secondsApart(host, *first) > kMostSkew || secondsApart(host, namesake) > 0)
            return against(secondsApart(host, namesake) > 0 ? namesake : *first,
                           lit("{0} and {1} were recorded at different times"));
    }
    return {};
}

std::uint64_t fingerprintOf(const std::filesystem::path& capture) {
    constexpr std::uint64_t kEnd = 1 << 16;
    if (std::error_code ignored; !std::filesystem::is_regular_file(capture, ignored)) return 0;
    try {
        const File file = File::open(capture);
        return stableHash(std::to_string(file.size()) + file.readUpTo(0, kEnd) +
                          file.readUpTo(file.size() - std::min(file.size(), kEnd), kEnd));
    } catch (const FileError&) {
        return 0;
    }
}

}  // namespace ridgeline::summary
