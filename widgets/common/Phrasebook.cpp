#include "widgets/common/Phrasebook.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "model/base/Text.h"

namespace ridgeline {
namespace {

constexpr std::size_t kLongestTranslated = 4000;
constexpr std::size_t kLongestParted = 1000;
constexpr std::size_t kMostRemembered = 20'000;

bool isNumber(std::string_view text) {
    return !text.empty() && contains("0123456789+-<", text.substr(0, 1));
}

/// The place of the next "{0}" to "{9}".
std::size_t nextPlace(std::string_view pattern) {
    for (std::size_t at = pattern.find('{'); at != std::string_view::npos; at = pattern.find('{', at + 1)) {
        if (at + 2 < pattern.size() && pattern[at + 1] >= '0' && pattern[at + 1] <= '9' &&
            pattern[at + 2] == '}')
            return at;
    }
    return std::string_view::npos;
}

}  // namespace

void Phrasebook::addPhrase(const std::string& english, const std::string& local) {
    phrases_[english] = local;
    Pattern pattern{english};
    std::string_view rest = english;
    for (std::size_t at = nextPlace(rest); at != std::string_view::npos; at = nextPlace(rest)) {
        pattern.pieces.emplace_back(rest.substr(0, at));
        pattern.places.push_back(static_cast<std::size_t>(rest[at + 1] - '0'));
        rest.remove_prefix(at + 3);
    }
    if (pattern.places.empty()) return;
    pattern.pieces.emplace_back(rest);
    pattern.length = english.size() - (3 * pattern.places.size());
    const auto place = std::ranges::upper_bound(patterns_, pattern.length, std::greater(), &Pattern::length);
    patterns_.insert(place, std::move(pattern));
}

std::string Phrasebook::title(std::string_view english) const {
    const auto found = phrases_.find(std::string(english));
    return found == phrases_.end() ? text(english) : found->second;
}

std::string Phrasebook::word(std::string_view english) const {
    const auto found = words_.find(std::string(english));
    return found == words_.end() ? text(english) : found->second;
}

std::string Phrasebook::filled(std::string_view pattern, std::span<const std::string> arguments) const {
    const auto found = phrases_.find(std::string(pattern));
    std::string_view rest = found == phrases_.end() ? pattern : found->second;
    std::string result;
    for (std::size_t at = nextPlace(rest); at != std::string_view::npos; at = nextPlace(rest)) {
        const auto index = static_cast<std::size_t>(rest[at + 1] - '0');
        result += rest.substr(0, at);
        if (index < arguments.size()) result += word(arguments[index]);
        rest.remove_prefix(at + 3);
    }
    return result += rest;
}

std::optional<std::vector<std::string>> Phrasebook::argumentsIn(std::string_view text,
                                                                const Pattern& pattern) {
    constexpr std::size_t kSentence = 25;
    if (text.size() <= pattern.length || !text.starts_with(pattern.pieces.front()) ||
        !text.ends_with(pattern.pieces.back()))
        return std::nullopt;
    text = text.substr(pattern.pieces.front().size(),
                       text.size() - pattern.pieces.front().size() - pattern.pieces.back().size());
    std::vector<std::string> arguments(std::ranges::max(pattern.places) + 1);
    for (std::size_t index = 0; index < pattern.places.size(); ++index) {
        const std::string& next = pattern.pieces[index + 1];
        const bool isLast = index + 1 == pattern.places.size();
        const std::size_t end = isLast ? text.size() : text.find(next);
        if (end == std::string_view::npos) return std::nullopt;
        const std::string_view argument = text.substr(0, end);
        // A short pattern fits many texts. It must not reach across the clauses of a longer one.
        const bool isOpen = pattern.pieces[index].empty() && !next.starts_with(',') && !next.starts_with(';');
        if ((isOpen || pattern.length < kSentence) && containsAny(argument, {"; ", ". ", "\n"}))
            return std::nullopt;
        if (pattern.length < kSentence && !next.starts_with(',') && !pattern.pieces[index].ends_with(": ") &&
            containsAny(argument, {", ", ": "}))
            return std::nullopt;
        arguments[pattern.places[index]] = argument;
        if (!isLast) text.remove_prefix(end + next.size());
    }
    return arguments;
}

std::optional<std::string> Phrasebook::asOnePhrase(std::string_view english) const {
    if (!containsAny(english, {" ", "("})) return std::nullopt;
    if (const auto found = phrases_.find(std::string(english)); found != phrases_.end()) return found->second;
    for (const Pattern& pattern : patterns_) {
        const std::optional<std::vector<std::string>> arguments = argumentsIn(english, pattern);
        if (!arguments) continue;
        // "{0} in {1}" is ours only after a number. Anything else may be a profiler's own message.
        constexpr std::size_t kVague = 7;
        const std::string& first = arguments->front();
        const bool isOurs =
            !first.ends_with(',') &&
            (isNumber(first) || words_.contains(first.substr(0, first.find(','))) ||
             phrases_.contains(first) || (!contains(first, " ") && isNumber(arguments->back())));
        if (pattern.length > kVague || isOurs || pattern.pieces.front().ends_with(": "))
            return filled(pattern.english, *arguments);
    }
    // A title in lower case before its figure: "shared memory 2.00 KiB".
    const std::size_t figure = english.find_first_of("0123456789");
    if (figure != std::string_view::npos && figure > 1 && english[figure - 1] == ' ' &&
        !containsAny(english, {", ", "; ", ": "})) {
        std::string label(english.substr(0, figure - 1));
        if (!phrases_.contains(label)) label.front() = absl::ascii_toupper(label.front());
        if (const auto found = phrases_.find(label); found != phrases_.end())
            return found->second + std::string(english.substr(figure - 1));
    }
    return std::nullopt;
}

std::string Phrasebook::asSeveralPhrases(std::string_view english) const {
    constexpr std::array<std::string_view, 6> kJoints{"\n", ". ", "; ", ": ", ", ", " ("};
    const auto before = [&](std::size_t at, std::string_view joint) {
        return english.substr(0, at + (joint == ". " ? 1 : 0));
    };
    const auto after = [&](std::size_t at, std::string_view joint) {
        return std::string(joint == ". " ? " " : joint) + text(english.substr(at + joint.size()));
    };
    // A phrase may have joints of its own, so the longest one that begins the text goes first.
    for (std::size_t at = english.size(); at-- > 1;) {
        for (const std::string_view joint : kJoints) {
            if (!english.substr(at).starts_with(joint)) continue;
            if (const std::optional<std::string> first = asOnePhrase(before(at, joint)))
                return *first + after(at, joint);
        }
    }
    for (std::size_t at = 1; at < english.size(); ++at) {
        for (const std::string_view joint : kJoints) {
            if (english.substr(at).starts_with(joint)) return text(before(at, joint)) + after(at, joint);
        }
    }
    if (english.size() > 1 && (english.ends_with('.') || english.ends_with(')')))
        return text(english.substr(0, english.size() - 1)) + english.back();
    return std::string(english);
}

std::string Phrasebook::text(std::string_view english) const {
    std::string key(english);
    if (phrases_.empty() || english.size() > kLongestTranslated || !containsAny(english, {" ", "("}))
        return key;
    if (const auto known = seen_.find(key); known != seen_.end()) return known->second;
    std::optional<std::string> local = asOnePhrase(english);
    // Parting it takes the square of its joints in time, and only a C++ name has so many.
    constexpr std::ptrdiff_t kMostJoints = 30;
    const auto joints = std::ranges::count_if(
        english, [](char letter) { return letter == ',' || letter == ';' || letter == '\n'; });
    if (!local)
        local = joints > kMostJoints || english.size() > kLongestParted ? key : asSeveralPhrases(english);
    if (seen_.size() > kMostRemembered) seen_.clear();
    return seen_[key] = *local;
}

}  // namespace ridgeline
