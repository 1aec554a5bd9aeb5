#pragma once

#include <fmt/format.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace ridgeline {

/// Text for people. It is English for scripts and the command line, and keeps its pattern and arguments apart
/// so that the window can translate it. Cheap to copy.
class Message {
public:
    /// Gives the translation of a pattern, or the pattern.
    using Translator = std::function<std::string(const std::string&)>;

    Message() = default;
    /// Our own words.
    Message(const char* pattern, std::vector<Message> arguments = {});
    /// Names and figures, which stay as they are.
    Message(std::string verbatim);
    Message(std::string_view verbatim) : Message(std::string(verbatim)) {}

    /// One of our own titles or words, such as kindName() gives.
    static Message term(std::string_view ours) { return std::string(ours).c_str(); }

    const std::string& text() const;
    /// Empty for verbatim text.
    std::string_view pattern() const;
    std::vector<Message> arguments() const;
    std::string translated(const Translator& translate) const;
    bool empty() const { return text().empty(); }

    friend Message operator+(const Message& a, const Message& b) { return {"{0}{1}", {a, b}}; }
    friend bool operator==(const Message& a, const Message& b) { return a.text() == b.text(); }
    friend auto operator<=>(const Message& a, const Message& b) { return a.text() <=> b.text(); }

private:
    struct Parts;
    std::shared_ptr<const Parts> parts_;
};

/// A pattern with {0}, {1} for the arguments, which is not translated: it is only punctuation, or the window
/// never shows it.
template <typename... Arguments>
Message compose(const char* pattern, const Arguments&... arguments) {
    [[maybe_unused]] const auto messageOf = []<typename T>(const T& argument) -> Message {
        if constexpr (std::is_convertible_v<T, Message>) {
            return argument;
        } else {
            return fmt::format("{}", T(argument));
        }
    };
    return {pattern, {messageOf(arguments)...}};
}

// scripts/translations.py hands lupdate the literal in each call of msg() and lit().

/// A pattern to translate.
template <typename... Arguments>
Message msg(const char* pattern, const Arguments&... arguments) {
    return compose(pattern, arguments...);
}

/// A title or a sentence to translate, which has no arguments.
constexpr const char* lit(const char* text) {
    return text;
}

/// Those that are not empty.
Message joined(const std::vector<Message>& parts, std::string_view separator = ", ");

/// "a, b, c", cut short with a count after a handful.
Message listBriefly(const std::vector<std::string>& items);

}  // namespace ridgeline
