#include "app/gui/StartPage.h"

#include <QPushButton>

#include <array>

#include "app/gui/Settings.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Icons.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Tabs.h"

namespace ridgeline {
namespace {

QFrame* startCard(const QString& title, QLayout* content) {
    QFrame* card = makeFrame("card");
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    makeLayout<QVBoxLayout>(card, {16, 14, 16, 14}, 8, {makeHeading(title), content})->addStretch();
    return card;
}

struct Recipe {
    const char* framework;
    const char* code;
};

constexpr std::array kRecipes{
    Recipe{"JAX",
           "with jax.profiler.trace(\"logs\"):\n"
           "    for _ in range(5):\n"
           "        state = train_step(state, batch)\n"
           "    jax.block_until_ready(state)"},
    Recipe{"TensorFlow",
           "with tf.profiler.experimental.Profile(\"logs\"):\n"
           "    for _ in range(5):\n"
           "        loss = train_step(batch)\n"
           "    loss.numpy()"},
    Recipe{"PyTorch",
           "from torch import profiler\n"
           "save = profiler.tensorboard_trace_handler(\"logs\")\n"
           "with profiler.profile(on_trace_ready=save,\n"
           "        schedule=profiler.schedule(\n"
           "            wait=1, warmup=1, active=3),\n"
           "        record_shapes=True, with_stack=True) as p:\n"
           "    for _ in range(5):\n"
           "        train_step(batch); p.step()"},
    Recipe{"Ascend", "msprof --output=logs \\\n    --application=\"python train.py\""}};

QLayout* captureRecipe() {
    auto* frameworks = new Tabs(StartPage::tr("How to capture"));
    QLabel* code = makeLabel();
    code->setFont(codeFont());
    code->setAlignment(Qt::AlignTop);
    code->setMinimumHeight(4 * code->fontMetrics().lineSpacing());
    code->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QObject::connect(frameworks, &QTabBar::currentChanged, code,
                     [code](int index) { code->setText(kRecipes.at(index).code); });
    for (const Recipe& recipe : kRecipes) frameworks->addTab(recipe.framework);
    QLabel* next = makeLabel(StartPage::tr("Then open the logs folder."), true);
    return makeLayout<QVBoxLayout>(nullptr, {}, 10, {frameworks, code, next});
}

}  // namespace

StartPage::StartPage() : dropZone_(makeFrame("dropZone")), recent_(makeLayout<QVBoxLayout>(nullptr, {}, 0)) {
    QLabel* tagline = makeLabel(tr("See where the time goes in a TPU, GPU or CPU profile."), true);
    auto* words = makeLayout<QVBoxLayout>(nullptr, {}, 0, {makeHeading(tr("Ridgeline"), 2), tagline});
    auto* logo = new IconLabel(themedIcon("ridgeline"), 56);
    auto* brand = makeLayout<QHBoxLayout>(nullptr, {}, 16, {logo, {words, 1}});
    fillDropZone();
    auto* cards = makeLayout<QHBoxLayout>(nullptr, {}, 14);
    cards->addWidget(startCard(tr("Recent"), recent_), 1);
    cards->addWidget(startCard(tr("How to capture"), captureRecipe()), 1);

    auto* column = new QWidget;
    column->setMaximumWidth(800);
    auto* layout = makeLayout<QVBoxLayout>(column, {}, 14);
    layout->addStretch(2);
    layout->addLayout(brand);
    layout->addSpacing(8);
    layout->addWidget(dropZone_);
    layout->addLayout(cards);
    layout->addStretch(3);
    makeLayout<QHBoxLayout>(this, {24, 16, 24, 16}, 0)->addWidget(column);
}

void StartPage::fillDropZone() {
    auto* buttons = makeLayout<QHBoxLayout>(nullptr, {0, 12, 0, 0}, 8);
    const auto addButton = [&](const QString& text, void (StartPage::*signal)()) {
        auto* button = new QPushButton(text);
        connect(button, &QPushButton::clicked, this, signal);
        button->setAutoDefault(true);
        buttons->addWidget(button);
        return button;
    };
    buttons->addStretch();
    QPushButton* open = addButton(tr("Open File…"), &StartPage::openFileRequested);
    open->setObjectName("primary");
    setFocusProxy(open);
    addButton(tr("Open Folder…"), &StartPage::openFolderRequested);
    addButton(tr("Try the Sample"), &StartPage::openSampleRequested)->setObjectName("sample");
    addButton(tr("Try a Comparison"), &StartPage::compareSamplesRequested)->setObjectName("sampleComparison");
    buttons->addStretch();

    auto* layout = makeLayout<QVBoxLayout>(dropZone_, {24, 36, 24, 36}, 6);
    const QWidgetList invitation{new IconLabel(themedIcon("file", &Theme::faint), 36),
                                 makeHeading(tr("Drop a capture here, or two to compare them"), 1.25),
                                 makeLabel(tr("From JAX, TensorFlow, PyTorch, Nsight, rocprof, Ascend or "
                                              "Perfetto: a file, a folder or an archive"),
                                           true)};
    for (QWidget* line : invitation) layout->addWidget(line, 0, Qt::AlignHCenter);
    layout->addLayout(buttons);
}

void StartPage::setDropActive(bool active) {
    setStyleFlag(dropZone_, "active", active);
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    constexpr qsizetype kListed = 6;
    clearLayout(recent_);
    const QStringList paths = settings::recentPaths().mid(0, kListed);
    if (paths.isEmpty()) recent_->addWidget(makeLabel(tr("Captures that you open are listed here."), true));
    for (const QString& path : paths) {
        auto* link = new QPushButton(withoutMnemonics(fontMetrics().elidedText(path, Qt::ElideLeft, 330)));
        link->setObjectName("link");
        link->setAutoDefault(true);  // lets Enter press it
        link->setToolTip(tooltipHtml(path));
        connect(link, &QPushButton::clicked, this, [this, path] { emit openPathRequested(path); });
        recent_->addWidget(link);
    }
}

}  // namespace ridgeline
