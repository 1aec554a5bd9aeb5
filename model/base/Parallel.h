#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <ranges>
#include <span>
#include <thread>
#include <vector>

namespace ridgeline {

/// Those that this process may run on.
std::size_t coreCount();

/// Calls `body` with 0 to count - 1, and rethrows the first exception once all have stopped. It takes on each
/// core that is free or becomes free, so calls may nest.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls body(first, last) for consecutive parts of [0, count).
template <typename Body>
void parallelChunks(std::size_t count, std::size_t chunkSize, const Body& body) {
    parallelFor((count + chunkSize - 1) / chunkSize, [&](std::size_t chunk) {
        body(chunk * chunkSize, std::min(count, (chunk + 1) * chunkSize));
    });
}

/// What find(first, last) returns for each of those parts, in their order.
template <typename Find>
auto resultsOfChunks(std::size_t count, std::size_t chunkSize, const Find& find) {
    std::vector<decltype(find(count, count))> results((count + chunkSize - 1) / chunkSize);
    parallelChunks(count, chunkSize, [&](std::size_t first, std::size_t last) {
        results[first / chunkSize] = find(first, last);
    });
    return results;
}

/// What convert(item) gives for each item, which several cores work out at once.
template <typename Items, typename Convert>
auto parallelMap(const Items& items, const Convert& convert) {
    using Result = decltype(convert(*items.begin()));
    static_assert(!std::same_as<Result, bool>, "neighbouring bits cannot be set at once");
    std::vector<Result> results(items.size());
    parallelChunks(items.size(), 1 << 13, [&](std::size_t first, std::size_t last) {
        const auto from = items.begin() + static_cast<std::ptrdiff_t>(first);
        std::transform(from, from + static_cast<std::ptrdiff_t>(last - first), results.data() + first,
                       convert);
    });
    return results;
}

/// A value for each thread of a parallelFor, to reuse or to add to without a lock.
template <typename T>
class PerThread {
public:
    template <typename... Arguments>
    T& local(const Arguments&... toConstruct) {
        const std::scoped_lock lock(mutex_);
        return values_.try_emplace(std::this_thread::get_id(), toConstruct...).first->second;
    }

    /// Once the threads have finished.
    auto all() { return std::views::values(values_); }

private:
    std::mutex mutex_;
    std::map<std::thread::id, T> values_;
};

}  // namespace ridgeline
