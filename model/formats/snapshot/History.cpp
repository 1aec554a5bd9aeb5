#include "model/formats/snapshot/History.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "model/base/Text.h"

namespace ridgeline::snapshot {
namespace {

double bytesOf(const Object& number) {
    return static_cast<double>(std::max<std::int64_t>(0, number.number));
}

std::vector<Action> actionsIn(std::span<const Object* const> entries) {
    // skip_actions may have left out either kind of free.
    const bool completes = std::ranges::any_of(
        entries, [](const Object* entry) { return (*entry)["action"].text == "free_completed"; });
    std::vector<Action> actions;
    for (const Object* entry : entries) {
        const std::string_view name = (*entry)["action"].text;
        Action action{.address = (*entry)["addr"].number, .size = bytesOf((*entry)["size"]), .entry = entry};
        if (name.starts_with("segment_")) {
            action.type = Action::Type::Reserves;
            if (isWordIn(name, "segment_free segment_unmap")) action.size = -action.size;
        } else if (name == "oom") {
            action.type = Action::Type::RunsOut;
        } else if (isWordIn(name, completes ? "free_completed" : "free_requested free")) {
            action.type = Action::Type::Frees;
        } else if (name != "alloc") {
            continue;
        }
        actions.push_back(action);
    }
    return actions;
}

struct FinalState {
    FinalState(const Object& snapshot, std::size_t device, const Task& task) {
        for (const Object* segment :
             (snapshot.type == Object::Type::List ? snapshot : snapshot["segments"]).list()) {
            if (std::cmp_not_equal((*segment)["device"].number, device)) continue;
            task.throwIfCancelled();
            reserved += bytesOf((*segment)["total_size"]);
            auto address = static_cast<std::uint64_t>((*segment)["address"].number);
            for (const Object* block : (*segment)["blocks"].list()) {
                addBlock(*block, static_cast<std::int64_t>(address));
                address += static_cast<std::uint64_t>((*block)["size"].number);
            }
        }
    }

    void addBlock(const Object& block, std::int64_t address) {
        if (!block["state"].text.starts_with("active")) return;
        // Old files have a block's frames and size in its history.
        const Object& told = block["history"].list().empty() ? block : *block["history"].list().front();
        const Object* size = &block["size"];
        for (const Object* each : {&told["real_size"], &block["requested_size"]})
            size = each->type == Object::Type::Number ? each : size;
        blocks.push_back(
            {.address = block["address"].type == Object::Type::Number ? block["address"].number : address,
             .size = bytesOf(*size),
             .entry = &told});
        allocated += blocks.back().size;
    }

    std::vector<Action> blocks;
    double allocated = 0;
    double reserved = 0;
};

/// Those that the history frees without allocating them, or never mentions.
std::vector<Action> olderBlocks(std::span<const Action> actions, const FinalState& last) {
    std::vector<Action> older;
    std::set<std::int64_t> seen;
    for (const Action& action : actions) {
        if (action.type <= Action::Type::Frees && seen.insert(action.address).second &&
            action.type == Action::Type::Frees)
            older.push_back(action);
    }
    std::ranges::copy_if(last.blocks, std::back_inserter(older),
                         [&](const Action& block) { return !seen.contains(block.address); });
    return older;
}

}  // namespace

History::History(const Object& snapshot, std::size_t device, const Task& task) {
    const std::span<const Object* const> traces = snapshot["device_traces"].list();
    std::vector<Action> recorded =
        actionsIn(device < traces.size() ? traces[device]->list() : std::span<const Object* const>());
    const FinalState last(snapshot, device, task);
    double allocated = last.allocated;
    double reserved = last.reserved;
    for (Action& action : recorded | std::views::reverse) {
        lacksFrees |= allocated < 0;
        std::tie(action.allocated, action.reserved) = std::pair(std::max(0.0, allocated), reserved);
        if (action.type == Action::Type::Allocates) allocated -= action.size;
        if (action.type == Action::Type::Frees) allocated += action.size;
        if (action.type == Action::Type::Reserves) reserved -= action.size;
    }
    lacksFrees |= allocated < 0;
    actions = olderBlocks(recorded, last);
    for (Action& block : actions | std::views::reverse) {
        block = {Action::Type::Allocates,  block.address, block.size, block.entry, true,
                 std::max(0.0, allocated), reserved};
        allocated -= block.size;
    }
    actions.insert(actions.end(), recorded.begin(), recorded.end());
}

}  // namespace ridgeline::snapshot
