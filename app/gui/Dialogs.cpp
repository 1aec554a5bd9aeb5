#include "app/gui/Dialogs.h"

#include <QCheckBox>
#include <QListWidget>
#include <QPointer>
#include <QPushButton>
#include <QShortcut>

#include "app/gui/Settings.h"
#include "model/platform/Cache.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"

namespace ridgeline::dialogs {
namespace {

QDialog* makeDialog(QWidget* parent, const char* name, const QString& title) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName(name);
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

QLayout* keyTable(const QString& title, const TooltipRows& rows) {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(6);
    grid->addWidget(makeHeading(title, 1.1), 0, 0, 1, 2);
    int line = 1;
    for (const auto& [keys, effect] : rows) {
        grid->addWidget(makeHeading(keys, 0.95), line, 0);
        grid->addWidget(makeLabel(effect, true), line++, 1);
    }
    grid->setRowStretch(line, 1);
    return grid;
}

}  // namespace

void layOut(QDialog* dialog, QLabel* advice, QWidget* content, QLabel* status, QDialogButtonBox* buttons) {
    advice->setWordWrap(true);
    auto* layout = makeLayout<QVBoxLayout>(dialog, {16, 16, 16, 16}, 10, {advice, {makeCard(content), 1}});
    if (status != nullptr) layout->addWidget(status);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
}

void chooseRun(QWidget* parent, const std::vector<Run>& runs, const std::function<void(const Run&)>& chosen) {
    QDialog* dialog = makeDialog(parent, "runChooser", QObject::tr("Choose a Run"));
    auto* list = new QListWidget;
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    for (const Run& run : runs) {
        const QString hosts = run.files.size() > 1 ? QObject::tr("%1 hosts").arg(run.files.size())
                                                   : labelText(captureStem(run.files.front()));
        list->addItem(labelText(run.name) + "   ·   " + hosts);
    }
    list->setUniformItemSizes(true);
    list->setCurrentRow(0);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(QObject::tr("Cancel"), QDialogButtonBox::RejectRole);
    buttons->addButton(QObject::tr("Open"), QDialogButtonBox::AcceptRole)->setDefault(true);
    QLabel* advice = makeLabel(
        QObject::tr(
            "Newest first. If one job's hosts saved into different folders, select them all to join them."),
        true);
    layOut(dialog, advice, list, nullptr, buttons);

    QObject::connect(list, &QListWidget::itemDoubleClicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, [list, runs, chosen] {
        std::vector<Run> selected;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->isSelected()) selected.push_back(runs[row]);
        }
        if (!selected.empty()) chosen(joinRuns(selected));
    });
    dialog->resize(480, 360);
    dialog->open();
}

void showCommandPalette(QWidget* parent, const QList<QAction*>& commands) {
    QDialog* dialog = makeDialog(parent, "commandPalette", QObject::tr("Commands"));
    QLineEdit* field = makeField("search", QObject::tr("Type a command"));
    auto* list = new QListWidget;
    list->setFocusPolicy(Qt::NoFocus);
    makeLayout<QVBoxLayout>(dialog, {10, 10, 10, 10}, 8, {field, makeCard(list)});

    const QList<QPointer<QAction>> actions(commands.begin(), commands.end());
    const auto narrow = [list, actions](const QString& text) {
        list->clear();
        for (int index = 0; index < actions.size(); ++index) {
            if (!actions[index] || !actions[index]->iconText().contains(text, Qt::CaseInsensitive)) continue;
            const QString keys = actions[index]->shortcut().toString(QKeySequence::NativeText);
            auto* item = new QListWidgetItem(
                actions[index]->iconText() + (keys.isEmpty() ? "" : "   (" + keys + ")"), list);
            item->setData(Qt::UserRole, index);
        }
        list->setCurrentRow(0);
        if (list->count() == 0)
            (new QListWidgetItem(QObject::tr("No match"), list))->setFlags(Qt::NoItemFlags);
    };
    const auto run = [dialog, list, actions] {
        const QListWidgetItem* item = list->currentItem();
        const bool isCommand = item != nullptr && item->flags() != Qt::NoItemFlags;
        const QPointer<QAction> action = isCommand ? actions[item->data(Qt::UserRole).toInt()] : nullptr;
        dialog->accept();
        if (action) action->trigger();
    };
    narrow({});
    QObject::connect(field, &QLineEdit::textChanged, list, narrow);
    QObject::connect(field, &QLineEdit::returnPressed, dialog, run);
    QObject::connect(list, &QListWidget::itemClicked, dialog, run);
    for (const int step : {-1, 1}) {
        new QShortcut(step < 0 ? Qt::Key_Up : Qt::Key_Down, dialog, [list, step] {
            list->setCurrentRow(std::max(0, std::min(list->currentRow() + step, list->count() - 1)));
        });
    }
    dialog->resize(420, 380);
    dialog->open();
}

