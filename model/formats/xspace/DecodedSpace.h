#pragma once

#include <ranges>
#include <vector>

#include "model/formats/xspace/DecodedLine.h"
#include "model/formats/xspace/Space.h"
#include "model/store/Trace.h"

namespace ridgeline::xspace {

struct DecodedPlane {
    const Plane* plane = nullptr;
    std::vector<DecodedLine> lines;
};

/// One host's file with every line decoded.
struct DecodedSpace {
    const Space* space = nullptr;
    std::vector<DecodedPlane> planes;

    auto lines() { return planes | std::views::transform(&DecodedPlane::lines) | std::views::join; }
    auto lines() const { return planes | std::views::transform(&DecodedPlane::lines) | std::views::join; }
};

/// Moves every event from its line's own clock to the run's axis, which starts when the first host began
/// profiling. A host that cannot be placed by its wall clock starts at zero, with a note.
void moveToCommonAxis(std::vector<DecodedSpace>& hosts, Trace& trace);

/// Recent XLA:CPU does not say which run a call on a single device dispatched. The runs keep the order of
/// their calls, so this adds the links by that.
void linkCpuDispatches(DecodedSpace& host);

}  // namespace ridgeline::xspace
