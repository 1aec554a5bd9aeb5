#pragma once

#include <QListWidget>
#include <QPushButton>

#include "widgets/common/CaptureState.h"

namespace ridgeline {

/// Stands for the timeline of a run that is open as summaries, and asks whose events to read.
class HostPicker : public QWidget {
    Q_OBJECT

public:
    explicit HostPicker(CaptureState& state);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void list(const Table& hosts);
    void requestSelected();

    CaptureState& state_;
    QListWidget* hosts_ = new QListWidget;
    QPushButton* open_ = new QPushButton;
    Job job_;
};

}  // namespace ridgeline
