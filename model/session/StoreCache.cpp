#include "model/session/StoreCache.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <fstream>

#include "ModelDigest.h"
#include "model/base/Error.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Text.h"
#include "model/formats/summary/Container.h"
#include "model/formats/xspace/FileDetails.h"
#include "model/ingest/TextDetails.h"
#include "model/platform/Cache.h"
#include "model/platform/Signals.h"
#include "model/session/Formats.h"
#include "model/session/ReopenedDetails.h"
#include "model/store/Trace.h"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

// stores/KEY/HASH. The key stands for the build, the paths and the options, and the hash for the bytes of the
// capture and of that file. The file has a line with the places of the run's JSON files, if its events lie in
// those, then the image.
constexpr std::string_view kPart = "stores";
constexpr int kStoreVersion = 2;
constexpr std::uint64_t kBytesPerStoredEvent = 28;

std::uint64_t roomForStores() {
    return cacheLimit() / 4;
}

/// Whether a run near the limit of memory fits is for the usual estimate to say, and reading its file again
/// must fit beside it.
std::uint64_t largestStore() {
    return std::min(roomForStores(), memoryForRun() / 4);
}

/// A full disk or a lack of rights also makes a file unreadable, and may pass.
const Note* noteOnMissingPart(const Trace& trace) {
    const auto found = std::ranges::find_if(trace.notes, [](const Note& note) {
        return note.code == "parts_left_out" || note.code.starts_with("unreadable");
    });
    return found == trace.notes.end() ? nullptr : &*found;
}

std::string nameOfStore(const std::vector<File>& capture, const fs::path& store, const Task& task) {
    const File file = File::open(store);
    return fmt::format("{:016x}{:016x}", hashOfContents(capture, task), hashOfContents({&file, 1}, task));
}

/// For each of the files that a JSON trace's events lie in, its place among the run's. None unless they are
/// worth keeping.
std::optional<std::vector<std::size_t>> placesOf(const TextDetails& details, const Run& run,
                                                 std::uint64_t leastBytes) {
    std::vector<std::size_t> places;
    std::uint64_t bytes = 0;
    for (const File* file : details.plainFiles()) {
        places.push_back(std::ranges::find(run.files, file->path()) - run.files.begin());
        bytes += file->size();
    }
    // An archive's members are none of the run's files, and another format's events may lie in a file that
    // its importer made.
    const auto isTrace = [&](std::size_t place) {
        return place < run.files.size() && peek(run.files[place]).content == Content::TraceJson;
    };
    return !places.empty() && bytes >= leastBytes && std::ranges::all_of(places, isTrace)
               ? std::optional(places)
               : std::nullopt;
}

/// A plain one opens nearly as fast as its store would.
bool areWorthKeeping(const xspace::FileDetails& details, std::uint64_t leastBytes) {
    std::uint64_t bytes = 0;
    for (const auto& space : details.spaces()) bytes += space->convertedBytes;
    return bytes > 0 && bytes >= leastBytes;
}

/// None if they are too many.
std::optional<KeptDetails> detailsToKeep(const Trace& trace, const Task& task) {
    constexpr std::size_t kMostAllocatorEvents = 250'000;  // each takes 300 bytes of memory
    const auto& details = dynamic_cast<const xspace::FileDetails&>(*trace.details);
    KeptDetails kept;
    const bool allocates = std::ranges::any_of(trace.types, &EventType::isOfAllocator);
    for (const Lane& lane : trace.lanes) {
        if (!allocates || lane.role != LaneRole::Thread || !lane.origin) continue;
        for (EventIndex index = 0; index < lane.events.size(); ++index) {
            task.poll(index);
            if (!trace.types[lane.events.type(index)].isOfAllocator) continue;
            if (kept.allocatorEvents.size() == kMostAllocatorEvents) return std::nullopt;
            kept.allocatorEvents[{*lane.origin, lane.events.location(index)}] =
                details.allocatorEvent(lane, index);
        }
    }
    for (const ProgramId id : trace.programs.ids()) kept.programs.push_back(details.encodedProgram(id));
    return kept;
}

ReopenedDetails::Reopen unpacking(std::string_view places, const std::vector<File>& capture) {
    const auto files = std::make_shared<std::vector<File>>();
    for (const std::string_view place : split(places, ' ')) {
        const File& file = capture.at(parseInteger(place).value());
        files->push_back(file.linkedAs(file.path()));
    }
    return [files](const Task& task) { return detailsOfText(*files, task); };
}

/// Where an XSpace's planes lie is learned only by importing it.
ReopenedDetails::Reopen rereading(const Run& run, const std::vector<FileStamp>& stamps,
                                  const LoadOptions& options) {
    const LoadOptions whole{.alignClocks = options.alignClocks,
                            .hosts = options.hosts,
                            .rules = options.rules,
                            .summarizes = false,
                            .leastCachedBytes = std::nullopt};
    return [run, stamps, whole](const Task& task) {
        const std::shared_ptr<Trace> again = stampsOf(run) == stamps ? loadRun(run, task, whole) : nullptr;
        if (!again || stampsOf(run) != stamps)
            throw FileError(run.location, lit("the file has changed since it was opened. Open it again"));
        // Without a host, the others' planes would have other numbers.
        if (const Note* lack = noteOnMissingPart(*again)) throw FileError(lack->text);
        return std::move(again->details);
    };
}

}  // namespace