void showKeys(QWidget* parent) {
    QDialog* dialog = makeDialog(parent, "keys", QObject::tr("Keys and Mouse"));
    auto* layout = makeLayout<QHBoxLayout>(dialog, {24, 20, 24, 20}, 36);
    const TooltipRows timeline{
        {QObject::tr("W  S"), QObject::tr("Zoom in and out at the pointer")},
        {QObject::tr("A  D"), QObject::tr("Pan left and right")},
        {QObject::tr("Ctrl+wheel,  +  −"), QObject::tr("Zoom")},
        {QObject::tr("Wheel"), QObject::tr("Scroll the lanes; with Shift, pan")},
        {QObject::tr("Shift+drag"), QObject::tr("Pan")},
        {QObject::tr("Click"), QObject::tr("Inspect an event; with Ctrl, several")},
        {QObject::tr("Drag"), QObject::tr("Select a range for all views")},
        {QObject::tr("F,  double click"), QObject::tr("Fit the selection")},
        {QObject::tr("M"), QObject::tr("Mark the selection and its length")},
        {QObject::tr("0"), QObject::tr("Show the whole capture")},
        {QObject::tr("←  →   or   ,  ."), QObject::tr("Previous and next event")},
        {QObject::tr("Shift+↑  Shift+↓"), QObject::tr("An event in the lane above or below")},
        {QObject::tr("1  2  3  4"), QObject::tr("Drag to select, pan, zoom, measure")},
        {QObject::tr("L"), QObject::tr("Show all launch arrows")},
        {QObject::tr("[  ]"), QObject::tr("Follow the event's launch arrow")},
        {QObject::tr("C,  K,  B"), QObject::tr("Critical path; compact; add a bookmark")},
        {QObject::tr("Ctrl+P"), QObject::tr("Find a lane")},
        {QObject::tr("Click a lane's name"), QObject::tr("Fold it; its pin keeps it on top")}};
    layout->addLayout(keyTable(QObject::tr("Timeline"), timeline));
    const TooltipRows everywhere{
        {QObject::tr("/   or   Ctrl+F"), QObject::tr("Search the whole capture")},
        {QObject::tr("Enter,  Shift+Enter"), QObject::tr("Next and previous match")},
        {QObject::tr("Esc"), QObject::tr("Deselect")},
        {QObject::tr("Shift+Esc"), QObject::tr("Clear all filters")},
        {QObject::tr("Ctrl+Z"), QObject::tr("Undo a change of selection")},
        {QObject::tr("Q"), QObject::tr("Show or hide the inspector")},
        {QObject::tr("E"), QObject::tr("Show or hide the drawer of events and SQL")},
        {QObject::tr("Ctrl+1 to Ctrl+8;  Ctrl+Tab"), QObject::tr("Go to a place; to its next tab")},
        {QObject::tr("Alt+←  Alt+→"), QObject::tr("Back and forward")},
        {QObject::tr("Double click a row"), QObject::tr("Go to its events or ops")},
        {QObject::tr("Tab,  ↑  ↓,  Enter"), QObject::tr("Next control; pick within it; open")},
        {QObject::tr("Right click,  Menu key"), QObject::tr("Show in another view, filter or sort")},
        {QObject::tr("Ctrl+C"), QObject::tr("Copy the selected rows")},
        {QObject::tr("Ctrl+O"), QObject::tr("Open a file; with Shift, a folder")},
        {QObject::tr("Ctrl+D"), QObject::tr("Compare with a file; with Shift, swap")},
        {QObject::tr("F5,  Ctrl+W"), QObject::tr("Reload; close")},
        {QObject::tr("Ctrl+E,  Ctrl+L,  Ctrl+S"),
         QObject::tr("Export a report; copy a link; save a session")},
        {QObject::tr("Ctrl+Shift+P"), QObject::tr("Find a command")},
        {QObject::tr("?"), QObject::tr("This list")}};
    layout->addLayout(keyTable(QObject::tr("Everywhere"), everywhere));
    new QShortcut(Qt::Key_Question, dialog, [dialog] { dialog->close(); });
    dialog->open();
}

