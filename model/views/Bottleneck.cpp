#include <algorithm>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/metrics/KernelFit.h"
#include "model/metrics/Kernels.h"
#include "model/metrics/Matmuls.h"
#include "model/metrics/RoofFit.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

constexpr std::array<const char*, kPipeCount> kPipeNames{
    lit("cube pipe"), lit("vector pipe"), lit("scalar pipe"), lit("MTE1"),
    lit("MTE2"),      lit("MTE3"),        "fixpipe"};

/// The window's choice, or the longest of that name. By default, the longest whose costs are known.
const OpTotal* chooseOp(const Query& query, const std::vector<OpTotal>& totals) {
    if (!query.options.opId && !query.options.op.empty())
        return &totalNamed(query.trace, totals, query.options.op);
    const auto isCosted = [&](const OpTotal& total) {
        return total.flops && total.bytes && belongsOnRoofline(query.trace.ops[total.op]);
    };
    const bool hasCosts = std::ranges::any_of(totals, isCosted);
    const auto found = std::ranges::find_if(totals, [&](const OpTotal& total) {
        return query.options.opId ? total.op == query.options.opId : isCosted(total) || !hasCosts;
    });
    return found == totals.end() ? nullptr : &*found;
}

std::optional<double> blocksIn(std::string_view grid) {
    double blocks = 1;
    for (const std::string_view size : split(grid, ','))
        blocks *= static_cast<double>(parseInteger(trimmed(size)).value_or(0));
    return !grid.empty() && blocks > 0 ? std::optional(blocks) : std::nullopt;
}

Message describeLaunch(const Kernel& kernel) {
    std::vector<Message> facts;
    const auto add = [&](std::optional<double> value, Unit unit, const char* what) {
        if (value) facts.push_back(compose("{0} {1}", what, formatQuantity(*value, unit)));
    };
    if (!kernel.block.empty()) facts.push_back(msg("grid ({0}) of blocks ({1})", kernel.grid, kernel.block));
    add(kernel.registers, Unit::Count, lit("registers"));
    add(kernel.sharedBytes, Unit::Bytes, lit("shared memory"));
    add(kernel.occupancyPercent, Unit::Percent, lit("occupancy"));
    add(kernel.achievedOccupancyPercent, Unit::Percent, lit("achieved"));
    add(kernel.waves, Unit::Number, lit("waves as counted"));
    add(kernel.tensorPercent, Unit::Percent, lit("matrix units"));
    for (std::size_t pipe = 0; pipe < kPipeCount; ++pipe)
        add(kernel.pipePercent.at(pipe) > 0 ? kernel.pipePercent.at(pipe) : std::nullopt, Unit::Percent,
            kPipeNames.at(pipe));
    if (kernel.usesTensorCores)
        facts.emplace_back(*kernel.usesTensorCores ? lit("on the matrix units")
                                                   : lit("off the matrix units"));
    return facts.empty()
               ? ""
               : msg("Kernel {0}: {1}.", elideMiddle(shortKernelName(kernel.name), 80), joined(facts));
}

const char* directionFor(std::string_view pattern) {
    constexpr std::array kDirections{
        std::pair(lit("small grid"),
                  lit("Launch more blocks: smaller tiles, or a reduction split among blocks.")),
        std::pair(lit("partial last wave"),
                  lit("Choose a tile size whose blocks fill whole waves, or use a persistent kernel.")),
        std::pair(lit("uncoalesced loads"), lit("Let neighbouring threads load neighbouring addresses, or "
                                                "stage the data through shared memory.")),
        std::pair(lit("sparse stores"), lit("Let neighbouring threads store to neighbouring addresses.")),
        std::pair(lit("memory latency"),
                  lit("Keep more loads in flight: unroll, load wider, or raise the occupancy.")),
        std::pair(lit("no tensor cores"), lit("Move its matmuls onto the tensor cores.")),
        std::pair("atomics", lit("Reduce within a block before the atomics.")),
        std::pair(lit("bank conflicts"), lit("Pad or swizzle the tiles in shared memory.")),
        std::pair("barriers", lit("Synchronise less often, and even out the work between barriers.")),
        std::pair(lit("occupancy gap"), lit("Even out the work among blocks, or launch more of them.")),
        std::pair(lit("register spills"),
                  lit("Use smaller tiles or less unrolling, so that it needs fewer registers.")),
        std::pair(lit("stray FP64"),
                  lit("Look for double constants and functions, and use their float forms.")),
        std::pair("divergence", lit("Let the threads of a warp take the same branches.")),
        std::pair(lit("loads not overlapped"), lit("Load the next tile while computing on this one.")),
        std::pair(lit("memory throughput"),
                  lit("Move fewer bytes: reuse data in shared memory, fuse, or use a narrower type."))};
    const auto* found = std::ranges::find(kDirections, pattern, &std::pair<const char*, const char*>::first);
    return found == kDirections.end() ? "" : found->second;
}

