#include "widgets/panels/VerdictCard.h"

#include <QPushButton>
#include <QRegularExpression>

#include "model/base/KernelName.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

VerdictCard::VerdictCard(CaptureState& state, Size size)
    : state_(state), text_(makeParagraph({})), links_(makeLayout<QHBoxLayout>(nullptr, {}, 18)) {
    setObjectName("verdict");
    text_->setObjectName("verdictText");
    links_->setAlignment(Qt::AlignLeft);
    if (size == Size::Headline) {
        text_->setFont(scaledFont(1.3, QFont::Medium));
        makeLayout<QVBoxLayout>(this, {16, 12, 16, 9}, 5, {text_, links_});
    } else {
        makeLayout<QHBoxLayout>(this, {12, 7, 12, 7}, 18, {{text_, 1}, links_});
    }
    hide();
}

void VerdictCard::addLink(const QString& text, const std::function<void()>& follow) {
    QPushButton* link = makeLink(text);
    connect(link, &QPushButton::clicked, this, follow);
    links_->addWidget(link);
}

void VerdictCard::setVerdict(const QString& text, const Subject& subject, const QString& name) {
    static const QRegularExpression kQuantity("(?<=\\d) (?=[mµn]?s\\b)");
    text_->setText(QString(text).replace(kQuantity, QChar(QChar::Nbsp)));
    setVisible(!text.isEmpty());
    clearLayout(links_);
    if (subject.type == Subject::Type::None) return;
    const QString brief = toQString(elideName(name.toStdString(), 40));
    QString show = name.isEmpty() ? tr("Inspect it")
                                  : (text.contains(name) ? tr("Inspect %1")
                                                         : tr("Inspect %1, which has the most to gain"))
                                        .arg(brief);
    if (subject.type == Subject::Type::Function) show = tr("Show the calls of %1").arg(brief);
    if (subject.type == Subject::Type::Step) show = tr("Show it among the steps");
    if (subject.type == Subject::Type::Delay) show = tr("Show the delay on the timeline");
    const bool isCollective =
        subject.type == Subject::Type::Op && state_.trace().ops[static_cast<OpId>(subject.id)].collective;
    addLink(show, [this, subject, isCollective] {
        if (subject.type == Subject::Type::Step) return state_.showIn("steps", subject);
        state_.showEvidence(subject, isCollective ? "collectives" : "roofline");
    });
    if (state_.canScale(subject))
        addLink(name.isEmpty()
                    ? tr("What if it were faster?")
                    : tr("What if %1 were faster?").arg(toQString(elideName(name.toStdString(), 28))),
                [this, subject] { state_.scale(subject); });
}

}  // namespace ridgeline
