#include "model/formats/pytorch/Syncs.h"

#include "model/base/Text.h"

namespace ridgeline::pytorch {
namespace {

/// Correlation ids count a process's calls, so they tell what a stream had been given by the time of any
/// call.
class StreamOrder {
public:
    StreamOrder(const json::TraceFile& file, const json::Launches& launches) {
        for (const auto& [call, work] : launches) {
            const json::Thread& thread = file.threads[work.thread];
            streams_[{thread.events.location(work.event) >> json::kOffsetBits,
                      file.variantAt(work)["stream"]}]
                .emplace_back(thread.ids[work.event], work);
        }
        for (auto& [stream, work] : streams_) std::ranges::sort(work);
    }

    /// A file's number, and the stream's in it.
    using Stream = std::pair<std::uint64_t, std::string_view>;

    /// The stream's last work before the call and its first after it.
    std::array<std::optional<json::Place>, 2> around(Stream stream, std::uint64_t call) const {
        const auto found = streams_.find(stream);
        if (found == streams_.end() || call == json::kNoId) return {};
        const std::vector<Work>& work = found->second;
        const auto next = std::ranges::lower_bound(work, call, {}, &Work::first);
        return {next == work.begin() ? std::nullopt : std::optional(std::prev(next)->second),
                next == work.end() ? std::nullopt : std::optional(next->second)};
    }

private:
    using Work = std::pair<std::uint64_t, json::Place>;
    std::map<Stream, std::vector<Work>> streams_;
};

void addSync(const json::TraceFile& file, json::Place place, const StreamOrder& order, const CallOf& callOf,
             json::Syncs& syncs) {
    const json::Variant& record = file.variantAt(place);
    const json::Thread& thread = file.threads[place.thread];
    const std::uint64_t number = thread.events.location(place.event) >> json::kOffsetBits;
    const auto [before, after] = order.around({number, record["stream"]}, thread.ids[place.event]);
    const std::optional<json::Place> awaited =
        record.name == "Stream Sync"
            ? before
            : order.around({number, record["wait_on_stream"]}, thread.operatorIdOf(place.event))[0];
    const bool isOnStream = record.name == "Stream Wait Event";
    const std::optional<json::Place> waiter = isOnStream ? after : callOf(place);
    // A query of an event leaves the same record as a wait for it.
    if (awaited && waiter && (isOnStream || contains(file.variantAt(*waiter).name, "Synchronize")))
        syncs.emplace_back(*awaited, *waiter);
}

}  // namespace

json::Syncs syncsOn(const json::TraceFile& file, std::int64_t ordinal, const json::Launches& launches,
                    const CallOf& callOf) {
    IdVector<TypeId, bool> isRecord;
    for (const json::Variant& variant : file.variants.all())
        isRecord.add(variant.category == "cuda_sync" && parseInteger(variant["device"]) == ordinal);
    if (std::find(isRecord.begin(), isRecord.end(), true) == isRecord.end()) return {};
    const StreamOrder order(file, launches);
    json::Syncs syncs;
    for (json::Place place; place.thread < file.threads.size(); ++place.thread) {
        const Events& events = file.threads[place.thread].events;
        for (place.event = 0; place.event < events.size(); ++place.event) {
            if (isRecord[events.type(place.event)]) addSync(file, place, order, callOf, syncs);
        }
    }
    return syncs;
}

}  // namespace ridgeline::pytorch
