#pragma once

#include <QFrame>
#include <QVBoxLayout>

#include "model/table/Table.h"
#include "widgets/common/CaptureState.h"

namespace ridgeline {

/// The first few findings in brief, and what to try for the very first.
class FindingsStrip : public QFrame {
    Q_OBJECT

public:
    explicit FindingsStrip(CaptureState& state);

    void say(const QString& text);
    void present(const Table& findings);

private:
    QWidget* linkToAll(const QString& text);
    QWidget* makeFinding(const Table& findings, std::size_t row);

    CaptureState& state_;
    QVBoxLayout* lines_;
};

}  // namespace ridgeline
