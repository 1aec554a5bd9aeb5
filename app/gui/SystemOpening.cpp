#include "app/gui/SystemOpening.h"

#include <QApplication>
#include <QFileOpenEvent>
#include <QTimer>

#include "app/gui/MainWindow.h"

namespace ridgeline {

SystemOpening::SystemOpening(MainWindow& window) : QObject(&window), window_(window) {
    qApp->installEventFilter(this);
}

bool SystemOpening::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::FileOpen) return false;
    const QUrl url = static_cast<QFileOpenEvent*>(event)->url();
    if (!url.isLocalFile()) {
        try {
            window_.openLink(parseLink(url.toEncoded().toStdString()));
        } catch (const std::runtime_error& error) {
            window_.fail(toQString(error.what()));
        }
        return true;
    }
    // Files that are opened together come one by one, and two are to be compared.
    if (paths_.empty()) QTimer::singleShot(0, this, [this] { window_.open(std::exchange(paths_, {})); });
    paths_.push_back(toPath(url.toLocalFile()));
    return true;
}

}  // namespace ridgeline
