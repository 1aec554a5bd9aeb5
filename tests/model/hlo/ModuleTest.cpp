#include <gtest/gtest.h>

#include "model/hlo/Module.h"
#include "model/hlo/Printer.h"
#include "tests/support/Capture.h"

namespace ridgeline::test {

TEST(HloModule, PrintsShapesLayoutsAndOperands) {
    ProgramWriter hlo;
    wire::Instruction& x = hlo.computation("main").add("x", "parameter");
    x.mutable_shape()->set_element_type(16);
    x.mutable_shape()->add_dimensions(128);
    wire::Layout& layout = *x.mutable_shape()->mutable_layout();
    layout.add_minor_to_major(1);
    layout.add_minor_to_major(0);
    layout.add_tiles()->add_dimensions(8);
    layout.set_memory_space(5);
    wire::Instruction& dot = hlo.add("dot.1", "dot");
    dot.add_operand_ids(x.id() & 0xFFFFFFFF);  // as older programs number them
    dot.mutable_dot_axes()->add_lhs_contracting(1);

    const auto module = hlo::Module::parse(hlo.program.SerializeAsString());
    EXPECT_EQ(hlo::printInstruction(*module->find("dot.1")),
              "%dot.1 = f32[8] dot(bf16[8,128]{1,0:T(8)S(5)} %x), lhs_contracting_dims={1}");
}

TEST(HloModule, DropsReferencesThatLoopOrLeadNowhere) {
    ProgramWriter hlo;
    wire::Instruction& call = hlo.computation("main").add("call", "call", {}, "main");
    call.add_operand_ids(call.id());
    call.add_operand_ids(999);
    call.mutable_origin()->set_frame_id(1);
    wire::FrameIndex& index = *hlo.program.mutable_module()->mutable_frame_index();
    index.add_frames()->set_parent_id(1);

    const auto module = hlo::Module::parse(hlo.program.SerializeAsString());
    EXPECT_TRUE(module->find("call")->callees.empty());
    EXPECT_TRUE(module->find("call")->operands.empty());
    EXPECT_TRUE(module->sourceStack(*module->find("call")).empty());
    EXPECT_EQ(hlo::Module::parse("\x0a\x7f"), nullptr);
}

TEST(HloModule, DamageInAnyOfManyInstructionsRefusesTheProgramAtOnce) {
    ProgramWriter hlo;
    hlo.computation("main");
    for (int index = 0; index < 5000; ++index) hlo.add("add." + std::to_string(index), "add");
    hlo.add("last", "add").mutable_origin()->set_source_file("marked.py");
    std::string bytes = hlo.program.SerializeAsString();
    EXPECT_FALSE(hlo::mayLoop(bytes));
    EXPECT_EQ(hlo::Module::parse(bytes)->find("last")->attributes->origin().source_file(), "marked.py");
    bytes[bytes.find("marked.py") - 1] = 100;  // its length
    EXPECT_EQ(hlo::Module::parse(bytes), nullptr);
    hlo.add("loop", "while");
    EXPECT_TRUE(hlo::mayLoop(hlo.program.SerializeAsString()));
}

}  // namespace ridgeline::test
