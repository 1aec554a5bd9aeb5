#pragma once

#include <QByteArray>
#include <QJsonArray>
#include <QStringList>
#include <QVariantMap>
#include <QWidget>

#include <filesystem>

#include "model/metrics/Assumptions.h"
#include "model/ml/OpRules.h"
#include "widgets/common/Theme.h"

/// What the window remembers between runs, in the user's configuration folder.
namespace ridgeline::settings {

/// Most recent first.
QStringList recentPaths();
void addRecentPath(const QString& path);
void clearRecentPaths();

ThemeChoice themeChoice();
void setThemeChoice(ThemeChoice choice);

/// Empty for the desktop's.
QString language();
void setLanguage(const QString& code);

/// What the user has said about the capture at `path`.
Assumptions assumptionsFor(const QString& path);
void setAssumptionsFor(const QString& path, const Assumptions& assumptions);

/// As they are stored, here and in a saved session. The first throws FileError, which gives `name`.
Assumptions assumptionsIn(const QVariantMap& fields, const std::string& name);
QVariantMap fieldsOf(const Assumptions& assumptions);

/// A link to where the capture was left. Empty if it was never open, or has been recorded anew since.
QString positionFor(const QString& path, const QString& fingerprint);
void setPositionFor(const QString& path, const QString& fingerprint, const QString& link);

/// They go with a capture's content, wherever it is moved.
QJsonArray bookmarksFor(const QString& fingerprint);
void setBookmarksFor(const QString& fingerprint, const QJsonArray& bookmarks);

/// The one chosen for that capture, or else the last one chosen for any.
QString sourceFolderFor(const QString& path);
void setSourceFolderFor(const QString& path, const QString& folder);

/// The rules that "Treat as" made for the capture at `path`. Throws FileError.
OpRules opRulesFor(const QString& path);
void setOpRulesFor(const QString& path, const OpRules& rules);

/// What a capture is remembered by.
QString pathOf(const std::filesystem::path& location);

QByteArray splitterState(const QString& name);
/// Gives the splitters in `widget` the sizes that the user last dragged them to, and stores new ones under
/// `name`.
void rememberSplitters(QWidget& widget, const QString& name);

QByteArray windowGeometry();
void setWindowGeometry(const QByteArray& geometry);

/// Whether links, sessions and summaries may download from that bucket or machine without asking.
bool isAllowedPlace(const QString& place);
void allowPlace(const QString& place);

}  // namespace ridgeline::settings
