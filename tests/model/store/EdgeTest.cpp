#include <gmock/gmock.h>

#include "model/store/Transfers.h"
#include "tests/support/Capture.h"
#include "tests/support/TraceJson.h"

namespace ridgeline::test {

TEST(Edge, AFlightLeadsFromItsStartToItsDone) {
    Capture capture;
    capture.tpu()
        .op("all-gather-start.1", "all-gather-start")
        .op("all-gather-done.1", "all-gather-done")
        .line("XLA Ops")
        .event("all-gather-start.1", 0, 1)
        .event("all-gather-done.1", 8, 2);
    const auto trace = capture.load();
    const Flight flight = trace->derived.get<Transfers>(*trace, Task()).devices[DeviceId{}].flights.at(0);
    EXPECT_EQ(flight.from, eventNamed(*trace, "all-gather-start.1"));
    EXPECT_EQ(flight.to, eventNamed(*trace, "all-gather-done.1"));
    EXPECT_EQ(flight.range.end, 10 * kUs);
}

TEST(Argument, HasTheTypeOfItsValueUnlessThatLosesDigits) {
    const auto trace =
        TraceJson()
            .kernel("k", 0, 5, 7,
                    R"("n":-3,"big":18446744073709551615,"x":0.25,"id":"007","ts":1736000000000001.001)")
            .load();
    const EventRef event = eventNamed(*trace, "k");
    const std::vector<Argument> all = trace->details->arguments(trace->lanes[event.lane], event.index);
    EXPECT_EQ(argumentNamed(all, "n").value, Value(std::int64_t{-3}));
    EXPECT_EQ(argumentNamed(all, "big").value, Value(~std::uint64_t{0}));
    EXPECT_EQ(argumentNamed(all, "x").value, Value(0.25));
    EXPECT_EQ(argumentNamed(all, "id").text(), "007");
    EXPECT_EQ(argumentNamed(all, "ts").text(), "1736000000000001.001");
    EXPECT_FALSE(argumentNamed(all, "absent").number());
}

}  // namespace ridgeline::test
