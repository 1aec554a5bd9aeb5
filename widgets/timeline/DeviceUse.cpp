#include "widgets/timeline/DeviceUse.h"

#include <QThread>

#include <bit>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

DeviceUse::Buckets DeviceUse::sum(const Query& query, const Wanted& wanted) {
    std::vector<DeviceWindow> windows;
    for (const DeviceId device : wanted.devices) {
        const TimeRange recorded = query.trace.devices[device].window.value_or(TimeRange());
        for (Picoseconds start = wanted.range.start; start < wanted.range.end; start += wanted.bucket) {
            if (const TimeRange range = recorded.intersection({start, start + wanted.bucket});
                range.duration() > 0)
                windows.push_back({device, {range}});
        }
    }
    const std::vector<Budget> budgets = budgetsOf(query, windows);
    Buckets buckets;
    for (std::size_t index = 0; index < windows.size(); ++index)
        buckets[windows[index].device].emplace_back(windows[index].ranges.front(), budgets[index]);
    return buckets;
}

void DeviceUse::request(std::vector<DeviceId> devices, const Viewport& view, bool waits) {
    constexpr std::uint64_t kManyEvents = 300'000;
    // Buckets that keep their places do not shimmer while the view pans.
    const auto bucket =
        static_cast<Picoseconds>(std::bit_ceil(static_cast<std::uint64_t>(3 * view.timePerPixel()) + 1));
    const Wanted wanted{
        std::move(devices),
        {(view.visible().start / bucket - 1) * bucket, (view.visible().end / bucket + 1) * bucket},
        bucket,
        state_.selection().ops};
    if (std::exchange(wanted_, wanted) == wanted && !waits) return;
    const bool pauses = !waits && state_.trace().eventsInFiles() > kManyEvents;
    const auto work = [query = state_.queryMaker(), wanted, pauses](const Task& task) {
        // While the view moves, the frames need the cores more.
        for (int turn = 0; pauses && turn < 20; ++turn) {
            QThread::msleep(5);
            task.throwIfCancelled();
        }
        return sum(query(task), wanted);
    };
    job_.startIfLong(!waits, work, [this, waits](Buckets buckets) {
        buckets_ = std::move(buckets);
        if (!waits) onReady_();
    });
}

void DeviceUse::paint(QPainter& painter, DeviceId device, const Viewport& view, const QRect& band) const {
    const auto own = buckets_.find(device);
    if (own == buckets_.end()) return;
    const auto xOf = [&](Picoseconds time) {
        return qRound(std::clamp(view.xOf(time), view.left(), view.left() + view.width()));
    };
    const int height = band.height() - 4;
    for (const auto& [range, budget] : own->second) {
        const int left = xOf(range.start);
        const int width = xOf(range.end) - left;
        Picoseconds below = 0;
        const auto yOf = [&, whole = range.duration()](Picoseconds time) {
            return band.bottom() - qRound(height * static_cast<double>(time) / static_cast<double>(whole));
        };
        for (const Part part : kParts) {
            if (part == Part::Idle || budget[part] == 0 || width <= 0) continue;
            const int bottom = yOf(below);
            below += budget[part];
            painter.fillRect(left, yOf(below), width, bottom - yOf(below),
                             theme().colorOf(part == Part::FilteredOut ? Part::Idle : part));
        }
    }
}

QString DeviceUse::tooltipAt(DeviceId device, Picoseconds time) const {
    const auto own = buckets_.find(device);
    if (own == buckets_.end()) return {};
    const auto bucket =
        std::ranges::find_if(own->second, [time](const auto& each) { return each.first.contains(time); });
    if (bucket == own->second.end()) return {};
    TooltipRows rows;
    for (const Part part : kParts) {
        if (bucket->second[part] > 0)
            rows.append(
                {partText(part), toQString(formatShare(bucket->second[part], bucket->second.total()))});
    }
    return tooltipHtml(
        QObject::tr("Use of %1 in these %2")
            .arg(labelText(state_.trace().deviceLabel(device)), timeText(bucket->first.duration())),
        rows);
}

}  // namespace ridgeline
