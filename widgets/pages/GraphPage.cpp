#include "widgets/pages/GraphPage.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QPushButton>

#include "model/base/Text.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

GraphPage::GraphPage(CaptureState& state, const View& analysis)
    : AnalysisPage(state, analysis, {.opId = state.focus().op()}) {
    text_->setObjectName("instructionText");
    back_->setObjectName("back");
    back_->setEnabled(false);
    moves_->setMinimumWidth(1);
    addControl(moves_);
    addControl(back_);
    QWidget* below = makeBox<QHBoxLayout>(10, {{makeCard(text_, 6), 1}, {makeCard(source_, 6), 1}});
    setContent(makeSplit(makeCard(chart_), below, 70));

    connect(chart_, &RowChart::clicked, this, [this](const Subject& subject) {
        if (subject.type != Subject::Type::Op) {
            walkTo(subject.name);
        } else if (subject != this->state().focus().subject) {
            this->state().setFocus({subject});
        } else {
            followFocus();
        }
    });
    connect(back_, &QToolButton::clicked, this, [this] {
        setOptions(trail_.back());
        trail_.pop_back();
        back_->setEnabled(!trail_.empty());
    });
    connect(&state, &CaptureState::focusChanged, this, &GraphPage::followFocus);
}

// Beside a view, the source has a tab of its own.
void GraphPage::resizeEvent(QResizeEvent* /*event*/) {
    source_->parentWidget()->setVisible(width() >= 640);
}

void GraphPage::followFocus() {
    if (!state().focus().op() || options().opId == state().focus().op()) return;
    trail_.push_back(options());
    setOptions({.opId = state().focus().op()});
}

void GraphPage::walkTo(std::string_view instruction) {
    trail_.push_back(options());
    setOptions({.op = std::string(instruction), .program = std::string(textIn(table()->figure("module")))});
}

/// For those that the picture has no room for.
void GraphPage::addNeighbourPicker(const QString& title, std::string_view key) {
    const std::vector<std::string_view> names = split(textIn(table()->figure(key)), '\n');
    const auto isDrawn = [this](std::string_view name) {
        return std::ranges::any_of(table()->rows,
                                   [name](const Row& row) { return textIn(row.cells.front()) == name; });
    };
    if (std::ranges::all_of(names, isDrawn)) return;
    auto* box = new QComboBox;
    box->setAccessibleName(title);
    box->setPlaceholderText(title);
    box->setMaxVisibleItems(20);
    box->setFixedWidth(box->fontMetrics().horizontalAdvance(title) + 44);
    for (const std::string_view name : names) box->addItem(toQString(name));
    box->view()->setMinimumWidth(260);
    connect(box, &QComboBox::textActivated, this,
            [this](const QString& name) { walkTo(name.toStdString()); });
    moves_->layout()->addWidget(box);
}

void GraphPage::showButtons() {
    addNeighbourPicker(tr("Operands"), "operands");
    addNeighbourPicker(tr("Users"), "users");
    const auto addMove = [this](const char* name, const QString& text, std::string_view target) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this,
                [this, instruction = std::string(target)] { walkTo(instruction); });
        moves_->layout()->addWidget(button);
    };
    const std::string_view opcode = textIn(table()->cell(0, "opcode"));
    const std::vector<std::string_view> roots = split(textIn(table()->cell(0, "inside")), ' ');
    for (std::size_t index = 0; index < std::min<std::size_t>(roots.size(), 4); ++index) {
        QString text = roots.size() > 1 ? tr("Open Part %1").arg(index + 1)
                                        : (opcode == "fusion" ? tr("Open Fusion") : tr("Open Body"));
        if (opcode == "while") text = index == 0 ? tr("Open Body") : tr("Open Condition");
        addMove("open", text, roots[index]);
    }
    if (isKnown(table()->figure("caller")))
        addMove("up", tr("Up to Caller"), textIn(table()->figure("caller")));
}

void GraphPage::present() {
    clearLayout(moves_->layout());
    back_->setEnabled(!trail_.empty());
    back_->setVisible(!table()->rows.empty());
    if (table()->rows.empty()) return;
    showButtons();
    const QString module = labelText(textIn(table()->figure("module")));
    const QString computation = labelText(textIn(table()->figure("computation")));
    setSubtitle(QStringList{module == computation ? module : module + " › " + computation, basis(),
                            tr("Click an instruction to walk there")}
                    .join("  ·  "));
    text_->setPlainText(toQString(textIn(table()->cell(0, "text"))).left(20000));
    source_->setSource(std::string(textIn(table()->cell(0, "source"))));
    layoutJob_.start(
        [graph = table()](const Task&) { return GraphLayout::of(*graph); },
        [this, graph = table()](GraphLayout layout) { chart_->setGraph(graph, std::move(layout)); });
}

}  // namespace ridgeline
