#pragma once

#include <gmock/gmock.h>

#include <QTest>

#include <memory>

#include "app/gui/MainWindow.h"
#include "tests/support/Capture.h"
#include "tests/support/Tables.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/table/TableView.h"

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
inline void PrintTo(const QString& text, std::ostream* out) {
    *out << '"' << text.toStdString() << '"';
}

namespace ridgeline::test {

/// The real window at 1280x720, driven by the events that a user's keys, mouse and drops cause. Each action
/// returns once its results are on screen.
class WindowFixture : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    void open(const std::filesystem::path& path, const QString& view = {});
    void openTrainingRun(const QString& view) { open(trainingRun().save(), view); }

    /// Returns whether the window accepted the drag.
    bool drop(const QList<QUrl>& urls, QPoint position = {600, 400});

    /// By clicks on its place and its tab.
    void goTo(const QString& view) const;
    QToolButton* placeButton(const QString& title) const;
    /// The button or link on screen that has this text.
    void follow(const QString& text) const;
    /// From the context menu of a subject.
    void chooseFor(const Subject& subject, const QString& text) const;
    QString view() const { return window->workspace().currentView(); }
    QString verdict() const { return shown<QLabel>("verdictText")->text().replace(QChar::Nbsp, ' '); }

    /// To whichever widget has the keyboard.
    static void press(int key, Qt::KeyboardModifiers modifiers = {});
    static void type(const QString& text);
    static void click(QWidget* widget, QPointF position = {}, Qt::KeyboardModifiers modifiers = {});
    static void doubleClick(QWidget* widget, QPointF position);
    static void drag(QWidget* widget, QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {});
    static void hover(QWidget* widget, QPointF position);
    static void turnWheel(QWidget* widget, QPointF position, int notches,
                          Qt::KeyboardModifiers modifiers = {});

    /// The first such widget on screen. Throws if there is none.
    template <typename Widget>
    Widget* shown(const QString& name = {}) const {
        for (Widget* widget : window->findChildren<Widget*>(name)) {
            if (widget->isVisible()) return widget;
        }
        throw std::runtime_error(std::string("not on screen: ") + Widget::staticMetaObject.className());
    }

    CaptureState& state() const { return window->document()->state(); }
    const Table& table() const { return *shown<AnalysisPage>()->table(); }
    QString inspectorText() const { return shown<Inspector>()->findChild<QTextBrowser*>()->toPlainText(); }
    std::string focusedOp() const;

    /// The middle of the row that shows `name` in the first column of the table on screen.
    QPointF rowPosition(const QString& name) const;
    QString selectedRow() const {
        return shown<TableView>()->selectionModel()->selectedRows().value(0).data().toString();
    }

    std::unique_ptr<MainWindow> window;
};

}  // namespace ridgeline::test
