#include "widgets/pages/OverviewPage.h"

#include "model/base/Text.h"
#include "model/views/Views.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

constexpr int kLowestWithSteps = 720;

}  // namespace

OverviewPage::OverviewPage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
    scopes_->setObjectName("topScopes");
    scopes_->setAccessibleName(titleText(kScopesSection));
    ops_->setObjectName("topOps");
    ops_->setAccessibleName(titleText(kOpsSection));
    pie_->setFixedHeight(150);
    stepsCard_->setFixedHeight(168);
    stepsCard_->hide();
    QFrame* pie = makeTitledCard(makeHeading(titleText(kBudgetSection)), hardware_, pie_);
    QFrame* scopes = makeTitledCard(scopesTitle_, makeCaption(tr("share of op time")), scopes_);
    QFrame* ops =
        makeTitledCard(makeHeading(titleText(kOpsSection)), makeCaption(tr("share of op time")), ops_);
    QWidget* left = makeBox<QVBoxLayout>(8, {findings_, {ops, 1}});
    QWidget* right = makeBox<QVBoxLayout>(8, {figures_, pie, {scopes, 1}, stepsCard_});
    for (QWidget* column : {left, right}) column->setMinimumWidth(1);
    auto* columns = makeLayout<QGridLayout>(nullptr, {}, 8);
    columns->addWidget(left, 0, 0);
    columns->addWidget(right, 0, 1);
    columns->setColumnStretch(0, 11);
    columns->setColumnStretch(1, 9);
    setContent(makeScroller(titleText(analysis.summary), makeBox<QVBoxLayout>(8, {verdict_, {columns, 1}})));

    connect(pie_, &RowChart::clicked, &state, &CaptureState::activate);
    connect(steps_, &RowChart::clicked, &state,
            [&state](const Subject& step) { state.showIn("steps", step); });
    for (BarList* list : {scopes_, ops_})
        connect(list, &RowChart::clicked, &state,
                [&state](const Subject& subject) { state.showEvidence(subject); });
    connect(&state, &CaptureState::timelineReady, this, &OverviewPage::presentFindings);
    findingsJob_.onFailure = [this](const QString& message) {
        verdict_->setVerdict({});
        findings_->say(message);
    };
}

void OverviewPage::resizeEvent(QResizeEvent* /*event*/) {
    stepsCard_->setVisible(hasSteps_ && height() >= kLowestWithSteps);
}

void OverviewPage::present() {
    const Table& result = *table();
    setSubtitle({});
    pie_->setTable(table(), kBudgetSection);
    const bool hasScopes = !hasNote(result.notes, "no_scopes");
    scopesTitle_->setText(titleText(hasScopes ? kScopesSection : kCategoriesSection));
    scopes_->setAccessibleName(scopesTitle_->text());
    scopes_->setTable(table(), hasScopes ? kScopesSection : kCategoriesSection);
    ops_->setTable(table(), kOpsSection);
    // The layers' own place says how to get them.
    std::vector<Note> notes = result.notes;
    std::erase_if(notes, [](const Note& note) { return note.code == "no_scopes"; });
    setNotes(std::move(notes));

    QStringList facts;
    if (isKnown(result.figure("hardware"))) facts << labelText(localValue(result.figure("hardware")));
    if (state().trace().hosts.size() > 1) facts << tr("%1 hosts").arg(state().trace().hosts.size());
    hardware_->setText(facts.join("  ·  "));
    presentFigures();
    presentSteps();
    presentFindings();
}

// They wait for the timeline's index, so that they do not delay opening.
void OverviewPage::presentFindings() {
    verdict_->setVerdict(tr("Looking for what slows this job down…"));
    findings_->say(tr("Working…"));
    if (!state().timeline() || !table()) return;
    state().analyze(findingsJob_, {}, findingsTable, [this](const Table& findings) {
        const auto text = [&](std::string_view key) {
            return isKnown(findings.figure(key)) ? toQString(toPrintable(localValue(findings.figure(key))))
                                                 : QString();
        };
        verdict_->setVerdict(text("verdict"), findings.subjectOfFigure("culprit"), text("culprit"));
        findings_->present(findings);
    });
}

void OverviewPage::presentSteps() {
    state().analyze(stepsJob_, {.forWindow = true}, slowestStepsTable, [this](Table steps) {
        hasSteps_ = !steps.rows.empty() && steps.rows.front().subject.name != steps.rows.back().subject.name;
        steps_->setTable(std::make_shared<const Table>(std::move(steps)), {});
        resizeEvent(nullptr);
    });
}

FigureCards::Follow OverviewPage::leadingTo(const QString& view) const {
    return [this, view] { emit state().viewRequested(view); };
}

void OverviewPage::presentFigures() {
    const Table& result = *table();
    figures_->clear();
    if (isKnown(result.figure("self_ps"))) {
        figures_->add(result, "self_ps", tr("of all ops"), leadingTo("ops"));
        figures_->add(result, "ops", tr("distinct"), leadingTo("ops"));
        figures_->add(result, "runs", tr("of all ops"), leadingTo("ops"));
        return;
    }
    int stages = 0;
    for (const ServingStage stage : kServingStages) {
        const std::string name(servingStageName(stage));
        if (!isKnown(result.figure(name + "_step_ps"))) continue;
        ++stages;
        const QString requests = cellText(result.figure(name + "_batch"), Unit::Count);
        figures_->add(result, name + "_step_ps",
                      stage == ServingStage::Decode ? tr("per token; batch %1").arg(requests)
                                                    : tr("median; batch %1").arg(requests),
                      leadingTo("steps"));
    }
    if (stages == 1)
        figures_->addIfKnown(result, "decode_token_ps", tr("step ÷ batch size"), leadingTo("steps"));
    if (stages == 0 && isKnown(result.figure("mean_step_ps"))) {
        const QString median = cellText(result.figure("step_ps"), Unit::Time);
        figures_->add(result, "mean_step_ps",
                      hasNote(result.notes, "steps_inferred") ? tr("inferred; median %1").arg(median)
                                                              : tr("median %1").arg(median),
                      leadingTo("steps"));
    } else if (stages == 0) {
        figures_->add(result, "window_ps", tr("per device"), leadingTo("timeline"));
    }
    if (!isKnown(result.figure("flops_utilisation_pct")) ||
        numberIn(result.figure("cost_coverage_pct")) < 50) {
        figures_->add(result, "busy_pct", tr("of the time"), leadingTo("gaps"));
        return;
    }
    figures_->addIfKnown(result, "mfu_pct", tr("by your FLOPs"), leadingTo("efficiency"));
    for (const bool isOfFlops : {true, false})
        figures_->addUtilisation(result, isOfFlops, leadingTo("efficiency"));
}

}  // namespace ridgeline
