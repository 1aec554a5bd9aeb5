#include "model/base/Priority.h"

#include <sys/resource.h>

#include <utility>

namespace ridgeline {

void lowerThreadPriority() {
#ifdef __linux__  // elsewhere the whole process has one such value
    static thread_local bool isLowered = false;
    if (!std::exchange(isLowered, true)) ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + 10);
#endif
}

}  // namespace ridgeline
