#pragma once

#include "model/formats/xspace/PieceDecoder.h"

namespace ridgeline::xspace {

struct DecodeOptions {
    bool statsOnMetadata = false;  ///< only a custom call has stats of interest on its events, as on a TPU
    bool isShared = false;         ///< among the cores. The result does not depend on these two
    std::uint64_t pieceSize = 1 << 22;
};

/// Each thread that works on the line takes its decoder from `decoders`.
DecodedLine decodeLine(const Plane& plane, Extent line, DecodeOptions options,
                       PerThread<PieceDecoder>& decoders, ProgressMeter& progress);

/// From samples along the line, without reading all of it.
std::uint64_t estimateEventCount(const File& file, Extent line);

}  // namespace ridgeline::xspace
