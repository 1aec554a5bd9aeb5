#pragma once

#include <QStackedWidget>

#include "app/gui/Document.h"
#include "app/gui/History.h"
#include "widgets/compare/ComparePage.h"

namespace ridgeline {

/// The sidebar of places, beside the open run or, under a bar that switches between them, two runs and their
/// comparison.
class Workspace : public QWidget {
    Q_OBJECT

public:
    explicit Workspace(QMenu* exportMenu);
    ~Workspace() override;

    /// A, then B. It takes them over, and closes any others.
    void setRuns(std::vector<Document*> runs, std::vector<HandPair> pairs = {});
    const std::vector<Document*>& runs() const { return runs_; }
    void swapRuns();
    /// For a new run to be made in, since moving it there would style all its widgets again.
    QWidget* parentForRuns() const { return stack_; }
    /// Closes the run on screen or, from the comparison, B.
    void closeShownRun();

    /// Null while the comparison shows, or nothing is open.
    Document* shownRun() const { return qobject_cast<Document*>(stack_->currentWidget()); }
    ComparePage* comparison() const { return comparison_; }
    /// A view of the comparison, or of a run. Empty for the first of whichever there is.
    void showView(const QString& name, std::size_t run = 0);
    QString currentView() const;

    Stop here() const;
    void goTo(const Stop& stop);
    /// For runs that have just opened somewhere within: Back then leads to their start.
    void arriveAt(const Stop& stop);
    const QList<QAction*>& historyCommands() const { return history_->actions(); }
    /// The places, and the next and the previous tab.
    const QList<QAction*>& placeCommands() const { return placeCommands_; }

signals:
    /// Before it is closed.
    void closing(ridgeline::Document* run);
    /// Other runs are open, or another of them shows.
    void changed();

private:
    void rebuild(std::vector<HandPair> pairs);
    void closeRun(const Document* run);
    void show(QWidget* page);
    void fillBar();
    QWidget* makeSidebar();
    void showPlace(int place);
    void updatePlaces();

    QMenu* exportMenu_;
    QFrame* bar_;
    QStackedWidget* stack_;
    History* history_;
    QList<QAction*> placeCommands_;
    std::size_t lastRun_ = 0;  ///< that showed
    std::vector<Document*> runs_;
    ComparePage* comparison_ = nullptr;
};

}  // namespace ridgeline
