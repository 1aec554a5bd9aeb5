#include "model/ingest/json/Variant.h"

#include <bitset>
#include <cstring>

#include "model/base/Decimal.h"

namespace ridgeline::json {

ArgUse useOfArg(std::string_view key) {
    static const absl::flat_hash_map<std::string_view, ArgUse, TextHash> kUses = [] {
        absl::flat_hash_map<std::string_view, ArgUse, TextHash> uses{
            {"correlation", ArgUse::Correlation},
            {"connection_id", ArgUse::Correlation},
            {"External id", ArgUse::Operator},
            {"external id", ArgUse::Operator},
            {"Sequence number", ArgUse::Sequence},
            {"Python id", ArgUse::PythonCall},
            {"Python parent id", ArgUse::PythonCaller},
            // A record of a wait has no operator, and names the call that recorded its event instead.
            {"wait_on_cuda_event_record_corr_id", ArgUse::Operator},
        };
        for (const char* identity :
             {// PyTorch's operators, kernels and collectives
              "Input Dims", "Input dims", "Input type", "Input Strides", "Concrete Inputs", "Call stack",
              "device", "grid", "block", "registers per thread", "shared memory", "est. achieved occupancy %",
              "Collective name", "In msg nelems", "Group size", "dtype", "Process Group Name", "kernel",
              "kernel_backend", "kernel_flop", "kernel_num_gb", "bytes", "direction", "stream",
              "wait_on_stream",
              // Ascend's tasks and collectives
              "Task Type", "count", "data_type", "rank_size"})
            uses[identity] = ArgUse::Identity;
        return uses;
    }();
    // Most arguments are of no use, and their length and first letter show it without a hash.
    const auto signOf = [](std::string_view text) {
        return ((text.size() % 32) * 128) + (text.empty() ? 0 : text.front() & 127);
    };
    static const std::bitset<4096> kSigns = [&] {
        std::bitset<4096> signs;
        for (const auto& [name, use] : kUses) signs.set(signOf(name));
        return signs;
    }();
    if (!kSigns[signOf(key)]) return ArgUse::Ignored;
    const auto found = kUses.find(key);
    return found == kUses.end() ? ArgUse::Ignored : found->second;
}

std::optional<double> Variant::number(std::string_view key) const {
    return parseReal((*this)[key]);
}

void Variant::append(std::string& encoded, std::string_view text) {
    const auto size = static_cast<std::uint32_t>(text.size());
    encoded.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
}

TypeId Variants::add(std::string_view encoded) {
    const TypeId id = encoded_.of(encoded);
    if (encoded_.texts().size() == variants_.size()) return id;
    std::string_view rest = encoded_.texts().back();
    const auto take = [&rest] {
        std::uint32_t size = 0;
        std::memcpy(&size, rest.data(), sizeof size);
        const std::string_view text = rest.substr(sizeof size, size);
        rest.remove_prefix(sizeof size + size);
        return text;
    };
    Variant variant{take(), take()};
    while (!rest.empty()) variant.args.push_back({take(), take()});
    return variants_.add(std::move(variant));
}

}  // namespace ridgeline::json
