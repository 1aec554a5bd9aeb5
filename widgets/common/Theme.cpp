#include "widgets/common/Theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QFontInfo>
#include <QPalette>
#include <QStyleFactory>

#include <array>
#include <cmath>

namespace ridgeline {
namespace {

Theme lightTheme() {
    return {.isDark = false,
            .window = 0xF3F4F7,
            .surface = 0xFFFFFF,
            .border = 0xDCE0E6,
            .grid = 0xEDEFF3,
            .hover = 0xF0F2F6,
            .selection = 0xE2ECFB,
            .text = 0x1C2128,
            .muted = 0x5C6673,
            .faint = 0x9AA3AF,
            .accent = 0x2263C5,
            .warning = 0x9A5B00,
            .warningSurface = 0xFFF3D6};
}

Theme darkTheme() {
    return {.isDark = true,
            .window = 0x14171C,
            .surface = 0x1D2128,
            .border = 0x343B46,
            .grid = 0x272C35,
            .hover = 0x282E38,
            .selection = 0x243854,
            .text = 0xE4E8EE,
            .muted = 0x9BA5B3,
            .faint = 0x66707E,
            .accent = 0x74ABFA,
            .warning = 0xF0B849,
            .warningSurface = 0x3A2F16};
}

Theme& currentTheme() {
    static Theme current = lightTheme();
    return current;
}

/// FNV-1a over all but the digits, so that fusion.12 and fusion.13 agree, in every run.
std::uint32_t hashWithoutDigits(std::string_view name) {
    std::uint32_t hash = 2166136261U;
    for (const char c : name) {
        if ((c < '0' || c > '9') && c != '.') hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
    }
    return hash ^ (hash >> 15);
}

QPalette paletteOf(const Theme& colors) {
    QPalette palette(colors.surface, colors.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, colors.faint);
    }
    palette.setColor(QPalette::Base, colors.surface);
    palette.setColor(QPalette::AlternateBase, colors.hover);
    palette.setColor(QPalette::ToolTipBase, colors.surface);
    palette.setColor(QPalette::Highlight, colors.selection);
    palette.setColor(QPalette::PlaceholderText, colors.faint);
    palette.setColor(QPalette::Link, colors.accent);
    return palette;
}

QString styleSheetOf(const Theme& colors) {
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::initializer_list<std::pair<const char*, QColor>> roles{
        {"@window", colors.window},       {"@surface", colors.surface},
        {"@border", colors.border},       {"@hover", colors.hover},
        {"@selection", colors.selection}, {"@text", colors.text},
        {"@muted", colors.muted},         {"@faint", colors.faint},
        {"@accent", colors.accent},       {"@warningSurface", colors.warningSurface}};
    for (const auto& [name, color] : roles) sheet.replace(name, color.name());
    return sheet;
}

/// Sets the style and font, and tells whether the desktop is dark. Must run before any palette is set.
bool adoptDesktop() {
    const QPalette desktop = QApplication::palette();
    QApplication::setStyle(QStyleFactory::create("Fusion"));
    // DejaVu is what a system with no chosen font falls back on, and is too wide for tables.
    QFont font = QApplication::font();
    if (QFontInfo(font).family().startsWith("DejaVu") && QFontDatabase::hasFamily("Inter")) {
        font.setFamily("Inter");
        font.setPixelSize(std::max(13, QFontInfo(font).pixelSize()));
        font.setHintingPreference(QFont::PreferVerticalHinting);
    }
    // Shaping would turn the x of 16x128 into a times sign.
    font.setStyleStrategy(QFont::PreferNoShaping);
    QApplication::setFont(font);
    return desktop.windowText().color().lightness() > desktop.window().color().lightness();
}

}  // namespace

// Blue, orange, green and pink stay apart under the common kinds of colour blindness.
QColor Theme::colorOf(Part part) const {
    constexpr std::array<QRgb, kParts.size()> kLight{0x3577D4, 0xEE9B16, 0x17A589, 0xC877B4,
                                                     0xC9CFD8, 0x6B5B53, 0xE9ECF1};
    constexpr std::array<QRgb, kParts.size()> kDark{0x4A8BE6, 0xE9A233, 0x27B297, 0xCB82BA,
                                                    0x505A68, 0xA8968C, 0x303641};
    return (isDark ? kDark : kLight).at(static_cast<std::size_t>(part));
}

QColor Theme::colorOfOp(Kind kind, std::string_view name) const {
    const double shade = (static_cast<double>(hashWithoutDigits(name) % 5) - 2) * 0.08;
    return mix(colorOf(kind), shade < 0 ? Qt::black : Qt::white, std::abs(shade));
}

QColor Theme::colorOfName(std::string_view name) const {
    constexpr std::array<QRgb, 12> kSoft{0xA9C3E8, 0xB7D8B0, 0xF0CF9E, 0xD3B9E4, 0x9FD5D6, 0xEDB5B2,
                                         0xD6D89C, 0xB4B9EA, 0xE8B9D5, 0xA6D9C0, 0xDDC3AB, 0xB5CAD6};
    const QColor soft = kSoft.at(hashWithoutDigits(name) % kSoft.size());
    return isDark ? QColor::fromHslF(soft.hslHueF(), soft.hslSaturationF() * 0.55F, 0.62F) : soft;
}

QColor Theme::seriesColor(std::size_t index) const {
    constexpr std::array<QRgb, kSeriesColors> kSeries{0x3577D4, 0xD9602B, 0x8E63CE, 0x4FB8E0,
                                                      0x17A589, 0xC9B018, 0xD870AD};
    return index < kSeries.size() ? QColor(kSeries.at(index)) : faint;
}

const Theme& theme() {
    return currentTheme();
}

void applyTheme(ThemeChoice choice) {
    static const bool kDesktopIsDark = adoptDesktop();
    const bool dark = choice == ThemeChoice::Dark || (choice == ThemeChoice::System && kDesktopIsDark);
    currentTheme() = dark ? darkTheme() : lightTheme();
    QApplication::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(styleSheetOf(theme()));
}

QColor mix(const QColor& from, const QColor& to, double amount) {
    const auto blend = [amount](int a, int b) { return a + qRound((b - a) * amount); };
    return {blend(from.red(), to.red()), blend(from.green(), to.green()), blend(from.blue(), to.blue())};
}

QColor withAlpha(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

QColor textColorOn(const QColor& background) {
    // Where dark and white text contrast equally, by WCAG's relative luminance.
    const auto linear = [](float channel) { return std::pow(channel, 2.2); };
    const double luminance = (0.2126 * linear(background.redF())) + (0.7152 * linear(background.greenF())) +
                             (0.0722 * linear(background.blueF()));
    return luminance > 0.2 ? QColor(0x14181E) : QColor(Qt::white);
}

QFont scaledFont(double scale, QFont::Weight weight) {
    QFont font = QApplication::font();
    font.setPixelSize(qRound(QFontInfo(font).pixelSize() * scale));
    font.setWeight(weight);
    return font;
}

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPixelSize(scaledFont(0.88).pixelSize());
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

}  // namespace ridgeline
