#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QApplication>
#include <QMenuBar>
#include <QRegularExpression>
#include <QUrl>

#include <clocale>
#include <csignal>
#include <cstdio>

#include "app/gui/MainWindow.h"
#include "app/gui/Settings.h"
#include "model/base/Error.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Text.h"
#include "model/platform/File.h"
#include "model/session/SafeOutput.h"
#include "model/session/UserFiles.h"
#include "widgets/common/Strings.h"
#include "widgets/export/Picture.h"
#include "widgets/panels/Places.h"

namespace ridgeline {
namespace {

struct Options {
    std::vector<std::string> paths;
    std::string view;
    std::string png;
    std::string report;
    std::string theme;
    std::string language;
    std::optional<QSize> size;
    Assumptions assumptions;
    std::string rulesFile;
};

QSize parseSize(const std::string& text) {
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^(\d{3,4})x(\d{3,4})$)").match(toQString(text));
    const QSize size(match.captured(1).toInt(), match.captured(2).toInt());
    if (size.width() < 320 || size.height() < 240)
        throw CLI::ValidationError("--size", "give WIDTHxHEIGHT, from 320x240 to 9999x9999");
    return size;
}

void addOptions(CLI::App& app, Options& options) {
    std::vector<std::string> views;
    for (const QString& name : allViewNames() + ComparePage::viewNames() + QStringList{"runs"})
        views.push_back(name.toStdString());
    app.set_version_flag("--version", "ridgeline " RIDGELINE_VERSION);
    app.add_option(
           "PATH", options.paths,
           "A capture (of XProf, PyTorch, Nsight, rocprofv3, Ascend or Perfetto), an archive, a run's "
           "folder, a log root, a saved session, a ridgeline: link, or - for standard input. Two are "
           "compared; more "
           "are the hosts of one run, or a table of runs. Also gs://, s3:// and host:path")
        ->type_name("");
    app.add_option("--view", options.view, fmt::format("The view to show first: {}", fmt::join(views, ", ")))
        ->check(CLI::IsMember(views).description(""))
        ->type_name("VIEW");
    app.add_option("--png", options.png, "Draw the view into this file and exit; needs no display")
        ->type_name("FILE");
    app.add_option("--report", options.report,
                   "Write PNGs, CSVs and index.html into this folder and exit; needs no display")
        ->type_name("DIR");
    const auto addParsed = [&app](const char* flag, const char* type, const char* help, const auto& store) {
        app.add_option_function<std::string>(flag, store, help)->type_name(type);
    };
    addParsed("--size", "WxH", "The size of the window or picture, such as 1400x900",
              [&](const std::string& text) { options.size = parseSize(text); });
    addParsed("--hardware", "NAME|FILE", "Use these peaks: an id such as h100 or v6e, or a hardware file",
              [&](const std::string& name) { options.assumptions.hardware = chooseHardware(name); });
    addParsed("--mesh", "AXES", "The names and sizes of the mesh's axes, in order: data=2,model=4",
              [&](const std::string& text) { options.assumptions.mesh = checkedMesh(text); });
    addParsed("--costs", "FILE", "FLOPs and bytes for ops that lack them", [&](const std::string& file) {
        options.assumptions.costs = parseCostsFile(readSmallFile(file, "a costs file"), file);
    });
    app.add_option("--op-rules", options.rulesFile,
                   "Your own kinds, operations and scopes for the ops that match")
        ->type_name("FILE");
    app.add_option("--theme", options.theme, "For this run only")
        ->check(CLI::IsMember({"light", "dark"}).description(""))
        ->type_name("light|dark");
    std::vector<std::string> codes;
    for (const Language& language : languages()) codes.push_back(language.code.toStdString());
    app.add_option("--language", options.language, "For this run only")
        ->check(CLI::IsMember(codes).description(""))
        ->type_name(fmt::format("{}", fmt::join(codes, "|")));
}

bool hasDisplay() {
#ifdef Q_OS_LINUX
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

void openPaths(MainWindow& window, const Options& options) {
    std::vector<std::filesystem::path> paths;
    for (const std::string& path : options.paths) {
        if (isLink(path)) {
            if (options.paths.size() > 1) throw UsageError("a link opens alone, without other paths");
            window.openLink(parseLink(path));
            return;
        }
        // Some file managers give files as URLs.
        paths.push_back(path.starts_with("file://") ? toPath(QUrl(toQString(path)).toLocalFile())
                                                    : std::filesystem::path(path));
    }
    if (!paths.empty()) window.open(paths, toQString(options.view));
}

void exportAndExit(const Options& options) {
    MainWindow window(MainWindow::Mode::Unattended);
    QString failure;
    QObject::connect(&window, &MainWindow::failed, [&failure](const QString& message) { failure = message; });
    window.assume(options.assumptions, readOpRules(options.rulesFile));
    window.menuBar()->hide();
    QCursor::setPos(-100, -100);  // or else it hovers over the sidebar
    window.setFixedSize(options.size.value_or(QSize(1400, 900)));
    window.show();
    const auto finish = [&failure] {
        Job::settle();
        if (!failure.isEmpty()) throw FileError(failure.toStdString());
    };
    openPaths(window, options);
    finish();
    if (!options.png.empty()) writeWholeFile(options.png, pngOf(window.grab().toImage()));
    if (!options.report.empty()) window.exporter().writeReport(options.report);
    finish();
}

void showWindow(const Options& options) {
    MainWindow window;
    window.assume(options.assumptions, readOpRules(options.rulesFile));
    if (options.size) window.resize(*options.size);
    window.show();
    openPaths(window, options);
    QApplication::exec();
}

int runApplication(const Options& options, char* programName) {
    if (options.view.starts_with("compare") && options.paths.size() != 2)
        throw UsageError("--view " + options.view + " needs two captures");
    if (!options.report.empty() && options.paths.empty()) throw UsageError("--report needs a capture");
    const bool unattended = !options.png.empty() || !options.report.empty();
    if (unattended) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
            // The rest is about the missing desktop.
            if (type == QtFatalMsg) std::fputs(qPrintable(message + '\n'), stderr);
        });
    }
    if (!hasDisplay())
        throw std::runtime_error(
            "there is no display. Use --png FILE or --report DIR, or ridgeline-cli for text");

    int argumentCount = 1;
    const QApplication application(argumentCount, &programName);
    QApplication::setApplicationName("Ridgeline");
    QApplication::setDesktopFileName("ridgeline");
    ThemeChoice choice = unattended ? ThemeChoice::Light : settings::themeChoice();
    if (!options.theme.empty()) choice = options.theme == "dark" ? ThemeChoice::Dark : ThemeChoice::Light;
    applyTheme(choice);
    // Qt has just taken the user's locale, in which C libraries might write 1,5.
    std::setlocale(LC_NUMERIC, "C");  // NOLINT(concurrency-mt-unsafe): no job has started
    QString language = toQString(options.language);
    if (language.isEmpty() && !unattended) language = settings::language();
    useLanguage(language);

    if (unattended) {
        exportAndExit(options);
    } else {
        showWindow(options);
    }
    Job::settle();  // cancelled jobs must stop before the application goes
    return 0;
}

}  // namespace
}  // namespace ridgeline

int main(int argc, char** argv) {
    using namespace ridgeline;
    // A file size limit is then a failed write, which is reported and cleaned up.
    std::signal(SIGXFSZ, SIG_IGN);
    prepareForMemoryShortage("ridgeline");
    try {
        CLI::App app("Ridgeline: where the time goes in a TPU, GPU or CPU profile.", "ridgeline");
        Options options;
        addOptions(app, options);
        try {
            app.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app.exit(error) == 0 ? 0 : 2;
        }
        return runApplication(options, argv[0]);
    } catch (const std::bad_alloc&) {
        std::fputs(fmt::format("ridgeline: {}\n", explainMemoryShortage()).c_str(), stderr);
        return 1;
    } catch (const std::exception& error) {
        for (const std::string_view line : split(error.what(), '\n'))
            std::fputs(fmt::format("ridgeline: {}\n", toPrintable(line)).c_str(), stderr);
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}
