#include "model/session/StoreCache.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <fstream>

#include "ModelDigest.h"
#include "model/base/Error.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Text.h"
#include "model/formats/summary/Container.h"
#include "model/ingest/TextDetails.h"
#include "model/platform/Cache.h"
#include "model/platform/Decompress.h"
#include "model/platform/Encoding.h"
#include "model/platform/Signals.h"
#include "model/session/Formats.h"
#include "model/store/Trace.h"
#include "model/store/TraceImage.h"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

// stores/KEY/HASH. The key stands for the build, the paths and the options, and the hash for the bytes of the
// capture and of that file. The file has the places of the run's files that events lie in, then the image.
constexpr std::string_view kPart = "stores";
constexpr int kStoreVersion = 1;

std::uint64_t roomForStores() {
    return cacheLimit() / 4;
}

std::string nameOfStore(const std::vector<File>& capture, const fs::path& store, const Task& task) {
    const File file = File::open(store);
    return fmt::format("{:016x}{:016x}", hashOfContents(capture, task), hashOfContents({&file, 1}, task));
}

/// Unpacks the files only when an event's arguments are first wanted.
class ReopenedDetails final : public Details {
public:
    explicit ReopenedDetails(std::vector<File> files) : files_(std::move(files)) {}

    std::vector<Argument> arguments(const Lane& lane, EventIndex index) const override {
        return opened().arguments(lane, index);
    }
    std::optional<AllocatorEvent> allocatorEvent(const Lane& lane, EventIndex index) const override {
        return opened().allocatorEvent(lane, index);
    }
    const hlo::Module* program(ProgramId /*id*/) const override { return nullptr; }

private:
    struct Opened {
        explicit Opened(const std::vector<File>& files) {
            const Task task;
            std::vector<Note> known;
            for (const File& file : files) {
                file.requireUnchanged();
                ProgressMeter progress(task, Stage::Opening, file.size());
                details.add(asUtf8(decompressed(file.linkedAs(file.path()), progress, known)));
            }
        }

        TextDetails details;
    };

    const TextDetails& opened() const { return derived_.get<Opened>(files_).details; }

    std::vector<File> files_;
    Derived derived_;
};

std::shared_ptr<Trace> readStore(const fs::path& store, const std::vector<File>& capture) {
    std::ifstream from(store, std::ios::binary);
    std::string places;
    std::getline(from, places);
    std::vector<File> sources;
    for (const std::string_view place : split(places, ' ')) {
        const File& file = capture.at(parseInteger(place).value());
        sources.push_back(file.linkedAs(file.path()));
    }
    const MemoryGuard guard;
    auto trace = std::make_shared<Trace>();
    readImage(from, *trace);
    trace->details = std::make_unique<ReopenedDetails>(std::move(sources));
    return trace;
}

}  // namespace

StoreCache::StoreCache(const Run& run, const LoadOptions& options)
    : run_(run), leastBytes_(options.leastCachedBytes), stamps_(stampsOf(run)) {
    if (roomForStores() == 0 || !cacheFolder(kPart).is_absolute() || !run.jsonCopies.empty() ||
        std::ranges::count(run.files, kStandardInput) > 0 || !options.leftOut.empty())
        return;
    std::vector<std::string> parts{
        kModelDigest, run.name, run.location, options.rules.json(),
        fmt::format("{} {} {}", kStoreVersion, options.alignClocks, run.remote ? run.remote->otherHosts : 0)};
    parts.insert(parts.end(), run.files.begin(), run.files.end());
    parts.emplace_back();
    parts.insert(parts.end(), options.hosts.begin(), options.hosts.end());
    key_ = fmt::format("{:016x}",
                       summary::stableHash(fmt::to_string(fmt::join(parts, std::string_view("\0", 1)))));
}

std::vector<File> StoreCache::openCapture() const {
    std::vector<File> files;
    std::ranges::transform(run_.files, std::back_inserter(files), File::open);
    return files;
}

std::shared_ptr<Trace> StoreCache::find(const Task& task) const {
    std::error_code missing;
    const fs::directory_iterator found(cacheFolder(kPart) / key_, missing);
    if (key_.empty() || found == fs::directory_iterator()) return nullptr;
    try {
        const fs::path store = found->path();
        // Whether a run near the limit fits is for the usual estimate to say.
        if (6 * stampOf(store).size > memoryForRun()) return nullptr;
        const std::vector<File> capture = openCapture();
        if (store.filename() != nameOfStore(capture, store, task)) {
            fs::remove_all(store.parent_path());
            return nullptr;
        }
        fs::last_write_time(store, fs::file_time_type::clock::now(), missing);
        std::ranges::for_each(run_.files, protectInput);
        return readStore(store, capture);
    } catch (const std::exception&) {
        task.throwIfCancelled();
        return nullptr;
    }
}

void StoreCache::keep(const Trace& trace, const Task& task) const {
    const auto* details = dynamic_cast<const TextDetails*>(trace.details.get());
    // A full disk or a lack of rights also makes a file unreadable, and may pass.
    const auto isOfPart = [](const Note& note) {
        return note.code == "parts_left_out" || note.code.starts_with("unreadable");
    };
    if (key_.empty() || details == nullptr || trace.summaries || std::ranges::any_of(trace.notes, isOfPart))
        return;
    std::vector<std::size_t> places;
    std::uint64_t bytes = 0;
    for (const File* file : details->plainFiles()) {
        places.push_back(std::ranges::find(run_.files, file->path()) - run_.files.begin());
        bytes += file->size();
    }
    // An archive's members are none of the run's files.
    if (places.empty() || bytes < leastBytes_ || std::ranges::max(places) == run_.files.size()) return;
    // Another format's events may lie in a file that its importer made.
    const auto isTrace = [&](std::size_t place) {
        return peek(run_.files[place]).content == Content::TraceJson;
    };
    if (!std::ranges::all_of(places, isTrace)) return;

    const DeferredSignals signals;
    const fs::path draft = cacheFolder(kPart) / fmt::format("{}-{}-{}", key_, ::getpid(), fmt::ptr(&trace));
    std::error_code ignored;
    try {
        const fs::path folder = madeCacheFolder(kPart);
        std::ofstream to(draft, std::ios::binary);
        to.exceptions(std::ios::failbit | std::ios::badbit);
        to << fmt::format("{}\n", fmt::join(places, " "));
        writeImage(trace, to);
        to.close();
        const fs::path store = folder / key_ / nameOfStore(openCapture(), draft, task);
        if (const std::uint64_t size = stampOf(draft).size;
            size <= roomForStores() && stampsOf(run_) == stamps_) {
            fs::remove_all(store.parent_path());
            makeRoom(folder, {draft}, roomForStores() - size);
            fs::create_directory(store.parent_path());
            fs::rename(draft, store);
        }
        fs::remove(draft);
    } catch (const std::exception&) {
        fs::remove(draft, ignored);
        task.throwIfCancelled();
    }
}

}  // namespace ridgeline
