#pragma once

#include <QPainter>

#include "model/metrics/Budget.h"
#include "widgets/common/CaptureState.h"
#include "widgets/timeline/Viewport.h"

namespace ridgeline {

/// How busy the devices in sight are, as the budget of each few pixels. A lane of events cannot show that: an
/// event is drawn however little of its pixel it takes.
class DeviceUse {
public:
    DeviceUse(const CaptureState& state, std::function<void()> onReady)
        : state_(state), onReady_(std::move(onReady)) {}

    /// What is known is drawn until the new figures are ready, unless it `waits` for them.
    void request(std::vector<DeviceId> devices, const Viewport& view, bool waits);
    void paint(QPainter& painter, DeviceId device, const Viewport& view, const QRect& band) const;
    QString tooltipAt(DeviceId device, Picoseconds time) const;

private:
    struct Wanted {
        std::vector<DeviceId> devices;
        TimeRange range;
        Picoseconds bucket = 0;
        OpFilter filter;

        bool operator==(const Wanted&) const = default;
    };
    using Buckets = std::map<DeviceId, std::vector<std::pair<TimeRange, Budget>>>;

    static Buckets sum(const Query& query, const Wanted& wanted);

    const CaptureState& state_;
    std::function<void()> onReady_;
    Wanted wanted_;
    Buckets buckets_;
    Job job_;
};

}  // namespace ridgeline
