#include "model/store/Summaries.h"

namespace ridgeline {

NeedsEvents::NeedsEvents()
    : UsageError(lit("this takes single events, and the run is open as summaries of its hosts. Those have "
                     "whole steps, on all devices of a host. For more, open the events of some hosts: "
                     "`hosts` names the typical and the slowest")) {}

TimeRange Summaries::span() const {
    std::optional<TimeRange> all;
    for (const OfHost& host : hosts) extend(all, {host.span.start + host.shift, host.span.end + host.shift});
    return all.value_or(TimeRange());
}

}  // namespace ridgeline
