#include "widgets/pages/SqlPage.h"

#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

#include "model/sql/Sql.h"
#include "widgets/common/Strings.h"
#include "widgets/common/Theme.h"

namespace ridgeline {

SqlPage::SqlPage(CaptureState& state) : Page(state), stack_(new QStackedWidget) {
    setObjectName("sql");
    editor_->setAccessibleName(tr("Statement"));
    editor_->setFont(codeFont());
    editor_->setFrameShape(QFrame::NoFrame);
    editor_->setTabChangesFocus(true);
    editor_->setPlainText(
        "SELECT op, count(*) AS runs, sum(self_ps) AS self_ps, percentile(duration_ps, 99) AS p99_ps\n"
        "FROM events WHERE op IS NOT NULL\nGROUP BY op ORDER BY 3 DESC");
    setFocusProxy(editor_);
    run_->setObjectName("runSql");
    stop_->setObjectName("stopSql");
    QPushButton* tables = makeLink(tr("Tables and columns"));
    stack_->addWidget(empty_);
    stack_->addWidget(makeCard(rows_));
    auto* header = makeLayout<QHBoxLayout>(nullptr, {}, 12, {{status_, 1}, tables, stop_, run_});
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(8);
    splitter->addWidget(makeBox<QVBoxLayout>(6, {{makeCard(editor_, 8), 1}, header}));
    splitter->addWidget(stack_);
    splitter->setSizes({4000, 6000});
    makeLayout<QVBoxLayout>(this, {12, 8, 12, 10}, 0, {splitter});
    explain({}, tr("Ctrl+Enter runs the statement on the selection, in totals. A double click on a row with "
                   "an id shows "
                   "that event on the timeline."));

    connect(run_, &QPushButton::clicked, this, &SqlPage::runStatement);
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
        new QShortcut(Qt::CTRL | key, this, this, &SqlPage::runStatement);
    connect(tables, &QPushButton::clicked, this, [this] {
        start([](Query query) {
            query.options = {};
            return sqlSchema(query);
        });
    });
    connect(stop_, &QPushButton::clicked, this, [this] {
        job_.cancel();
        last_ = {};
        explain(tr("Stopped"), {});
    });
    connect(&state, &CaptureState::selectionChanged, this, [this] {
        isStale_ = !isVisible();
        if (last_ && !isStale_) start(last_);
    });
    job_.onFailure = [this](const QString& message) {
        explain(tr("The statement could not be run"), message);
    };
}

void SqlPage::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(isStale_, false) && last_) start(last_);
}

void SqlPage::runStatement() {
    start([statement = editor_->toPlainText().toStdString()](Query query) {
        query.options = {.statement = statement};  // a statement gives the same here as anywhere: totals
        return sqlView().run(query);
    });
}

void SqlPage::explain(const QString& title, const QString& text) {
    empty_->setText(title, text);
    stack_->setCurrentWidget(empty_);
    status_->clear();
    stop_->hide();
    setNotes({});
}

void SqlPage::start(const std::function<Table(const Query&)>& work) {
    last_ = work;
    explain({}, tr("Working…"));
    stop_->show();
    state().analyze(job_, {}, last_, [this](Table answer) {
        explain(tr("No rows"), {});
        setNotes(answer.notes);
        if (answer.rows.empty()) return;
        status_->setText(tr("Rows: %1")
                             .arg(cellText(static_cast<std::int64_t>(answer.rows.size() + answer.omittedRows),
                                           Unit::Count)));
        stack_->setCurrentIndex(1);
        rows_->setTable(freedOffUiThread(std::make_shared<Table>(std::move(answer))));
    });
}

}  // namespace ridgeline
