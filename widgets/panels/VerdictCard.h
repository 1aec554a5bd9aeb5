#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>

#include "widgets/common/CaptureState.h"

namespace ridgeline {

/// A view's answer in whole sentences, with links to what it names.
class VerdictCard : public QFrame {
    Q_OBJECT

public:
    enum class Size : std::uint8_t { Line, Headline };

    VerdictCard(CaptureState& state, Size size);

    /// With no text, it hides. `name` is the subject's, if the links should say it.
    void setVerdict(const QString& text, const Subject& subject = {}, const QString& name = {});

private:
    void addLink(const QString& text, const std::function<void()>& follow);

    CaptureState& state_;
    QLabel* text_;
    QHBoxLayout* links_;
};

}  // namespace ridgeline
