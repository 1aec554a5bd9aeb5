#pragma once

#include <set>

#include "model/hlo/Signature.h"
#include "model/store/Trace.h"

namespace ridgeline {

/// From the op's instruction if the capture embeds it, else from its text.
std::optional<hlo::Signature> signatureOf(const Trace& trace, const Op& op);

/// The same for the collective that the op is, or wraps in a fusion or an async call.
std::optional<hlo::Signature> collectiveSignatureOf(const Trace& trace, const Op& op);

/// "jit_step", or "jit_step(12)" where another program has that name.
std::string programLabel(const Trace& trace, ProgramId id);

/// By its name, with or without its id. An empty name fits all.
bool isProgramNamed(const Trace& trace, ProgramId id, std::string_view name);

/// Null if the capture lacks the op's program. This decodes it.
const hlo::Instruction* instructionOf(const Trace& trace, const Op& op);

/// As the capture gives it, or else printed from the program; empty with neither.
std::string hloTextOf(const Trace& trace, const Op& op);

/// Compares what goes in with what comes out.
void addChanges(const hlo::Signature& signature, std::set<Message>& changes);

/// How a copy's result differs from its operand: "f32 → bf16, layout". Empty without HLO.
Message changesMadeBy(const Trace& trace, const Op& op);

/// The HLO of the collective that the op is, wraps or hands to a SparseCore; else its own.
std::string collectiveTextOf(const Trace& trace, const Op& op);

/// As hlo::printMesh() gives it.
std::string meshTextOf(const Trace& trace, ProgramId id);

}  // namespace ridgeline
