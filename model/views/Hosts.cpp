#include "model/metrics/Hosts.h"

#include "model/views/Columns.h"
#include "model/views/Views.h"

namespace ridgeline {
namespace {

constexpr std::array kAspectNames{lit("compute"), lit("input"), lit("network"), lit("host"),
                                  lit("clock speed")};

Subject subjectOfHost(const Trace& trace, HostId host) {
    return {Subject::Type::Host, static_cast<std::uint32_t>(host), std::string(trace.hosts[host].name)};
}

Message phraseOf(Aspect trait, Picoseconds difference) {
    constexpr std::array kLonger{lit("{0} more compute"), lit("{0} more waiting for input"),
                                 lit("{0} more in transfers"), lit("{0} more waiting for the host"),
                                 lit("{0} more compute, at a lower clock speed")};
    constexpr std::array kShorter{lit("{0} less compute"), lit("{0} less waiting for input"),
                                  lit("{0} less in transfers"), lit("{0} less waiting for the host"), ""};
    return compose((difference > 0 ? kLonger : kShorter).at(static_cast<std::size_t>(trait)),
                   formatTime(std::abs(difference)));
}

Message verdictOnHosts(const Trace& trace, const HostsAlike& alike) {
    constexpr std::size_t kNamedGroups = 3;
    if (alike.hosts.size() < 2) return {};
    if (alike.groups.size() == 1)
        return msg("All {0} hosts behave alike.", formatCount(std::ssize(alike.hosts)));
    std::vector<Message> sentences{msg("Hosts that behave alike: {0} of {1}.",
                                       formatCount(std::ssize(alike.groups.front().hosts)),
                                       formatCount(std::ssize(alike.hosts)))};
    for (const HostGroup& group : alike.groups | std::views::drop(1) | std::views::take(kNamedGroups)) {
        std::vector<std::string> names;
        names.reserve(group.hosts.size());
        for (const HostId host : group.hosts) names.emplace_back(trace.hosts[host].name);
        sentences.push_back(compose("{0}: {1}.", listBriefly(names),
                                    phraseOf(group.differs.value_or(Aspect::Compute), group.difference)));
    }
    return joined(sentences, " ");
}

Table hostStepsTable(const Query& query) {
    Table table{.columns = {{"host", lit("Host"), Unit::Text},
                            {"step", lit("Step"), Unit::Count},
                            {"step_ps", lit("Duration"), Unit::Time},
                            {"own_ps", lit("Own time"), Unit::Time},
                            {"waiting_ps", lit("Waiting"), Unit::Time}}};
    for (const HostStep& each : hostStepsIn(query))
        table.rows.push_back({cellsOf(textCell(query.trace.hosts[each.host].name), each.step, each.duration,
                                      each.duration - each.waiting, each.waiting),
                              subjectOfHost(query.trace, each.host)});
    return table;
}

}  // namespace

Table hostsTable(const Query& query) {
    if (query.options.overTime) return hostStepsTable(query);
    const Trace& trace = query.trace;
    const HostsAlike alike = hostsAlikeIn(query);
    Table table{
        .columns = {{"host", lit("Host"), Unit::Text},
                    {"differs", lit("Differs in"), Unit::Text,
                     lit("What sets it apart from the middle host")},
                    {"difference_ps", lit("Difference"), Unit::TimeChange, lit("In that part of the step")},
                    {"own_ps", lit("Own time"), Unit::Time,
                     lit("The step, less the wait for other devices in collectives")},
                    {"step_ps", lit("Mean step"), Unit::Time},
                    {"compute_ps", lit("Compute"), Unit::Time, lit("All ops but communication")},
                    {"input_ps", lit("Input"), Unit::Time,
                     lit("The host was waiting for data, or sending it to the device")},
                    {"network_ps", lit("Transfer"), Unit::Time,
                     lit("Exposed communication, less the waiting")},
                    {"idle_ps", lit("Other idle"), Unit::Time},
                    {"waiting_ps", lit("Waiting"), Unit::Time, lit("For other devices, in collectives")},
                    {"clock_pct", lit("Clock speed"), Unit::Percent},
                    {"group", lit("Group"), Unit::Count,
                     lit("Hosts of one group differ in the same way; those of group 0 in none")},
                    {"devices", lit("Devices"), Unit::Count, {}, Column::Shown::Never}},
        .notes = alike.notes,
        .rankedBy = "own_ps"};
    for (const HostMeans& each : alike.hosts) {
        const auto [compute, input, network, idle] = each.parts;
        table.rows.push_back(
            {cellsOf(textCell(trace.hosts[each.host].name),
                     each.differs ? Cell(Message(kAspectNames.at(static_cast<std::size_t>(*each.differs))))
                                  : Cell(),
                     each.differs ? Cell(each.difference) : Cell(), each.own(), each.step, compute, input,
                     network, idle, each.waiting, numberCell(each.clock),
                     static_cast<std::int64_t>(each.group), each.devices),
             subjectOfHost(trace, each.host)});
    }
    if (alike.hosts.empty()) return table;
    if (std::ranges::all_of(alike.hosts,
                            [](const HostMeans& each) { return each.clock.value_or(100) == 100; }))
        table.columnAt("clock_pct").shown = Column::Shown::Never;
    if (alike.groups.size() == 1) table.columnAt("group").shown = Column::Shown::Never;
    const auto naming = [&](const char* key, const char* title, HostId host) {
        return Figure{.key = key,
                      .title = title,
                      .unit = Unit::Text,
                      .value = textCell(trace.hosts[host].name),
                      .subject = subjectOfHost(trace, host)};
    };
    table.figures = {
        naming("typical", lit("Typical"), alike.typical.value_or(alike.hosts[alike.hosts.size() / 2].host)),
        naming("slowest", lit("Slowest"), alike.hosts.front().host),
        {"means_of", lit("Means of"), Unit::Text, alike.basis}};
    if (const Message verdict = verdictOnHosts(trace, alike); !verdict.empty())
        table.figures.push_back(verdictFigure(verdict, {}));
    if (!query.selection.ops.empty())
        table.addNote("filter_ignored", msg("The filter on ops does not apply to hosts."));
    return table;
}

}  // namespace ridgeline
