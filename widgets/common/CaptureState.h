#pragma once

#include <QObject>

#include <memory>
#include <vector>

#include "model/views/Focus.h"
#include "widgets/common/Job.h"

class QMenu;

namespace ridgeline {

/// What all views of one open capture share. Views talk to this, never to each other.
class CaptureState : public QObject {
    Q_OBJECT

public:
    explicit CaptureState(std::shared_ptr<const Trace> trace);

    const Trace& trace() const { return *trace_; }
    const Selection& selection() const { return selection_; }
    const Focus& focus() const { return focus_; }

    /// Null until timelineReady().
    const std::shared_ptr<const Timeline>& timeline() const { return timeline_; }

    /// Gives queries on the selection as it is now, on any thread. They are good for as long as it lives.
    std::function<Query(const Task&)> queryMaker(const ViewOptions& options = {}) const {
        return [trace = trace_, selection = selection_, assumptions = assumptions_,
                options](const Task& task) { return Query{*trace, selection, options, task, assumptions}; };
    }

    /// Runs compute(query) on the current selection, off the UI thread.
    template <typename Compute, typename Done>
    void analyze(Job& job, const ViewOptions& options, const Compute& compute, Done done) const {
        job.start([query = queryMaker(options), compute](const Task& task) { return compute(query(task)); },
                  std::move(done));
    }

    void setSelection(Selection selection);
    void editSelection(const std::function<void(Selection&)>& edit);
    void setOpFilter(OpFilter filter);
    bool canUndo() const { return !history_.empty(); }
    void undoSelection();

    const Assumptions& assumptions() const { return assumptions_; }
    /// A change counts as one of the selection, since numbers follow both.
    void setAssumptions(Assumptions assumptions);
    /// None leaves each device its own peaks.
    void setHardware(std::optional<Peaks> hardware);

    void setFocus(Focus focus);

    /// Where the job's source lies. Empty until the user says.
    const QString& sourceFolder() const { return sourceFolder_; }
    void setSourceFolder(const QString& folder);

    /// Drops the focus and the dragged range; filters stay.
    void deselect();

    /// Adds what can be done with the subject: show it in another view, filter by it.
    void addActionsFor(const Subject& subject, QMenu& menu);

    /// Where a double click or Enter on the subject leads.
    void activate(const Subject& subject);

    /// Offers to scale the subject's time, if it has any of its own.
    void addWhatIfFor(const Subject& subject, QMenu& menu);

    /// The view on screen, which addActionsFor() need not offer.
    void setCurrentView(const QString& view) { currentView_ = view; }

    /// Focuses the subject and switches to the view.
    void showIn(const QString& view, const Subject& subject);
    void showOnTimeline(const Subject& subject);

signals:
    void selectionChanged();
    void focusChanged();
    void timelineReady();
    void viewRequested(const QString& view);
    void revealRequested(const ridgeline::Subject& subject);
    /// Once the what-if view is shown, with a name such as "op:fusion.3".
    void scaleRequested(const std::string& name);
    void pathRequested();
    void hardwareFileRequested();
    void costsRequested(std::optional<ridgeline::OpId> op);
    void ruleRequested(ridgeline::OpId op);
    void assumptionsChanged();
    void sourceFolderChanged();

private:
    std::shared_ptr<const Trace> trace_;
    std::shared_ptr<const Timeline> timeline_;
    Selection selection_;
    std::vector<Selection> history_;
    Assumptions assumptions_;
    Focus focus_;
    QString currentView_;
    QString sourceFolder_;
    Job timelineJob_;
};

}  // namespace ridgeline
