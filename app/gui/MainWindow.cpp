#include "app/gui/MainWindow.h"

#include <QApplication>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QScreen>

#include "app/gui/FileWatch.h"
#include "app/gui/RuleDialog.h"
#include "app/gui/Settings.h"
#include "app/gui/SystemOpening.h"
#include "model/base/Error.h"
#include "model/session/UserFiles.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"
#include "widgets/common/TabOrder.h"

namespace ridgeline {
namespace {

std::vector<std::filesystem::path> localPaths(const QMimeData& data) {
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) paths.push_back(toPath(url.toLocalFile()));
    }
    return paths;
}

std::filesystem::path samplesFolder() {
#ifdef Q_OS_MACOS
    constexpr const char* kFromProgram = "/../Resources";
#else
    constexpr const char* kFromProgram = "/../share/ridgeline";
#endif
    return toPath(QDir::cleanPath(QApplication::applicationDirPath() + kFromProgram));
}

bool isSample(const Run& run) {
    std::error_code ignored;
    return std::filesystem::equivalent(std::filesystem::absolute(run.location).parent_path(), samplesFolder(),
                                       ignored);
}

void giveSampleItsHardware(CaptureState& state) {
    Assumptions assumptions = state.assumptions();
    try {
        if (!assumptions.hardware) assumptions.hardware = chooseHardware(samplesFolder() / "hardware.json");
    } catch (const std::runtime_error&) {
        return;  // it still opens, without roofs
    }
    state.setAssumptions(assumptions);
}

}  // namespace

MainWindow::MainWindow(Mode mode)
    : mode_(mode),
      loader_(mode == Mode::Interactive ? this : nullptr),
      exportMenu_(new QMenu(tr("Export"), this)),
      status_(new StatusStrip),
      stack_(new QStackedWidget),
      start_(new StartPage),
      workspace_(new Workspace(exportMenu_)),
      dropZones_(new DropZones(this)),
      exporter_(*workspace_, this) {
    setWindowIcon(themedIcon("ridgeline"));
    setAcceptDrops(true);
    stack_->addWidget(start_);
    stack_->addWidget(workspace_);
    addRunsPage();
    // The status is below, so that nothing moves under the pointer when it shows.
    QWidget* centre = makeBox<QVBoxLayout>(0, {{stack_, 1}, status_});
    setCentralWidget(centre);
    addMenus();
    Job::onOtherFailure() = [window = QPointer(this)](const QString& message) {
        if (window) window->fail(message);
    };
    connect(qApp, &QApplication::focusChanged, centre, markCardOfFocus);
    if (mode_ == Mode::Unattended || !restoreGeometry(settings::windowGeometry()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize().shrunkBy({4, 40, 4, 8})));

    for (const bool forFolder : {false, true}) {
        connect(start_, forFolder ? &StartPage::openFolderRequested : &StartPage::openFileRequested, this,
                [this, forFolder] {
                    if (const QString path = browse(forFolder); !path.isEmpty()) open({toPath(path)});
                });
    }
    connect(start_, &StartPage::openSampleRequested, this, [this] { openSamples(1); });
    connect(start_, &StartPage::compareSamplesRequested, this, [this] { openSamples(2); });
    connect(start_, &StartPage::openPathRequested, this,
            [this](const QString& path) { open({toPath(path)}); });
    connect(status_, &StatusStrip::dismissed, &loader_, &Loader::cancel);
    connect(&loader_, &Loader::progressed, status_, &StatusStrip::showProgress);
    connect(&loader_, &Loader::paused, status_, &QWidget::hide);
    connect(&loader_, &Loader::failed, this, &MainWindow::fail);
    connect(&exporter_, &Exporter::reported, status_, &StatusStrip::showMessage);
    connect(&exporter_, &Exporter::failed, this, &MainWindow::fail);
    connect(workspace_, &Workspace::changed, this, [this] {
        QStringList names;
        for (Document* run : workspace_->runs()) names << labelText(run->state().trace().name);
        setWindowTitle(names.isEmpty() ? tr("Ridgeline") : tr("%1 – Ridgeline").arg(names.join(" → ")));
        stack_->setCurrentIndex(names.isEmpty() ? (series_.empty() ? 0 : 2) : 1);
        if (names.isEmpty()) stack_->currentWidget()->setFocus();
        updateMenus();
    });
    workspace_->setRuns({});

    if (mode_ == Mode::Unattended) return;
    new SystemOpening(*this);
    connect(workspace_, &Workspace::closing, this, &MainWindow::keepPosition);
    auto* files = new FileWatch(this);
    connect(workspace_, &Workspace::changed, files, [this, files] { files->watch(openCaptures()); });
    connect(files, &FileWatch::changed, status_, &StatusStrip::offerReload);
    connect(status_, &StatusStrip::reloadRequested, this, &MainWindow::reload);
}

