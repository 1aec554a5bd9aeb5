#include "model/formats/xspace/LinkIndex.h"

#include <utility>

#include "model/base/Parallel.h"
#include "model/base/ParallelSort.h"

namespace ridgeline::xspace {
namespace {

/// The first link from `from` on that `isBefore` does not pass, found quickly if it is near.
template <typename IsBefore>
std::size_t gallop(std::span<const Link> links, std::size_t from, IsBefore isBefore) {
    if (from == links.size() || !isBefore(links[from])) return from;
    std::size_t stride = 1;
    for (++from; from + stride <= links.size() && isBefore(links[from + stride - 1]); stride *= 2)
        from += stride;
    const std::span<const Link> rest = links.subspan(from, std::min(stride - 1, links.size() - from));
    return from +
           static_cast<std::size_t>(std::partition_point(rest.begin(), rest.end(), isBefore) - rest.begin());
}

}  // namespace

void LinkIndex::addSequence(const Sequence& sequence) {
    constexpr std::size_t kShortestSequence = 1 << 10;
    if (sequence.links.size() < kShortestSequence) {
        loosen(sequence);
    } else {
        sequences_.push_back(sequence);
    }
}

void LinkIndex::loosen(const Sequence& sequence) {
    for (const Link& link : sequence.links) loose_.push_back({link, sequence.lane});
}

void LinkIndex::join(std::vector<LinkIndex> parts) {
    for (LinkIndex& part : parts) {
        std::ranges::copy(part.sequences_, std::back_inserter(sequences_));
        if (part.loose_.size() > loose_.size()) std::swap(part.loose_, loose_);
        std::ranges::copy(std::exchange(part.loose_, {}), std::back_inserter(loose_));
    }
    // Each search looks at every sequence.
    constexpr std::size_t kMostSequences = 128;
    std::stable_sort(sequences_.begin(), sequences_.end(),
                     [](const Sequence& a, const Sequence& b) { return a.links.size() > b.links.size(); });
    for (; sequences_.size() > kMostSequences; sequences_.pop_back()) loosen(sequences_.back());
    parallelSort(std::span(loose_), {}, [](const Loose& loose) {
        return std::tuple(loose.link.type, loose.link.id, loose.lane, loose.link.event);
    });
}

LinkIndex::Search::Search(const LinkIndex& index) : loose_(index.loose_) {
    cursors_.reserve(index.sequences_.size());
    for (const Sequence& sequence : index.sequences_)
        cursors_.push_back({.type = sequence.links.front().type, .sequence = sequence});
}

std::span<const Link> LinkIndex::Search::Cursor::seek(std::uint64_t id) {
    const std::span<const Link> links = sequence.links;
    const std::size_t first =
        gallop(links, id < gapStart ? 0 : next, [id](const Link& link) { return link.id < id; });
    next = gallop(links, first, [id](const Link& link) { return link.id == id; });
    gapStart = next == 0 ? 0 : links[next - 1].id + 1;
    gapSize = (next == links.size() ? ~std::uint64_t{0} : links[next].id) - gapStart;
    const std::span<const Link> found = links.subspan(first, next - first);
    if (next > 0 && gapStart == 0) next = gapSize = 0;  // no gap follows the largest id
    return found;
}

}  // namespace ridgeline::xspace
