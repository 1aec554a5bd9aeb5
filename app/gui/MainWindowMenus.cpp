#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMenuBar>
#include <QMessageBox>

#include "app/gui/Dialogs.h"
#include "app/gui/MainWindow.h"
#include "app/gui/Settings.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

void collectCommands(const QList<QAction*>& actions, QList<QAction*>& commands) {
    for (QAction* action : actions) {
        if (!action->isEnabled() || action->isSeparator()) continue;
        if (const auto* menu = action->menu()) {
            collectCommands(menu->actions(), commands);
        } else {
            commands << action;
        }
    }
}

/// Each of `choices` is a value and its text. One is checked at a time.
template <typename Choices, typename Value, typename Choose>
void addChoices(QMenu* menu, const Choices& choices, const Value& current, const Choose& choose) {
    auto* group = new QActionGroup(menu);
    for (const auto& [value, text] : choices) {
        QAction* action = menu->addAction(text, menu, [choose, chosen = value] { choose(chosen); });
        group->addAction(action)->setCheckable(true);
        action->setChecked(value == current);
    }
}

}  // namespace

void MainWindow::addMenus() {
    addFileMenu();
    QMenu* go = menuBar()->addMenu(tr("&Go"));
    go->addActions(workspace_->historyCommands());
    go->addSeparator();
    go->addActions(workspace_->placeCommands());
    needAnyRun_ << go->menuAction();
    selectionMenu_ = menuBar()->addMenu(tr("&Selection"));
    viewMenu_ = menuBar()->addMenu(tr("&View"));
    viewMenu_->addSeparator();
    alignClocks_ = viewMenu_->addAction(tr("Align Hosts' Clocks"), this, [this](bool aligns) {
        loader_.options().alignClocks = aligns;
        if (std::ranges::any_of(workspace_->runs(),
                                [](const Document* run) { return run->run().files.size() > 1; }))
            reload();
    });
    alignClocks_->setCheckable(true);
    alignClocks_->setChecked(true);
    addAppearanceMenus();
    timelineMenu_ = menuBar()->addMenu(tr("&Timeline"));

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("Keys and Mouse"), Qt::Key_Question, this, [this] { dialogs::showKeys(this); });
    help->addAction(tr("Find Command…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, this, [this] {
        QList<QAction*> commands;
        collectCommands(menuBar()->actions(), commands);
        dialogs::showCommandPalette(this, commands);
    });
    help->addAction(tr("About Ridgeline"), this, [this] {
        QMessageBox::about(this, tr("About Ridgeline"),
                           tr("Ridgeline %1\n\nA viewer and analyzer for ML accelerator profiles.\nFree "
                              "software under the GNU GPL, version 3 or later.")
                               .arg(RIDGELINE_VERSION));
    });
}

