#include "app/gui/Workspace.h"

#include <QActionGroup>

#include <algorithm>

#include "model/base/Text.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"
#include "widgets/panels/Places.h"
#include "widgets/panels/Sidebar.h"

namespace ridgeline {

Workspace::Workspace(QMenu* exportMenu)
    : exportMenu_(exportMenu),
      bar_(makeFrame("topBar")),
      stack_(new QStackedWidget),
      history_(new History(this, [this] { return here(); }, [this](const Stop& stop) { goTo(stop); })) {
    makeLayout<QHBoxLayout>(bar_, {6, 4, 8, 4}, 2);
    makeLayout<QHBoxLayout>(
        this, {}, 0, {makeSidebar(), {makeLayout<QVBoxLayout>(nullptr, {}, 0, {bar_, {stack_, 1}}), 1}});
}

QWidget* Workspace::makeSidebar() {
    auto* group = new QActionGroup(this);
    for (const Place& place : places()) {
        const auto number = static_cast<int>(placeCommands_.size());
        QAction* action = group->addAction(themedIcon(place.icon), place.title);
        action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(number + 1)));
        action->setStatusTip(place.question);
        action->setCheckable(true);
        connect(action, &QAction::triggered, this, [this, number] { showPlace(number); });
        placeCommands_ << action;
    }
    QWidget* sidebar = new Sidebar(placeCommands_);
    for (const int step : {1, -1}) {
        auto* turn = new QAction(step > 0 ? tr("Next Tab") : tr("Previous Tab"), this);
        turn->setShortcuts(
            step > 0 ? QList<QKeySequence>{Qt::CTRL | Qt::Key_Tab, Qt::CTRL | Qt::Key_PageDown}
                     : QList<QKeySequence>{Qt::CTRL | Qt::SHIFT | Qt::Key_Tab, Qt::CTRL | Qt::Key_PageUp});
        connect(turn, &QAction::triggered, this, [this, step] {
            if (!runs_.empty()) (shownRun() != nullptr ? shownRun()->tabs() : comparison_->tabs()).turn(step);
        });
        placeCommands_ << turn;
    }
    return sidebar;
}

void Workspace::showPlace(int place) {
    if (runs_.empty()) return;
    history_->remember();
    if (place == placeOf(kComparePrompt) && comparison_ != nullptr) return show(comparison_);
    runs_.at(lastRun_)->showPlace(place);
    show(runs_.at(lastRun_));
}

void Workspace::updatePlaces() {
    if (runs_.empty()) return;
    const QList<Place> all = places();
    const CaptureState& state = runs_.at(lastRun_)->state();
    for (int place = 0; place < all.size(); ++place) {
        const QStringList& tabs = all[place].tabs;
        const bool isEmpty = std::ranges::none_of(
            tabs, [&](const QString& tab) { return tab != "info" && state.lackOf(tab).isEmpty(); });
        QString lack = isEmpty ? state.lackOf(tabs.front()) : QString();
        if (tabs.front() == kComparePrompt && comparison_ == nullptr)
            lack = tr("Only one run is open. Click to choose a second, or drop it on the window.");
        QAction* action = placeCommands_[place];
        action->setWhatsThis(lack);
        action->setToolTip(tooltipHtml(
            lack.isEmpty() ? QString("%1 (%2)").arg(all[place].title,
                                                    action->shortcut().toString(QKeySequence::NativeText))
                           : lack));
    }
    placeCommands_[shownRun() != nullptr ? shownRun()->currentPlace() : placeOf(kComparePrompt)]->setChecked(
        true);
}

Stop Workspace::here() const {
    Stop stop{.shownRun = shownRun() != nullptr ? std::optional(lastRun_) : std::nullopt,
              .comparisonView = comparison_ != nullptr ? comparison_->currentView() : QString()};
    for (const Document* run : runs_) stop.positions.push_back(run->position());
    return stop;
}

void Workspace::goTo(const Stop& stop) {
    for (std::size_t run = 0; run < runs_.size(); ++run) runs_[run]->setPosition(stop.positions.at(run));
    if (comparison_ != nullptr) comparison_->showView(stop.comparisonView);
    show(stop.shownRun ? static_cast<QWidget*>(runs_.at(*stop.shownRun)) : comparison_);
}

void Workspace::arriveAt(const Stop& stop) {
    const Stop start = here();
    goTo(stop);
    history_->clear(here() != start ? std::vector{start} : std::vector<Stop>());
}

// A comparison refers to its runs, so it goes first.
Workspace::~Workspace() {
    qDeleteAll(findChildren<ComparePage*>());
}

