#include "widgets/export/ExportActions.h"

#include <QApplication>
#include <QClipboard>

#include "model/table/Writers.h"
#include "widgets/common/Strings.h"
#include "widgets/export/PictureDialog.h"
#include "widgets/pages/ProsePage.h"
#include "widgets/table/TableView.h"

namespace ridgeline {
namespace {

/// A tree's file has a group beside its members, which would count twice in a sum.
Table withDepthColumn(Table table) {
    if (table.hasColumn("depth") || std::ranges::count(table.rows, 0U, &Row::depth) == std::ssize(table.rows))
        return table;
    table.columns.push_back({"depth", {}, Unit::Count});
    for (Row& row : table.rows) row.add(std::int64_t{row.depth});
    return table;
}

/// A CSV file has no figures, so each row says what its numbers are of.
Table withBasisColumn(Table table) {
    const auto basis = std::ranges::find(table.figures, "basis", &Figure::key);
    if (basis == table.figures.end()) return table;
    table.columns.push_back({"basis", basis->title, Unit::Text});
    for (Row& row : table.rows) row.add(fmt::format("{} {}", basis->title, textIn(basis->value)));
    return table;
}

void addTableActions(QMenu& menu, TableView* view, ExportHost* host) {
    const auto addFile = [&](const QString& text, const QString& suffix, const QString& filter,
                             std::string (*write)(const Table&)) {
        menu.addAction(text, view, [view, host, suffix, filter, write] {
            const QString path =
                host->askForFile(toQString(view->tableModel().table().view) + suffix, filter);
            if (!path.isEmpty())
                host->save(path, [table = view->shownTable(false), write] { return write(table); });
        });
    };
    const bool hasSelection = view->selectionModel()->hasSelection();
    menu.addAction(hasSelection ? QMenu::tr("Copy Rows") : QMenu::tr("Copy Table"), view,
                   [view] { view->copyRows(toTsv); });
    menu.addAction(hasSelection ? QMenu::tr("Copy Rows as Markdown") : QMenu::tr("Copy Table as Markdown"),
                   view, [view] { view->copyRows(toMarkdown); });
    addFile(QMenu::tr("Export Table as CSV…"), ".csv", QMenu::tr("CSV (*.csv)"),
            [](const Table& table) { return toCsv(withDepthColumn(withBasisColumn(table))); });
    addFile(QMenu::tr("Export Table as JSON…"), ".json", QMenu::tr("JSON (*.json)"),
            [](const Table& table) { return toJson(withDepthColumn(table)); });
}

void addProseActions(QMenu& menu, const ProsePage& page, ExportHost* host) {
    Table table = *page.table();
    std::erase_if(table.rows,
                  [](const Row& row) { return row.depth > 0; });  // those repeat their parent's evidence
    menu.addAction(QMenu::tr("Copy as Markdown"), &page,
                   [table] { QApplication::clipboard()->setText(toQString(toMarkdownReport(table))); });
    const auto addFile = [&](const QString& text, const QString& suffix, const QString& filter,
                             std::string (*write)(const Table&)) {
        menu.addAction(text, &page, [table, host, suffix, filter, write] {
            const QString path = host->askForFile(toQString(table.view) + suffix, filter);
            if (!path.isEmpty()) host->save(path, [table, write] { return write(table); });
        });
    };
    addFile(QMenu::tr("Export as Markdown…"), ".md", QMenu::tr("Markdown (*.md)"), toMarkdownReport);
    addFile(QMenu::tr("Export as CSV…"), ".csv", QMenu::tr("CSV (*.csv)"), toCsv);
    addFile(QMenu::tr("Export as JSON…"), ".json", QMenu::tr("JSON (*.json)"), toJson);
}

void addChartActions(QMenu& menu, QWidget* chart, ExportHost* host) {
    const auto picture = [chart, host] {
        QStringList caption{host->caption()};
        for (const QObject* above = chart; above != nullptr; above = above->parent()) {
            if (const auto* page = qobject_cast<const Page*>(above);
                page != nullptr && !page->basis().isEmpty())
                caption << page->basis();
        }
        return Picture{chart, caption.join("  ·  "), (chart->size() + QSize(14, 63)).expandedTo({560, 320})};
    };
    menu.addAction(QMenu::tr("Copy Picture"), chart,
                   [picture] { QApplication::clipboard()->setImage(picture().image()); });
    menu.addAction(QMenu::tr("Export Picture…"), chart,
                   [picture, host] { (new PictureDialog(picture(), *host))->open(); });
}

}  // namespace

void addExportActions(QMenu& menu, QWidget* widget) {
    auto* host = dynamic_cast<ExportHost*>(widget->window());
    if (host == nullptr) return;
    if (!menu.isEmpty()) menu.addSeparator();
    if (auto* view = qobject_cast<TableView*>(widget)) addTableActions(menu, view, host);
    if (dynamic_cast<Chart*>(widget) != nullptr) addChartActions(menu, widget, host);
    if (const auto* page = qobject_cast<ProsePage*>(widget); page != nullptr && page->table())
        addProseActions(menu, *page, host);
}

void addExportActionsIn(QMenu& menu, const QWidget& view) {
    QList<QWidget*> widgets = view.findChildren<QWidget*>();
    widgets.removeIf([](QWidget* widget) {
        return !widget->isVisible() ||
               (qobject_cast<TableView*>(widget) == nullptr && qobject_cast<ProsePage*>(widget) == nullptr &&
                dynamic_cast<Chart*>(widget) == nullptr);
    });
    for (QWidget* widget : widgets) {
        const QString name = widget->fontMetrics().elidedText(widget->accessibleName(), Qt::ElideRight, 300);
        addExportActions(widgets.size() == 1 ? menu : *menu.addMenu(withoutMnemonics(name)), widget);
    }
}

}  // namespace ridgeline
