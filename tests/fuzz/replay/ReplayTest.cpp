#include <gtest/gtest.h>

#include "tests/fuzz/targets/Targets.h"
#include "tests/support/Files.h"

namespace ridgeline::test {

// Each is named TARGET.WHAT. Some fail only under the sanitizers.
TEST(Fuzzing, SeedsAndInputsThatOnceCrashedRunThrough) {
    int inputs = 0;
    for (const auto& entry : std::filesystem::directory_iterator(projectFile("tests/fuzz/inputs"))) {
        const std::string name = entry.path().filename();
        EXPECT_NO_THROW(fuzz::targetNamed(name.substr(0, name.find('.'))).run(readFile(entry.path()), false))
            << name;
        ++inputs;
    }
    EXPECT_GT(inputs, 0);
}

}  // namespace ridgeline::test
