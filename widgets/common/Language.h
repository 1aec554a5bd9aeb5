#pragma once

#include <QList>
#include <QString>

#include "model/table/Table.h"

// The window's own strings go through tr(). The model's go through the local… functions, on the window's
// thread.
namespace ridgeline {

struct Language {
    QString code;  ///< "zh_CN"
    QString name;  ///< in that language
};

/// English, and those in translations/.
QList<Language> languages();

/// The one for the first of the desktop's languages that has one, as QLocale::uiLanguages() lists them.
QString languageFor(const QStringList& preferred);

/// For widgets made from now on. An empty code is the desktop's language, and an unknown one English.
void useLanguage(const QString& chosen);

/// A title of a column, figure, view or section.
std::string localTitle(std::string_view english);
/// A value such as "backward".
std::string localWord(std::string_view english);
/// Text that may have phrases of ours in it, or be a name from a capture.
std::string localText(std::string_view english);
std::string localMessage(const Note& note);
/// A cell's text, by what its column holds.
std::string localCell(const Table& table, std::size_t row, std::string_view key);

}  // namespace ridgeline
