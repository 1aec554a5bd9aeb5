#pragma once

#include <QFile>
#include <QFontMetrics>
#include <QList>
#include <QLocale>
#include <QString>

#include <filesystem>
#include <string_view>
#include <utility>

#include "model/base/Error.h"
#include "model/metrics/Budget.h"
#include "model/table/Table.h"
#include "widgets/common/Language.h"

namespace ridgeline {

inline QString toQString(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline std::filesystem::path toPath(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

inline QString titleText(std::string_view english) {
    return toQString(localTitle(english));
}

inline QString partText(Part part) {
    return titleText(partTitle(part));
}

inline QString timeText(Picoseconds time) {
    return toQString(formatTime(time));
}

inline QString cellText(const Cell& cell, Unit unit) {
    return toQString(localValue(cell, unit));
}

/// For a field that parseAmount() reads: with every digit, and empty for none.
inline QString amountText(std::optional<double> amount) {
    return amount ? QString::number(*amount, 'g', QLocale::FloatingPointShortest) : QString();
}

/// A name from a capture on one line, cut to a length that is quick to lay out.
QString labelText(std::string_view name);

/// As much of a name as fits, with its telling part.
QString elidedName(const QString& name, const QFontMetrics& metrics, int width);

inline QString errorText(const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    return toQString(ours != nullptr ? localText(ours->message) : error.what());
}

/// For a button, menu or tab, where & would mark a shortcut.
QString withoutMnemonics(QString text);

using TooltipRows = QList<std::pair<QString, QString>>;

/// A tooltip in which every string stays text. Rows with no value are left out.
QString tooltipHtml(const QString& title, const TooltipRows& rows = {});

/// The row's name over its known cells among `keys`.
QString rowTooltip(const Table& table, std::size_t row, std::initializer_list<std::string_view> keys);

}  // namespace ridgeline
