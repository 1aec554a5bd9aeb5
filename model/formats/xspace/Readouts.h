#pragma once

#include "model/formats/xspace/PlaneImport.h"

namespace ridgeline::xspace {

/// Gives the device the hardware counters that its plane's lines read out, and what they say of its units.
/// It marks those lines, whose times mean nothing.
void takeReadouts(const PlaneImport& import, Device& device);

}  // namespace ridgeline::xspace