std::vector<Loader::Loaded> MainWindow::openCaptures() const {
    std::vector<Loader::Loaded> captures;
    for (const Document* run : workspace_->runs()) captures.push_back(run->loaded());
    return captures;
}

void MainWindow::reload() {
    if (!workspace_->runs().empty())
        loader_.reload(openCaptures(), showWhenLoaded(workspace_->currentView()));
}

// Steps may be others under other rules, so only what is selected by name stays.
std::function<void()> MainWindow::keepingFiltersOf(const std::vector<Document*>& runs) {
    std::vector<Selection> selections;
    for (Document* each : runs) {
        const Selection& selection = each->state().selection();
        selections.push_back({.hosts = selection.hosts, .devices = selection.devices, .ops = selection.ops});
    }
    return [this, selections] {
        for (std::size_t index = 0; index < selections.size(); ++index)
            workspace_->runs()[index]->state().setSelection(selections[index]);
    };
}

void MainWindow::editRules(Document& run, OpId op) {
    if (run.state().trace().summaries) return fail(CaptureState::lackOfEvents());
    auto* dialog = new RuleDialog(run.state().trace().ops[op], run.loaded().rules, &run);
    connect(dialog, &QDialog::accepted, this, [this, dialog, op, edited = &run] {
        for (Document* each : workspace_->runs()) {
            const QString path = settings::pathOf(each->run().location);
            settings::setOpRulesFor(path, dialog->appliedTo(settings::opRulesFor(path)));
            loader_.lentRules(path) = dialog->appliedTo(loader_.lentRules(path));
        }
        const Loader::Done show = showWhenLoaded({}, false, keepingFiltersOf(workspace_->runs()));
        const std::size_t side = edited == workspace_->runs().front() ? 0 : 1;
        loader_.reload(openCaptures(), [this, show, side, op,
                                        view = edited->currentView()](const auto& captures) {
            show(captures);
            workspace_->showView(view, side);
            if (const auto number = static_cast<std::uint32_t>(op); number < captures[side].trace->ops.size())
                workspace_->runs()[side]->state().setFocus({{Subject::Type::Op, number}});
        });
    });
    dialog->open();
}

// Widgets take their texts when they are made.
void MainWindow::reopenInNewWindow() {
    const std::vector<Loader::Loaded> captures = openCaptures();
    auto* next = new MainWindow(mode_);
    next->setAttribute(Qt::WA_DeleteOnClose);
    next->loader_.options() = loader_.options();
    next->alignClocks_->setChecked(alignClocks_->isChecked());
    next->restoreGeometry(saveGeometry());
    next->show();
    if (!captures.empty())
        next->showWhenLoaded(workspace_->currentView(), false,
                             [&] { next->workspace_->goTo(workspace_->here()); })(captures);
    workspace_->setRuns({});
    close();
}

void MainWindow::openSamples(int count) {
    const std::vector samples{samplesFolder() / "transformer.xplane.pb.zst",
                              samplesFolder() / "transformer-wider-mlp.xplane.pb.zst"};
    open({samples.begin(), samples.begin() + count});
}

