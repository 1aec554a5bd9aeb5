#pragma once

#include <QGridLayout>

#include "widgets/common/CaptureState.h"
#include "widgets/common/Controls.h"

namespace ridgeline {

/// The first few findings, a line each. They are worked out once the timeline is indexed, so that they do not
/// delay opening.
class FindingsStrip : public QWidget {
    Q_OBJECT

public:
    explicit FindingsStrip(CaptureState& state);

    void refresh();

private:
    void say(const QString& text);
    void present(const Table& findings);

    CaptureState& state_;
    QLabel* caption_;
    QGridLayout* lines_;
    Job job_;
};

}  // namespace ridgeline
