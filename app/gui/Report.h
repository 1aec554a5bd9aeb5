#pragma once

#include <QImage>

#include <filesystem>

#include "app/gui/Workspace.h"
#include "model/views/HtmlReport.h"

namespace ridgeline {

/// Writes the PNGs, the CSVs and the HTML page of what a workspace shows: one run with its selection, or the
/// comparison. It deletes itself when it is done, or when the run is closed.
class Report : public QObject {
    Q_OBJECT

public:
    Report(const Workspace& workspace, std::filesystem::path folder, QString caption);

signals:
    void written();
    void failed(const QString& message);

private:
    struct Drawn {
        std::size_t section = 0;
        std::string name;
        std::string title;
        QImage image;
    };

    void reportOnRun(CaptureState& state);
    void reportOnComparison(CaptureState& a, CaptureState& b, const ComparePage& page);
    void whenIndexed(const std::vector<CaptureState*>& states, const std::function<void()>& then);
    void drawRoofline(CaptureState& state);
    void drawRun(CaptureState& state);
    void drawComparison(CaptureState& a, CaptureState& b, const ComparisonTables& tables);
    std::shared_ptr<const Table> tableOf(std::string_view section) const;
    void draw(std::string_view section, const std::string& name, QWidget& chart, QSize size);
    void write();

    std::filesystem::path folder_;
    QString caption_;
    ReportHead head_;
    std::shared_ptr<std::vector<ReportSection>> sections_;
    std::vector<Drawn> pictures_;
    Job job_;
};

}  // namespace ridgeline