/// A pipe that is nearly always busy is the limit, whatever the roofline says.
Message directionForPipes(const Kernel& kernel) {
    constexpr double kSaturated = 80;
    const auto* busiest = std::ranges::max_element(kernel.pipePercent);
    if (!(*busiest >= kSaturated)) return {};
    const auto pipe = static_cast<Pipe>(busiest - kernel.pipePercent.begin());
    const char* advice =
        lit("Move fewer bytes, in larger aligned blocks: larger tiles, a narrower type, or fusion with a "
            "neighbour.");
    if (pipe == Pipe::Cube || pipe == Pipe::Vector)
        advice = lit("Only less arithmetic, or a narrower type, helps.");
    if (pipe == Pipe::Scalar)
        advice = lit("Move index arithmetic and branches out of its inner loops, or use larger tiles.");
    return msg("Its {0} is busy {1} of the time. {2}", kPipeNames.at(static_cast<std::size_t>(pipe)),
               formatQuantity(busiest->value_or(0), Unit::Percent), advice);
}

class ReportWriter {
public:
    ReportWriter(const Query& query, const OpTotal& total, std::span<const DeviceWindow> windows,
                 Table& table)
        : query_(query),
          total_(total),
          op_(query.trace.ops[total.op]),
          device_(query.trace.devices[windows.front().device]),
          peaks_(query.peaksOf(windows.front().device)),
          fit_(fitToRoof(query.costOf(op_), total, peaks_)),
          kernels_(kernelsByTime(query, total.op, windows)),
          table_(table) {}

    void write(Picoseconds allSelf) {
        const KernelFit execution(meanExecution());
        table_.figures = {{"headline", "", Unit::Text,
                           msg("Bottleneck of {0}", elideMiddle(shortKernelName(op_.name), 100))},
                          {"op", "", Unit::Text, textCell(op_.name)},
                          {"hardware", lit("Hardware"), Unit::Text, hardwareCell(peaks_)}};
        table_.addFigures(fitFigures(execution));
        table_.figures.push_back({"occupancy_pct", lit("Occupancy"), Unit::Percent,
                                  kernels_.empty() ? Cell() : numberCell(kernels_.front()->occupancyPercent),
                                  lit("What its longest kernel's launch allows")});
        addEvidence(execution, allSelf);
        addDirections(execution);
    }

private:
    void add(const char* section, const Message& text) {
        if (!text.empty()) table_.rows.push_back({cellsOf(section, text), subjectOf(total_.op)});
    }
    void addFact(const Message& text) { add(lit("Evidence"), text); }
    void addDirection(const Message& text) { add(lit("Direction"), text); }

    KernelExecution meanExecution() const {
        const auto executions = static_cast<double>(total_.count);
        KernelExecution execution{.seconds = toSeconds(total_.unclipped) / executions};
        if (!belongsOnRoofline(op_)) return execution;
        if (total_.flops) execution.flops = *total_.flops / executions;
        if (total_.bytes) execution.bytes = fit_.traffic[fit_.tightestMemory] / executions;
        execution.peakFlopsPerSecond = fit_.peakFlops;
        if (peaks_.known()) execution.peakBytesPerSecond = peaks_.bytesPerSecond[fit_.tightestMemory];
        if (fit_.tightestMemory == MemoryPath::Hbm)
            execution.copyBytesPerSecond = peaks_.copyRateFor(execution.bytes.value_or(0));
        if (kernels_.empty() || !device_.is(DeviceKind::Gpu)) return execution;
        constexpr double kUsualThreadsPerUnit = 2048;
        const Kernel& kernel = *kernels_.front();
        execution.blocks = blocksIn(kernel.grid);
        execution.computeUnits = peaks_.computeUnits;
        double resident = 1;
        if (kernel.waves > 0 && execution.blocks && execution.computeUnits) {
            resident = *execution.blocks / *execution.computeUnits / *kernel.waves;
        } else if (kernel.occupancyPercent && blocksIn(kernel.block)) {
            resident = *kernel.occupancyPercent / 100 * kUsualThreadsPerUnit / *blocksIn(kernel.block);
        }
        execution.residentBlocks = std::max(1.0, std::round(resident));
        return execution;
    }

