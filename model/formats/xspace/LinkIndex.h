#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/base/Parallel.h"
#include "model/formats/xspace/Links.h"

namespace ridgeline::xspace {

/// Finds links by their key among those of many lanes.
///
/// A lane's ids mostly rise, so the index is the rising sequences of each lane, searched where they lie. That
/// costs no memory, and little time while the keys that are asked for rise too. Lanes that are out of order
/// are copied and sorted.
class LinkIndex {
public:
    LinkIndex() = default;
    /// Of linksOn(lane) for so many lanes, those that `wanted` passes. They must outlive the index.
    template <typename LinksOn, typename Wanted>
    LinkIndex(std::size_t lanes, const LinksOn& linksOn, const Wanted& wanted) {
        std::vector<LinkIndex> parts(lanes);
        parallelFor(lanes, [&](std::size_t lane) { parts[lane].add(lane, linksOn(lane), wanted); });
        join(std::move(parts));
    }

    class Search;

private:
    struct Sequence {
        std::size_t lane = 0;
        std::span<const Link> links;  ///< of one type
    };
    struct Loose {
        Link link;
        std::size_t lane = 0;
    };

    template <typename Wanted>
    void add(std::size_t lane, std::span<const Link> links, Wanted wanted) {
        for (std::size_t first = 0, last = 1; first < links.size(); first = last++) {
            if (!wanted(links[first])) continue;
            while (last < links.size() && wanted(links[last]) && links[last].type == links[first].type &&
                   links[last - 1].id <= links[last].id)
                ++last;
            addSequence({lane, links.subspan(first, last - first)});
        }
    }

    void addSequence(const Sequence& sequence);
    void join(std::vector<LinkIndex> parts);
    void loosen(const Sequence& sequence);

    std::vector<Sequence> sequences_;
    BulkVector<Loose> loose_;
};

/// One thread's place in each sequence.
class LinkIndex::Search {
public:
    explicit Search(const LinkIndex& index);

    /// Calls visit(lane, link) for each link with the key of `other`, until it returns false.
    template <typename Visit>
    void forEachMatch(const Link& other, Visit visit) {
        const std::uint64_t id = other.id;
        for (Cursor& cursor : cursors_) {
            if (id - cursor.gapStart < cursor.gapSize || cursor.type != other.type) continue;
            for (const Link& link : cursor.take(id)) {
                if (!visit(cursor.sequence.lane, link)) return;
            }
        }
        if (loose_.empty()) return;
        const auto keyOf = [](const Loose& loose) { return loose.link.key(); };
        for (const Loose& loose : std::ranges::equal_range(loose_, other.key(), {}, keyOf)) {
            if (!visit(loose.lane, loose.link)) return;
        }
    }

private:
    struct Cursor {
        /// The sequence has none of the ids in this gap, which ends at links[next].
        std::uint64_t gapStart = 0;
        std::uint64_t gapSize = 0;
        std::int8_t type = 0;
        Sequence sequence;
        std::size_t next = 0;

        /// Moves past the links with that id, and returns them.
        std::span<const Link> take(std::uint64_t id) {
            if (next + 1 >= sequence.links.size() || sequence.links[next].id != id ||
                sequence.links[next + 1].id == id)
                return seek(id);
            gapStart = id + 1;
            gapSize = sequence.links[next + 1].id - gapStart;
            return sequence.links.subspan(next++, 1);
        }
        std::span<const Link> seek(std::uint64_t id);
    };

    std::vector<Cursor> cursors_;
    std::span<const Loose> loose_;
};

}  // namespace ridgeline::xspace
