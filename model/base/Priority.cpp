#include "model/base/Priority.h"

#include <pthread.h>
#include <sys/resource.h>

#include <utility>

namespace ridgeline {

void lowerThreadPriority() {
#ifdef __APPLE__
    ::pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
#elif defined(__linux__)  // elsewhere the whole process has one such value
    static thread_local bool isLowered = false;
    if (!std::exchange(isLowered, true)) ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + 10);
#endif
}

}  // namespace ridgeline
