#include "widgets/pages/AnalysisPage.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QFile>
#include <QListView>

#include <utility>

#include "model/base/Text.h"
#include "model/views/Basis.h"
#include "widgets/common/Strings.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

AnalysisPage::AnalysisPage(CaptureState& state, const View& analysis, ViewOptions options)
    : Page(state),
      analysis_(&analysis),
      options_(std::move(options)),
      verdict_(new VerdictCard(state, VerdictCard::Size::Line)),
      empty_(new EmptyState(viewIconName(analysis.name))) {
    setObjectName(toQString(analysis.name));
    header_->setSpacing(10);
    header_->addWidget(subtitle_, 1);
    header_->addWidget(findPath_);
    findPath_->hide();
    connect(findPath_, &QPushButton::clicked, this, [this] {
        options_.withPath = true;
        invalidate();
    });
    for (const Toggle& toggle : analysis.toggles) {
        if (!toggle.title.empty()) addToggle(toggle);
    }
    stack_->addWidget(empty_);
    empty_->setText({}, tr("Working…"));
    makeLayout<QVBoxLayout>(this, {12, 8, 12, 10}, 8, {header_, verdict_, {stack_, 1}});

    job_.onFailure = [this](const QString& message) {
        empty_->setText(tr("This view could not be computed"), message);
        if (message == errorText(NeedsEvents())) {
            empty_->setText(tr("Not in the summaries"), CaptureState::lackOfEvents());
            empty_->offer(tr("Choose Hosts…"), [this] { emit this->state().viewRequested("timeline"); });
        }
        setSubtitle({});
        setBasis({});
        verdict_->setVerdict({});
        stack_->setCurrentWidget(empty_);
    };
    connect(&state, &CaptureState::selectionChanged, this, &AnalysisPage::invalidate);
}

QComboBox* AnalysisPage::addGroupingControl(const QString& label) {
    const QStringList titles{tr("op"),       tr("category"),     tr("scope"),    tr("source line"),
                             tr("kind"),     tr("program name"), tr("name"),     tr("buffer"),
                             tr("role"),     tr("shape"),        tr("lifetime"), tr("family"),
                             tr("mesh axis")};
    auto* box = new QComboBox;
    box->setObjectName("groupBy");
    box->setAccessibleName(label.arg(QString()));
    for (const Grouping grouping : analysis_->groupings)
        box->addItem(label.arg(titles[static_cast<int>(grouping)]));
    connect(box, &QComboBox::currentIndexChanged, this, [this, groupings = analysis_->groupings](int index) {
        if (index >= std::ssize(groupings)) return;
        options_.groupBy = groupings[index];
        invalidate();
    });
    addControl(box);
    return box;
}

QWidget* AnalysisPage::addToggle(const Toggle& toggle) {
    auto* box = new QCheckBox(titleText(toggle.title));
    box->setToolTip(titleText(toggle.help));
    if (toggle.option == &ViewOptions::mergeSiblings) box->setObjectName("mergeSiblings");
    connect(box, &QCheckBox::toggled, this, [this, option = toggle.option](bool on) {
        options_.*option = on;
        invalidate();
    });
    addControl(box);
    return box;
}

