#pragma once

#include <QAction>
#include <QBoxLayout>
#include <QLineEdit>
#include <QStackedWidget>

#include "model/metrics/Gaps.h"
#include "widgets/pages/Page.h"
#include "widgets/timeline/TimelineInput.h"

namespace ridgeline {

/// The timeline with its minimap, tools and commands.
class TimelinePage : public Page {
    Q_OBJECT

public:
    explicit TimelinePage(CaptureState& state);

    /// For the menu. Their keys work while the timeline has the keyboard.
    const QList<QAction*>& commands() const { return commands_; }

    /// Goes to the next or previous event that matches, anywhere in the capture. Empty text ends the search.
    void find(const QString& text, bool forward);
    void editLaneFilter();
    void clearMark();

    /// What is in sight.
    struct Sight {
        std::optional<TimeRange> range;  ///< none until the events are indexed
        int scroll = 0;

        bool operator==(const Sight&) const = default;
    };
    Sight sight() const;
    void setSight(const Sight& sight);

signals:
    /// `number` counts from 1, and is 0 when nothing matches.
    void found(quint64 number, quint64 count);

private:
    void addCommands(QBoxLayout* toolbar);
    QAction* addCommand(const QString& text, const QList<QKeySequence>& keys,
                        const std::function<void()>& run);
    void addLayoutCommands(QBoxLayout* toolbar);
    void createCanvas();
    void whenReady(const std::function<void()>& action);
    std::optional<TimeRange> selectedSpan() const;
    void goToNeighbour(bool forward);
    void goToNextLane(bool downward);
    void followLaunch();
    void revealRange(DeviceId device, TimeRange range);
    void revealGap(const Gap& gap);
    void reveal(const Subject& subject);
    void goTo(EventRef event);
    void ensureShown(LaneId lane);

    QStackedWidget* stack_;
    QLineEdit* laneFilter_;
    QList<QAction*> commands_;
    TimelineCanvas* canvas_ = nullptr;
    TimelineInput* input_ = nullptr;
    std::vector<std::function<void()>> pending_;

    Sight awaited_;
    QString searchText_;
    std::shared_ptr<const EventSearch> search_;
    std::optional<EventRef> hit_;
    Job job_;
};

}  // namespace ridgeline
