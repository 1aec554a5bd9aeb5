#pragma once

#include <QComboBox>

#include "widgets/common/CaptureState.h"

namespace ridgeline {

/// Says whose peaks the capture is held against and where they come from, and lets the user choose others.
class HardwarePicker : public QComboBox {
    Q_OBJECT

public:
    explicit HardwarePicker(CaptureState& state);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void choose(int index);
    void showCurrent();

    CaptureState& state_;
};

}  // namespace ridgeline
