#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/metrics/EventList.h"
#include "model/metrics/MemoryPeaks.h"
#include "model/metrics/Needs.h"
#include "model/store/Allocators.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

using AllocatorChange = Allocator::Change;

struct Block {
    const AllocatorChange* given = nullptr;
    std::optional<Picoseconds> freed;
    std::string during;
};

/// A block ends at the next event at its address.
std::vector<Block> blocksAliveAt(const Allocator& allocator, std::size_t peak) {
    std::map<std::int64_t, Block> alive;
    for (const AllocatorChange& change : std::span(allocator.changes).first(peak + 1)) {
        alive.erase(change.address);
        if (!change.frees) alive[change.address] = {&change};
    }
    for (const AllocatorChange& change : std::span(allocator.changes).subspan(peak + 1)) {
        const auto block = alive.find(change.address);
        if (block != alive.end() && !block->second.freed) block->second.freed = change.time;
    }
    const auto blocks = std::views::values(alive);
    return {blocks.begin(), blocks.end()};
}

/// By the two innermost calls on the thread, the inner of which often only allocates.
void nameCallers(const Query& query, std::vector<Block>& blocks) {
    std::ranges::sort(blocks, {}, [](const Block& block) { return block.given->event; });
    std::vector<EventIndex> open;
    EventRef reached;
    for (Block& block : blocks) {
        const EventRef event = block.given->event;
        const Events& events = query.trace.lanes[event.lane].events;
        if (event.lane != reached.lane) {
            reached = {event.lane, 0};
            open.clear();
        }
        for (; reached.index <= event.index; ++reached.index) {
            query.task.poll(reached.index);
            while (!open.empty() && events.end(open.back()) <= events.start(reached.index)) open.pop_back();
            if (!query.trace.types[events.type(reached.index)].isOfAllocator) open.push_back(reached.index);
        }
        for (const EventIndex call : std::span(open).last(std::min<std::size_t>(2, open.size())))
            block.during += fmt::format("{}{}", block.during.empty() ? "" : " › ",
                                        query.trace.types[events.type(call)].name);
    }
}

std::string_view lifetimeOf(const Block& block, std::span<const Step> steps) {
    const auto startedBy = [steps](Picoseconds time) {
        return std::ranges::upper_bound(steps, time, {}, [](const Step& step) { return step.range.start; }) -
               steps.begin();
    };
    if (!block.freed)
        return std::ssize(steps) - startedBy(block.given->time) >= 2 ? "persistent" : lit("not freed");
    if (steps.empty()) return "freed";
    return startedBy(*block.freed) == startedBy(block.given->time) ? "transient" : lit("across steps");
}

std::vector<Column> blockColumns() {
    return {{"name", lit("Allocated by"), Unit::Text,
             lit("The op that the allocator names, or else the host's calls at that time")},
            {"size_bytes", lit("Size"), Unit::Bytes},
            {"share_pct", lit("Share"), Unit::Percent, lit("Of the peak")},
            {"count", lit("Blocks"), Unit::Count},
            {"padding_bytes", lit("Rounding"), Unit::Bytes, lit("What the allocator added to the request"),
             Column::Shown::InWindow},
            {"lifetime", lit("Lifetime"), Unit::Text,
             lit("Transient: freed in its own step. Persistent: never freed, though two more steps begin")},
            {"start_ps", lit("Allocated at"), Unit::Instant},
            {"duration_ps", lit("Held for"), Unit::Time},
            {"shape", lit("Shape"), Unit::Text},
            {"source", lit("Source"), Unit::Text, lit("Your innermost line when it was allocated"),
             Column::Shown::InWindow}};
}