StoreCache::StoreCache(const Run& run, const LoadOptions& options)
    : run_(run), options_(options), stamps_(stampsOf(run)), largest_(largestStore()) {
    // This may outlive what they refer to, or be held by it.
    options_.keepLater = {};
    options_.unitsToSkip = {};
    if (!options.leastCachedBytes || largest_ == 0 || !cacheFolder(kPart).is_absolute() ||
        std::ranges::count(run.files, kStandardInput) > 0 || !options.leftOut.empty())
        return;
    std::vector<std::string> parts{
        kModelDigest, run.name, run.location, options.rules.json(),
        fmt::format("{} {} {}", kStoreVersion, options.alignClocks, run.remote ? run.remote->otherHosts : 0)};
    for (const auto* files : {&run.files, &run.jsonCopies}) {
        parts.insert(parts.end(), files->begin(), files->end());
        parts.emplace_back();
    }
    parts.insert(parts.end(), options.hosts.begin(), options.hosts.end());
    key_ = fmt::format("{:016x}",
                       summary::stableHash(fmt::to_string(fmt::join(parts, std::string_view("\0", 1)))));
}

std::vector<File> StoreCache::openCapture() const {
    std::vector<File> files;
    for (const auto* paths : {&run_.files, &run_.jsonCopies})
        std::ranges::transform(*paths, std::back_inserter(files), File::open);
    return files;
}

std::shared_ptr<Trace> StoreCache::find(const Task& task) const {
    std::error_code missing;
    const fs::directory_iterator found(cacheFolder(kPart) / key_, missing);
    if (key_.empty() || found == fs::directory_iterator()) return nullptr;
    try {
        const fs::path store = found->path();
        if (stampOf(store).size > largest_) return nullptr;
        const std::vector<File> capture = openCapture();
        if (store.filename() != nameOfStore(capture, store, task)) {
            fs::remove_all(store.parent_path());
            return nullptr;
        }
        fs::last_write_time(store, fs::file_time_type::clock::now(), missing);
        std::ifstream from(store, std::ios::binary);
        std::string places;
        std::getline(from, places);
        const MemoryGuard guard;
        auto trace = std::make_shared<Trace>();
        KeptDetails kept;
        readImage(from, *trace, kept);
        trace->details = std::make_unique<ReopenedDetails>(
            std::move(kept),
            places.empty() ? rereading(run_, stamps_, options_) : unpacking(places, capture));
        std::ranges::for_each(trace->files, protectInput);
        return trace;
    } catch (const std::exception&) {
        task.throwIfCancelled();
        return nullptr;
    }
}

Keeping StoreCache::keeping(const std::shared_ptr<const Trace>& trace) const try {
    if (key_.empty() || trace->summaries || noteOnMissingPart(*trace) != nullptr) return {};
    std::uint64_t leastSize = 0;
    for (const Lane& lane : trace->lanes) leastSize += kBytesPerStoredEvent * lane.events.size();
    if (leastSize > largest_) return {};
    const std::uint64_t least = options_.leastCachedBytes.value_or(0);
    const auto* text = dynamic_cast<const TextDetails*>(trace->details.get());
    const auto* spaces = dynamic_cast<const xspace::FileDetails*>(trace->details.get());
    const auto places = text != nullptr ? placesOf(*text, run_, least) : std::nullopt;
    if (!places && (spaces == nullptr || !areWorthKeeping(*spaces, least))) return {};
    return [*this, trace, notes = trace->notes, places](const Task& task) {
        try {
            const MemoryGuard guard;
            write(*trace, notes, places.value_or(std::vector<std::size_t>()), task);
        } catch (const std::exception&) {
            task.throwIfCancelled();
        }
    };
} catch (const std::exception&) {
    return {};
}

void StoreCache::write(const Trace& trace, const std::vector<Note>& notes,
                       const std::vector<std::size_t>& places, const Task& task) const {
    const std::optional<KeptDetails> details = places.empty() ? detailsToKeep(trace, task) : KeptDetails();
    if (!details) return;
    const DeferredSignals signals;
    const fs::path draft = cacheFolder(kPart) / fmt::format("{}-{}-{}", key_, ::getpid(), fmt::ptr(&trace));
    std::error_code ignored;
    try {
        const fs::path folder = madeCacheFolder(kPart);
        std::ofstream to(draft, std::ios::binary);
        to.exceptions(std::ios::failbit | std::ios::badbit);
        to << fmt::format("{}\n", fmt::join(places, " "));
        writeImage(trace, notes, *details, to, [&task] {
            task.throwIfCancelled();
            if (DeferredSignals::pending() != 0) throw Cancelled();
        });
        to.close();
        const fs::path store = folder / key_ / nameOfStore(openCapture(), draft, task);
        if (const std::uint64_t size = stampOf(draft).size; size <= largest_ && stampsOf(run_) == stamps_) {
            fs::remove_all(store.parent_path());
            makeRoom(folder, {draft}, roomForStores() - size);
            fs::create_directory(store.parent_path());
            fs::rename(draft, store);
        }
        fs::remove(draft);
    } catch (const std::exception&) {
        fs::remove(draft, ignored);
        throw;
    }
}

}  // namespace ridgeline
