#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/table/Writers.h"

namespace ridgeline {
namespace {

constexpr std::size_t kWidestCell = 44;
constexpr std::size_t kNoteWidth = 110;

using Line = std::vector<std::string>;

std::string alignLines(const std::vector<Line>& lines, const std::vector<bool>& rightAligned) {
    std::vector<std::size_t> widths(rightAligned.size());
    for (const Line& line : lines) {
        for (std::size_t at = 0; at < line.size(); ++at)
            widths[at] = std::max(widths[at], displayWidth(line[at]));
    }
    std::string text;
    for (const Line& line : lines) {
        std::string out;
        for (std::size_t at = 0; at < line.size(); ++at) {
            const std::string padding(widths[at] - displayWidth(line[at]), ' ');
            out += (rightAligned[at] ? padding + line[at] : line[at] + padding) + "  ";
        }
        text += out.substr(0, out.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string figuresText(const Table& table) {
    std::vector<Line> lines;
    for (const Figure& figure : table.figures) {
        if (figure.isShown() && figure.key != "verdict")
            lines.push_back({std::string(figure.title), toPrintable(figure.text())});
    }
    return alignLines(lines, {false, false});
}

std::string cellText(const Row& row, std::size_t index, const Column& column) {
    const std::string text = toPrintable(shortKernelName(formatCell(row.cells[index], column.unit)));
    return column.isProse ? text : elideMiddle(text, kWidestCell);
}

std::string shareBar(const Cell& share) {
    constexpr double kPercentPerBlock = 4;
    std::string bar;
    const double percent = std::clamp(numberIn(share).value_or(0), 0.0, 100.0);
    for (long blocks = std::lround(percent / kPercentPerBlock); blocks > 0; --blocks) bar += "█";
    return bar;
}

/// Rows under a heading have bars in place of column titles.
std::string rowsText(const Table& table) {
    const bool hasSections = !table.sectionBy.empty();
    const std::vector<std::size_t> shown = table.shownColumns();
    std::vector<bool> rightAligned;
    Line titles;
    for (const std::size_t column : shown) {
        rightAligned.push_back(table.columns[column].unit != Unit::Text);
        titles.emplace_back(table.columns[column].title);
    }
    rightAligned.push_back(false);

    std::vector<Line> lines;
    if (!hasSections) lines.push_back(titles);
    std::string_view section;
    for (const Row& row : table.rows) {
        const std::string_view heading =
            hasSections ? textIn(row.cells[table.columnIndex(table.sectionBy)]) : "";
        if (heading != section) {
            if (!lines.empty()) lines.emplace_back();
            lines.push_back({std::string(section = heading)});
        }
        Line& line = lines.emplace_back();
        for (const std::size_t column : shown) line.push_back(cellText(row, column, table.columns[column]));
        if (line.empty()) continue;
        line.front().insert(0, 2 * std::size_t{row.depth + (hasSections ? 1 : 0)}, ' ');
        if (hasSections) line.push_back(shareBar(row.cells[shown.back()]));
    }
    return alignLines(lines, rightAligned);
}

/// `message` after `text`, with its later lines set in.
std::string wrapped(std::string text, const std::string& message, std::size_t indent) {
    std::size_t column = text.size();
    for (const std::string_view word : split(message, ' ')) {
        column += displayWidth(word) + 1;
        const bool wraps = column > kNoteWidth;
        if (wraps) column = displayWidth(word) + indent;
        text += wraps ? '\n' + std::string(indent, ' ') : " ";
        text += word;
    }
    return text + '\n';
}

std::string proseText(const Table& table) {
    std::string text;
    for (const Paragraphs& each : paragraphsOf(table)) {
        text += fmt::format("{}{}\n", text.empty() ? "" : "\n", toPrintable(each.heading));
        for (const Message& paragraph : each.texts) text += wrapped(" ", toPrintable(paragraph.text()), 4);
    }
    return text;
}

}  // namespace

std::vector<Paragraphs> paragraphsOf(const Table& table) {
    const bool needsTitles = std::ranges::count(table.columns, true, &Column::isProse) > 1;
    std::vector<Paragraphs> all;
    for (const Row& row : table.rows) {
        std::string heading(textIn(row.cells.front()));
        std::vector<Message> texts;
        std::vector<Message> numbers;
        for (std::size_t index = 1; index < table.columns.size(); ++index) {
            const Column& column = table.columns[index];
            if (column.shown != Column::Shown::Always || !isKnown(row.cells[index])) continue;
            const auto* prose = std::get_if<Prose>(&row.cells[index]);
            const Message text =
                prose != nullptr ? Message(*prose) : formatCell(row.cells[index], column.unit);
            (column.isProse ? texts : numbers)
                .push_back(needsTitles ? compose("{0}: {1}", column.title, text) : text);
        }
        if (!numbers.empty()) heading += fmt::format(" ({})", joined(numbers, "; ").text());
        if (all.empty() || all.back().heading != heading) all.push_back({heading});
        all.back().texts.insert(all.back().texts.end(), texts.begin(), texts.end());
    }
    return all;
}

std::string toText(const Table& table) {
    std::string rows = table.rows.empty() && table.omittedRows == 0
                           ? "No rows.\n"
                           : (table.isProse ? proseText(table) : rowsText(table));
    if (table.omittedRows > 0) {
        rows += fmt::format("… and {} more; --top N or --format csv shows them.\n",
                            formatCount(static_cast<std::int64_t>(table.omittedRows)));
    }
    const std::string_view headline = textIn(table.figure("headline"));
    std::string notes;
    for (const Note& note : table.notes)
        notes += wrapped(note.level == Level::Warning ? "Warning:" : "Note:", toPrintable(note.message()), 2);
    const std::string_view verdict = textIn(table.figure("verdict"));
    std::vector<std::string> blocks{headline.empty() ? "" : toPrintable(headline) + '\n',
                                    verdict.empty() ? "" : wrapped("Verdict:", toPrintable(verdict), 2),
                                    figuresText(table), rows, notes};
    std::erase(blocks, std::string());
    return fmt::format("{}", fmt::join(blocks, "\n"));
}

}  // namespace ridgeline
