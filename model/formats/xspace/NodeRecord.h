#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ridgeline::xspace {

/// Only a whole replay tells which instruction a graph's node runs, so an excerpt's plane has it in this
/// stat.
inline constexpr std::string_view kNodeRecordStat = "ridgeline_graph_nodes";

/// By a node's id and then its graph's, the one instruction that it runs, or all that it may.
using NodeRecord = std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<std::string>>;

std::string encodeNodeRecord(const NodeRecord& record);
/// Empty if it is damaged or of a later version.
NodeRecord decodeNodeRecord(std::string_view text);

}  // namespace ridgeline::xspace
