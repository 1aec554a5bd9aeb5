#include "model/findings/Findings.h"

#include "model/views/Basis.h"
#include "model/views/Columns.h"

namespace ridgeline {
namespace {

std::vector<Cell> winCells(const Findings& found, const Finding& finding) {
    if (!finding.win) return std::vector<Cell>(6);
    const Win& win = *finding.win;
    const auto text = [](double time) { return formatQuantity(time, Unit::Time); };
    const auto step = static_cast<double>(found.mean(static_cast<double>(found.time)));
    const bool isLittle = win.most < step / 200;
    const Message range = win.doubt.empty()
                              ? Message()
                              : msg("It may win from {0} to {1}: {2}.",
                                    text(win.least < step / 200 ? 0 : win.least), text(win.most), win.doubt);
    const Message next = isLittle
                             ? msg("By itself this wins next to nothing. The bottleneck is {0}.", win.next)
                             : msg("The bottleneck would then be {0}.", win.next);
    const Message more =
        win.replayed > win.most + (step / 100)
            ? msg("With its side effects on other time, What if gives {0}.", text(win.replayed))
            : Message();
    return cellsOf(wholeCell(win.expected), percentCell(win.expected, step), wholeCell(win.least),
                   wholeCell(win.most), proseCell(win.next),
                   proseCell(joined({range, more, win.next.empty() ? Message() : next}, " ")));
}

void addFinding(const Query& query, const Findings& found, const Finding& finding, Table& table) {
    std::vector<Message> evidence;
    evidence.reserve(finding.evidence.size());
    for (const Clue& each : finding.evidence) evidence.push_back(compose("{0}: {1}", each.name, each.detail));
    table.rows.push_back(
        {cellsOf(textCell(finding.title), finding.gain ? Cell(found.mean(*finding.gain)) : Cell(),
                 finding.gain ? percentCell(*finding.gain, static_cast<double>(found.time)) : Cell(),
                 finding.message.text, proseCell(joined(evidence, "; ")), proseCell(finding.advice),
                 textCell(finding.message.code), textCell(finding.view)),
         {.name = std::string(finding.message.code)}});
    std::vector<Cell> win = winCells(found, finding);
    std::vector<Cell>& cells = table.rows.back().cells;
    cells.insert(cells.end(), win.begin(), win.end());
    if (!query.options.withOps) return;
    for (const Clue& each : finding.evidence) {
        table.rows.push_back({cellsOf(each.name, Cell(), Cell(), Cell(), each.detail), each.subject, 1});
        table.rows.back().cells.resize(table.columns.size());
    }
}

}  // namespace

Table findingsTable(const Query& query) {
    using enum Column::Shown;
    Table table{.columns = {{"title", lit("Finding"), Unit::Text},
                            {"gain_ps", lit("Time affected"), Unit::Time,
                             lit("What a step could gain, per device. No two findings count the same time")},
                            {"gain_pct", lit("Share"), Unit::Percent, {}, InWindow},
                            {"message", lit("Seen"), Unit::Text, {}, Always, true},
                            {"evidence", lit("Evidence"), Unit::Text, {}, Always, true},
                            {"advice", lit("Try"), Unit::Text, {}, Always, true},
                            {"code", lit("Code"), Unit::Text, {}, Never},
                            {"view", lit("View"), Unit::Text, lit("Where to see more"), Never},
                            {"forecast_ps", lit("Would win"), Unit::Time,
                             lit("What a replay of the step wins with this one change, per device")},
                            {"forecast_pct", lit("Of the step"), Unit::Percent},
                            {"forecast_min_ps", lit("Least win"), Unit::Time, {}, Never},
                            {"forecast_max_ps", lit("Largest win"), Unit::Time, {}, Never},
                            {"next", lit("Bottleneck then"), Unit::Text, {}, Never, true},
                            {"forecast", lit("Forecast"), Unit::Text, {}, Always, true}},
                .isProse = true};
    const Findings found = findingsOf(query, true);
    table.notes = found.notes;
    if (found.basis.empty()) return table;
    double gain = 0;
    for (const Finding& finding : found.all) {
        addFinding(query, found, finding, table);
        gain += finding.gain.value_or(0);
    }
    table.moveColumn("forecast_ps", 1);
    table.moveColumn("forecast_pct", 2);
    if (table.isEmptyColumn(1)) table.columnAt("gain_pct").shown = Always;
    table.figures = {
        verdictFigure(found.verdict.text),
        {"culprit", "", Unit::Text, proseCell(found.verdict.culprit.name), {}, found.verdict.culprit.subject},
        {"step_ps", found.hasSteps ? lit("Mean step") : lit("Measured"), Unit::Time,
         found.mean(static_cast<double>(found.time)), lit("Per device")},
        {"gain_ps", lit("All gains, at most"), Unit::Time, gain > 0 ? Cell(found.mean(gain)) : Cell()},
        basisFigure(found.hasSteps, found.basis)};
    return table;
}

}  // namespace ridgeline