void addBlockRows(const Query& query, const HeapPeak& peak, Table& table) {
    const Trace& trace = query.trace;
    std::vector<Block> blocks = blocksAliveAt(*peak.allocator, peak.change);
    nameCallers(query, blocks);
    const std::span<const Step> steps =
        peak.allocator->device ? trace.devices[*peak.allocator->device].steps : std::span<const Step>();
    double seen = 0;
    for (const Block& block : blocks) {
        query.task.throwIfCancelled();
        const AllocatorEvent event = eventOf(trace, *block.given);
        const std::string& owner = event.owner.empty() ? block.during : event.owner;
        seen += event.size;
        table.rows.push_back(
            {cellsOf(owner.empty() ? lit("(unknown)") : owner, event.size,
                     percentCell(event.size, peak.state.inUse()), Cell(),
                     event.requested ? Cell(event.size - *event.requested) : Cell(),
                     textCell(lifetimeOf(block, steps)), block.given->time,
                     block.freed ? Cell(*block.freed - block.given->time) : Cell(), textCell(event.shape),
                     textCell(event.callStack.substr(
                         0, std::min(event.callStack.find(" in "), event.callStack.find('\n'))))),
             subjectOf(block.given->event)});
    }
    const auto addRest = [&](const char* name, double bytes, const char* lifetime) {
        if (bytes > 0)
            table.rows.push_back({cellsOf(name, bytes, percentCell(bytes, peak.state.inUse()), Cell(), Cell(),
                                          lifetime, Cell(), Cell(), Cell(), Cell())});
    };
    addRest(lit("(blocks older than the capture)"), peak.state.allocated - seen, "older");
    addRest(lit("(set aside for programs' temporaries)"), peak.state.stack, "reserved");
    if (seen > 1.01 * peak.state.allocated) {
        table.addNote("missed_frees", msg("The blocks add up to {0} more than the allocator counted, so the "
                                          "capture lacks some of its frees.",
                                          formatQuantity(seen - peak.state.allocated, Unit::Bytes)));
    }
    rankAndGroupBySize(query.options, table);
}

/// A call, with the bytes alive that it and its callees allocated.
struct Caller {
    double bytes = 0;
    std::int64_t blocks = 0;
    std::map<std::string, std::size_t, std::less<>> callees;
};

void addStackRows(const Query& query, const HeapPeak& peak, Table& table) {
    std::vector<Block> blocks = blocksAliveAt(*peak.allocator, peak.change);
    nameCallers(query, blocks);
    std::vector<Caller> callers(1);
    const auto add = [&](std::vector<std::string_view> innermostFirst, double bytes, int count) {
        std::size_t caller = 0;
        callers[0].bytes += bytes;
        for (const std::string_view frame : innermostFirst | std::views::reverse) {
            caller = callers[caller].callees.try_emplace(std::string(frame), callers.size()).first->second;
            callers.resize(std::max(callers.size(), caller + 1));
            callers[caller].bytes += bytes;
            callers[caller].blocks += count;
        }
    };
    for (const Block& block : blocks) {
        query.task.throwIfCancelled();
        const AllocatorEvent event = eventOf(query.trace, *block.given);
        const std::string& owner = event.owner.empty() ? block.during : event.owner;
        add(event.callStack.empty() ? std::vector{owner.empty() ? std::string_view("(unknown)") : owner}
                                    : split(event.callStack, '\n'),
            event.size, 1);
    }
    if (const double rest = peak.state.inUse() - callers[0].bytes; rest > 0) add({"(unknown)"}, rest, 0);
    // Depth first, with the largest callee first.
    std::vector<std::tuple<std::string_view, std::size_t, std::uint32_t>> pending{{"", 0, 0}};
    while (!pending.empty()) {
        const auto [frame, index, level] = pending.back();
        pending.pop_back();
        const Caller& caller = callers[index];
        if (level > 0)
            table.rows.push_back(
                {cellsOf(std::string(afterLast(frame, '/')), caller.bytes,
                         percentCell(caller.bytes, peak.state.inUse()), caller.blocks,
                         std::int64_t{level - 1}, std::string(frame.substr(0, frame.find(" in ")))),
                 {},
                 level - 1});
        const std::ptrdiff_t first = std::ssize(pending);
        for (const auto& [name, callee] : caller.callees) pending.emplace_back(name, callee, level + 1);
        std::stable_sort(pending.begin() + first, pending.end(), [&](const auto& a, const auto& b) {
            return callers[std::get<1>(a)].bytes < callers[std::get<1>(b)].bytes;
        });
    }
}

std::vector<Figure> heapFigures(const HeapPeak& peak, const std::vector<std::string>& names) {
    const AllocatorEvent& state = peak.state;
    return {
        {"allocator", lit("Allocator"), Unit::Text, peak.allocator->name},
        choicesFigure("allocators", names),
        {"peak_bytes", lit("Peak"), Unit::Bytes, state.inUse(), lit("The most in use during the selection")},
        {"peak_ps", lit("At"), Unit::Instant, peak.allocator->changes[peak.change].time},
        {"capacity_bytes", lit("Capacity"), Unit::Bytes, numberCell(peak.capacity),
         lit("The allocator's limit, or for PyTorch the device's memory")},
        {"capacity_pct", lit("Of capacity"), Unit::Percent,
         percentCell(state.inUse(), peak.capacity.value_or(0))},
        {"fragmentation_pct", lit("Fragmentation"), Unit::Percent,
         state.fragmentation ? Cell(100 * *state.fragmentation) : Cell(),
         lit("At the peak, the share of the free bytes that lies outside the largest free block")},
        {"cached_bytes", lit("Cached on top"), Unit::Bytes,
         state.pool ? Cell(*state.pool - state.allocated) : Cell(),
         lit("At the peak, what PyTorch holds in free blocks")},
        {"lifetime_peak_bytes", lit("Peak of blocks since the process began"), Unit::Bytes,
         numberCell(state.lifetimePeak),
         lit("As the allocator gave it at this peak. It leaves out what is set aside for programs")}};
}

}  // namespace

