#include "widgets/pages/OpsPage.h"

#include "widgets/common/Strings.h"
#include "widgets/panels/FilterStrip.h"

namespace ridgeline {

OpsPage::OpsPage(CaptureState& state) : AnalysisPage(state, viewNamed("ops"), {.withOps = true}) {
    addControl(drill_);
    mergeSiblings_ = addToggle(viewNamed("noncompute").toggles.front());
    groupings_ = addGroupingControl(tr("By %1"));
    groupings_->setMaxVisibleItems(20);
    groupings_->addItem(tr("By type and core"), "types");
    groupings_->addItem(tr("By compiled program"), "modules");
    groupings_->addItem(tr("Only copies and waits"), "noncompute");
    addFilterField(tr("Filter ops"), &OpFilter::text);
    setContent(makeCard(rows_));
    connect(groupings_, &QComboBox::currentIndexChanged, this, [this](int index) {
        const QString other = groupings_->currentData().toString();
        if (other.isEmpty()) ownGrouping_ = index;
        if (const QString view = other.isEmpty() ? "ops" : other; view != view_)
            emit this->state().viewRequested(view);
    });
    connect(&state, &CaptureState::drillChanged, this, &OpsPage::followDrill);
}

void OpsPage::showView(const QString& view) {
    view_ = view;
    groupings_->setCurrentIndex(view == "ops" ? ownGrouping_ : groupings_->findData(view));
    mergeSiblings_->setVisible(view == "noncompute");
    followDrill();
}

void OpsPage::followDrill() {
    const Subject& drill = state().drill();
    clearLayout(drill_->layout());
    if (drill.type != Subject::Type::None) {
        const std::optional<Part> part =
            drill.type == Subject::Type::Part ? partNamed(drill.name) : std::nullopt;
        QToolButton* chip = makeChip(tr("Only %1").arg(part ? partText(*part) : labelText(drill.name)));
        connect(chip, &QToolButton::clicked, this, [this] { state().setDrill({}); });
        drill_->layout()->addWidget(chip);
    }
    setAnalysis(viewNamed(view_.toStdString()), drill);
}

void OpsPage::present() {
    // One group is no list.
    const bool isOneGroup = std::ranges::count(table()->rows, 0U, &Row::depth) == 1;
    rows_->setTable(table(), std::vector<bool>(1, isOneGroup));
}

}  // namespace ridgeline
