#pragma once

#include <absl/container/flat_hash_map.h>

#include <limits>
#include <memory>

#include "model/metrics/Query.h"

namespace ridgeline::replay {

using NodeId = std::uint32_t;
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// No predicted time goes past this, so that sums cannot overflow.
inline constexpr Picoseconds kLatest = std::numeric_limits<Picoseconds>::max() / 4;

/// No launch or signal takes this long.
inline constexpr Picoseconds kUnexplained = kMillisecond;

enum class Role : std::uint8_t {
    Op,
    Transfer,  ///< what is left of a communication op once all its devices have begun
    Stretch,   ///< of a host thread's own work; its waits lie between stretches
    Instant,
};

struct Node {
    TimeRange range;
    /// An op's event. For a stretch, its thread, and as the index the node that it launches or kNone.
    EventRef event;
    std::uint32_t firstLink = kNone;
    Role role = Role::Instant;
};

/// Why a node cannot start before another has ended.
enum class Reason : std::uint8_t {
    Order,  ///< on a device's lane
    Launch,
    Stream,    ///< a wait for another stream or device
    Sync,      ///< a thread's wait for a device
    Handover,  ///< on a thread, or from one to another
    Loader,    ///< a thread's wait for a batch that is made beside it
    Meeting,   ///< of a collective's devices
    Pair,      ///< of a send and its receive
    Absent,    ///< a wait for devices that the capture lacks
};

/// A node starts at the latest of its links' `from` ends plus their lags. For the link that held it up in the
/// capture, the lag is the measured one; for the others, at most what is usual.
struct Link {
    static constexpr Picoseconds kLongestLag = (Picoseconds{1} << 58) - 1;

    Picoseconds lag : 59 = 0;
    Reason reason : 4 = Reason::Order;
    bool isInferred : 1 = false;  ///< from timing alone
    NodeId from = kNone;
    std::uint32_t next = kNone;
};

/// A step, or other time on a device whose length is asked for.
struct Span {
    DeviceId device{};
    TimeRange range;
    std::optional<std::int64_t> step;
    bool isFollowed = false;  ///< by a step, so that it is a period of the job

    /// A last step is no period: it may lack a wait, or hold work that the next would hide. Beside others it
    /// is in no mean.
    bool counts = true;

    bool operator==(const Span&) const = default;
};

/// What waits for what, in the time around some spans.
struct Graph {
    /// Each end of a span moves as the start of a node does. kNone stays where it is.
    struct Ends {
        NodeId start = kNone;
        NodeId end = kNone;
    };

    template <typename Visit>
    void forEachLink(NodeId node, const Visit& visit) const {
        for (std::uint32_t link = nodes[node].firstLink; link != kNone; link = links[link].next)
            visit(links[link]);
    }

    std::vector<Span> spans;
    std::vector<Ends> ends;  ///< of each span
    TimeRange range;
    /// Where no span is followed, changes begin with the first, so that it keeps its start.
    Picoseconds changedFrom = std::numeric_limits<Picoseconds>::min();
    BulkVector<Node> nodes;
    BulkVector<Link> links;
    bool hasInferredLinks = false;
    /// For an op that a thread runs itself, as PyTorch's on a CPU, its event on that thread.
    absl::flat_hash_map<NodeId, EventRef> onThread;
    /// For a stretch that stands for a prefetching loader, from one batch to the next: since when the thread
    /// waited for it.
    absl::flat_hash_map<NodeId, Picoseconds> loaders;
};

/// How many ops and host events start from the first span to the last. A graph's cost follows them.
std::size_t eventsIn(const Trace& trace, std::span<const Span> spans);

/// Of all devices and hosts, selected or not. The trace keeps the latest graphs.
std::shared_ptr<const Graph> graphOf(const Query& query, std::span<const Span> spans);

}  // namespace ridgeline::replay