Table heapTable(const Query& query) {
    Table table{.columns = blockColumns()};
    if (query.options.overTime)
        table.columns = {{"time_ps", lit("Time"), Unit::Instant},
                         {"reserved_bytes", lit("Reserved"), Unit::Bytes},
                         {"size_bytes", lit("In use"), Unit::Bytes}};
    const bool listsStacks = query.options.stacks && !query.options.overTime;
    if (listsStacks) {
        table.columns.erase(table.columns.begin() + 4, table.columns.end() - 1);
        table.columns.insert(table.columns.end() - 1,
                             {"depth", lit("Depth"), Unit::Count, {}, Column::Shown::Never});
    }
    const std::vector<HeapPeak> peaks = heapPeaksOf(query);
    if (peaks.empty()) {
        if (query.derived<Allocators>().all.empty())
            table.addNote(
                "no_allocations",
                joined(
                    {lackOf(query.trace, Need::Allocations),
                     query.trace.programs.empty()
                         ? ""
                         : lit("For what a compiled program needs, see Program buffers, the view `memory`.")},
                    " "));
        return table;
    }
    std::vector<std::string> names(peaks.size());
    std::ranges::transform(peaks, names.begin(), [](const HeapPeak& peak) { return peak.allocator->name; });
    const auto named =
        query.options.allocator.empty() ? names.begin() : std::ranges::find(names, query.options.allocator);
    // A picker's choice may have left the selection since.
    if (named == names.end() && !query.options.forWindow)
        throw UsageError(msg("no allocator \"{0}\" in the selection; there are {1}", query.options.allocator,
                             fmt::join(names, ", ")));
    const HeapPeak& peak = named == names.end() ? peaks.front() : peaks[named - names.begin()];
    std::ranges::sort(names, naturalLess);
    table.figures = heapFigures(peak, names);
    if (!query.options.overTime) {
        (listsStacks ? addStackRows : addBlockRows)(query, peak, table);
        return table;
    }
    const std::span<const AllocatorChange> changes = selectedChanges(query, *peak.allocator);
    for (const std::size_t place :
         placesToChart(query.options, changes.size(), [&](std::size_t at) { return changes[at].inUse; }))
        table.rows.push_back(
            {cellsOf(changes[place].time, changes[place].pool > 0 ? Cell(changes[place].pool) : Cell(),
                     changes[place].inUse)});
    return table;
}

Table heapChangesTable(const Query& a, const Query& b) {
    Table table{.columns = {{"name", lit("Allocated by"), Unit::Text},
                            {"a_bytes", "A", Unit::Bytes, lit("Alive at the peak of the fullest allocator")},
                            {"b_bytes", "B", Unit::Bytes},
                            {"delta_bytes", lit("Change"), Unit::Bytes},
                            {"delta_pct", lit("Relative"), Unit::PercentChange}},
                .isLongestFirst = true};
    std::map<std::string, std::array<double, 2>> sizes;
    for (const std::size_t side : {0, 1}) {
        Query query = side == 0 ? a : b;
        query.options = {.groupBy = Grouping::Name};
        const Table blocks = heapTable(query);
        if (blocks.rows.empty()) return table;
        for (std::size_t row = 0; row < blocks.rows.size(); ++row)
            sizes[blocks.rows[row].subject.name].at(side) =
                numberIn(blocks.cell(row, "size_bytes")).value_or(0);
    }
    for (const auto& [name, size] : sizes)
        table.rows.push_back(
            {cellsOf(name, size[0], size[1], size[1] - size[0], percentCell(size[1] - size[0], size[0]))});
    rankBy(table.rows, [](const Row& row) { return std::abs(numberIn(row.cells[3]).value_or(0)); });
    return table;
}

}  // namespace ridgeline
