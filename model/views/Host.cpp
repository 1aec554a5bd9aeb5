#include "model/base/Error.h"
#include "model/metrics/EventList.h"
#include "model/metrics/HostProfile.h"
#include "model/metrics/Needs.h"
#include "model/metrics/WholeSteps.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

std::vector<Figure> idleFigures(const HostProfile& profile) {
    constexpr std::array<std::pair<const char*, const char*>, 4> kNamed{
        {{"gc_idle_ps", lit("In garbage collection")},
         {"data_idle_ps", lit("In data loading")},
         {"compilation_idle_ps", lit("In compilation")},
         {"item_idle_ps", lit("In .item()")}}};
    std::vector<Figure> figures{
        {"idle_ps", lit("Device idle"), Unit::Time, profile.idle, lit("The budget's idle time")}};
    for (std::size_t work = 0; work < kNamed.size(); ++work) {
        const Picoseconds time = profile.idleByWork.at(work);
        figures.push_back({kNamed.at(work).first, time > 0 ? kNamed.at(work).second : "", Unit::Time, time});
    }
    figures.push_back({"uncharged_ps", profile.uncharged > 0 ? lit("In no listed function") : "", Unit::Time,
                       profile.uncharged});
    return figures;
}

}  // namespace

Table hostTable(const Query& query) {
    using enum Column::Shown;
    const ViewOptions& options = query.options;
    if (options.stacks && options.bottomUp) throw UsageError(lit("choose --top-down or --bottom-up"));
    const HostProfile profile(query);
    const bool isTopDown = options.stacks;
    const bool hasDevices = query.trace.hasTrueTimes && !query.windows().empty();
    const bool isPerHost = query.basis && query.basis->hostUnits != query.basis->units;
    Table table{
        .columns = {{"name", lit("Function"), Unit::Text, {}, Always, true},
                    {"waited_ps", lit("Device waited"), Unit::Time,
                     lit("The part of the idle time in which the device's next work was not yet launched")},
                    {"total_waited_ps", lit("With callees"), Unit::Time,
                     lit("The same, with all that it calls")},
                    {"device_idle_ps", lit("Device idle"), Unit::Time,
                     lit("Of the devices that its thread feeds, while it was innermost")},
                    {"self_ps", isPerHost ? lit("Self per host") : lit("Self"), Unit::Time,
                     lit("The host's time in it, less what it calls")},
                    {"total_ps", isPerHost ? lit("Total per host") : lit("Total"), Unit::Time,
                     lit("The host's time in it, with all that it calls")},
                    {"count", isPerHost ? lit("Calls per host") : lit("Calls"), Unit::Count},
                    {"activity", lit("Activity"), Unit::Text},
                    {"total_idle_ps", lit("Idle with callees"), Unit::Time, {}, Never},
                    {"depth", lit("Depth"), Unit::Count, {}, Never}},
        .figures = hasDevices ? idleFigures(profile) : std::vector<Figure>(),
        .rankedBy = profile.waited() > 0 ? (isTopDown ? "total_waited_ps" : "waited_ps")
                                         : (isTopDown ? "total_ps" : "self_ps")};
    const auto idleCell = [&](Picoseconds time) { return hasDevices ? Cell(time) : Cell(); };
    for (const HostCalls& calls : isTopDown ? profile.topDown() : profile.byFunction(options.bottomUp)) {
        table.rows.push_back(
            {cellsOf(textCell(profile.functions[calls.function].name), idleCell(calls.self.waited),
                     idleCell(calls.total.waited), idleCell(calls.self.idle), calls.self.time,
                     calls.total.time, calls.longest ? Cell(calls.count) : Cell(),
                     calls.work ? textCell(hostWorkName(*calls.work)) : Cell(), idleCell(calls.total.idle),
                     std::int64_t{calls.depth}),
             subjectOfFunction(calls.longest), calls.depth});
    }
    if (table.rows.empty() && options.ownCode) {
        table.addNote("no_own_code", lackOf(query.trace, Need::OwnCode));
    } else if (table.rows.empty() && !query.selection.limitsTime()) {
        table.addNote("no_host_events", lackOf(query.trace, Need::HostEvents));
    }
    if (!query.selection.ops.empty())
        table.addNote("filter_ignored", msg("The filter on ops does not apply to the host's functions."));
    return table;
}

Table waitedForTable(const Query& asked) {
    constexpr std::size_t kListed = 20;
    const Query query = withBasis(asked);
    const HostProfile profile(query);
    Table table{.columns = {{"name", lit("Function"), Unit::Text},
                            {"category", lit("Activity"), Unit::Text},
                            {"detail", lit("Which"), Unit::Text},
                            {"kind", lit("Kind"), Unit::Text},
                            {"time_ps", lit("Device waited"), Unit::Time},
                            {"share_pct", lit("Share"), Unit::Percent}}};
    for (const HostCalls& calls : profile.byFunction(false)) {
        if (calls.self.waited == 0 || table.rows.size() == kListed) break;
        table.rows.push_back({cellsOf(textCell(profile.functions[calls.function].name), Cell(),
                                      calls.work && hostWorkName(*calls.work) != "launch"
                                          ? proseCell(Message::term(hostWorkName(*calls.work)))
                                          : Cell(),
                                      Cell(), query.mean(static_cast<double>(calls.self.waited)),
                                      percentCell(calls.self.waited, profile.idle)),
                              subjectOfFunction(calls.longest)});
    }
    return table;
}

}  // namespace ridgeline
