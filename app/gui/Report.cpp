#include "app/gui/Report.h"

#include <QDateTime>

#include <algorithm>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/metrics/Overview.h"
#include "model/platform/Output.h"
#include "model/table/Writers.h"
#include "model/views/Views.h"
#include "widgets/charts/BarList.h"
#include "widgets/charts/BudgetBars.h"
#include "widgets/charts/HeatMap.h"
#include "widgets/charts/IcicleChart.h"
#include "widgets/charts/PieChart.h"
#include "widgets/charts/StepChart.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"
#include "widgets/compare/TimelinePair.h"
#include "widgets/export/Picture.h"
#include "widgets/pages/AnalysisPage.h"
#include "widgets/panels/Places.h"

namespace ridgeline {
namespace {

constexpr int kReportWidth = 1200;

std::vector<ReportSection> sectionsOfRun(const Query& query, const QStringList& views) {
    Query ofCommand = query;
    ofCommand.options.perStep.reset();
    std::vector<ReportSection> sections;
    for (const QString& name : views) {
        if (name == "timeline" && query.trace.hasTimeline())
            sections.push_back({"timeline", "Timeline", "The devices' work over time"});
        if (isWordIn(name.toStdString(), "timeline what-if info graph events executions sql")) continue;
        const View& view = viewNamed(name.toStdString());
        ReportSection section{std::string(view.name), std::string(view.title), std::string(view.summary)};
        try {
            section.table = view.run(query);
            // Scripts read these files, so each has what the view's command gives.
            if (view.traits.hasBasis()) section.totals = view.run(ofCommand);
        } catch (const UsageError&) {
            if (sections.empty()) throw;  // or else only this view has nothing for the selection
        }
        if (!section.table.rows.empty() || isKnown(section.table.figure("verdict")) ||
            (section.totals && !section.totals->rows.empty()) || sections.empty())
            sections.push_back(std::move(section));
    }
    return sections;
}

std::string dateText(const QDateTime& time) {
    return time.toString("yyyy-MM-dd HH:mm t").toStdString();
}

void addFacts(Document& run, const std::string& side, ReportHead& head) {
    const CaptureState& state = run.state();
    const auto saved = std::chrono::duration_cast<std::chrono::seconds>(run.run().modified).count();
    head.facts.emplace_back(
        "Hardware" + side,
        describeDevices(state.trace(), selectedWindows(state.trace(), state.selection())).text());
    head.facts.emplace_back("Capture saved" + side,
                            saved > 0 ? dateText(QDateTime::fromSecsSinceEpoch(saved)) : "");
    head.facts.emplace_back("Selection" + side, state.selection().describe().text());
    for (const auto& [range, note] : state.bookmarks())
        head.facts.emplace_back(fmt::format("Note at {}{}", formatCell(range.start, Unit::Instant), side),
                                note.toStdString());
}

std::vector<ReportSection> sectionsOfComparison(const ComparisonTables& tables) {
    const auto rowsOnly = [](Table table) {
        table.figures.clear();
        return table;
    };
    return {
        {"compare", "Summary",
         "Each scope's own ops, as means per whole step and device. They add up to the change in step time",
         tables.scopes},
        {"lines", "Source lines", "The change in the ops of each line", tables.lines},
        {"layers", "Layers", "Each scope with all that lies under it", rowsOnly(tables.tree)},
        {"ops", "Ops", "Matched across the two runs", rowsOnly(tables.ops)},
        {"kinds", "Kinds", "By the ops' own time. The bars above count ops that overlap as compute first",
         rowsOnly(tables.kinds)},
        {"categories", "Categories", "The compiler's categories of op", rowsOnly(tables.categories)},
        {"collectives", "Collectives", "The time that each is exposed", rowsOnly(tables.collectives)},
        {"allocations", "Memory", "What is alive at each run's peak", tables.allocations},
        {"roofline", "Roofline", "B's ops, with an arrow from where each was in A if it has moved",
         tables.roofline, tables.rooflineTotals}};
}

}  // namespace

Report::Report(const Workspace& workspace, std::filesystem::path folder, QString caption)
    : folder_(std::move(folder)), caption_(std::move(caption)) {
    job_.onFailure = [this](const QString& message) {
        emit failed(message);
        deleteLater();
    };
    if (Document* run = workspace.shownRun()) {
        setParent(run);
        addFacts(*run, "", head_);
        reportOnRun(run->state());
    } else {
        addFacts(*workspace.runs()[0], " (A)", head_);
        addFacts(*workspace.runs()[1], " (B)", head_);
        setParent(workspace.comparison());
        reportOnComparison(workspace.runs()[0]->state(), workspace.runs()[1]->state(),
                           *workspace.comparison());
    }
}

void Report::whenIndexed(const std::vector<CaptureState*>& states, const std::function<void()>& then) {
    const auto waiting =
        std::ranges::find_if(states, [](const CaptureState* state) { return !state->timeline(); });
    if (waiting == states.end()) {
        then();
        write();
    } else {
        connect(
            *waiting, &CaptureState::timelineReady, this, [this, states, then] { whenIndexed(states, then); },
            Qt::SingleShotConnection);
    }
}

void Report::reportOnRun(CaptureState& state) {
    head_.title = state.trace().name;
    state.analyze(
        job_, {}, [views = allViewNames()](const Query& query) { return sectionsOfRun(query, views); },
        [this, &state](std::vector<ReportSection> sections) {
            sections_ = std::make_shared<std::vector<ReportSection>>(std::move(sections));
            if (const auto findings = std::ranges::find(*sections_, "findings", &ReportSection::name);
                findings != sections_->end())
                head_.verdict = textIn(findings->table.figure("verdict"));
            whenIndexed({&state}, [this, &state] { drawRun(*state.cleanCopy()); });
        });
}

void Report::reportOnComparison(CaptureState& a, CaptureState& b, const ComparePage& page) {
    job_.start(page.work(), [this, &a, &b](const std::shared_ptr<const ComparisonTables>& tables) {
        head_.title = fmt::format("{} → {}", a.trace().name, b.trace().name);
        head_.verdict =
            fmt::format("{}. {}", textIn(tables->scopes.figure("headline")), tables->verdict.text());
        sections_ = std::make_shared<std::vector<ReportSection>>(sectionsOfComparison(*tables));
        if (a.trace().hasTimeline() && b.trace().hasTimeline())
            sections_->push_back({"timelines", "Timelines", "A typical step of each run"});
        whenIndexed({&a, &b},
                    [this, &a, &b, tables] { drawComparison(*a.cleanCopy(), *b.cleanCopy(), *tables); });
    });
}

std::shared_ptr<const Table> Report::tableOf(std::string_view section) const {
    const auto found = std::ranges::find(*sections_, section, &ReportSection::name);
    return found == sections_->end() || found->table.rows.empty()
               ? nullptr
               : std::shared_ptr<const Table>(sections_, &found->table);
}

void Report::draw(std::string_view section, const std::string& name, QWidget& chart, QSize size) {
    const auto found = std::ranges::find(*sections_, section, &ReportSection::name);
    if (found == sections_->end()) return;
    const QString basis = basisOf(found->table);
    pictures_.push_back(
        {static_cast<std::size_t>(found - sections_->begin()), name, found->title + ": " + name,
         Picture{&chart, basis.isEmpty() ? caption_ : caption_ + "  ·  " + basis, size}.image()});
}

void Report::drawRoofline(CaptureState& state) {
    const auto points = tableOf("roofline");
    if (!points) return;
    RooflineChart roofline(state);
    roofline.setTable(points);
    if (roofline.pointCount() > 0) draw("roofline", "roofline", roofline, {kReportWidth, 560});
}

void Report::drawRun(CaptureState& state) {
    if (const auto overview = tableOf("overview")) {
        PieChart pie(state);
        pie.setTable(overview, kBudgetSection);
        draw("overview", "budget", pie, {kReportWidth * 3 / 10, 520});
        const bool hasScopes = !hasNote(overview->notes, "no_scopes");
        for (const std::string_view section :
             {hasScopes ? kScopesSection : kCategoriesSection, kOpsSection}) {
            BarList list(state);
            list.setAccessibleName(toQString(section));
            list.setTable(overview, section);
            draw("overview", section == kOpsSection ? "top-ops" : "top-scopes", list,
                 {kReportWidth * 7 / 20, 520});
        }
    }
    TimelineCanvas timeline(state);
    if (const std::optional<TimeRange> range = state.selection().range)
        timeline.changeView([&](Viewport& view) { view.frame(*range, 0.05); });
    draw("timeline", "timeline", timeline,
         {kReportWidth, std::clamp(TrackLayout::heightOf(timeline.tracks().scrolling()) + 100, 280, 760)});
    if (const auto scopes = tableOf("scopes"); scopes && scopes->rows.size() > 1) {
        IcicleChart icicle(state);
        icicle.setTable(scopes, {});
        draw("scopes", "scopes", icicle, {kReportWidth, 480});
    }
    drawRoofline(state);
    if (const auto expected = tableOf("expected")) {
        WaterfallChart waterfall(state);
        waterfall.setAccessibleName(tr("From the ideal step to the measured one"));
        waterfall.setTable(std::make_shared<const Table>(expectedWaterfall(*expected)), {});
        draw("expected", "expected", waterfall, {kReportWidth, 340});
    }
    if (const auto steps = tableOf("steps")) {
        StepChart bars(state);
        bars.setTable(steps, {});
        draw("steps", "steps", bars, {kReportWidth, 380});
        HeatMap heat(state, "step");
        heat.setValues(steps, "late_ps");
        if (tableOf("stragglers"))
            draw("stragglers", "stragglers", heat, {kReportWidth, heat.sizeHint().height() + 64});
    }
    if (const auto loops = tableOf("loops")) {
        HeatMap heat(state, "iteration");
        heat.setValues(loops, "mean_compute_ps", [&](std::size_t row) {
            return std::ranges::all_of(std::array{"name", "module", "program_id"}, [&](const char* key) {
                return loops->cell(row, key) == loops->cell(0, key);
            });
        });
        heat.setAccessibleName(tr("Iterations of %1").arg(labelText(textIn(loops->cell(0, "name")))));
        draw("loops", "loops", heat, {kReportWidth, heat.sizeHint().height() + 64});
    }
}

void Report::drawComparison(CaptureState& a, CaptureState& b, const ComparisonTables& tables) {
    if (!tables.waterfall.rows.empty()) {
        WaterfallChart waterfall(a);
        waterfall.setTable(std::make_shared<const Table>(tables.waterfall), {});
        draw("compare", "waterfall", waterfall,
             {kReportWidth, 80 + (36 * static_cast<int>(tables.waterfall.rows.size()))});
        BudgetBars budgets(a);
        budgets.setTable(std::make_shared<const Table>(tables.budgets), {});
        draw("compare", "budgets", budgets, {kReportWidth * 2 / 3, 310});
    }
    drawRoofline(b);
    TimelinePair timelines(a, b);
    draw("timelines", "timelines", timelines, {kReportWidth, 860});
}

void Report::write() {
    head_.facts.emplace_back("Report made", dateText(QDateTime::currentDateTime()));
    const auto encodeAndWrite = [sections = std::move(sections_), pictures = std::move(pictures_),
                                 folder = folder_, head = head_, isDark = theme().isDark](const Task& task) {
        std::vector<ReportSection>& all = *sections;
        std::vector<OutputFile> files;
        for (const Drawn& picture : pictures) {
            task.throwIfCancelled();
            files.push_back({picture.name + ".png", pngOf(picture.image)});
            const int widthPercent =
                qRound(100 * picture.image.deviceIndependentSize().width() / kReportWidth);
            all.at(picture.section).pictures.push_back({picture.title, files.back().bytes, widthPercent});
        }
        for (const ReportSection& section : all) {
            if (!section.table.columns.empty())
                files.push_back(
                    {section.name + ".csv", toCsv(section.totals ? *section.totals : section.table)});
        }
        files.push_back({"index.html", reportHtml(head, all, isDark)});
        writeOwnFolder(folder, std::move(files));
        return true;
    };
    job_.start(encodeAndWrite, [this](bool) {
        emit written();
        deleteLater();
    });
}

}  // namespace ridgeline
