#pragma once

#include <QComboBox>
#include <QFrame>
#include <QSlider>
#include <QVBoxLayout>

#include "model/metrics/Query.h"

namespace ridgeline {

/// What would be different: a slider for each thing that is scaled, and the usual questions.
class ChangesPanel : public QFrame {
    Q_OBJECT

public:
    explicit ChangesPanel(const Trace& trace);

    ViewOptions options() const;
    /// Gives a name such as "op:fusion.3" a slider, at half its time, unless it has one.
    void addScale(const std::string& name);

    /// As CaptureState::changes has them. What is not understood is passed over.
    QStringList changes() const;
    void setChanges(const QStringList& changes);

signals:
    void changed();

private:
    QWidget* makeQuestions(const Trace& trace);
    void removeScale(QSlider* slider);

    QComboBox* chips_ = new QComboBox;
    ViewOptions questions_;
    std::vector<std::pair<std::string, QSlider*>> scales_;
    QVBoxLayout* rows_;
};

}  // namespace ridgeline
