#include "widgets/charts/RooflineChart.h"

#include <qcustomplot.h>

#include <cmath>
#include <numbers>

#include "widgets/charts/RooflineMarks.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"
#include "widgets/export/ExportActions.h"

namespace ridgeline {
namespace {

using Point = RooflinePoints::Point;

/// Labels ticks as 0.1, 10, 1k, 100 T and so on.
class PrefixTicker : public QCPAxisTickerLog {
protected:
    // Under two decades the library steps evenly, which crowds the top.
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        const double decades = std::log10(range.upper / range.lower);
        if (decades < 0.5 || decades > 2) return QCPAxisTickerLog::createTickVector(step, range);
        QVector<double> ticks;
        for (int power = 0; power < 4; ++power) {
            for (const double digit : {1, 2, 5})
                ticks << digit * std::pow(10, std::floor(std::log10(range.lower)) + power);
        }
        return ticks;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        constexpr std::array kPrefixes{"", " k", " M", " G", " T", " P", " E"};
        const int step = std::clamp(static_cast<int>(std::floor((std::log10(tick) + 1e-9) / 3)), 0, 6);
        return QString::number(tick / std::pow(1000, step), 'g', 3) + kPrefixes.at(step);
    }
};

}  // namespace

/// Puts the marks on the plot's axes.
class RooflineChart::Marks : public QCPLayerable, public RooflineMarks {
public:
    Marks(QCustomPlot* plot, const CaptureState& state) : QCPLayerable(plot), RooflineMarks(state) {}

    void followAxes() {
        const auto pixelOf = [this](double both) {
            return QPointF(mParentPlot->xAxis->coordToPixel(both), mParentPlot->yAxis->coordToPixel(both));
        };
        const QPointF origin = pixelOf(1);
        const QPointF unit = pixelOf(std::numbers::e) - origin;
        setAxes(mParentPlot->axisRect()->rect(), {unit.x(), 0, 0, unit.y(), origin.x(), origin.y()});
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}

    void draw(QCPPainter* painter) override {
        followAxes();
        RooflineMarks::draw(*painter);
    }
};

RooflineChart::RooflineChart(CaptureState& state)
    : state_(state), plot_(new QCustomPlot), marks_(new Marks(plot_, state)) {
    setAccessibleName(tr("Roofline"));
    makeLayout<QVBoxLayout>(this, {}, 0)->addWidget(plot_);
    setMinimumHeight(200);
    plot_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    plot_->axisRect()->setMinimumMargins({12, 12, RooflineMarks::kLegendWidth, 8});
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
        auto ticker = QSharedPointer<PrefixTicker>::create();
        ticker->setTickCount(9);
        axis->setScaleType(QCPAxis::stLogarithmic);
        axis->setTicker(ticker);
        axis->setTickLength(0, 4);
        axis->setSubTicks(false);
        axis->setTickLabelFont(scaledFont(0.92));
        axis->setLabelFont(scaledFont(0.92));
    }
    plot_->xAxis->setLabel(tr("Arithmetic intensity (FLOP per byte)"));
    plot_->yAxis->setLabel(tr("FLOP/s"));
    plot_->installEventFilter(this);
    applyColors();
    connect(&state_, &CaptureState::focusChanged, this, [this] {
        if (isVisible()) plot_->replot();
    });
}

void RooflineChart::setTable(std::shared_ptr<const Table> table) {
    RooflinePoints points(*table);
    setTable(std::move(table), std::move(points));
}

void RooflineChart::setTable(std::shared_ptr<const Table> table, RooflinePoints points) {
    marks_->data = std::move(points);
    marks_->table = std::move(table);
    marks_->hovered.reset();
    resetZoom();
}

void RooflineChart::resetZoom() {
    const RooflinePoints& plotted = marks_->data;
    std::vector<QPointF> shown = plotted.extremes;
    if (!plotted.roofs.empty())
        shown.emplace_back(3 * plotted.peakFlops / plotted.roofs.front().bytesPerSecond, plotted.peakFlops);
    if (!shown.empty()) {
        const auto [left, right] = std::ranges::minmax(shown, {}, &QPointF::x);
        const auto [low, high] = std::ranges::minmax(shown, {}, &QPointF::y);
        plot_->xAxis->setRange(left.x() / 3, right.x() * 3);
        plot_->yAxis->setRange(low.y() / 3, high.y() * std::max(3.0, std::pow(high.y() / low.y(), 0.1)));
    }
    plot_->replot();
}