void MainWindow::addFileMenu() {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addAction(tr("Open File…"), QKeySequence::Open, start_, &StartPage::openFileRequested);
    file->addAction(tr("Open Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, start_,
                    &StartPage::openFolderRequested);
    file->addAction(tr("Open Remote…"), this, &MainWindow::askForRemotePath);
    chooseRun_ = file->addAction(tr("Choose Another Run…"), this,
                                 [this] { loader_.loadRuns({loader_.lastChoice()}, showWhenLoaded({})); });
    showRuns_ = file->addAction(tr("Table of Runs"), Qt::CTRL | Qt::Key_R, this, [this] {
        if (!series_.empty()) return workspace_->setRuns({});
        loader_.loadSeries(std::vector(loader_.lastChoice().rbegin(), loader_.lastChoice().rend()));
    });
    QMenu* recent = file->addMenu(tr("Open Recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(recent); });
    file->addAction(tr("Open Sample"), start_, &StartPage::openSampleRequested);
    needAnyRun_ << file->addAction(tr("Reload"), Qt::Key_F5, this, &MainWindow::reload);
    file->addSeparator();
    needAnyRun_ << file->addAction(tr("Compare with File…"), Qt::CTRL | Qt::Key_D, this,
                                   [this] { browseForComparison(false); });
    needAnyRun_ << file->addAction(tr("Compare with Folder…"), this, [this] { browseForComparison(true); });
    swap_ = file->addAction(tr("Swap A and B"), Qt::CTRL | Qt::SHIFT | Qt::Key_D, workspace_,
                            &Workspace::swapRuns);
    file->addSeparator();
    needAnyRun_ << file->addAction(tr("Close Capture"), Qt::CTRL | Qt::Key_W, workspace_,
                                   &Workspace::closeShownRun);
    captureMenu_ = new QMenu(this);
    captureMenu_->addActions(file->actions());
    addExportMenu();
    needAnyRun_ << file->insertMenu(needAnyRun_.back(), exportMenu_);
    file->addAction(tr("Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addExportMenu() {
    const auto addFixed = [this](const QString& text, const QKeySequence& keys,
                                 const std::function<void()>& run) {
        auto* action = new QAction(text, this);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, run);
        exportMenu_->addAction(action);
        return action;
    };
    needAnyRun_.prepend(
        addFixed(tr("Export Report…"), Qt::CTRL | Qt::Key_E, [this] { exporter_.askForReport(); }));
    excerpt_ = addFixed(tr("Save Excerpt…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
                        [this] { exporter_.askForExcerpt(); });
    needAnyRun_.prepend(addFixed(tr("Copy Link to This View"), Qt::CTRL | Qt::Key_L, [this] { copyLink(); }));
    needAnyRun_.prepend(addFixed(tr("Save Session…"), QKeySequence::Save, [this] { askToSaveSession(); }));
    needAnyRun_.prepend(addFixed(tr("Copy Window as Picture"), {},
                                 [this] { QApplication::clipboard()->setPixmap(workspace_->grab()); }));
    // The rest is for the charts and tables on screen.
    connect(exportMenu_, &QMenu::aboutToShow, this, [this, fixed = exportMenu_->actions()] {
        exportMenu_->clear();
        qDeleteAll(exportMenu_->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        exportMenu_->addActions(fixed);
        exportMenu_->addSeparator();
        addExportActionsIn(*exportMenu_, *workspace_);
    });
}

void MainWindow::addAppearanceMenus() {
    const QList<std::pair<ThemeChoice, QString>> themes{{ThemeChoice::System, tr("Theme of the Desktop")},
                                                        {ThemeChoice::Light, tr("Light Theme")},
                                                        {ThemeChoice::Dark, tr("Dark Theme")}};
    addChoices(viewMenu_->addMenu(tr("Theme")), themes, settings::themeChoice(), [](ThemeChoice chosen) {
        settings::setThemeChoice(chosen);
        applyTheme(chosen);
    });
    const QList<Language> offered = QList<Language>{{{}, tr("Language of the Desktop")}} + languages();
    addChoices(viewMenu_->addMenu(tr("Language")), offered, settings::language(),
               [this](const QString& code) {
                   settings::setLanguage(code);
                   useLanguage(code);
                   reopenInNewWindow();
               });
}

void MainWindow::fillRecentMenu(QMenu* menu) {
    menu->clear();
    const QStringList paths = settings::recentPaths();
    for (const QString& path : paths) {
        menu->addAction(withoutMnemonics(fontMetrics().elidedText(path, Qt::ElideLeft, 560)), this,
                        [this, path] { open({toPath(path)}); });
    }
    menu->addSeparator();
    menu->addAction(tr("Clear Recent"), this, &settings::clearRecentPaths)->setEnabled(!paths.isEmpty());
}

// A submenu for each place, since one list would be taller than a small screen.
void MainWindow::addViewCommands(const QList<QAction*>& commands) {
    QAction* const end = viewMenu_->actions().front();
    for (QAction* command : commands) {
        const QString section = command->data().toString();
        if (section.isEmpty()) {
            viewMenu_->insertAction(end, command);
            viewCommands_ << command;
            continue;
        }
        if (viewSections_.isEmpty() || viewSections_.back()->title() != section) {
            viewSections_ << new QMenu(section, viewMenu_);
            viewMenu_->insertMenu(end, viewSections_.back());
        }
        viewSections_.back()->addAction(command);
    }
}

void MainWindow::updateMenus() {
    for (const QPointer<QAction>& action : std::exchange(viewCommands_, {})) {
        if (action) viewMenu_->removeAction(action);
    }
    for (QMenu* section : std::exchange(viewSections_, {})) {
        viewMenu_->removeAction(section->menuAction());
        section->clear();
        section->deleteLater();
    }
    selectionMenu_->clear();
    timelineMenu_->clear();
    const Document* run = document();
    if (run != nullptr) {
        addViewCommands(run->viewCommands());
        selectionMenu_->addActions(run->selectionCommands());
        timelineMenu_->addActions(run->timelineCommands());
    }
    for (QAction* action : {excerpt_, selectionMenu_->menuAction(), timelineMenu_->menuAction()})
        action->setEnabled(run != nullptr);
    for (QAction* action : std::as_const(needAnyRun_)) action->setEnabled(!workspace_->runs().empty());
    swap_->setEnabled(workspace_->comparison() != nullptr);
    chooseRun_->setEnabled(!loader_.lastChoice().empty());
    showRuns_->setEnabled(!series_.empty() || !loader_.lastChoice().empty());
}

}  // namespace ridgeline
