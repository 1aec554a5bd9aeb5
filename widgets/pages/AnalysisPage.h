#pragma once

#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>
#include <QStackedWidget>

#include <list>
#include <memory>

#include "widgets/common/Controls.h"
#include "widgets/common/EmptyState.h"
#include "widgets/pages/Page.h"
#include "widgets/panels/VerdictCard.h"

namespace ridgeline {

/// A page that presents one analysis. It runs the analysis again when the selection has changed and it is on
/// screen.
class AnalysisPage : public Page {
    Q_OBJECT

public:
    AnalysisPage(CaptureState& state, const View& analysis, ViewOptions options = {});

    /// Null until the first result.
    const std::shared_ptr<const Table>& table() const { return table_; }

protected:
    virtual void present() = 0;

    using Choices = std::set<std::string_view> (*)(const Trace&);

    void setContent(QWidget* content) { stack_->addWidget(content); }

    /// Controls go to the right of the subtitle, from left to right.
    void addControl(QWidget* control) { header_->addWidget(control); }
    /// Under the controls, where it stays whatever becomes of the analysis.
    void addPanel(QWidget* panel) { static_cast<QBoxLayout*>(layout())->insertWidget(1, panel); }
    QComboBox* addGroupingControl(const QString& label);
    QWidget* addToggle(const Toggle& toggle);

    /// With `choicesIn`, the field completes what that lists, and half-typed text waits for Enter instead of
    /// emptying the view.
    void addFilterField(const QString& placeholder, std::string OpFilter::* condition,
                        Choices choicesIn = nullptr);

    void setSubtitle(const QString& text) {
        subtitle_->setText(text);
        subtitle_->setVisible(!text.isEmpty() || header_->count() > 2);
    }

    /// The known figures, as "Ops 137 · Op time 227 ms".
    QString figuresText() const;

    const ViewOptions& options() const { return options_; }
    void setOptions(ViewOptions options);
    /// Another view on the same page, of only the ops that `drill` stands for if it does for any.
    void setAnalysis(const View& analysis, const Subject& drill);
    void showEvent(QShowEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;

private:
    void makeRowForFocus();
    void invalidate();
    void receive(Table table, const Message& lack);
    void explainEmptiness(const Message& lack);
    void focusTable();

    const View* analysis_;
    Subject drill_;
    ViewOptions options_;
    std::shared_ptr<const Table> table_;
    bool stale_ = true;
    Subject lastShownFocus_;
    QHBoxLayout* header_ = new QHBoxLayout;
    ElidedLabel* subtitle_ = new ElidedLabel(true);
    QStackedWidget* stack_ = new QStackedWidget;
    QPushButton* findPath_ = makeLink(tr("Add time on the critical path"));
    VerdictCard* verdict_;
    EmptyState* empty_;
    Job job_;
    std::list<Job> choicesJobs_;
};

/// "Per step and device, over 5 steps on 2 devices". Empty for a table that sums nothing.
QString basisOf(const Table& table);

/// The icon of a view, by the view's name.
QString viewIconName(std::string_view view);

}  // namespace ridgeline
