#include "tests/window/WindowFixture.h"

#include <QApplication>
#include <QMenu>
#include <QMimeData>

#include "app/gui/Settings.h"
#include "widgets/panels/Places.h"

namespace ridgeline::test {
namespace {

void sendMouse(QWidget* widget, QEvent::Type type, QPointF position, Qt::MouseButtons held,
               Qt::KeyboardModifiers modifiers) {
    QMouseEvent event(type, position, widget->mapToGlobal(position),
                      type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, held, modifiers);
    QApplication::sendEvent(widget, &event);
}

}  // namespace

void WindowFixture::SetUp() {
    settings::clearRecentPaths();
    QApplication::setDoubleClickInterval(0);  // the inspector waits this long before it first opens
    window = std::make_unique<MainWindow>();
    window->resize(1280, 720);
    window->show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

void WindowFixture::TearDown() {
    window.reset();
    Job::settle();
}

void WindowFixture::open(const std::filesystem::path& path, const QString& view) {
    window->open({path}, view);
    Job::settle();
}

bool WindowFixture::drop(const QList<QUrl>& urls, QPoint position) {
    QMimeData data;
    data.setUrls(urls);

    QDragEnterEvent enter(position, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton,
                          Qt::ShiftModifier);
    QApplication::sendEvent(window->windowHandle(), &enter);
    if (!enter.isAccepted()) return false;
    QDropEvent event(position, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(window->windowHandle(), &event);
    EXPECT_EQ(event.dropAction(), Qt::CopyAction) << "a move would delete the user's capture";
    Job::settle();
    return true;
}

void WindowFixture::press(int key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(QApplication::focusWindow(), static_cast<Qt::Key>(key), modifiers);
    Job::settle();
}

void WindowFixture::type(const QString& text) {
    for (const QChar letter : text) QTest::keyClick(QApplication::focusWindow(), letter.toLatin1());
    Job::settle();
}

void WindowFixture::click(QWidget* widget, QPointF position, Qt::KeyboardModifiers modifiers) {
    QTest::mouseClick(widget, Qt::LeftButton, modifiers, position.toPoint());
    Job::settle();
}

void WindowFixture::doubleClick(QWidget* widget, QPointF position) {
    click(widget, position);
    sendMouse(widget, QEvent::MouseButtonDblClick, position, Qt::LeftButton, {});
    sendMouse(widget, QEvent::MouseButtonRelease, position, {}, {});
    Job::settle();
}

void WindowFixture::drag(QWidget* widget, QPointF from, QPointF to, Qt::KeyboardModifiers modifiers) {
    sendMouse(widget, QEvent::MouseButtonPress, from, Qt::LeftButton, modifiers);
    sendMouse(widget, QEvent::MouseMove, (from + to) / 2, Qt::LeftButton, modifiers);
    sendMouse(widget, QEvent::MouseMove, to, Qt::LeftButton, modifiers);
    sendMouse(widget, QEvent::MouseButtonRelease, to, {}, modifiers);
    Job::settle();
}

void WindowFixture::hover(QWidget* widget, QPointF position) {
    sendMouse(widget, QEvent::MouseMove, position, {}, {});
}

void WindowFixture::turnWheel(QWidget* widget, QPointF position, int notches,
                              Qt::KeyboardModifiers modifiers) {
    QWheelEvent event(position, widget->mapToGlobal(position), {}, {0, 120 * notches}, {}, modifiers,
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(widget, &event);
    Job::settle();
}

std::string WindowFixture::focusedOp() const {
    const std::optional<OpId> op = state().focus().op();
    return op ? std::string(state().trace().ops[*op].name) : "none";
}

QPointF WindowFixture::rowPosition(const QString& name) const {
    const TableView* view = shown<TableView>();
    const QModelIndexList rows = view->model()->match(view->model()->index(0, 0), Qt::DisplayRole, name, 1,
                                                      Qt::MatchExactly | Qt::MatchRecursive);
    if (rows.isEmpty() || view->visualRect(rows.front()).isEmpty())
        throw std::runtime_error("no row on screen for " + name.toStdString());
    return view->visualRect(rows.front()).center();
}

QToolButton* WindowFixture::placeButton(const QString& title) const {
    const QList<QToolButton*> buttons = shown<QFrame>("sidebar")->findChildren<QToolButton*>();
    return buttons.at(std::ranges::find(buttons, title, &QToolButton::text) - buttons.begin());
}

void WindowFixture::goTo(const QString& view) const {
    const Place place = places().at(placeOf(view));
    click(placeButton(place.title));
    Tabs& tabs = window->document()->tabs();
    click(&tabs, tabs.tabRect(static_cast<int>(place.tabs.indexOf(view))).center());
}

void WindowFixture::follow(const QString& text) const {
    for (QAbstractButton* button : window->findChildren<QAbstractButton*>()) {
        if (button->isVisible() && button->text() == text) return click(button);
    }
    throw std::runtime_error("no button " + text.toStdString());
}

void WindowFixture::chooseFor(const Subject& subject, const QString& text) const {
    QMenu menu;
    state().addActionsFor(subject, menu);
    const QList<QAction*> actions = menu.actions();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    if (action == actions.end()) throw std::runtime_error("no entry " + text.toStdString());
    (*action)->trigger();
    Job::settle();
}

}  // namespace ridgeline::test
