#pragma once

#include <string>

#include "model/hlo/Module.h"
#include "model/hlo/Shapes.h"

namespace ridgeline::hlo {

/// "f32[8,128]{1,0}".
std::string printShape(const Instruction& instruction);
std::string printShape(const wire::Shape& shape);

/// One line in XLA's syntax, with operand shapes and the main attributes. For reading: constants have no
/// values.
std::string printInstruction(const Instruction& instruction);

/// The instructions of a computation, one a line.
std::string printBody(const Computation& computation);

/// "mesh['data'=2,'model'=4] ", where the program still names its mesh, and only one. Else empty.
std::string printMesh(const Module& module);

}  // namespace ridgeline::hlo
