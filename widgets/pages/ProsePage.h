#pragma once

#include <QScrollArea>

#include "widgets/pages/AnalysisPage.h"

namespace ridgeline {

/// A page of cards to be read from top to bottom, which exports as Markdown.
class ProsePage : public AnalysisPage {
    Q_OBJECT

protected:
    ProsePage(CaptureState& state, const View& analysis, ViewOptions options);

    /// Empties the page, and returns the layout to add cards to.
    QVBoxLayout* beginCards();

private:
    QScrollArea* scroll_;
};

}  // namespace ridgeline
