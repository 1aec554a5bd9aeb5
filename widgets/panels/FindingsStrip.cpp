#include "widgets/panels/FindingsStrip.h"

#include "model/views/Views.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

FindingsStrip::FindingsStrip(CaptureState& state)
    : state_(state), caption_(makeCaption({})), lines_(makeLayout<QGridLayout>(nullptr, {}, 0)) {
    setAccessibleName(tr("Findings"));
    setMinimumHeight(92);
    lines_->setHorizontalSpacing(10);
    lines_->setColumnStretch(1, 1);
    auto* header = makeLayout<QHBoxLayout>(nullptr, {}, 8, {makeHeading(tr("Findings"))});
    header->addStretch();
    header->addWidget(caption_);
    makeLayout<QVBoxLayout>(this, {10, 5, 10, 2}, 3, {header, lines_})->addStretch();
    job_.onFailure = [this](const QString& message) { say(message); };
    connect(&state_, &CaptureState::timelineReady, this, &FindingsStrip::refresh);
}

void FindingsStrip::say(const QString& text) {
    clearLayout(lines_);
    caption_->clear();
    lines_->addWidget(makeAside(text), 0, 0, 1, 3);
}

void FindingsStrip::refresh() {
    say(tr("Working…"));
    if (state_.timeline())
        state_.analyze(job_, {}, findingsTable, [this](const Table& findings) { present(findings); });
}

void FindingsStrip::present(const Table& findings) {
    constexpr std::size_t kLines = 3;
    if (findings.rows.empty()) {
        const auto why = std::ranges::find(findings.notes, "no_findings", &Note::code);
        say(why != findings.notes.end() ? toQString(localText(why->text))
                                        : tr("No device time is selected."));
        return;
    }
    clearLayout(lines_);
    const bool hasForecasts = !findings.isEmptyColumn(findings.columnIndex("forecast_pct"));
    const QString meaning = hasForecasts ? tr("would win") : tr("gain at most");
    caption_->setText(findings.rows.size() > kLines
                          ? tr("%1 of %2; %3").arg(kLines).arg(findings.rows.size()).arg(meaning)
                          : meaning);
    for (std::size_t row = 0; row < std::min(kLines, findings.rows.size()); ++row) {
        const auto line = static_cast<int>(row);
        QPushButton* title = makeLink(toQString(localCell(findings, row, "title")));
        connect(title, &QPushButton::clicked, this, [this] { emit state_.viewRequested("findings"); });
        lines_->addWidget(title, line, 0, Qt::AlignLeft);
        lines_->addWidget(makeAside(labelText(localCell(findings, row, "message"))), line, 1);
        lines_->addWidget(makeLabel(cellText(findings.cell(row, hasForecasts ? "forecast_pct" : "gain_pct"),
                                             Unit::Percent)),
                          line, 2, Qt::AlignRight);
    }
}

}  // namespace ridgeline