void AnalysisPage::addFilterField(const QString& placeholder, std::string OpFilter::* condition,
                                  Choices choicesIn) {
    QLineEdit* field = makeField("filter", placeholder);
    field->setText(toQString(state().selection().ops.*condition));
    field->setMinimumWidth(90);
    field->setMaximumWidth(170);
    const auto names = std::make_shared<QStringList>();
    const auto apply = [this, field, condition] {
        OpFilter filter = state().selection().ops;
        filter.*condition = field->text().trimmed().toStdString();
        state().setOpFilter(std::move(filter));
    };
    connect(field, &QLineEdit::returnPressed, field, apply);
    connect(makeTypingPause(field), &QTimer::timeout, field, [field, names, apply] {
        if (field->completer() == nullptr || field->text().isEmpty() || names->contains(field->text()))
            apply();
    });
    const auto listChoices = [choicesIn](const Query& query) {
        QStringList found;
        for (const std::string_view choice : choicesIn(query.trace)) found << toQString(choice);
        return found;
    };
    if (choicesIn != nullptr) {
        state().analyze(choicesJobs_.emplace_back(), {}, listChoices, [field, names](QStringList found) {
            *names = std::move(found);
            if (names->isEmpty()) return;
            auto* completer = new QCompleter(*names, field);
            completer->setFilterMode(Qt::MatchContains);
            completer->setCaseSensitivity(Qt::CaseInsensitive);
            auto* list = new QListView;
            list->setUniformItemSizes(true);  // or it would measure them all
            list->setEditTriggers(QListView::NoEditTriggers);
            list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
            list->setTextElideMode(Qt::ElideLeft);
            completer->setPopup(list);
            field->setCompleter(completer);
        });
    }
    connect(&state(), &CaptureState::selectionChanged, field, [this, field, condition] {
        const QString text = toQString(state().selection().ops.*condition);
        if (field->text().trimmed() != text) field->setText(text);
    });
    addControl(field);
}

QString AnalysisPage::figuresText() const {
    QStringList parts;
    for (const Figure& figure : table_->figures) {
        if (figure.isShown() && figure.key != "basis" && figure.key != "verdict")
            parts << titleText(figure.title) + ' ' + labelText(localValue(figure.value, figure.unit));
    }
    return parts.join("  ·  ");
}

void AnalysisPage::setOptions(ViewOptions options) {
    if (options == options_) return;
    options_ = std::move(options);
    invalidate();
}

void AnalysisPage::setAnalysis(const View& analysis, const Subject& drill) {
    if (&analysis == analysis_ && drill == drill_) return;
    analysis_ = &analysis;
    drill_ = drill;
    invalidate();
}

void AnalysisPage::showEvent(QShowEvent* /*event*/) {
    makeRowForFocus();
    if (stale_) invalidate();
}

// A sum that was clicked in another view has a row only if this one sums in the same way.
void AnalysisPage::makeRowForFocus() {
    const Subject& subject = state().focus().subject;
    if (std::exchange(lastShownFocus_, subject) == subject) return;
    const auto grouping = std::ranges::find(
        analysis_->groupings, subject.type == Subject::Type::Name ? Grouping::Name : Grouping::Family);
    if (auto* box = findChild<QComboBox*>("groupBy");
        box != nullptr && (subject.type == Subject::Type::Name || subject.type == Subject::Type::Family) &&
        grouping != analysis_->groupings.end() && analysis_->groupings.front() == Grouping::Op)
        box->setCurrentIndex(static_cast<int>(grouping - analysis_->groupings.begin()));
    if (auto* box = findChild<QCheckBox*>("mergeSiblings");
        box != nullptr && subject.type == Subject::Type::Scope && contains(subject.name, "*"))
        box->setChecked(true);
}

void AnalysisPage::invalidate() {
    stale_ = !isVisible();
    if (stale_) {
        // Numbers for another selection must not show, even for a moment, when the page comes back.
        job_.cancel();
        empty_->setText({}, tr("Working…"));
        stack_->setCurrentWidget(empty_);
        setSubtitle({});
        setBasis({});
        verdict_->setVerdict({});
        return;
    }
    const auto run = [analysis = analysis_, drill = drill_](Query query) {
        query.selection.ops = narrowedTo(query.selection.ops, drill);
        Table table = analysis->run(query);
        if (hasNote(table.notes, "no_sources")) table.rows.clear();
        Message lack = table.rows.empty() ? whatIsLacking(query, analysis->traits.need) : Message();
        return std::pair(std::move(table), std::move(lack));
    };
    ViewOptions options = options_;
    options.defersCells = true;
    state().analyze(job_, options, run, [this](std::pair<Table, Message> result) {
        receive(std::move(result.first), result.second);
    });
}

