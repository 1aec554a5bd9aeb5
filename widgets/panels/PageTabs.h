#pragma once

#include <QFrame>
#include <QHBoxLayout>
#include <QStackedWidget>

#include "widgets/common/Tabs.h"
#include "widgets/pages/Page.h"

namespace ridgeline {

/// A row of tabs over their pages. A page is built when first shown, which keeps opening a capture quick.
class PageTabs : public QFrame {
    Q_OBJECT

public:
    PageTabs(CaptureState& state, const QString& name);

    /// Pages of other tabs are kept.
    void setTabs(const QStringList& views);
    /// In place of the one that makePage() would give for its object name.
    void addPage(Page* page);
    /// To the right of the tabs.
    void addTool(QWidget* tool, int stretch = 0) { row_->addWidget(tool, stretch); }
    /// While it says something, that is why the tab is dimmed. Else the capture decides.
    std::function<QString(const QString& tab)> furtherLack;
    void updateDimming();

    /// The view's tab must be among those set.
    void showView(const QString& view);
    const QString& currentView() const { return view_; }
    /// Null until a view is shown.
    Page* currentPage() const { return static_cast<Page*>(pages_->currentWidget()); }
    Tabs& tabs() const { return *tabs_; }

signals:
    /// By the user. It is not yet shown.
    void chosen(const QString& view);
    void pageAdded(ridgeline::Page* page);

private:
    CaptureState& state_;
    Tabs* tabs_;
    QHBoxLayout* row_;
    QStackedWidget* pages_ = new QStackedWidget;
    QStringList views_;
    QString view_;
    bool isOurs_ = false;  ///< the change of tab under way
};

}  // namespace ridgeline
