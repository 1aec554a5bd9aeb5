#pragma once

#include <QFrame>

#include "model/views/CompareTables.h"
#include "widgets/common/Controls.h"
#include "widgets/panels/InspectionText.h"

namespace ridgeline {

/// One row of a comparison, in A and in B.
class ChangeInspector : public QFrame {
    Q_OBJECT

public:
    ChangeInspector();

    /// It shows, unless there is nothing to say of the subject.
    void inspect(const ComparisonTables& tables, const Subject& subject);

signals:
    void opRequested(int run, const ridgeline::Subject& op);
    void followed(const ridgeline::Subject& change);
    /// The ops of a scope.
    void listRequested(const ridgeline::Subject& scope);

private:
    QLabel* title_ = makeElidedHeading(1.1, Qt::ElideMiddle);
    QHBoxLayout* links_;
    InspectionText* details_ = new InspectionText({});
};

}  // namespace ridgeline
