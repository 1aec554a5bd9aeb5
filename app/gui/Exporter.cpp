#include "app/gui/Exporter.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>

#include "app/gui/Report.h"
#include "model/session/SafeOutput.h"
#include "model/session/SaveExcerpt.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

QString Exporter::caption() const {
    const auto describe = [](Document* run, const Selection& selection) {
        const Message selected = selection.describe();
        return labelText(run->state().trace().name) +
               (selected.empty() ? "" : " (" + labelText(localText(selected)) + ')');
    };
    if (Document* run = workspace_.shownRun()) return describe(run, run->state().selection());
    QStringList runs;
    for (Document* run : workspace_.runs()) {
        Selection selection = run->state().selection();
        selection.ops = workspace_.comparison()->filter();
        runs << (runs.isEmpty() ? "A: " : "B: ") + describe(run, selection);
    }
    return runs.join("  →  ");
}

QString Exporter::askForFile(const QString& name, const QString& filter) {
    Document* run = workspace_.shownRun();
    const QString subject = run != nullptr ? toQString(run->state().trace().name) : tr("comparison");
    QString suggested = subject.left(60) + '-' + name;
    suggested.replace(QRegularExpression(R"([^\w.-]+)", QRegularExpression::UseUnicodePropertiesOption), "-");
    // Never the capture's own folder, which is not written into.
    QFileDialog dialog(window_, tr("Save As"),
                       QDir(folder_.isEmpty() ? QDir::homePath() : folder_).filePath(suggested), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(name.section('.', 1));
    if (dialog.exec() != QDialog::Accepted) return {};
    folder_ = QFileInfo(dialog.selectedFiles().front()).path();
    return dialog.selectedFiles().front();
}

void Exporter::run(const QString& path, const std::function<std::uint64_t(const Task&)>& write) {
    emit reported(tr("Saving %1").arg(path));
    Job& job = jobs_.emplace_back();
    job.onFailure = [this](const QString& message) { emit failed(message); };
    job.start(write, [this, path](std::uint64_t size) {
        emit reported(tr("Saved %1 (%2)").arg(path, cellText(static_cast<double>(size), Unit::Bytes)));
    });
}

void Exporter::save(const QString& path, std::function<std::string()> content) {
    run(path, [target = toPath(path), make = std::move(content)](const Task&) {
        const std::string bytes = make();
        writeWholeFile(target, bytes);
        return bytes.size();
    });
}

void Exporter::askForReport() {
    const QString folder = askForFile(tr("report"), tr("A new folder for the report (*)"));
    if (!folder.isEmpty()) writeReport(toPath(folder));
}

void Exporter::writeReport(const std::filesystem::path& folder) {
    const QString page = QFile::decodeName((folder / "index.html").c_str());
    emit reported(tr("Writing the report"));
    const auto* report = new Report(workspace_, folder, caption());
    connect(report, &Report::written, this, [this, page] {
        emit reported(tr("Saved %1, with its pictures and tables beside it").arg(page), page);
    });
    connect(report, &Report::failed, this, &Exporter::failed);
}

void Exporter::askForExcerpt() {
    CaptureState& state = workspace_.shownRun()->state();
    const Selection& selection = state.selection();
    if (!selection.limitsTime() && selection.devices.empty() && selection.hosts.empty() &&
        QMessageBox::question(window_, tr("Save Excerpt"),
                              tr("No step, range or device is selected. Save the whole capture?")) !=
            QMessageBox::Yes)
        return;
    const bool isFolder = hostsOfExcerpt(state.queryMaker()({})).size() > 1;
    const QString path =
        isFolder
            ? askForFile(tr("excerpt"), tr("A new folder for the hosts' files (*)"))
            : askForFile(tr("excerpt") + ".xplane.pb.zst",
                         tr("Captures, compressed if the name ends in .zst (*.xplane.pb *.xplane.pb.zst)"));
    if (!path.isEmpty()) writeExcerpt(toPath(path), isFolder || path.endsWith(".zst"));
}

void Exporter::writeExcerpt(const std::filesystem::path& path, bool compresses) {
    run(QFile::decodeName(path.c_str()),
        [query = workspace_.shownRun()->state().queryMaker(), path, compresses](const Task& task) {
            return saveExcerpt(query(task), path, compresses);
        });
}

}  // namespace ridgeline
