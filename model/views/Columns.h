#pragma once

#include <functional>

#include "model/metrics/Needs.h"
#include "model/metrics/OpTotals.h"
#include "model/metrics/Steps.h"
#include "model/views/Views.h"

// The columns, cells and figures that several views have, and ways to fill their tables.
namespace ridgeline {

/// rowOf(item) for each item, made on all cores.
template <typename Items, typename RowOf>
std::vector<Row> rowsFor(const Query& query, const Items& items, const RowOf& rowOf) {
    std::vector<Row> rows(items.size());
    parallelChunks(rows.size(), 1 << 12, [&](std::size_t first, std::size_t last) {
        query.task.throwIfCancelled();
        for (std::size_t index = first; index < last; ++index) rows[index] = rowOf(items[index]);
    });
    return rows;
}

/// Columns for a table with a row for each item, and how each makes an item's cell.
template <typename Item>
class ItemColumns {
public:
    ItemColumns(std::vector<Item> items, Table& table)
        : items_(std::make_shared<const std::vector<Item>>(std::move(items))), table_(table) {}

    const std::vector<Item>& items() const { return *items_; }

    /// `cellOf` may be called after the query is gone. Of what it refers to, only the trace lasts.
    template <typename CellOf>
    void add(Column column, const CellOf& cellOf) {
        column.maker = std::make_shared<const CellMaker>(
            [items = items_, cellOf](std::size_t row) { return Cell(std::invoke(cellOf, (*items)[row])); });
        table_.columns.push_back(std::move(column));
    }

private:
    std::shared_ptr<const std::vector<Item>> items_;
    Table& table_;
};

inline Column::Shown shownIf(bool is) {
    return is ? Column::Shown::Always : Column::Shown::Never;
}

/// Shown only where there are several hosts.
inline Column hostColumn(const Trace& trace) {
    return {"host", lit("Host"), Unit::Text, {}, shownIf(trace.hosts.size() > 1)};
}

/// Shown only where programs that ran share a name, as after a recompilation.
Column programColumn(const Trace& trace);

bool isOfSeveralModules(const Query& query, std::span<const OpTotal> totals);

inline Cell programCell(const Trace& trace, std::optional<ProgramId> program) {
    return program ? Cell(std::to_string(trace.programs[*program].id)) : Cell();
}

inline Cell phaseCell(std::optional<Phase> phase) {
    return phase ? textCell(phaseName(*phase)) : Cell();
}

inline Cell hardwareCell(const Peaks& peaks) {
    return peaks.flopsPerSecond ? proseCell(peaks.describe()) : Cell();
}

inline Figure opTimeFigure(Picoseconds time) {
    return {"self_ps", lit("Op time"), Unit::Time, time, lit("Self time. Ops that overlap both count")};
}

/// The table's answer to its question, in a sentence or two.
inline Figure verdictFigure(const Message& text, Subject subject = {}) {
    return {"verdict", lit("Verdict"), Unit::Text, proseCell(text), {}, std::move(subject)};
}

inline Column pathColumn() {
    return {"path_ps", lit("On the path"), Unit::Time,
            lit("The time that each device's critical path spends in it, on whichever device it ran. So it "
                "can exceed the op's mean")};
}

inline Table emptyWaterfall(std::string_view changeTitle) {
    return {.view = "waterfall",
            .columns = {{"name", lit("Name"), Unit::Text},
                        {"from_ps", lit("From"), Unit::Time},
                        {"to_ps", lit("To"), Unit::Time},
                        {"delta_ps", changeTitle, Unit::TimeChange},
                        {"within_noise", lit("In noise"), Unit::Text}}};
}

/// Largest `size_bytes` first, and under a grouping summed by the column of its name.
void rankAndGroupBySize(const ViewOptions& options, Table& table);

/// All of `count` places or, for a chart, the highest of each run of neighbours.
std::vector<std::size_t> placesToChart(const ViewOptions& options, std::size_t count,
                                       const std::function<double(std::size_t)>& valueAt);

/// The values that a setting can take, a line each. People see them in a picker, not as a figure.
Figure choicesFigure(std::string_view key, const std::vector<std::string>& choices);

/// For each of a server's stages: its median step, steps, batch, tokens and time per token. Their keys begin
/// with the stage's name.
std::vector<Figure> servingFigures(std::span<const StageTimes> stages);

/// If the table has no rows since the capture lacks what it needs, says so.
void noteIfLacking(const Query& query, Need need, Table& table);

}  // namespace ridgeline
