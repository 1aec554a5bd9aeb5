#pragma once

#include <QMainWindow>
#include <QPointer>

#include <filesystem>

#include "app/gui/DropZones.h"
#include "app/gui/Exporter.h"
#include "app/gui/Loader.h"
#include "app/gui/Session.h"
#include "app/gui/StartPage.h"
#include "app/gui/StatusStrip.h"
#include "app/gui/Workspace.h"
#include "widgets/compare/RunsPage.h"
#include "widgets/export/ExportActions.h"

namespace ridgeline {

/// Opens captures, by menu, drop or path, and shows the start page or the workspace.
class MainWindow : public QMainWindow, public ExportHost {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t {
        Interactive,
        Unattended,  ///< asks nothing and remembers nothing; of several runs it takes the newest
    };

    explicit MainWindow(Mode mode = Mode::Interactive);

    /// One path opens, be it a saved session; two are compared, and more are the hosts of one run or a table
    /// of runs. Returns at once. What is open stays open until, and unless, all have loaded.
    void open(const std::vector<std::filesystem::path>& paths, const QString& view = {});
    void openLink(const Link& link);
    void fail(const QString& message);
    /// What is open, with where the user is in it. Some run must be.
    SavedSession session() const;
    /// Refuses a place beside or within an open capture.
    void saveSession(const QString& path);
    /// As run B, beside the open run A.
    void compareWith(const std::filesystem::path& path);
    /// For the next captures that open, on top of what was remembered about them.
    void assume(Assumptions assumptions, OpRules rules = {}) {
        loader_.assumptionsForSeries() = assumptions;
        given_ = std::move(assumptions);
        loader_.options().rules = std::move(rules);
    }

    Workspace& workspace() const { return *workspace_; }
    Exporter& exporter() { return exporter_; }
    /// The run on screen. Null while the start page or a comparison shows.
    Document* document() const { return workspace_->shownRun(); }

    RunsPage& runsPage() const { return *runsPage_; }

    QString caption() const override;
    QString askForFile(const QString& name, const QString& filter) override {
        return exporter_.askForFile(name, filter);
    }
    void save(const QString& path, std::function<std::string()> content) override {
        exporter_.save(path, std::move(content));
    }

signals:
    void failed(const QString& message);

protected:
    bool focusNextPrevChild(bool next) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    // In MainWindowMenus.cpp.
    void addMenus();
    void addFileMenu();
    void addExportMenu();
    void addAppearanceMenus();
    void fillRecentMenu(QMenu* menu);
    void addViewCommands(const QList<QAction*>& commands);
    void updateMenus();

    // In MainWindowSessions.cpp.
    void openSessionFile(const std::filesystem::path& path);
    void openSession(const SavedSession& session);
    void resume(const SavedSession& session);
    void resumeWhereLeft();
    void keepPosition(Document* run);
    void askToSaveSession();
    void copyLink();
    bool isBesideCapture(const std::filesystem::path& folder) const;

    // In MainWindowFleet.cpp.
    void addRunsPage();
    void askForRemotePath();
    void openEventsOf(Document& run, const std::vector<std::string>& hosts);
    /// For places that a link, a session or a summary names, and the user did not.
    void whenAllowed(std::vector<std::string> paths, const std::function<void()>& then);

    void browseForComparison(bool forFolder);
    QString browse(bool forFolder);
    void browseForHardware();
    /// `then` runs once they show.
    Loader::Done showWhenLoaded(const QString& view, bool keepsFirst = false,
                                const std::function<void()>& then = {});
    std::function<void()> keepingFiltersOf(const std::vector<Document*>& runs);
    Document* makeDocument(const Loader::Loaded& loaded);
    void rememberCapture(Document& document);
    void openSamples(int count);
    void reload();
    /// Reads the runs again, since much follows from what an op is, and keeps what is on screen.
    void editRules(Document& run, OpId op);
    std::vector<Loader::Loaded> openCaptures() const;
    void reopenInNewWindow();

    Mode mode_;
    Loader loader_;
    QMenu* exportMenu_;
    StatusStrip* status_;
    QStackedWidget* stack_;
    StartPage* start_;
    Workspace* workspace_;
    RunsPage* runsPage_ = nullptr;
    std::vector<Run> series_;
    DropZones* dropZones_;
    Exporter exporter_;
    Assumptions given_;
    bool isLending_ = false;  ///< while a session's assumptions are being set

    QMenu* captureMenu_ = nullptr;
    QMenu* selectionMenu_ = nullptr;
    QMenu* viewMenu_ = nullptr;
    QMenu* timelineMenu_ = nullptr;
    QList<QPointer<QAction>> viewCommands_;
    QList<QMenu*> viewSections_;
    QList<QAction*> needAnyRun_;
    QAction* alignClocks_ = nullptr;
    QAction* chooseRun_ = nullptr;
    QAction* showRuns_ = nullptr;
    QAction* swap_ = nullptr;
    QAction* excerpt_ = nullptr;
};

}  // namespace ridgeline
