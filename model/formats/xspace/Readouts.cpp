#include "model/formats/xspace/Readouts.h"

#include <map>

#include "model/base/Text.h"
#include "model/formats/xspace/Record.h"

// The formulas are XProf's, as docs/tpu.md lists them. A counter's id is its register's address, and its name
// may be anything.

namespace ridgeline::xspace {
namespace {

/// `count` registers at even steps.
struct Registers {
    std::int64_t first = 0;
    std::int64_t count = 1;
    std::int64_t step = 8;
};

struct Chip {
    std::string_view model;
    Registers dies;         ///< what each adds to the addresses
    std::int64_t core = 0;  ///< the block of its counters
    std::int64_t clock = 0;
    std::int64_t skippedClocks = 0;
    std::int64_t matrixBusy = 0;  ///< within the core: the cycles with one unit busy, and after it with two
    std::int64_t crossLaneBusy = 0;
    Registers channels;
    double beatsPerCycle = 0;  ///< of 32 bytes, at HBM's peak
    Registers sparseClocks;
    Registers tiles;  ///< of the first SparseCore
};

constexpr double kGiB = 1 << 30;
constexpr std::array kChips{Chip{.model = "TPU v6 Lite",
                                 .core = 0xc2290000,
                                 .clock = 0xc2290008,
                                 .matrixBusy = 0x210,
                                 .crossLaneBusy = 0x298,
                                 .channels = {0xb4014018, 32, 0x200000},
                                 .beatsPerCycle = 1525.5 * kGiB / 32 / 1.75e9,
                                 .sparseClocks = {0xd0080008, 2, 0x2a00000},
                                 .tiles = {0xd00803c0, 16, 0x200000}},
                            Chip{.model = "TPU v7x",
                                 .dies = {0, 2, 0x20000000},
                                 .core = 0xa668a000,
                                 .clock = 0xa9b94008,
                                 .skippedClocks = 0xa9b94010,
                                 .matrixBusy = 0x1d0,
                                 .crossLaneBusy = 0x258,
                                 .channels = {0xa1461418, 64, 0x20000},
                                 .beatsPerCycle = 3433 * kGiB / 32 / 1.9e9,
                                 .sparseClocks = {0xa6726008, 2, 0x1a00000},
                                 .tiles = {0xa7724010, 16, 0x80000}}};

using Values = std::map<std::int64_t, double>;

/// Work over what was possible, summed over readouts and dies.
struct Ratio {
    void add(std::optional<double> work, std::optional<double> cycles, double perCycle) {
        if (!work || !(cycles > 0)) return;
        done += *work;
        possible += *cycles * perCycle;
    }

    double done = 0;
    double possible = 0;
};
using Ratios = std::array<Ratio, kUnitShares.size()>;

void addDie(const Chip& chip, const Values& values, std::int64_t die, Ratios& ratios) {
    const auto of = [&](auto share) -> Ratio& {
        return ratios.at(std::ranges::find(kUnitShares, share) - kUnitShares.begin());
    };
    // None if any is missing, unless some will do.
    const auto sum = [&](Registers registers, bool needsAll = true) -> std::optional<double> {
        std::optional<double> all;
        for (std::int64_t each = 0; each < registers.count; ++each) {
            const auto found = values.find(die + registers.first + (each * registers.step));
            if (found == values.end() && needsAll) return std::nullopt;
            if (found != values.end()) all = all.value_or(0) + found->second;
        }
        return all;
    };
    const std::optional<double> clock = sum({chip.clock});
    for (const auto& [share, busy] :
         {std::pair(&UnitUse::matrix, chip.matrixBusy), {&UnitUse::crossLane, chip.crossLaneBusy}}) {
        if (const std::optional<double> any = sum({chip.core + busy, 2}))
            of(share).add(*any + sum({chip.core + busy + 8}).value_or(0), clock, 2);
    }
    of(&UnitUse::vector).add(sum({chip.core + 0x100, 4}), clock, 4);
    of(&UnitUse::scalar).add(sum({chip.core + 0x58, 2}), clock, 2);
    of(&UnitUse::loads).add(sum({chip.core + 0x130, 2}), clock, 2);
    of(&UnitUse::stores).add(sum({chip.core + 0x120}), clock, 1);
    if (chip.skippedClocks != 0) of(&UnitUse::skippedClocks).add(sum({chip.skippedClocks}), clock, 1);
    // A channel has writes, partial writes and reads, for each of its halves.
    std::optional<double> beats;
    for (std::int64_t channel = 0; channel < chip.channels.count; ++channel) {
        if (const std::optional<double> own =
                sum({chip.channels.first + (channel * chip.channels.step), 6}, false))
            beats = beats.value_or(0) + *own;
    }
    of(&UnitUse::hbm).add(beats, sum({chip.core + 8}), chip.beatsPerCycle);
    for (std::int64_t core = 0; core < chip.sparseClocks.count; ++core) {
        const std::int64_t offset = core * chip.sparseClocks.step;
        of(&UnitUse::sparseCore)
            .add(sum({chip.tiles.first + offset, chip.tiles.count, chip.tiles.step}),
                 sum({chip.sparseClocks.first + offset}), static_cast<double>(chip.tiles.count));
    }
}

}  // namespace

void takeReadouts(const PlaneImport& import, Device& device) {
    constexpr std::string_view kValue = "counter_value";
    if (!import.plane.statTable.has(kValue)) return;
    const auto* chip =
        std::ranges::find_if(kChips, [&](const Chip& each) { return device.model.starts_with(each.model); });
    std::map<std::pair<std::int64_t, std::string_view>, std::size_t> places;
    Ratios ratios;
    for (DecodedLine& line : import.lines) {
        if (line.name == kCountersLine || line.prototypes.size() == 0 ||
            !Record(import.plane, line.prototypes[TypeId{}]).stats().has(kValue))
            continue;
        // A line such as counters_flash is of one kernel, and so says nothing about the whole capture.
        const bool isOfAll =
            !line.name.starts_with("counters_") || withoutTrailingDigits(line.name) == "counters_";
        Values values;
        for (const Prototype prototype : line.prototypes.all()) {
            const Record counter(import.plane, prototype);
            const std::optional<double> value = counter.stats().number(kValue);
            if (!(value >= 0)) continue;
            const std::int64_t id = counter.stats().integer("performance_counter_id").value_or(0);
            const std::string_view name = import.trace.strings.intern(
                isOfAll ? std::string(counter.displayName())
                        : fmt::format("{} ({})", counter.displayName(), line.name));
            const auto [place, isNew] = places.try_emplace({id, name}, device.readouts.size());
            Readout& own = isNew ? device.readouts.emplace_back(Readout{name, 0, *value, *value})
                                 : device.readouts[place->second];
            own = {name, own.samples + 1, std::min(own.least, *value), std::max(own.most, *value),
                   own.total + *value};
            if (isOfAll) values[id] = *value;
        }
        for (std::int64_t die = 0; chip != kChips.end() && die < chip->dies.count; ++die)
            addDie(*chip, values, die * chip->dies.step, ratios);
        line.isReadout = true;
    }
    for (std::size_t unit = 0; unit < ratios.size(); ++unit) {
        // Well over 100%, a counter does not mean what the formula takes it to.
        if (const auto [done, possible] = ratios.at(unit); done <= 1.01 * possible)
            device.measured.*kUnitShares.at(unit) = percentOf(done, possible);
    }
}

}  // namespace ridgeline::xspace
