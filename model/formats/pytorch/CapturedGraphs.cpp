#include "model/formats/pytorch/CapturedGraphs.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>

#include "model/base/Error.h"
#include "model/ingest/LostLaunches.h"
#include "model/ingest/Steps.h"
#include "model/ml/KernelNames.h"
#include "model/platform/Encoding.h"

namespace ridgeline::pytorch {
namespace {

using json::Place;

/// CUDA's launches do not name their kernels, so the operator must at least not contradict the kernel.
bool mayLaunch(const json::Variant* call, const json::Variant& kernel) {
    if (call == nullptr) return true;
    if (isTritonCall(*call) || kernel.name.starts_with("triton_")) return call->name == kernel.name;
    const Operation called = classifyOperator(call->name).semantics.operation;
    const Operation named = classifyKernel(kernel.name).semantics.operation;
    if (called == Operation::Unknown || named == Operation::Unknown || called == named) return true;
    // A matmul may end in a reduction or a copy, and a convolution may be a matmul.
    return multipliesMatrices(called) ? named != Operation::Attention && named != Operation::Norm
                                      : !multipliesMatrices(named);
}

/// The launches that ran nothing, and the captures' beginnings and ends, in the order of time.
std::vector<std::pair<Place, LaunchCall>> idleLaunchesIn(const json::TraceFile& file, const Calls& calls) {
    IdVector<TypeId, LaunchCall> kinds;
    for (const TypeId id : file.variants.all().ids())
        kinds.add(calls.roleOf(id) == Call::Runtime ? launchCallNamed(file.variants[id].name)
                                                    : LaunchCall::None);
    std::vector<std::pair<Place, LaunchCall>> found;
    if (std::ranges::count(kinds, LaunchCall::BeginsCapture) == 0) return found;
    absl::flat_hash_set<std::uint64_t> ran;
    for (std::uint32_t index = 0; index < file.threads.size(); ++index) {
        const json::Thread& thread = file.threads[index];
        for (EventIndex event = 0; event < thread.events.size(); ++event) {
            const LaunchCall kind = kinds[thread.events.type(event)];
            if (streamWorkOf(file.variantAt({index, event})) != StreamWork::None)
                ran.insert(thread.ids[event]);
            // The runtime's call may hold the driver's.
            const EventIndex parent = thread.parents[event];
            if (kind != LaunchCall::None &&
                (parent == json::kNoEvent || kinds[thread.events.type(parent)] != kind))
                found.emplace_back(Place{index, event}, kind);
        }
    }
    ran.erase(json::kNoId);
    std::erase_if(found, [&](const auto& call) {
        return ran.contains(file.threads[call.first.thread].ids[call.first.event]);
    });
    std::ranges::stable_sort(found, {}, [&](const auto& call) { return file.rangeAt(call.first).start; });
    return found;
}

std::optional<std::int64_t> batchAround(const json::TraceFile& file, Place place) {
    const json::Thread& thread = file.threads[place.thread];
    for (EventIndex event = place.event; event != json::kNoEvent; event = thread.parents[event]) {
        if (const auto batch = capturedBatchIn(file.variantAt({place.thread, event}).name)) return batch;
    }
    return std::nullopt;
}

}  // namespace

CapturedGraphs::CapturedGraphs(const HostBuilder& import, Source own, std::span<const File> companions)
    : import_(import), file_(*own.file) {
    const auto isReplay = [](const json::Variant& variant) {
        return launchCallNamed(variant.name) == LaunchCall::Graph;
    };
    hasReplays_ = std::ranges::any_of(file_.variants.all(), isReplay);
    if (!hasReplays_) return;
    add(own);
    for (const File& companion : companions) read(companion);
}

void CapturedGraphs::add(Source source) {
    std::optional<Graph> open;
    for (const auto& [place, kind] : idleLaunchesIn(*source.file, *source.calls)) {
        if (kind == LaunchCall::BeginsCapture)
            open = Graph{.source = source, .batch = batchAround(*source.file, place)};
        if (kind == LaunchCall::Kernel && open) open->launches.push_back(place);
        if (kind == LaunchCall::EndsCapture && open) graphs_.push_back(*std::exchange(open, std::nullopt));
    }
}

void CapturedGraphs::read(const File& file) {
    try {
        const File text = asUtf8(file.linkedAs(file.path()));
        ProgressMeter progress(import_.task, Stage::Reading, text.size());
        Owned& owned = owned_.emplace_back(
            import_, json::readTraceFile(std::array{json::NumberedFile{&text}}, progress));
        add({&owned.file, &owned.calls, &owned.ops});
    } catch (const FileError& error) {
        import_.trace.notes.push_back(Note(
            "unmatched_graphs", msg("A trace of a graph's capture is passed over. {0}.", error.message)));
    }
}

std::optional<CapturedGraphs::Fit> CapturedGraphs::fitOf(std::size_t graph,
                                                         std::span<const json::Variant* const> kernels,
                                                         bool isOneStream) const {
    const auto& [source, launches, batch] = graphs_[graph];
    if (std::abs(std::ssize(launches) - std::ssize(kernels)) > std::ssize(kernels) / 200) return std::nullopt;
    // Kernels on several streams start in another order than they were launched in, but equal ones keep
    // theirs.
    std::map<std::string_view, std::pair<std::deque<Place>, std::ptrdiff_t>>
        byName;  // and how many fewer kernels ran
    for (const Place launch : launches) {
        auto& [named, surplus] = byName[source.file->variantAt(launch)["kernel"]];
        named.push_back(launch);
        ++surplus;
    }
    const bool areNamed = !byName.contains("");
    for (const json::Variant* kernel : kernels) --byName[areNamed ? kernel->name : ""].second;
    // A profiler loses the odd kernel. Where the launches are named, that costs only those of its name.
    std::ptrdiff_t odd = 0;
    for (const auto& [name, entry] : byName) odd += std::abs(entry.second);
    if (areNamed ? odd > std::ssize(kernels) / 200 : odd > 0 || !isOneStream) return std::nullopt;

    Fit fit{graph};
    CallPath path;
    for (const json::Variant* kernel : kernels) {
        auto& [named, surplus] = byName[areNamed ? kernel->name : ""];
        std::optional<Place>& launch = fit.launches.emplace_back();
        if (surplus != 0) continue;
        launch = named.front();
        named.pop_front();
        source.calls->findPath(*launch, path);
        const json::Variant* call =
            path.innermostOperator ? &source.file->variantAt(*path.innermostOperator) : nullptr;
        if (!areNamed && !mayLaunch(call, *kernel)) return std::nullopt;
        if (call != nullptr) fit.shapes += (*call)["Input Dims"];
    }
    return fit;
}

// A server has a graph for each of some batch sizes, and pads a batch to the next. A model that is captured
// in pieces has equal ones for its layers, which it replays in turn from the start of each step.
const CapturedGraphs::Fit* CapturedGraphs::choose(std::span<const Fit> fits, std::int64_t tokens) const {
    std::vector<const Fit*> left;
    for (const Fit& fit : fits) {
        const std::optional<std::int64_t> batch = graphs_[fit.graph].batch;
        if (!batch || tokens == 0 || (batch >= tokens && batch < 2 * tokens)) left.push_back(&fit);
    }
    if (left.empty()) return nullptr;
    const auto batchOf = [this](const Fit* fit) { return graphs_[fit->graph].batch; };
    const std::optional<std::int64_t> least = batchOf(std::ranges::min(left, {}, batchOf));
    if (tokens > 0) std::erase_if(left, [&](const Fit* fit) { return batchOf(fit) != least; });
    const auto differs = [&](const Fit* fit) {
        return batchOf(fit) != least || (!least && fit->shapes != left.front()->shapes);
    };
    if (std::ranges::any_of(left, differs) || (least && left.size() > 1 && !knowsTurn_)) return nullptr;
    const auto next = std::ranges::find_if(left, [this](const Fit* fit) { return fit->graph > last_; });
    return next == left.end() ? left.front() : *next;
}

absl::flat_hash_map<Place, CapturedGraphs::Launch> CapturedGraphs::match(Replays replays,
                                                                         std::span<const Step> markers) {
    absl::flat_hash_map<Place, Launch> launches;
    const Step* current = nullptr;
    for (auto& [launch, works] : replays) {
        import_.task.throwIfCancelled();
        const bool isOneStream =
            std::ranges::count(works, works.front().thread, &Place::thread) == std::ssize(works);
        std::ranges::stable_sort(works, {}, [this](Place work) { return file_.rangeAt(work).start; });
        // Streams interleave differently in each replay.
        if (!isOneStream)
            std::ranges::stable_sort(works, {}, [this](Place work) { return file_.variantAt(work).name; });
        std::vector<const json::Variant*> kernels;
        kernels.reserve(works.size());
        for (const Place work : works) kernels.push_back(&file_.variantAt(work));
        const auto [entry, isNew] = fits_.try_emplace(kernels);
        for (std::size_t graph = 0; isNew && graph < graphs_.size(); ++graph) {
            if (std::optional<Fit> fit = fitOf(graph, kernels, isOneStream))
                entry->second.push_back(std::move(*fit));
        }
        ++replays_;
        const Step* step = stepAt(markers, launch.first);
        if (step != nullptr && std::exchange(current, step) != step)
            std::tie(last_, knowsTurn_) = std::pair(std::nullopt, true);
        const Fit* fit = choose(entry->second, step != nullptr ? step->batch.tokens : 0);
        if (fit == nullptr) continue;
        knowsTurn_ = true;
        ++matched_;
        last_ = fit->graph;
        for (std::size_t index = 0; index < works.size(); ++index) {
            if (const std::optional<Place> place = fit->launches[index])
                launches[works[index]] = {graphs_[fit->graph].source, *place, replays_};
        }
    }
    return launches;
}

void CapturedGraphs::noteReplays() const {
    Trace& trace = import_.trace;
    if (hasReplays_ && graphs_.empty()) {
        if (hasNote(trace.notes, "unmatched_graphs")) return;
        trace.notes.push_back(Note(
            "unmatched_graphs",
            !trace.rangeLibrary.empty()
                ? msg("Kernels that a graph replays have only the ranges around the replay.")
                : msg("Kernels that a graph replays have no operators, shapes or layers. "
                      "To get them, also profile the recording of the graphs and put that trace in a folder "
                      "capture_traces beside this one, or profile with graphs off.")));
    } else if (replays_ > matched_) {
        trace.notes.push_back(
            Note("unmatched_graphs",
                 msg("{0} of the {1} graph replays of {2} fit no captured graph for sure, so their kernels "
                     "have no operators or shapes. Trace the capture of the same model and batch sizes.",
                     replays_ - matched_, replays_, trace.hosts[import_.host].name)));
    } else if (matched_ > 0 && !owned_.empty() && !hasNote(trace.notes, "graph_capture")) {
        trace.notes.push_back(Note("graph_capture", msg("Replayed kernels have their operators, shapes and "
                                                        "scopes from the trace of their graphs' capture.")));
    }
}

}  // namespace ridgeline::pytorch