QString MainWindow::browse(bool forFolder) {
    const QString start = QFileInfo(settings::recentPaths().value(0)).path();
    return forFolder ? QFileDialog::getExistingDirectory(this, tr("Open a Run or a Log Folder"), start)
                     : QFileDialog::getOpenFileName(
                           this, tr("Open a Capture"), start,
                           tr("Captures and sessions (*.pb *.riegeli *.json *.csv *.sqlite *.nsys-rep "
                              "*.ncu-rep *.db *.pftrace *.perfetto-trace *.pickle *.pkl *.gz *.zst "
                              "*.zip *.tar *.tgz *.ridgesum *.ridgeline);;All files (*)"));
}

void MainWindow::browseForHardware() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Open a Hardware File"), {},
                                                      tr("Hardware files (*.json);;All files (*)"));
    if (path.isEmpty() || document() == nullptr) return;
    try {
        document()->state().setHardware(chooseHardware(toPath(path)));
    } catch (const std::exception& error) {
        fail(errorText(error));
    }
}

void MainWindow::open(const std::vector<std::filesystem::path>& paths, const QString& view) {
    if (paths.size() == 1 && paths.front().extension() == kSessionSuffix)
        return openSessionFile(paths.front());
    if (view == "runs") return loader_.loadSeries(paths);
    loader_.load(paths, showWhenLoaded(view, false, [this, view] {
                     series_.clear();
                     updateMenus();
                     if (view.isEmpty()) resumeWhereLeft();
                 }));
}

void MainWindow::browseForComparison(bool forFolder) {
    if (const QString path = browse(forFolder); !path.isEmpty()) compareWith(toPath(path));
}

void MainWindow::compareWith(const std::filesystem::path& path) {
    loader_.load({path}, showWhenLoaded({}, true));
}

Loader::Done MainWindow::showWhenLoaded(const QString& view, bool keepsFirst,
                                        const std::function<void()>& then) {
    return [this, view, keepsFirst, then](const std::vector<Loader::Loaded>& captures) {
        std::vector<Document*> runs;
        if (keepsFirst && !workspace_->runs().empty()) runs.push_back(workspace_->runs().front());
        // An op must be the same thing in both runs of a comparison.
        const Loader::Loaded& first = runs.empty() ? captures.front() : runs.front()->loaded();
        if (first.rules.all() != captures.back().rules.all()) {
            loader_.reload({first, captures.back()},
                           showWhenLoaded(view, false, then ? then : keepingFiltersOf(runs)));
            return;
        }
        for (const Loader::Loaded& loaded : captures) runs.push_back(makeDocument(loaded));
        given_ = {};
        const Trace& trace = runs.back()->state().trace();
        const bool isSnapshot = runs.size() == 1 && trace.ops.empty() && !trace.summaries &&
                                std::ranges::any_of(trace.types, &EventType::isOfAllocator);
        // Or else the summary would be shown for a moment, and its findings be worked out for nobody.
        if (runs.size() == 1 && allViewNames().contains(view)) runs.front()->showView(view);
        workspace_->setRuns(std::move(runs));
        workspace_->showView(view.isEmpty() && isSnapshot ? "heap" : view);
        if (then) then();
    };
}

Document* MainWindow::makeDocument(const Loader::Loaded& loaded) {
    auto* run = new Document(loaded, {captureMenu_, exportMenu_, workspace_->historyCommands()},
                             workspace_->parentForRuns());
    if (mode_ == Mode::Interactive) rememberCapture(*run);
    run->state().setAssumptions(run->state().assumptions().overlaidWith(given_));
    if (isSample(loaded.run)) giveSampleItsHardware(run->state());
    connect(&run->comparePrompt(), &ComparePrompt::browseRequested, this, &MainWindow::browseForComparison);
    connect(&run->comparePrompt(), &ComparePrompt::pathChosen, this,
            [this](const QString& path) { compareWith(toPath(path)); });
    connect(&run->state(), &CaptureState::ruleRequested, this, [this, run](OpId op) { editRules(*run, op); });
    connect(&run->state(), &CaptureState::eventsRequested, this,
            [this, run](const std::vector<std::string>& hosts) { openEventsOf(*run, hosts); });
    connect(&run->state(), &CaptureState::hardwareFileRequested, this, &MainWindow::browseForHardware,
            Qt::QueuedConnection);
    return run;
}

