#pragma once

#include <QFrame>
#include <QProgressBar>
#include <QPushButton>

#include "widgets/common/Controls.h"

namespace ridgeline {

/// A load's progress, an error or what was saved, below whatever is open, which stays usable.
class StatusStrip : public QFrame {
    Q_OBJECT

public:
    StatusStrip();

    void showProgress(const QString& text, double fraction);
    void showError(const QString& message);
    /// With a button that opens `file`, unless that is empty.
    void showMessage(const QString& text, const QString& file = {});
    void offerReload(const QString& text);
    QString text() const { return text_->text(); }

signals:
    /// The user cancelled the load or dismissed the error.
    void dismissed();
    void reloadRequested();

private:
    void present(bool isError, const QString& text);

    IconLabel* icon_;
    QLabel* text_;
    QProgressBar* progress_;
    QPushButton* button_;
    QPushButton* open_;
    QPushButton* reload_;
    QString file_;
};

}  // namespace ridgeline
