#include "model/ingest/json/Piece.h"

#include <absl/hash/hash.h>
#include <absl/strings/ascii.h>

#include "model/base/Text.h"
#include "model/ingest/json/EventText.h"
#include "model/platform/Damage.h"

namespace ridgeline::json {
namespace {

constexpr int kPicosInMicro = 6;
constexpr std::size_t kSlack = 1 << 15;

std::uint64_t idIn(std::string_view text) {
    const std::optional<std::int64_t> plain = parseInteger(text);
    return plain ? static_cast<std::uint64_t>(*plain)
                 : static_cast<std::uint64_t>(parseScaled(text, 0).value_or(-1));
}

void beginVariant(std::string& key, std::string_view name, std::string_view category) {
    key.clear();
    Variant::append(key, name);
    Variant::append(key, category);
    for (char& letter : std::span(key).last(category.size())) letter = absl::ascii_tolower(letter);
}

}  // namespace

bool PieceReader::readMore() {
    constexpr std::size_t kLargestEvent = 1 << 26;
    const std::uint64_t left = file_->size() - base_ - size_;
    if (left == 0 || size_ > kLargestEvent) return false;
    const std::size_t more = std::min<std::uint64_t>(left, size_);
    buffer_.resize(std::max(buffer_.size(), size_ + more + EventParser::kPadding));
    file_->read(base_ + size_, std::span(buffer_).subspan(size_, more));
    size_ += more;
    if (zeros_ == kNowhere)
        zeros_ = findZeros(text(), size_ - more - std::min<std::size_t>(size_ - more, 16));
    return true;
}

Piece PieceReader::read(const File& file, std::uint64_t from, std::uint64_t until, bool isGuess) {
    file_ = &file;
    base_ = from;
    size_ = std::min(file.size(), std::max(from, until) + kSlack) - from;
    buffer_.resize(std::max(buffer_.size(), size_ + EventParser::kPadding));
    file.read(from, std::span(buffer_).first(size_));
    piece_ = {};
    followsEvent_ = false;
    unended_ = 0;
    piece_.events.reserve(size_ / 200);

    std::size_t at = isGuess ? std::min(nextBoundary(text(), 0), size_) : 0;
    zeros_ = findZeros(text(), at);
    for (bool isFirst = true; !piece_.endsEvents; isFirst = false) {
        while (at < std::min(size_, zeros_) &&
               (isSpace(buffer_[at]) || buffer_[at] == ',' || buffer_[at] == '['))
            ++at;
        if (isFirst) piece_.start = base_ + at;
        piece_.endsEvents = base_ + at == file.size();
        if (piece_.endsEvents || (base_ + at >= until && (isFirst || at >= size_ || buffer_[at] != ']')))
            break;
        // After a whole event the bracket is the list's own, whatever an older, longer file has left behind
        // it.
        piece_.isClosed = piece_.endsEvents =
            buffer_[at] == ']' && (followsEvent_ || closesEvents(text(), at));
        followsEvent_ = false;
        at = buffer_[at] == ']' ? at + 1 : readEvent(at);
    }
    piece_.end = base_ + at;
    return std::move(piece_);
}

std::size_t PieceReader::readEvent(std::size_t at) {
    for (;;) {
        // An event without its brace seems to run to the buffer's end, and many such would take for ever.
        const std::string_view sound = text().substr(0, zeros_);
        const std::string_view reach = unended_ < 16 ? sound : sound.substr(0, at + (kSlack / 4));
        const std::size_t end = buffer_[at] == '{' ? endOfValue(reach, at) : kNowhere;
        unended_ += end == kNowhere ? 1 : 0;
        if (end != kNowhere) {
            const std::string_view whole = text().substr(at, end - at);
            const RawEvent* event = parser_.parse(whole);
            if (event == nullptr) event = parser_.parseRepaired(whole);
            if (event != nullptr) {
                add(*event, at);
                return end;
            }
        }
        const std::size_t next = nextBoundary(sound, at + 1);
        if (next == kNowhere && zeros_ != kNowhere) return skipHole(at);
        // What looks like the next event may be a part of this one, which then runs on past the buffer.
        const bool mayGoOn =
            end == kNowhere && zeros_ == kNowhere && (next == kNowhere || size_ - at < 4 * kSlack);
        if (!mayGoOn || !readMore()) return readDamaged(at, next);
    }
}

std::size_t PieceReader::readDamaged(std::size_t at, std::size_t next) {
    const std::string_view rest = text().substr(at, next - at);
    if (const RawEvent* event = rest.starts_with('{') ? parser_.parseRepaired(rest) : nullptr) {
        add(*event, at);
    } else if (next == kNowhere && base_ + size_ == file_->size()) {
        if (rest.starts_with('{')) piece_.cutAt = base_ + at;
    } else {
        piece_.losses.add(base_ + at, "malformed JSON");
    }
    return std::min(next, size_);
}

// The halves of the events on either side of the zeros could pass for one event.
std::size_t PieceReader::skipHole(std::size_t at) {
    std::uint64_t resume = endOfZeros(*file_, base_ + zeros_);
    if (resume == file_->size()) {
        if (buffer_[at] == '{') piece_.cutAt = base_ + at;
    } else {
        const std::string after = ',' + file_->readUpTo(resume, kSlack);
        resume += std::min(nextBoundary(after, 0), after.size()) - 1;
        piece_.losses.addHole({base_ + at, resume - base_ - at});
    }
    zeros_ = findZeros(text(), resume - base_);
    return resume - base_;
}

std::uint32_t PieceReader::threadOf(const RawEvent& raw) {
    // Most events follow one of their thread.
    if (piece_.threads.texts().empty() || raw.process != process_ || raw.thread != thread_) {
        std::tie(process_, thread_) = std::pair(raw.process, raw.thread);
        threadNumber_ = piece_.threads.of(key_.assign(raw.process).append("\n").append(raw.thread));
    }
    return threadNumber_;
}

TypeId PieceReader::plainVariant(std::string_view name, std::string_view category) {
    beginVariant(key_, name, category);
    return piece_.variants.of(key_);
}

void PieceReader::identify(const RawEvent& raw, Piece::Event& event) {
    beginVariant(key_, raw.name, raw.category);
    for (const Field& arg : raw.args) {
        switch (useOfArg(arg.key)) {
            case ArgUse::Identity:
                Variant::append(key_, arg.key);
                Variant::append(key_, arg.value);
                break;
            case ArgUse::Correlation:
            case ArgUse::Sequence: event.id = idIn(arg.value); break;
            case ArgUse::Operator:
                if (raw.category != kPythonCategory) event.operatorId = idIn(arg.value);
                break;
            case ArgUse::PythonCall:
                if (raw.category == kPythonCategory) event.id = idIn(arg.value);
                break;
            case ArgUse::PythonCaller:
                if (raw.category == kPythonCategory) event.operatorId = idIn(arg.value);
                break;
            case ArgUse::Ignored: break;
        }
    }
    event.variant = piece_.variants.of(key_);
}

void PieceReader::addCounters(const RawEvent& raw, Piece::Event event) {
    // Ascend has one counter for all its accelerators, and tells them apart by an argument.
    const std::string_view unit = raw.id.empty() ? valueIn(raw.args, "acc_id") : raw.id;
    for (const Field& arg : raw.args) {
        const std::optional<double> value = parseReal(arg.value);
        if (!value || arg.key == "acc_id") continue;
        std::string name = unit.empty() ? std::string(raw.name) : fmt::format("{} {}", raw.name, unit);
        if (arg.key != "value" && arg.key != raw.name) name += fmt::format(": {}", arg.key);
        event.variant = plainVariant(name, {});
        event.value = *value;
        piece_.events.push_back(event);
    }
}

void PieceReader::add(const RawEvent& raw, std::size_t at) {
    followsEvent_ = raw.isEmpty || !raw.phase.empty();
    if (raw.isEmpty) return;
    Piece::Event event{.offset = base_ + at,
                       .thread = threadOf(raw),
                       .phase = raw.phase.size() == 1 ? raw.phase.front() : '\0'};
    piece_.repairs += parser_.neededRepair() ? 1 : 0;
    if (event.phase == 'M') {
        piece_.namings.push_back(
            {event.thread, std::string(raw.name),
             std::string(valueIn(raw.args, raw.name == "process_labels" ? "labels" : "name"))});
        return;
    }
    if (event.phase == '\0') return piece_.losses.add(event.offset, lit("no phase"));
    const auto isOneOf = [&](std::string_view phases) {
        return std::ranges::find(phases, event.phase) != phases.end();
    };
    if (!isOneOf("XBEiIRCstfbenSTpF")) {
        ++piece_.unsupported;
        return;
    }
    const std::optional<WideTime> time = parseScaled(trimmed(raw.time), kPicosInMicro);
    if (!time) return piece_.losses.add(event.offset, lit("no valid ts"));
    event.time = *time;
    if (event.phase == 'C') return addCounters(raw, event);
    if (event.phase == 'X') {
        const std::optional<Picoseconds> duration =
            asDuration(parseScaled(trimmed(raw.duration), kPicosInMicro));
        if (!duration) return piece_.losses.add(event.offset, lit("no valid dur"));
        event.duration = *duration;
    }
    if (isOneOf("stf")) {
        event.id = absl::Hash<std::array<std::size_t, 3>>()(
            {TextHash()(raw.category), TextHash()(raw.id), TextHash()(rankLabelOf(raw.process))});
        event.variant = plainVariant({}, raw.category);
        if (event.phase == 'f' && !raw.bindsToEnclosing) event.phase = 'F';
    } else if (isOneOf("benSTpF")) {
        identify(raw, event);
        event.id = absl::Hash<std::array<std::string_view, 2>>()({raw.category, raw.id});
        event.phase = isOneOf("bS") ? 'b' : (isOneOf("eF") ? 'e' : 'n');
    } else {
        identify(raw, event);
    }
    piece_.events.push_back(event);
    if (raw.name != "[memory]") return;
    // PyTorch notes each allocation in an instant event.
    if (const std::optional<double> bytes = parseReal(valueIn(raw.args, "Total Allocated"))) {
        const bool onHost = valueIn(raw.args, "Device Type") == "0";
        event.variant = plainVariant(
            onHost ? "CPU memory" : fmt::format("Device {} memory", valueIn(raw.args, "Device Id")), "bytes");
        event.phase = 'C';
        event.value = *bytes;
        piece_.events.push_back(event);
    }
}

}  // namespace ridgeline::json
