#pragma once

#include <QMenu>

#include "widgets/common/CaptureState.h"

namespace ridgeline {

/// Lists the bookmarks, to go to them, to edit their notes and to remove them.
class BookmarkMenu : public QMenu {
    Q_OBJECT

public:
    /// `add` heads the menu.
    BookmarkMenu(CaptureState& state, QAction* add, QWidget* parent);

    /// Asks for the note of the bookmark of that time, which is added if there is none.
    void edit(TimeRange range);

signals:
    void chosen(ridgeline::TimeRange range);

private:
    void fill();
    void edit(const Bookmark& bookmark);
    void replace(const Bookmark& old, const std::optional<QString>& note);

    CaptureState& state_;
    QAction* add_;
};

}  // namespace ridgeline
