#pragma once

#include <QTextBrowser>

#include "model/views/Inspection.h"

namespace ridgeline {

/// An inspection's sections.
class InspectionText : public QTextBrowser {
    Q_OBJECT

public:
    /// `hint` shows while there is no section.
    explicit InspectionText(QString hint);

    void setSections(std::vector<Inspection::Section> sections);

signals:
    void followed(const ridgeline::Subject& subject);

protected:
    void changeEvent(QEvent* event) override;

private:
    void present();

    QString hint_;
    std::vector<Subject> links_;
    std::vector<Inspection::Section> sections_;
};

}  // namespace ridgeline
