#include "widgets/pages/FindingsPage.h"

#include "model/base/Text.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

QWidget* FindingsPage::makeEvidenceLine(std::size_t row, const QString& view) {
    const Subject& subject = table()->rows[row].subject;
    const QString name = labelText(localCell(*table(), row, "title"));
    auto* line = new QWidget;
    auto* layout = makeLayout<QHBoxLayout>(line, {}, 6);
    if (subject.type == Subject::Type::None) {
        QLabel* label = makeLabel(name);
        label->setContentsMargins(0, 2, 0, 2);
        layout->addWidget(label);
    } else {
        QPushButton* link = makeLink(name);
        connect(link, &QPushButton::clicked, this,
                [this, subject, view] { state().showEvidence(subject, view); });
        layout->addWidget(link);
    }
    layout->addWidget(makeAside(labelText(localCell(*table(), row, "evidence"))), 1);
    return line;
}

QWidget* FindingsPage::makeFindingCard(std::size_t row) {
    const Table& result = *table();
    const auto text = [&](std::string_view key) {
        return toQString(toPrintable(localCell(result, row, key)));
    };
    QFrame* card = makeFrame("card");
    auto* grid = makeLayout<QGridLayout>(card, {16, 12, 14, 12}, 4);
    grid->setHorizontalSpacing(18);
    grid->setColumnMinimumWidth(0, 124);
    grid->setColumnStretch(1, 1);

    const bool hasGain = isKnown(result.cell(row, "gain_ps"));
    const bool hasForecast = isKnown(result.cell(row, "forecast_ps"));
    const auto amount = [&](const char* key, Unit unit = Unit::Time) {
        return cellText(result.cell(row, key), unit);
    };
    auto* gain = makeLayout<QVBoxLayout>(nullptr, {}, 0);
    if (hasGain) gain->addWidget(makeHeading(amount(hasForecast ? "forecast_ps" : "gain_ps"), 1.6));
    if (hasForecast) {
        gain->addWidget(makeLabel(tr("would win %1").arg(amount("forecast_pct", Unit::Percent))));
        gain->addWidget(makeLabel(tr("at most %1").arg(amount("gain_ps")), true));
    } else {
        gain->addWidget(makeLabel(hasGain ? tr("%1, at most").arg(amount("gain_pct", Unit::Percent))
                                          : tr("No time to win\nof its own"),
                                  true));
    }
    gain->addStretch();
    grid->addLayout(gain, 0, 0, 5, 1);

    const QString view = text("view");
    const QString target = view == "bottleneck" ? "roofline" : view;
    QPushButton* more = makeLink(tr("%1 →").arg(titleText(viewNamed(target.toStdString()).title)));
    connect(more, &QPushButton::clicked, this, [this, target] { emit state().viewRequested(target); });
    grid->addWidget(makeHeading(text("title"), 1.1), 0, 1);
    grid->addWidget(more, 0, 2);
    grid->addWidget(makeParagraph(text("message")), 1, 1, 1, 2);
    auto* evidence = makeLayout<QVBoxLayout>(nullptr, {0, 0, 0, 2}, 0);
    for (std::size_t next = row + 1; next < result.rows.size() && result.rows[next].depth > 0; ++next)
        evidence->addWidget(makeEvidenceLine(next, view));
    grid->addLayout(evidence, 2, 1, 1, 2);
    QLabel* advice = makeParagraph(tr("Try: %1").arg(text("advice")));
    advice->setObjectName("advice");
    grid->addWidget(advice, 3, 1, 1, 2);
    if (isKnown(result.cell(row, "forecast"))) grid->addWidget(makeParagraph(text("forecast")), 4, 1, 1, 2);
    return card;
}

void FindingsPage::present() {
    setSubtitle(table()->rows.empty() ? QString()
                                      : tr("What each change would win by itself, of %1")
                                            .arg(cellText(table()->figure("step_ps"), Unit::Time)));
    QVBoxLayout* cards = beginCards();
    for (std::size_t row = 0; row < table()->rows.size(); ++row) {
        if (table()->rows[row].depth == 0) cards->addWidget(makeFindingCard(row));
    }
}

}  // namespace ridgeline
