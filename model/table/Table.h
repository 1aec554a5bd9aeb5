#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "model/base/Note.h"
#include "model/base/Subject.h"
#include "model/base/Task.h"
#include "model/base/Units.h"

namespace ridgeline {

/// Text that the window translates. A plain string in a cell is a name, or a word that its column has few of.
struct Prose : Message {
    Prose(Message message) : Message(std::move(message)) {}
};

/// std::monostate is unknown, which is never the same as zero or empty.
using Cell = std::variant<std::monostate, std::int64_t, double, bool, std::string, Prose>;

/// Empty text is unknown.
Cell textCell(std::string_view text);
inline Cell proseCell(const Message& text) {
    return text.empty() ? Cell() : Cell(text);
}

template <typename Number>
Cell numberCell(std::optional<Number> number) {
    return number ? Cell(*number) : Cell();
}

/// Moves its arguments, where a braced list would copy each text.
template <typename... Values>
std::vector<Cell> cellsOf(Values&&... values) {
    std::vector<Cell> cells;
    cells.reserve(sizeof...(values));
    (cells.emplace_back(std::forward<Values>(values)), ...);
    return cells;
}

/// number * scale, rounded; unknown if that is too large.
Cell wholeCell(std::optional<double> number, double scale = 1);

/// 100 * part / whole; unknown if the whole is zero.
Cell percentCell(double part, double whole);
Cell percentCell(std::int64_t part, std::int64_t whole);

inline bool isKnown(const Cell& cell) {
    return !std::holds_alternative<std::monostate>(cell);
}
inline bool isText(const Cell& cell) {
    return std::holds_alternative<std::string>(cell) || std::holds_alternative<Prose>(cell);
}
std::optional<double> numberIn(const Cell& cell);
std::string_view textIn(const Cell& cell);

/// For people: a scaled unit, and a dash for unknown.
std::string formatCell(const Cell& cell, Unit unit);

/// Makes a column's cells when they are read. Making all of a million rows would take a second.
class CellMaker {
public:
    explicit CellMaker(std::function<Cell(std::size_t row)> make) : make_(std::move(make)) {}

    Cell make(std::size_t row) const { return make_(row); }
    /// It is kept for as long as this lives.
    const Cell& kept(std::size_t row) const;

private:
    std::function<Cell(std::size_t)> make_;
    mutable std::mutex mutex_;
    mutable std::unordered_map<std::size_t, Cell> kept_;
};

struct Column {
    /// CSV and JSON have every column. People get fewer.
    enum class Shown : std::uint8_t { Always, InWindow, Never };

    std::string_view key;  ///< for scripts; ends in the unit
    std::string_view title;
    Unit unit = Unit::Text;
    std::string_view meaning;
    Shown shown = Shown::Always;
    bool isProse = false;                    ///< to be read whole, so it is not shortened
    std::shared_ptr<const CellMaker> maker;  ///< for the rows that hold no cells. It reads the trace
};

struct Row {
    std::vector<Cell> cells;  ///< none, if the columns make them
    Subject subject;
    std::uint32_t depth = 0;  ///< in a tree, rows come depth first
    std::string label;        ///< what people read, where that is not the name that scripts get

    template <typename... Values>
    void add(Values&&... values) {
        (cells.emplace_back(std::forward<Values>(values)), ...);
    }
};

/// A number about the table as a whole.
struct Figure {
    std::string_view key;
    std::string_view title;
    Unit unit = Unit::Text;
    Cell value;
    std::string_view meaning;
    Subject subject;       ///< of a figure that names something
    bool isLeast = false;  ///< the true value may be far higher

    bool isShown() const { return isKnown(value) && !title.empty(); }
    /// For people.
    std::string text() const;
};

/// The result of every view, and the only thing that the window and the command line present. Nothing
/// computes from it.
struct Table {
    std::string_view view;
    std::vector<Column> columns;
    std::vector<Row> rows;
    std::vector<Figure> figures;
    std::vector<Note> notes;

    std::string_view rankedBy;       ///< the key of the column whose largest values matter most, if any
    std::string_view sectionBy;      ///< the key of a column that splits the rows under headings, if any
    bool isLongestFirst = false;     ///< it is a ranking, though by no one column
    bool isProse = false;            ///< a row reads as paragraphs under its first cell
    bool showsEmptyColumns = false;  ///< the user has named them
    std::size_t omittedRows = 0;

    /// Makes the row that follows `rows`, for a table that may be too long to hold. None at the end. It reads
    /// the trace, and may throw what a view does.
    std::function<std::optional<Row>()> nextRow;
    std::optional<std::size_t> rowCount;  ///< of such a table, if it is known beforehand

    void addColumns(const std::vector<Column>& more) {
        columns.insert(columns.end(), more.begin(), more.end());
    }
    void addFigures(const std::vector<Figure>& more) {
        figures.insert(figures.end(), more.begin(), more.end());
    }
    void addNote(NoteCode code, Message text) { notes.emplace_back(code, std::move(text)); }

    /// Throws std::out_of_range for a key that the table lacks.
    std::size_t columnIndex(std::string_view key) const;
    Column& columnAt(std::string_view key) { return columns[columnIndex(key)]; }
    const Cell& cell(std::size_t row, std::string_view key) const { return cellAt(row, columnIndex(key)); }
    const Cell& cellAt(std::size_t row, std::size_t column) const {
        return isMadeWhenRead(row, column) ? columns[column].maker->kept(row) : rows.at(row).cells.at(column);
    }
    /// For going through all rows: a cell that has to be made lies in `room`, and is not kept.
    const Cell& cellAt(std::size_t row, std::size_t column, Cell& room) const {
        return isMadeWhenRead(row, column) ? room = columns[column].maker->make(row)
                                           : rows[row].cells[column];
    }
    bool isMadeWhenRead(std::size_t row, std::size_t column) const {
        return columns[column].maker && rows[row].cells.empty();
    }
    /// Keeps these rows, in this order, with all their cells.
    void keepRows(const std::vector<std::size_t>& kept);
    /// Gives each row its cells, so that the table no longer needs the trace, and rows can be moved.
    void makeCells(const Task& task);

    /// Unknown if there is no such figure.
    const Cell& figure(std::string_view key) const;

    /// None if there is no such figure, or it names nothing.
    Subject subjectOfFigure(std::string_view key) const;
    bool hasColumn(std::string_view key) const { return std::ranges::count(columns, key, &Column::key) > 0; }
    /// Whether people would see nothing in it.
    bool isEmptyColumn(std::size_t column) const;
    /// Those that are not empty, and are shown at least as widely as `least`.
    std::vector<std::size_t> shownColumns(Column::Shown least = Column::Shown::Always) const;

    /// To an earlier place; with those that follow it, up to `count`.
    void moveColumn(std::string_view key, std::ptrdiff_t place, std::ptrdiff_t count = 1);

    /// The rows' indices, highest-ranked first, or else as they lie.
    std::vector<std::size_t> ranking() const;

    /// Makes rows until it has `count`. False once there are no more.
    bool fetchRows(std::size_t count);
    /// Makes no further row, and counts those that would have followed the first `made`.
    void closeRows(std::size_t made);

    /// Keeps the `count` highest-ranked rows in their order, or else the first.
    void keepTop(std::size_t count);
};

}  // namespace ridgeline