void Workspace::setRuns(std::vector<Document*> runs, std::vector<HandPair> pairs) {
    history_->clear();
    const std::vector<Document*> before = std::exchange(runs_, std::move(runs));
    for (Document* run : runs_) {
        if (stack_->indexOf(run) >= 0) continue;
        stack_->addWidget(run);
        connect(&run->state(), &CaptureState::aboutToMove, history_, &History::remember);
        connect(&run->state(), &CaptureState::lacksKnown, this, &Workspace::updatePlaces);
        connect(run, &Document::viewChanged, this, &Workspace::updatePlaces);
    }
    lastRun_ = runs_.size() > 1 ? 1 : 0;
    rebuild(std::move(pairs));
    for (Document* run : runs_) {
        if (comparison_ != nullptr && run->currentView() == kComparePrompt) run->showView("overview");
    }
    // The command that closes one may have come from one of its own buttons, so it goes after this event.
    for (Document* old : before) {
        if (std::ranges::count(runs_, old) > 0) continue;
        emit closing(old);
        old->state().disconnect(history_);
        stack_->removeWidget(old);
        old->deleteLater();
    }
    show(runs_.empty() ? nullptr
                       : (comparison_ != nullptr ? static_cast<QWidget*>(comparison_) : runs_.front()));
}

void Workspace::rebuild(std::vector<HandPair> pairs) {
    if (ComparePage* old = std::exchange(comparison_, nullptr)) {
        stack_->removeWidget(old);
        old->deleteLater();
    }
    if (runs_.size() < 2) return;
    comparison_ = new ComparePage(runs_[0]->state(), runs_[1]->state(), std::move(pairs));
    stack_->addWidget(comparison_);
    connect(comparison_, &ComparePage::aboutToMove, history_, &History::remember);
    connect(comparison_, &ComparePage::opRequested, this, [this](int run, const Subject& op) {
        history_->remember();
        show(runs_.at(run));
        runs_.at(run)->state().showEvidence(op);
    });
}

void Workspace::swapRuns() {
    if (comparison_ == nullptr) return;
    const QString view = comparison_->currentView();
    std::vector<HandPair> pairs = comparison_->handPairs();
    for (HandPair& pair : pairs) std::swap(pair.a, pair.b);
    history_->clear();
    std::swap(runs_[0], runs_[1]);
    rebuild(std::move(pairs));
    showView(view);
}

void Workspace::closeShownRun() {
    if (!runs_.empty()) closeRun(shownRun() != nullptr ? shownRun() : runs_.back());
}

void Workspace::closeRun(const Document* run) {
    std::vector<Document*> kept = runs_;
    std::erase(kept, run);
    setRuns(std::move(kept));
}

void Workspace::showView(const QString& name, std::size_t run) {
    if (comparison_ != nullptr && (name.isEmpty() || ComparePage::viewNames().contains(name))) {
        comparison_->showView(name);
        show(comparison_);
    } else if (!runs_.empty()) {
        runs_.at(run)->showView(allViewNames().contains(name) ? name : "overview");
        show(runs_.at(run));
    }
}

QString Workspace::currentView() const {
    if (shownRun() != nullptr) return shownRun()->currentView();
    return comparison_ != nullptr ? comparison_->currentView() : QString();
}

void Workspace::show(QWidget* page) {
    if (page != nullptr) {
        stack_->setCurrentWidget(page);
        page->setFocus();
    }
    if (shownRun() != nullptr)
        lastRun_ = static_cast<std::size_t>(std::ranges::find(runs_, shownRun()) - runs_.begin());
    fillBar();
    updatePlaces();
    emit changed();
}

void Workspace::fillBar() {
    auto* layout = static_cast<QHBoxLayout*>(bar_->layout());
    clearLayout(layout);
    bar_->setVisible(comparison_ != nullptr);
    if (comparison_ == nullptr) return;
    const auto addButton = [&](const char* name, const QString& icon, const QString& help,
                               const std::function<void()>& run) {
        QToolButton* button = makeToolButton(icon, help);
        button->setObjectName(name);
        connect(button, &QToolButton::clicked, this, run);
        layout->addWidget(button);
        return button;
    };
    const auto addTab = [&](const char* name, QWidget* page, const QString& text, const QString& help) {
        QToolButton* tab = addButton(name, "compare", help, [this, page] {
            history_->remember();
            show(page);
        });
        tab->setText(withoutMnemonics(text));
        tab->setFont(scaledFont(1, QFont::DemiBold));
        tab->setToolButtonStyle(page == comparison_ ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonTextOnly);
        tab->setCheckable(true);
        tab->setChecked(stack_->currentWidget() == page);
    };
    for (QAction* action : shownRun() == nullptr ? history_->actions() : QList<QAction*>())
        layout->addWidget(makeToolButton(action));
    addTab("showComparison", comparison_, tr("Comparison"), tr("What changed from A to B"));
    for (Document* run : runs_) {
        const bool isA = run == runs_.front();
        layout->addSpacing(10);
        if (!isA) addButton("swap", "swap", tr("Swap A and B"), [this] { swapRuns(); });
        if (!isA) layout->addSpacing(10);
        addTab(isA ? "showA" : "showB", run,
               (isA ? "A: " : "B: ") + labelText(elideMiddle(run->state().trace().name, 40)),
               tr("All views of this run, and the steps and devices to compare"));
        addButton(isA ? "closeA" : "closeB", "close", isA ? tr("Close A") : tr("Close B"), [this, run] {
            closeRun(run);
        })->setIconSize({14, 14});
    }
    layout->addStretch();
    if (shownRun() == nullptr) layout->addWidget(makeMenuButton("export", tr("Export"), exportMenu_));
}

}  // namespace ridgeline
