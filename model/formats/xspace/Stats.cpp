#include "model/formats/xspace/Stats.h"

#include <algorithm>
#include <cmath>

#include "model/base/Text.h"

namespace ridgeline::xspace {
namespace {

StatUse useOf(std::string_view name) {
    if (name.starts_with("level ") ||
        isWordIn(name,
                 "hlo_op hlo_module program_id tf_op name device_ordinal flops bytes_accessed allocator_name "
                 "index_on_host step_num cuda_graph_id cuda_graph_node_id kernel_details "
                 "theoretical_occupancy_pct performance_counter_id"))
        return StatUse::Identity;
    if (isWordIn(name,
                 "_r memcpy_details Memset_details memalloc_details MemFree_details MemoryResidency_details "
                 "correlation_id cuda_graph_exec_id"))
        return StatUse::Presence;
    static const absl::flat_hash_map<std::string_view, StatUse> kUses{
        {kClockStat, StatUse::Clock},
        {"device_duration_ps", StatUse::DeviceDuration},
        {"_p", StatUse::Producer},
        {"_c", StatUse::Consumer},
        {"scope_range_id", StatUse::RunInstance},
        {"bytes_allocated", StatUse::BytesInUse},
        {"bytes_reserved", StatUse::BytesInUse},
    };
    const auto found = kUses.find(name);
    return found == kUses.end() ? StatUse::Ignored : found->second;
}

}  // namespace

std::uint64_t findStatId(std::string_view stat) {
    protozero::pbf_reader fields(stat.data(), stat.size());
    return fields.next(1, protozero::pbf_wire_type::varint) ? fields.get_uint64() : 0;
}

void StatTable::add(std::uint64_t id, std::string name) {
    StatRole role{useOf(name)};
    if (const auto* link = std::ranges::find(kLinkStats, name); link != kLinkStats.end())
        role.link = static_cast<LinkStat>(link - kLinkStats.begin());
    if (id >= 1 << 14) {
        others_[id] = {std::move(name), role};
        return;
    }
    lowRoles_.resize(std::max<std::size_t>(lowRoles_.size(), id + 1));
    lowNames_.resize(lowRoles_.size());
    lowRoles_[id] = role;
    lowNames_[id] = std::move(name);
}

const StatRole& StatTable::findRole(std::uint64_t id) const {
    static constexpr StatRole kNone;
    const auto found = others_.find(id);
    return found == others_.end() ? kNone : found->second.role;
}

std::string_view StatTable::name(std::uint64_t id) const {
    if (id < lowNames_.size()) return lowNames_[id];
    const auto found = others_.find(id);
    return found == others_.end() ? std::string_view() : found->second.name;
}

bool StatTable::has(std::string_view name) const {
    return std::ranges::find(lowNames_, name) != lowNames_.end() ||
           std::ranges::any_of(others_, [&](const auto& entry) { return entry.second.name == name; });
}

std::optional<std::int64_t> Stat::integer() const {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole;
    if (const auto* whole = std::get_if<std::uint64_t>(&value)) return static_cast<std::int64_t>(*whole);
    if (const auto* text = std::get_if<std::string_view>(&value)) return parseInteger(*text);
    if (const auto* real = std::get_if<double>(&value); real != nullptr && std::abs(*real) < 9e18) {
        return static_cast<std::int64_t>(*real);
    }
    return std::nullopt;
}

std::optional<double> Stat::number() const {
    if (const auto* real = std::get_if<double>(&value))
        return std::isfinite(*real) ? std::optional(*real) : std::nullopt;
    const std::optional<std::int64_t> whole = integer();
    return whole ? std::optional(static_cast<double>(*whole)) : std::nullopt;
}

std::string_view Stat::bytes() const {
    if (const auto* text = std::get_if<std::string_view>(&value)) return *text;
    if (const auto* blob = std::get_if<Blob>(&value)) return blob->bytes;
    return {};
}

Stat decodeStat(std::string_view encoded, const StatTable& table) {
    Stat stat;
    std::uint64_t id = 0;
    for (protozero::pbf_reader reader(encoded.data(), encoded.size()); reader.next();) {
        switch (reader.tag_and_type()) {
            case varintField(1): id = reader.get_uint64(); break;
            case protozero::tag_and_type(2, protozero::pbf_wire_type::fixed64):
                stat.value = reader.get_double();
                break;
            case varintField(3): stat.value = reader.get_uint64(); break;
            case varintField(4): stat.value = reader.get_int64(); break;
            case bytesField(5): stat.value = readBytes(reader); break;
            case bytesField(6): stat.value = Blob{readBytes(reader)}; break;
            case varintField(7): stat.value = table.name(reader.get_uint64()); break;
            default: reader.skip();
        }
    }
    stat.name = table.name(id);
    return stat;
}

void StatList::set(const Stat& stat) {
    const Stat* earlier = find(stat.name);
    if (earlier == nullptr) {
        stats_.push_back(stat);
    } else {
        stats_[static_cast<std::size_t>(earlier - stats_.data())] = stat;
    }
}

const Stat* StatList::find(std::string_view name) const {
    for (const Stat& stat : all()) {
        // The first letter spares most calls of memcmp.
        if (stat.name.size() == name.size() && (name.empty() || stat.name.front() == name.front()) &&
            stat.name == name)
            return &stat;
    }
    return nullptr;
}

}  // namespace ridgeline::xspace
