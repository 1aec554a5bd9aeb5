#include "model/formats/xspace/Programs.h"

#include "model/base/Text.h"
#include "model/formats/xspace/Record.h"

namespace ridgeline::xspace {
namespace {

std::pair<std::string_view, std::optional<std::int64_t>> splitProgramName(std::string_view text) {
    const std::size_t open = text.rfind('(');
    if (open == std::string_view::npos || !text.ends_with(')')) return {text, std::nullopt};
    const auto id = parseInteger(text.substr(open + 1, text.size() - open - 2));
    return {id ? text.substr(0, open) : text, id};
}

}  // namespace

Programs::Entry& Programs::add(std::uint64_t id, std::string_view name, std::size_t fingerprint) {
    auto [entry, last] = byId_.equal_range(id);
    while (entry != last && (entry->second.name != name || entry->second.fingerprint != fingerprint)) ++entry;
    if (entry == last) entry = byId_.insert({id, {std::string(name), std::nullopt, fingerprint}});
    entry->second.hosts.insert(host_);
    return entry->second;
}

void Programs::addEmbedded(const Plane& plane) {
    // In a steady order, which the hash table does not have.
    const auto keys = std::views::keys(plane.eventMetadata);
    for (const std::uint64_t key : std::set(keys.begin(), keys.end())) {
        const Record record(plane, Prototype{key});
        std::string_view bytes = record.stats().text("Hlo Proto");
        if (bytes.empty()) bytes = record.stats().text("HLO Proto");
        if (bytes.empty()) continue;
        const auto [name, idInName] = splitProgramName(record.name());
        const std::int64_t id =
            record.stats().integer("program_id").value_or(idInName.value_or(static_cast<std::int64_t>(key)));
        Entry& entry = add(static_cast<std::uint64_t>(id), name, std::hash<std::string_view>()(bytes));
        if (!entry.embedded) {
            entry.embedded = details_.addProgram(*plane.file, record.extentOf(bytes));
            trace_.programs.add(
                {trace_.strings.intern(name), static_cast<std::uint64_t>(id), hlo::mayLoop(bytes)});
        }
        details_.addCopy(*entry.embedded, *plane.file, record.extentOf(bytes));
    }
}

void Programs::addName(std::string_view nameWithId) {
    const auto [name, id] = splitProgramName(nameWithId);
    if (id && !byId_.contains(static_cast<std::uint64_t>(*id))) add(static_cast<std::uint64_t>(*id), name, 0);
}

const Programs::Entry* Programs::find(std::optional<std::uint64_t> id, std::string_view name) const {
    if (!id && name.empty()) return nullptr;
    std::vector<const Entry*> matches;
    auto [entry, last] = id ? byId_.equal_range(*id) : std::pair(byId_.begin(), byId_.end());
    for (; entry != last; ++entry) {
        if (name.empty() || entry->second.name == name) matches.push_back(&entry->second);
    }
    if (matches.size() > 1)
        std::erase_if(matches, [this](const Entry* match) { return !match->hosts.contains(host_); });
    return matches.size() == 1 ? matches.front() : nullptr;
}

const hlo::Module* Programs::decoded(const Entry* entry) const {
    return entry != nullptr && entry->embedded ? details_.program(*entry->embedded) : nullptr;
}

}  // namespace ridgeline::xspace
