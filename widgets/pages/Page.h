#pragma once

#include <QWidget>

#include <vector>

#include "widgets/common/CaptureState.h"

namespace ridgeline {

/// One view of the open capture.
class Page : public QWidget {
    Q_OBJECT

public:
    explicit Page(CaptureState& state) : state_(state), notes_(state.trace().notes) {}

    const std::vector<Note>& notes() const { return notes_; }

    /// What its figures are means or totals of. Empty if they are neither.
    const QString& basis() const { return basis_; }
    /// For a page that has several views.
    virtual void showView(const QString& /*view*/) {}

signals:
    /// Or the basis.
    void notesChanged();

protected:
    CaptureState& state() const { return state_; }
    void setBasis(const QString& basis) {
        basis_ = basis;
        emit notesChanged();
    }
    void setNotes(std::vector<Note> notes) {
        notes_ = std::move(notes);
        emit notesChanged();
    }

private:
    CaptureState& state_;
    std::vector<Note> notes_;
    QString basis_;
};

}  // namespace ridgeline
