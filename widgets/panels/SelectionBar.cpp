#include "widgets/panels/SelectionBar.h"

#include <QButtonGroup>
#include <QListView>

#include <set>

#include "model/base/Text.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

SelectionBar::SelectionBar(CaptureState& state)
    : state_(state), pickers_(makeLayout<QHBoxLayout>(nullptr, {}, 6)) {
    makeLayout<QHBoxLayout>(this, {}, 8, {pickers_})->addStretch();
    addPicker("devicePicker", tr("Devices"), deviceChoices());
    addPicker("stagePicker", tr("Stage"), stageChoices());
    addPicker("stepPicker", tr("Step"), stepChoices());
    addPicker("phasePicker", tr("Phase"), phaseChoices());
    addBasisSwitch();
}

void SelectionBar::addBasisSwitch() {
    auto* both = makeLayout<QHBoxLayout>(nullptr, {}, 1);
    auto* group = new QButtonGroup(this);
    for (const bool isPerStep : {true, false}) {
        QToolButton* button = makeToolButton(
            {}, isPerStep ? tr("Times and counts are means per whole step and device")
                          : tr("Times and counts are totals over all selected time and devices"));
        button->setObjectName("basis");
        button->setText(isPerStep ? tr("Per step") : tr("Total"));
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        button->setCheckable(true);
        button->setChecked(isPerStep == state_.isPerStep());
        group->addButton(button);
        both->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, isPerStep] { state_.setPerStep(isPerStep); });
        connect(&state_, &CaptureState::selectionChanged, button, [this, button, isPerStep] {
            if (isPerStep == state_.isPerStep()) button->setChecked(true);
        });
    }
    pickers_->addLayout(both);
}

// A picker shows the choice that would leave the selection as it is.
void SelectionBar::addPicker(const char* name, const QString& accessibleName,
                             const std::vector<Choice>& choices) {
    // "All" and the only one are the same; but a capture has time outside its only step.
    if (choices.size() < (std::string_view(name) == "stepPicker" ? 2 : 3)) return;
    auto* picker = new QComboBox;
    picker->setObjectName(name);
    picker->setAccessibleName(accessibleName);
    picker->setMaximumWidth(170);
    picker->setMinimumWidth(70);
    picker->setMaxVisibleItems(20);
    picker->setFocusPolicy(Qt::TabFocus);
    // Measuring each of hundreds of choices would hold up the window.
    constexpr std::size_t kMostMeasured = 40;
    if (choices.size() > kMostMeasured) {
        const auto longest =
            std::ranges::max_element(choices, {}, [](const Choice& choice) { return choice.label.size(); });
        picker->setMinimumContentsLength(static_cast<int>(longest->label.size()));
        picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        picker->setIconSize({0, 0});
        if (auto* list = qobject_cast<QListView*>(picker->view())) list->setUniformItemSizes(true);
    }
    QStringList labels;
    for (const Choice& choice : choices) labels << choice.label;
    picker->addItems(labels);
    if (std::string_view(name) == "stepPicker") picker->setPlaceholderText(tr("Range"));
    pickers_->addWidget(picker);
    connect(picker, &QComboBox::activated, this,
            [this, choices](int index) { state_.editSelection(choices[index].apply); });
    connect(&state_, &CaptureState::selectionChanged, picker, [this, picker, choices] {
        const auto current = std::ranges::find_if(choices, [this](const Choice& choice) {
            Selection changed = state_.selection();
            choice.apply(changed);
            return changed == state_.selection();
        });
        const int otherwise = picker->placeholderText().isEmpty() || !state_.selection().range ? 0 : -1;
        picker->setCurrentIndex(current == choices.end() ? otherwise
                                                         : static_cast<int>(current - choices.begin()));
    });
}

std::vector<SelectionBar::Choice> SelectionBar::deviceChoices() const {
    const Trace& trace = state_.trace();
    const auto only = [](const std::vector<std::string>& hosts,
                         const std::vector<std::string>& devices) -> Edit {
        return [hosts, devices](Selection& selection) {
            selection.hosts = hosts;
            selection.devices = devices;
        };
    };
    std::vector<Choice> choices{{tr("All devices"), only({}, {})}};
    std::vector<HostId> all;
    std::ranges::copy(trace.hosts.ids(), std::back_inserter(all));
    std::ranges::stable_sort(all, naturalLess, [&](HostId host) { return trace.hosts[host].name; });
    const auto devices = trace.devicesByHost();
    for (const HostId host : all) {
        std::vector<std::string> hosts;
        if (trace.hosts.size() > 1) {
            hosts.emplace_back(trace.hosts[host].name);
            choices.push_back({labelText(trace.hosts[host].name), only(hosts, {})});
        }
        for (const DeviceId id : devices[host]) {
            const Device& device = trace.devices[id];
            if (device.window && !trace.summaries)
                choices.push_back(
                    {labelText(trace.deviceLabel(id)), only(hosts, {std::string(device.name)})});
        }
    }
    return choices;
}

std::vector<SelectionBar::Choice> SelectionBar::stageChoices() const {
    std::vector<Choice> choices{{tr("All stages"), [](Selection& selection) { selection.stage.reset(); }}};
    for (const ServingStage stage : stagesIn(state_.trace()))
        choices.push_back(
            {stageLabel(stage), [stage](Selection& selection) { selectStage(selection, stage); }});
    return choices;
}

QString SelectionBar::stageLabel(ServingStage stage) {
    return QStringList{tr("Prefill"), tr("Decode"), tr("Mixed")}.at(static_cast<int>(stage));
}

void SelectionBar::selectStage(Selection& selection, ServingStage stage) {
    if (std::exchange(selection.stage, stage) != stage) selection.steps.clear();
}

std::vector<SelectionBar::Choice> SelectionBar::stepChoices() const {
    std::set<std::int64_t> numbers;
    for (const Device& device : state_.trace().devices) {
        for (const Step& step : device.steps) numbers.insert(step.number);
    }
    // A list of thousands is slow to build and of no use; those are chosen in the Steps view, and show as a
    // chip.
    constexpr std::size_t kMostSteps = 500;
    if (numbers.size() > kMostSteps) return {};
    std::vector<Choice> choices{{tr("All steps"), [](Selection& selection) {
                                     selection.steps.clear();
                                     selection.range.reset();
                                 }}};
    for (const std::int64_t number : numbers) {
        choices.push_back({tr("Step %1").arg(number), [number](Selection& selection) {
                               // It may be of another stage.
                               if (std::exchange(selection.steps, {number}) != std::vector{number})
                                   selection.stage.reset();
                               selection.range.reset();
                           }});
    }
    return choices;
}

std::vector<SelectionBar::Choice> SelectionBar::phaseChoices() const {
    const QStringList labels{tr("Forward"), tr("Backward"), tr("Remat")};
    std::vector<Choice> choices{
        {tr("All phases"), [](Selection& selection) { selection.ops.phase.reset(); }}};
    for (const Phase phase : kPhases) {
        if (std::ranges::none_of(state_.trace().ops, [phase](const Op& op) { return op.phase == phase; }))
            continue;
        choices.push_back({labels[static_cast<int>(phase)],
                           [phase](Selection& selection) { selection.ops.phase = phase; }});
    }
    return choices;
}

}  // namespace ridgeline
