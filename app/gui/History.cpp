#include "app/gui/History.h"

#include <QApplication>
#include <QMouseEvent>
#include <QTimer>

#include "widgets/common/Icons.h"

namespace ridgeline {

History::History(QWidget* owner, std::function<Stop()> here, std::function<void(const Stop&)> goTo)
    : QObject(owner),
      owner_(owner),
      here_(std::move(here)),
      goTo_(std::move(goTo)),
      actions_{new QAction(themedIcon("back"), tr("Go Back"), this),
               new QAction(themedIcon("forward"), tr("Go Forward"), this)} {
    actions_.front()->setShortcuts({Qt::ALT | Qt::Key_Left, Qt::Key_Back});
    actions_.back()->setShortcuts({Qt::ALT | Qt::Key_Right, Qt::Key_Forward});
    connect(actions_.front(), &QAction::triggered, this, [this] { travel(past_, future_); });
    connect(actions_.back(), &QAction::triggered, this, [this] { travel(future_, past_); });
    qApp->installEventFilter(this);
    clear();
}

void History::beginMove() {
    actions_.front()->setEnabled(!past_.empty());
    actions_.back()->setEnabled(!future_.empty());
    isMoving_ = true;
    QTimer::singleShot(0, this, [this] { isMoving_ = false; });
}

void History::remember() {
    constexpr std::size_t kMostStops = 200;
    if (isMoving_) return;
    if (past_.size() == kMostStops) past_.erase(past_.begin());
    past_.push_back(here_());
    future_.clear();
    beginMove();
}

void History::clear(std::vector<Stop> past) {
    past_ = std::move(past);
    future_.clear();
    beginMove();
}

void History::travel(std::vector<Stop>& from, std::vector<Stop>& to) {
    const Stop here = here_();
    while (from.size() > 1 && from.back() == here) from.pop_back();
    if (from.empty()) return;
    const Stop next = std::move(from.back());
    from.pop_back();
    to.push_back(here);
    beginMove();
    goTo_(next);
}

// The timeline and the charts would take a side button for a click.
bool History::eventFilter(QObject* watched, QEvent* event) {
    const bool isPress =
        event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
    if (!isPress && event->type() != QEvent::MouseButtonRelease) return false;
    const Qt::MouseButton button = static_cast<QMouseEvent*>(event)->button();
    const auto* widget = qobject_cast<QWidget*>(watched);
    if ((button != Qt::BackButton && button != Qt::ForwardButton) || widget == nullptr ||
        widget->window() != owner_->window())
        return false;
    if (!isPress) (button == Qt::BackButton ? actions_.front() : actions_.back())->trigger();
    return true;
}

}  // namespace ridgeline
