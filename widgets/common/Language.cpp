#include "widgets/common/Language.h"

#include <QApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

#include <algorithm>

#include "model/base/Text.h"
#include "model/metrics/Budget.h"

namespace ridgeline {
namespace {

// The model's values, which scripts see too. They are here for lupdate.
[[maybe_unused]] constexpr std::array kModelWords{lit("compute"),
                                                  lit("communication"),
                                                  lit("data_movement"),
                                                  lit("other"),
                                                  lit("idle"),
                                                  lit("unrecorded"),
                                                  lit("filtered_out"),
                                                  lit("memory"),
                                                  lit("forward"),
                                                  lit("backward"),
                                                  lit("remat"),
                                                  lit("inferred"),
                                                  lit("marker"),
                                                  lit("input"),
                                                  lit("launch"),
                                                  lit("launched"),
                                                  lit("compilation"),
                                                  lit("synchronisation"),
                                                  lit("freed"),
                                                  lit("older"),
                                                  lit("persistent"),
                                                  lit("reserved"),
                                                  lit("transient"),
                                                  lit("argument"),
                                                  lit("output"),
                                                  lit("thread_local"),
                                                  lit("constant"),
                                                  lit("temporary"),
                                                  lit("capture"),
                                                  lit("cost_model"),
                                                  lit("declared"),
                                                  lit("user"),
                                                  lit("shapes"),
                                                  lit("counters"),
                                                  lit("found"),
                                                  lit("clear"),
                                                  lit("high"),
                                                  lit("medium"),
                                                  lit("low"),
                                                  lit("matched"),
                                                  lit("added"),
                                                  lit("removed"),
                                                  lit("slower"),
                                                  lit("faster"),
                                                  lit("same"),
                                                  lit("all"),
                                                  lit("layout"),
                                                  lit("step"),
                                                  lit("scope"),
                                                  lit("category"),
                                                  lit("module"),
                                                  lit("kind"),
                                                  lit("iteration"),
                                                  lit("you"),
                                                  lit("name"),
                                                  lit("shape"),
                                                  lit("source"),
                                                  lit("content"),
                                                  lit("yes"),
                                                  lit("other host work"),
                                                  lit("already launched"),
                                                  lit("filtered out")};

constexpr std::string_view kWordColumns =
    "bound phase origin cause lifetime role cost_origin verdict confidence status reason match axis section "
    "title advice link group stage";

/// Most are a capture's. Ours are the budget's parts, those in brackets, and rows that lead nowhere.
std::string localName(std::string_view name, const Subject& subject) {
    const bool isOurs =
        subject.type == Subject::Type::Part || subject.type == Subject::Type::None || name.starts_with('(');
    return isOurs ? localTitle(name) : std::string(name);
}

}  // namespace

QList<Language> languages() {
    return {{"en", "English"}, {"zh_CN", "简体中文"}};
}

QString languageFor(const QStringList& preferred) {
    for (const QString& name : preferred) {
        for (const Language& language : languages()) {
            const QLocale wanted(name);
            const QLocale offered(language.code);
            if (wanted.language() == offered.language() && wanted.script() == offered.script())
                return language.code;
        }
    }
    return "en";
}

void useLanguage(const QString& chosen) {
    const QString code = chosen.isEmpty() ? languageFor(QLocale::system().uiLanguages()) : chosen;
    qDeleteAll(qApp->findChildren<QTranslator*>());
    // Without Qt's own, its dialogs stay English.
    for (const QString& file : {QLibraryInfo::path(QLibraryInfo::TranslationsPath) + "/qtbase_" + code,
                                ":/translations/ridgeline_" + code}) {
        auto* translator = new QTranslator(qApp);
        if (code != "en" && translator->load(file)) QCoreApplication::installTranslator(translator);
    }
    if (code != "zh_CN") return;
    // Outside a Chinese locale, the system may fall back on a font with the characters' Japanese forms.
    QFont font = QApplication::font();
    font.setFamilies({font.family(), "Noto Sans CJK SC", "WenQuanYi Micro Hei", "PingFang SC"});
    QApplication::setFont(font);
}

std::string localTitle(std::string_view english) {
    return QCoreApplication::translate("model", std::string(english).c_str()).toStdString();
}

std::string localText(const Message& message) {
    return toValidUtf8(message.translated(localTitle));
}

std::string localValue(const Cell& cell, Unit unit) {
    if (const auto* prose = std::get_if<Prose>(&cell)) return localText(*prose);
    return cell == Cell(true) ? localTitle("yes") : formatCell(cell, unit);
}

std::string localCell(const Table& table, std::size_t row, std::string_view key) {
    const std::string_view text = textIn(table.cell(row, key));
    const Subject& subject = table.rows[row].subject;
    if (std::holds_alternative<Prose>(table.cell(row, key))) return localValue(table.cell(row, key));
    if (key == "name")
        return table.rows[row].label.empty() ? localName(text, subject) : table.rows[row].label;
    if (const std::optional<Part> part = key == "kind" || key == "part" ? partNamed(text) : std::nullopt)
        return localTitle(partTitle(*part));
    if (key == "kind" && (text == "host" || text == "wait"))
        return localTitle(text == "host" ? lit("Host") : lit("Waiting"));
    return isWordIn(key, kWordColumns) || text.starts_with('(') ? localTitle(text) : std::string(text);
}

}  // namespace ridgeline
