#include "widgets/charts/RooflineMarks.h"

#include <QPaintEngine>
#include <QPainter>

#include <cmath>
#include <map>

#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {
namespace {

using Point = RooflinePoints::Point;
using Roof = RooflinePoints::Roof;

QString roofLabel(const Roof& roof) {
    return (roof.isOnChip ? titleText(roof.name) : RooflineMarks::tr("Memory")) + ' ' +
           toQString(formatQuantity(roof.bytesPerSecond, Unit::BytesPerSecond));
}

void drawMarker(QPainter& painter, QPointF centre, double radius, bool isDiamond) {
    if (!isDiamond) {
        painter.drawEllipse(centre, radius, radius);
        return;
    }
    const double reach = radius * 1.25;
    painter.drawPolygon(QPolygonF({centre + QPointF(reach, 0), centre + QPointF(0, reach),
                                   centre - QPointF(reach, 0), centre - QPointF(0, reach)}));
}

void drawPoint(QPainter& painter, QPointF centre, const Point& point) {
    painter.setPen(QPen(theme().surface, 1));
    painter.setBrush(withAlpha(theme().seriesColor(point.series), 200));
    drawMarker(painter, centre, point.radius, point.isOnChip);
}

QImage stampOf(const Point& point, double scale) {
    const int side = qRound((3 * point.radius + 2) * scale);
    QImage stamp(side, side, QImage::Format_ARGB32_Premultiplied);
    stamp.setDevicePixelRatio(scale);
    stamp.fill(Qt::transparent);
    QPainter painter(&stamp);
    painter.setRenderHint(QPainter::Antialiasing);
    drawPoint(painter, QPointF(side, side) / (2 * scale), point);
    return stamp;
}

}  // namespace

void RooflineMarks::setAxes(QRect area, const QTransform& logarithmsToPixels) {
    area_ = area;
    toPixels_ = logarithmsToPixels;
}

QPointF RooflineMarks::toPixel(QPointF point) const {
    return toPixels_.map(QPointF(std::log(point.x()), std::log(point.y())));
}

void RooflineMarks::draw(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(scaledFont(0.92));
    drawLegend(painter);
    painter.setClipRect(area_);
    std::vector<QRectF> taken;
    for (const Roof& roof : data.roofs) drawRoof(painter, roof, taken);
    QRectF label;
    for (const auto& [peak, precision] : data.otherPeaks) {
        label = drawPrecisionRoof(painter, peak, precision, label);
        taken.push_back(label);
    }
    drawPoints(painter);
    for (const Point& point : data.points) {
        if (point.before) drawMove(painter, point);
    }
    drawNames(painter, taken);
}

const Point* RooflineMarks::pointOf(std::size_t row) const {
    return row < data.pointOfRow.size() && data.pointOfRow[row] ? &data.points[*data.pointOfRow[row]]
                                                                : nullptr;
}

std::optional<std::size_t> RooflineMarks::rowAt(QPointF pixel) const {
    if (!area_.contains(pixel.toPoint())) return std::nullopt;
    const auto hit = std::find_if(data.points.rbegin(), data.points.rend(), [&](const Point& point) {
        const QPointF offset = toPixels_.map(point.logarithms) - pixel;
        return QPointF::dotProduct(offset, offset) <= (point.radius + 2) * (point.radius + 2);
    });
    return hit == data.points.rend() ? std::nullopt : std::optional(hit->row);
}

/// Where along a roof its label is furthest from the points.
QPointF RooflineMarks::clearestPlace(const QLineF& roof) const {
    constexpr double kHalfLabel = 45;
    const auto clearance = [&](double fraction) {
        const QPointF middle = roof.pointAt(fraction + (kHalfLabel / roof.length()));
        if (!area_.marginsRemoved({50, 30, 50, 10}).contains(middle.toPoint())) return -1e9;
        double nearest = 1.5 * kHalfLabel;
        for (const Point& point : data.points | std::views::take(1000)) {
            nearest = std::min(nearest, QLineF(toPixel(point.position), middle).length() - point.radius);
        }
        return nearest;
    };
    // The upper part has the labels of other precisions' roofs.
    if (!data.otherPeaks.empty())
        return roof.pointAt(std::ranges::max({0.35, 0.25, 0.15, 0.05, 0.02}, {}, clearance));
    return roof.pointAt(
        std::ranges::max({0.5, 0.6, 0.4, 0.7, 0.3, 0.2, 0.8, 0.1, 0.05, 0.02}, {}, clearance));
}

