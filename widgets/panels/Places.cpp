#include "widgets/panels/Places.h"

#include <QCoreApplication>

#include "model/views/View.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

struct Places {
    Q_DECLARE_TR_FUNCTIONS(ridgeline::Places)
};

constexpr int kOpsPlace = 3;

}  // namespace

QList<Place> places() {
    QList<Place> all{
        {"overview",
         Places::tr("Summary"),
         Places::tr("What is wrong?"),
         {"overview", "findings", "critical-path", "what-if", "steps", "budget", "expected", "efficiency"}},
        {"timeline", Places::tr("Timeline"), Places::tr("What happened when?"), {"timeline", "info"}},
        {"scopes",
         Places::tr("Layers"),
         Places::tr("Which part of my model?"),
         {"scopes", "sources", "loops"}},
        {"roofline",
         Places::tr("Ops"),
         Places::tr("How far from the roof?"),
         {"roofline", "ops", "kernels", "regions", "counters", "sparsecore"}},
        {"host", Places::tr("Host"), Places::tr("Why is the device waiting?"), {"gaps", "host"}},
        {"collectives",
         Places::tr("Communication"),
         Places::tr("Is it hidden, and who is late?"),
         {"collectives", "stragglers", "hosts", "transfers"}},
        {"memory", Places::tr("Memory"), Places::tr("What fills it?"), {"heap", "memory"}},
        {"compare", Places::tr("Compare"), Places::tr("Did my change help?"), {kComparePrompt}}};
    QStringList placed = opsViews() + inspectorViews() + drawerViews();
    for (const Place& place : all) placed += place.tabs;
    for (const View& view : allViews()) {
        if (!placed.contains(toQString(view.name))) all[kOpsPlace].tabs << toQString(view.name);
    }
    return all;
}

QStringList opsViews() {
    return {"types", "modules", "noncompute"};
}

QStringList inspectorViews() {
    return {"executions", "bottleneck", "graph"};
}

QStringList drawerViews() {
    return {"events", "sql"};
}

QStringList allViewNames() {
    QStringList names;
    for (const Place& place : places())
        names += place.tabs.contains("ops") ? place.tabs + opsViews() : place.tabs;
    names.removeAll(kComparePrompt);
    return names + inspectorViews() + drawerViews();
}

QString tabOf(const QString& view) {
    return opsViews().contains(view) ? "ops" : view;
}

int placeOf(const QString& view) {
    const QList<Place> all = places();
    const auto found =
        std::ranges::find_if(all, [&](const Place& place) { return place.tabs.contains(tabOf(view)); });
    return found == all.end() ? -1 : static_cast<int>(found - all.begin());
}

QString viewTitle(const QString& view) {
    const QHash<QString, QString> ours{{"timeline", Places::tr("Timeline")},
                                       {"sql", "SQL"},
                                       {"details", Places::tr("Details")},
                                       {"source", Places::tr("Source")},
                                       {kComparePrompt, Places::tr("Compare")}};
    return ours.contains(view) ? ours[view] : titleText(viewNamed(view.toStdString()).title);
}

}  // namespace ridgeline
