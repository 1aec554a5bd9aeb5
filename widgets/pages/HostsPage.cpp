#include "widgets/pages/HostsPage.h"

#include "model/base/Text.h"
#include "model/views/Views.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

HostsPage::HostsPage(CaptureState& state, const View& analysis) : AnalysisPage(state, analysis) {
    shade_->setAccessibleName(tr("What the shades show"));
    shade_->addItems({tr("Own time"), tr("Whole step"), tr("Waiting for others")});
    addControl(links_);
    addControl(shade_);
    rows_->setDispensableColumns("group clock_pct idle_ps step_ps");
    setContent(makeSplit(heatCard_, makeCard(rows_), 50));
    heat_->inspectOnClick();
    connect(shade_, &QComboBox::activated, this, &HostsPage::presentMap);
}

void HostsPage::present() {
    rows_->setTable(table());
    clearLayout(links_->layout());
    if (table()->rows.empty()) return;
    setSubtitle({});
    setBasis(tr("Per step and device, over %1").arg(labelText(localValue(table()->figure("means_of")))));
    for (const auto& [key, text] : {std::pair("typical", tr("Timeline of the typical host, %1")),
                                    {"slowest", tr("Of the slowest, %1")}}) {
        const Subject host = table()->subjectOfFigure(key);
        QPushButton* link = makeLink(text.arg(labelText(elideMiddle(host.name, 24))));

        connect(link, &QPushButton::clicked, this, [this, host] { state().activate(host); });
        links_->layout()->addWidget(link);
    }
    steps_.reset();
    state().analyze(stepsJob_, {.overTime = true}, hostsTable, [this](Table steps) {
        heatCard_->setVisible(!steps.rows.empty());
        steps_ = freedOffUiThread(std::make_shared<Table>(std::move(steps)));
        presentMap();
    });
}

void HostsPage::presentMap() {
    constexpr std::array kShades{"own_ps", "step_ps", "waiting_ps"};
    if (steps_) heat_->setValues(steps_, kShades.at(shade_->currentIndex()));
}

}  // namespace ridgeline
