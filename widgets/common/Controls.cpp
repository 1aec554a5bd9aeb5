#include "widgets/common/Controls.h"

#include <QAction>
#include <QHelpEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QSplitter>
#include <QStyle>
#include <QToolTip>

#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

/// Qt's own takes only the space bar.
class EnterButton : public QToolButton {
protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
            QToolButton::keyPressEvent(event);
        } else if (menu() != nullptr) {
            showMenu();
        } else {
            click();
        }
    }
};

/// A list of facts loses its last ones whole, since half of one may read as another.
QString shortenedToFit(QString text, const QFontMetrics& metrics, Qt::TextElideMode mode, int width) {
    static const QRegularExpression kDots("  ·  ");
    static const QRegularExpression kDotsOrCommas("  ·  |, |，");
    const QRegularExpression& separator = text.size() < 60 ? kDotsOrCommas : kDots;  // prose is no list
    while (mode == Qt::ElideRight && metrics.horizontalAdvance(text) > width && text.contains(separator)) {
        text.truncate(text.lastIndexOf(separator));
        if (metrics.horizontalAdvance(text + " …") <= width) return text + " …";
    }
    if (mode == Qt::ElideMiddle) return elidedName(text, metrics, width);
    // So may half a number.
    static const QRegularExpression kCutNumber("[0-9][0-9.,]*…$");
    return metrics.elidedText(text, mode, width).replace(kCutNumber, "…");
}

}  // namespace

QLabel* makeLabel(const QString& text, bool muted) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setProperty("muted", muted);
    return label;
}

QLabel* makeHeading(const QString& text, double scale) {
    QLabel* label = makeLabel(text);
    label->setFont(scaledFont(scale, QFont::DemiBold));
    return label;
}

QLabel* makeParagraph(const QString& text) {
    QLabel* label = makeLabel(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1);  // a long name must not widen the page
    return label;
}

QScrollArea* makeScroller(const QString& name, QWidget* content) {
    auto* scroller = new QScrollArea;
    scroller->setObjectName("prose");
    scroller->setAccessibleName(name);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    if (content != nullptr) content->setObjectName("prose");
    scroller->setWidget(content);
    return scroller;
}

QPushButton* makeLink(const QString& text) {
    auto* link = new QPushButton(withoutMnemonics(text));
    link->setObjectName("inlineLink");
    link->setCursor(Qt::PointingHandCursor);
    link->setFocusPolicy(Qt::TabFocus);
    link->setAutoDefault(true);  // lets Enter press it
    return link;
}

