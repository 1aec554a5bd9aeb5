#include "tests/support/Fleet.h"

#include <random>

#include "tests/support/Files.h"

namespace ridgeline::test {

std::filesystem::path Fleet::save(std::filesystem::path folder) const {
    if (folder.empty()) folder = scratchFolder();
    std::mt19937 random(seed);
    std::int64_t arrival = 0;
    std::int64_t length = 0;
    for (const Host& host : hosts) arrival = std::max<std::int64_t>(arrival, host.idleUs + host.computeUs);
    for (const Host& host : hosts)
        length = std::max(length, arrival + host.transferUs + (host.ownOp ? 5 : 0));
    for (std::size_t number = 0; number < hosts.size(); ++number) {
        const Host& host = hosts[number];
        const std::string name = fmt::format("host-{}", number);
        Capture capture;
        capture.space.add_hostnames(name);
        for (int device = 0; device < devices; ++device) {
            PlaneWriter tpu = capture.tpu(device);
            tpu.op("dot", "dot",
                   {{"flops", 1'000'000'000},
                    {"bytes_accessed", 2'000'000},
                    {"tf_op", "jit(f)/layer_0/mlp/dot:"}})
                .op("all-reduce.1", "all-reduce")
                .op("copy-" + name, "data formatting");
            tpu.line("Steps");
            for (int step = 0; step < steps; ++step)
                tpu.event(std::to_string(step), step * (length + pauseUs), length);
            tpu.line("XLA Ops");
            for (int step = 0; step < steps; ++step) {
                const std::int64_t start = step * (length + pauseUs);
                const std::int64_t computed =
                    host.idleUs + host.computeUs - (seed == 0 ? 0 : static_cast<std::int64_t>(random() % 3));
                tpu.event("dot", start + host.idleUs, computed - host.idleUs);
                tpu.event("all-reduce.1", start + computed, arrival + host.transferUs - computed);
                if (host.ownOp) tpu.event("copy-" + name, start + arrival + host.transferUs, 5);
            }
        }
        capture.plane("Task Environment")
            .stats({{"profile_start_time",
                     1'700'000'000'000'000'000 + (std::int64_t{1000} * host.clockErrorUs)}});
        capture.save(folder / (name + ".xplane.pb"));
    }
    return folder;
}

}  // namespace ridgeline::test
