#include "model/import/Losses.h"

#include <algorithm>

#include "model/base/Units.h"

namespace ridgeline {

void Losses::add(std::uint64_t place, std::string cause) {
    constexpr std::size_t kListed = 5;
    ++count_;
    first_.emplace_back(place, std::move(cause));
    std::ranges::sort(first_);
    if (first_.size() > kListed) first_.pop_back();
}

void Losses::add(const Losses& other) {
    for (const auto& [place, cause] : other.first_) add(place, cause);
    count_ += other.count_ - other.first_.size();
}

std::string Losses::describe(std::string_view unit) const {
    std::string text;
    for (const auto& [place, cause] : first_)
        text += fmt::format("{}{} {} ({})", text.empty() ? "" : ", ", unit, place, cause);
    return count_ > first_.size()
               ? fmt::format("{} and {} more", text,
                             formatCount(static_cast<std::int64_t>(count_ - first_.size())))
               : text;
}

void Losses::noteEvents(const std::string& file, std::vector<Note>& notes) const {
    if (!empty())
        notes.push_back(Note::warning("bad_events", "Events left out of {0}: {1}, at {2}.", file, count_,
                                      describe("byte")));
}

void Losses::noteRows(const std::string& file, std::vector<Note>& notes) const {
    if (!empty())
        notes.push_back(
            Note::warning("bad_rows", "Rows left out of {0}: {1}, at {2}.", file, count_, describe("line")));
}

}  // namespace ridgeline