/// Adds where its labels went.
void RooflineMarks::drawRoof(QPainter& painter, const Roof& roof, std::vector<QRectF>& taken) const {
    const QRectF area = area_;
    const double ridgeIntensity = data.peakFlops / roof.bytesPerSecond;
    const QPointF logarithms = toPixels_.inverted().map(area.bottomLeft());
    const QPointF corner(std::exp(logarithms.x()), std::exp(logarithms.y()));
    const double lowest =
        std::min(ridgeIntensity / 2, std::max(corner.x(), corner.y() / roof.bytesPerSecond));
    const QPointF start = toPixel({lowest, lowest * roof.bytesPerSecond});
    const QPointF ridge = toPixel({ridgeIntensity, data.peakFlops});
    const QPointF end(std::max(area.right(), ridge.x()), ridge.y());
    if (!roof.isOnChip) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(withAlpha(theme().accent, 14));
        painter.drawPolygon(
            QPolygonF({start, ridge, end, {end.x(), area.bottom()}, {start.x(), area.bottom()}}));
    }
    painter.setPen(roof.isOnChip ? QPen(theme().faint, 1, Qt::DashLine) : QPen(theme().text, 1.6));
    painter.drawPolyline(QPolygonF({start, ridge, end}));

    if (roof.isOnChip) return;  // these lie too close together for labels, and are in the legend

    painter.save();
    painter.setPen(theme().muted);
    const QPointF place = clearestPlace({start, ridge});
    const QLineF along = QLineF::fromPolar(painter.fontMetrics().horizontalAdvance(roofLabel(roof)),
                                           QLineF(start, ridge).angle());
    taken.push_back(QRectF(place, place + along.p2()).normalized().adjusted(-8, -18, 0, -4));
    taken.emplace_back(area.right() - 110, ridge.y() - 24, 110, 24);
    painter.translate(place);
    painter.rotate(-QLineF(start, ridge).angle());
    painter.drawText(QPointF(0, -7), roofLabel(roof));
    painter.restore();

    painter.setPen(QPen(theme().faint, 1, Qt::DotLine));
    painter.drawLine(ridge, {ridge.x(), area.bottom()});
    painter.setPen(theme().muted);
    painter.drawText(QPointF(ridge.x() + 5, area.bottom() - 6),
                     tr("ridge %1").arg(toQString(formatQuantity(ridgeIntensity, Unit::Number))));
    painter.drawText(QRectF(area.left(), ridge.y() - 24, area.width() - 6, 20),
                     Qt::AlignRight | Qt::AlignBottom,
                     toQString(formatQuantity(data.peakFlops, Unit::FlopsPerSecond)));
}

/// Returns where its label went, clear of the one before.
QRectF RooflineMarks::drawPrecisionRoof(QPainter& painter, double peak, const QString& precision,
                                        const QRectF& taken) const {
    if (data.roofs.empty()) return {};
    const QRectF area = area_;
    const QPointF ridge = toPixel({peak / data.roofs.front().bytesPerSecond, peak});
    painter.setPen(QPen(theme().muted, 1, Qt::DashLine));
    const QString text = precision + ' ' + toQString(formatQuantity(peak, Unit::FlopsPerSecond));
    // Above the memory's roof there are no points to cover it.
    QRectF label = painter.boundingRect(QRectF(area.left(), ridge.y() - 10, ridge.x() - area.left() - 44, 20),
                                        Qt::AlignRight | Qt::AlignVCenter, text);
    if (label.intersects(taken)) label.moveRight(taken.left() - 12);
    painter.drawLine(QPointF(label.right() + 4, ridge.y()), {area.right(), ridge.y()});
    painter.drawText(label, Qt::TextDontClip, text);
    return label;
}

