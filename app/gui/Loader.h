#pragma once

#include <QWidget>

#include <deque>
#include <filesystem>
#include <list>

#include "model/platform/Link.h"
#include "model/session/Load.h"
#include "model/session/Remote.h"
#include "model/session/Series.h"
#include "widgets/common/Job.h"

namespace ridgeline {

/// Finds and reads captures off the UI thread. A new request replaces the one under way.
class Loader : public QObject {
    Q_OBJECT

public:
    struct Loaded {
        Run run;
        std::shared_ptr<const Trace> trace;
        std::vector<FileStamp> stamps;  ///< from before it was read
        OpRules rules;                  ///< the remembered and lent ones that it was read with
        QString fingerprint;
    };
    using Choices = std::deque<std::vector<Run>>;  ///< each entry is the runs to choose among
    using Done = std::function<void(const std::vector<Loaded>&)>;

    /// Where a path holds several runs, a dialog over `asker` lets the user choose. Without one, the newest
    /// is taken.
    explicit Loader(QWidget* asker);

    /// Calls `done` once all have loaded; on a failure, none is handed over. Three or more that are not one
    /// job are a series.
    void load(const std::vector<std::filesystem::path>& paths, const Done& done);
    /// Reads each run for its figures, which come with seriesRead().
    void loadSeries(const std::vector<std::filesystem::path>& paths);
    void loadSeries(const std::vector<Run>& runs);

    /// Of some hosts of a run that is open as summaries.
    void loadEvents(std::shared_ptr<const Trace> summarized, const std::vector<std::string>& hosts,
                    const Done& done);

    /// Each link's run, without asking which. A session's rules are lent to its runs until they are opened
    /// without it.
    void loadLinks(const std::vector<Link>& links, const std::vector<OpRules>& rules, const Done& done);
    /// Reads the same runs as they are now, each with the rules that are remembered for any of them.
    void reload(const std::vector<Loaded>& captures, const Done& done);
    void loadRuns(Choices choices, Done done, std::vector<Run> sharingRules = {});
    void cancel() { job_.cancel(); }

    OpRules& lentRules(const QString& path) { return lentRules_[path]; }
    LoadOptions& options() { return options_; }
    Assumptions& assumptionsForSeries() { return forSeries_; }
    /// The runs of the log root that was last opened.
    const std::vector<Run>& lastChoice() const { return lastChoice_; }

signals:
    void progressed(const QString& text, double fraction);
    void paused();
    void seriesRead(const std::vector<ridgeline::Run>& runs,
                    const std::vector<ridgeline::RunFigures>& figures);
    void failed(const QString& message);

private:
    void next();
    void fetch(const Run& run);
    void fetch(const RemoteRun& run, const std::vector<std::string>& hosts);
    void read(const Run& run, std::vector<LoadUnit> leftOut = {});
    void startKeeping(Keeping keep);
    void offerParts(const Run& run, const TooLarge& refusal, const std::vector<LoadUnit>& leftOut);

    QWidget* asker_;
    Choices pending_;
    std::vector<Loaded> loaded_;
    Done done_;
    std::vector<Run> sharingRules_;
    std::vector<Run> lastChoice_;
    std::map<QString, OpRules> lentRules_;
    QString name_;
    Assumptions forSeries_;
    LoadOptions options_{.forTimeline = true};
    Job job_;
    std::list<Job> keepings_;
};

}  // namespace ridgeline
