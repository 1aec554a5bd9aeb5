#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QIcon>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>

namespace ridgeline {

/// A label that never reads its text as markup.
QLabel* makeLabel(const QString& text = {}, bool muted = false);
QLabel* makeHeading(const QString& text, double scale = 1);
/// Muted, and cut short where there is no room.
QLabel* makeAside(const QString& text);
QLabel* makeElidedHeading(double scale, Qt::TextElideMode mode, const QString& text = {});
/// Small and muted, and cut short where there is no room.
QLabel* makeCaption(const QString& text);
/// Wrapped, and its text can be selected.
QLabel* makeParagraph(const QString& text);
/// A button that looks like a link within text.
QPushButton* makeLink(const QString& text);
QToolButton* makeToolButton(const QString& icon, const QString& name);
QToolButton* makeToolButton(QAction* action);
QToolButton* makeMenuButton(const QString& icon, const QString& text, QMenu* menu);
QLineEdit* makeField(const QString& icon, const QString& placeholder);

/// Times out once the typing in `field` has paused.
QTimer* makeTypingPause(QLineEdit* field);

/// A frame that the style sheet knows by `name`.
QFrame* makeFrame(const char* name);

/// A rounded panel around `content`.
QFrame* makeCard(QWidget* content, int padding = 4);

QFrame* makeTitledCard(QLabel* title, QLabel* caption, QWidget* content);
/// Without a frame, and only up and down.
QScrollArea* makeScroller(const QString& name, QWidget* content = nullptr);
/// One over the other, with a handle between them.
QWidget* makeSplit(QWidget* top, QWidget* bottom, int topPercent);
/// `rest` takes all the height that `top` does not need.
QWidget* makeColumn(QWidget* top, QWidget* rest);

/// A widget or a layout within a box layout.
struct BoxItem {
    BoxItem(QWidget* widget, int share = 0) : content(widget), stretch(share) {}
    BoxItem(QLayout* layout, int share = 0) : content(layout), stretch(share) {}

    void addTo(QBoxLayout& box) const;

    QObject* content;
    int stretch;
};

template <typename Layout>
Layout* makeLayout(QWidget* parent, QMargins margins, int spacing) {
    auto* layout = new Layout(parent);
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    return layout;
}

template <typename Layout>
Layout* makeLayout(QWidget* parent, QMargins margins, int spacing, std::initializer_list<BoxItem> items) {
    auto* layout = makeLayout<Layout>(parent, margins, spacing);
    for (const BoxItem& item : items) item.addTo(*layout);
    return layout;
}

/// A plain widget around `items`.
template <typename Layout>
QWidget* makeBox(int spacing, std::initializer_list<BoxItem> items) {
    return makeLayout<Layout>(new QWidget, {}, spacing, items)->parentWidget();
}

/// Deletes the layout's widgets once the current event, which may be one of theirs, is handled.
void clearLayout(QLayout* layout);

/// Sets a property that the style sheet selects on.
void setStyleFlag(QWidget* widget, const char* name, bool value);

/// For QApplication::focusChanged: outlines the card whose table or chart has the keyboard.
void markCardOfFocus(QWidget* left, QWidget* entered);

/// One line that gives way to its neighbours, and then shows its whole text as a tooltip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(bool muted = false, Qt::TextElideMode mode = Qt::ElideRight);
    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode mode_;
};

class IconLabel : public QWidget {
public:
    IconLabel(QIcon icon, int size);
    void setIcon(QIcon icon);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QIcon icon_;
};

}  // namespace ridgeline