bool RooflineMarks::isInFocus(const Point& point) const {
    const Subject& subject = table->rows[point.row].subject;
    const Focus& focus = state_.focus();
    if (subject.type == Subject::Type::None) return false;
    if (subject.type == Subject::Type::Op)
        return standsFor(focus.subject, state_.trace(), static_cast<OpId>(subject.id));
    const std::optional<OpId> op = focus.op();
    return op ? subject.name == state_.trace().ops[*op].scope : subject == focus.subject;
}

void RooflineMarks::drawPoints(QPainter& painter) const {
    std::vector<const Point*> marked;
    // Of a crowd, most points lie on others, and a stamp costs a fraction of an outline.
    const bool isCrowd = data.points.size() > 300;
    const bool stamps = isCrowd && painter.paintEngine()->type() == QPaintEngine::Raster;
    const QRect area = area_.marginsAdded({20, 20, 20, 20});
    const std::size_t columns = (area.width() / 3) + 1;
    std::vector<std::size_t> seriesInCell(columns * (area.height() / 3 + 1), SIZE_MAX);
    std::map<std::tuple<std::size_t, int, bool>, QImage> stampsByLook;
    const bool hasFocus = !state_.focus().empty();
    for (const Point& point : data.points) {
        const QPointF centre = toPixels_.map(point.logarithms);
        if (!QRectF(area).contains(centre)) continue;
        const QPointF cell = (centre - area.topLeft()) / 3;
        std::size_t& onTop =
            seriesInCell[(static_cast<std::size_t>(cell.y()) * columns) + static_cast<std::size_t>(cell.x())];
        const bool isCovered = isCrowd && std::exchange(onTop, point.series) == point.series;
        if (stamps && !isCovered) {
            QImage& stamp = stampsByLook[{std::min(point.series, Theme::kSeriesColors),
                                          qRound(2 * point.radius), point.isOnChip}];
            if (stamp.isNull()) stamp = stampOf(point, painter.deviceTransform().m11());
            painter.drawImage(centre - QRectF({}, stamp.deviceIndependentSize()).center(), stamp);
        } else if (!isCovered) {
            drawPoint(painter, centre, point);
        }
        if (point.row == hovered || (hasFocus && isInFocus(point))) marked.push_back(&point);
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme().text, 1.8));
    for (const Point* point : marked)
        drawMarker(painter, toPixel(point->position), point->radius + 1.5, point->isOnChip);
}