void MainWindow::rememberCapture(Document& document) {
    const QString path = settings::pathOf(document.run().location);
    if (!isSample(document.run()) && document.run().location != kStandardInput)
        settings::addRecentPath(document.run().remote ? toQString(document.run().remote->url) : path);
    settings::rememberSplitters(document, "inspector");
    connect(&document, &Document::pageAdded, this,
            [](QWidget* page) { settings::rememberSplitters(*page, page->objectName()); });
    CaptureState& state = document.state();
    try {
        state.setAssumptions(settings::assumptionsFor(path));
    } catch (const FileError& error) {
        fail(errorText(error));
    }
    state.setSourceFolder(settings::sourceFolderFor(path));
    connect(&state, &CaptureState::sourceFolderChanged, this,
            [&state, path] { settings::setSourceFolderFor(path, state.sourceFolder()); });
    // Only what the user changed is stored: the rest may be lent by a session.
    connect(&state, &CaptureState::assumptionsChanged, this,
            [this, &state, path, own = state.assumptions(), last = state.assumptions()]() mutable {
                const Assumptions& now = state.assumptions();
                const Assumptions before = std::exchange(last, now);
                if (isLending_) return;
                if (now.hardware != before.hardware) own.hardware = now.hardware;
                if (now.costs != before.costs) own.costs = now.costs;
                if (now.mesh != before.mesh) own.mesh = now.mesh;
                if (now.workload != before.workload) own.workload = now.workload;
                settings::setAssumptionsFor(path, own);
            });
    const QString fingerprint = document.loaded().fingerprint;
    if (fingerprint.isEmpty()) return;
    state.setBookmarks(bookmarksIn(settings::bookmarksFor(fingerprint)));
    connect(&state, &CaptureState::bookmarksChanged, this,
            [&state, fingerprint, last = state.bookmarks()]() mutable {
                // Another window may have stored bookmarks of the same capture meanwhile.
                std::vector<Bookmark> stored = bookmarksIn(settings::bookmarksFor(fingerprint));
                for (const Bookmark& each : std::exchange(last, state.bookmarks())) std::erase(stored, each);
                for (const Bookmark& each : last) {
                    if (std::ranges::count(stored, each) == 0) stored.push_back(each);
                }
                settings::setBookmarksFor(fingerprint, jsonOf(stored));
            });
}

void MainWindow::fail(const QString& message) {
    status_->showError(message);
    emit failed(message);
}

bool MainWindow::focusNextPrevChild(bool next) {
    return focusAsLaidOut(*this, next) || QMainWindow::focusNextPrevChild(next);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const std::size_t count = localPaths(*event->mimeData()).size();
    if (count == 0) return;
    start_->setDropActive(true);
    if (count == 2 || (count == 1 && !workspace_->runs().empty())) dropZones_->cover(count == 1);
    dragMoveEvent(event);
}

void MainWindow::dragMoveEvent(QDragMoveEvent* event) {
    dropZones_->pointAt(event->position());
    // Accepting a proposed move would let the file manager delete the capture.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
    start_->setDropActive(false);
    dropZones_->hide();
}

void MainWindow::dropEvent(QDropEvent* event) {
    dragLeaveEvent(nullptr);
    dropZones_->pointAt(event->position());
    event->setDropAction(Qt::CopyAction);
    event->accept();
    const std::vector<std::filesystem::path> paths = localPaths(*event->mimeData());
    if (paths.size() == 1 && !workspace_->runs().empty() && dropZones_->pointsAtCompare()) {
        compareWith(paths.front());
    } else if (!paths.empty()) {
        open(paths);
    }
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    if (mode_ == Mode::Unattended) return;
    settings::setWindowGeometry(saveGeometry());
    for (Document* run : workspace_->runs()) keepPosition(run);
}

}  // namespace ridgeline
