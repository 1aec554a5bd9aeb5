#include "widgets/charts/HeatMap.h"

#include <absl/container/flat_hash_map.h>

#include <QPainter>

#include <algorithm>
#include <cmath>

#include "model/base/Text.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

HeatMap::HeatMap(CaptureState& state, std::string_view across)
    : RowChart(state, tr("Heat map")), across_(across) {
    connect(&state, &CaptureState::selectionChanged, this, qOverload<>(&QWidget::update));
}

void HeatMap::setValues(std::shared_ptr<const Table> table, std::string_view key,
                        const std::function<bool(std::size_t)>& accepts) {
    setTable(std::move(table), {});
    key_ = key;
    const Table& values = this->table();
    if (const auto column = std::ranges::find(values.columns, key, &Column::key);
        column != values.columns.end())
        setAccessibleName((isOfHosts() ? tr("%1, by host and %2") : tr("%1, by device and %2"))
                              .arg(titleText(column->title), titleText(across_)));
    using DeviceName = std::pair<std::string_view, std::string_view>;
    struct Entry {
        Value value;
        std::size_t device;  ///< in the order in which they are met
        std::int64_t number;
    };
    absl::flat_hash_map<DeviceName, std::size_t> met;
    std::vector<Entry> entries;
    const std::array columns{values.columnIndex(key), values.columnIndex(across_), values.columnIndex("host"),
                             values.columnIndex(isOfHosts() ? "host" : "device")};
    numbers_.clear();
    for (const std::size_t row : rows()) {
        const std::vector<Cell>& cells = values.rows[row].cells;
        const std::optional<double> amount = numberIn(cells[columns[0]]);
        if (!amount || (accepts && !accepts(row))) continue;
        const std::size_t device =
            met.try_emplace({textIn(cells[columns[2]]), textIn(cells[columns[3]])}, met.size()).first->second;
        entries.push_back({{row, *amount}, device, std::get<std::int64_t>(cells[columns[1]])});
        if (numbers_.empty() || numbers_.back() != entries.back().number)
            numbers_.push_back(entries.back().number);
    }
    std::ranges::sort(numbers_);
    numbers_.erase(std::unique(numbers_.begin(), numbers_.end()), numbers_.end());

    std::vector<std::pair<DeviceName, std::size_t>> devices(met.begin(), met.end());
    std::ranges::sort(
        devices,
        [](const DeviceName& a, const DeviceName& b) {
            return a.first != b.first ? naturalLess(a.first, b.first) : naturalLess(a.second, b.second);
        },
        [](const auto& device) { return device.first; });
    std::vector<std::size_t> places(devices.size());
    devices_.clear();
    labelWidth_ = 0;
    for (const auto& [name, order] : devices) {
        places[order] = devices_.size();
        devices_ << (state().trace().hosts.size() > 1 && !isOfHosts() ? labelText(name.first) + '/' : "") +
                        labelText(name.second);
        labelWidth_ = std::min(200, std::max(labelWidth_, fontMetrics().horizontalAdvance(devices_.back())));
    }

    cells_.assign(devices.size() * numbers_.size(), std::nullopt);
    low_ = high_ = entries.empty() ? 0 : entries.front().value.amount;
    auto place = numbers_.begin();
    for (const auto& [value, device, number] : entries) {
        if (*place != number) place = std::ranges::lower_bound(numbers_, number);
        cells_[(places[device] * numbers_.size()) + static_cast<std::size_t>(place - numbers_.begin())] =
            value;
        low_ = std::min(low_, value.amount);
        high_ = std::max(high_, value.amount);
    }
    low_ = std::min(low_, 0.8 * high_);  // or else noise would fill the whole scale
}

QRectF HeatMap::gridArea() const {
    QRectF area = QRectF(rect()).adjusted(labelWidth_ + 22, 36, -12, -26);
    area.setHeight(std::min(area.height(), 56.0 * static_cast<double>(devices_.size())));
    return area;
}

QRectF HeatMap::cellOf(std::size_t device, std::size_t column) const {
    const QRectF area = gridArea();
    const QSizeF size(area.width() / static_cast<double>(numbers_.size()),
                      area.height() / static_cast<double>(devices_.size()));
    return {area.topLeft() + QPointF(size.width() * static_cast<double>(column),
                                     size.height() * static_cast<double>(device)),
            size};
}

QSize HeatMap::blockSize() const {
    const QSizeF cell = cellOf(0, 0).size();
    return {static_cast<int>(std::ceil(3 / cell.width())), static_cast<int>(std::ceil(3 / cell.height()))};
}

std::optional<std::size_t> HeatMap::largestInBlock(std::size_t device, std::size_t column) const {
    const QSize block = blockSize();
    std::optional<Value> largest;
    for (std::size_t y = device; y < std::min<std::size_t>(device + block.height(), devices_.size()); ++y) {
        for (std::size_t x = column; x < std::min(column + block.width(), numbers_.size()); ++x) {
            const std::optional<Value>& value = cells_[(y * numbers_.size()) + x];
            if (value && (!largest || value->amount > largest->amount)) largest = value;
        }
    }
    return largest ? std::optional(largest->row) : std::nullopt;
}

std::optional<std::size_t> HeatMap::rowAt(QPointF position) const {
    if (cells_.empty() || gridArea().isEmpty() || !gridArea().contains(position)) return std::nullopt;
    const QPointF offset = position - gridArea().topLeft();
    const auto device = static_cast<std::size_t>(offset.y() / cellOf(0, 0).height());
    const auto column = static_cast<std::size_t>(offset.x() / cellOf(0, 0).width());
    return largestInBlock(device - (device % blockSize().height()), column - (column % blockSize().width()));
}

