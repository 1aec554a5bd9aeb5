#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <stop_token>
#include <utility>

namespace ridgeline {

class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

enum class Stage : std::uint8_t { Opening, Reading, Resolving };

/// What long work needs from its caller: a way to be stopped and a place to report progress.
class Task {
public:
    /// Called from worker threads, one call at a time, with the finished fraction of the stage.
    using Report = std::function<void(Stage, double)>;

    Task() = default;
    explicit Task(std::stop_token stop, Report report = {})
        : stop_(std::move(stop)), report_(std::move(report)) {}

    void throwIfCancelled() const {
        if (stop_.stop_requested()) throw Cancelled();
    }
    /// For tight loops: looks at the stop token only now and then.
    void poll(std::size_t iteration) const {
        if (iteration % (1U << 16) == 0) throwIfCancelled();
    }
    /// For a part of the work, whose own progress would mislead.
    Task silent() const { return Task(stop_); }
    bool isCancelled() const { return stop_.stop_requested(); }

    void report(Stage stage, double fraction) const {
        if (report_) report_(stage, fraction);
    }

private:
    std::stop_token stop_;
    Report report_;
};

/// Adds up the work that several threads do in one stage.
class ProgressMeter {
public:
    ProgressMeter(const Task& task, Stage stage, std::uint64_t total);

    /// Throws Cancelled if the task was stopped.
    void advance(std::uint64_t amount);

private:
    const Task& task_;
    Stage stage_;
    std::uint64_t total_;
    std::mutex mutex_;
    std::uint64_t done_ = 0;
    std::uint64_t reportedPercent_ = 0;
};

}  // namespace ridgeline
