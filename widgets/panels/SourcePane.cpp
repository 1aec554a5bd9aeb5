#include "widgets/panels/SourcePane.h"

#include <QFileDialog>
#include <QPushButton>
#include <QTextBlock>

#include "model/platform/SourceFiles.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

QPlainTextEdit* makeCodeView(const QString& name) {
    auto* view = new QPlainTextEdit;
    view->setAccessibleName(name);
    view->setReadOnly(true);
    view->setFrameShape(QFrame::NoFrame);
    view->setFont(codeFont());
    return view;
}

SourcePane::SourcePane(CaptureState& state)
    : state_(state), title_(makeElidedHeading(1, Qt::ElideLeft)), code_(makeCodeView(tr("Source"))) {
    code_->setObjectName("sourceCode");
    auto* choose = new QPushButton(tr("Source folder…"));
    choose->setObjectName("link");
    setFocusProxy(code_);
    auto* header = makeLayout<QHBoxLayout>(nullptr, {4, 0, 0, 0}, 8, {{title_, 1}, choose});
    makeLayout<QVBoxLayout>(this, {}, 2, {header, code_});
    connect(choose, &QPushButton::clicked, this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("The folder with the job's source"),
                                                                 state_.sourceFolder());
        if (!folder.isEmpty()) state_.setSourceFolder(folder);
    });
    connect(&state_, &CaptureState::sourceFolderChanged, this, &SourcePane::refresh);
    job_.onFailure = [this](const QString& message) { explain(message); };
}

void SourcePane::setSource(std::string source) {
    source_ = std::move(source);
    refresh();
}

void SourcePane::explain(const QString& text) {
    code_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    code_->clear();
    code_->setFont(font());
    code_->setPlaceholderText(text);
}

void SourcePane::refresh() {
    constexpr std::int64_t kContext = 200;
    job_.cancel();
    title_->setText(source_.empty() ? tr("Source") : labelText(source_));
    if (source_.empty()) {
        explain(tr("No source line is known for this."));
    } else if (state_.sourceFolder().isEmpty()) {
        explain(tr("Choose the folder with the job's source to see this line."));
    } else {
        job_.start([folder = toPath(state_.sourceFolder()),
                    source = source_](const Task&) { return readSourceAround(folder, source, kContext); },
                   [this](const SourceExcerpt& excerpt) { present(excerpt); });
    }
}

void SourcePane::present(const SourceExcerpt& excerpt) {
    QStringList lines;
    for (const std::string& line : excerpt.lines)
        lines << QString::number(excerpt.firstLine + lines.size()).rightJustified(4) + "  " +
                     toQString(line).left(400);
    code_->setFont(codeFont());
    code_->setLineWrapMode(QPlainTextEdit::NoWrap);
    code_->setPlainText(lines.join('\n'));
    QTextEdit::ExtraSelection marked{
        QTextCursor(code_->document()->findBlockByNumber(static_cast<int>(excerpt.line - excerpt.firstLine))),
        {}};
    marked.format.setBackground(theme().selection);
    marked.format.setProperty(QTextFormat::FullWidthSelection, true);
    code_->setExtraSelections({marked});
    code_->setTextCursor(marked.cursor);
    code_->centerCursor();
}

}  // namespace ridgeline
