#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/hardware/Peaks.h"
#include "model/ml/Semantics.h"
#include "model/store/Ids.h"

namespace ridgeline {

/// One instruction of one program, or one kernel name where there is no program. Its text lives in the Trace;
/// empty text is unknown.
struct Op : Semantics {
    /// What a collective without HLO says about itself. 0 is unknown.
    struct Payload {
        double bytes = 0;  ///< of its input on one device
        std::int64_t groupSize = 0;
        bool isPart = false;  ///< a copy or helper of the collective, which waits for no other device
    };

    std::string_view name;
    std::string_view module;
    std::string_view category;     ///< only a label
    std::string_view nameStack;    ///< as the framework wrote it
    std::string_view scope;        ///< the name stack folded to "layer_1/mlp"
    std::string_view source;       ///< "file:line"
    std::string_view sourceStack;  ///< a frame a line, innermost first, each starting with "file:line"
    std::string_view shape;
    std::string_view hloText;  ///< only where the capture gives it beside the program

    std::optional<Phase> phase;
    Cost cost;
    std::optional<ProgramId> program;
    std::string_view interSlice;    ///< for traffic between TPU slices, what it does: "all-reduce"
    std::string_view rendezvous;    ///< the name that the four ops of such traffic share
    std::optional<OpId> offloaded;  ///< the SparseCore op that it starts or waits for

    /// Where ops run side by side, lying within a container's time does not make an op its child. If this is
    /// set, the op is a child of `container` alone.
    bool hasKnownContainer = false;
    std::optional<OpId> container;

    std::string_view core;  ///< the kind of core that it runs on, where a device has several
    std::optional<Payload> payload;
};

/// "jit_step/fusion.3", or the name alone for an op of no program.
std::string qualifiedName(const Op& op);

/// As a person may type it: plain, qualified, with HLO's %, or shortened as tables show it.
bool isOpNamed(const Op& op, std::string_view name);

}  // namespace ridgeline
