#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/hlo/ReplicaGroups.h"

namespace ridgeline::hlo {

/// What one line of HLO text says about an instruction's data. A TPU capture has that text even without the
/// program.
struct Signature {
    struct Array {
        std::string text;  ///< "bf16[8,128]{1,0}"
        std::string type;
        double bytes = 0;
        std::vector<double> sizes;
        std::string order;   ///< minor to major: "1,0"
        std::string tiling;  ///< "(8,128)"
        std::int64_t memorySpace = 0;
    };

    /// None if the text is not an instruction.
    static std::optional<Signature> parse(std::string_view text);

    /// For an op that moves or converts data: what goes in and what comes out, if the text shows both.
    std::optional<std::pair<Array, Array>> inputAndOutput() const;

    std::string opcode;
    std::vector<Array> results;   ///< tuples are flattened
    std::vector<Array> operands;  ///< empty if the text leaves their shapes out
    std::string firstOperand;
    std::optional<ReplicaGroups> groups;
    std::vector<std::int64_t> pairs;  ///< as parsePairs() gives them
};

}  // namespace ridgeline::hlo
