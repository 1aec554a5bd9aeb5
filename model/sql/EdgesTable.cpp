#include <algorithm>

#include "model/metrics/EventList.h"
#include "model/sql/Tables.h"

namespace ridgeline::sql {
namespace {

constexpr int kKindColumn = 2;

/// The launches, syncs and flows, in the order of one of their ends. Get it from Trace::derived.
template <EventRef Edge::* End>
struct EdgesBy {
    EdgesBy(const Trace& trace, const Task& task) {
        for (const Device& device : trace.devices) {
            for (const Edge& edge : device.launches) all.push_back(&edge);
            for (const Edge& edge : device.syncs) all.push_back(&edge);
        }
        for (const Edge& edge : trace.flows) all.push_back(&edge);
        task.throwIfCancelled();
        std::ranges::stable_sort(all, {}, End);
    }

    std::vector<const Edge*> all;
};

class EdgeCursor final : public Cursor {
public:
    EdgeCursor(const Query& query, const EventFilter& filter) : query_(query), filter_(filter) {}

    void start(std::span<const Constraint> constraints, std::optional<int> /*sortedBy*/) override {
        const bool isByFrom = !constraints.empty() && constraints.front().column == 0;
        rest_ =
            isByFrom ? query_.derived<EdgesBy<&Edge::from>>().all : query_.derived<EdgesBy<&Edge::to>>().all;
        if (!constraints.empty()) {
            const std::optional<EventRef> end = ids_.find(wholeOf(constraints.front().value));
            rest_ =
                end ? std::span(std::ranges::equal_range(rest_, *end, {}, isByFrom ? &Edge::from : &Edge::to))
                    : rest_.first(0);
        }
        skipUnselected();
    }

    void next() override {
        rest_ = rest_.subspan(1);
        skipUnselected();
    }

    std::optional<std::int64_t> row() const override {
        return rest_.empty() ? std::nullopt : std::optional(reinterpret_cast<std::intptr_t>(rest_.front()));
    }

    void give(int column, sqlite3_context* result) override {
        const Edge* edge = rest_.front();
        if (column != kKindColumn)
            return sqlite3_result_int64(result, ids_.idOf(column == 0 ? edge->from : edge->to));
        const std::vector<Edge>& flows = query_.trace.flows;
        const bool isFlow =
            std::greater_equal<>()(edge, flows.data()) && std::less<>()(edge, flows.data() + flows.size());
        const char* kind = query_.trace.lanes[edge->from.lane].role == LaneRole::Ops ? "sync" : "launch";
        giveText(result, isFlow ? "flow" : kind);
    }

private:
    void skipUnselected() {
        while (!rest_.empty() && !filter_.passes(rest_.front()->to)) rest_ = rest_.subspan(1);
    }

    const Query& query_;
    const EventFilter& filter_;
    const EventIds& ids_ = query_.derived<EventIds>();
    std::span<const Edge* const> rest_;
};

class EdgesTable final : public VirtualTable {
public:
    explicit EdgesTable(const Query& query) : query_(query), filter_(query) {}

    std::vector<Column> columns() const override {
        return {{"from_id", {}, Unit::Exact}, {"to_id", {}, Unit::Exact}, {"kind"}};
    }

    Plan plan(std::vector<Constraint>& constraints, std::optional<int> /*wantedOrder*/) const override {
        std::erase_if(constraints, [](const Constraint& each) {
            return each.op != SQLITE_INDEX_CONSTRAINT_EQ || each.column < 0 || each.column == kKindColumn;
        });
        if (!constraints.empty()) return {1};
        std::size_t count = query_.trace.flows.size();
        for (const Device& device : query_.trace.devices)
            count += device.launches.size() + device.syncs.size();
        return {static_cast<double>(count)};
    }

    std::unique_ptr<Cursor> open() override { return std::make_unique<EdgeCursor>(query_, filter_); }

private:
    const Query& query_;
    EventFilter filter_;
};

}  // namespace

std::unique_ptr<VirtualTable> makeEdgesTable(const Query& query) {
    return std::make_unique<EdgesTable>(query);
}

}  // namespace ridgeline::sql
