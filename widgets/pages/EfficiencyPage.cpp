#include "widgets/pages/EfficiencyPage.h"

#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"
#include "widgets/panels/HardwarePicker.h"

namespace ridgeline {

EfficiencyPage::EfficiencyPage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
    addControl(new HardwarePicker(state));
    QWidget* workload = makeBox<QHBoxLayout>(10, {{achieved_, 2}, {makeWorkloadFields(), 3}});
    setContent(makeColumn(measured_, makeColumn(workload, makeCard(rows_))));
}

QWidget* EfficiencyPage::makeWorkloadFields() {
    QFrame* card = makeFrame("card");
    auto* grid = makeLayout<QGridLayout>(card, {14, 10, 14, 10}, 4);
    grid->setHorizontalSpacing(10);
    int column = 0;
    const auto addField = [&](const char* name, const QString& label, const QString& example,
                              std::optional<double> Workload::* amount) {
        auto* field = new QLineEdit;
        field->setObjectName(name);
        field->setAccessibleName(label);
        field->setPlaceholderText(example);
        field->setText(amountText(state().assumptions().workload.*amount));
        connect(field, &QLineEdit::editingFinished, this, [this, field, amount] {
            const std::optional<double> value = parseAmount(field->text().trimmed().toStdString());
            setStyleFlag(field, "invalid", !field->text().trimmed().isEmpty() && !(value > 0));
            Assumptions assumptions = state().assumptions();
            assumptions.workload.*amount = value > 0 ? value : std::nullopt;
            state().setAssumptions(std::move(assumptions));
        });
        grid->addWidget(makeLabel(label, true), 0, column);
        grid->addWidget(field, 1, column++);
    };
    addField("modelFlops", tr("Model FLOPs per step"), tr("such as 1.5e15"), &Workload::modelFlops);
    addField("tokens", tr("Tokens per step"), tr("such as 4M"), &Workload::tokens);
    addField("jobDevices", tr("Devices in the job"), tr("as captured"), &Workload::devices);
    grid->addWidget(makeCaption(tr("Of the whole job. A dense model takes about 6 × parameters × tokens.")),
                    2, 0, 1, column);
    return card;
}

void EfficiencyPage::present() {
    const Table& result = *table();
    setSubtitle(tr("What the devices did, against what they could do"));
    measured_->clear();
    measured_->addUtilisation(result, true);
    measured_->addIfKnown(result, "flops_utilisation_without_remat_pct", tr("FLOP utilisation"));
    measured_->addUtilisation(result, false);
    const bool isSampled = state().selection().limitsTime() || !state().selection().ops.empty();
    for (const char* key : {"matrix_unit_pct", "vector_unit_pct", "hbm_measured_pct", "skipped_clocks_pct"})
        measured_->addIfKnown(result, key,
                              isSampled ? tr("by the hardware's counters") : tr("over the whole capture"));
    measured_->addIfKnown(result, "clock_pct",
                          tr("of nominal; %1 lost").arg(cellText(result.figure("throttled_ps"), Unit::Time)));

    const Workload& given = state().assumptions().workload;
    const auto detail = [&](std::string_view key, bool isGiven, const QString& request) {
        if (isKnown(result.figure(key)))
            return tr("at a step every %1").arg(cellText(result.figure("step_period_ps"), Unit::Time));
        return isGiven ? tr("needs a step and known hardware") : request;
    };
    achieved_->clear();
    achieved_->add(result, "mfu_pct",
                   detail("mfu_pct", given.modelFlops.has_value(), tr("give the model's FLOPs")));
    achieved_->add(result, "tokens_per_s_per_chip",
                   detail("tokens_per_s_per_chip", given.tokens.has_value(), tr("give the tokens")));
    rows_->setTable(table());
}

}  // namespace ridgeline
