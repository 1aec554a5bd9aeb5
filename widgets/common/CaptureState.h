#pragma once

#include <QHash>
#include <QObject>

#include <memory>
#include <vector>

#include "model/views/Focus.h"
#include "widgets/common/Job.h"

class QMenu;

namespace ridgeline {

/// A time that the user has marked, with a note.
struct Bookmark {
    TimeRange range;
    QString note;

    bool operator==(const Bookmark&) const = default;
};

/// What all views of one open capture share. Views talk to this, never to each other.
class CaptureState : public QObject {
    Q_OBJECT

public:
    explicit CaptureState(std::shared_ptr<const Trace> trace);

    /// The same capture and numbers, with nothing clicked. The timeline must be ready.
    std::unique_ptr<CaptureState> cleanCopy() const;

    const Trace& trace() const { return *trace_; }
    const Selection& selection() const { return selection_; }
    const Focus& focus() const { return focus_; }

    /// Null until timelineReady().
    const std::shared_ptr<const Timeline>& timeline() const { return timeline_; }

    /// Gives queries on the selection as it is now, on any thread. They are good for as long as it lives.
    std::function<Query(const Task&)> queryMaker(ViewOptions options = {}) const {
        options.perStep = isPerStep_;
        return [trace = trace_, selection = selection_, assumptions = assumptions_,
                options](const Task& task) { return Query{*trace, selection, options, task, assumptions}; };
    }

    /// For a result that reads the trace, and may be in use on another thread when the capture is closed.
    template <typename Result>
    std::shared_ptr<const Result> keptWithTrace(Result result) const {
        const auto both = freedOffUiThread(
            std::make_shared<std::pair<std::shared_ptr<const Trace>, Result>>(trace_, std::move(result)));
        return {both, &both->second};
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

    /// Means per whole step and device, or else totals. A change counts as one of the selection.
    bool isPerStep() const { return isPerStep_; }
    void setPerStep(bool isPerStep);

    /// The ops that the list of ops is narrowed to. No other view follows it.
    const Subject& drill() const { return drill_; }
    void setDrill(const Subject& subject);

    /// Why the capture has nothing for a view, and what would fill it. Empty if it has, or until
    /// lacksKnown().
    QString lackOf(const QString& view) const { return lacks_.value(view); }

    static QString lackOfEvents();

    /// In the order of time.
    const std::vector<Bookmark>& bookmarks() const { return bookmarks_; }
    void setBookmarks(std::vector<Bookmark> bookmarks);

    /// The changes of What if: "at-roof", "chip=h100", "op:fusion.3=0.5".
    const QStringList& changes() const { return changes_; }
    void setChanges(const QStringList& changes);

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

    /// Where a click on its name leads. An op goes to `view` if that is about ops of its sort.
    void showEvidence(const Subject& subject, const QString& view = {});
    bool canScale(const Subject& subject) const;
    /// Opens What if, with a slider for the subject.
    void scale(const Subject& subject);
    /// The view on screen, which addActionsFor() need not offer.
    void setCurrentView(const QString& view) { currentView_ = view; }

    /// Focuses the subject and switches to the view.
    void showIn(const QString& view, const Subject& subject);
    void showOnTimeline(const Subject& subject);

signals:
    void selectionChanged();
    void focusChanged();
    void timelineReady();
    void lacksKnown();
    void drillChanged();
    void bookmarksChanged();
    void changesChanged();
    /// Before a change that Back should take back.
    void aboutToMove();
    void viewRequested(const QString& view);
    /// A tab of the inspector, beside the view that shows.
    void inspectionRequested(const QString& tab);
    void drawerRequested();
    /// Once the drawer shows, with the name of the events to list.
    void callsRequested(const std::string& name);
    void revealRequested(const ridgeline::Subject& subject);
    /// Once the what-if view is shown, with a name such as "op:fusion.3".
    void scaleRequested(const std::string& name);
    void pathRequested();
    /// Of a run that is open as summaries.
    void eventsRequested(const std::vector<std::string>& hosts);
    void hardwareFileRequested();
    void costsRequested(std::optional<ridgeline::OpId> op);
    void ruleRequested(ridgeline::OpId op);
    void assumptionsChanged();
    void sourceFolderChanged();

private:
    CaptureState(std::shared_ptr<const Trace> trace, std::shared_ptr<const Timeline> timeline)
        : trace_(std::move(trace)), timeline_(std::move(timeline)) {}
    void findLacks();
    /// Selects a step or an iteration, or lets it go.
    void toggleSelected(const Subject& subject);
    void showCalls(const Subject& call);
    void inspect(const QString& tab, const Subject& subject);

    std::shared_ptr<const Trace> trace_;
    std::shared_ptr<const Timeline> timeline_;
    Selection selection_;
    std::vector<Selection> history_;
    Assumptions assumptions_;
    Focus focus_;
    QString currentView_;
    QString sourceFolder_;
    bool isPerStep_ = true;
    Subject drill_;
    QHash<QString, QString> lacks_;
    std::vector<Bookmark> bookmarks_;
    QStringList changes_;
    Job timelineJob_;
    Job lacksJob_;
};

}  // namespace ridgeline
