#include "model/metrics/Gaps.h"

#include <numeric>

#include "model/metrics/EventList.h"
#include "model/metrics/Needs.h"
#include "model/store/Barriers.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

struct CauseText {
    std::string_view name;
    std::string_view key;
    std::string_view meaning;
};

constexpr std::array<CauseText, kCauses.size()> kCauseTexts{{
    {"compilation", "compilation_ps", lit("The host was tracing or compiling")},
    {"input", "input_ps", lit("The host was waiting for data, or sending it to the device")},
    {"launch", "launch_ps", lit("The host was handing work to the device")},
    {"synchronisation", "synchronisation_ps", lit("The host was waiting for results, or fetching them")},
    {"other", "other_host_ps", lit("The host did none of these, or was not traced")},
    {"barrier", "barrier_ps", lit("A TPU core was waiting for the other cores, or for a sync flag")},
    {"launched", "launched_ps",
     lit("The device had its next work, and was slow to start it or waited for something else")},
}};

Row gapRow(const Query& query, const ExplainedGap& explained) {
    const Trace& trace = query.trace;
    const auto& [id, range] = explained.gap;
    const Device& device = trace.devices[id];
    const Step* step = stepOn(device, range.start);
    Row row{{textCell(trace.hosts[device.host].name), textCell(device.name), range.duration(),
             textCell(kCauseTexts.at(explained.cause()).name),
             percentCell(explained.times.at(explained.cause()), range.duration()),
             textCell(explained.hostEvent), step != nullptr ? Cell(step->number) : Cell(), range.start,
             explained.next ? textCell(trace.ops[*explained.next].name) : Cell()},
            subjectOf(explained.gap)};
    row.cells.insert(row.cells.end(), explained.times.begin(), explained.times.end());
    const std::optional<DeviceId> awaited = query.derived<Barriers>().awaitedIn(id, range);
    row.add(awaited ? textCell(trace.deviceLabel(*awaited)) : Cell());
    return row;
}

const char* nameWithoutEvent(std::string_view cause) {
    if (cause == "barrier") return lit("(at a barrier)");
    return cause == "launched" ? lit("(already queued on the device)") : lit("(untraced host code)");
}

/// Each host event with its gaps under it. Its row is of the longest, since the short ones are not listed.
void groupByHostEvent(Table& table) {
    table.moveColumn("host_event", 0);
    table.moveColumn("duration_ps", 1);
    table.columns.insert(table.columns.begin() + 2, {"gaps", lit("Gaps listed"), Unit::Count,
                                                     lit("Its gaps among the longest 200, over all steps")});
    table.columnAt("duration_ps").title = lit("Longest");
    std::vector<std::vector<Row>> groups;
    std::map<std::string, std::size_t, std::less<>> places;
    for (Row& row : std::exchange(table.rows, {})) {
        row.cells.insert(row.cells.begin() + 2, Cell());
        if (!isKnown(row.cells.front()))
            row.cells.front() = nameWithoutEvent(textIn(row.cells[table.columnIndex("cause")]));
        const std::size_t place =
            places.try_emplace(std::string(textIn(row.cells.front())), groups.size()).first->second;
        groups.resize(places.size());
        groups[place].push_back(std::move(row));
    }
    for (std::vector<Row>& gaps : groups) {
        Row& group = table.rows.emplace_back(gaps.front());
        group.cells[2] = std::ssize(gaps);
        for (Row& gap : gaps | std::views::take(gaps.size() > 1 ? gaps.size() : 0)) {
            gap.cells.front() =
                msg("Gap at {0}", formatCell(gap.cells[table.columnIndex("start_ps")], Unit::Instant));
            table.rows.emplace_back(std::move(gap)).depth = 1;
        }
    }
}

}  // namespace

Table gapsTable(const Query& query) {
    const std::vector<DeviceWindow> windows = query.windows();
    const Idleness all = idlenessIn(query, windows);
    Table table{
        .columns = {hostColumn(query.trace),
                    {"device", lit("Device"), Unit::Text},
                    {"duration_ps", lit("Idle for"), Unit::Time},
                    {"cause", lit("Cause"), Unit::Text, lit("What the host did for most of the gap")},
                    {"cause_pct", lit("Of the gap"), Unit::Percent,
                     lit("The share of the gap that has this cause")},
                    {"host_event", lit("Host event"), Unit::Text, lit("The event that shows the cause best")},
                    {"step", lit("Step"), Unit::Count},
                    {"start_ps", lit("Start"), Unit::Instant},
                    {"next_op", lit("Next op"), Unit::Text}},
        .figures = {{"idle_ps", lit("Idle"), Unit::Time,
                     std::accumulate(all.times.begin(), all.times.end(), Picoseconds{0}),
                     lit("The budget's idle time")},
                    {"gaps", lit("Gaps"), Unit::Count, all.count,
                     lit("All of them; the longest 200 are listed")}},
        .rankedBy = "duration_ps"};
    for (std::size_t cause = 0; cause < kCauses.size(); ++cause) {
        const auto& [name, key, meaning] = kCauseTexts.at(cause);
        const std::string_view title = causeTitle(kCauses.at(cause));
        table.columns.push_back({key, title, Unit::Time, meaning, Column::Shown::Never});
        const bool isShown = kCauses.at(cause) != Cause::Barrier || all.times.at(cause) > 0;
        const auto most = std::ranges::max_element(
            all.longest, {}, [cause](const ExplainedGap& gap) { return gap.times.at(cause); });
        table.figures.push_back(
            {key, isShown ? title : "", Unit::Time, all.times.at(cause), meaning,
             most != all.longest.end() && most->times.at(cause) > 0 ? subjectOf(most->gap) : Subject()});
    }
    table.columns.push_back({"waited_for", lit("Waited for"), Unit::Text,
                             lit("The core that came last to the barrier in this gap")});
    for (const ExplainedGap& gap : all.longest) table.rows.push_back(gapRow(query, gap));
    if (query.options.withOps) groupByHostEvent(table);
    if (!query.trace.hasTrueTimes || std::ranges::any_of(windows, &DeviceWindow::hasOnlyTotals)) {
        for (Figure& figure : table.figures) figure.value = {};
    } else if (table.rows.empty() && !windows.empty())
        table.addNote("no_gaps", msg("No device is idle in the selection."));
    if (!table.rows.empty() && !query.trace.hasHostEvents()) {
        table.addNote("no_host_events", lackOf(query.trace, Need::HostEvents));
    }
    return table;
}

}  // namespace ridgeline
