#pragma once

#include <optional>
#include <vector>

#include "model/base/Time.h"
#include "model/store/Ids.h"

namespace ridgeline {

/// One execution of a collective between TPU slices on one device: four ops, of which the capture may lack
/// some.
struct Rendezvous {
    struct Message {
        Picoseconds latency = 0;
        std::int64_t sender = 0;  ///< by Megascale's id
    };

    bool isWhole() const { return send && recvDone; }

    OpId op{};  ///< the send, which stands for all four; without one, the recv
    std::optional<EventRef> send;
    std::optional<EventRef> sendDone;
    std::optional<EventRef> recv;
    std::optional<EventRef> recvDone;
    // As its host recorded the network.
    std::optional<double> receivedBytes;
    std::optional<Message> slowest;
    std::vector<EventRef>
        senders;  ///< the sends of other slices that it received, as far as they are captured
};

}  // namespace ridgeline
