#include <QCheckBox>

#include "tests/support/Files.h"
#include "tests/window/WindowFixture.h"
#include "widgets/charts/FlameGraph.h"

namespace ridgeline::test {
namespace {

class SnapshotWindow : public WindowFixture {
protected:
    /// One block of that many bytes, from f() in a.py, as Python's pickle writes it.
    static std::filesystem::path snapshotOf(char size) {
        const auto text = [](std::string_view word) {
            return fmt::format("\x8c{}{}", static_cast<char>(word.size()), word);
        };
        const std::string frames = text("frames") + "]}(" + text("filename") + text("a.py") + text("line") +
                                   "K\x07" + text("name") + text("f") + "ua";
        const std::string block =
            "}(" + text("state") + text("active_allocated") + text("size") + 'K' + size + frames + 'u';
        return writeFile(scratchFolder() / "m.pickle",
                         "\x80\x04}" + text("segments") + "]}" + text("blocks") + ']' + block + "asas.");
    }
};

TEST_F(SnapshotWindow, ItOpensOnItsPeakWithAFlameGraphAndTwoOnTheirChanges) {
    open(snapshotOf(100));
    EXPECT_EQ(view(), "heap");
    click(shown<QCheckBox>(), {6, 8});
    EXPECT_EQ(textIn(table().cell(shown<FlameGraph>()->rowAt({20, 4}).value(), "name")), "a.py:7 in f");

    window->open({snapshotOf(100), snapshotOf(120)}, {});
    Job::settle();
    EXPECT_EQ(view(), "compare-memory");
    EXPECT_EQ(numberOf(window->workspace().comparison()->result()->allocations, "a.py:7 in f", "delta_bytes"),
              20);
}

}  // namespace
}  // namespace ridgeline::test
