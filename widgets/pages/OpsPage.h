#pragma once

#include "widgets/pages/AnalysisPage.h"
#include "widgets/table/TableView.h"

namespace ridgeline {

/// The ops, one by one or in groups. Op types, programs and overhead are three of its groupings.
class OpsPage : public AnalysisPage {
    Q_OBJECT

public:
    explicit OpsPage(CaptureState& state);

    void showView(const QString& view) override;

private:
    void present() override;
    void followDrill();

    QString view_ = "ops";
    int ownGrouping_ = 0;  ///< the last of the view `ops`
    QWidget* drill_ = makeBox<QHBoxLayout>(4, {});
    QWidget* mergeSiblings_ = nullptr;
    QComboBox* groupings_ = nullptr;
    TableView* rows_ = new TableView(state(), tr("Ops"));
};

}  // namespace ridgeline
