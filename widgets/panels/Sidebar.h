#pragma once

#include <QScrollArea>

class QVBoxLayout;

namespace ridgeline {

/// The list of views, under headings. On a short screen it scrolls, rather than forcing the window taller.
class Sidebar : public QScrollArea {
    Q_OBJECT

public:
    Sidebar();

    void addView(QAction* action, const QString& section);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QList<QWidget*> buttons_;
    QVBoxLayout* list_;
    QString section_;
};

}  // namespace ridgeline
