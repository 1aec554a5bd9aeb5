#include <algorithm>

#include "model/base/Text.h"
#include "model/hlo/CostModel.h"
#include "model/hlo/Shapes.h"
#include "proto/hlo.pb.h"

namespace ridgeline::hlo {
namespace {

constexpr int kDeepestFusion = 8;

double bytesWritten(const Instruction& result) {
    return result.opcode == "dynamic-update-slice" ? byteSize(operandShape(result, 1))
                                                   : sumOverArrays(shapeOf(result), byteSize);
}

double bytesRead(const Instruction& value, int depthLeft);

double bytesReadByNestedFusion(const Instruction& fusion, const Instruction& value, int depthLeft) {
    double bytes = 0;
    for (const Instruction& member : fusion.callees.front()->instructions) {
        const auto number = static_cast<std::size_t>(member.attributes->parameter_number());
        if (member.opcode == "parameter" && number < fusion.operands.size() &&
            fusion.operands[number] == &value) {
            bytes += bytesRead(member, depthLeft);
        }
    }
    return bytes;
}

double bytesRead(const Instruction& value, int depthLeft) {
    double bytes = 0;
    bool readWhole = false;
    for (const Instruction* user : value.users) {
        const bool isFirstOperand = user->operands.front() == &value;
        if (isTuple(shapeOf(value)) && user->opcode == "get-tuple-element" && depthLeft > 0) {
            bytes += bytesRead(*user, depthLeft - 1);
        } else if (user->opcode == "fusion" && !user->callees.empty() && depthLeft > 0) {
            bytes += bytesReadByNestedFusion(*user, value, depthLeft - 1);
        } else if (user->opcode == "slice" || (user->opcode == "dynamic-slice" && isFirstOperand)) {
            bytes += byteSize(shapeOf(*user));
        } else if (user->opcode == "broadcast" || user->opcode == "reshape") {
            bytes += byteSize(shapeOf(value));
        } else if (user->opcode != "dynamic-update-slice" || !isFirstOperand) {
            readWhole = true;
        }
    }
    return bytes + (readWhole ? sumOverArrays(shapeOf(value), byteSize) : 0);
}

/// The bytes of a fusion's operand that its only reader, a gather or a scatter, leaves alone.
double bytesSkippedIn(const Instruction& parameter, const Computation& body) {
    const Instruction* value = &parameter;
    // A fused cast converts only the elements that are asked of it.
    while (value->users.size() == 1 && isWordIn(value->users.front()->opcode, "bitcast convert"))
        value = value->users.front();
    if (value->users.size() != 1 || value->users.front()->operands.front() != value) return 0;
    const Instruction& reader = *value->users.front();
    const double whole = byteSize(shapeOf(parameter));
    if (const double elements = elementCount(shapeOf(parameter)); reader.opcode == "gather" && elements > 0)
        return whole * std::max(0.0, elements - elementCount(shapeOf(reader))) / elements;
    if (reader.opcode != "scatter" || byteSize(shapeOf(*value)) != whole || reader.operands.size() != 3 ||
        &reader != body.root)
        return 0;
    // It updates in place, and reads what it updates unless it overwrites that.
    const double rest = std::max(0.0, whole - byteSize(operandShape(reader, 2)));
    const Instruction* combined = reader.callees.empty() ? nullptr : reader.callees.front()->root;
    return rest + (combined != nullptr && combined->opcode == "parameter" ? whole : rest);
}

}  // namespace

double bytesSkippedByLookups(const Instruction& instruction) {
    if (instruction.opcode != "fusion" || instruction.callees.empty()) return 0;
    const Computation& body = *instruction.callees.front();
    double bytes = 0;
    for (const Instruction& member : body.instructions) {
        // Such a fusion is counted as its lookup alone.
        if (instruction.fusionKind == "kCustom" && (member.opcode == "gather" || member.opcode == "scatter"))
            return 0;
        if (member.opcode == "parameter") bytes += bytesSkippedIn(member, body);
    }
    return bytes;
}

double fusionBytes(const Instruction& fusion) {
    const Computation& body = *fusion.callees.front();
    double bytes = 0;
    if (body.root != nullptr && body.root->opcode == "tuple") {
        for (const Instruction* result : body.root->operands) bytes += bytesWritten(*result);
    } else if (body.root != nullptr) {
        bytes += bytesWritten(*body.root);
    }
    for (const Instruction& member : body.instructions) {
        if (member.opcode == "parameter") bytes += bytesRead(member, kDeepestFusion);
        if (member.opcode == "constant" && elementCount(shapeOf(member)) > 1)
            bytes += byteSize(shapeOf(member));
    }
    return bytes;
}

}  // namespace ridgeline::hlo
