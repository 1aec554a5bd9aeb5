#include "widgets/panels/FindingsStrip.h"

#include <QPushButton>

#include "model/base/Text.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

FindingsStrip::FindingsStrip(CaptureState& state)
    : state_(state), lines_(makeLayout<QVBoxLayout>(this, {16, 10, 16, 12}, 7)) {
    setObjectName("card");
    setAccessibleName(tr("Findings"));
}

void FindingsStrip::say(const QString& text) {
    clearLayout(lines_);
    lines_->addWidget(makeHeading(tr("Findings")));
    lines_->addWidget(makeParagraph(text));
}

QWidget* FindingsStrip::linkToAll(const QString& text) {
    QPushButton* link = makeLink(text);
    connect(link, &QPushButton::clicked, this, [this] { emit state_.viewRequested("findings"); });
    return link;
}

QWidget* FindingsStrip::makeFinding(const Table& findings, std::size_t row) {
    const auto text = [&](std::string_view key) {
        return toQString(toPrintable(localCell(findings, row, key)));
    };
    const auto amount = [&](std::string_view key, Unit unit) {
        return cellText(findings.cell(row, key), unit);
    };
    QString win;
    if (isKnown(findings.cell(row, "forecast_ps"))) {
        win = findings.cell(row, "forecast_min_ps") == findings.cell(row, "forecast_max_ps")
                  ? tr("would win %1 (%2)")
                        .arg(amount("forecast_ps", Unit::Time), amount("forecast_pct", Unit::Percent))
                  : tr("would win %1 to %2")
                        .arg(amount("forecast_min_ps", Unit::Time), amount("forecast_max_ps", Unit::Time));
        if (numberIn(findings.cell(row, "forecast_max_ps")) <
            numberIn(findings.figure("step_ps")).value_or(0) / 200)
            win = tr("wins little by itself");
    } else if (isKnown(findings.cell(row, "gain_ps"))) {
        win = tr("at most %1").arg(amount("gain_ps", Unit::Time));
    }
    QWidget* title = linkToAll(text("title"));
    title->setFont(scaledFont(1, QFont::DemiBold));
    QLabel* won = makeElidedHeading(1, Qt::ElideRight, win);
    won->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QWidget* finding = makeBox<QVBoxLayout>(
        1, {makeLayout<QHBoxLayout>(nullptr, {}, 10, {title, {won, 1}}), makeParagraph(text("message"))});
    if (row > 0) return finding;
    QLabel* advice = makeParagraph(tr("Try: %1").arg(text("advice")));
    advice->setProperty("muted", true);
    finding->layout()->addWidget(advice);
    return finding;
}

void FindingsStrip::present(const Table& findings) {
    constexpr std::size_t kListed = 3;
    if (findings.rows.empty()) {
        const auto why = std::ranges::find_if(findings.notes, [](const Note& note) {
            return note.code == "no_findings" || note.code == "findings_withheld";
        });
        return say(why != findings.notes.end() ? toQString(localText(why->text))
                                               : tr("No device time is selected."));
    }
    clearLayout(lines_);
    lines_->addWidget(makeBox<QHBoxLayout>(
        8, {{makeHeading(tr("Findings")), 1},
            linkToAll(findings.rows.size() > kListed ? tr("All %1, with evidence").arg(findings.rows.size())
                                                     : tr("See the evidence"))}));
    for (std::size_t row = 0; row < std::min(kListed, findings.rows.size()); ++row)
        lines_->addWidget(makeFinding(findings, row));
}

}  // namespace ridgeline
