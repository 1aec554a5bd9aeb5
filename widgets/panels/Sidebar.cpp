#include "widgets/panels/Sidebar.h"

#include <QAction>
#include <QKeyEvent>
#include <QPainter>

#include "widgets/common/Controls.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

constexpr int kTextIndent = 32;

QFont placeFont() {
    return scaledFont(1, QFont::DemiBold);
}

class PlaceButton : public QToolButton {
public:
    PlaceButton(QAction* place, int width) {
        setDefaultAction(place);
        setAccessibleName(place->text());
        setAccessibleDescription(place->statusTip());
        setFocusPolicy(Qt::NoFocus);
        const QRect question =
            QFontMetrics(scaledFont(0.85))
                .boundingRect(0, 0, width - kTextIndent - 2, 0, Qt::TextWordWrap, place->statusTip());
        setFixedSize(width, QFontMetrics(placeFont()).height() + question.height() + 15);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? QPen(theme().accent) : QPen(Qt::NoPen));
        painter.setBrush(isChecked() ? theme().selection : (underMouse() ? theme().hover : theme().surface));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        painter.setOpacity(defaultAction()->whatsThis().isEmpty() || isChecked() ? 1 : 0.45);
        const int line = QFontMetrics(placeFont()).height();
        icon().paint(&painter, 8, 7 + ((line - 18) / 2), 18, 18, Qt::AlignCenter, QIcon::Normal,
                     isChecked() ? QIcon::On : QIcon::Off);
        painter.setFont(placeFont());
        painter.setPen(isChecked() ? theme().accent : theme().text);
        painter.drawText(rect().adjusted(kTextIndent, 7, 0, 0), Qt::AlignTop, text());
        painter.setFont(scaledFont(0.85));
        painter.setPen(theme().muted);
        painter.drawText(rect().adjusted(kTextIndent, 8 + line, -2, 0), Qt::TextWordWrap,
                         defaultAction()->statusTip());
    }
};

}  // namespace

Sidebar::Sidebar(const QList<QAction*>& places) {
    int width = 136;
    for (const QAction* place : places)
        width = std::max(width, QFontMetrics(placeFont()).horizontalAdvance(place->text()) + kTextIndent + 6);
    auto* list = makeLayout<QVBoxLayout>(makeFrame("sidebar"), {6, 6, 6, 4}, 3);
    for (QAction* place : places) {
        auto* button = new PlaceButton(place, width);
        button->installEventFilter(this);
        buttons_ << button;
        list->addWidget(button);
        connect(place, &QAction::toggled, button, [this, button](bool isCurrent) {
            button->setFocusPolicy(isCurrent ? Qt::TabFocus : Qt::NoFocus);
            if (isCurrent) ensureWidgetVisible(button, 0, 0);
        });
    }
    list->addStretch();
    setWidget(list->parentWidget());
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(width + 13);
}

// Tab stops at the current place alone, and the arrows lead to the others.
bool Sidebar::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const qsizetype at = key != 0 ? buttons_.indexOf(watched) : -1;
    if (at >= 0 && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        static_cast<QToolButton*>(watched)->click();
        return true;
    }
    if (at < 0 || (key != Qt::Key_Up && key != Qt::Key_Down)) return QScrollArea::eventFilter(watched, event);
    QWidget* next =
        buttons_[std::clamp<qsizetype>(at + (key == Qt::Key_Up ? -1 : 1), 0, buttons_.size() - 1)];
    next->setFocus(Qt::TabFocusReason);
    ensureWidgetVisible(next, 0, 0);
    return true;
}

}  // namespace ridgeline
