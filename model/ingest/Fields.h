#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ridgeline {

/// A protobuf message's fields, without its schema. The views point into the message.
class Fields {
public:
    struct Field {
        std::uint32_t number = 0;
        bool isBytes = false;
        std::uint64_t value = 0;  ///< of a varint, or the bits of a fixed field
        std::string_view bytes;
        std::string_view whole;  ///< with its tag
    };

    /// Takes those before any damage.
    explicit Fields(std::string_view message = {});

    bool isWhole() const { return isWhole_; }
    const std::vector<Field>& all() const { return fields_; }
    bool has(std::uint32_t number) const { return find(number) != nullptr; }

    // The last of that number; 0 or empty if there is none.
    std::uint64_t operator[](std::uint32_t number) const { return has(number) ? find(number)->value : 0; }
    std::int64_t integer(std::uint32_t number) const { return static_cast<std::int64_t>((*this)[number]); }
    std::string_view text(std::uint32_t number) const { return has(number) ? find(number)->bytes : ""; }
    Fields message(std::uint32_t number) const { return Fields(text(number)); }

    std::vector<Fields> messages(std::uint32_t number) const;
    /// A repeated number, packed or not. `areFixed` for 64-bit ones that are no varints.
    std::vector<std::uint64_t> numbers(std::uint32_t number, bool areFixed = false) const;

private:
    const Field* find(std::uint32_t number) const;

    std::vector<Field> fields_;
    bool isWhole_ = true;
};

/// Takes a varint off the front. False, with the bytes as they were, if they begin with none.
bool takeVarint(std::string_view& bytes, std::uint64_t& value);

}  // namespace ridgeline
