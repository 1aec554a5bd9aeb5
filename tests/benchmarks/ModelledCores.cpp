// Linked into the command line in place of model/base/Parallel.cpp. It runs every loop on one thread, times
// the items, and says how long the command would take if they were dealt out to 16 cores.
#include <cxxabi.h>
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <utility>

#include "model/base/Parallel.h"

namespace ridgeline {
namespace {

constexpr std::size_t kCores = 16;

/// On the monotonic clock, which `perf record -k mono` uses too.
double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A stretch that the command would wait for: code on one core, or a loop that keeps the cores busy.
struct Wait {
    double start = 0;
    double length = 0;
    const std::type_info* loop = nullptr;  ///< the body of this loop, or of the one that follows
    bool isSerial = true;
};

/// One item of a loop, or the whole command.
struct Item {
    double since = now();
    double work = 0;
    double length = 0;
    std::vector<Wait> waits;

    void add(const Wait& wait) {
        length += wait.length;
        if (wait.length > 1e-4) waits.push_back(wait);
    }
    void endSerial(const std::type_info* nextLoop) {
        const double serial = now() - since;
        work += serial;
        add({since, serial, nextLoop});
    }
};

std::string nameOf(const std::type_info* loop) {
    if (loop == nullptr) return "the end";
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(loop->name(), nullptr, nullptr, nullptr), std::free);
    return name ? name.get() : loop->name();
}

struct Command : Item {
    Command() {
        // Loading the libraries came before.
        since -= static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    }
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): the process is ending anyway
    ~Command() {
        endSerial(nullptr);
        for (const Wait& wait : waits) {
            fmt::print(stderr, "{:.6f} {:8.2f} ms {} {}\n", wait.start, wait.length * 1e3,
                       wait.isSerial ? "before" : "in", nameOf(wait.loop));
        }
        fmt::print(stderr, "1 core: {:.0f} ms, {} cores: {:.0f} ms, {:.1f} times as fast\n", work * 1e3,
                   kCores, length * 1e3, work / length);
    }
};

Command command;  // NOLINT(cert-err58-cpp)
/// Of the main thread. Others are not modelled.
thread_local Item* running = nullptr;
[[maybe_unused]] const Item* const kFirst = running = &command;

}  // namespace

std::size_t coreCount() {
    return kCores;
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    Item* const caller = running;
    if (caller == nullptr) {
        for (std::size_t index = 0; index < count; ++index) body(index);
        return;
    }
    caller->endSerial(&body.target_type());
    const double start = now();
    std::array<double, kCores> busyUntil{};
    double work = 0;
    Item longest;
    for (std::size_t index = 0; index < count; ++index) {
        Item item;
        running = &item;
        try {
            body(index);
        } catch (...) {
            running = caller;
            throw;
        }
        item.endSerial(&body.target_type());
        *std::ranges::min_element(busyUntil) += item.length;
        work += item.work;
        if (item.length > longest.length) longest = std::move(item);
    }
    running = caller;
    const double length = std::max(std::ranges::max(busyUntil), work / kCores);
    const bool waitsForOne = longest.length > 0.7 * length;
    if (waitsForOne) {
        caller->waits.insert(caller->waits.end(), longest.waits.begin(), longest.waits.end());
        caller->length += longest.length;
    }
    caller->add({start, length - (waitsForOne ? longest.length : 0), &body.target_type(), false});
    caller->work += work;
    caller->since = now();
}

}  // namespace ridgeline
