#include "model/formats/snapshot/Pickle.h"

#include <cstring>

#include "model/base/Error.h"

namespace ridgeline::snapshot {

const Object& Object::operator[](std::string_view key) const {
    static const Object kNone;
    constexpr std::size_t kMostSearched = 128;  // a snapshot's dicts have a dozen keys
    for (std::size_t index = 0; type == Type::Dict && index + 1 < std::min(items.size(), kMostSearched);
         index += 2) {
        if (items[index]->text == key) return *items[index + 1];
    }
    return kNone;
}

Pickle::Pickle(std::string_view bytes, std::filesystem::path path, const Task& task)
    : rest_(bytes), path_(std::move(path)) {
    for (std::size_t count = 0; step(); ++count) task.poll(count);
    if (stack_.size() != 1) throwDamaged();
}

// The totals go back from the final state, so a part of a snapshot would give wrong ones.
void Pickle::throwDamaged() const {
    throw FileError(path_, lit("the pickle is damaged or cut off. Copy it again"));
}

std::string_view Pickle::take(std::uint64_t size) {
    if (size > rest_.size()) throwDamaged();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
}

std::uint64_t Pickle::takeNumber(std::size_t width) {
    std::uint64_t value = 0;
    std::memcpy(&value, take(width).data(), std::min(width, sizeof value));
    return value;
}

std::int64_t Pickle::takeSigned(std::size_t width) {
    const std::size_t unused = width > 0 && width < 8 ? 64 - (8 * width) : 0;
    return static_cast<std::int64_t>(takeNumber(width) << unused) >> unused;
}

std::size_t Pickle::popMark() {
    if (marks_.empty()) throwDamaged();
    const std::size_t mark = marks_.back();
    marks_.pop_back();
    return mark;
}

void Pickle::fill(std::size_t from, Object::Type type) {
    if (from == 0 || from > stack_.size() || stack_[from - 1]->type != type) throwDamaged();
    std::vector<const Object*>& items = stack_[from - 1]->items;
    items.insert(items.end(), stack_.begin() + static_cast<std::ptrdiff_t>(from), stack_.end());
    stack_.resize(from);
}

void Pickle::makeTuple(std::size_t from) {
    if (from > stack_.size()) throwDamaged();
    Object tuple{.type = Object::Type::List,
                 .items = {stack_.begin() + static_cast<std::ptrdiff_t>(from), stack_.end()}};
    stack_.resize(from);
    push(std::move(tuple));
}

void Pickle::remember(std::uint64_t index) {
    if (stack_.empty() || index > memo_.size() + 1) throwDamaged();
    memo_.resize(std::max<std::size_t>(memo_.size(), index + 1));
    memo_[index] = stack_.back();
}

bool Pickle::step() {
    using enum Object::Type;
    const auto pushText = [this](std::size_t width) {
        push({.type = Text, .text = take(takeNumber(width))});
    };
    const auto recall = [this](std::uint64_t index) {
        if (index >= memo_.size() || memo_[index] == nullptr) throwDamaged();
        stack_.push_back(memo_[index]);
    };
    switch (const std::uint64_t opcode = takeNumber(1)) {
        case 0x2e: return false;
        case 0x80: take(1); break;  // the protocol
        case 0x95: take(8); break;  // a frame's length
        case 0x28: marks_.push_back(stack_.size()); break;
        case 0x4e: push({}); break;
        case 0x88:
        case 0x89: push({Number, opcode == 0x88 ? 1 : 0}); break;
        case 0x4b:
        case 0x4d: push({Number, static_cast<std::int64_t>(takeNumber(opcode == 0x4b ? 1 : 2))}); break;
        case 0x4a: push({Number, takeSigned(4)}); break;
        case 0x8a: push({Number, takeSigned(takeNumber(1))}); break;
        case 0x47:  // a real number, as only the allocator's settings are
            take(8);
            push({});
            break;
        case 0x8c: pushText(1); break;
        case 0x58: pushText(4); break;
        case 0x8d: pushText(8); break;
        case 0x7d: push({Dict}); break;
        case 0x73: fill(stack_.size() - 2, Dict); break;
        case 0x75: fill(popMark(), Dict); break;
        case 0x5d:
        case 0x29: push({List}); break;
        case 0x61: fill(stack_.size() - 1, List); break;
        case 0x65: fill(popMark(), List); break;
        case 0x85:
        case 0x86:
        case 0x87: makeTuple(stack_.size() - (opcode - 0x84)); break;
        case 0x74: makeTuple(popMark()); break;
        case 0x94: remember(memo_.size()); break;
        case 0x71:
        case 0x72: remember(takeNumber(opcode == 0x71 ? 1 : 4)); break;
        case 0x68:
        case 0x6a: recall(takeNumber(opcode == 0x68 ? 1 : 4)); break;
        default:
            throw FileError(path_,
                            msg("this pickle is damaged, or holds more than plain data and could run code "
                                "(opcode {0}). Nothing of it was run. A memory snapshot is only data",
                                fmt::format("{:#04x}", opcode)));
    }
    return true;
}

}  // namespace ridgeline::snapshot
