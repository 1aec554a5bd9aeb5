#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "model/formats/xspace/DecodedLine.h"
#include "model/formats/xspace/LaunchLinks.h"
#include "model/formats/xspace/OpCatalog.h"
#include "model/formats/xspace/TpuOps.h"
#include "model/ingest/HostActivity.h"

namespace ridgeline::xspace {

/// One plane on its way into the trace, with the steps that every kind of plane shares.
struct PlaneImport {
    Trace& trace;
    FileDetails& details;
    OpCatalog& ops;
    const Task& task;
    HostId host;
    const Plane& plane;
    std::uint32_t origin;
    std::vector<DecodedLine>& lines;  ///< on the trace's time axis
    std::vector<LaneLinks>& links;    ///< of the host's lanes that have been added

    /// The host's device of that name, added if it is new.
    DeviceId device(std::string_view name) const;
    GroupId addGroup(std::string_view name, std::optional<DeviceId> device) const;

    /// Adds an event type for each of the line's variants, filled in by `refine` and by default named as the
    /// file names it.
    /// Lines that pass the same `shared`, which goes by metadata id, reuse the types of events without stats.
    using Refine = std::function<void(const Record&, TypeId, EventType&)>;
    using SharedTypes = absl::flat_hash_map<std::uint64_t, TypeId>;
    VariantTypes typesOf(const DecodedLine& line, const Refine& refine = {},
                         SharedTypes* shared = nullptr) const;
    void resolveTypes(DecodedLine& line, const Refine& refine = {}) const {
        line.retype(typesOf(line, refine));
    }

    /// Resolves a lane of steps, and gives them to the device.
    void resolveSteps(DecodedLine& line, Device& device) const;

    /// Moves a resolved line into the group, as counters if that is what it holds.
    LaneId addLane(DecodedLine& line, GroupId group, LaneRole role) const;
};

/// Whether XProf made the line out of other lines and saved it with them.
bool isDerivedLine(const DecodedLine& line);

/// Sorting leaves a container and a child of exactly its span in either order; self time needs the container
/// first.
void putContainersFirst(const Trace& trace, Events& events);

void importTpuPlane(const PlaneImport& import, TpuOps& ops);
/// Spares that import the ops that are known already. Several threads may call it at once.
void lookUpTpuOps(const Plane& plane, std::span<DecodedLine> lines, const TpuOps& ops, const Task& task);
/// An excerpt's kernels have all the annotations that the whole capture gave grounds for.
void importGpuPlane(const PlaneImport& import, bool isExcerpt);

/// What the rest of the run shows decides which host events are ops.
struct HostOps {
    bool thunksNeedOrdinal = false;  ///< beside a GPU, host events repeat the hlo_op of what they launch
    bool includeTensorFlow = false;
};

/// The host's threads, and the CPU devices whose ops run on them.
void importHostPlane(const PlaneImport& import, HostOps hostOps, ActivityNames& activities);

void importUnknownPlane(const PlaneImport& import);

}  // namespace ridgeline::xspace
