#include "widgets/panels/InspectionText.h"

#include <QEvent>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

/// Text layout is slow on huge strings, and runs on the UI thread.
QString escapedExcerpt(std::string_view text, qsizetype longest) {
    const QString whole = toQString(text);
    if (whole.size() <= longest) return whole.toHtmlEscaped();
    return whole.left(longest).toHtmlEscaped() +
           InspectionText::tr("… (%1 more characters)").arg(whole.size() - longest);
}

QString sectionHtml(const Inspection::Section& section, std::vector<Subject>& links) {
    QString html = QString("<p style='margin-top:14px; margin-bottom:4px; font-weight:600'>%1</p>")
                       .arg(toQString(localText(section.title)).toHtmlEscaped());
    const QString code =
        section.code.empty()
            ? QString()
            : QString(
                  "<table width='100%' cellpadding='6' bgcolor='%1'><tr><td style=\"white-space:pre-wrap; "
                  "font-family:'%2'; font-size:%3px\">%4</td></tr></table>")
                  .arg(theme().hover.name(), codeFont().family(), QString::number(codeFont().pixelSize()),
                       escapedExcerpt(section.code, 12000));
    if (section.properties.empty()) return html + code;
    std::size_t longestName = 0;
    for (const Inspection::Property& property : section.properties)
        longestName = std::max(longestName, property.name.text().size());
    // Beside its value, an op's or event's long name would break into three lines.
    const QString row =
        section.listsNames && longestName > 18
            ? QString(
                  "<tr><td style='padding-bottom:6px; color:%1'>%2<br><span "
                  "style='color:%4'>%3</span></td></tr>")
            : QString("<tr><td width='") + (longestName > 14 ? "50%" : "36%") +
                  "' style='color:%1'>%2</td><td style='white-space:pre-wrap; color:%4'>%3</td></tr>";
    html += "<table width='100%' cellspacing='0' cellpadding='2'>";
    for (const Inspection::Property& property : section.properties) {
        QString name = escapedExcerpt(localText(property.name), 120);
        if (property.subject != Subject()) {
            name = QString("<a href='%1' style='color:%2; text-decoration:none'>%3</a>")
                       .arg(QString::number(links.size()), theme().accent.name(), name);
            links.push_back(property.subject);
        }
        html += row.arg(theme().muted.name(), name, escapedExcerpt(localText(property.value), 2000),
                        theme().text.name());
    }
    return html + "</table>" + code;
}

}  // namespace

InspectionText::InspectionText(QString hint) : hint_(std::move(hint)) {
    setAccessibleName(tr("Details"));
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { emit followed(Subject(links_.at(link.toString().toULongLong()))); });
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(12);
    present();
}

void InspectionText::setSections(std::vector<Inspection::Section> sections) {
    sections_ = std::move(sections);
    present();
}

void InspectionText::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::StyleChange) present();
}

void InspectionText::present() {
    QString html;
    links_.clear();
    for (const Inspection::Section& section : sections_) html += sectionHtml(section, links_);
    setHtml(html.isEmpty() ? QString("<p style='color:%1'>%2</p>").arg(theme().muted.name(), hint_) : html);
}

}  // namespace ridgeline
