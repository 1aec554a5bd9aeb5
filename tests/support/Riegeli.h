#pragma once

#include <string>
#include <vector>

namespace ridgeline::test {

/// A chunk for each record, compressed with Brotli and padded to a block as XProf's are.
std::string riegeliFile(const std::vector<std::string>& records);

}  // namespace ridgeline::test
