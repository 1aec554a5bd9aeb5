#pragma once

#include <cmath>

#include "model/metrics/replay/Changes.h"

namespace ridgeline {

struct Clue {
    Message name;
    Message detail;
    Subject subject;
};

/// What a step would win by the replay, in picoseconds per step and device.
struct Win {
    double expected = 0;
    double least = 0;
    double most = 0;
    Message doubt;        ///< why those two differ, if they do
    Message next;         ///< what then holds the step up
    double replayed = 0;  ///< before it was cut to the time that the finding counts
};

struct Finding {
    std::string_view title;
    Note message;  ///< its code is the finding's
    Message advice;
    std::string_view view;       ///< where to see more
    std::optional<double> gain;  ///< picoseconds over all windows
    std::vector<Clue> evidence;
    std::optional<replay::Changes> remedy;  ///< what following the advice would change, at best
    std::optional<Win> win;
};

/// Where the step's time goes and what the best change would win, in two sentences.
struct StepVerdict {
    Message text;
    Clue culprit;  ///< what it names, if anything
};

struct Findings {
    StepVerdict verdict;
    std::vector<Finding> all;  ///< the largest win first, or gain where there is none
    Picoseconds time = 0;      ///< over all windows
    std::int64_t units = 0;    ///< steps on all devices
    bool hasSteps = false;
    Message basis;  ///< empty if no rule was tried
    std::vector<Note> notes;

    /// A time over all windows as one per step and device.
    Picoseconds mean(double total) const {
        return std::llround(total / static_cast<double>(std::max<std::int64_t>(1, units)));
    }
};

/// A verdict may need the host's profile, which takes a while.
Findings findingsOf(const Query& query, bool withVerdict = false);

}  // namespace ridgeline
