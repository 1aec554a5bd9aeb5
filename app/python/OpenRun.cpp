#include "app/python/OpenRun.h"

#include "app/mcp/Tools.h"
#include "app/mcp/ViewArguments.h"
#include "model/session/Remote.h"
#include "model/session/Series.h"
#include "model/session/UserFiles.h"
#include "model/sql/Sql.h"
#include "model/views/RunsTable.h"

namespace ridgeline::python {
namespace {

using mcp::Parameter;

mcp::Arguments argumentsOf(const mcp::Parameters& own, const std::string& keywords) {
    return {mcp::joined({own, {{"top", Parameter::Type::Count}}, mcp::queryParameters()}),
            mcp::Incoming::parse(keywords)};
}

Assumptions assumptionsIn(const mcp::Arguments& arguments) {
    Assumptions assumptions;
    if (const auto name = arguments.find<std::string>("hardware"))
        assumptions.hardware = chooseHardware(*name);
    if (const auto file = arguments.find<std::string>("costs"))
        assumptions.costs = parseCostsFile(readSmallFile(*file, "a costs file"), *file);
    mcp::readJobFacts(arguments, assumptions);
    return assumptions;
}

std::size_t topIn(const mcp::Arguments& arguments) {
    return arguments.find<std::size_t>("top").value_or(SIZE_MAX);
}

}  // namespace

OpenRun::OpenRun(const std::string& path, const std::string& keywords, const Task& task) {
    const mcp::Arguments arguments({{"run", Parameter::Type::Texts},
                                    {"host", Parameter::Type::Texts},
                                    {"op_rules"},
                                    {"no_align", Parameter::Type::Flag}},
                                   mcp::Incoming::parse(keywords));
    const LoadOptions options{.alignClocks = !arguments.get<bool>("no_align"),
                              .hosts = arguments.get<std::vector<std::string>>("host"),
                              .rules = readOpRules(arguments.text("op_rules"))};
    auto names = arguments.get<std::vector<std::string>>("run");
    const std::vector<Run> found = findOrFetchRuns(path, names, options.hosts, task);
    std::tie(run, trace) = loadChosenRun(found, names, task, options);
    selectedWindows(*trace, {.hosts = options.hosts});  // refuses a host that the run lacks
}

Frame OpenRun::ask(const std::string& view, const std::string& keywords, const Task& task) const {
    const View& asked = view == "sql" ? sqlView() : viewNamed(view);
    const mcp::Arguments arguments =
        argumentsOf(view == "sql" ? mcp::Parameters{{"query"}} : mcp::optionParameters(asked), keywords);
    Query query{*trace, mcp::selectionIn(arguments), mcp::optionsIn(asked, arguments), task,
                assumptionsIn(arguments)};
    query.options.statement = arguments.text("query");
    return {view == "sql" && query.options.statement.empty() ? sqlSchema(query) : asked.open(query),
            topIn(arguments)};
}

Frame OpenRun::compare(const OpenRun& after, const std::string& keywords, const Task& task) const {
    const mcp::Arguments arguments = argumentsOf(mcp::comparisonParameters(), keywords);
    const Assumptions assumptions = assumptionsIn(arguments);
    return {mcp::comparisonIn(arguments, {*trace, {}, {}, task, assumptions},
                              {*after.trace, {}, {}, task, assumptions}, {run.name, after.run.name}),
            topIn(arguments)};
}

Frame runsAt(const std::vector<std::string>& paths, const std::string& keywords, const Task& task) {
    const mcp::Arguments arguments = argumentsOf({{"op_rules"}}, keywords);
    return {runsTable(figuresOf(seriesAt({paths.begin(), paths.end()}, task),
                                {.rules = readOpRules(arguments.text("op_rules"))},
                                mcp::selectionIn(arguments), assumptionsIn(arguments), task)),
            topIn(arguments)};
}

}  // namespace ridgeline::python
