#include "model/base/Text.h"
#include "model/formats/rocprof/Recording.h"
#include "model/ingest/csv/Sheet.h"

namespace ridgeline::rocprof {
namespace {

using csv::Sheet;

/// One row's cells, by their columns' letters.
class CsvRow {
public:
    CsvRow(const Sheet& sheet, std::map<std::string_view, Sheet::Column>& columns, const csv::Cells& cells)
        : sheet_(sheet), columns_(columns), cells_(cells) {}

    std::string_view text(std::string_view name) const {
        const auto [entry, isNew] = columns_.try_emplace(name);
        if (isNew) entry->second = sheet_.find({name});
        return Sheet::text(cells_, entry->second);
    }

    /// 2 for "Agent 2", too.
    std::int64_t operator[](std::string_view name) const {
        return parseInteger(afterLast(text(name), ' ')).value_or(0);
    }

    /// With --agent-index type-relative it is "GPU 1".
    std::int64_t agent(std::string_view name) const {
        return text(name).starts_with("GPU") ? agentOfGpu((*this)[name]) : (*this)[name];
    }

    Record record() const {
        const std::optional<std::int64_t> start = parseInteger(text("starttimestamp"));
        const std::optional<std::int64_t> end = parseInteger(text("endtimestamp"));
        if (!start || end < start)
            throw csv::BadRow(lit("its timestamps are not whole nanoseconds, as after a spreadsheet"));
        return {*start, *end, (*this)["correlationid"]};
    }

    Dispatch dispatch() const {
        const CsvRow& row = *this;
        const bool hasAxes = !text("gridsizex").empty();
        return {record(),
                std::string(text("kernelname")),
                text("dispatchid").empty() ? row["correlationid"] : row["dispatchid"],
                row.agent("agentid"),
                row["queueid"],
                parseInteger(text("streamid")),
                hasAxes ? std::array{row["gridsizex"], row["gridsizey"], row["gridsizez"]}
                        : std::array<std::int64_t, 3>{row["gridsize"], 1, 1},
                hasAxes ? std::array{row["workgroupsizex"], row["workgroupsizey"], row["workgroupsizez"]}
                        : std::array<std::int64_t, 3>{row["workgroupsize"], 1, 1},
                std::max(row["ldsblocksize"], row["groupsegmentsize"]),
                row["vgprcount"]};
    }

private:
    const Sheet& sheet_;
    std::map<std::string_view, Sheet::Column>& columns_;
    const csv::Cells& cells_;
};

Losses forEachCsvRow(const File& file, const Task& task, const std::function<void(const CsvRow&)>& visit) {
    const Sheet sheet(file, {"correlationid", "agenttype"});
    std::map<std::string_view, Sheet::Column> columns;
    return sheet.forEachRow(sheet.header().size(), task,
                            [&](const csv::Cells& cells, std::uint64_t) { visit({sheet, columns, cells}); });
}

}  // namespace

std::optional<CsvKind> csvHeadedBy(std::string_view line) {
    const std::string letters = lettersAndDigitsOf(line);
    if (letters.starts_with("nodeidlogicalnodeidagenttype")) return CsvKind::Agents;
    if (!contains(letters, "correlationid") || !contains(letters, "starttimestamp")) return std::nullopt;
    if (contains(letters, "kernelname") && contains(letters, "agentid"))
        return contains(letters, "countername") ? CsvKind::Counters : CsvKind::Kernels;
    if (contains(letters, "direction") && contains(letters, "agentid")) return CsvKind::Copies;
    return contains(letters, "domain") && contains(letters, "function") ? std::optional(CsvKind::Calls)
                                                                        : std::nullopt;
}

void readCsv(const File& file, CsvKind kind, Recording& recording, const Task& task) {
    std::int64_t gpus = 0;
    const Losses losses = forEachCsvRow(file, task, [&](const CsvRow& row) {
        if (kind == CsvKind::Agents) {
            const bool isGpu = row.text("agenttype") == "GPU";
            recording.addAgent(row["logicalnodeid"],
                               {isGpu, isGpu ? gpus++ : 0, std::string(row.text("productname")),
                                row["cucount"], row["gfxtargetversion"]});
        } else if (kind == CsvKind::Counters) {
            const Dispatch dispatch = row.dispatch();
            const std::optional<double> value = parseReal(row.text("countervalue"));
            if (!value) throw csv::BadRow(lit("its counter's value is not a number"));
            recording.addCounted(dispatch);
            recording.addCounter(dispatch.id, row.text("countername"), *value);
        } else if (kind == CsvKind::Kernels) {
            recording.add(row.dispatch());
        } else if (kind == CsvKind::Copies) {
            recording.add(Copy{row.record(), row.agent("sourceagentid"), row.agent("destinationagentid"),
                               row["streamid"], row["bytes"], row.text("direction")});
        } else {
            recording.process = row["processid"];
            recording.add(Call{row.record(), row.text("domain"), row.text("function"), row["threadid"]});
        }
    });
    losses.noteRows(file.path().filename(), recording.notes);
    if ((!losses.empty() || !losses.holes().empty() || losses.cutLine) && kind != CsvKind::Calls)
        recording.markLost();
}

Span spanOfCsv(const File& file, const Task& task) {
    std::optional<TimeRange> nanos;
    forEachCsvRow(file, task,
                  [&](const CsvRow& row) { extend(nanos, {row.record().start, row.record().end}); });
    return nanos ? Span({static_cast<double>(nanos->start) / 1e9, static_cast<double>(nanos->end) / 1e9})
                 : std::nullopt;
}

}  // namespace ridgeline::rocprof
