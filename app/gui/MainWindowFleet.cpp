// Series of runs, summaries and remote captures.
#include <QInputDialog>

#include "app/gui/Dialogs.h"
#include "app/gui/MainWindow.h"
#include "app/gui/Settings.h"
#include "model/views/RunsTable.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

void MainWindow::addRunsPage() {
    runsPage_ = new RunsPage;
    stack_->addWidget(runsPage_);
    connect(&loader_, &Loader::seriesRead, this,
            [this](const std::vector<Run>& runs, const std::vector<RunFigures>& figures) {
                series_ = runs;
                runsPage_->setRuns(runsTable(figures));
                workspace_->setRuns({});
            });
    connect(runsPage_, &RunsPage::chosen, this, [this](const std::vector<std::size_t>& places) {
        Loader::Choices choices;
        for (const std::size_t place : places) choices.push_back({series_.at(place)});
        given_ = loader_.assumptionsForSeries();
        loader_.loadRuns(std::move(choices), showWhenLoaded({}));
    });
    connect(runsPage_, &RunsPage::joinRequested, this, [this] {
        if (std::ranges::any_of(series_, [](const Run& run) { return run.files.empty(); }))
            return fail(tr("Remote runs cannot be joined."));
        loader_.loadRuns({{joinRuns(series_)}}, showWhenLoaded({}));
    });
}

QString MainWindow::caption() const {
    return stack_->currentWidget() == runsPage_ ? tr("%1 runs").arg(series_.size()) : exporter_.caption();
}

void MainWindow::askForRemotePath() {
    const QString path =
        QInputDialog::getText(
            this, tr("Open Remote"),
            tr("A run, a log root or a file, as gs://bucket/path, s3://bucket/path or host:path"))
            .trimmed();
    if (!path.isEmpty()) open({toPath(path)});
}

void MainWindow::whenAllowed(std::vector<std::string> paths, const std::function<void()>& then) {
    std::erase_if(paths, [](const std::string& path) {
        return !isRemote(path) || settings::isAllowedPlace(toQString(placeOfRemote(path)));
    });
    if (paths.empty()) return then();
    const std::string place = placeOfRemote(paths.front());
    if (mode_ == Mode::Unattended)
        return fail(tr("Downloads from %1 are not allowed. Give the capture's own path instead.")
                        .arg(labelText(place)));
    std::erase_if(paths, [&](const std::string& path) { return placeOfRemote(path) == place; });
    dialogs::askToDownload(this, toQString(place), [this, paths, then] { whenAllowed(paths, then); });
}

void MainWindow::openEventsOf(Document& run, const std::vector<std::string>& hosts) {
    const std::shared_ptr<const Trace> trace = run.loaded().trace;
    std::vector<std::string> files;
    for (const HostId host : trace->hosts.ids()) {
        if (std::ranges::count(hosts, trace->hosts[host].name) > 0)
            std::ranges::copy(trace->summaries->hosts[host].files, std::back_inserter(files));
    }
    // The summaries stay in sight, to choose further hosts from.
    const auto show = [this,
                       assumptions = run.state().assumptions()](const std::vector<Loader::Loaded>& captures) {
        auto* next = new MainWindow(mode_);
        next->setAttribute(Qt::WA_DeleteOnClose);
        next->given_ = assumptions;
        next->resize(size());
        next->move(pos() + QPoint(32, 32));
        next->show();
        next->showWhenLoaded("timeline")(captures);
    };
    whenAllowed(files, [this, trace, hosts, show] { loader_.loadEvents(trace, hosts, show); });
}

}  // namespace ridgeline
