#pragma once

#include <QStringList>

namespace ridgeline {

/// One of the user's questions, with the views that answer it.
struct Place {
    QString icon;
    QString title;
    QString question;
    QStringList tabs;  ///< by their views' names
};

/// In the sidebar's order and the window's language. Compare is the last.
QList<Place> places();

/// What Compare shows while one run is open. It is no view of a capture.
inline constexpr const char* kComparePrompt = "compare-with";

/// The views that are groupings of the tab `ops`, the inspector's tabs, and the drawer's.
QStringList opsViews();
QStringList inspectorViews();
QStringList drawerViews();

/// Every name that --view takes for one run. A view of the model that has no place yet is a tab of Ops.
QStringList allViewNames();

/// -1 for a view of the inspector or the drawer.
int placeOf(const QString& view);
QString tabOf(const QString& view);
QString viewTitle(const QString& view);

}  // namespace ridgeline
