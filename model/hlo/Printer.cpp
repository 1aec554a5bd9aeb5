#include "model/hlo/Printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "model/base/Text.h"
#include "model/ml/DType.h"
#include "proto/hlo.pb.h"

namespace ridgeline::hlo {
namespace {

std::string layoutText(const wire::Layout& layout) {
    std::string extras;
    for (const wire::Layout::Tile& tile : layout.tiles()) {
        extras += fmt::format("{}({})", extras.empty() ? "T" : "", fmt::join(tile.dimensions(), ","));
    }
    if (layout.element_bits() != 0) extras += fmt::format("E({})", layout.element_bits());
    if (layout.memory_space() != 0) extras += fmt::format("S({})", layout.memory_space());
    if (extras.empty() && layout.minor_to_major().empty()) return {};
    return fmt::format("{{{}{}{}}}", fmt::join(layout.minor_to_major(), ","), extras.empty() ? "" : ":",
                       extras);
}

std::string windowText(const wire::Window& window) {
    std::vector<std::int64_t> sizes;
    std::vector<std::int64_t> strides;
    std::vector<std::string> padding;
    for (const wire::Window::Axis& axis : window.axes()) {
        sizes.push_back(axis.size());
        strides.push_back(axis.stride());
        padding.push_back(fmt::format("{}_{}", axis.padding_low(), axis.padding_high()));
    }
    return fmt::format(", window={{size={} stride={} pad={}}}", fmt::join(sizes, "x"),
                       fmt::join(strides, "x"), fmt::join(padding, "x"));
}

std::string meshText(const wire::MeshGroups::Mesh& mesh) {
    std::vector<std::string> axes;
    for (const wire::MeshGroups::Axis& axis : mesh.axes())
        axes.push_back(fmt::format("'{}'={}", axis.name(), axis.size()));
    const wire::MeshGroups::Transposition& moved = mesh.transposition();
    std::string order = fmt::format("{}", fmt::join(mesh.devices(), ","));
    if (!std::ranges::is_sorted(moved.order()))
        order = fmt::format("[{}]T({})", fmt::join(moved.layout(), ","), fmt::join(moved.order(), ","));
    if (!order.empty()) order = fmt::format(", device_ids=({})", order);
    return fmt::format("mesh[{}]{} ", fmt::join(axes, ","), order);
}

std::string meshText(const wire::MeshGroups& groups) {
    const auto& meshAxes = groups.mesh().axes();
    std::vector<std::string> used;
    for (const wire::MeshGroups::AxisUse& use : groups.axes()) {
        if (use.mesh_axis() < 0 || use.mesh_axis() >= meshAxes.size()) return {};
        used.push_back(fmt::format("'{}'", meshAxes[static_cast<int>(use.mesh_axis())].name()));
        if (use.has_part())
            used.back() += fmt::format(":({}){}", use.part().size_before(), use.part().size());
    }
    return fmt::format("{}{{{}}}", meshText(groups.mesh()), fmt::join(used, ","));
}

/// Empty if the instruction lists no groups.
std::string groupsText(const wire::Instruction& from) {
    if (from.has_mesh_groups()) return meshText(from.mesh_groups());
    const wire::IotaGroups& iota = from.has_iota_groups() ? from.iota_groups() : from.device_list().iota();
    if (iota.group_size() > 0) {
        const std::string order =
            std::ranges::is_sorted(iota.order()) ? "" : fmt::format("T({})", fmt::join(iota.order(), ","));
        return fmt::format("[{},{}]<=[{}]{}", iota.group_count(), iota.group_size(),
                           fmt::join(iota.layout(), ","), order);
    }
    std::vector<std::string> groups;
    for (const wire::DeviceGroup& group :
         from.old_groups().empty() ? from.device_list().groups() : from.old_groups()) {
        groups.push_back(fmt::format("{{{}}}", fmt::join(group.devices(), ",")));
    }
    return groups.empty() ? "" : fmt::format("{{{}}}", fmt::join(groups, ","));
}

std::string attributesText(const Instruction& instruction) {
    const wire::Instruction& from = *instruction.attributes;
    std::string text;
    const auto addList = [&](std::string_view name, const auto& values) {
        if (!values.empty()) text += fmt::format(", {}={{{}}}", name, fmt::join(values, ","));
    };
    if (instruction.opcode == "get-tuple-element") text += fmt::format(", index={}", from.tuple_index());
    addList("dimensions", from.dimensions());
    addList("lhs_batch_dims", from.dot_axes().lhs_batch());
    addList("lhs_contracting_dims", from.dot_axes().lhs_contracting());
    addList("rhs_batch_dims", from.dot_axes().rhs_batch());
    addList("rhs_contracting_dims", from.dot_axes().rhs_contracting());
    std::vector<std::string> ranges;
    for (const wire::SliceRange& range : from.slice_ranges()) {
        ranges.push_back(fmt::format("[{}:{}:{}]", range.start(), range.limit(), range.stride()));
    }
    addList("slice", ranges);
    if (!from.window().axes().empty()) text += windowText(from.window());
    if (!from.comparison_direction().empty()) text += ", direction=" + from.comparison_direction();
    if (const std::string groups = groupsText(from); !groups.empty()) text += ", replica_groups=" + groups;
    std::vector<std::string> pairs;
    for (const wire::DevicePair& pair : from.pairs())
        pairs.push_back(fmt::format("{{{},{}}}", pair.source(), pair.target()));
    addList("source_target_pairs", pairs);
    if (from.is_host_transfer()) text += ", is_host_transfer=true";
    std::vector<std::string> hints;
    for (const wire::FrontendAttributes::Entry& entry : from.frontend_attributes().entries())
        hints.push_back(fmt::format("{}=\"{}\"", entry.key(), entry.value()));
    addList("frontend_attributes", hints);
    if (!from.fusion_kind().empty()) text += ", kind=" + from.fusion_kind();
    if (!from.custom_call_target().empty()) {
        text += fmt::format(", custom_call_target=\"{}\"", from.custom_call_target());
    }
    for (std::size_t index = 0; index < instruction.callees.size(); ++index) {
        const char* loopPart = index == 0 ? "body" : "condition";
        text += fmt::format(", {}=%{}", instruction.opcode == "while" ? loopPart : "calls",
                            instruction.callees[index]->name);
    }
    return text;
}

std::string instructionText(const Instruction& instruction, bool withOperandShapes) {
    std::vector<std::string> operands;
    operands.reserve(instruction.operands.size());
    for (const Instruction* operand : instruction.operands) {
        operands.push_back(
            fmt::format("{}%{}", withOperandShapes ? printShape(*operand) + " " : "", operand->name));
    }
    if (instruction.opcode == "parameter")
        operands = {std::to_string(instruction.attributes->parameter_number())};
    if (instruction.opcode == "constant") operands = {"…"};
    return fmt::format("%{} = {} {}({}){}", instruction.name, printShape(instruction), instruction.opcode,
                       fmt::join(operands, ", "), attributesText(instruction));
}

}  // namespace

std::string printShape(const Instruction& instruction) {
    return printShape(shapeOf(instruction));
}

// Protobuf's parser bounds the depth of nested tuples.
std::string printShape(const wire::Shape& shape) {
    if (isTuple(shape)) {
        std::vector<std::string> members;
        for (const wire::Shape& member : shape.members()) members.push_back(printShape(member));
        return fmt::format("({})", fmt::join(members, ", "));
    }
    const DType* type = dtypeOfXla(shape.element_type());
    return fmt::format(
        "{}[{}]{}", type != nullptr ? std::string(type->name) : fmt::format("type{}", shape.element_type()),
        fmt::join(shape.dimensions(), ","), layoutText(shape.layout()));
}

std::string printInstruction(const Instruction& instruction) {
    return instructionText(instruction, true);
}

std::string printBody(const Computation& computation) {
    std::vector<std::string> lines;
    lines.reserve(computation.instructions.size());
    for (const Instruction& instruction : computation.instructions) {
        lines.push_back((&instruction == computation.root ? "ROOT " : "") +
                        instructionText(instruction, false));
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string printMesh(const Module& module) {
    std::set<std::string> meshes;
    for (const Computation& computation : module.computations()) {
        for (const Instruction& instruction : computation.instructions) {
            if (instruction.opcode != "parameter") continue;
            const wire::MeshGroups::Mesh& mesh = instruction.attributes->sharding().named().mesh();
            if (!mesh.axes().empty()) meshes.insert(meshText(mesh));
        }
    }
    if (!meshes.empty()) return meshes.size() == 1 ? *meshes.begin() : "";
    for (const wire::FrontendAttributes::Entry& entry :
         module.program().module().frontend_attributes().entries()) {
        if (entry.key() != "xla.sdy.meshes") continue;
        for (const std::string_view mesh : split(entry.value(), '#')) {
            // One that orders its devices is in a notation that no capture has shown.
            if (mesh.starts_with("sdy.mesh<[\"") && !contains(mesh, "device_ids"))
                meshes.insert(fmt::format("mesh[{}] ", between(mesh, "[", "]").value_or("")));
        }
    }
    return meshes.size() == 1 ? *meshes.begin() : "";
}

}  // namespace ridgeline::hlo
