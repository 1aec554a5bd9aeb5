#include "widgets/common/Strings.h"

#include "model/base/KernelName.h"
#include "model/base/Text.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

/// Rich text breaks lines only at spaces, and a kernel's name may have none.
QString wrappedHtml(const QString& text) {
    constexpr qsizetype kLineLength = 80;
    constexpr qsizetype kMostLines = 6;
    QStringList lines;
    for (qsizetype at = 0; at < text.size() && lines.size() < kMostLines;) {
        QString line = text.mid(at, kLineLength);
        const qsizetype space = line.lastIndexOf(' ');
        if (at + kLineLength < text.size() && space > kLineLength / 2) line.truncate(space + 1);
        at += line.size();
        lines << line.toHtmlEscaped() + (lines.size() + 1 == kMostLines && at < text.size() ? "…" : "");
    }
    return lines.join("<br>");
}

}  // namespace

QString labelText(std::string_view name) {
    constexpr std::size_t kLongest = 400;
    return toQString(elideName(toPrintable(shortKernelName(name)), kLongest));
}

QString elidedName(const QString& name, const QFontMetrics& metrics, int width) {
    const int whole = metrics.horizontalAdvance(name);
    if (whole <= width) return name;
    const std::string text = name.toStdString();
    for (auto columns = static_cast<int>(displayWidth(text)) * width / whole; columns > 3;
         columns -= 1 + (columns / 24)) {
        if (QString cut = toQString(elideName(text, columns)); metrics.horizontalAdvance(cut) <= width)
            return cut;
    }
    return {};
}

QString withoutMnemonics(QString text) {
    return text.replace('&', "&&");
}

QString tooltipHtml(const QString& title, const TooltipRows& rows) {
    QString body;
    for (const auto& [name, value] : rows) {
        if (value.isEmpty()) continue;
        body += QString(
                    "<tr><td style='color:%1; padding-right:10px; white-space:pre'>%2</td><td "
                    "style='white-space:pre'>%3</td></tr>")
                    .arg(theme().muted.name(), name.toHtmlEscaped(), wrappedHtml(value));
    }
    const QString heading = "<div style='white-space:pre'>" +
                            (body.isEmpty() ? wrappedHtml(title) : "<b>" + wrappedHtml(title) + "</b>") +
                            "</div>";
    return "<qt>" + heading + (body.isEmpty() ? "" : "<table style='margin-top:3px'>" + body + "</table>") +
           "</qt>";
}

QString rowTooltip(const Table& table, std::size_t row, std::initializer_list<std::string_view> keys) {
    TooltipRows rows;
    if (!table.rows[row].label.empty())
        rows.append({titleText(lit("Kernel")), toQString(textIn(table.cell(row, "name")))});
    for (const std::string_view key : keys) {
        const Column& column = table.columns[table.columnIndex(key)];
        if (isKnown(table.cell(row, key)))
            rows.append({titleText(column.title), cellText(table.cell(row, key), column.unit)});
    }
    return tooltipHtml(toQString(localCell(table, row, "name")), rows);
}

}  // namespace ridgeline
