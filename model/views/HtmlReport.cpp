#include "model/views/HtmlReport.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "model/table/Writers.h"

namespace ridgeline {
namespace {

constexpr std::size_t kReportRows = 25;

constexpr const char* kLight =
    "--page:#f3f4f7;--card:#fff;--line:#e3e6eb;--text:#1b1f27;--muted:#5c6573;--link:#2463c4;--note:#e7effc;-"
    "-warn:#fcf1d9";
constexpr const char* kDark =
    "--page:#14171c;--card:#1d2128;--line:#313742;--text:#e6e9ef;--muted:#9aa3b2;--link:#74a9f5;--note:#"
    "22324b;--warn:#43361b";
constexpr const char* kStyle = R"(
body{margin:0 auto;max-width:1240px;padding:24px;background:var(--page);color:var(--text);font:14px/1.45 Inter,system-ui,sans-serif;
font-variant-ligatures:none}
h1{margin:0;font-size:26px;overflow-wrap:anywhere}h2{margin:0;font-size:18px}p{margin:4px 0 12px;color:var(--muted)}
nav{margin:12px 0}a{color:var(--link);text-decoration:none;margin-right:14px;white-space:nowrap}
section{margin:16px 0;padding:18px;background:var(--card);border:1px solid var(--line);border-radius:10px}
dl{display:flex;flex-wrap:wrap;gap:10px 30px;margin:12px 0}dt{color:var(--muted);font-size:12px}dd{margin:0;font-size:17px;font-weight:600}
img{max-width:100%;vertical-align:top}.rows{overflow-x:auto}
table{border-collapse:collapse;width:100%;font-size:13px;font-variant-numeric:tabular-nums}
th,td{padding:4px 10px;border-bottom:1px solid var(--line);text-align:left;white-space:pre}th{color:var(--muted);font-weight:500}
.n{text-align:right}.info,.warning{margin:6px 0;padding:6px 10px;border-radius:6px;background:var(--note)}.warning{background:var(--warn)}
.verdict{margin:10px 0;color:var(--text);font-size:18px}.facts dd{font-size:14px;font-weight:400}
small{display:block;margin-top:8px;color:var(--muted)})";

std::string escaped(std::string_view text) {
    return absl::StrReplaceAll(toPrintable(text),
                               {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string figuresHtml(const Table& table) {
    std::string html;
    for (const Figure& figure : table.figures) {
        if (!figure.isShown() || figure.key == "verdict") continue;
        html += fmt::format(R"(<div title="{}"><dt>{}</dt><dd>{}</dd></div>)", escaped(figure.meaning),
                            escaped(figure.title), escaped(figure.text()));
    }
    return html.empty() ? "" : "<dl>" + html + "</dl>\n";
}

std::string proseHtml(const Table& table) {
    std::string html;
    for (const Paragraphs& each : paragraphsOf(table)) {
        html += fmt::format("<h3>{}</h3>\n", escaped(each.heading));
        for (const Message& text : each.texts) html += fmt::format("<p>{}</p>\n", escaped(text.text()));
    }
    return html;
}

std::string rowsHtml(const ReportSection& section) {
    Table table = section.table;
    if (table.rows.empty() || !table.sectionBy.empty()) return {};  // those are in the pictures
    if (table.isProse) return proseHtml(table);
    table.keepTop(kReportRows);
    for (Column& column : table.columns) {
        if (isWordIn(column.key, "shape a_shape b_shape source") && column.shown == Column::Shown::InWindow)
            column.shown = Column::Shown::Always;
    }
    const std::vector<std::size_t> shown = table.shownColumns();
    std::string html = R"(<div class="rows"><table><tr>)";
    const auto alignment = [&](std::size_t column) {
        return table.columns[column].unit == Unit::Text ? "" : R"( class="n")";
    };
    for (const std::size_t column : shown) {
        html += fmt::format(R"(<th{} title="{}">{}</th>)", alignment(column),
                            escaped(table.columns[column].meaning), escaped(table.columns[column].title));
    }
    for (const Row& row : table.rows) {
        html += "</tr>\n<tr>";
        for (const std::size_t column : shown) {
            const std::string_view key = table.columns[column].key;
            const std::string whole = formatCell(row.cells[column], table.columns[column].unit);
            std::string text = key == "source" ? std::string(afterLast(whole, '/')) : shortKernelName(whole);
            if (key == "name" && !row.label.empty()) text = row.label;
            html += fmt::format("<td{}>{}{}</td>", alignment(column),
                                std::string(column == shown.front() ? 4 * std::size_t{row.depth} : 0, ' '),
                                escaped(elideName(text, 56)));
        }
    }
    html += "</tr></table></div>\n";
    if (table.omittedRows > 0)
        html += fmt::format("<small>{} more rows are in {}.csv{}</small>\n",
                            formatCount(static_cast<std::int64_t>(table.omittedRows)), escaped(section.name),
                            section.totals ? ", which has totals over the capture" : "");
    return html;
}

}  // namespace

std::string reportHtml(const ReportHead& head, const std::vector<ReportSection>& sections, bool isDark) {
    std::string html =
        fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title><style>:root{{{2}}}{3}</style></head><body>
<h1>{0}</h1><p class="verdict">{1}</p><dl class="facts">)",
                    escaped(head.title), escaped(head.verdict), isDark ? kDark : kLight, kStyle);
    for (const auto& [name, value] : head.facts) {
        if (!value.empty())
            html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", escaped(name), escaped(value));
    }
    html += "</dl><nav>";
    for (const ReportSection& section : sections)
        html += fmt::format("<a href=\"#{}\">{}</a> ", escaped(section.name), escaped(section.title));
    html += "</nav>\n";
    std::vector<Note> said;
    for (const ReportSection& section : sections) {
        html += fmt::format("<section id=\"{}\"><h2>{}</h2><p>{}</p>\n", escaped(section.name),
                            escaped(section.title), escaped(section.summary));
        for (const Note& note : section.table.notes) {
            if (std::ranges::count(said, note) == 0)
                html += fmt::format("<div class=\"{}\">{}</div>\n", note.levelName(),
                                    escaped(said.emplace_back(note).message()));
        }
        if (const std::string_view verdict = textIn(section.table.figure("verdict"));
            !verdict.empty() && verdict != head.verdict)
            html += fmt::format("<p class=\"verdict\">{}</p>\n", escaped(verdict));
        html += figuresHtml(section.table);
        for (const ReportSection::Picture& picture : section.pictures) {
            html +=
                fmt::format(R"(<img alt="{}" style="width:{}%" src="data:image/png;base64,{}">)",
                            escaped(picture.title), picture.widthPercent, absl::Base64Escape(picture.png));
        }
        html += rowsHtml(section) + "</section>\n";
    }
    return html + "<small>Made with Ridgeline " RIDGELINE_VERSION "</small></body></html>\n";
}

}  // namespace ridgeline
