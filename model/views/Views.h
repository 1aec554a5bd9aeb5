#pragma once

#include "model/metrics/KernelFit.h"
#include "model/metrics/Roofline.h"
#include "model/views/View.h"

namespace ridgeline {

// The views, each of which turns a metric into a table. View.cpp lists them.

Table budgetTable(const Query& query);

/// The column that holds a part's time: "compute_ps".
std::string_view stepColumnOf(std::size_t partNumber);

/// For a chart: each step's budget on its slowest device. Of thousands, the longest stands for its
/// neighbours.
Table slowestStepsTable(const Query& query);

/// A row per step and device, with its budget, overlap and waiting.
Table stepsTable(const Query& query);

/// A row per communication op, a start and its done as one, with the most exposed time first.
Table collectivesTable(const Query& query);

/// A row per rendezvous between TPU slices.
Table transfersTable(const Query& query);

/// A row per named region of a TPU kernel; with ops, as a tree under each kernel.
Table regionsTable(const Query& query);

/// A row per series or readout of a device, or per op.
Table countersTable(const Query& query);

Table sparseCoreTable(const Query& query);

/// A row per device, with the one that others waited for longest first.
Table stragglersTable(const Query& query);

/// The longest gaps, and in the figures all idle time by cause.
Table gapsTable(const Query& query);

/// Utilisation, clock speed and throughput in the figures for all selected devices, and a row for each.
Table efficiencyTable(const Query& query);

/// The scope tree, depth first, with the longest child first.
Table scopesTable(const Query& query);

std::vector<Figure> fitFigures(const KernelFit& fit);

/// One row about a kernel that was timed by hand, and the figures in it.
std::pair<Table, KernelFit> utilizationTable(KernelExecution execution, const std::string& hardware);

/// Advice, with the largest possible gain first. `withOps` lists each finding's evidence under it.
Table findingsTable(const Query& query);

// The values of the overview's "section" column.
inline constexpr std::string_view kBudgetSection = lit("Device time");
inline constexpr std::string_view kScopesSection = lit("Top scopes");
inline constexpr std::string_view kCategoriesSection = lit("Top categories");
inline constexpr std::string_view kFindingsSection = lit("Findings: at most, per step");
inline constexpr std::string_view kOpsSection = lit("Top ops");

/// Headline figures, and rows in sections: the budget over all devices, the findings, top scopes (top
/// categories where no op has a scope) and top ops.
Table overviewTable(const Query& query);

/// A row per op or, grouped, a row per group with its ops under it if the options ask.
Table opsTable(const Query& query);

/// The figure that holds the peak of a memory path.
std::string_view peakFigureKey(MemoryPath path);

/// A row per op or per scope, with the largest possible saving first.
Table rooflineTable(const Query& query);

/// The same of a roofline that is already worked out.
Table rooflineTableOf(const Query& query, Roofline roofline);

/// For each op or scope, and in the figures for the whole step: the time at the roof, and what the rest goes
/// to.
Table expectedTable(const Query& query);

/// From the ideal step to the measured one, out of that table's figures.
Table expectedWaterfall(const Table& expected);

/// A report on one op: its rates against the limits in the figures, and rows of evidence and of what to try.
Table bottleneckTable(const Query& query);

/// A row for each HLO instruction around the chosen one, which comes first.
Table graphTable(const Query& query);

Table kernelsTable(const Query& query);

/// Runs by category and core, as in Ascend's op_statistic.
Table opTypesTable(const Query& query);

/// A row per source line or, with ViewOptions::stacks, the tree of calls from the outermost frame in.
Table sourcesTable(const Query& query);

/// A row per loop, iteration and device, the longest loop first.
Table loopsTable(const Query& query);

/// A row per compiled program: its time in the selection, and the work of one execution by the cost model.
Table modulesTable(const Query& query);

/// Ops of every kind but compute, grouped by kind, category, scope and source line, with what they change.
Table nonComputeTable(const Query& query);

/// The buffers alive at a program's peak, or with `overTime` its bytes at each place in its order.
Table memoryTable(const Query& query);

/// The blocks alive at an allocator's peak, or with `overTime` its use after each event.
Table heapTable(const Query& query);

/// What is alive at the peak of each run, by what allocated it. No rows unless both have allocations.
Table heapChangesTable(const Query& a, const Query& b);

Table infoTable(const Query& query);

/// In the order of EventField.
std::vector<Column> eventColumns(const Trace& trace);
/// A row per event, lane by lane, made as it is read.
Table eventsTable(const Query& query);

/// One op's executions, longest first or in time, or their histogram; percentiles in the figures.
Table executionsTable(const Query& query);

/// A row per host function, or per place in the tree of calls or of callers.
Table hostTable(const Query& query);

/// For a chart: the host functions that the devices wait for longest, in the columns of the overview.
Table waitedForTable(const Query& asked);

/// What a step waits for, longest first, after any changes that the options have.
Table criticalPathTable(const Query& query);

/// A row per step and device, measured and predicted; with `overTime`, the boxes of the median step's two
/// timelines.
Table whatIfTable(const Query& query);

Table hostsTable(const Query& query);

}  // namespace ridgeline