std::optional<QColor> RooflineChart::colorOf(std::size_t row) const {
    const Point* point = marks_->pointOf(row);
    return point == nullptr ? std::nullopt : std::optional(theme().seriesColor(point->series));
}

std::size_t RooflineChart::pointCount() const {
    return marks_->data.points.size();
}

std::optional<QPointF> RooflineChart::positionOf(std::size_t row) const {
    const Point* point = marks_->pointOf(row);
    return point == nullptr ? std::nullopt : std::optional(marks_->toPixel(point->position));
}

void RooflineChart::paintPicture(QPainter& painter, QSize size) {
    // QCustomPlot draws only with a painter of its own, and a device takes one at a time.
    QPicture recording;
    QCPPainter recorder(&recording);
    recorder.setMode(QCPPainter::pmVectorized);
    marks_->hovered.reset();
    plot_->toPainter(&recorder, size.width(), size.height());
    recorder.end();
    painter.save();
    painter.scale(static_cast<double>(recording.logicalDpiX()) / painter.device()->logicalDpiX(),
                  static_cast<double>(recording.logicalDpiY()) / painter.device()->logicalDpiY());
    painter.drawPicture(0, 0, recording);
    painter.restore();
    plot_->replot();
}

void RooflineChart::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const std::optional<std::size_t> row = marks_->rowAt(event->pos()))
        state_.addActionsFor(marks_->table->rows[*row].subject, *menu);
    addExportActions(*menu, this);
    menu->popup(event->globalPos());
}

void RooflineChart::applyColors() {
    plot_->setBackground(theme().surface);
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
        axis->setBasePen(QPen(theme().border));
        axis->setTickPen(QPen(theme().border));
        axis->setTickLabelColor(theme().muted);
        axis->setLabelColor(theme().muted);
        axis->grid()->setPen(QPen(theme().grid));
    }
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void RooflineChart::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) applyColors();
}

void RooflineChart::hover(std::optional<std::size_t> row, QPoint globalPosition) {
    if (row == marks_->hovered) return;
    marks_->hovered = row;
    plot_->setCursor(row ? Qt::PointingHandCursor : Qt::ArrowCursor);
    plot_->replot(QCustomPlot::rpQueuedReplot);
    QToolTip::showText(globalPosition,
                       row ? rowTooltip(*marks_->table, *row,
                                        {"category", "self_ps", "roof_pct", "bound", "memory",
                                         "memory_intensity_flops_per_byte", "flops_per_s", "saving_ps"})
                           : QString(),
                       plot_);
}

bool RooflineChart::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Show) plot_->replot();
    if (event->type() == QEvent::Paint && plot_->bufferDevicePixelRatio() != devicePixelRatioF()) {
        plot_->setBufferDevicePixelRatio(devicePixelRatioF());  // the window has moved to another screen
        plot_->replot(QCustomPlot::rpQueuedReplot);
    }
    if (event->type() == QEvent::ContextMenu) {  // the plot keeps mouse events from its parent
        contextMenuEvent(static_cast<QContextMenuEvent*>(event));
        return true;
    }
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr) return false;
    const std::optional<std::size_t> row = marks_->rowAt(mouse->position());
    const Subject subject = row ? marks_->table->rows[*row].subject : Subject();
    if (event->type() == QEvent::MouseMove) hover(row, mouse->globalPosition().toPoint());
    if (mouse->button() != Qt::LeftButton) return false;
    if (event->type() == QEvent::MouseButtonPress) pressedAt_ = mouse->position();
    if (event->type() == QEvent::MouseButtonRelease &&
        (mouse->position() - pressedAt_).manhattanLength() < 4) {
        state_.setFocus({subject.type == Subject::Type::None ? Subject() : subject});
        if (row && subject.type == Subject::Type::None) emit picked(subject);
    }
    if (event->type() == QEvent::MouseButtonDblClick) {
        pressedAt_ = {-1, -1};
        if (row) {
            state_.activate(subject);
        } else {
            resetZoom();
        }
        if (row && subject.type == Subject::Type::None) emit activated(subject);
    }
    return false;
}

}  // namespace ridgeline
