#pragma once

#include "model/metrics/Query.h"

namespace ridgeline {

/// What a run's steps show of the waits between them. The last step has none to show.
enum class Waits : std::uint8_t {
    Small,    ///< the last step counts as it is
    Matter,   ///< it is left out, unless it is long even so
    Unknown,  ///< no step counts its wait
};

Waits waitsOf(const Query& query);

/// The time that means per step are taken over. Without whole steps, a device's selected time stands for one.
struct WholeSteps {
    explicit WholeSteps(const Query& query) : WholeSteps(query, waitsOf(query)) {}
    WholeSteps(const Query& query, Waits waits);

    /// "2 devices".
    Message describeDevices() const;
    /// "5 steps on 2 devices". There must be some.
    Message describeSteps() const;
    Message describeSteps(std::int64_t most) const;
    /// That, or what stands for steps.
    Message describe() const;

    std::vector<DeviceWindow> windows;
    std::vector<BulkVector<Step>> steps;    ///< of each window, each with the wait for the next
    std::vector<BulkVector<Step>> leftOut;  ///< of each window: partial, or without that wait
    std::int64_t units = 0;                 ///< steps on all devices
    std::vector<Note> notes;
};

/// The query with the basis that its options ask for, if they do. Its selection must stay as it is.
Query withBasis(Query query);

/// The basis's time or the selected time or, if there is neither, the whole steps with the gaps between them.
std::vector<DeviceWindow> headlineWindows(const Query& query, std::vector<Note>& notes);

}  // namespace ridgeline
