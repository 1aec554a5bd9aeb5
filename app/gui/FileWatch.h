#pragma once

#include <QTimer>

#include "app/gui/Loader.h"

namespace ridgeline {

/// Tells when a file of the open captures has changed. It polls, which works on network file systems too.
class FileWatch : public QObject {
    Q_OBJECT

public:
    explicit FileWatch(QObject* parent);

    /// In place of those before.
    void watch(const std::vector<Loader::Loaded>& captures);

signals:
    /// Once for each change.
    void changed(const QString& message);

private:
    void look();

    std::vector<Run> runs_;
    std::vector<FileStamp> known_;
    QTimer* pause_;  ///< runs only between two looks, so that a stalled disk holds up one job at most
    Job job_;
};

}  // namespace ridgeline
