#pragma once

#include <QLineEdit>
#include <QTimer>

#include "app/gui/ComparePrompt.h"
#include "app/gui/Loader.h"
#include "app/gui/Position.h"
#include "widgets/panels/Inspector.h"
#include "widgets/panels/NotesBanner.h"

namespace ridgeline {

/// One open capture: its state, the bar, the notes, a place's tabs, the inspector and the drawer.
class Document : public QWidget {
    Q_OBJECT

public:
    /// What the window lends to the bar.
    struct Tools {
        QMenu* captureMenu = nullptr;  ///< drops down from the capture's name
        QMenu* exportMenu = nullptr;
        QList<QAction*> history;
    };

    Document(Loader::Loaded loaded, const Tools& tools, QWidget* parent);
    ~Document() override;

    CaptureState& state() { return state_; }
    const Loader::Loaded& loaded() const { return loaded_; }
    const Run& run() const { return loaded_.run; }
    ComparePrompt& comparePrompt() const { return *comparePrompt_; }

    QString currentView() const;
    /// One of the inspector or the drawer fills the window.
    void showView(const QString& name);
    int currentPlace() const;
    /// At the tab that it was left on, or else its first with something to show.
    void showPlace(int place);
    Tabs& tabs() const { return (filling_ != nullptr ? filling_ : centre_)->tabs(); }

    Position position() const;
    void setPosition(const Position& position);

    /// For the window's menus. A view's command has its submenu's title as its data.
    const QList<QAction*>& viewCommands() const { return viewCommands_; }
    const QList<QAction*>& selectionCommands() const { return selectionCommands_; }
    const QList<QAction*>& timelineCommands() const { return timeline_->commands(); }

signals:
    void pageAdded(QWidget* page);
    void viewChanged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeTopBar(const Tools& tools);
    void addPanels();
    void connectPanels();
    QAction* makeFillAction(const std::function<PageTabs*()>& pane);
    void addViewCommands();
    void addSelectionCommands();
    QAction* addCommand(QList<QAction*>& list, const QString& text, const QList<QKeySequence>& keys,
                        const std::function<void()>& run);
    void showInInspector(const QString& tab);
    void updatePanels();

    CaptureState state_;
    Loader::Loaded loaded_;
    PageTabs* centre_;
    PageTabs* drawer_;
    Inspector* inspector_ = nullptr;
    PageTabs* filling_ = nullptr;  ///< the inspector's or the drawer, while it has the whole window
    TimelinePage* timeline_;
    ComparePrompt* comparePrompt_;
    NotesBanner* notes_;
    QLabel* basis_;
    QLineEdit* search_;
    QLabel* matches_;
    QList<QAction*> viewCommands_;
    QList<QAction*> selectionCommands_;
    QList<QAction*> fillActions_;
    QAction* inspectorToggle_ = nullptr;
    QAction* drawerToggle_ = nullptr;
    QAction* undo_ = nullptr;
    QHash<int, QString> lastViews_;  ///< by place
    /// The inspector opens by itself at the first click, unless the user has opened or closed it.
    std::optional<bool> inspectorChoice_;
    bool hasInspected_ = false;
    /// The drawer opens by itself beside a function's calls, and then closes when the timeline is left.
    enum class DrawerState : std::uint8_t { Closed, Lent, Open } drawerState_ = DrawerState::Closed;
    QTimer afterDoubleClick_;
};

}  // namespace ridgeline
