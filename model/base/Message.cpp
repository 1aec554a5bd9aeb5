#include "model/base/Message.h"

#include <fmt/args.h>
#include <fmt/ranges.h>

namespace ridgeline {
namespace {

template <typename TextOf>
std::string filledIn(const std::string& pattern, const std::vector<Message>& arguments,
                     const TextOf& textOf) {
    if (arguments.empty()) return pattern;
    fmt::dynamic_format_arg_store<fmt::format_context> store;
    for (const Message& argument : arguments) store.push_back(textOf(argument));
    return fmt::vformat(pattern, store);
}

}  // namespace

struct Message::Parts {
    std::string text;
    std::string pattern;  ///< empty for verbatim text
    std::vector<Message> arguments;
};

Message::Message(const char* pattern, std::vector<Message> arguments) {
    std::string english = filledIn(pattern, arguments, std::mem_fn(&Message::text));
    parts_ = std::make_shared<Parts>(Parts{std::move(english), pattern, std::move(arguments)});
}

Message::Message(std::string verbatim) : parts_(std::make_shared<Parts>(Parts{std::move(verbatim)})) {}

const std::string& Message::text() const {
    static const std::string kEmpty;
    return parts_ ? parts_->text : kEmpty;
}

std::string_view Message::pattern() const {
    return parts_ ? parts_->pattern : std::string_view();
}

std::vector<Message> Message::arguments() const {
    return parts_ ? parts_->arguments : std::vector<Message>();
}

std::string Message::translated(const Translator& translate) const {
    if (!parts_ || parts_->pattern.empty()) return text();
    return filledIn(translate(parts_->pattern), parts_->arguments,
                    [&](const Message& each) { return each.translated(translate); });
}

Message joined(const std::vector<Message>& parts, std::string_view separator) {
    std::string pattern;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (!parts[index].empty())
            pattern += fmt::format("{}{{{}}}", pattern.empty() ? "" : separator, index);
    }
    return {pattern.c_str(), parts};
}

Message listBriefly(const std::vector<std::string>& items) {
    const std::ptrdiff_t shown = std::min<std::ptrdiff_t>(std::ssize(items), 12);
    const std::string first = fmt::format("{}", fmt::join(items.begin(), items.begin() + shown, ", "));
    return shown == std::ssize(items) ? first : msg("{0} and {1} more", first, std::ssize(items) - shown);
}

}  // namespace ridgeline
