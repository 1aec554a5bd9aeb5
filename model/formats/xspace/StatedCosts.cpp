#include "model/formats/xspace/StatedCosts.h"

#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>

#include <algorithm>

#include "model/base/Text.h"
#include "model/hardware/Hardware.h"

namespace ridgeline::xspace {
namespace {

void addAccess(protozero::pbf_reader access, PerMemoryPath& traffic) {
    std::uint64_t operation = 0;
    std::uint64_t memory = 0;
    std::uint64_t bytes = 0;
    while (access.next()) {
        switch (access.tag_and_type()) {
            case varintField(1): operation = access.get_uint64(); break;
            case varintField(2): memory = access.get_uint64(); break;
            case varintField(3): bytes = access.get_uint64(); break;
            default: access.skip();
        }
    }
    const bool isWrite = operation == 2;
    const auto amount = static_cast<double>(bytes);
    if (memory == 1) traffic[MemoryPath::Hbm] += amount;
    if (memory == 2) traffic[isWrite ? MemoryPath::CmemWrite : MemoryPath::CmemRead] += amount;
    if (memory == 3) traffic[isWrite ? MemoryPath::VmemWrite : MemoryPath::VmemRead] += amount;
}

DeviceFacts deviceFacts(const StatList& stats) {
    const auto number = [&](std::string_view name) { return stats.number(name).value_or(0); };
    return {.name = toValidUtf8(
                stats.text(stats.has("gpu_device_name") ? "gpu_device_name" : "device_type_string")),
            .isAmd = stats.text("device_vendor") == "AMD",
            .capability = fmt::format("{}.{}", number("compute_cap_major"), number("compute_cap_minor")),
            .cores = number("core_count"),
            .clockHz = number("clock_rate") * 1e3,
            .memoryBytesPerSecond = number("memory_bandwidth"),
            .memoryBytes = number("memory_size")};
}

}  // namespace

PerMemoryPath decodeTraffic(std::string_view encoded) {
    PerMemoryPath traffic;
    try {
        for (protozero::pbf_reader reader(encoded.data(), encoded.size());
             reader.next(1, protozero::pbf_wire_type::length_delimited);) {
            addAccess(reader.get_message(), traffic);
        }
    } catch (const protozero::exception&) {
        return {};
    }
    return traffic;
}

std::string encodeTraffic(const PerMemoryPath& traffic) {
    std::string encoded;
    protozero::pbf_writer accesses(encoded);
    for (const auto& [path, operation, memory] :
         {std::tuple(MemoryPath::Hbm, 1, 1), {MemoryPath::VmemRead, 1, 3}, {MemoryPath::VmemWrite, 2, 3}}) {
        if (traffic[path] < 1 || traffic[path] > 1e18) continue;
        protozero::pbf_writer access(accesses, 1);
        access.add_int64(1, operation);
        access.add_int64(2, memory);
        access.add_int64(3, std::llround(traffic[path]));
    }
    return encoded;
}

Cost statedCost(const StatList& stats) {
    // The compiler cannot see into a custom call, and reports 0 or -1 for one.
    const bool isOpaque = stats.text("hlo_category") == "custom-call";
    // No fusion that takes time does nothing at all.
    if (stats.text("hlo_category").ends_with("fusion") && stats.number("flops") == 0 &&
        stats.number("bytes_accessed") == 0)
        return {};
    const auto amount = [&](std::string_view name) {
        const std::optional<double> value = stats.number(name);
        return value && (*value > 0 || (*value == 0 && !isOpaque)) ? value : std::nullopt;
    };
    return {amount("flops"), amount("bytes_accessed"), decodeTraffic(stats.text(kTrafficStat))};
}

Peaks devicePeaks(const StatList& stats) {
    const DeviceFacts facts = deviceFacts(stats);
    Peaks peaks{.name = facts.name};
    if (const double teraflops = stats.number("peak_teraflops_per_second").value_or(0); teraflops > 0) {
        peaks.flopsPerSecond = teraflops * 1e12;
    }
    const auto read = [&](MemoryPath path, std::string_view stat) {
        peaks.bytesPerSecond[path] = std::max(0.0, stats.number(stat).value_or(0)) * 1e9;
    };
    read(MemoryPath::Hbm, "peak_hbm_bw_gigabytes_per_second");
    read(MemoryPath::VmemRead, "peak_vmem_rd_bw_gigabytes_per_second");
    read(MemoryPath::VmemWrite, "peak_vmem_wr_bw_gigabytes_per_second");
    read(MemoryPath::CmemRead, "peak_cmem_rd_bw_gigabytes_per_second");
    read(MemoryPath::CmemWrite, "peak_cmem_wr_bw_gigabytes_per_second");
    const Peaks listed = peaksFor(facts);
    peaks.linkBytesPerSecond = listed.linkBytesPerSecond;
    peaks.devicesPerChip = listed.devicesPerChip;
    for (const auto& [precision, rate] : listed.narrowFlops)
        peaks.narrowFlops[precision] = rate * peaks.flopsPerSecond.value_or(0) / *listed.flopsPerSecond;
    return peaks.known() ? peaks : listed;
}

}  // namespace ridgeline::xspace
