#pragma once

#include <QComboBox>
#include <QHBoxLayout>
#include <QToolButton>

#include "widgets/common/CaptureState.h"

namespace ridgeline {

/// Pickers for devices, stage, step and phase, and the switch between means and totals.
class SelectionBar : public QWidget {
    Q_OBJECT

public:
    explicit SelectionBar(CaptureState& state);

    static QString stageLabel(ServingStage stage);
    /// Lets go of the selected steps, which may be of another stage.
    static void selectStage(Selection& selection, ServingStage stage);

    /// Pickers shrink before the window is forced wider.
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

private:
    using Edit = std::function<void(Selection&)>;

    struct Choice {
        QString label;
        Edit apply;
    };

    void addPicker(const char* name, const QString& accessibleName, const std::vector<Choice>& choices);
    std::vector<Choice> deviceChoices() const;
    std::vector<Choice> stageChoices() const;
    std::vector<Choice> stepChoices() const;
    std::vector<Choice> phaseChoices() const;
    void addBasisSwitch();

    CaptureState& state_;
    QHBoxLayout* pickers_;
};

}  // namespace ridgeline
