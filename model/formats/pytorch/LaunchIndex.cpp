#include "model/formats/pytorch/LaunchIndex.h"

#include "model/base/ParallelSort.h"

namespace ridgeline::pytorch {

using json::Place;

LaunchIndex::Correlation LaunchIndex::correlationAt(Place place) const {
    const json::Thread& thread = file_.threads[place.thread];
    return {thread.events.location(place.event) >> json::kOffsetBits, thread.ids[place.event]};
}

LaunchIndex::LaunchIndex(const json::TraceFile& file, const Calls& calls, const Task& task)
    : file_(file), calls_(calls) {
    task.throwIfCancelled();
    launches_ = file.gatherEvents<Launch>([&](Place place, TypeId variant, const auto& add) {
        if (calls.roleOf(variant) != Call::Runtime) return;
        if (const auto [number, id] = correlationAt(place); id != json::kNoId) add(Launch{number, id, place});
    });
    parallelSort(std::span(launches_));
}

/// Only a file that lacks the runtime's calls needs this.
void LaunchIndex::indexOperators() const {
    for (std::uint32_t index = 0; index < file_.threads.size(); ++index) {
        const json::Thread& thread = file_.threads[index];
        for (EventIndex event = 0; event < thread.events.size(); ++event) {
            const Call call = calls_.roleOf(thread.events.type(event));
            const bool isOnHost = call != Call::Runtime && call != Call::Other && call != Call::Step &&
                                  call != Call::Marker && call != Call::Python;
            if (isOnHost && thread.operatorIdOf(event) != json::kNoId && thread.operatorIdOf(event) != 0)
                operators_.try_emplace(thread.operatorIdOf(event), Place{index, event});
        }
    }
}

/// Work runs nearly in the order of its calls, so each is found near the last, which a hash table would
/// not use.
std::optional<Place> LaunchIndex::callOf(Place event, std::size_t& hint) const {
    constexpr std::size_t kNear = 64;
    const Correlation wanted = correlationAt(event);
    std::span<const Launch> among = launches_;
    if (hint >= kNear && hint + kNear < among.size() && among[hint - kNear].correlation() < wanted &&
        wanted < among[hint + kNear].correlation())
        among = among.subspan(hint - kNear, 2 * kNear);
    const auto call = std::ranges::lower_bound(among, wanted, {}, &Launch::correlation);
    if (call == among.end() || call->correlation() != wanted) return std::nullopt;
    hint = static_cast<std::size_t>(&*call - launches_.data());
    return call->call;
}

std::optional<Place> LaunchIndex::launchOf(Place work, std::size_t& hint) const {
    const json::Thread& stream = file_.threads[work.thread];
    if (const std::optional<Place> call = callOf(work, hint)) return call;
    const auto arrow = std::ranges::lower_bound(file_.arrows, work, {}, &json::Arrow::to);
    if (arrow != file_.arrows.end() && arrow->to == work) return arrow->from;
    // In some versions this id is only the correlation again.
    const std::uint64_t id = stream.operatorIdOf(work.event);
    if (id == json::kNoId || (id == stream.ids[work.event] && !launches_.empty())) return std::nullopt;
    std::call_once(indexesOperators_, [this] { indexOperators(); });
    const auto found = operators_.find(id);
    return found != operators_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace ridgeline::pytorch
