#include "widgets/panels/HardwarePicker.h"

#include <QStylePainter>

#include <algorithm>

#include "model/hardware/Hardware.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

HardwarePicker::HardwarePicker(CaptureState& state) : state_(state) {
    setObjectName("hardwarePicker");
    setAccessibleName(tr("Hardware"));
    setToolTip(tr("The hardware whose peaks are the roofs"));
    setMaxVisibleItems(24);
    setMaximumWidth(280);
    const auto& devices = state.trace().devices;
    const auto detected = std::ranges::find_if(devices, [](const Device& device) {
        return (device.window || !device.untimed.empty()) && device.peaks.known();
    });
    addItem(detected != devices.end() ? labelText(localText(detected->peaks.describe()))
                                      : tr("Unknown hardware"));
    for (const Peaks& peaks : knownHardware()) addItem(toQString(peaks.name), toQString(peaks.id));
    addItem(tr("From a file…"));
    connect(this, &QComboBox::activated, this, &HardwarePicker::choose);
    connect(&state_, &CaptureState::selectionChanged, this, &HardwarePicker::showCurrent);
    showCurrent();
}

void HardwarePicker::paintEvent(QPaintEvent* /*event*/) {
    QStylePainter painter(this);
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect field =
        style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, field.width());
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

void HardwarePicker::choose(int index) {
    if (index == count() - 1) {
        showCurrent();
        emit state_.hardwareFileRequested();
    } else {
        state_.setHardware(hardwareWithId(itemData(index).toString().toStdString()));
    }
}

void HardwarePicker::showCurrent() {
    const std::optional<Peaks>& chosen = state_.assumptions().hardware;
    const bool isFromFile = chosen && chosen->id.empty();
    setItemText(count() - 1,
                isFromFile ? tr("%1, from a file…").arg(labelText(chosen->name)) : tr("From a file…"));
    if (isFromFile) {
        setCurrentIndex(count() - 1);
    } else {
        setCurrentIndex(chosen ? findData(toQString(chosen->id)) : 0);
    }
}

}  // namespace ridgeline
