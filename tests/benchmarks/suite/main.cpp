// Times both programs on a capture, against libprotobuf: ridgeline-benchmark CAPTURE. See
// docs/performance.md.

#include <benchmark/benchmark.h>

#include <QApplication>
#include <QHeaderView>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QThread>
#include <QTimer>

#include <algorithm>
#include <cstdio>

#include "Processes.h"
#include "app/gui/MainWindow.h"
#include "model/base/MemoryLimit.h"
#include "model/base/Parallel.h"
#include "model/metrics/Search.h"
#include "model/platform/Cache.h"
#include "model/platform/Decompress.h"
#include "model/sql/Sql.h"
#include "widgets/common/Theme.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/panels/Places.h"
#include "widgets/table/TableView.h"

namespace ridgeline::bench {
namespace {

double milliseconds(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// The longest gap between two turns of the event loop.
class StallMeter {
public:
    StallMeter() {
        QObject::connect(&heartbeat_, &QTimer::timeout, [this] { longest(); });
        heartbeat_.start(1);
        turn_.start();
    }
    double longest() {
        longest_ = std::max(longest_, milliseconds(turn_));
        turn_.restart();
        return longest_;
    }

private:
    QTimer heartbeat_;
    QElapsedTimer turn_;
    double longest_ = 0;
};

class Suite {
public:
    explicit Suite(const char* path) : path_(path) {}

    void parse(benchmark::State& state) {
        measure(state, [this] { return parseWithLibprotobuf(findRuns(path_).front().files); });
        parseSeconds_ = lastMedian_;
    }

    void loadInPython(benchmark::State& state) {
        const char* const code =
            "import gzip, json, sys; json.load((gzip.open if sys.argv[1].endswith('.gz') else "
            "open)(sys.argv[1]))";
        measure(state,
                [&] { return runProgram({"python3", "-c", code, findRuns(path_).front().files.front()}); });
        parseSeconds_ = lastMedian_;
    }

    /// The floor: unpacking the files, if they are compressed, and reading their bytes on all cores.
    void read(benchmark::State& state) {
        measure(state, [this] {
            QElapsedTimer timer;
            timer.start();
            const Run run = findRuns(path_).front();
            for (const std::filesystem::path& path : run.files) {
                const Task task;
                ProgressMeter progress(task, Stage::Reading, 1);
                std::vector<Note> notes;
                const File file = decompressed(File::open(path), progress, notes);
                PerThread<std::string> buffers;
                parallelChunks(file.size(), 1 << 20, [&](std::size_t first, std::size_t last) {
                    file.read(first, std::span(buffers.local(1 << 20, '\0')).first(last - first));
                });
            }
            return Usage{milliseconds(timer) / 1000};
        });
    }

    void command(benchmark::State& state, const std::string& view) {
        measure(state, [&] {
            emptyCache();
            return runProgram({RIDGELINE_CLI, view, path_});
        });
    }

    /// With what the first opening has left in the cache.
    void commandAgain(benchmark::State& state, const std::string& view) {
        runProgram({RIDGELINE_CLI, view, path_});
        measure(state, [&] { return runProgram({RIDGELINE_CLI, view, path_}); });
        emptyCache();
    }

    void picture(benchmark::State& state) {
        const QTemporaryDir folder;
        measure(state, [&] {
            return runProgram({RIDGELINE_WINDOW, path_, "--view", "timeline", "--size", "1920x1080", "--png",
                               folder.filePath("timeline.png").toStdString()});
        });
    }

    /// Until the overview is drawn and the timeline is indexed.
    void open(benchmark::State& state) {
        double stall = 0;
        measure(state, [&] {
            showEmptyWindow();
            QElapsedTimer timer;
            QTimer watch;
            double usable = 0;
            QObject::connect(&watch, &QTimer::timeout, [&] {
                const auto* overview = window_->findChild<AnalysisPage*>("overview");
                if (overview == nullptr || !overview->table() || !document().state().timeline()) return;
                usable = milliseconds(timer);
                watch.stop();
            });
            watch.start(2);
            timer.start();
            const double all = timeUntilSettled([this] { window_->open({path_}); }, stall);
            state.counters["with_findings_ms"] = all;
            return Usage{(usable > 0 ? usable : all) / 1000};
        });
        state.counters["stall_ms"] = stall;
        state.counters["events"] = static_cast<double>(document().state().trace().eventsInFiles());
    }

    /// Until all work has stopped, when the window is closed at each tenth of the time that opening takes.
    void cancel(benchmark::State& state) {
        showEmptyWindow();
        double stall = 0;
        const double whole = timeUntilSettled([this] { window_->open({path_}); }, stall);
        double longest = 0;
        double tenths = 0;
        for ([[maybe_unused]] const auto iteration : state) {
            showEmptyWindow();
            window_->open({path_});
            QEventLoop loading;
            QTimer::singleShot(qRound(whole * ++tenths / 10), &loading, &QEventLoop::quit);
            loading.exec();
            const double time = timeUntilSettled([this] { window_.reset(); }, stall);
            longest = std::max(longest, time);
            state.SetIterationTime(time / 1000);
        }
        state.counters["longest_ms"] = longest;
    }

    /// A frame after each small pan, zoomed in by the benchmark's argument.
    void pan(benchmark::State& state) {
        TimelineCanvas& canvas = showTimeline();
        const Viewport whole = canvas.view();
        canvas.changeView(
            [&](Viewport& view) { view.zoom(static_cast<double>(state.range(0)), view.left() + 700); });
        timeFrames(state, canvas, [&] { canvas.changeView([](Viewport& view) { view.pan(23); }); });
        canvas.changeView([&](Viewport& view) { view = whole; });
    }

    void scroll(benchmark::State& state) {
        TimelineCanvas& canvas = showTimeline();
        QScrollBar* bar = canvas.verticalScrollBar();
        timeFrames(state, canvas, [bar] { bar->setValue((bar->value() + 57) % (bar->maximum() + 1)); });
        bar->setValue(0);
    }

    /// Until the view shows its new numbers: for one step, then for the middle half of the capture.
    void select(benchmark::State& state, const QString& view) {
        document().showView(view);
        Job::settle();
        CaptureState& capture = document().state();
        const TimeRange span = capture.trace().activeSpan();
        Selection selection;
        if (state.range(0) == 0 && !capture.trace().devices.empty() &&
            !capture.trace().devices.begin()->steps.empty()) {
            selection.steps = {capture.trace().devices.begin()->steps.back().number};
        } else {
            selection.range = {span.start + (span.duration() / 4), span.end - (span.duration() / 4)};
        }
        double stall = 0;
        for ([[maybe_unused]] const auto iteration : state) {
            state.SetIterationTime(timeUntilSettled([&] { capture.setSelection(selection); }, stall) / 1000);
            timeUntilSettled([&] { capture.setSelection({}); }, stall);
        }
        state.counters["stall_ms"] = stall;
    }

    void sortOps(benchmark::State& state) {
        document().showView("ops");
        Job::settle();
        QHeaderView* header = document().findChild<Page*>("ops")->findChild<TableView*>()->header();
        double stall = 0;
        for ([[maybe_unused]] const auto iteration : state)
            state.SetIterationTime(timeUntilSettled([header] { emit header->sectionClicked(0); }, stall) /
                                   1000);
        state.counters["stall_ms"] = stall;
    }

    void filterOps(benchmark::State& state) {
        document().showView("ops");
        Job::settle();
        CaptureState& capture = document().state();
        double stall = 0;
        for ([[maybe_unused]] const auto iteration : state) {
            state.SetIterationTime(timeUntilSettled([&] { capture.setOpFilter({.text = "mlp/up"}); }, stall) /
                                   1000);
            timeUntilSettled([&] { capture.setOpFilter({}); }, stall);
        }
        state.counters["stall_ms"] = stall;
    }

    void search(benchmark::State& state) {
        const Trace& trace = document().state().trace();
        for ([[maybe_unused]] const auto iteration : state) {
            QElapsedTimer timer;
            timer.start();
            state.counters["hits"] =
                static_cast<double>(EventSearch::forText(trace, "fu").step({}, 0, true).count);
            state.SetIterationTime(milliseconds(timer) / 1000);
        }
    }

    /// With the indexes that it has to build the first time. {0} is the largest lane, {1} and {2} a
    /// thousandth of its time.
    void sql(benchmark::State& state, const char* statement) {
        const std::shared_ptr<const Trace> trace = loadRun(findRuns(path_).front());
        const Lane& lane =
            *std::ranges::max_element(trace->lanes, {}, [](const Lane& each) { return each.events.size(); });
        const Picoseconds middle = lane.events.start(lane.events.size() / 2);
        const Query query{*trace,
                          {},
                          {.statement = compose(statement, std::string(lane.name), middle,
                                                middle + (lane.events.span()->duration() / 1000))
                                            .text()}};
        const auto before = static_cast<double>(memoryInUse());
        for ([[maybe_unused]] const auto iteration : state) {
            QElapsedTimer timer;
            timer.start();
            Table answer = sqlView().open(query);
            for (; answer.fetchRows(1000); answer.rows.clear())
                state.counters["extra_MB"] = std::max<double>(
                    state.counters["extra_MB"], (static_cast<double>(memoryInUse()) - before) / 1e6);
            state.SetIterationTime(milliseconds(timer) / 1000);
        }
        state.counters["extra_MB"] =
            std::max<double>(state.counters["extra_MB"], (static_cast<double>(memoryInUse()) - before) / 1e6);
    }

    /// From a trace that is just loaded. With `onOneStep`, only a second what-if is timed, on the middle
    /// step.
    void replay(benchmark::State& state, bool onOneStep) {
        for ([[maybe_unused]] const auto iteration : state) {
            const std::shared_ptr<const Trace> trace = loadRun(findRuns(path_).front());
            Query query{*trace};
            const std::vector<Step>& steps = trace->devices.begin()->steps;
            if (onOneStep && !steps.empty()) {
                query.selection.steps = {steps[steps.size() / 2].number};
                query.options.scales = {"kind:compute=0.5"};
                viewNamed("what-if").run(query);
                query.options.noLaunchOverhead = true;
            }
            const auto before = static_cast<double>(memoryInUse());
            QElapsedTimer timer;
            timer.start();
            const Table answer = viewNamed(onOneStep ? "what-if" : "critical-path").run(query);
            state.SetIterationTime(milliseconds(timer) / 1000);
            state.counters["extra_MB"] = (static_cast<double>(memoryInUse()) - before) / 1e6;
        }
    }

    void close() {
        window_.reset();
        Job::settle();
    }

private:
    void measure(benchmark::State& state, const std::function<Usage()>& run) {
        std::vector<Usage> runs;
        for ([[maybe_unused]] const auto iteration : state)
            state.SetIterationTime(runs.emplace_back(run()).seconds);
        std::ranges::sort(runs, {}, &Usage::seconds);
        const Usage median = runs[runs.size() / 2];
        lastMedian_ = median.seconds;
        state.counters["median_ms"] = 1000 * median.seconds;
        if (median.peakBytes > 0) state.counters["peak_MB"] = median.peakBytes / 1e6;
        double size = 0;
        for (const Run& found : findRuns(path_)) {
            for (const std::filesystem::path& file : found.files)
                size += static_cast<double>(std::filesystem::file_size(file));
        }
        state.counters["MB_per_s"] = size / 1e6 / median.seconds;
        if (parseSeconds_ > 0) state.counters["times_faster"] = parseSeconds_ / median.seconds;
    }

    static double timeUntilSettled(const std::function<void()>& start, double& longestStall) {
        StallMeter stalls;
        QElapsedTimer total;
        total.start();
        start();
        Job::settle();
        longestStall = std::max(longestStall, stalls.longest());
        return milliseconds(total);
    }

    static void timeFrames(benchmark::State& state, TimelineCanvas& canvas,
                           const std::function<void()>& move) {
        std::vector<double> frames;
        for ([[maybe_unused]] const auto iteration : state) {
            QElapsedTimer frame;
            frame.start();
            move();
            canvas.viewport()->repaint();
            state.SetIterationTime(frames.emplace_back(milliseconds(frame)) / 1000);
        }
        std::ranges::sort(frames);
        state.counters["median_ms"] = frames[frames.size() / 2];
        state.counters["p99_ms"] = frames[frames.size() * 99 / 100];
    }

    static void emptyCache() { std::filesystem::remove_all(cacheFolder("stores")); }

    void showEmptyWindow() {
        close();
        emptyCache();
        window_ = std::make_unique<MainWindow>(MainWindow::Mode::Unattended);
        window_->resize(1920, 1080);
        window_->show();
        Job::settle();
    }

    Document& document() {
        if (window_ == nullptr || window_->document() == nullptr) {
            showEmptyWindow();
            window_->open({path_});
            Job::settle();
        }
        if (window_->document() == nullptr) throw std::runtime_error("the capture did not open");
        return *window_->document();
    }

    TimelineCanvas& showTimeline() {
        document().showView("timeline");
        Job::settle();
        return *window_->findChild<TimelineCanvas*>();
    }

    std::string path_;
    double parseSeconds_ = 0;
    double lastMedian_ = 0;
    std::unique_ptr<MainWindow> window_;
};

void runSuite(const char* path) {
    const TemporaryFolder cache;
    qputenv("XDG_CACHE_HOME", cache.path().c_str());
    Suite suite(path);
    const auto add = [&](const std::string& name, int iterations, const auto& method,
                         const auto&... arguments) {
        return benchmark::RegisterBenchmark(
                   name.c_str(),
                   [=, &suite](benchmark::State& state) { (suite.*method)(state, arguments...); })
            ->UseManualTime()
            ->Iterations(iterations)
            ->Unit(benchmark::kMillisecond);
    };
    const bool isJson = peek(findRuns(path).front().files.front()).content != Content::Binary;
    const bool isPlainSpace = !isJson && findRuns(path).front().files.front().extension() == ".pb";
    if (isPlainSpace) {
        add("libprotobuf", 3, &Suite::parse);
    } else if (isJson && std::filesystem::file_size(findRuns(path).front().files.front()) < 500'000'000) {
        add("python", 3, &Suite::loadInPython);
    }
    add("read", 3, &Suite::read);
    for (const std::string view : {"budget", "overview"}) {
        add(view, 5, &Suite::command, view);
        if (!isPlainSpace) add("again/" + view, 5, &Suite::commandAgain, view);
    }
    add("picture", 1, &Suite::picture);
    add("cancel", 9, &Suite::cancel);
    add("open", 3, &Suite::open);
    add("pan", 300, &Suite::pan)->RangeMultiplier(10)->Range(1, 1'000'000);
    add("scroll", 300, &Suite::scroll);
    add("search", 3, &Suite::search);
    add("replay/path", 3, &Suite::replay, false);
    add("replay/what-if", 3, &Suite::replay, true);
    for (const auto& [name, statement] :
         {std::pair("sql/range",
                    "SELECT name, start_ps, duration_ps FROM events WHERE lane = '{0}' AND start_ps BETWEEN "
                    "{1} AND {2}"),
          {"sql/group", "SELECT name, count(*), sum(duration_ps) FROM events GROUP BY name"},
          {"sql/join",
           "SELECT count(*), avg(k.start_ps - l.start_ps) FROM edges JOIN events k ON k.id = to_id JOIN "
           "events l ON l.id = from_id"}})
        add(name, 1, &Suite::sql, statement);
    for (const QString& view : allViewNames()) {
        if (view != "timeline" && view != "sql")
            add("select/" + view.toStdString(), 2, &Suite::select, view)->DenseRange(0, 1);
    }
    add("sort", 3, &Suite::sortOps);
    add("filter", 3, &Suite::filterOps);
    benchmark::RunSpecifiedBenchmarks();
    suite.close();
}

}  // namespace
}  // namespace ridgeline::bench

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    if (argc != 2) {
        std::fputs("usage: ridgeline-benchmark CAPTURE [--benchmark_filter=...]\n", stderr);
        return 2;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    ridgeline::applyTheme(ridgeline::ThemeChoice::Light);
    ridgeline::bench::runSuite(argv[1]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "ridgeline-benchmark: %s\n", error.what());
    return 1;
}
