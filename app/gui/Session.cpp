#include "app/gui/Session.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QJsonObject>

#include "app/gui/Settings.h"
#include "model/platform/Encoding.h"
#include "model/platform/File.h"
#include "widgets/common/Strings.h"

namespace ridgeline {
namespace {

constexpr int kSessionVersion = 1;
constexpr const char* kSessionFormat = "ridgeline-session";

}  // namespace

SavedSession SavedSession::ofLink(const Link& link) {
    SavedSession session{{{link}}};
    const auto other = std::ranges::find(link.fields, "with", [](const auto& field) { return field.first; });
    if (other != link.fields.end()) session.runs.push_back({parseLink(other->second)});
    if (link.view.starts_with("compare")) session.view = toQString(link.view);
    return session;
}

Link SavedSession::link() const {
    if (view.isEmpty()) return runs.at(shownRun).link;
    Link link = runs.front().link;
    link.view = view.toStdString();
    link.fields.emplace_back("with", linkText(runs.back().link));
    return link;
}

SavedSession SavedSession::parse(const std::string& json, const std::string& name) {
    const QJsonObject all = QJsonDocument::fromJson(QByteArray::fromStdString(asUtf8(json))).object();
    const QJsonArray runs = all["runs"].toArray();
    if (all["format"] == kSessionFormat && all["version"].toInt() > kSessionVersion)
        throw FileError(msg("{0}: this session was saved by a newer Ridgeline", name));
    if (all["format"] != kSessionFormat || all["version"] != kSessionVersion || runs.isEmpty() ||
        runs.size() > 2)
        throw FileError(msg("{0}: this is not a saved session, or it is damaged", name));
    SavedSession session{.view = runs.size() == 2 ? all["view"].toString() : QString(),
                         .shownRun = all["shown"] == 1 && runs.size() == 2 ? 1U : 0U};
    for (const auto& each : runs) {
        const QJsonObject run = each.toObject();
        const std::string rules = run["rules"].toString().toStdString();
        session.runs.push_back({parseLink(run["link"].toString().toStdString()),
                                run["fingerprint"].toString(), bookmarksIn(run["bookmarks"].toArray()),
                                settings::assumptionsIn(run["assumptions"].toObject().toVariantMap(), name),
                                rules.empty() ? OpRules() : OpRules::parse(rules, name)});
    }
    for (const auto& pair : all["pairs"].toArray())
        session.pairs.push_back(
            {pair.toArray().at(0).toString().toStdString(), pair.toArray().at(1).toString().toStdString()});
    return session;
}

std::string SavedSession::json() const {
    QJsonArray all;
    for (const SavedRun& run : runs) {
        all.append(
            QJsonObject{{"link", toQString(linkText(run.link))},
                        {"fingerprint", run.fingerprint},
                        {"bookmarks", jsonOf(run.bookmarks)},
                        {"assumptions", QJsonObject::fromVariantMap(settings::fieldsOf(run.assumptions))},
                        {"rules", run.rules.all().empty() ? QString() : toQString(run.rules.json())}});
    }
    QJsonArray paired;
    for (const HandPair& pair : pairs) paired.append(QJsonArray{toQString(pair.a), toQString(pair.b)});
    return QJsonDocument(QJsonObject{{"format", kSessionFormat},
                                     {"version", kSessionVersion},
                                     {"view", view},
                                     {"shown", static_cast<int>(shownRun)},
                                     {"runs", all},
                                     {"pairs", paired}})
        .toJson()
        .toStdString();
}

QString fingerprintOf(const Run& run) {
    constexpr qint64 kEnd = 1 << 15;
    constexpr std::size_t kMostFiles = 16;
    QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.addData(QByteArray::number(std::ssize(run.files)));
    for (const std::filesystem::path& path : run.files | std::views::take(kMostFiles)) {
        QFile file(path);
        if (std::error_code ignored;
            path == kStandardInput || !is_regular_file(path, ignored) || !file.open(QIODevice::ReadOnly))
            return {};
        hash.addData(QByteArray::number(file.size()) + file.read(kEnd));
        file.seek(std::max<qint64>(0, file.size() - kEnd));
        hash.addData(file.read(kEnd));
    }
    return hash.result().toHex().left(24);
}

QJsonArray jsonOf(const std::vector<Bookmark>& bookmarks) {
    QJsonArray array;
    for (const auto& [range, note] : bookmarks)
        array.append(
            QJsonObject{{"start_ps", qint64{range.start}}, {"end_ps", qint64{range.end}}, {"note", note}});
    return array;
}

std::vector<Bookmark> bookmarksIn(const QJsonArray& array) {
    constexpr qint64 kFarthest = std::numeric_limits<qint64>::max() / 8;
    std::vector<Bookmark> bookmarks;
    for (const auto& each : array) {
        const QJsonObject fields = each.toObject();
        const qint64 start = std::clamp(fields["start_ps"].toInteger(), -kFarthest, kFarthest);
        bookmarks.push_back({{start, std::clamp(fields["end_ps"].toInteger(), start, kFarthest)},
                             fields["note"].toString().simplified()});
    }
    return bookmarks;
}

}  // namespace ridgeline
