#include <algorithm>
#include <map>
#include <set>

#include "model/base/Text.h"
#include "model/metrics/Needs.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Ranking.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

constexpr std::size_t kDeepestStack = 200;

struct Frame {
    std::string_view line;  ///< "dir/model.py:12"; empty for an op with no source
    std::string_view function;
};

/// "file:line", "file:line:column" or "file:line in function".
Frame frameIn(std::string_view text) {
    Frame frame{text};
    if (const std::size_t in = text.rfind(" in ");
        in != std::string_view::npos && parseInteger(afterLast(text.substr(0, in), ':')))
        frame = {text.substr(0, in), text.substr(in + 4)};
    const std::string_view withoutLast = frame.line.substr(0, frame.line.rfind(':'));
    if (contains(withoutLast, ":") && parseInteger(afterLast(withoutLast, ':'))) frame.line = withoutLast;
    return frame;
}

/// Outermost first, and never empty.
std::vector<Frame> framesOf(const Op& op) {
    std::vector<Frame> frames;
    for (const std::string_view text : split(op.sourceStack, '\n')) frames.push_back(frameIn(text));
    if (frames.empty()) frames.push_back(frameIn(op.source));
    frames.resize(std::min(frames.size(), kDeepestStack));
    std::ranges::reverse(frames);
    return frames;
}

struct LineTime {
    Frame frame;
    Picoseconds total = 0;
    Picoseconds self = 0;
    std::array<Picoseconds, kPhases.size()> phases{};
    std::optional<OpId> heaviest;
    std::map<std::string_view, std::size_t> callees;
};

Row lineRow(const Trace& trace, const LineTime& line, Picoseconds all, bool isTree) {
    const std::string path(line.frame.line);
    Row row{{path.empty() ? Cell(lit("(no source)")) : Cell(std::string(afterLast(path, '/'))),
             textCell(line.frame.function), line.self, line.total,
             percentCell(isTree ? line.total : line.self, all)},
            path.empty() ? Subject() : Subject{Subject::Type::Source, 0, path}};
    row.cells.insert(row.cells.end(), line.phases.begin(), line.phases.end());
    row.add(textCell(trace.ops[*line.heaviest].name), textCell(path));
    return row;
}

void addCalls(const Trace& trace, const std::vector<LineTime>& lines, const LineTime& caller,
              std::uint32_t depth, bool isTree, Table& table) {
    const auto rank = [&](std::size_t at) {
        return std::pair(isTree ? lines[at].total : lines[at].self, lines[at].total);
    };
    for (const auto& [name, callee] : rankedEntries(caller.callees, rank)) {
        Row& row = table.rows.emplace_back(lineRow(trace, lines[callee], lines.front().total, isTree));
        row.depth = depth;
        row.add(std::int64_t{depth});
        addCalls(trace, lines, lines[callee], depth + 1, isTree, table);
    }
}

}  // namespace

Table sourcesTable(const Query& query) {
    using enum Column::Shown;
    const bool isTree = query.options.stacks;
    std::vector<LineTime> lines(1);  // the first is the root
    bool anyPhase = false;
    for (const OpTotal& total : sumOps(query)) {
        const Op& op = query.trace.ops[total.op];
        anyPhase |= op.phase.has_value();
        lines.front().total += total.self;
        std::size_t at = 0;
        std::set<std::size_t> counted;  // a recursive call has its line twice
        for (const Frame& frame : framesOf(op)) {
            at = lines[isTree ? at : 0].callees.try_emplace(frame.line, lines.size()).first->second;
            if (at == lines.size()) lines.push_back({.frame = frame, .heaviest = total.op});
            if (!counted.insert(at).second) continue;
            lines[at].total += total.self;
            if (op.phase) lines[at].phases.at(static_cast<std::size_t>(*op.phase)) += total.self;
        }
        lines[at].self += total.self;
    }

    const Column::Shown phases = shownIf(anyPhase);
    Table table{
        .columns = {{"name", lit("Line"), Unit::Text},
                    {"function", lit("Function"), Unit::Text},
                    {"self_ps", lit("Self"), Unit::Time, lit("Of the ops that this line made itself")},
                    {"total_ps", lit("Total"), Unit::Time, lit("With the ops of all that it calls")},
                    {"share_pct", isTree ? lit("Share") : lit("Share of self"), Unit::Percent,
                     isTree ? lit("Its total, of all op time") : lit("Its self time, of all op time")},
                    {"forward_ps", lit("Forward"), Unit::Time, lit("Of the total"), phases},
                    {"backward_ps", lit("Backward"), Unit::Time, lit("Of the total"), phases},
                    {"remat_ps", lit("Remat"), Unit::Time, lit("Of the total"), phases},
                    {"op", lit("Longest op"), Unit::Text},
                    {"source", lit("Path"), Unit::Text, {}, Never},
                    {"depth", lit("Depth"), Unit::Count, {}, Never}},
        .figures = {opTimeFigure(lines.front().total)},
        .rankedBy = isTree ? "total_ps" : "self_ps"};
    addCalls(query.trace, lines, lines.front(), 0, isTree, table);
    if (lines.size() == 2 && lines.back().frame.line.empty())
        table.addNote("no_sources", lackOf(query.trace, Need::Sources));
    return table;
}

}  // namespace ridgeline
