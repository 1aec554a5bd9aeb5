#include "widgets/panels/Sidebar.h"

#include <QAction>
#include <QKeyEvent>

#include "widgets/common/Controls.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

/// By the font's size and not its lines, which a Chinese one makes taller: all views must fit in 720 pixels.
int rowHeight() {
    return scaledFont(1).pixelSize() + 10;
}

}  // namespace

Sidebar::Sidebar() : list_(makeLayout<QVBoxLayout>(makeFrame("sidebar"), {6, 8, 6, 4}, 0)) {
    list_->addStretch();
    setWidget(list_->parentWidget());
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(120);
}

void Sidebar::addView(QAction* action, const QString& section) {
    if (section != section_) {
        section_ = section;
        QLabel* heading = makeLabel(section, true);
        heading->setFont(scaledFont(0.8, QFont::DemiBold));
        heading->setContentsMargins(8, 9, 0, 2);
        heading->setFixedHeight(rowHeight() + 1);
        list_->insertWidget(list_->count() - 1, heading);
    }
    QToolButton* button = makeToolButton(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setIconSize({22, 16});
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button->setFixedHeight(rowHeight());
    button->setFocusPolicy(Qt::NoFocus);
    button->installEventFilter(this);
    buttons_ << button;
    list_->insertWidget(list_->count() - 1, button);
    setFixedWidth(std::max(width(), button->fontMetrics().horizontalAdvance(action->text()) + 58));
    connect(action, &QAction::toggled, button, [this, button](bool isCurrent) {
        button->setFocusPolicy(isCurrent ? Qt::TabFocus : Qt::NoFocus);
        if (isCurrent) ensureWidgetVisible(button, 0, 0);
    });
}

// Tab stops at the current view alone, and the arrows lead to the others.
bool Sidebar::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const qsizetype at = key == Qt::Key_Up || key == Qt::Key_Down ? buttons_.indexOf(watched) : -1;
    if (at < 0) return QScrollArea::eventFilter(watched, event);
    QWidget* next =
        buttons_[std::clamp<qsizetype>(at + (key == Qt::Key_Up ? -1 : 1), 0, buttons_.size() - 1)];
    next->setFocus(Qt::TabFocusReason);
    ensureWidgetVisible(next, 0, 0);
    return true;
}

}  // namespace ridgeline
