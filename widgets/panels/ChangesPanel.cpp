#include "widgets/panels/ChangesPanel.h"

#include <QCheckBox>
#include <QMenu>
#include <QSpinBox>

#include <cmath>

#include "model/base/Text.h"
#include "model/hardware/Hardware.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

ChangesPanel::ChangesPanel(const Trace& trace) : rows_(makeLayout<QVBoxLayout>(nullptr, {}, 2)) {
    setObjectName("card");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    auto* kinds = new QMenu(this);
    for (const Kind kind : kKinds) {
        if (std::ranges::count(trace.ops, kind, &Op::kind) > 0)
            kinds->addAction(partText(partOf(kind)), this,
                             [this, kind] { addScale(fmt::format("kind:{}", kindName(kind))); });
    }
    kinds->addAction(tr("The Host"), this, [this] { addScale("kind:host"); });

    chips_->setObjectName("chipChoice");
    chips_->setAccessibleName(tr("Chip"));
    chips_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chips_->setMinimumContentsLength(16);
    chips_->addItem(tr("On the same chip"));
    for (const Peaks& chip : knownHardware())
        chips_->addItem(tr("On %1").arg(toQString(chip.name)), toQString(chip.id));
    connect(chips_, &QComboBox::currentIndexChanged, this, [this] {
        questions_.chip = chips_->currentData().toString().toStdString();
        emit changed();
    });
    QWidget* more = makeBox<QHBoxLayout>(
        10, {makeMenuButton("what-if", tr("Scale"), kinds),
             {makeAside(tr("or right-click an op, a layer or a host function in any view")), 1},
             chips_});
    makeLayout<QVBoxLayout>(this, {12, 8, 12, 8}, 6, {more, makeQuestions(trace), rows_});
}

QWidget* ChangesPanel::makeQuestions(const Trace& trace) {
    const bool communicates = std::ranges::count(trace.ops, Kind::Communication, &Op::kind) > 0;
    auto* row = makeLayout<QHBoxLayout>(new QWidget, {}, 14);
    const auto add = [&](const char* name, const QString& text, const QString& help,
                         bool ViewOptions::* option, bool applies = true) {
        auto* box = new QCheckBox(text);
        box->setObjectName(name);
        box->setEnabled(applies);
        box->setToolTip(applies ? help : tr("No op in this capture communicates"));
        connect(box, &QCheckBox::toggled, this, [this, option](bool on) {
            questions_.*option = on;
            emit changed();
        });
        row->addWidget(box);
    };
    add("at-roof", tr("Ops at their roof"), tr("Every op runs as fast as the hardware allows"),
        &ViewOptions::atRoof);
    add("no-launch-overhead", tr("No launch overhead"), tr("Launching takes no time, as with CUDA graphs"),
        &ViewOptions::noLaunchOverhead);
    add("no-syncs", tr("No syncs"), tr("The host never waits for a result"), &ViewOptions::noSyncs);
    add("no-straggler", tr("No straggler"), tr("No rank is slower than the middle one"),
        &ViewOptions::noStraggler, communicates);
    add("fast-links", tr("Links twice as fast"), tr("The interconnect has twice the bandwidth"),
        &ViewOptions::fastLinks, communicates);
    row->addStretch();
    row->parentWidget()->setMinimumWidth(1);  // it is not to widen the window
    return row->parentWidget();
}

ViewOptions ChangesPanel::options() const {
    ViewOptions options = questions_;
    options.forWindow = true;
    for (const auto& [name, slider] : scales_)
        options.scales.push_back(fmt::format("{}={}", name, slider->value() / 100.0));
    return options;
}

void ChangesPanel::addScale(const std::string& name) {
    constexpr int kUsualEnd = 200;
    if (const auto known = std::ranges::find(scales_, name, &decltype(scales_)::value_type::first);
        known != scales_.end())
        return known->second->setFocus();
    const std::string_view bare = std::string_view(name).substr(name.find(':') + 1);
    const std::optional<Kind> kind = name.starts_with("kind:") ? kindNamed(bare) : std::nullopt;
    QLabel* label = makeElidedHeading(
        1, Qt::ElideMiddle,
        kind ? partText(partOf(*kind)) : (name == "kind:host" ? tr("The Host") : labelText(bare)));
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setAccessibleName(label->text());
    slider->setRange(0, kUsualEnd);
    slider->setSingleStep(5);
    slider->setPageStep(25);
    auto* percent = new QSpinBox;
    percent->setAccessibleName(label->text());
    percent->setRange(0, 10 * kUsualEnd);
    percent->setSuffix("%");
    percent->setKeyboardTracking(false);
    connect(slider, &QSlider::valueChanged, percent, &QSpinBox::setValue);
    connect(percent, &QSpinBox::valueChanged, slider, [slider](int value) {
        slider->setMaximum(std::max(slider->maximum(), value));
        slider->setValue(value);
    });
    slider->setValue(50);
    connect(slider, &QSlider::valueChanged, this, &ChangesPanel::changed);
    QToolButton* remove = makeToolButton("close", tr("Remove"));
    QWidget* row = makeBox<QHBoxLayout>(
        10, {{label, 2}, {slider, 3}, percent, makeLabel(tr("of its time"), true), remove});
    connect(remove, &QToolButton::clicked, this, [this, slider] {
        removeScale(slider);
        emit changed();
    });
    rows_->addWidget(row);
    row->show();
    slider->setFocus();
    scales_.emplace_back(name, slider);
    emit changed();
}

void ChangesPanel::removeScale(QSlider* slider) {
    std::erase_if(scales_, [slider](const auto& scale) { return scale.second == slider; });
    slider->parentWidget()->hide();
    slider->parentWidget()->deleteLater();
}

QStringList ChangesPanel::changes() const {
    QStringList all;
    for (const QCheckBox* box : findChildren<QCheckBox*>()) {
        if (box->isChecked()) all << box->objectName();
    }
    if (!questions_.chip.empty()) all << "chip=" + toQString(questions_.chip);
    for (const std::string& scale : options().scales) all << toQString(scale);
    return all;
}

void ChangesPanel::setChanges(const QStringList& changes) {
    if (changes == this->changes()) return;
    QSignalBlocker blocker(this);
    for (QCheckBox* box : findChildren<QCheckBox*>())
        box->setChecked(box->isEnabled() && changes.contains(box->objectName()));
    chips_->setCurrentIndex(0);
    while (!scales_.empty()) removeScale(scales_.back().second);
    for (const QString& change : changes.first(std::min<qsizetype>(changes.size(), 64))) {
        const QString name = change.section('=', 0, -2);
        const QString value = change.section('=', -1);
        if (name == "chip") chips_->setCurrentIndex(std::max(0, chips_->findData(value)));
        bool isNumber = false;
        const double factor = value.toDouble(&isNumber);
        if (!name.contains(':') || !isNumber || std::isnan(factor) || factor < 0 || factor > 20) continue;
        addScale(name.toStdString());
        scales_.back().second->parentWidget()->findChild<QSpinBox*>()->setValue(qRound(100 * factor));
    }
    blocker.unblock();
    emit changed();
}

}  // namespace ridgeline
