#include "model/formats/nsys/Nccl.h"

#include <nlohmann/json.hpp>

#include <cstring>

#include "model/base/Text.h"
#include "model/ml/Semantics.h"

namespace ridgeline::nsys {
namespace {

constexpr std::string_view kCommunicator = "NCCL communicator ID";

std::int64_t valueOf(const NcclCall& call, std::string_view key) {
    const auto found = call.payload.find(key);
    return found == call.payload.end() ? 0 : found->second;
}

std::int64_t numberAt(std::string_view bytes, std::uint64_t offset, std::size_t width) {
    std::int64_t value = 0;
    if (offset <= bytes.size() && width <= bytes.size() - offset)
        std::memcpy(&value, bytes.data() + offset, width);
    return value;
}

/// One kernel serves all the calls of a group.
void describe(std::span<const NcclCall* const> members, const std::map<std::int64_t, std::int64_t>& sizes,
              NcclCall& launcher) {
    const NcclCall& first = *members.front();
    const auto isPaired = [](const NcclCall* call) { return isWordIn(call->name, "ncclSend ncclRecv"); };
    const bool arePaired = std::ranges::all_of(members, isPaired);
    const bool sends = std::ranges::count(members, "ncclSend", &NcclCall::name) > 0;
    const auto size = sizes.find(valueOf(first, kCommunicator));
    const std::int64_t ranks = size == sizes.end() ? 0 : size->second;
    double bytes = 0;
    for (const NcclCall* call : members) {
        if ((!arePaired && call->name != first.name) ||
            valueOf(*call, kCommunicator) != valueOf(first, kCommunicator))
            return;
        if (!sends || call->name == "ncclSend")
            bytes += static_cast<double>(valueOf(*call, "Message size [bytes]"));
    }
    // These give one rank's share of their input.
    if (isWordIn(first.name, "ncclReduceScatter ncclAlltoAll")) bytes *= static_cast<double>(ranks);
    if (arePaired && bytes <= 0) return;
    // What sends and receives amount to, only the framework's range around them tells.
    launcher.described = {{"Collective name", arePaired ? "paired" : first.name}};
    if (bytes > 0)
        launcher.described.insert(launcher.described.end(),
                                  {{"In msg nelems", fmt::to_string(bytes)}, {"dtype", "Byte"}});
    if (ranks > 0) launcher.described.emplace_back("Group size", std::to_string(ranks));
    if (const auto id = static_cast<std::uint64_t>(valueOf(first, kCommunicator)); id != 0)
        launcher.described.emplace_back("Process Group Name", fmt::format("{:x}", id));
}

}  // namespace

Payloads::Payloads(Database& database) {
    database.forEachRow("NVTX_PAYLOAD_SCHEMAS", "schemaId payloadSize",
                        [this](const Database::Row& row) { schemas_[row[0]].size = row[1]; });
    database.forEachRow(
        "NVTX_PAYLOAD_SCHEMA_ENTRIES", "schemaId name offset type", [this](const Database::Row& row) {
            if (row[3] == 5 || row[3] == 18 || row[3] == 22)
                schemas_[row[0]].entries[std::string(row.text(1))] = {row[2], row[3] == 5 ? 4 : 8};
        });
}

std::map<std::string, std::int64_t, std::less<>> Payloads::valuesIn(std::string_view blob,
                                                                    std::string_view json) const {
    constexpr std::size_t kHeader = 32;  // the domain, the schema, the size and one more
    std::map<std::string, std::int64_t, std::less<>> values;
    if (const nlohmann::json members = nlohmann::json::parse(json, nullptr, false); members.is_object()) {
        for (const auto& [name, value] : members.items()) {
            if (value.is_number_integer()) values[name] = value.get<std::int64_t>();
        }
    }
    const auto schema = schemas_.find(numberAt(blob, 8, 8));
    if (blob.size() < kHeader || schema == schemas_.end() ||
        std::cmp_not_equal(numberAt(blob, 16, 8), schema->second.size) ||
        blob.size() - kHeader < schema->second.size)
        return values;
    for (const auto& [name, place] : schema->second.entries)
        values[name] = numberAt(blob.substr(kHeader), place.first, place.second);
    return values;
}

std::map<std::int64_t, Rank> describeCollectives(std::vector<NcclCall>& calls) {
    std::ranges::sort(calls, {}, [](const NcclCall& call) {
        return std::tuple(call.thread, call.range.start, call.location);
    });
    std::map<std::int64_t, std::int64_t> sizes;
    std::map<std::int64_t, Rank> ranks;
    for (const NcclCall& call : calls) {
        const std::int64_t size = valueOf(call, "No. of ranks");
        if (size <= 0) continue;
        if (valueOf(call, kCommunicator) != 0) sizes[valueOf(call, kCommunicator)] = size;
        if (Rank& rank = ranks[processOf(call.thread)]; size > rank.of) rank = {valueOf(call, "Rank"), size};
    }
    std::vector<const NcclCall*> group;
    int depth = 0;
    std::int64_t thread = 0;
    for (NcclCall& call : calls) {
        if (std::exchange(thread, call.thread) != call.thread) {
            group.clear();
            depth = 0;
        }
        if (call.name == "ncclGroupStart") ++depth;
        if (call.name == "ncclGroupEnd") depth = std::max(0, depth - 1);
        if (collectiveNamedIn(call.name) != Collective::Other || isWordIn(call.name, "ncclReduce ncclBcast"))
            group.push_back(&call);
        if (depth == 0 && !group.empty()) describe(std::exchange(group, {}), sizes, call);
    }
    return ranks;
}

}  // namespace ridgeline::nsys
