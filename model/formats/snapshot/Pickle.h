#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "model/base/Task.h"

namespace ridgeline::snapshot {

/// A value of a pickle. Containers may be shared, and may hold themselves.
struct Object {
    enum class Type : std::uint8_t { None, Number, Text, List, Dict };

    /// A dict's value, or None.
    const Object& operator[](std::string_view key) const;
    std::span<const Object* const> list() const {
        return type == Type::List ? std::span(items) : std::span<const Object* const>();
    }

    Type type = Type::None;
    std::int64_t number = 0;
    std::string_view text;
    std::vector<const Object*> items;  ///< of a dict, each key and then its value
};

/// Reads a pickle as plain data. There is nothing here that could import or call.
class Pickle {
public:
    /// Its texts point into `bytes`. Throws FileError, which names `path`, for any other opcode and for
    /// damage.
    Pickle(std::string_view bytes, std::filesystem::path path, const Task& task);

    const Object& root() const { return *stack_.back(); }

private:
    /// False at the end.
    bool step();
    std::string_view take(std::uint64_t size);
    std::uint64_t takeNumber(std::size_t width);
    std::int64_t takeSigned(std::size_t width);
    void push(Object object) { stack_.push_back(&objects_.emplace_back(std::move(object))); }
    std::size_t popMark();
    /// What lies on the stack from there on goes into the container before it, or into a new tuple.
    void fill(std::size_t from, Object::Type type);
    void makeTuple(std::size_t from);
    void remember(std::uint64_t index);
    [[noreturn]] void throwDamaged() const;

    std::string_view rest_;
    std::filesystem::path path_;
    std::deque<Object> objects_;
    std::vector<Object*> stack_;
    std::vector<std::size_t> marks_;
    std::vector<Object*> memo_;
};

}  // namespace ridgeline::snapshot
