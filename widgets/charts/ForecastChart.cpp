#include "widgets/charts/ForecastChart.h"

#include <QPainter>
#include <QWheelEvent>

#include "model/base/KernelName.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

constexpr int kLaneTitleWidth = 150;
constexpr int kHalfTitleHeight = 22;
constexpr double kTallestLane = 26;

QColor hostColor() {
    return mix(theme().muted, theme().surface, 0.35);
}

QColor waitColor() {
    return mix(theme().colorOf(Kind::Communication), theme().surface, 0.7);
}

}  // namespace

void ForecastChart::setTable(std::shared_ptr<const Table> table, std::string_view section) {
    RowChart::setTable(std::move(table), section);
    std::map<double, int> places;
    for (const std::size_t row : rows()) places[number(row, "lane_id")];
    lanes_ = QStringList(std::ssize(places), {});
    for (int place = 0; auto& [id, own] : places) own = place++;
    boxes_.clear();
    for (const std::size_t row : rows()) {
        const double start = number(row, "start_ps");
        boxes_.push_back({start, start + number(row, "duration_ps"), places[number(row, "lane_id")],
                          flag(row, "predicted")});
        if (QString& title = lanes_[boxes_.back().lane]; title.isEmpty())
            title = labelText(localTitle(textAt(row, "lane")));
    }
    length_ = std::max({1.0, numberIn(this->table().figure("step_ps")).value_or(0),
                        numberIn(this->table().figure("predicted_step_ps")).value_or(0)});
}

Chart::Legend ForecastChart::legend() const {
    return kindsLegend() + Legend{{hostColor(), tr("Host")}, {waitColor(), tr("Waiting for another device")}};
}

QRectF ForecastChart::half(bool isPredicted) const {
    const double lanes =
        std::min((height() / 2.0) - kHalfTitleHeight - 4, kTallestLane * static_cast<double>(lanes_.size()));
    return {kLaneTitleWidth, kHalfTitleHeight + (isPredicted ? lanes + kHalfTitleHeight + 6 : 0),
            width() - kLaneTitleWidth - 12.0, lanes};
}

double ForecastChart::xOf(double time) const {
    return kLaneTitleWidth + (half(false).width() * ((time / length_) - from_) / (to_ - from_));
}

QRectF ForecastChart::rectOf(const Box& box) const {
    const QRectF area = half(box.isPredicted);
    const double pitch = area.height() / static_cast<double>(lanes_.size());
    const double left = std::max(area.left(), xOf(box.start));
    return {left, area.top() + (box.lane * pitch), std::min(area.right(), xOf(box.end)) - left,
            std::max(1.0, pitch - 2)};
}

QColor ForecastChart::colorOf(std::size_t row) const {
    const std::string_view kind = textAt(row, "kind");
    if (kindNamed(kind)) return theme().colorOfOp(*kindNamed(kind), textAt(row, "name"));
    return kind == "host" ? hostColor() : waitColor();
}

std::optional<std::size_t> ForecastChart::rowAt(QPointF position) const {
    const auto box = std::ranges::find_if(boxes_, [&](const Box& each) {
        const QRectF rect = rectOf(each);
        return rect.width() > 0 && rect.adjusted(-0.5, 0, 0.5, 0).contains(position);
    });
    return box == boxes_.end() ? std::nullopt : std::optional<std::size_t>(box - boxes_.begin());
}

QString ForecastChart::tooltipOf(std::size_t row) const {
    const QString name =
        textAt(row, "kind") == "host" ? tr("The host's own work") : labelText(textAt(row, "name"));
    return tooltipHtml(textAt(row, "kind") == "wait" ? tr("%1 waits for another device").arg(name) : name,
                       {{tr("Start"), formatted(row, "start_ps", Unit::Time)},
                        {tr("Duration"), formatted(row, "duration_ps", Unit::Time)}});
}

void ForecastChart::paintHalf(QPainter& painter, bool isPredicted) const {
    const QRectF area = half(isPredicted);
    const Cell& step = table().figure(isPredicted ? "predicted_step_ps" : "step_ps");
    painter.setFont(scaledFont(1, QFont::DemiBold));
    painter.setPen(theme().text);
    painter.drawText(
        QRectF(8, area.top() - kHalfTitleHeight, width(), kHalfTitleHeight), Qt::AlignVCenter,
        (isPredicted ? tr("Predicted: %1") : tr("Measured: %1")).arg(cellText(step, Unit::Time)));
    painter.setFont(scaledFont(0.88));
    painter.setPen(theme().muted);
    const double pitch = area.height() / static_cast<double>(lanes_.size());
    for (int lane = 0; lane < lanes_.size(); ++lane) {
        const QRectF band = rectOf({0, numberIn(step).value_or(0), lane, isPredicted});
        if (band.width() > 0) painter.fillRect(band, theme().grid);
        if (pitch >= 10)
            painter.drawText(
                QRectF(8, band.top(), kLaneTitleWidth - 14, pitch), Qt::AlignVCenter,
                painter.fontMetrics().elidedText(lanes_[lane], Qt::ElideMiddle, kLaneTitleWidth - 14));
    }
    for (const std::size_t row : rows()) {
        const QRectF rect = rectOf(boxes_[row]);
        if (boxes_[row].isPredicted != isPredicted || rect.width() <= 0) continue;
        const QColor color =
            row == hovered() || isFocused(row) ? mix(colorOf(row), theme().text, 0.35) : colorOf(row);
        painter.fillRect(rect.adjusted(0, 0, rect.width() > 4 ? -0.7 : 0, 0), color);
        if (rect.width() < 44 || pitch < 14) continue;
        painter.setPen(textColorOn(color));
        const QString name =
            textAt(row, "kind") == "wait" ? tr("waits") : labelText(shortKernelName(textAt(row, "name")));
        painter.drawText(rect.adjusted(4, 0, -4, 0), Qt::AlignVCenter,
                         elidedName(name, painter.fontMetrics(), static_cast<int>(rect.width()) - 8));
    }
}

void ForecastChart::paintEvent(QPaintEvent* /*event*/) {
    if (rows().empty()) return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintHalf(painter, false);
    paintHalf(painter, true);
}

void ForecastChart::wheelEvent(QWheelEvent* event) {
    constexpr double kNarrowest = 0.02;  // the boxes are no finer
    const double place =
        std::clamp((event->position().x() - kLaneTitleWidth) / half(false).width(), 0.0, 1.0);
    const double shown =
        std::clamp((to_ - from_) * std::pow(0.8, event->angleDelta().y() / 120.0), kNarrowest, 1.0);
    from_ = std::clamp(from_ + (place * (to_ - from_ - shown)), 0.0, 1 - shown);
    to_ = from_ + shown;
    update();
}

}  // namespace ridgeline
