#include "widgets/compare/ChangeInspector.h"

#include <QPushButton>

#include "model/views/ChangeInspection.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

ChangeInspector::ChangeInspector() : links_(makeLayout<QHBoxLayout>(nullptr, {12, 0, 12, 0}, 16)) {
    setObjectName("inspector");
    setFixedWidth(330);
    QToolButton* close = makeToolButton("close", tr("Close the inspector"));
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(details_, &InspectionText::followed, this, &ChangeInspector::followed);
    links_->setAlignment(Qt::AlignLeft);
    makeLayout<QVBoxLayout>(
        this, {}, 0,
        {makeLayout<QHBoxLayout>(nullptr, {12, 8, 6, 0}, 0, {{title_, 1}, close}), links_, {details_, 1}});
    hide();
}

void ChangeInspector::inspect(const ComparisonTables& tables, const Subject& subject) {
    const Inspection inspection = inspectChange(tables, subject);
    setVisible(!inspection.sections.empty());
    title_->setText(labelText(localText(inspection.title)));
    details_->setSections(inspection.sections);
    clearLayout(links_);
    const auto addLink = [this](const QString& text, const std::function<void()>& follow) {
        QPushButton* link = makeLink(text);
        connect(link, &QPushButton::clicked, this, follow);
        links_->addWidget(link);
    };
    if (subject.id != 0) {
        const ComparisonTables::Pair& pair = tables.pairs.at(subject.id - 1);
        if (pair.a) addLink(tr("Open it in A"), [this, op = subjectOf(*pair.a)] { emit opRequested(0, op); });
        if (pair.b) addLink(tr("Open it in B"), [this, op = subjectOf(*pair.b)] { emit opRequested(1, op); });
    } else if (!subject.name.starts_with('(') &&
               std::ranges::count(tables.tree.rows, subject, &Row::subject) > 0) {
        addLink(tr("List its ops"), [this, subject] { emit listRequested(subject); });
    }
}

}  // namespace ridgeline
