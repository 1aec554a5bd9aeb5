#include "model/store/Summaries.h"

namespace ridgeline {

NeedsEvents::NeedsEvents()
    : UsageError(
          lit("the run is open as summaries, which have no single events, and sum ops and idle time only "
              "over all steps and all devices of a host. For this, open the events of some hosts")) {}

TimeRange Summaries::span() const {
    std::optional<TimeRange> all;
    for (const OfHost& host : hosts) extend(all, {host.span.start + host.shift, host.span.end + host.shift});
    return all.value_or(TimeRange());
}

}  // namespace ridgeline