QString HeatMap::tooltipOf(std::size_t row) const {
    const Column& across = table().columns[table().columnIndex(across_)];
    const Column& value = table().columns[table().columnIndex(key_)];
    return tooltipHtml(
        titleText(across.title) + ' ' + formatted(row, across_, across.unit),
        {{tr("Host"), state().trace().hosts.size() > 1 ? toQString(textAt(row, "host")) : QString()},
         {tr("Device"), isOfHosts() ? QString() : toQString(textAt(row, "device"))},
         {titleText(value.title), formatted(row, key_, value.unit)}});
}

QColor HeatMap::shadeOf(double value) const {
    return mix(theme().surface, theme().accent,
               0.08 + (high_ > low_ ? 0.92 * (value - low_) / (high_ - low_) : 0));
}

bool HeatMap::isSelected(std::size_t column) const {
    const Selection& selection = state().selection();
    if (across_ == "step") return std::ranges::count(selection.steps, numbers_[column]) > 0;
    return selection.iteration && selection.iteration->number == numbers_[column];
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setFont(scaledFont(0.92));
    if (cells_.empty()) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter, tr("This figure is not known for any device here."));
    }
    if (cells_.empty() || gridArea().isEmpty()) return;
    const QSize block = blockSize();
    for (std::size_t device = 0; device < static_cast<std::size_t>(devices_.size());
         device += block.height()) {
        for (std::size_t column = 0; column < numbers_.size(); column += block.width()) {
            const QRectF cell = cellOf(device, column)
                                    .united(cellOf(device + block.height() - 1, column + block.width() - 1));
            if (const std::optional<std::size_t> row = largestInBlock(device, column))
                paintCell(painter, *row, cell.intersected(gridArea()));
        }
    }
    painter.setPen(QPen(theme().text, 2));
    for (std::size_t column = 0; column < numbers_.size(); ++column) {
        if (isSelected(column))
            painter.drawRect(cellOf(0, column).united(cellOf(devices_.size() - 1, column)));
    }
    paintLabels(painter);
    paintScale(painter);
}

void HeatMap::paintCell(QPainter& painter, std::size_t row, const QRectF& cell) const {
    const QColor shade = shadeOf(number(row, key_));
    const QRect pixels(
        cell.topLeft().toPoint(),
        cell.bottomRight().toPoint() - QPoint(cell.width() > 8 ? 2 : 1, cell.height() > 8 ? 2 : 1));
    painter.fillRect(pixels, row == hovered() ? mix(shade, theme().text, 0.15) : shade);
    if (isFocused(row) && across_ == "step") {
        painter.setPen(QPen(theme().text, 2));
        painter.drawRect(pixels.adjusted(1, 1, -1, -1));
    }
    if (cell.width() < 56 || cell.height() < fontMetrics().height()) return;
    painter.setPen(textColorOn(shade));
    painter.drawText(cell, Qt::AlignCenter,
                     formatted(row, key_, table().columns[table().columnIndex(key_)].unit));
}

void HeatMap::paintLabels(QPainter& painter) const {
    painter.setPen(theme().muted);
    const QFontMetrics metrics = painter.fontMetrics();
    double reached = 0;
    for (qsizetype device = 0; device < devices_.size(); ++device) {
        const QRectF label(10, cellOf(device, 0).center().y() - (metrics.height() / 2.0), labelWidth_ + 4,
                           metrics.height());
        if (label.top() < reached) continue;
        painter.drawText(label, Qt::AlignRight,
                         metrics.elidedText(devices_[device], Qt::ElideLeft, labelWidth_ + 4));
        reached = label.bottom();
    }
    reached = 0;
    for (std::size_t column = 0; column < numbers_.size(); ++column) {
        const double middle = cellOf(0, column).center().x();
        if (middle < reached) continue;
        const QString label = QString::number(numbers_[column]);
        const double half = metrics.horizontalAdvance(label) / 2.0;
        if (middle + half < width())
            painter.drawText(QPointF(middle - half, gridArea().bottom() + metrics.ascent() + 4), label);
        reached = middle + (2 * half) + 14;
    }
}

void HeatMap::paintScale(QPainter& painter) const {
    const Column& value = table().columns[table().columnIndex(key_)];
    const QString high = toQString(formatQuantity(high_, value.unit));
    const QRectF line(gridArea().left(), 6, gridArea().width(), 22);
    const QRectF bar(line.right() - painter.fontMetrics().horizontalAdvance(high) - 106, 13, 100, 9);
    QLinearGradient shades(bar.topLeft(), bar.topRight());
    shades.setStops({{0, shadeOf(low_)}, {1, shadeOf(high_)}});
    painter.fillRect(bar, shades);
    painter.setPen(theme().muted);
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, high);
    painter.drawText(QRectF(0, line.top(), bar.left() - 6, line.height()), Qt::AlignVCenter | Qt::AlignRight,
                     toQString(formatQuantity(low_, value.unit)));
    const QString title = across_ == "step"
                              ? (isOfHosts() ? tr("%1, by host and step") : tr("%1, by device and step"))
                              : tr("%1, by device and iteration");
    painter.drawText(line, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(title.arg(titleText(value.title)), Qt::ElideRight,
                                                      qRound(bar.left() - line.left() - 70)));
}

}  // namespace ridgeline
