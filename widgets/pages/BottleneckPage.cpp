#include "widgets/pages/BottleneckPage.h"

#include "model/base/Text.h"
#include "model/table/Writers.h"
#include "widgets/common/Strings.h"
#include "widgets/panels/FigureCards.h"

namespace ridgeline {

BottleneckPage::BottleneckPage(CaptureState& state, const View& analysis)
    : ProsePage(state, analysis, {.opId = state.focus().op()}) {
    connect(&state, &CaptureState::focusChanged, this,
            [this] { setOptions({.opId = this->state().focus().op()}); });
}

QWidget* BottleneckPage::makeFigures() const {
    const Table& result = *table();
    const auto text = [&](std::string_view key, Unit unit) { return cellText(result.figure(key), unit); };
    const auto against = [&](std::string_view percent, std::string_view peak, Unit unit) {
        return isKnown(result.figure(percent))
                   ? tr("%1 of %2").arg(text(percent, Unit::Percent), text(peak, unit))
                   : QString();
    };
    auto* figures = new FigureCards;
    figures->add(result, "time_ps",
                 isKnown(result.figure("ideal_ps")) ? tr("%1 at the roof").arg(text("ideal_ps", Unit::Time))
                                                    : tr("the mean"));
    figures->add(result, "roof_pct",
                 isKnown(result.figure("bound"))
                     ? tr("bound by %1").arg(titleText(textIn(result.figure("bound"))))
                     : tr("needs costs and hardware"));
    figures->add(result, "flops_per_s", against("compute_pct", "peak_flops_per_s", Unit::FlopsPerSecond));
    figures->add(result, "bytes_per_s", against("memory_pct", "peak_bytes_per_s", Unit::BytesPerSecond));
    figures->addIfKnown(result, "copy_pct",
                        tr("which has %1").arg(text("copy_bytes_per_s", Unit::BytesPerSecond)));
    figures->addIfKnown(result, "waves",
                        isKnown(result.figure("occupancy_pct"))
                            ? tr("at %1 occupancy").arg(text("occupancy_pct", Unit::Percent))
                            : tr("of %1 blocks").arg(text("blocks", Unit::Count)));
    return figures;
}

void BottleneckPage::present() {
    QVBoxLayout* cards = beginCards();
    setSubtitle(table()->rows.empty() || options().opId
                    ? QString()
                    : tr("This is the longest op. Click another in any view"));
    if (table()->rows.empty()) return;
    if (!options().opId)
        cards->addWidget(makeElidedHeading(1.15, Qt::ElideMiddle, labelText(textIn(table()->figure("op")))));
    std::vector<Paragraphs> sections = paragraphsOf(*table());
    std::ranges::reverse(sections);  // the direction first
    for (const Paragraphs& section : sections) {
        QFrame* card = makeFrame("card");
        auto* layout = makeLayout<QVBoxLayout>(card, {14, 10, 14, 12}, 6);
        layout->addWidget(makeHeading(titleText(section.heading)));
        for (const Message& text : section.texts)
            layout->addWidget(makeParagraph(toQString(toPrintable(localText(text)))));
        cards->addWidget(card);
        if (&section == sections.data()) cards->addWidget(makeFigures());
    }
}

}  // namespace ridgeline
