#include "widgets/panels/HostPicker.h"

#include "model/views/Views.h"
#include "widgets/common/Controls.h"
#include "widgets/common/Strings.h"

namespace ridgeline {

HostPicker::HostPicker(CaptureState& state) : state_(state) {
    hosts_->setObjectName("hostsToOpen");
    hosts_->setAccessibleName(tr("Hosts"));
    hosts_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    hosts_->setUniformItemSizes(true);
    hosts_->setFrameShape(QFrame::NoFrame);
    open_->setObjectName("primary");
    open_->setText(tr("Open Their Events"));
    open_->setAutoDefault(true);
    open_->setEnabled(false);
    QLineEdit* filter = makeField("filter", tr("Filter hosts"));
    QLabel* advice =
        makeParagraph(tr("This run is open as summaries, which hold no events. The hosts that you choose "
                         "open in a window of their own, with every view."));
    makeLayout<QVBoxLayout>(this, {8, 8, 8, 0}, 10,
                            {makeHeading(tr("Whose timeline do you want to see?"), 1.3),
                             advice,
                             makeBox<QHBoxLayout>(10, {{filter, 1}, open_}),
                             {makeCard(hosts_), 1}});
    setFocusProxy(hosts_);
    connect(filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        for (int row = 0; row < hosts_->count(); ++row)
            hosts_->setRowHidden(row, !hosts_->item(row)->text().contains(text, Qt::CaseInsensitive));
    });
    connect(hosts_, &QListWidget::itemSelectionChanged, this,
            [this] { open_->setEnabled(!hosts_->selectedItems().empty()); });
    connect(hosts_, &QListWidget::itemActivated, this, &HostPicker::requestSelected);
    connect(open_, &QPushButton::clicked, this, &HostPicker::requestSelected);
}

void HostPicker::showEvent(QShowEvent* /*event*/) {
    if (hosts_->count() > 0) return;
    const auto ofAllHosts = [](Query query) {
        query.selection = {};
        return hostsTable(query);
    };
    state_.analyze(job_, {}, ofAllHosts, [this](const Table& hosts) { list(hosts); });
}

void HostPicker::list(const Table& hosts) {
    hosts_->clear();
    std::set<std::string_view> listed;
    const auto add = [&](std::string_view name, const QString& remark) {
        if (name.empty() || !listed.insert(name).second) return;
        auto* item =
            new QListWidgetItem(labelText(name) + (remark.isEmpty() ? "" : "  ·  " + remark), hosts_);
        item->setData(Qt::UserRole, toQString(name));
    };
    if (hosts.rows.size() > 1) {
        add(textIn(hosts.figure("slowest")), tr("the slowest"));
        add(textIn(hosts.figure("typical")), tr("typical"));
    }
    const int offered = std::max(1, hosts_->count());
    for (std::size_t row = 0; row < hosts.rows.size(); ++row)
        add(textIn(hosts.cell(row, "host")),
            isKnown(hosts.cell(row, "differs"))
                ? toQString(localCell(hosts, row, "differs")) + ' ' +
                      cellText(hosts.cell(row, "difference_ps"), Unit::TimeChange)
                : QString());
    for (const Host& host : state_.trace().hosts) add(host.name, {});
    for (int row = 0; row < std::min(offered, hosts_->count()); ++row) hosts_->item(row)->setSelected(true);
}

void HostPicker::requestSelected() {
    std::vector<std::string> names;
    for (const QListWidgetItem* item : hosts_->selectedItems())
        names.push_back(item->data(Qt::UserRole).toString().toStdString());
    if (!names.empty()) emit state_.eventsRequested(names);
}

}  // namespace ridgeline
