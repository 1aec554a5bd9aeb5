#include "widgets/timeline/BookmarkMenu.h"

#include <QInputDialog>

#include "widgets/common/Strings.h"

namespace ridgeline {

BookmarkMenu::BookmarkMenu(CaptureState& state, QAction* add, QWidget* parent)
    : QMenu(tr("Bookmarks"), parent), state_(state), add_(add) {
    connect(&state_, &CaptureState::bookmarksChanged, this, &BookmarkMenu::fill, Qt::QueuedConnection);
    fill();
}

void BookmarkMenu::fill() {
    clear();
    qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    addAction(add_);
    if (state_.bookmarks().empty()) return;
    QAction* end = addSeparator();
    insertSeparator(end);
    QMenu* edits = addMenu(tr("Edit Note"));
    QMenu* removals = addMenu(tr("Remove"));
    for (const Bookmark& bookmark : state_.bookmarks()) {
        const TimeRange range = bookmark.range;
        const QString text = withoutMnemonics(cellText(range.start, Unit::Instant) + "   " +
                                              fontMetrics().elidedText(bookmark.note, Qt::ElideRight, 420));
        insertAction(end, addAction(text, this, [this, range] { emit chosen(range); }));
        edits->addAction(text, this, [this, bookmark] { edit(bookmark); });
        removals->addAction(text, this, [this, bookmark] { replace(bookmark, std::nullopt); });
    }
}

void BookmarkMenu::replace(const Bookmark& old, const std::optional<QString>& note) {
    std::vector<Bookmark> bookmarks = state_.bookmarks();
    std::erase(bookmarks, old);
    if (note) bookmarks.push_back({old.range, *note});
    state_.setBookmarks(std::move(bookmarks));
}

void BookmarkMenu::edit(TimeRange range) {
    const auto old = std::ranges::find(state_.bookmarks(), range, &Bookmark::range);
    edit(old != state_.bookmarks().end() ? *old : Bookmark{range});
}

void BookmarkMenu::edit(const Bookmark& bookmark) {
    auto* dialog = new QInputDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Bookmark"));
    dialog->setLabelText(
        tr("Your note on the time at %1:").arg(cellText(bookmark.range.start, Unit::Instant)));
    dialog->setTextValue(bookmark.note);
    dialog->resize(420, 0);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, bookmark](const QString& note) { replace(bookmark, note.simplified()); });
    dialog->open();
}

}  // namespace ridgeline
