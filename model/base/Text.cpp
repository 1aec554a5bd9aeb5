#include "model/base/Text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

namespace ridgeline {
namespace {

/// Calls visit(code point, its bytes), with U+FFFD for each bad byte.
template <typename Visit>
void forEachCodePoint(std::string_view text, Visit visit) {
    while (!text.empty()) {
        utf8proc_int32_t point = 0;
        const utf8proc_ssize_t length = utf8proc_iterate(
            reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
        visit(length > 0 ? point : 0xFFFD, length > 0 ? text.substr(0, length) : "\uFFFD");
        text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
    }
}

std::string_view takeDigits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

template <typename Integer>
std::optional<std::int64_t> parseAs(std::string_view text) {
    Integer value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return static_cast<std::int64_t>(value);
}

}  // namespace

bool isValidUtf8(std::string_view text) {
    return simdjson::validate_utf8(text.data(), text.size());
}

std::string toValidUtf8(std::string_view text) {
    if (isValidUtf8(text)) return std::string(text);
    std::string result;
    forEachCodePoint(text, [&](int, std::string_view bytes) { result += bytes; });
    return result;
}

std::string toPrintable(std::string_view text) {
    std::string result;
    forEachCodePoint(text, [&](int point, std::string_view bytes) {
        if (point < 0x20 || (point >= 0x7F && point < 0xA0)) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned>(point));
        } else if ((point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069)) {
            // These reverse the text after them.
            result += fmt::format("\\u{:04x}", static_cast<unsigned>(point));
        } else {
            result += bytes;
        }
    });
    return result;
}

std::size_t displayWidth(std::string_view text) {
    std::size_t width = 0;
    forEachCodePoint(text, [&](int point, std::string_view) { width += utf8proc_charwidth(point); });
    return width;
}

std::string elideMiddle(std::string_view text, std::size_t width) {
    const std::size_t fullWidth = displayWidth(text);
    if (fullWidth <= width) return std::string(text);
    const std::size_t headWidth = width / 2;
    const std::size_t tailStart = fullWidth - (width - headWidth - 1);
    std::string head;
    std::string tail;
    std::size_t column = 0;
    forEachCodePoint(text, [&](int point, std::string_view bytes) {
        if (column >= tailStart) tail += bytes;
        column += utf8proc_charwidth(point);
        if (column <= headWidth) head += bytes;
    });
    return head + "…" + tail;
}

bool containsIgnoringCase(std::string_view text, std::string_view part) {
    if (part.empty()) return true;
    // Letters of either case agree but for this bit, so two comparisons pass over most places.
    constexpr char kCase = 'a' - 'A';
    for (std::size_t at = 0; at + part.size() <= text.size(); ++at) {
        if ((text[at] | kCase) == (part.front() | kCase) &&
            (text[at + part.size() - 1] | kCase) == (part.back() | kCase) &&
            std::ranges::equal(text.substr(at, part.size()), part, {}, absl::ascii_tolower,
                               absl::ascii_tolower))
            return true;
    }
    return false;
}

bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [text](std::string_view part) { return contains(text, part); });
}

bool isWordIn(std::string_view word, std::string_view words) {
    for (std::size_t at = words.find(word); !word.empty() && at != std::string_view::npos;
         at = words.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
            return !contains(word, " ");
    }
    return false;
}

std::string_view trimmed(std::string_view text) {
    const absl::string_view kept = absl::StripAsciiWhitespace({text.data(), text.size()});
    return {kept.data(), kept.size()};
}

std::string lettersAndDigitsOf(std::string_view text) {
    std::string kept;
    for (const char letter : text) {
        if (absl::ascii_isalnum(letter)) kept += absl::ascii_tolower(letter);
    }
    return kept;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (const absl::string_view piece :
         absl::StrSplit(absl::string_view(text.data(), text.size()), separator, absl::SkipEmpty()))
        pieces.emplace_back(piece.data(), piece.size());
    return pieces;
}

std::string_view afterLast(std::string_view text, char separator) {
    return text.substr(text.rfind(separator) + 1);
}

std::optional<std::string_view> between(std::string_view text, std::string_view opening,
                                        std::string_view closers) {
    const std::size_t at = text.find(opening);
    if (at == std::string_view::npos) return std::nullopt;
    text.remove_prefix(at + opening.size());
    return text.substr(0, text.find_first_of(closers));
}

bool matchesPattern(std::string_view text, std::string_view pattern) {
    std::size_t next = 0;
    // The pattern after the last *, and the text that it was tried at.
    std::optional<std::pair<std::size_t, std::size_t>> star;
    for (std::size_t at = 0; at < text.size();) {
        if (next < pattern.size() && pattern[next] == '*') {
            star = {++next, at};
        } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == text[at])) {
            ++next;
            ++at;
        } else if (star) {
            next = star->first;
            at = ++star->second;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

std::string_view withoutTrailingDigits(std::string_view text) {
    return text.substr(0, text.find_last_not_of("0123456789") + 1);
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    return text.starts_with('-') ? parseAs<std::int64_t>(text) : parseAs<std::uint64_t>(text);
}

bool naturalLess(std::string_view a, std::string_view b) {
    while (!a.empty() && !b.empty()) {
        if (absl::ascii_isdigit(a.front()) && absl::ascii_isdigit(b.front())) {
            const std::string_view x = takeDigits(a);
            const std::string_view y = takeDigits(b);
            if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
        } else if (a.front() != b.front()) {
            return a.substr(0, 1) < b.substr(0, 1);
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && !b.empty();
}

bool isMisspelling(std::string_view given, std::string_view meant) {
    if (given == meant || given.size() > 2 * meant.size()) return false;

    const std::string wanted = lettersAndDigitsOf(meant);
    std::vector<std::size_t> edits(wanted.size() + 1);
    std::iota(edits.begin(), edits.end(), 0);
    for (const char letter : lettersAndDigitsOf(given)) {
        std::size_t diagonal = edits[0]++;
        for (std::size_t at = 1; at < edits.size(); ++at) {
            const std::size_t least =
                std::min({diagonal + (letter == wanted[at - 1] ? 0 : 1), edits[at] + 1, edits[at - 1] + 1});
            diagonal = std::exchange(edits[at], least);
        }
    }
    return edits.back() <= wanted.size() / 4 ||
           std::ranges::is_permutation(lettersAndDigitsOf(given), wanted);
}

}  // namespace ridgeline
