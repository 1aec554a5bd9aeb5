#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/base/Note.h"

namespace ridgeline {

/// Counts the events or rows of one file that are left out, and keeps where the first few are.
class Losses {
public:
    /// `place` is a byte or a line.
    void add(std::uint64_t place, std::string cause);
    void add(const Losses& other);

    bool empty() const { return count_ == 0; }

    /// "line 7 (its duration is not a number), line 9 (…)".
    std::string describe(std::string_view unit) const;

    /// A note with the code bad_events, or with bad_rows, if there are any.
    void noteEvents(const std::string& file, std::vector<Note>& notes) const;
    void noteRows(const std::string& file, std::vector<Note>& notes) const;

private:
    std::uint64_t count_ = 0;
    std::vector<std::pair<std::uint64_t, std::string>> first_;
};

}  // namespace ridgeline
