#pragma once

#include "tests/support/Capture.h"

namespace ridgeline::test {

/// Two steps of 200 µs on one TPU. In each, the kernel flash.2 runs for 100 µs: ep_wait_in for `waitUs`, and
/// then ep_run_kernel, with qk in its first 20 µs at 80% of the MXU and softmax in the next 30 at 0.
Capture pallasRun(std::int64_t waitUs = 10);

/// One TPU of slice 1 or 2, with three steps of 1,000 µs. Each computes for `computeUs`, sends and
/// receives for 2 + 1 µs, computes for 100, spends 7 in the send-done, and waits until 600 for the other
/// slice's 4 MB. That message leaves at 500 and takes 80 µs.
Capture sliceRun(std::int64_t slice, std::int64_t computeUs);

/// Three TPUs with four steps of 1,000 µs. All begin fusion.1 at 400, for 600 µs. TPU:1 runs `prepare` until
/// 398 and waits 2 µs at the barrier; the others run it until 100 and wait 300.
Capture barrierRun();

}  // namespace ridgeline::test