QToolButton* makeToolButton(const QString& icon, const QString& name) {
    auto* button = new EnterButton;
    button->setIcon(themedIcon(icon));
    button->setIconSize({18, 18});
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QToolButton* makeToolButton(QAction* action) {
    QToolButton* button = makeToolButton({}, action->iconText());
    if (!action->shortcut().isEmpty()) {
        action->setToolTip(QString("%1 (%2)").arg(action->iconText(),
                                                  action->shortcut().toString(QKeySequence::NativeText)));
    }
    button->setDefaultAction(action);
    return button;
}

QToolButton* makeMenuButton(const QString& icon, const QString& text, QMenu* menu) {
    QToolButton* button = makeToolButton(icon, text);
    button->setText(text);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(menu);
    return button;
}

QLineEdit* makeField(const QString& icon, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->addAction(themedIcon(icon, &Theme::faint), QLineEdit::LeadingPosition);
    field->setPlaceholderText(placeholder);
    field->setAccessibleName(placeholder);
    QAction* clear = field->addAction(themedIcon("close"), QLineEdit::TrailingPosition);
    clear->setVisible(false);
    QObject::connect(clear, &QAction::triggered, field, &QLineEdit::clear);
    QObject::connect(field, &QLineEdit::textChanged, clear,
                     [clear](const QString& text) { clear->setVisible(!text.isEmpty()); });
    return field;
}

QTimer* makeTypingPause(QLineEdit* field) {
    auto* pause = new QTimer(field);
    pause->setSingleShot(true);
    pause->setInterval(250);
    QObject::connect(field, &QLineEdit::textChanged, pause, qOverload<>(&QTimer::start));
    return pause;
}

QFrame* makeFrame(const char* name) {
    auto* frame = new QFrame;
    frame->setObjectName(name);
    return frame;
}

QFrame* makeCard(QWidget* content, int padding) {
    QFrame* card = makeFrame("card");
    makeLayout<QVBoxLayout>(card, {padding, padding, padding, padding}, 0)->addWidget(content);
    return card;
}

QLabel* makeAside(const QString& text) {
    auto* label = new ElidedLabel(true);
    label->setText(text);
    return label;
}

QLabel* makeElidedHeading(double scale, Qt::TextElideMode mode, const QString& text) {
    auto* label = new ElidedLabel(false, mode);
    label->setFont(scaledFont(scale, QFont::DemiBold));
    label->setText(text);
    return label;
}

QLabel* makeCaption(const QString& text) {
    QLabel* label = makeAside(text);
    label->setFont(scaledFont(0.92));
    return label;
}

QFrame* makeTitledCard(QLabel* title, QLabel* caption, QWidget* content) {
    QFrame* card = makeFrame("card");
    caption->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* header = makeLayout<QHBoxLayout>(nullptr, {8, 0, 8, 0}, 8, {title, {caption, 1}});
    makeLayout<QVBoxLayout>(card, {8, 12, 8, 8}, 6, {header, {content, 1}});
    return card;
}

QWidget* makeSplit(QWidget* top, QWidget* bottom, int topPercent) {
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(10);
    splitter->addWidget(top);
    splitter->addWidget(bottom);
    splitter->setSizes({100 * topPercent, 100 * (100 - topPercent)});
    return splitter;
}

QWidget* makeColumn(QWidget* top, QWidget* rest) {
    return makeBox<QVBoxLayout>(10, {top, {rest, 1}});
}

void BoxItem::addTo(QBoxLayout& box) const {
    if (auto* layout = qobject_cast<QLayout*>(content)) {
        box.addLayout(layout, stretch);
    } else {
        box.addWidget(static_cast<QWidget*>(content), stretch);
    }
}

void clearLayout(QLayout* layout) {
    while (QLayoutItem* item = layout->takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
        delete item;
    }
}

void setStyleFlag(QWidget* widget, const char* name, bool value) {
    widget->setProperty(name, value);
    widget->style()->polish(widget);
    widget->update();
}

void markCardOfFocus(QWidget* left, QWidget* entered) {
    const auto mark = [](QWidget* widget, bool hasFocus) {
        while (widget != nullptr && widget->objectName() != "card") widget = widget->parentWidget();
        if (widget == nullptr) return;
        // Focus also leaves a card that is being destroyed. Styled then, it would stay in Qt's style cache.
        QTimer::singleShot(0, widget, [widget, hasFocus] {
            if (widget->property("focused").toBool() != hasFocus) setStyleFlag(widget, "focused", hasFocus);
        });
    };
    mark(left, false);
    // Buttons and fields show it themselves, and someone who has not pressed Tab has no use for it.
    if (entered != nullptr && entered->window()->testAttribute(Qt::WA_KeyboardFocusChange) &&
        qobject_cast<QAbstractButton*>(entered) == nullptr && qobject_cast<QLineEdit*>(entered) == nullptr)
        mark(entered, true);
}

ElidedLabel::ElidedLabel(bool muted, Qt::TextElideMode mode) : mode_(mode) {
    setTextFormat(Qt::PlainText);
    setProperty("muted", muted);
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || fontMetrics().horizontalAdvance(text()) <= width())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), tooltipHtml(text()), this);
    return true;
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(property("muted").toBool() ? theme().muted : theme().text);
    const bool fits = fontMetrics().horizontalAdvance(text()) <= width();
    if (!fits && width() < 6 * fontMetrics().averageCharWidth()) return;  // a stump says nothing
    painter.drawText(rect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                     fits ? text() : shortenedToFit(text(), fontMetrics(), mode_, width()));
}

IconLabel::IconLabel(QIcon icon, int size) : icon_(std::move(icon)) {
    setFixedSize(size, size);
}

void IconLabel::setIcon(QIcon icon) {
    icon_ = std::move(icon);
    update();
}

void IconLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    icon_.paint(&painter, rect());
}

}  // namespace ridgeline
