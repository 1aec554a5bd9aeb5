#include "app/gui/Settings.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonDocument>
#include <QSettings>
#include <QSplitter>
#include <QTimer>

#include "model/hardware/Hardware.h"
#include "model/platform/Rclone.h"
#include "widgets/common/Strings.h"

namespace ridgeline::settings {
namespace {

constexpr int kFormatVersion = 1;
constexpr qsizetype kMostRecentPaths = 10;

QSettings openSettings() {
    return {QSettings::IniFormat, QSettings::UserScope, "ridgeline", "ridgeline"};
}

QString groupOf(const QString& path) {
    return "capture-" + QCryptographicHash::hash(path.toUtf8(), QCryptographicHash::Sha1).toHex().left(16);
}

constexpr std::array kWorkloadKeys{std::pair("modelFlops", &Workload::modelFlops),
                                   std::pair("tokens", &Workload::tokens),
                                   std::pair("jobDevices", &Workload::devices)};

void store(const QString& key, const QVariant& value) {
    QSettings file = openSettings();
    if (!file.contains("version")) file.setValue("version", kFormatVersion);
    file.setValue(key, value);
}

QStringList themeNames() {
    return {"system", "light", "dark"};
}

}  // namespace

QStringList recentPaths() {
    return openSettings().value("recent").toStringList();
}

void addRecentPath(const QString& path) {
    QStringList paths = recentPaths();
    paths.removeAll(path);
    paths.prepend(path);
    store("recent", paths.mid(0, kMostRecentPaths));
}

void clearRecentPaths() {
    openSettings().remove("recent");
}

ThemeChoice themeChoice() {
    return static_cast<ThemeChoice>(
        std::max<qsizetype>(0, themeNames().indexOf(openSettings().value("theme").toString())));
}

void setThemeChoice(ThemeChoice choice) {
    store("theme", themeNames().at(static_cast<int>(choice)));
}

QString language() {
    return openSettings().value("language").toString();
}

void setLanguage(const QString& code) {
    store("language", code);
}

Assumptions assumptionsIn(const QVariantMap& fields, const std::string& name) {
    const auto text = [&](const char* key) { return fields.value(key).toString().toStdString(); };
    Assumptions assumptions{hardwareWithId(text("hardware"))};
    for (const auto& [key, amount] : kWorkloadKeys) assumptions.workload.*amount = parseAmount(text(key));
    if (!assumptions.hardware && !text("hardware").empty())
        assumptions.hardware = parseHardwareFile(text("hardware"), name);
    assumptions.mesh = text("mesh");
    if (!text("costs").empty()) assumptions.costs = parseCostsFile(text("costs"), name);
    return assumptions;
}

QVariantMap fieldsOf(const Assumptions& assumptions) {
    QVariantMap fields;
    if (const std::optional<Peaks>& peaks = assumptions.hardware)
        fields["hardware"] = toQString(peaks->id.empty() ? hardwareFileOf(*peaks) : peaks->id);
    if (!assumptions.mesh.empty()) fields["mesh"] = toQString(assumptions.mesh);
    if (!assumptions.costs.empty()) fields["costs"] = toQString(costsFileOf(assumptions.costs));
    for (const auto& [key, amount] : kWorkloadKeys) {
        if (assumptions.workload.*amount) fields[key] = amountText(assumptions.workload.*amount);
    }
    return fields;
}

Assumptions assumptionsFor(const QString& path) {
    QSettings file = openSettings();
    file.beginGroup(groupOf(path));
    QVariantMap fields;
    for (const QString& key : file.childKeys()) fields[key] = file.value(key);
    return assumptionsIn(fields, file.fileName().toStdString());
}

void setAssumptionsFor(const QString& path, const Assumptions& assumptions) {
    const QString group = groupOf(path);
    openSettings().remove(group);
    if (assumptions == Assumptions()) return;
    store(group + "/path", path);
    const QVariantMap fields = fieldsOf(assumptions);
    for (auto field = fields.begin(); field != fields.end(); ++field)
        store(group + '/' + field.key(), field.value());
}

QString positionFor(const QString& path, const QString& fingerprint) {
    return openSettings().value("positions/" + groupOf(path + fingerprint)).toString();
}

void setPositionFor(const QString& path, const QString& fingerprint, const QString& link) {
    constexpr qsizetype kMostPositions = 200;
    const QString key = groupOf(path + fingerprint);
    QStringList latest = openSettings().value("positions/latest").toStringList();
    latest.removeAll(key);
    latest.prepend(key);
    while (latest.size() > kMostPositions) openSettings().remove("positions/" + latest.takeLast());
    store("positions/latest", latest);
    store("positions/" + key, link);
}

QJsonArray bookmarksFor(const QString& fingerprint) {
    return QJsonDocument::fromJson(openSettings().value("bookmarks/" + fingerprint).toString().toUtf8())
        .array();
}

void setBookmarksFor(const QString& fingerprint, const QJsonArray& bookmarks) {
    store("bookmarks/" + fingerprint,
          QString::fromUtf8(QJsonDocument(bookmarks).toJson(QJsonDocument::Compact)));
}

QString sourceFolderFor(const QString& path) {
    const QSettings file = openSettings();
    return file.value("sources/" + groupOf(path), file.value("sources/last")).toString();
}

void setSourceFolderFor(const QString& path, const QString& folder) {
    store("sources/" + groupOf(path), folder);
    store("sources/last", folder);
}

OpRules opRulesFor(const QString& path) {
    const QSettings file = openSettings();
    const QString text = file.value("rules/" + groupOf(path)).toString();
    return text.isEmpty() ? OpRules() : OpRules::parse(text.toStdString(), file.fileName().toStdString());
}

void setOpRulesFor(const QString& path, const OpRules& rules) {
    store("rules/" + groupOf(path), toQString(rules.json()));
}

bool isAllowedPlace(const QString& place) {
    return openSettings().value("allowedPlaces").toStringList().contains(place);
}

void allowPlace(const QString& place) {
    store("allowedPlaces", openSettings().value("allowedPlaces").toStringList() << place);
}

QString pathOf(const std::filesystem::path& location) {
    if (isRemote(location.native())) return QFile::decodeName(location.c_str());
    return QDir::cleanPath(QFileInfo(QFile::decodeName(location.c_str())).absoluteFilePath());
}

QByteArray splitterState(const QString& name) {
    return openSettings().value("splitters/" + name).toByteArray();
}

void rememberSplitters(QWidget& widget, const QString& name) {
    constexpr int kAfterDragMs = 200;
    int number = 0;
    for (QSplitter* splitter : widget.findChildren<QSplitter*>()) {
        const QString key = QString("%1-%2").arg(name).arg(number++);
        splitter->restoreState(splitterState(key));
        auto* afterDrag = new QTimer(splitter);
        afterDrag->setSingleShot(true);
        QObject::connect(splitter, &QSplitter::splitterMoved, afterDrag,
                         [afterDrag] { afterDrag->start(kAfterDragMs); });
        QObject::connect(afterDrag, &QTimer::timeout, splitter,
                         [splitter, key] { store("splitters/" + key, splitter->saveState()); });
    }
}

QByteArray windowGeometry() {
    return openSettings().value("geometry").toByteArray();
}

void setWindowGeometry(const QByteArray& geometry) {
    store("geometry", geometry);
}

}  // namespace ridgeline::settings