    void addEvidence(const KernelExecution& execution, Picoseconds allSelf) {
        const double runs = query_.mean(static_cast<double>(total_.count));
        const Message count = runs == 1 ? lit("1 run") : msg("{0} runs", formatQuantity(runs, Unit::Count));
        const bool hasRange = total_.count > 1 && total_.shortest && total_.longest;
        addFact(msg("It takes {0} of the op time: {1} in {2}.", formatShare(total_.self, allSelf),
                    query_.timeText(total_.self),
                    hasRange ? msg("{0}, of {1} to {2} each", count, formatTime(*total_.shortest),
                                   formatTime(*total_.longest))
                             : count));
        if (execution.flops || execution.bytes) {
            const std::string_view precision = query_.costOf(op_).precision;
            addFact(msg("A run has {0}{1} and {2} of {3} traffic, according to {4}.",
                        execution.flops > 0 ? Message(formatQuantity(*execution.flops, Unit::Flops))
                                            : (execution.flops ? lit("no FLOPs") : lit("unknown FLOPs")),
                        precision.empty() || execution.flops == 0 ? "" : msg(" in {0}", precision),
                        execution.bytes ? Message(formatQuantity(*execution.bytes, Unit::Bytes))
                                        : lit("an unknown amount"),
                        Message::term(memoryPathName(fit_.tightestMemory)), whoCounted(total_.costOrigin)));
        }
        for (const auto& [what, text] : {std::pair(lit("Category"), op_.category),
                                         {lit("Shape"), op_.shape},
                                         {lit("Scope"), op_.scope},
                                         {lit("Source"), op_.source}})
            addFact(text.empty() ? "" : compose("{0}: {1}", what, elideMiddle(text, 160)));
        for (const Kernel* kernel : kernels_ | std::views::take(4)) {
            addFact(describeLaunch(*kernel));
            for (const Diagnosis& each : kernel->diagnoses) {
                if (each.verdict == Diagnosis::Verdict::Found)
                    addFact(msg("Symptom \"{0}\", with {1} confidence: {2}.", Message::term(each.pattern),
                                Message::term(each.confidence), each.evidence));
            }
        }
    }

    void addDirections(const KernelFit& execution) {
        if (!belongsOnRoofline(op_)) {
            addDirection(
                lit("Its time is not spent on FLOPs and bytes of its own. Look at the ops inside a loop, at "
                    "Collectives for communication, and at Overhead for copies."));
            return;
        }
        const std::size_t before = table_.rows.size();
        const std::optional<double> used = execution.utilization;
        const Message padding =
            isMatmul(query_.trace, op_) && !(used > 70) ? badPaddingOf(query_.trace, op_, device_) : "";
        if (!padding.empty())
            addDirection(msg("Its matrix of {0}. Choose sizes that fill the matrix units.", padding));
        if (op_.kind == Kind::DataMovement)
            addDirection(
                lit("It only moves data. The most is won by not needing it: keep one layout and type, or "
                    "fuse it into a neighbour."));
        const Kernel longest = kernels_.empty() ? Kernel() : *kernels_.front();
        for (const Message& advice : longest.advice | std::views::take(3)) addDirection(advice);
        for (const Diagnosis& each : longest.diagnoses) {
            if (each.verdict == Diagnosis::Verdict::Found) addDirection(directionFor(each.pattern));
        }
        addDirection(directionForPipes(longest));
        if (table_.rows.size() > before && !(used >= 90)) return;
        for (const Message& direction : directionsFor(execution)) addDirection(direction);
        if (table_.rows.size() == before)
            addDirection(execution.flops && execution.bytes
                             ? lit("The peak rates for this op are unknown. Choose the hardware, or give a "
                                   "hardware file, to see which limit binds.")
                             : lit("Its FLOPs or bytes are unknown. Give them, in the inspector or a costs "
                                   "file, to see which limit binds."));
    }

    const Query& query_;
    const OpTotal& total_;
    const Op& op_;
    const Device& device_;
    const Peaks& peaks_;
    RoofFit fit_;
    std::vector<const Kernel*> kernels_;
    Table& table_;
};

}  // namespace

Table bottleneckTable(const Query& query) {
    // Without its kernels' launch shapes, the direction could be the opposite.
    if (query.trace.summaries && !query.trace.kernels.empty()) throw NeedsEvents();
    Table table{.columns = {{"section", lit("Section"), Unit::Text},
                            {"text", lit("Text"), Unit::Text, {}, Column::Shown::Always, true}},
                .isProse = true};
    const std::vector<DeviceWindow> windows = query.windows();
    const std::vector<OpTotal> totals = sumOps(query, windows);
    const OpTotal* chosen = chooseOp(query, totals);
    if (chosen == nullptr) return table;
    const std::vector<std::vector<DeviceWindow>> groups = byHardware(query, windows);
    for (const std::vector<DeviceWindow>& alike : groups) {
        const std::vector<OpTotal> own = groups.size() > 1 ? sumOps(query, alike) : totals;
        const auto total = std::ranges::find(own, chosen->op, &OpTotal::op);
        if (total == own.end()) continue;
        ReportWriter(query, *total, alike, table).write(selfTimeOf(totals));
        noteTwoClocks(query.trace, {&*total, 1}, table.notes);
        if (total->count != chosen->count)
            table.addNote("mixed_hardware",
                          msg("The op ran on devices that differ. This is about those like {0}.",
                              query.trace.deviceLabel(alike.front().device)));
        break;
    }
    return table;
}

}  // namespace ridgeline
