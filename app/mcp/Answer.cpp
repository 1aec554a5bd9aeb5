#include "app/mcp/Answer.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline::mcp {
namespace {

constexpr std::size_t kLongestAnswer = 50'000;
constexpr std::size_t kLongestUnaskedAnswer = 24'000;
constexpr std::size_t kLongestCellText = 1'000;
constexpr std::size_t kLongestFieldText = 8'000;
constexpr std::size_t kMostNotes = 20;

/// Whether it had to.
bool shortenTexts(Json& value, std::size_t longest) {
    if (value.is_string()) {
        auto& text = value.get_ref<std::string&>();
        if (text.size() <= longest) return false;
        while (longest > 0 && (static_cast<unsigned char>(text[longest]) & 0xC0U) == 0x80) --longest;
        text = text.substr(0, longest) + "…";
        return true;
    }
    bool isShortened = false;
    if (value.is_structured())
        for (Json& item : value) isShortened |= shortenTexts(item, longest);
    return isShortened;
}

Json withColumns(Json row, const std::vector<std::string>& columns) {
    if (columns.empty()) return row;
    Json chosen = Json::object();
    for (const std::string& column : columns) {
        if (!row.contains(column)) {
            std::vector<std::string> keys;
            for (const auto& [key, value] : row.items()) keys.push_back(key);
            throw UsageError(fmt::format("no column \"{}\"; there are {}", column, fmt::join(keys, ", ")));
        }
        chosen[column] = row[column];
    }
    return chosen;
}

Json notesJson(const std::vector<Note>& notes) {
    Json all = Json::array();
    for (const Note& note : std::span(notes).first(std::min(notes.size(), kMostNotes)))
        all.push_back(jsonOf(note));
    if (notes.size() > kMostNotes)
        all.push_back({{"level", "warning"},
                       {"code", "more_notes"},
                       {"message", fmt::format("{} more notes are left out.", notes.size() - kMostNotes)}});
    return all;
}

}  // namespace

void Answer::setRows(std::string key, std::vector<Json> rows) {
    constexpr std::size_t kBytesPerField = 128;
    rowsKey = std::move(key);
    rowCount = rows.size();
    memory = rows.empty() ? 0 : rows.size() * rows.front().size() * kBytesPerField;
    row = [all = std::move(rows)](std::size_t index) { return all[index]; };
}

std::string lineOf(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Answer answerOf(Table table) {
    Answer answer{.fields = {{"view", table.view}, {"summary", figuresJson(table)}},
                  .notes = table.notes,
                  .rowsKey = "rows",
                  .rowCount = table.rows.size(),
                  .unlisted = table.omittedRows,
                  .ranking = table.ranking()};
    for (const Row& row : table.rows) {
        for (const Cell& cell : row.cells) answer.memory += sizeof(Cell) + textIn(cell).size();
    }
    answer.row = [all = std::move(table)](std::size_t index) { return rowJson(all, all.rows[index]); };
    return answer;
}

Parameters pageParameters(std::size_t defaultRows, bool withColumns) {
    Parameters parameters{
        {.name = "top", .type = Parameter::Type::Count, .help = "Rows to return", .fallback = defaultRows},
        {"offset", Parameter::Type::Count, "The last answer's next_offset"}};
    if (withColumns) parameters.push_back({"columns", Parameter::Type::Texts, "Only these fields of a row"});
    return asCommon(parameters);
}

Json pageOf(const Answer& answer, const Arguments& arguments) {
    Json page = answer.fields;
    Json notes = notesJson(answer.notes);
    bool isShortened = shortenTexts(page, kLongestFieldText);
    isShortened |= shortenTexts(notes, kLongestCellText);
    if (!answer.rowsKey.empty()) {
        constexpr std::size_t kRoomForCounts = 200;
        const auto columns = arguments.get<std::vector<std::string>>("columns");
        const std::size_t first = std::min(arguments.get<std::size_t>("offset"), answer.rowCount);
        const std::size_t last = std::min(first + arguments.get<std::size_t>("top"), answer.rowCount);
        std::size_t size = lineOf(page).size() + lineOf(notes).size() + kRoomForCounts;
        // Chosen by rank, and listed as they lie, so that a tree reads as one.
        std::map<std::size_t, Json> rows;
        for (std::size_t place = first; place < last; ++place) {
            const std::size_t index = answer.ranking.empty() ? place : answer.ranking[place];
            Json row = withColumns(answer.row(index), columns);
            const bool isRowShortened = shortenTexts(row, kLongestCellText);
            size += lineOf(row).size() + 1;
            if (size > (arguments.wasGiven("top") ? kLongestAnswer : kLongestUnaskedAnswer) && !rows.empty())
                break;
            isShortened |= isRowShortened;
            rows[index] = std::move(row);
        }
        page[answer.rowsKey] = Json::array();
        for (auto& [index, row] : rows) page[answer.rowsKey].push_back(std::move(row));
        const std::size_t total = answer.rowCount + answer.unlisted;
        page["total_rows"] = total;
        page["omitted_rows"] = total - rows.size();
        page["truncated"] = rows.size() < total;
        if (!rows.empty() && first + rows.size() < answer.rowCount) page["next_offset"] = first + rows.size();
    }
    if (isShortened) page["shortened_text"] = true;
    page["notes"] = std::move(notes);
    return page;
}

}  // namespace ridgeline::mcp
