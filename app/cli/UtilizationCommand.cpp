#include <fmt/ranges.h>

#include "app/cli/Command.h"
#include "model/base/Error.h"
#include "model/base/Expression.h"
#include "model/base/Text.h"
#include "model/hardware/Hardware.h"
#include "model/metrics/KernelFit.h"
#include "model/session/UserFiles.h"
#include "model/views/Views.h"

namespace ridgeline {
namespace {

Table hardwareTable() {
    Table table{.view = "hardware",
                .columns = {{"id", "Id", Unit::Text},
                            {"name", "Name", Unit::Text},
                            {"peak_flops_per_s", "Compute peak", Unit::FlopsPerSecond},
                            {"peak_bytes_per_s", "Memory peak", Unit::BytesPerSecond},
                            {"compute_units", "Multiprocessors", Unit::Count},
                            {"dtypes", "Types", Unit::Text}}};
    for (const Peaks& peaks : knownHardware())
        table.rows.push_back(
            {cellsOf(peaks.id, peaks.name, numberCell(peaks.flopsPerSecond),
                     peaks.bytesPerSecond[MemoryPath::Hbm], numberCell(peaks.computeUnits),
                     textCell(fmt::format("{}", fmt::join(std::views::keys(peaks.flopsByPrecision), " "))))});
    return table;
}

std::string precisionNamed(const std::string& dtype) {
    std::string name = precisionOfType(dtype);
    if (std::ranges::find(kPrecisions, name) == kPrecisions.end())
        throw UsageError(
            fmt::format("--dtype: \"{}\" is not one of {}", dtype, fmt::join(kPrecisions, ", ")));
    return name;
}

struct UtilizationArguments {
    std::string hardware;
    std::string dtype;
    std::string flops;
    std::string bytes;
    std::vector<std::string> definitions;
    std::optional<double> milliseconds;
    std::optional<double> blocks;
    std::optional<double> units;
    std::optional<double> copyTerabytes;
    std::optional<double> peakTeraflops;
    std::optional<double> peakTerabytes;
    std::optional<double> failUnder;
    bool lists = false;
    OutputFlags output;

    static double valueOf(std::string_view flag, std::string_view expression, const Variables& variables) {
        try {
            return evaluate(expression, variables);
        } catch (const ExpressionError& error) {
            throw UsageError(fmt::format("{}: {}", flag, error.what()));
        }
    }

    /// With a grid, the expression is one block's.
    std::optional<double> amountOf(std::string_view flag, const std::string& expression) const {
        Variables variables;
        for (const std::string& definition : definitions) {
            const std::size_t sign = definition.find('=');
            if (sign == std::string::npos)
                throw UsageError(fmt::format("--var: give NAME=VALUE, not \"{}\"", definition));
            variables[std::string(trimmed(std::string_view(definition).substr(0, sign)))] =
                valueOf("--var", definition.substr(sign + 1), variables);
        }
        if (expression.empty()) return std::nullopt;
        const double amount = valueOf(flag, expression, variables);
        if (amount < 0) throw UsageError(fmt::format("{}: the result is negative", flag));
        return amount * blocks.value_or(1);
    }

    /// Hardware that the table lacks is only a name, if the flags give its peaks.
    Peaks peaks() const {
        const bool isOnlyName =
            peakTeraflops && !hardwareWithId(hardware) && hardware.find_first_of("./") == std::string::npos;
        if (hardware.empty() && !peakTeraflops)
            throw UsageError("give --hardware, or --peak-tflops and --peak-bandwidth-tb-s");
        return isOnlyName ? Peaks{.name = hardware} : chooseHardware(hardware);
    }

    KernelExecution kernelExecution(const Peaks& limits) const {
        if (flops.empty() || !milliseconds || (dtype.empty() && !peakTeraflops))
            throw UsageError("give --dtype, --flops and --time-ms, and --bytes if you know them");
        KernelExecution run{*milliseconds / 1e3, amountOf("--flops", flops), amountOf("--bytes", bytes)};
        run.peakFlopsPerSecond =
            peakTeraflops ? *peakTeraflops * 1e12 : limits.flopsFor(precisionNamed(dtype));
        if (!run.peakFlopsPerSecond)
            throw UsageError(
                fmt::format("{} has no known rate for {}; give --peak-tflops", limits.name, dtype));
        if (peakTerabytes || limits.known())
            run.peakBytesPerSecond =
                peakTerabytes ? *peakTerabytes * 1e12 : limits.bytesPerSecond[MemoryPath::Hbm];
        if (run.bytes && !run.peakBytesPerSecond) throw UsageError("give --peak-bandwidth-tb-s too");
        run.copyBytesPerSecond =
            copyTerabytes ? *copyTerabytes * 1e12 : limits.copyRateFor(run.bytes.value_or(0));
        run.blocks = blocks;
        run.computeUnits = units ? units : limits.computeUnits;
        return run;
    }

    ExitStatus run() const {
        if (lists) {
            output.write(hardwareTable());
            return ExitStatus::Done;
        }
        const Peaks limits = peaks();
        auto [table, fit] = utilizationTable(kernelExecution(limits), limits.name);
        if (limits.known() && limits.flopsByPrecision.empty() && !peakTeraflops &&
            precisionNamed(dtype) != "bf16" && !limits.narrowFlops.contains(precisionNamed(dtype)))
            table.notes.push_back(
                Note("one_rate", compose("{0} has no rate of its own for {1}, so its headline rate is used. "
                                         "Give --peak-tflops for another.",
                                         limits.name, dtype)));
        output.write(table);
        if (failUnder && hasNote(table.notes, "over_roof"))
            throw std::runtime_error(
                "a rate is above its peak, so the figures are wrong and --fail-under cannot be checked");
        return fit.utilization.value_or(0) < failUnder ? ExitStatus::Regressed : ExitStatus::Done;
    }
};

}  // namespace

Command defineUtilization(const Flags& flags) {
    const auto arguments = std::make_shared<UtilizationArguments>();
    flags.add("--hardware,--gpu", "NAME|FILE", arguments->hardware, "An id such as h100, or a hardware file");
    flags.add("--dtype", "TYPE", arguments->dtype, "The type whose peak applies, such as bf16");
    flags.add("--flops,--flops-expr", "EXPR", arguments->flops, "The kernel's FLOPs, such as 2*M*N*K");
    flags.add("--bytes,--bytes-expr", "EXPR", arguments->bytes, "The bytes that it reads and writes");
    flags.addRepeated("--var", "NAME=EXPR", arguments->definitions,
                      "A variable for the expressions; may be repeated");
    flags.addPositiveNumber("--time-ms", arguments->milliseconds, "The time of one run");
    flags.addPositiveNumber("--grid-blocks", arguments->blocks,
                            "Its blocks. The FLOPs and bytes are then those of one block");
    flags.addPositiveNumber("--num-units", arguments->units, "The device's multiprocessors");
    flags.addPositiveNumber("--measured-bandwidth-tb-s", arguments->copyTerabytes,
                            "The rate of a plain copy of the same size, reads and writes together");
    flags.addPositiveNumber("--peak-tflops", arguments->peakTeraflops, "Use this compute peak");
    flags.addPositiveNumber("--peak-bandwidth-tb-s", arguments->peakTerabytes, "Use this memory peak");
    flags.addPositiveNumber("--fail-under", arguments->failUnder,
                            "Exit with 3 if the utilisation is under this percentage");
    flags.addSwitch("--list-hardware,--list-gpus", arguments->lists, "List the built-in hardware");
    addOutputFlags(flags, arguments->output);
    return [arguments] { return arguments->run(); };
}

}  // namespace ridgeline
