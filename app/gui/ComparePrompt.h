#pragma once

#include <QVBoxLayout>

#include "widgets/pages/Page.h"

namespace ridgeline {

/// What Compare shows while one run is open: the ways to a second.
class ComparePrompt : public Page {
    Q_OBJECT

public:
    /// `ownPath` is left out of the recent captures.
    ComparePrompt(CaptureState& state, QString ownPath);

signals:
    void browseRequested(bool forFolder);
    void pathChosen(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QString ownPath_;
    QVBoxLayout* recent_;
};

}  // namespace ridgeline
