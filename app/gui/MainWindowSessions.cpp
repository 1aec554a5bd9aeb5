#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QScopedValueRollback>

#include "app/gui/MainWindow.h"
#include "app/gui/Settings.h"
#include "model/platform/File.h"
#include "widgets/common/Strings.h"
#include "widgets/panels/Places.h"

// Links, saved sessions, and where a capture was left.
namespace ridgeline {
namespace {

Link linkToPosition(Document& run) {
    const Position position = run.position();
    Link link = run.run().linkTo(position.view == kComparePrompt ? "overview" : position.view.toStdString());
    link.path = toPath(settings::pathOf(link.path));
    describePosition(position, run.state().trace(), link);
    for (const QString& change : run.state().changes())
        link.fields.emplace_back("change", change.toStdString());
    return link;
}

QStringList changesIn(const Link& link) {
    QStringList changes;
    for (const auto& [key, value] : link.fields) {
        if (key == "change") changes << toQString(value);
    }
    return changes;
}

}  // namespace

SavedSession MainWindow::session() const {
    const Stop here = workspace_->here();
    SavedSession session{.view = here.shownRun ? QString() : here.comparisonView,
                         .shownRun = here.shownRun.value_or(0)};
    for (Document* run : workspace_->runs()) {
        const CaptureState& state = run->state();
        session.runs.push_back({linkToPosition(*run), run->loaded().fingerprint, state.bookmarks(),
                                state.assumptions(), state.trace().rules});
    }
    if (workspace_->comparison() != nullptr) session.pairs = workspace_->comparison()->handPairs();
    return session;
}

void MainWindow::copyLink() {
    if (std::ranges::any_of(workspace_->runs(),
                            [](const Document* run) { return run->run().location == kStandardInput; }))
        return fail(tr("A capture from standard input has no path to link to."));
    QApplication::clipboard()->setText(toQString(linkText(session().link())));
    status_->showMessage(
        tr("The link is copied. It opens this view for anyone who has the capture at the same path."));
}

bool MainWindow::isBesideCapture(const std::filesystem::path& folder) const {
    const QString own = QFileInfo(folder).canonicalFilePath();
    return std::ranges::any_of(workspace_->runs(), [&](const Document* run) {
        return std::ranges::any_of(run->run().files,
                                   [&](const std::filesystem::path& file) {
                                       return QFileInfo(QFileInfo(file).absolutePath()).canonicalFilePath() ==
                                              own;
                                   }) ||
               (QFileInfo(run->run().location).isDir() &&
                (own + '/').startsWith(QFileInfo(run->run().location).canonicalFilePath() + '/'));
    });
}

void MainWindow::askToSaveSession() {
    const QString path =
        exporter_.askForFile(tr("session") + kSessionSuffix, tr("Saved sessions (*.ridgeline)"));
    if (!path.isEmpty()) saveSession(path.endsWith(kSessionSuffix) ? path : path + kSessionSuffix);
}

void MainWindow::saveSession(const QString& path) {
    if (std::ranges::any_of(workspace_->runs(),
                            [](const Document* run) { return run->run().location == kStandardInput; }))
        return fail(tr("A capture from standard input has no path to link to."));
    if (isBesideCapture(toPath(QFileInfo(path).absolutePath())))
        return fail(tr("That folder holds the capture, and Ridgeline does not write there. Choose another."));
    exporter_.save(path, [json = session().json()] { return json; });
}

void MainWindow::openSessionFile(const std::filesystem::path& path) {
    constexpr qint64 kLargest = 16 << 20;
    try {
        QFile file(path);
        if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
            throw FileError(msg("{0}: cannot read this saved session", path.string()));
        SavedSession session = SavedSession::parse(file.read(kLargest).toStdString(), path.string());
        // A colleague has the capture somewhere else: often next to the session.
        for (SavedSession::SavedRun& run : session.runs) {
            std::filesystem::path& capture = run.link.path;
            if (isRemote(capture.native()) || QFileInfo(capture).exists()) continue;
            const QString name = labelText(capture.filename().string());
            const QString folder = QFileInfo(path).absolutePath();
            if (const std::filesystem::path beside = toPath(folder) / capture.filename();
                QFileInfo(beside).exists()) {
                capture = beside;
            } else if (mode_ == Mode::Interactive) {
                const QString title = tr("Where is %1?").arg(name);
                capture =
                    toPath(run.link.file.empty() ? QFileDialog::getOpenFileName(this, title, folder)
                                                 : QFileDialog::getExistingDirectory(this, title, folder));
                if (capture.empty()) return fail(tr("The session needs its capture, %1.").arg(name));
            }
        }
        openSession(session);
    } catch (const Error& error) {
        fail(errorText(error));
    }
}

void MainWindow::openLink(const Link& link) {
    openSession(SavedSession::ofLink(link));
}

void MainWindow::openSession(const SavedSession& session) {
    std::vector<Link> links;
    std::vector<OpRules> rules;
    for (const SavedSession::SavedRun& run : session.runs) {
        links.push_back(run.link);
        rules.push_back(run.rules);
    }
    const QString view = links.size() == 1 ? toQString(links.front().view) : QString();
    std::vector<std::string> paths;
    std::ranges::transform(links, std::back_inserter(paths), &Link::path);
    whenAllowed(paths, [=, this] {
        loader_.loadLinks(links, rules, showWhenLoaded(view, false, [this, session] { resume(session); }));
    });
}

void MainWindow::resume(const SavedSession& session) {
    if (!session.pairs.empty()) workspace_->setRuns(workspace_->runs(), session.pairs);
    Stop stop = workspace_->here();
    stop.comparisonView = session.view;
    stop.shownRun =
        session.view.isEmpty() || session.runs.size() < 2 ? std::optional(session.shownRun) : std::nullopt;
    for (std::size_t index = 0; index < session.runs.size(); ++index) {
        const SavedSession::SavedRun& saved = session.runs[index];
        Document& run = *workspace_->runs()[index];
        CaptureState& state = run.state();
        stop.positions[index].view = toQString(saved.link.view);
        if (!saved.fingerprint.isEmpty() && saved.fingerprint != run.loaded().fingerprint) {
            fail(tr("%1 is not the capture that the session was saved with, so its notes and selection are "
                    "left out.")
                     .arg(labelText(state.trace().name)));
            continue;
        }
        const QScopedValueRollback guard(isLending_, true);
        state.setAssumptions(state.assumptions().overlaidWith(saved.assumptions));
        std::vector<Bookmark> bookmarks = state.bookmarks();
        std::ranges::copy_if(saved.bookmarks, std::back_inserter(bookmarks), [&](const Bookmark& each) {
            return std::ranges::count(state.bookmarks(), each) == 0;
        });
        state.setBookmarks(std::move(bookmarks));
        state.setChanges(changesIn(saved.link));
        try {
            stop.positions[index] = positionIn(saved.link, state.trace());
        } catch (const UsageError& error) {
            fail(tr("The capture is open, but not the link's selection: %1").arg(errorText(error)));
        }
    }
    workspace_->arriveAt(stop);
}

void MainWindow::keepPosition(Document* run) {
    if (!run->loaded().fingerprint.isEmpty())
        settings::setPositionFor(settings::pathOf(run->run().location), run->loaded().fingerprint,
                                 toQString(linkText(linkToPosition(*run))));
}

void MainWindow::resumeWhereLeft() {
    if (mode_ == Mode::Unattended || document() == nullptr) return;
    const QString link =
        settings::positionFor(settings::pathOf(document()->run().location), document()->loaded().fingerprint);
    if (link.isEmpty()) return;
    try {
        const Link left = parseLink(link.toStdString());
        document()->state().setChanges(changesIn(left));
        workspace_->arriveAt({{positionIn(left, document()->state().trace())}, 0});
    } catch (const UsageError&) {
        return;  // other rules may have given it other steps; it opens at its start
    }
}

}  // namespace ridgeline
