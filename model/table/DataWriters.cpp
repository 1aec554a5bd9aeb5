#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <ranges>

#include "model/base/Text.h"
#include "model/table/Writers.h"

namespace ridgeline {
namespace {

/// Tabs and line ends are safe within quotes, and a terminal obeys the others.
std::string withoutControlCodes(std::string_view text) {
    std::string safe;
    for (std::size_t end = 0; (end = text.find_first_of("\t\n")) != std::string_view::npos;
         text.remove_prefix(end + 1))
        safe += toPrintable(text.substr(0, end)) + text[end];
    return safe + toPrintable(text);
}

std::string csvField(const Cell& cell) {
    if (!isText(cell)) return rawText(cell);
    std::string text = guardFormula(withoutControlCodes(textIn(cell)));
    if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
    return '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

/// A line for the titles and one for each row, of the columns that people see.
template <typename TitleOf, typename TextOf>
std::vector<std::vector<std::string>> shownCells(const Table& table, TitleOf titleOf, TextOf textOf) {
    std::vector<std::vector<std::string>> lines(table.rows.size() + 1);
    for (const std::size_t index : table.shownColumns(Column::Shown::InWindow)) {
        const Column& column = table.columns[index];
        lines.front().emplace_back(titleOf(column));
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            lines[row + 1].push_back(textOf(table.rows[row].cells[index], column));
    }
    return lines;
}

std::string markdownText(const Cell& cell, const Column& column) {
    std::string text;
    for (const char letter : toPrintable(formatCell(cell, column.unit))) {
        if (column.unit == Unit::Text && contains("\\|`*_[]<>&~$", {&letter, 1})) text += '\\';
        text += letter;
    }
    return text;
}

std::string jsonString(std::string_view text) {
    // JSON allows U+009B, U+009D and U+0090 as they are, and to a terminal each begins a command.
    const bool escapesAll =
        contains(text, "\xc2\x9b") || contains(text, "\xc2\x9d") || contains(text, "\xc2\x90");
    return nlohmann::json(text).dump(-1, ' ', escapesAll, nlohmann::json::error_handler_t::replace);
}

/// `key` is quoted.
std::string jsonMember(std::string_view key, const Cell& cell) {
    const std::string value = isText(cell) ? jsonString(textIn(cell)) : rawText(cell);
    return fmt::format("{}: {}", key, value.empty() ? "null" : value);
}

/// One item a line, so that the output can be read, searched and compared.
std::string jsonArray(const std::vector<std::string>& items) {
    return items.empty() ? "[]" : fmt::format("[\n    {}\n  ]", fmt::join(items, ",\n    "));
}

/// A table's text in three parts, of which the rows may come several times.
class DataWriter {
public:
    DataWriter(const Table& table, bool isJson) : table_(table), isJson_(isJson) {
        for (const Column& column : table.columns)
            keys_.push_back(isJson ? jsonString(column.key) : csvField(std::string(column.key)));
    }

    std::string head() const {
        if (!isJson_) return fmt::format("{}\n", fmt::join(keys_, ","));
        const auto figures = std::views::transform(table_.figures, [](const Figure& figure) {
            return jsonMember(jsonString(figure.key), figure.value);
        });
        return fmt::format("{{\n  \"view\": \"{}\",\n  \"summary\": {{{}}},\n  \"rows\": [", table_.view,
                           fmt::join(figures, ", "));
    }

    std::string rows() {
        std::string text;
        for (const Row& row : table_.rows) {
            if (isJson_) text += written == 0 ? "\n    {" : ",\n    {";
            for (std::size_t column = 0; column < keys_.size(); ++column) {
                if (column > 0) text += isJson_ ? ", " : ",";
                text += isJson_ ? jsonMember(keys_[column], row.cells[column]) : csvField(row.cells[column]);
            }
            text += isJson_ ? '}' : '\n';
            ++written;
        }
        return text;
    }

    std::string tail() const {
        if (!isJson_) return {};
        std::vector<std::string> notes;
        notes.reserve(table_.notes.size());
        for (const Note& note : table_.notes) {
            notes.push_back(fmt::format(R"({{"level": "{}", "code": "{}", "message": {}}})", note.levelName(),
                                        note.code, jsonString(note.message())));
        }
        return fmt::format("{}],\n  \"omitted_rows\": {},\n  \"notes\": {}\n}}\n", written == 0 ? "" : "\n  ",
                           table_.omittedRows, jsonArray(notes));
    }

    std::string all() {
        std::string text = head();
        text += rows();
        return text + tail();
    }

    std::size_t written = 0;

private:
    const Table& table_;
    bool isJson_;
    std::vector<std::string> keys_;
};

}  // namespace

std::string rawText(const Cell& cell) {
    if (const auto* flag = std::get_if<bool>(&cell)) return *flag ? "true" : "false";
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) return std::to_string(*whole);
    if (const auto* real = std::get_if<double>(&cell)) {
        if (!std::isfinite(*real)) return {};
        return *real == std::floor(*real) ? fmt::format("{:.0f}", *real) : fmt::format("{}", *real);
    }
    return std::string(textIn(cell));
}

std::string guardFormula(std::string_view text) {
    const bool looksLikeFormula = !text.empty() && contains("=+-@\t\r", text.substr(0, 1));
    return (looksLikeFormula ? "'" : "") + std::string(text);
}

std::string toCsv(const Table& table) {
    return DataWriter(table, false).all();
}

std::string toTsv(const Table& table) {
    const auto textOf = [](const Cell& cell, const Column&) {
        if (textIn(cell).empty()) return rawText(cell);
        const std::string text = guardFormula(toPrintable(textIn(cell)));
        return text.starts_with('"') ? '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"' : text;
    };
    std::string tsv;
    for (const auto& line : shownCells(table, [](const Column& column) { return column.key; }, textOf))
        tsv += fmt::format("{}\n", fmt::join(line, "\t"));
    return tsv;
}

std::string toMarkdown(const Table& table) {
    std::string rule = "|";
    const auto titleOf = [&rule](const Column& column) {
        rule += column.unit == Unit::Text ? "---|" : "--:|";
        return column.title;
    };
    std::string markdown;
    for (const auto& line : shownCells(table, titleOf, markdownText)) {
        const bool isTitles = markdown.empty();
        markdown += fmt::format("| {} |\n{}", fmt::join(line, " | "), isTitles ? rule + '\n' : "");
    }
    return markdown;
}

std::string toMarkdownReport(const Table& table) {
    const auto plain = [](const std::string& text) { return markdownText(text, {}); };
    const std::string_view headline = textIn(table.figure("headline"));
    std::string markdown =
        fmt::format("# {}\n", plain(std::string(headline.empty() ? table.view : headline)));
    Table figures{.columns = {{"name", "Figure", Unit::Text}, {"value", "Value", Unit::Text}}};
    for (const Figure& figure : table.figures) {
        if (figure.isShown()) figures.rows.push_back({cellsOf(textCell(figure.title), figure.text())});
    }
    if (!figures.rows.empty()) markdown += '\n' + toMarkdown(figures);
    if (!table.isProse && !table.rows.empty()) markdown += '\n' + toMarkdown(table);
    if (table.omittedRows > 0) markdown += fmt::format("\n{} more rows are left out.\n", table.omittedRows);
    std::vector<Paragraphs> sections = table.isProse ? paragraphsOf(table) : std::vector<Paragraphs>();
    if (!table.notes.empty()) sections.push_back({"Notes"});
    for (const Note& note : table.notes) sections.back().texts.push_back(note.message());
    for (const Paragraphs& section : sections) {
        markdown += fmt::format("\n## {}\n\n", plain(section.heading));
        for (const Message& text : section.texts) markdown += fmt::format("- {}\n", plain(text.text()));
    }
    return markdown;
}

std::string toJson(const Table& table) {
    return DataWriter(table, true).all();
}

std::function<std::string()> piecesOf(Table& table, bool isJson, std::size_t top) {
    static constexpr std::size_t kRowsAtOnce = 512;
    if (!table.nextRow || top <= table.rows.size()) table.keepTop(top);
    return [&table, top, writer = DataWriter(table, isJson), isDone = false]() mutable {
        if (isDone) return std::string();
        const bool hasMore = table.fetchRows(std::min(kRowsAtOnce, top - writer.written));
        std::string text = writer.written == 0 ? writer.head() : "";
        text += writer.rows();
        table.rows.clear();
        isDone = !hasMore || writer.written == top;
        if (!isDone) return text;
        table.closeRows(writer.written);
        return text + writer.tail();
    };
}

}  // namespace ridgeline
