#include "model/ingest/json/EventParser.h"

#include <simdjson.h>

#include <cstring>

#include "model/base/Text.h"
#include "model/ingest/json/EventText.h"

namespace ridgeline::json {

static_assert(EventParser::kPadding >= simdjson::SIMDJSON_PADDING);

namespace {

/// Comparing string_views would call memcmp, which for these few letters takes most of the time.
template <std::size_t Size>
bool isKey(std::string_view text, const char (&key)[Size]) {  // NOLINT(modernize-avoid-c-arrays): a literal
    return text.size() == Size - 1 && std::memcmp(text.data(), key, text.size()) == 0;
}

}  // namespace

class EventParser::State {
public:
    [[gnu::flatten]] const RawEvent* parse(std::string_view padded) {
        namespace od = simdjson::ondemand;
        event_.clear();
        hasBackslash_ = padded.find('\\') != std::string_view::npos;
        wasMended = false;
        od::document document;
        od::object members;
        if (parser_.iterate(padded.data(), padded.size(), padded.size() + kPadding).get(document) !=
                simdjson::SUCCESS ||
            document.get_object().get(members) != simdjson::SUCCESS)
            return nullptr;
        return forEachMember(
                   members, [this](std::string_view key, od::value& value) { return readMember(key, value); })
                   ? &event_
                   : nullptr;
    }

    bool wasMended = false;

private:
    template <typename Visit>
    static bool forEachMember(simdjson::ondemand::object& members, const Visit& visit) {
        for (auto result : members) {
            simdjson::ondemand::field member;
            if (std::move(result).get(member) != simdjson::SUCCESS) return false;
            const char* const start = member.key().raw();
            const char* end = std::strchr(start, '"');
            if (end[-1] == '\\') {
                for (end = start; *end != '"';) end += *end == '\\' ? 2 : 1;
            }
            if (!visit(std::string_view(start, end), member.value())) return false;
        }
        return true;
    }

    bool readMember(std::string_view key, simdjson::ondemand::value& value) {
        event_.isEmpty = false;
        if (isKey(key, "args") && value.raw_json_token().starts_with('{')) {
            simdjson::ondemand::object args;
            return value.get_object().get(args) == simdjson::SUCCESS &&
                   forEachMember(args, [this](std::string_view name, simdjson::ondemand::value& each) {
                       return readText(each, event_.args.emplace_back(Field{name}).value);
                   });
        }
        std::string_view text;
        if (!readText(value, text)) return false;
        if (isKey(key, "bp")) event_.bindsToEnclosing = text == "e";
        if (std::string_view* target = memberNamed(key)) *target = text;
        return true;
    }

    std::string_view* memberNamed(std::string_view key) {
        if (isKey(key, "ph")) return &event_.phase;
        if (isKey(key, "ts")) return &event_.time;
        if (isKey(key, "name")) return &event_.name;
        if (isKey(key, "pid")) return &event_.process;
        if (isKey(key, "tid")) return &event_.thread;
        if (isKey(key, "cat")) return &event_.category;
        if (isKey(key, "dur")) return &event_.duration;
        return isKey(key, "id") || isKey(key, "id2") ? &event_.id : nullptr;
    }

    bool readText(simdjson::ondemand::value& value, std::string_view& text) {
        text = value.raw_json_token();
        if (text.empty() || text.front() == ',' || text.front() == ':' || text.front() == ']' ||
            text.front() == '}')
            return false;
        if (text.front() == '[') {
            simdjson::ondemand::array items;
            if (value.get_array().get(items) != simdjson::SUCCESS ||
                items.raw_json().get(text) != simdjson::SUCCESS)
                return false;
        } else if (text.front() == '{') {
            simdjson::ondemand::object members;
            if (value.get_object().get(members) != simdjson::SUCCESS ||
                members.raw_json().get(text) != simdjson::SUCCESS)
                return false;
        }
        // The library's view runs on to the next token, and may take that in.
        const char closer = text.front() == '[' ? ']' : '}';
        if (text.front() == '[' || text.front() == '{') {
            text = text.substr(0, std::min(endOfValue(text, 0), text.rfind(closer) + 1));
            return true;
        }
        while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
        if (isKey(text, "null")) text = {};
        // A tool that passes numbers through floats writes the id 1 as 1.0.
        if (text.ends_with(".0")) text.remove_suffix(2);
        if (!text.starts_with('"')) return true;
        text = text.substr(1, text.size() - 2);
        if (hasBackslash_ && text.find('\\') != std::string_view::npos) unescape(value, text);
        return true;
    }

    /// PyTorch on Windows writes paths with their backslashes as they are, some of which pass for escapes.
    [[gnu::noinline]] void unescape(simdjson::ondemand::value& value, std::string_view& text) {
        std::string_view plain;
        const bool isPath =
            contains(text, ".py(") && !contains(text, "\\\\") && !contains(text, "/") && !contains(text, ";");
        if (value.get_string().get(plain) == simdjson::SUCCESS &&
            (!isPath || plain.find_first_of("\b\f\n\r\t") == std::string_view::npos)) {
            text = plain;
        } else {
            wasMended = true;
            if (text.ends_with("\\\\")) text.remove_suffix(1);  // repaired() doubles one that ends a path
        }
    }

    simdjson::ondemand::parser parser_;
    RawEvent event_;
    bool hasBackslash_ = false;
};

std::string_view valueIn(std::span<const Field> fields, std::string_view key) {
    for (const Field& field : fields) {
        if (field.key == key) return field.value;
    }
    return {};
}

EventParser::EventParser() : state_(std::make_unique<State>()) {}
EventParser::~EventParser() = default;

const RawEvent* EventParser::parse(std::string_view padded) {
    return state_->parse(padded);
}

const RawEvent* EventParser::parseRepaired(std::string_view event) {
    mended_ = repaired(event);
    const std::size_t size = endOfValue(mended_, 0);
    if (size == kNowhere || mended_.find_first_not_of(", ", size) != kNowhere) return nullptr;
    mended_.resize(size + kPadding);
    const RawEvent* parsed = state_->parse(std::string_view(mended_).substr(0, size));
    state_->wasMended = true;
    return parsed;
}

bool EventParser::neededRepair() const {
    return state_->wasMended;
}

const RawEvent& EventParser::readAt(const File& file, std::uint64_t offset) {
    for (std::uint64_t size = 1 << 11;; size *= 8) {
        buffer_ = file.readUpTo(offset, size);
        const std::size_t length = buffer_.size();
        buffer_.resize(length + kPadding);
        const std::string_view text = std::string_view(buffer_).substr(0, length);
        const std::size_t end = text.starts_with('{') ? endOfValue(text, 0) : kNowhere;
        const RawEvent* event = end != kNowhere ? parse(text.substr(0, end)) : nullptr;
        if (event == nullptr && end != kNowhere) event = parseRepaired(text.substr(0, end));
        if (event == nullptr && text.starts_with('{'))
            event = parseRepaired(text.substr(0, nextBoundary(text, 1)));
        if (event != nullptr) return *event;
        if (length < size || size > std::uint64_t{1} << 26) file.throwChanged();
    }
}

}  // namespace ridgeline::json