void chooseHostsToFetch(QWidget* parent, const RemoteRun& run,
                        const std::function<void(const std::vector<std::string>&)>& chosen) {
    QDialog* dialog = makeDialog(parent, "hostChooser", QObject::tr("Choose the Hosts to Download"));
    const auto sizeText = [](std::uint64_t bytes) {
        return cellText(static_cast<double>(bytes), Unit::Bytes);
    };
    auto* list = new QListWidget;
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list->setUniformItemSizes(true);
    for (const RemoteRun::Host& host : run.hosts)
        list->addItem(labelText(host.name) + "  ·  " + sizeText(host.size()));
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(QObject::tr("Cancel"), QDialogButtonBox::RejectRole);
    QPushButton* fetch = buttons->addButton(QObject::tr("Download"), QDialogButtonBox::AcceptRole);
    fetch->setDefault(true);
    QLabel* status = makeLabel({}, true);
    layOut(dialog,
           makeLabel(QObject::tr("This run is large. Ctrl+A selects all hosts. To see them all without "
                                 "keeping their files, use ridgeline-cli summarize."),
                     true),
           list, status, buttons);
    QObject::connect(list, &QListWidget::itemSelectionChanged, dialog, [=] {
        std::uint64_t size = 0;
        for (const QModelIndex& index : list->selectionModel()->selectedRows())
            size += run.hosts[index.row()].size();
        status->setText(
            QObject::tr("%1 to download; the cache holds %2").arg(sizeText(size), sizeText(cacheLimit())));
        fetch->setEnabled(list->selectionModel()->hasSelection() && size <= cacheLimit());
    });
    list->setCurrentRow(0);
    QObject::connect(dialog, &QDialog::accepted, parent, [list, run, chosen] {
        std::vector<std::string> names;
        for (const QModelIndex& index : list->selectionModel()->selectedRows())
            names.push_back(run.hosts[index.row()].name);
        chosen(names.size() == run.hosts.size() ? std::vector<std::string>() : names);
    });
    dialog->resize(480, 420);
    dialog->open();
}

void askToDownload(QWidget* parent, const QString& place, const std::function<void()>& allowed) {
    QDialog* dialog = makeDialog(parent, "downloadQuestion", QObject::tr("Download?"));
    auto* always = new QCheckBox(QObject::tr("Do not ask again for this place"));
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(QObject::tr("Download"), QDialogButtonBox::AcceptRole)->setAutoDefault(false);
    buttons->addButton(QObject::tr("Cancel"), QDialogButtonBox::RejectRole)->setDefault(true);
    layOut(
        dialog,
        makeLabel(QObject::tr("This capture is at %1. Ridgeline would connect to it with your credentials.")
                      .arg(labelText(place.toStdString()))),
        always, nullptr, buttons);
    QObject::connect(dialog, &QDialog::accepted, parent, [always, place, allowed] {
        if (always->isChecked()) settings::allowPlace(place);
        allowed();
    });
    dialog->resize(440, dialog->sizeHint().height());
    dialog->open();
}

}  // namespace ridgeline::dialogs
