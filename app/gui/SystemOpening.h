#pragma once

#include <QObject>

#include <filesystem>
#include <vector>

namespace ridgeline {

class MainWindow;

/// Opens the files and links that the system sends as events, as macOS does in place of arguments.
class SystemOpening : public QObject {
public:
    explicit SystemOpening(MainWindow& window);

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    MainWindow& window_;
    std::vector<std::filesystem::path> paths_;
};

}  // namespace ridgeline
