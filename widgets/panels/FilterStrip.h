#pragma once

#include <QFrame>
#include <QHBoxLayout>
#include <QToolButton>

#include "widgets/common/CaptureState.h"

namespace ridgeline {

/// A pill that a click takes away.
QToolButton* makeChip(const QString& text);

/// A chip for each condition of the selection that no picker shows. It hides while there is none.
class FilterStrip : public QFrame {
    Q_OBJECT

public:
    explicit FilterStrip(CaptureState& state);

private:
    void present();
    void addChip(const QString& text, const std::function<void(Selection&)>& remove);

    CaptureState& state_;
    QHBoxLayout* chips_;
};

}  // namespace ridgeline
