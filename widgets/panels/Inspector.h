#pragma once

#include <QFrame>
#include <QPushButton>
#include <QTimer>

#include "widgets/common/Controls.h"
#include "widgets/panels/InspectionText.h"
#include "widgets/panels/PageTabs.h"
#include "widgets/panels/SourcePane.h"

namespace ridgeline {

/// Everything about the focus, or about the selected time: its details and, for an op, its executions,
/// bottleneck, HLO and source.
class Inspector : public QFrame {
    Q_OBJECT

public:
    /// The tools go beside its title.
    Inspector(CaptureState& state, const QList<QAction*>& tools);

    PageTabs& pages() const { return *pages_; }
    QSize sizeHint() const override { return {360, 400}; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addOwnPages();
    std::string_view sourceOfFocus() const;
    QString lackOf(const QString& tab) const;
    void followFocus();
    void refresh();
    void present(const Inspection& inspection);

    CaptureState& state_;
    QLabel* title_ = makeElidedHeading(1.1, Qt::ElideMiddle);
    ElidedLabel* subtitle_ = new ElidedLabel(true);
    QToolButton* actions_ = makeToolButton("down", tr("Show it in another view, or filter by it"));
    PageTabs* pages_;
    InspectionText* details_ = new InspectionText(
        tr("Click an event, an op or a scope, or drag across the timeline, to see its details here."));
    QPushButton* editCosts_ = new QPushButton(tr("Give FLOPs and bytes…"));
    SourcePane* source_;
    QTimer beforeWaiting_;
    Job job_;
};

}  // namespace ridgeline
