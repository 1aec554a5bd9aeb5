#pragma once

#include <QJsonArray>

#include "model/compare/Matching.h"
#include "model/session/Runs.h"
#include "widgets/common/CaptureState.h"

namespace ridgeline {

inline constexpr const char* kSessionSuffix = ".ridgeline";

/// One or two runs as someone left them, in a form that can be stored or sent. It holds nothing of a capture.
struct SavedSession {
    struct SavedRun {
        Link link;            ///< with the position
        QString fingerprint;  ///< empty if any capture at the link's path will do
        std::vector<Bookmark> bookmarks;
        Assumptions assumptions;
        OpRules rules;
    };

    /// A link has no more than the runs and their positions. Throws UsageError.
    static SavedSession ofLink(const Link& link);
    Link link() const;

    /// Throws FileError, which gives `name`.
    static SavedSession parse(const std::string& json, const std::string& name);
    std::string json() const;

    std::vector<SavedRun> runs;
    QString view;  ///< of the comparison, if that shows
    std::size_t shownRun = 0;
    std::vector<HandPair> pairs;
};

/// The same wherever the run's files are copied to, and other once they are recorded anew. It reads their two
/// ends. Empty for what is no plain file.
QString fingerprintOf(const Run& run);

QJsonArray jsonOf(const std::vector<Bookmark>& bookmarks);
std::vector<Bookmark> bookmarksIn(const QJsonArray& array);

}  // namespace ridgeline
