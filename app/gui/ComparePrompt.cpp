#include "app/gui/ComparePrompt.h"

#include <QPushButton>

#include "app/gui/Settings.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"
#include "widgets/panels/Places.h"

namespace ridgeline {

ComparePrompt::ComparePrompt(CaptureState& state, QString ownPath)
    : Page(state), ownPath_(std::move(ownPath)), recent_(makeLayout<QVBoxLayout>(nullptr, {}, 4)) {
    setObjectName(kComparePrompt);
    setNotes({});
    auto* buttons = makeLayout<QHBoxLayout>(nullptr, {}, 8);
    for (const bool forFolder : {false, true}) {
        auto* button = new QPushButton(forFolder ? tr("Choose a Folder…") : tr("Choose a File…"));
        button->setAutoDefault(true);
        connect(button, &QPushButton::clicked, this, [this, forFolder] { emit browseRequested(forFolder); });
        buttons->addWidget(button);
        if (forFolder) continue;
        button->setObjectName("primary");
        setFocusProxy(button);
    }
    buttons->addStretch();
    QWidget* column = makeBox<QVBoxLayout>(
        14, {makeHeading(tr("Did my change help?"), 1.5),
             makeParagraph(
                 tr("This capture is A, the run before. Choose B, the run after, or drop it on the window.")),
             buttons, recent_});
    column->setFixedWidth(480);
    makeLayout<QVBoxLayout>(this, {16, 16, 16, 120}, 0)->addWidget(column, 0, Qt::AlignCenter);
}

void ComparePrompt::showEvent(QShowEvent* /*event*/) {
    clearLayout(recent_);
    QStringList paths = settings::recentPaths();
    paths.removeAll(ownPath_);
    if (!paths.isEmpty()) recent_->addWidget(makeLabel(tr("Or one that you opened lately:"), true));
    for (const QString& path : paths.mid(0, 6)) {
        QPushButton* link = makeLink(fontMetrics().elidedText(path, Qt::ElideLeft, 460));
        connect(link, &QPushButton::clicked, this, [this, path] { emit pathChosen(path); });
        recent_->addWidget(link);
    }
}

}  // namespace ridgeline
