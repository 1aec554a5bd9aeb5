#include "model/ingest/Fields.h"

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <cstring>

namespace ridgeline {

Fields::Fields(std::string_view message) {
    try {
        protozero::pbf_reader reader(message.data(), message.size());
        for (const char* start = message.data(); reader.next(); start = reader.data().data()) {
            Field field{.number = reader.tag()};
            switch (reader.wire_type()) {
                case protozero::pbf_wire_type::varint: field.value = reader.get_uint64(); break;
                case protozero::pbf_wire_type::fixed64: field.value = reader.get_fixed64(); break;
                case protozero::pbf_wire_type::fixed32: field.value = reader.get_fixed32(); break;
                default:
                    const protozero::data_view view = reader.get_view();
                    field.isBytes = true;
                    field.bytes = {view.data(), view.size()};
            }
            field.whole = {start, reader.data().data()};
            fields_.push_back(field);
        }
    } catch (const protozero::exception&) {
        isWhole_ = false;
    }
}

const Fields::Field* Fields::find(std::uint32_t number) const {
    const auto found = std::find_if(fields_.rbegin(), fields_.rend(),
                                    [number](const Field& field) { return field.number == number; });
    return found == fields_.rend() ? nullptr : &*found;
}

std::vector<Fields> Fields::messages(std::uint32_t number) const {
    std::vector<Fields> found;
    for (const Field& field : fields_) {
        if (field.number == number) found.emplace_back(field.bytes);
    }
    return found;
}

std::vector<std::uint64_t> Fields::numbers(std::uint32_t number, bool areFixed) const {
    std::vector<std::uint64_t> found;
    for (const Field& field : fields_) {
        if (field.number != number) continue;
        if (!field.isBytes) found.push_back(field.value);
        std::string_view packed = field.bytes;
        std::uint64_t value = 0;
        for (; areFixed && packed.size() >= sizeof value; packed.remove_prefix(sizeof value))
            std::memcpy(&found.emplace_back(), packed.data(), sizeof value);
        while (!areFixed && takeVarint(packed, value)) found.push_back(value);
    }
    return found;
}

bool takeVarint(std::string_view& bytes, std::uint64_t& value) {
    if (bytes.empty()) return false;
    try {
        const char* at = bytes.data();
        value = protozero::decode_varint(&at, bytes.data() + bytes.size());
        bytes.remove_prefix(static_cast<std::size_t>(at - bytes.data()));
        return true;
    } catch (const protozero::exception&) {
        return false;
    }
}

}  // namespace ridgeline