/// Of the largest points, each at the nearest place that covers no other name and no large point.
void RooflineMarks::drawNames(QPainter& painter, std::vector<QRectF>& taken) const {
    constexpr int kNamed = 7;
    const auto boundsOf = [this](const Point& point) {
        return QRectF(toPixel(point.position), QSizeF())
            .adjusted(-point.radius, -point.radius, point.radius, point.radius);
    };
    for (const Point& point : data.points | std::views::take(60)) taken.push_back(boundsOf(point));
    QStringList named;
    std::vector<const Point*> candidates;
    for (const Point& point : data.points | std::views::take(200)) candidates.push_back(&point);
    std::ranges::stable_partition(candidates, [this](const Point* point) { return isInFocus(*point); });
    for (const Point* candidate : candidates) {
        const Point& point = *candidate;
        const QPointF centre = toPixel(point.position);
        if (!area_.contains(centre.toPoint())) continue;
        if (named.size() >= kNamed) return;
        const QString name =
            elidedName(labelText(localCell(*table, point.row, "name")), painter.fontMetrics(), 180);
        if (named.contains(name)) continue;
        named << name;
        const QSizeF size(painter.fontMetrics().horizontalAdvance(name) + 4, painter.fontMetrics().height());
        for (int attempt = 0; attempt < 24; ++attempt) {
            constexpr std::array kAngles{-45.0, -90.0, -10.0, -135.0, 135.0, 90.0};
            const int ring = attempt / 6;
            const QLineF leader =
                QLineF::fromPolar(point.radius + 4 + (16 * ring), kAngles.at(attempt % 6)).translated(centre);
            const QLineF unit = leader.unitVector();
            QRectF box({}, size);
            box.moveCenter(leader.p2() + QPointF(std::round(unit.dx()) * size.width() / 2,
                                                 std::round(unit.dy()) * size.height() / 2));
            if (!QRectF(area_).contains(box) ||
                std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
                continue;
            painter.setPen(theme().faint);
            painter.drawLine(leader.pointAt(point.radius / leader.length()), leader.p2());
            // A halo, or a roof would strike it out.
            painter.setPen(theme().surface);
            for (const QPointF shift : {QPointF(-1, -1), {-1, 1}, {1, -1}, {1, 1}})
                painter.drawText(box.translated(shift), Qt::AlignCenter, name);
            painter.setPen(theme().text);
            painter.drawText(box, Qt::AlignCenter, name);
            taken.push_back(box);
            break;
        }
    }
}

void RooflineMarks::drawMove(QPainter& painter, const Point& point) const {
    QLineF arrow(toPixel(point.before.value_or(point.position)), toPixel(point.position));
    // Small ops move a lot and matter little.
    const int alpha = point.row == hovered ? 255 : std::clamp(static_cast<int>(point.radius * 18), 50, 220);
    painter.setPen(QPen(withAlpha(theme().text, alpha), 1.2));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(arrow.p1(), 2, 2);
    if (arrow.length() < 6) return;
    arrow.setLength(std::max(5.0, arrow.length() - point.radius));
    painter.drawLine(arrow);
    for (const double turn : {155, 205})
        painter.drawLine(QLineF::fromPolar(6, arrow.angle() + turn).translated(arrow.p2()));
}

void RooflineMarks::drawLegend(QPainter& painter) const {
    const QRect area = area_;
    QRectF line(area.right() + 22, area.top(), kLegendWidth - 26, painter.fontMetrics().height() + 6);
    const auto addLine = [&](const QString& text, const QColor& color, bool isDiamond) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        drawMarker(painter, {line.left() + 4, line.center().y()}, 4.5, isDiamond);
        painter.setPen(theme().text);
        painter.drawText(line.adjusted(16, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(line.width()) - 16));
        line.translate(0, line.height());
    };
    for (std::size_t series = 0; series < std::min(data.series.size(), Theme::kSeriesColors + 1); ++series) {
        addLine(series < Theme::kSeriesColors ? data.series[series] : tr("other categories"),
                theme().seriesColor(series), false);
    }
    line.translate(0, 8);
    if (std::ranges::any_of(data.points, &Point::isOnChip))
        addLine(tr("on-chip memory"), theme().muted, true);
    for (const Roof& roof : data.roofs) {
        if (!roof.isOnChip) continue;
        painter.setPen(QPen(theme().faint, 1, Qt::DashLine));
        painter.drawLine(QLineF(line.left() - 2, line.center().y(), line.left() + 11, line.center().y()));
        addLine(roofLabel(roof), Qt::transparent, false);
    }
    painter.setPen(theme().muted);
    painter.drawText(line, Qt::AlignVCenter, tr("Area shows time"));
    const auto outside = std::ranges::count_if(data.points, [this](const Point& point) {
        return !QRectF(area_).contains(toPixels_.map(point.logarithms));
    });
    if (outside > 0) {
        line.translate(0, line.height());
        painter.drawText(line, Qt::AlignVCenter, tr("%1 more off the axes").arg(outside));
    }
    if (std::ranges::any_of(data.points, [](const Point& point) { return point.before.has_value(); })) {
        painter.drawText(line.translated(0, line.height()), Qt::AlignVCenter, tr("Arrows lead from A to B"));
    }
}

}  // namespace ridgeline
