#pragma once

#include <QAction>

#include "app/gui/Position.h"

namespace ridgeline {

/// What a workspace shows.
struct Stop {
    std::vector<Position> positions;      ///< of each run
    std::optional<std::size_t> shownRun;  ///< none for the comparison
    QString comparisonView;

    bool operator==(const Stop&) const = default;
};

/// Back and Forward: by Alt and an arrow, a button or the mouse's side buttons.
class History : public QObject {
    Q_OBJECT

public:
    History(QWidget* owner, std::function<Stop()> here, std::function<void(const Stop&)> goTo);

    /// Back, then Forward.
    const QList<QAction*>& actions() const { return actions_; }
    /// Call it before a move. All that one action of the user's sets off is one move.
    void remember();
    /// Forgets all but `past`, and the move that is under way.
    void clear(std::vector<Stop> past = {});

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void beginMove();
    void travel(std::vector<Stop>& from, std::vector<Stop>& to);

    QWidget* owner_;
    std::function<Stop()> here_;
    std::function<void(const Stop&)> goTo_;
    QList<QAction*> actions_;
    std::vector<Stop> past_;
    std::vector<Stop> future_;
    bool isMoving_ = false;
};

}  // namespace ridgeline
