#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ridgeline::hlo {

/// Which devices a collective joins. They have the program's numbers, not their chips'.
struct ReplicaGroups {
    /// From an instruction's attributes, in any of XLA's three spellings. None for "everyone".
    static std::optional<ReplicaGroups> parse(std::string_view attributes);

    std::int64_t size = 0;
    std::int64_t count = 0;
    std::int64_t reach = 0;  ///< from the lowest number in a group to the highest
    /// The mesh axes by name ("fsdp+tensor") or else by the steps between members ("stride 4"); "all" for one
    /// group.
    std::string axis;
    bool isNamed = false;
    std::vector<std::int64_t> members;  ///< of the first group
};

/// A permute's sources and targets in turn; empty for any other instruction.
std::vector<std::int64_t> parsePairs(std::string_view attributes);

/// A program's devices as a grid with named axes.
class Mesh {
public:
    /// "data=2,model=4", or as HLO has it. None for anything else, and for the compiler's own axis_0.
    static std::optional<Mesh> parse(std::string_view text);

    std::int64_t size() const { return size_; }
    /// "data+model": the axes along which the members of a group differ, where `members` has groups of
    /// `groupSize` in turn. Empty if one lies outside the mesh.
    std::string axesAlong(std::span<const std::int64_t> members, std::size_t groupSize) const;

private:
    std::vector<std::pair<std::string, std::int64_t>> axes_;
    std::int64_t size_ = 1;
    std::vector<std::int64_t> places_;  ///< by device, where they are out of order
};

}  // namespace ridgeline::hlo
