#include "widgets/panels/Inspector.h"

#include <QGridLayout>
#include <QMenu>

#include "model/metrics/RoofFit.h"
#include "widgets/common/Strings.h"
#include "widgets/panels/Places.h"

namespace ridgeline {

Inspector::Inspector(CaptureState& state, const QList<QAction*>& tools)
    : state_(state),
      pages_(new PageTabs(state, tr("Tabs of the inspector"))),
      source_(new SourcePane(state)) {
    setObjectName("inspector");
    setMinimumWidth(340);
    auto* menu = new QMenu(actions_);
    actions_->setMenu(menu);
    actions_->setPopupMode(QToolButton::InstantPopup);
    actions_->setText(tr("Go to"));
    actions_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    actions_->setLayoutDirection(Qt::RightToLeft);
    menu->setLayoutDirection(Qt::LeftToRight);

    auto* buttons = makeLayout<QHBoxLayout>(nullptr, {}, 0, {{title_, 1}, actions_});
    for (QAction* tool : tools) buttons->addWidget(makeToolButton(tool));
    makeLayout<QVBoxLayout>(
        this, {}, 0, {makeLayout<QVBoxLayout>(nullptr, {12, 6, 6, 2}, 0, {buttons, subtitle_}), {pages_, 1}});
    addOwnPages();

    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        state_.addActionsFor(state_.focus().subject, *menu);
    });
    connect(details_, &InspectionText::followed, this, [this](const Subject& op) { state_.setFocus({op}); });
    connect(&state_, &CaptureState::focusChanged, this, &Inspector::followFocus);
    connect(&state_, &CaptureState::timelineReady, this, &Inspector::refresh);
    connect(&state_, &CaptureState::selectionChanged, this, &Inspector::refresh);
    job_.onFailure = [this](const QString& message) {
        beforeWaiting_.stop();
        details_->setPlainText(message);
    };
    beforeWaiting_.setSingleShot(true);
    connect(&beforeWaiting_, &QTimer::timeout, this, [this] {
        present({});
        details_->setPlainText(tr("Working…"));
    });
}

void Inspector::addOwnPages() {
    const auto addPage = [this](const char* name, int margin, std::initializer_list<BoxItem> items) {
        auto* page = new Page(state_);
        page->setObjectName(name);
        page->setFocusProxy(static_cast<QWidget*>(items.begin()->content));
        makeLayout<QVBoxLayout>(page, {margin, margin, margin, margin}, 0, items);
        pages_->addPage(page);
    };
    editCosts_->setObjectName("link");
    editCosts_->setStyleSheet("margin: 4px 6px");
    connect(editCosts_, &QPushButton::clicked, this,
            [this] { emit state_.costsRequested(state_.focus().op()); });
    addPage("details", 0, {details_, editCosts_});
    addPage("source", 8, {source_});
    pages_->furtherLack = [this](const QString& tab) { return lackOf(tab); };
    pages_->addTool(new QWidget, 1);
    pages_->setTabs(QStringList{"details"} + inspectorViews() + QStringList{"source"});
    pages_->showView("details");
}

std::string_view Inspector::sourceOfFocus() const {
    const Focus& focus = state_.focus();
    if (const std::optional<OpId> op = focus.op()) return state_.trace().ops[*op].source;
    return focus.subject.type == Subject::Type::Source ? std::string_view(focus.subject.name)
                                                       : std::string_view();
}

QString Inspector::lackOf(const QString& tab) const {
    if (tab == "details" || (tab == "source" && !sourceOfFocus().empty())) return {};
    if (tab == "source" && !state_.lackOf("sources").isEmpty()) return state_.lackOf("sources");
    if (!state_.focus().op()) return tr("This tab is about one op. Click one in any view.");
    return tab == "source" ? tr("The capture gives no source line for this op.") : QString();
}

void Inspector::followFocus() {
    // The first event of a capture from the cache takes seconds, and the last one's details must not pass for
    // it.
    beforeWaiting_.start(std::chrono::milliseconds(250));
    pages_->updateDimming();
    if (!state_.focus().empty() && !lackOf(pages_->currentView()).isEmpty()) emit pages_->chosen("details");
    refresh();
}

void Inspector::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void Inspector::refresh() {
    if (!isVisible()) return;
    source_->setSource(std::string(sourceOfFocus()));
    state_.analyze(
        job_, {},
        [focus = state_.focus(), timeline = state_.timeline()](const Query& query) {
            return inspect(query, focus, timeline.get());
        },
        [this](const Inspection& inspection) { present(inspection); });
}

void Inspector::present(const Inspection& inspection) {
    beforeWaiting_.stop();
    QStringList facts;
    if (inspection.kind) facts << partText(partOf(*inspection.kind));
    if (!inspection.subtitle.empty()) facts << labelText(localText(inspection.subtitle));
    title_->setText(inspection.sections.empty() ? tr("Inspector") : labelText(localText(inspection.title)));
    subtitle_->setText(facts.join("  ·  "));
    subtitle_->setVisible(!facts.isEmpty());
    actions_->setVisible(state_.focus().subject.type != Subject::Type::None && !inspection.sections.empty());
    const std::optional<OpId> op = state_.focus().op();
    editCosts_->setVisible(op && belongsOnRoofline(state_.trace().ops[*op]));
    details_->setSections(inspection.sections);
}

}  // namespace ridgeline