void AnalysisPage::receive(Table table, const Message& lack) {
    table_ = state().keptWithTrace(std::move(table));
    const bool isEmpty = table_->rows.empty();
    setNotes(table_->notes);
    setBasis(isEmpty ? QString() : basisOf(*table_));
    setSubtitle(isEmpty ? QString() : figuresText());
    verdict_->setVerdict(isEmpty || table_->isProse || !isKnown(table_->figure("verdict"))
                             ? QString()
                             : toQString(toPrintable(localValue(table_->figure("verdict")))),
                         table_->subjectOfFigure("verdict"));
    // A long capture's path takes a while, so it waits to be asked for.
    findPath_->setVisible(!isEmpty && !options_.withPath && !options_.byIteration &&
                          state().lackOf("critical-path").isEmpty() && state().trace().hasTimeline() &&
                          table_->hasColumn("path_ps") &&
                          table_->isEmptyColumn(table_->columnIndex("path_ps")));
    stack_->setCurrentIndex(isEmpty ? 0 : 1);
    present();
    if (isEmpty) explainEmptiness(lack);
    if (hasFocus()) focusTable();
}

void AnalysisPage::focusInEvent(QFocusEvent* /*event*/) {
    focusTable();
}

// So that the arrows work as soon as a view is chosen.
void AnalysisPage::focusTable() {
    if (auto* rows = findChild<TableView*>(); rows != nullptr && rows->isVisible()) rows->setFocus();
}

void AnalysisPage::explainEmptiness(const Message& lack) {
    constexpr std::array kReasons{
        "no_steps",   "no_programs",    "no_such_ops", "no_loops",    "no_gaps",     "no_matched_collectives",
        "no_buffers", "no_allocations", "no_findings", "no_timeline", "no_own_code", "no_host_events",
        "no_sources"};
    // A view's own notes come last, and say most.
    const auto notes = table_->notes | std::views::reverse;
    const auto reason = std::ranges::find_if(
        notes, [&](const Note& note) { return std::ranges::count(kReasons, note.code) > 0; });
    if (reason != notes.end()) {
        const bool isGood = reason->code == "no_findings" || reason->code == "no_gaps";
        empty_->setText(isGood ? tr("Nothing stands out") : tr("Not in this capture"),
                        toQString(localText(reason->text)));
        std::vector<Note> others = table_->notes;
        std::erase(others, *reason);
        setNotes(std::move(others));
    } else if (!lack.empty()) {
        empty_->setText(tr("Not in this capture"), toQString(localText(lack)));
        if (state().trace().hasTimeline())
            empty_->offer(tr("Open the Timeline"), [this] { state().showIn("timeline", {}); });
    } else if (state().selection() != Selection()) {
        empty_->setText(tr("Nothing in this selection"),
                        tr("Nothing that this view lists lies in the selected time and passes the filters."));
        empty_->offer(tr("Clear the Selection"), [this] { state().setSelection({}); });
    } else if (state().isPerStep() && analysis_->traits.hasBasis()) {
        empty_->setText(
            tr("Nothing in the whole steps"),
            tr("Means per step leave out what ran before, after or in a step that the capture cuts."));
        empty_->offer(tr("Show Totals"), [this] { state().setPerStep(false); });
    } else {
        empty_->setText(tr("Not in this capture"), tr("Nothing that this view lists ran on a device."));
    }
}

QString basisOf(const Table& table) {
    const auto basis = std::ranges::find(table.figures, "basis", &Figure::key);
    if (basis == table.figures.end() || !isKnown(basis->value)) return {};
    const QString of = labelText(localValue(basis->value));
    if (basis->title == kTotalsOf) return AnalysisPage::tr("Totals of %1").arg(of);
    return basis->title == kPerDevice ? AnalysisPage::tr("Per device, over %1").arg(of)
                                      : AnalysisPage::tr("Per step and device, over %1").arg(of);
}

QString viewIconName(std::string_view view) {
    return QFile::exists(":/icons/" + toQString(view) + ".svg") ? toQString(view) : "ops";
}

}  // namespace ridgeline
