#include "app/gui/Document.h"

#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QMenu>
#include <QSplitter>

#include "app/gui/CostsDialog.h"
#include "app/gui/Settings.h"
#include "model/base/Text.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"
#include "widgets/panels/FilterStrip.h"
#include "widgets/panels/Places.h"
#include "widgets/panels/SelectionBar.h"

namespace ridgeline {
Document::Document(Loader::Loaded loaded, const Tools& tools, QWidget* parent)
    : QWidget(parent),
      state_(loaded.trace),
      loaded_(std::move(loaded)),
      centre_(new PageTabs(state_, tr("Views of this place"))),
      drawer_(new PageTabs(state_, tr("Tabs of the drawer"))),
      timeline_(new TimelinePage(state_)),
      comparePrompt_(new ComparePrompt(state_, settings::pathOf(run().location))),
      notes_(new NotesBanner),
      basis_(makeCaption({})),
      search_(makeField("search", tr("Search events  /"))),
      matches_(makeLabel({}, true)) {
    addViewCommands();
    addSelectionCommands();
    addPanels();
    connectPanels();

    auto* rows = new QSplitter(Qt::Vertical);
    rows->setMinimumWidth(420);
    rows->addWidget(centre_);
    rows->addWidget(drawer_);
    rows->setSizes({6000, 4000});
    auto* columns = new QSplitter;
    columns->setObjectName("inspectorSplitter");
    columns->addWidget(rows);
    columns->addWidget(inspector_);
    columns->setStretchFactor(0, 1);
    for (QSplitter* splitter : {rows, columns}) {
        splitter->setHandleWidth(splitter == rows ? 4 : 1);
        splitter->setChildrenCollapsible(false);
    }
    makeLayout<QVBoxLayout>(this, {}, 0, {makeTopBar(tools), notes_, {columns, 1}, new FilterStrip(state_)});
    showView("overview");
}

// The views refer to the state, which as a member would otherwise go first.
Document::~Document() {
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QAction* Document::addCommand(QList<QAction*>& list, const QString& text, const QList<QKeySequence>& keys,
                              const std::function<void()>& run) {
    auto* action = new QAction(text, this);
    action->setShortcuts(keys);
    connect(action, &QAction::triggered, this, run);
    list << action;
    return action;
}

void Document::addViewCommands() {
    const QList<Place> all = places();
    for (const QString& name : allViewNames()) {
        const int place = placeOf(name);
        const QString panel = inspectorViews().contains(name) ? tr("In the Inspector") : tr("In the Drawer");
        addCommand(viewCommands_, viewTitle(name), {}, [this, name] {
            showView(name);
        })->setData(place < 0 ? panel : all[place].title);
    }
    inspectorToggle_ = addCommand(viewCommands_, tr("Inspector"), {Qt::Key_Q}, [this] {
        inspectorChoice_ = inspector_->isHidden();
        if (filling_ == &inspector_->pages()) showView(centre_->currentView());
        updatePanels();
    });
    drawerToggle_ = addCommand(viewCommands_, tr("Drawer of Events and SQL"), {Qt::Key_E}, [this] {
        drawerState_ = drawer_->isHidden() ? DrawerState::Open : DrawerState::Closed;
        if (filling_ != nullptr) showView(centre_->currentView());
        updatePanels();
    });
    for (QAction* toggle : {inspectorToggle_, drawerToggle_}) {
        toggle->setIcon(themedIcon(toggle == drawerToggle_ ? "drawer" : "inspector"));
        toggle->setCheckable(true);
    }
}

QAction* Document::makeFillAction(const std::function<PageTabs*()>& pane) {
    QAction* fill = addCommand(fillActions_, tr("Fill the Window"), {}, [this, pane] {
        if (filling_ == nullptr) return showView(pane()->currentView());
        if (filling_ == drawer_) {
            drawerState_ = DrawerState::Open;
        } else {
            inspectorChoice_ = true;
        }
        showView(centre_->currentView());
    });
    fill->setIcon(themedIcon("expand"));
    fill->setCheckable(true);
    return fill;
}

void Document::addPanels() {
    const auto closing = [this](QAction* toggle, const QString& text) {
        auto* close = new QAction(themedIcon("close"), text, this);
        connect(close, &QAction::triggered, toggle, &QAction::trigger);
        return close;
    };
    inspector_ = new Inspector(state_, {makeFillAction([this] { return &inspector_->pages(); }),
                                        closing(inspectorToggle_, tr("Close the inspector (Q)"))});

    drawer_->setObjectName("drawer");
    drawer_->setMinimumHeight(140);
    drawer_->setTabs(drawerViews());
    drawer_->addTool(new QWidget, 1);
    drawer_->addTool(makeToolButton(makeFillAction([this] { return drawer_; })));
    drawer_->addTool(makeToolButton(closing(drawerToggle_, tr("Close the drawer (E)"))));

    basis_->setObjectName("basisText");
    basis_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    centre_->setMinimumHeight(160);
    centre_->addTool(basis_, 1);
    centre_->addPage(timeline_);
    centre_->addPage(comparePrompt_);
}

void Document::connectPanels() {
    for (PageTabs* pane : {centre_, drawer_, &inspector_->pages()}) {
        connect(pane, &PageTabs::chosen, this, [this, pane](const QString& view) {
            if (pane == centre_ || pane == filling_) return showView(view);
            pane->showView(view);
        });
        connect(pane, &PageTabs::pageAdded, this, [this](Page* page) {
            connect(page, &Page::notesChanged, this, &Document::updatePanels);
            emit pageAdded(page);
        });
    }
    connect(&state_, &CaptureState::viewRequested, this, &Document::showView);
    connect(&state_, &CaptureState::inspectionRequested, this, &Document::showInInspector);
    connect(&state_, &CaptureState::drawerRequested, this, [this] {
        if (drawerState_ == DrawerState::Closed) drawerState_ = DrawerState::Lent;
        drawer_->showView("events");
        updatePanels();
    });
    connect(&state_, &CaptureState::selectionChanged, this, &Document::updatePanels);
    connect(&state_, &CaptureState::focusChanged, this, &Document::updatePanels);
    // Opening the inspector moves everything, which between the two halves of a double click would misdirect
    // it.
    afterDoubleClick_.setSingleShot(true);
    connect(&afterDoubleClick_, &QTimer::timeout, this, [this] {
        hasInspected_ = true;
        updatePanels();
    });
}

void Document::addSelectionCommands() {
    addCommand(selectionCommands_, tr("Search Events"), {Qt::Key_Slash, QKeySequence::Find}, [this] {
        search_->setFocus();
        search_->selectAll();
    });
    addCommand(selectionCommands_, tr("Find Lane"), {Qt::CTRL | Qt::Key_P}, [this] {
        showView("timeline");
        timeline_->editLaneFilter();
    });
    addCommand(selectionCommands_, tr("Deselect"), {Qt::Key_Escape}, [this] {
        // The first Esc leaves a text field; the next one deselects.
        if (qobject_cast<QLineEdit*>(focusWidget()) == nullptr) {
            search_->clear();
            timeline_->clearMark();
            state_.deselect();
        }
        setFocus();
    });
    addCommand(selectionCommands_, tr("Clear All Filters"), {Qt::SHIFT | Qt::Key_Escape}, [this] {
        search_->clear();
        state_.setSelection({});
    });
    undo_ = addCommand(selectionCommands_, tr("Undo Selection"), {QKeySequence::Undo},
                       [this] { state_.undoSelection(); });

    addCommand(selectionCommands_, tr("Op Costs…"), {}, [this] { emit state_.costsRequested({}); });
    connect(&state_, &CaptureState::costsRequested, this,
            [this](std::optional<OpId> op) { (new CostsDialog(state_, op, this))->open(); });
}

QWidget* Document::makeTopBar(const Tools& tools) {
    QToolButton* capture = makeToolButton("down", tr("Open another capture"));
    capture->setText(withoutMnemonics(labelText(elideMiddle(state_.trace().name, 26))));
    capture->setFont(scaledFont(1, QFont::DemiBold));
    capture->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    capture->setLayoutDirection(Qt::RightToLeft);  // puts the arrow after the name
    capture->setPopupMode(QToolButton::InstantPopup);
    capture->setMenu(tools.captureMenu);

    search_->setObjectName("search");
    search_->setMinimumWidth(90);
    search_->setMaximumWidth(190);
    search_->installEventFilter(this);
    connect(search_, &QLineEdit::textChanged, this, [this] {
        matches_->clear();
        timeline_->find({}, true);
    });
    connect(timeline_, &TimelinePage::found, this, [this](quint64 number, quint64 count) {
        const auto text = [](quint64 value) {
            return toQString(formatCount(static_cast<std::int64_t>(value)));
        };
        matches_->setText(count == 0 ? tr("No match") : tr("%1 of %2").arg(text(number), text(count)));
    });
    matches_->setObjectName("matches");

    QFrame* bar = makeFrame("topBar");
    auto* layout = makeLayout<QHBoxLayout>(bar, {6, 5, 6, 5}, 4);
    for (QAction* action : tools.history) layout->addWidget(makeToolButton(action));
    for (const BoxItem& item :
         std::initializer_list<BoxItem>{capture,
                                        {new SelectionBar(state_), 1},
                                        matches_,
                                        search_,
                                        makeMenuButton("export", tr("Export"), tools.exportMenu),
                                        makeToolButton(drawerToggle_),
                                        makeToolButton(inspectorToggle_)})
        item.addTo(*layout);
    return bar;
}

QString Document::currentView() const {
    const bool isView =
        filling_ != nullptr && (filling_ == drawer_ || inspectorViews().contains(filling_->currentView()));
    return (isView ? filling_ : centre_)->currentView();
}

int Document::currentPlace() const {
    return placeOf(centre_->currentView());
}

void Document::showPlace(int place) {
    const QStringList tabs = places().at(place).tabs;
    const auto first =
        std::ranges::find_if(tabs, [this](const QString& tab) { return state_.lackOf(tab).isEmpty(); });
    const QString usual = first != tabs.end() ? *first : tabs.front();
    // The Summary always opens with its verdict.
    showView(place == 0 ? tabs.front() : lastViews_.value(place, usual));
}

void Document::showView(const QString& name) {
    const bool moves = name != currentView();
    if (moves) emit state_.aboutToMove();
    const int place = placeOf(name);
    PageTabs* pane = place >= 0 ? centre_ : (drawerViews().contains(name) ? drawer_ : &inspector_->pages());
    filling_ = pane == centre_ ? nullptr : pane;
    if (pane == centre_) {
        centre_->setTabs(places().at(place).tabs);
        lastViews_[place] = name;
        if (tabOf(name) != "ops") state_.setDrill({});
        if (name != "timeline" && drawerState_ == DrawerState::Lent) drawerState_ = DrawerState::Closed;
    }
    // An inspector with nothing in it does not follow the user to the next view.
    if (moves)
        hasInspected_ = (hasInspected_ || afterDoubleClick_.isActive()) &&
                        (!state_.focus().empty() || state_.selection().range);
    state_.setCurrentView(name);
    // Whoever walks along the tabs with the arrows keeps the keyboard there.
    const bool keepsFocus = pane->tabs().hasFocus() ||
                            (pane->currentPage() != nullptr && tabOf(name) == tabOf(pane->currentView()) &&
                             qobject_cast<QComboBox*>(focusWidget()) != nullptr);
    pane->showView(name);
    setFocusProxy(pane);
    updatePanels();
    if (!keepsFocus) pane->setFocus();
    emit viewChanged();
}

void Document::showInInspector(const QString& tab) {
    inspector_->pages().showView(tab);
    hasInspected_ = true;
    if (inspectorChoice_ == false) inspectorChoice_.reset();
    if (currentView() == "overview") showView("ops");
    updatePanels();
}

void Document::updatePanels() {
    const Page* page = (filling_ != nullptr ? filling_ : centre_)->currentPage();
    notes_->setNotes(page->notes());
    basis_->setText(page->basis());
    undo_->setEnabled(state_.canUndo());
    if (!hasInspected_ && (!state_.focus().empty() || state_.selection().range))
        afterDoubleClick_.start(QApplication::doubleClickInterval());

    // These need the whole width, and have nothing to inspect that they do not link to.
    const bool needsNoInspector = QStringList{"overview", "findings", kComparePrompt}.contains(currentView());
    const bool inspectorFills = filling_ == &inspector_->pages();
    const bool inspects = inspectorFills || inspectorChoice_.value_or(hasInspected_ && !needsNoInspector);
    const bool showsDrawer =
        filling_ == drawer_ || (filling_ == nullptr && drawerState_ != DrawerState::Closed);
    if (showsDrawer && drawer_->currentPage() == nullptr) drawer_->showView("events");
    centre_->parentWidget()->setVisible(!inspectorFills);
    centre_->setVisible(filling_ == nullptr);
    drawer_->setVisible(showsDrawer);
    inspector_->setVisible(inspects);
    inspectorToggle_->setChecked(inspects);
    drawerToggle_->setChecked(showsDrawer);
    fillActions_.front()->setChecked(inspectorFills);
    fillActions_.back()->setChecked(filling_ == drawer_);
}

Position Document::position() const {
    return {currentView(),  state_.selection(), state_.isPerStep(),
            state_.drill(), state_.focus(),     timeline_->sight()};
}

void Document::setPosition(const Position& position) {
    state_.setSelection(position.selection);
    state_.setPerStep(position.isPerStep);
    // Events can be told apart only once they are indexed.
    state_.setFocus(state_.timeline() ? position.focus : Focus{position.focus.subject});
    showView(placeOf(position.view) >= 0 || allViewNames().contains(position.view) ? position.view
                                                                                   : "overview");
    state_.setDrill(tabOf(position.view) == "ops" ? position.drill : Subject());
    timeline_->setSight(position.sight);
}

bool Document::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() != Qt::Key_Return && key->key() != Qt::Key_Enter) return false;
    const QString text = search_->text().trimmed();
    if (text.isEmpty()) return true;
    showView("timeline");
    search_->setFocus();
    timeline_->find(text, !key->modifiers().testFlag(Qt::ShiftModifier));
    return true;
}

}  // namespace ridgeline
