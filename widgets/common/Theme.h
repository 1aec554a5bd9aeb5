#pragma once

#include <QColor>
#include <QFont>

#include <cstdint>
#include <string_view>

#include "model/metrics/Budget.h"

namespace ridgeline {

enum class ThemeChoice : std::uint8_t { System, Light, Dark };

/// Every colour in the window, by role.
struct Theme {
    bool isDark = false;
    QColor window;
    QColor surface;
    QColor border;
    QColor grid;
    QColor hover;
    QColor selection;
    QColor text;
    QColor muted;
    QColor faint;
    QColor accent;
    QColor warning;
    QColor warningSurface;
    /// These two read on light and dark, and without telling red from green.
    QColor slower{0xd9, 0x62, 0x2b};
    QColor faster{0x2f, 0x8f, 0xc9};

    QColor bookmark{0x8e, 0x63, 0xce};

    QColor colorOf(Part part) const;
    QColor colorOf(Kind kind) const { return colorOf(partOf(kind)); }

    /// The kind's colour, a little lighter or darker by name, so that neighbours can be told apart.
    QColor colorOfOp(Kind kind, std::string_view name) const;

    /// A soft colour that depends only on the name without its digits. It is never as strong as a kind's.
    QColor colorOfName(std::string_view name) const;

    /// One of a few colours that are easy to tell apart; grey beyond them.
    QColor seriesColor(std::size_t index) const;
    static constexpr std::size_t kSeriesColors = 7;
};

const Theme& theme();

/// Restyles the whole application. Widgets that keep colours notice through QEvent::PaletteChange or
/// StyleChange.
void applyTheme(ThemeChoice choice);

QColor mix(const QColor& from, const QColor& to, double amount);
QColor withAlpha(QColor color, int alpha);

/// Black or white, whichever reads better on `background`.
QColor textColorOn(const QColor& background);

/// The application's font, scaled.
QFont scaledFont(double scale, QFont::Weight weight = QFont::Normal);
QFont codeFont();

}  // namespace ridgeline
