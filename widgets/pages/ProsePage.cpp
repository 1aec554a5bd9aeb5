#include "widgets/pages/ProsePage.h"

#include "widgets/common/Strings.h"

namespace ridgeline {

ProsePage::ProsePage(CaptureState& state, const View& analysis, ViewOptions options)
    : AnalysisPage(state, analysis, std::move(options)), scroll_(makeScroller(titleText(analysis.summary))) {
    setContent(scroll_);
}

QVBoxLayout* ProsePage::beginCards() {
    if (QWidget* old = scroll_->takeWidget()) old->deleteLater();
    auto* cards = new QWidget;
    cards->setObjectName("prose");
    auto* layout = makeLayout<QVBoxLayout>(nullptr, {}, 10);
    makeLayout<QVBoxLayout>(cards, {}, 0, {layout})->addStretch(1);
    scroll_->setWidget(cards);
    return layout;
}

}  // namespace ridgeline
