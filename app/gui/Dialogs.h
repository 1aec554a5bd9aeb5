#pragma once

#include <QAction>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>

#include <functional>
#include <vector>

#include "model/session/Remote.h"
#include "model/session/Runs.h"

namespace ridgeline::dialogs {

/// From the top down. `status` may be null. The buttons accept and reject the dialog.
void layOut(QDialog* dialog, QLabel* advice, QWidget* content, QLabel* status, QDialogButtonBox* buttons);

// Each of these returns at once and deletes itself when closed.

/// Calls `chosen` with one run, or with several joined as the hosts of one.
void chooseRun(QWidget* parent, const std::vector<Run>& runs, const std::function<void(const Run&)>& chosen);

/// Calls `chosen` with their names, or with none for all.
void chooseHostsToFetch(QWidget* parent, const RemoteRun& run,
                        const std::function<void(const std::vector<std::string>&)>& chosen);

/// Calls `allowed` if the user allows downloads from the place, once or from now on.
void askToDownload(QWidget* parent, const QString& place, const std::function<void()>& allowed);

/// Finds one of `commands` by typing, and triggers it.
void showCommandPalette(QWidget* parent, const QList<QAction*>& commands);

void showKeys(QWidget* parent);

}  // namespace ridgeline::dialogs
