#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "model/platform/File.h"

namespace ridgeline::json {

/// A string's content, or the text of any other value. Numbers stay text, which keeps all their digits.
struct Field {
    std::string_view key;
    std::string_view value;
};

/// Empty if there is no such field.
std::string_view valueIn(std::span<const Field> fields, std::string_view key);

/// One event as the file has it. Its views last until the parser's next call.
struct RawEvent {
    std::string_view phase;
    std::string_view name;
    std::string_view category;
    std::string_view process;
    std::string_view thread;
    std::string_view time;
    std::string_view duration;
    std::string_view id;
    bool bindsToEnclosing = false;
    bool isEmpty = true;
    std::vector<Field> args;

    void clear() {
        phase = name = category = process = thread = time = duration = id = {};
        bindsToEnclosing = false;
        isEmpty = true;
        args.clear();
    }
};

class EventParser {
public:
    /// The parser reads this far past an event's end.
    static constexpr std::size_t kPadding = 64;

    EventParser();
    ~EventParser();

    /// Null if it is malformed.
    const RawEvent* parse(std::string_view padded);

    /// The same after mending it.
    const RawEvent* parseRepaired(std::string_view event);

    /// The event that starts there. Throws FileError if the file no longer has one.
    const RawEvent& readAt(const File& file, std::uint64_t offset);

    /// Whether the last event's text was not valid as it stood.
    bool neededRepair() const;

private:
    class State;
    std::unique_ptr<State> state_;
    std::string buffer_;
    std::string mended_;
};

}  // namespace ridgeline::json
