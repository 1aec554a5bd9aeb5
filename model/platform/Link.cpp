#include "model/platform/Link.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/platform/Rclone.h"

namespace ridgeline {
namespace {

constexpr std::string_view kLinkStart = "ridgeline:open?";
constexpr std::string_view kFurtherKeys =
    "host device step stage range loop iteration scope source category module name match family kind phase "
    "basis op layer only zoom change and-file with fetch";

std::string percentEncoded(std::string_view text) {
    std::string encoded;
    for (const char letter : text) {
        const bool isPlain = absl::ascii_isalnum(letter) || contains("/-._~", {&letter, 1});
        encoded +=
            isPlain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return encoded;
}

std::string percentDecoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool isEscape = text[at] == '%' && at + 2 < text.size() && absl::ascii_isxdigit(text[at + 1]) &&
                              absl::ascii_isxdigit(text[at + 2]);
        decoded += isEscape ? static_cast<char>(std::stoi(std::string(text.substr(at + 1, 2)), nullptr, 16))
                            : text[at];
        if (isEscape) at += 2;
    }
    return decoded;
}

}  // namespace

std::string linkText(const Link& link) {
    std::string text = fmt::format("{}path={}", kLinkStart, percentEncoded(link.path.native()));
    if (!link.file.empty()) text += "&file=" + percentEncoded(link.file);
    if (!link.view.empty()) text += "&view=" + percentEncoded(link.view);
    for (const auto& [key, value] : link.fields) text += fmt::format("&{}={}", key, percentEncoded(value));
    return text;
}

bool isLink(std::string_view text) {
    return absl::StartsWithIgnoreCase({text.data(), text.size()}, "ridgeline:");
}

Link parseLink(std::string_view text) {
    const auto refusal = [text] {
        return UsageError(
            fmt::format("\"{}\" is not a link of the form {}path=/FULL/PATH&view=VIEW", text, kLinkStart));
    };
    if (!text.starts_with(kLinkStart)) throw refusal();
    Link link;
    for (const std::string_view field : split(text.substr(kLinkStart.size()), '&')) {
        const std::string_view key = field.substr(0, field.find('='));
        const std::string value = percentDecoded(field.substr(std::min(field.size(), key.size() + 1)));
        const bool isField = isWordIn(key, kFurtherKeys);
        if (isField) link.fields.emplace_back(key, value);
        if ((!isField && !isWordIn(key, "path file view")) || value.find('\0') != std::string::npos)
            throw refusal();
        if (key == "path") link.path = value;
        if (key == "file") link.file = value;
        if (key == "view") link.view = value;
    }
    if (!link.path.is_absolute() && !isRemote(link.path.native())) throw refusal();
    return link;
}

}  // namespace ridgeline
