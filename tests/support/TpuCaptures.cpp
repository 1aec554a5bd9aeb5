#include "tests/support/TpuCaptures.h"

#include <fmt/format.h>

namespace ridgeline::test {
namespace {

void addSteps(PlaneWriter& tpu, std::int64_t count, std::int64_t length) {
    tpu.line("Steps");
    for (std::int64_t step = 0; step < count; ++step) tpu.event(std::to_string(step), step * length, length);
}

}  // namespace

Capture pallasRun(std::int64_t waitUs) {
    Capture capture;
    PlaneWriter tpu = capture.tpu()
                          .op("flash.2", "custom-call",
                              {{"tf_op", "jit(f)/attention/pallas_call"}, {"flops", 2'000'000'000}})
                          .op("fusion.1", "loop fusion");
    addSteps(tpu, 2, 200);
    tpu.line("XLA Ops");
    for (const std::int64_t at : {0, 200}) tpu.event("flash.2", at, 100).event("fusion.1", at + 100, 100);
    tpu.line("XLA TraceMe").event("a user's marker around both", 0, 400);
    for (const std::int64_t at : {0, 200})
        tpu.event("ep_wait_in", at, waitUs)
            .event("ep_run_kernel", at + waitUs, 100 - waitUs)
            .event("qk", at + waitUs, 20)
            .event("softmax", at + waitUs + 20, 30);
    tpu.line("_counters_");
    for (const std::int64_t at : {0, 200})
        tpu.event("MXU", at, 0, {{"% util", 0.0}})
            .event("MXU", at + waitUs, 0, {{"% util", 80.0}})
            .event("MXU", at + waitUs + 20, 0, {{"% util", 0.0}});
    return capture;
}

Capture sliceRun(std::int64_t slice, std::int64_t computeUs) {
    const std::string attributes =
        R"(is_host_transfer=true, frontend_attributes={_xla_host_transfer_rendezvous="sum.7_0",_xla_megascale_transfer_type="ALL_REDUCE"})";
    const std::string state = "(f32[1000000]{0}, u32[], token[])";
    const std::string send =
        "%send.1 = " + state + " send(f32[1000000]{0} %x, token[] %t), channel_id=2, " + attributes;
    const std::string recv = "%recv.1 = " + state + " recv(token[] %t), channel_id=3, " + attributes;
    const std::string sent = "%send-done.1 = token[] send-done(" + state + " %send.1), channel_id=2";
    // As where a loop carries the state, so that only the channel tells its start.
    const std::string received =
        "%recv-done.1 = (f32[1000000]{0}, token[]) recv-done(" + state + " %element.4), channel_id=3";
    const std::string twoSlices("\x08\x05\x12\x08\x0a\x02\x08\x01\x0a\x02\x08\x02");
    Capture capture;
    PlaneWriter tpu = capture.tpu()
                          .op(send, "host send", {{"dcn_collective_info", Bytes{twoSlices}}})
                          .op(recv, "host recv")
                          .op(sent, "host send-done")
                          .op(received, "host recv-done")
                          .op("before", "loop fusion")
                          .op("beside", "loop fusion")
                          .op("after", "loop fusion");
    addSteps(tpu, 3, 1000);
    tpu.line("XLA Ops");
    PlaneWriter network = capture.plane("/device:CUSTOM:Megascale Trace").line("network");
    for (const std::int64_t step : {0, 1000, 2000}) {
        const std::int64_t at = step + computeUs;
        tpu.event("before", step, computeUs)
            .event(send, at, 2)
            .event(recv, at + 2, 1)
            .event("beside", at + 3, 100)
            .event(sent, at + 103, 7)
            .event(received, at + 110, 490 - computeUs)
            .event("after", step + 600, 400);
        network.event("NetworkReceive END", step + 570, 10,
                      {{"graph_key", fmt::format("device_{}00000_gid_sum.7_0$l1^i{}", slice, step)},
                       {"network_transport_latency_us", 80},
                       {"buffer_sizes", fmt::format("s{}00000->{}00000d|$c0=4000000", 3 - slice, slice)}});
    }
    return capture;
}

Capture barrierRun() {
    Capture capture;
    for (const int core : {0, 1, 2}) {
        PlaneWriter tpu = capture.tpu(core).op("prepare", "loop fusion").op("fusion.1", "loop fusion");
        const std::int64_t ready = core == 1 ? 398 : 100;
        addSteps(tpu, 4, 1000);
        tpu.line("XLA Ops");
        for (const std::int64_t at : {0, 1000, 2000, 3000})
            tpu.event("prepare", at, ready).event("fusion.1", at + 400, 600);
        tpu.line("XLA TraceMe");
        for (const std::int64_t at : {0, 1000, 2000, 3000})
            tpu.event("barrier-cores", at + ready, 400 - ready);
    }
    return capture;
}

}  // namespace ridgeline::test
