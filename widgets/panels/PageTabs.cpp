#include "widgets/panels/PageTabs.h"

#include <QScopedValueRollback>

#include "widgets/common/Controls.h"
#include "widgets/pages/Pages.h"
#include "widgets/panels/Places.h"

namespace ridgeline {

PageTabs::PageTabs(CaptureState& state, const QString& name)
    : state_(state),
      tabs_(new Tabs(name)),
      row_(makeLayout<QHBoxLayout>(makeFrame("tabRow"), {6, 0, 8, 0}, 2, {tabs_})) {
    makeLayout<QVBoxLayout>(this, {}, 0, {row_->parentWidget(), {pages_, 1}});
    // A page that is not shown must not keep the window wide or tall.
    pages_->setMinimumSize(1, 1);
    connect(tabs_, &QTabBar::currentChanged, this, [this](int index) {
        if (!isOurs_) emit chosen(views_.at(index));
    });
    connect(&state_, &CaptureState::lacksKnown, this, &PageTabs::updateDimming);
}

void PageTabs::setTabs(const QStringList& views) {
    if (views == views_) return;
    const QScopedValueRollback guard(isOurs_, true);
    views_ = views;
    while (tabs_->count() > 0) tabs_->removeTab(0);
    for (const QString& view : views_) tabs_->addTab(viewTitle(view));
    tabs_->updateGeometry();  // a hidden bar does not by itself
    updateDimming();
}

void PageTabs::updateDimming() {
    for (int index = 0; index < views_.size(); ++index) {
        const QString lack = state_.lackOf(views_[index]);
        tabs_->setDimmed(index, lack.isEmpty() && furtherLack ? furtherLack(views_[index]) : lack);
    }
}

void PageTabs::addPage(Page* page) {
    pages_->addWidget(page);
    emit pageAdded(page);
}

void PageTabs::showView(const QString& view) {
    const QScopedValueRollback guard(isOurs_, true);
    const QString tab = tabOf(view);
    auto* page = pages_->findChild<Page*>(tab, Qt::FindDirectChildrenOnly);
    if (page == nullptr) {
        page = makePage(state_, tab);
        addPage(page);
    }
    view_ = view;
    page->showView(view);
    tabs_->setCurrentIndex(static_cast<int>(views_.indexOf(tab)));
    pages_->setCurrentWidget(page);
    setFocusProxy(page);
}

}  // namespace ridgeline
