#include "widgets/pages/MemoryPage.h"

#include <QScrollArea>

#include "model/base/Text.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

MemoryPage::MemoryPage(CaptureState& state, const View& analysis)
    : AnalysisPage(state, analysis, {.withOps = true, .forWindow = true}), analysis_(analysis) {
    if (analysis.name == "memory") {
        addPicker(tr("Program"), "module", "modules", &ViewOptions::program);
        addPicker(tr("Memory space"), "space", "spaces", &ViewOptions::space);
    } else {
        addPicker(tr("Allocator"), "allocator", "allocators", &ViewOptions::allocator);
    }
    addGroupingControl(tr("By %1"));
    flames_->setAccessibleName(tr("Flame graph of the memory"));
    flames_->setMeasure("size_bytes");
    auto* scroll = new QScrollArea;
    scroll->setWidget(flames_);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    charts_->addWidget(makeCard(chart_));
    charts_->addWidget(makeCard(scroll, 8));
    setContent(makeColumn(figures_, makeSplit(charts_, makeCard(rows_), 40)));
}

void MemoryPage::addPicker(const QString& name, std::string_view chosen, std::string_view choices,
                           std::string ViewOptions::* option) {
    auto* box = new QComboBox;
    box->setObjectName(toQString(chosen));
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(260);
    connect(box, &QComboBox::activated, this, [this, box, option] {
        ViewOptions changed = options();
        changed.space.clear();  // another module may lack it
        changed.*option = box->currentText().toStdString();
        setOptions(std::move(changed));
    });
    addControl(box);
    pickers_.push_back({box, chosen, choices});
}

void MemoryPage::presentFigures() {
    const Table& result = *table();
    const auto text = [&](std::string_view key, Unit unit) { return cellText(result.figure(key), unit); };
    figures_->clear();
    if (analysis_.name == "memory") {
        setSubtitle(
            tr("Per device, with lifetimes from %1").arg(toQString(localValue(result.figure("lifetimes")))));
        figures_->add(result, "peak_bytes", tr("at %1").arg(labelText(textIn(result.figure("peak_at")))));
        figures_->add(result, "argument_bytes", tr("for the whole run"));
        figures_->add(result, "output_bytes", tr("for the whole run"));
        figures_->add(result, "temporary_bytes",
                      tr("%1 more is set aside").arg(text("unused_bytes", Unit::Bytes)));
        figures_->add(result, "padding_bytes", tr("of the peak"));
        return;
    }
    setSubtitle(tr("The timeline shows this too, among the host's counters"));
    figures_->add(result, "peak_bytes", tr("at %1").arg(text("peak_ps", Unit::Instant)));
    figures_->addIfKnown(result, "capacity_pct", tr("of %1").arg(text("capacity_bytes", Unit::Bytes)));
    figures_->addIfKnown(result, "fragmentation_pct", tr("of the free bytes, at the peak"));
    figures_->addIfKnown(result, "cached_bytes", tr("in free blocks, at the peak"));
}

void MemoryPage::present() {
    for (const Picker& picker : pickers_) {
        picker.box->clear();
        for (const std::string_view choice : split(textIn(table()->figure(picker.choices)), '\n'))
            picker.box->addItem(toQString(choice));
        picker.box->setCurrentText(toQString(textIn(table()->figure(picker.chosen))));
        picker.box->setVisible(picker.box->count() > 0);
    }
    findChild<QComboBox*>("groupBy")->setVisible(!table()->rows.empty() && !options().stacks);
    if (table()->rows.empty()) {
        setSubtitle({});
        return;
    }
    presentFigures();
    rows_->setTable(table());
    charts_->setCurrentIndex(options().stacks ? 1 : 0);
    if (options().stacks) return flames_->setTable(table(), {});
    ViewOptions overTime = options();
    overTime.overTime = true;
    state().analyze(chartJob_, overTime, analysis_.compute, [this](Table curve) {
        chart_->setTable(std::make_shared<const Table>(std::move(curve)), {});
    });
}

}  // namespace ridgeline
