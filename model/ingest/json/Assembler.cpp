#include "model/ingest/json/Assembler.h"

#include "model/base/Gather.h"
#include "model/base/KernelName.h"
#include "model/base/Text.h"

namespace ridgeline::json {
namespace {

constexpr std::uint64_t kOffsetMask = (std::uint64_t{1} << kOffsetBits) - 1;

bool isFlow(char phase) {
    return phase == 's' || phase == 't' || phase == 'f' || phase == 'F';
}

/// A span with its duration, or an instant.
bool isWhole(char phase) {
    return phase == 'X' || phase == 'i' || phase == 'I' || phase == 'R';
}

}  // namespace

std::uint32_t Assembler::threadFor(std::string_view key) {
    const std::uint32_t thread = threadIds_.of(key);
    if (thread < result_.threads.size()) return thread;
    const std::string_view pid = key.substr(0, key.find('\n'));
    const std::size_t process = processIds_.of(pid);
    if (process == result_.processes.size()) result_.processes.push_back({std::string(pid)});
    result_.threads.push_back({.process = process, .id = std::string(key.substr(pid.size() + 1))});
    gathered_.emplace_back();
    return thread;
}

std::uint32_t Assembler::asyncThreadFor(std::uint32_t thread, TypeId variant) {
    const std::string_view category = result_.variants[variant].category;
    thread =
        threadFor(fmt::format("{}\n\n{}", result_.processes[result_.threads[thread].process].id, category));
    result_.threads[thread].isAsync = true;
    result_.threads[thread].name = category.empty() ? "Async" : fmt::format("Async: {}", category);
    return thread;
}

// The median, since the odd event has a time that is far off.
void Assembler::chooseOrigin(const Piece& piece) {
    std::vector<WideTime> times;
    for (const Piece::Event& event : piece.events) {
        if (event.time != 0) times.push_back(event.time);
    }
    hasOrigin_ = !piece.events.empty();
    if (times.empty()) return;
    const auto middle = times.begin() + (std::ssize(times) / 2);
    std::ranges::nth_element(times, middle);
    result_.origin = *middle;
}

bool Assembler::isUntimed(const Piece::Event& event) const {
    constexpr Picoseconds kHour = 3600 * kSecond;
    return event.time == 0 && result_.origin > kHour;
}

void Assembler::add(std::vector<Piece> pieces, std::uint64_t locationBase) {
    for (const Piece& piece : pieces) {
        if (!hasOrigin_) chooseOrigin(piece);
    }
    std::vector<Placement> placements(pieces.size());
    parallelFor(pieces.size(), [&](std::size_t index) { placements[index] = count(pieces[index]); });
    for (std::size_t index = 0; index < pieces.size(); ++index)
        enter(pieces[index], placements[index], locationBase);
    makeRoom(placements);
    parallelFor(pieces.size(), [&](std::size_t index) {
        fill(std::exchange(pieces[index], {}), std::move(placements[index]), locationBase);
    });
}

Assembler::Placement Assembler::count(const Piece& piece) const {
    Placement placement{.counts = std::vector<std::size_t>(piece.threads.texts().size())};
    for (std::uint32_t index = 0; index < piece.events.size(); ++index) {
        const Piece::Event& event = piece.events[index];
        const std::optional<Picoseconds> time =
            isUntimed(event) ? std::nullopt : timeSince(result_.origin, event.time);
        if (time && isWhole(event.phase)) {
            ++placement.counts[event.thread];
            placement.latest = std::max(placement.latest, *time + event.duration);
        } else if (time && isFlow(event.phase)) {
            ++placement.flowCount;
        } else {
            placement.others.push_back(index);
        }
    }
    return placement;
}

void Assembler::enter(const Piece& piece, Placement& placement, std::uint64_t locationBase) {
    std::vector<std::uint32_t>& threads = placement.threads;
    for (const std::string& key : piece.threads.texts()) threads.push_back(threadFor(key));
    IdVector<TypeId, TypeId>& variants = placement.variants;
    for (const std::string& encoded : piece.variants.texts()) variants.add(result_.variants.add(encoded));
    for (const Piece::Naming& naming : piece.namings) {
        Thread& thread = result_.threads[threads[naming.thread]];
        if (naming.what == "thread_name") thread.name = naming.name;
        if (naming.what == "process_name") result_.processes[thread.process].name = naming.name;
        if (naming.what == "process_labels") result_.processes[thread.process].labels = naming.name;
    }
    latest_ = std::max(latest_, placement.latest);
    for (const std::uint32_t index : placement.others) {
        const Piece::Event& event = piece.events[index];
        placeOther(event, threads[event.thread], variants[event.variant], locationBase | event.offset);
    }
    losses_.add(piece.losses);
    for (const Extent hole : piece.losses.holes())
        result_.holes.push_back({locationBase | hole.offset, hole.size});
    for (const std::uint64_t offset : piece.losses.offsets())
        result_.lostEvents.push_back(locationBase | offset);
    repairs_ += piece.repairs;
    unsupported_ += piece.unsupported;
}

void Assembler::makeRoom(std::span<Placement> placements) {
    absl::flat_hash_map<std::uint32_t, std::size_t> added;
    std::size_t flows = 0;
    for (Placement& placement : placements) {
        placement.firstFlow = flows_.size() + std::exchange(flows, flows + placement.flowCount);
        for (std::size_t own = 0; own < placement.threads.size(); ++own) {
            std::size_t& count = added[placement.threads[own]];
            placement.firsts.push_back(gathered_[placement.threads[own]].events.size() + count);
            count += placement.counts[own];
        }
    }
    std::vector<std::function<void()>> moves;
    const auto grow = [&](auto& column, std::size_t count) {
        if (column.size() + count <= column.capacity()) return column.resize(column.size() + count);
        moves.emplace_back([&column, count] { growBy(column, count); });
    };
    grow(flows_, flows);
    for (const auto& [thread, count] : added) {
        Thread& owner = result_.threads[thread];
        EventColumns& events = gathered_[thread].events;
        owner.eventsInFile += count;
        for (auto* column : {&events.starts, &events.durations}) grow(*column, count);
        for (auto* column : {&events.locations, &owner.ids, &owner.operatorIds}) grow(*column, count);
        grow(events.types, count);
    }
    parallelFor(moves.size(), [&](std::size_t index) { moves[index](); });
}

void Assembler::fill(const Piece& piece, Placement placement, std::uint64_t locationBase) {
    auto other = placement.others.begin();
    for (std::uint32_t index = 0; index < piece.events.size(); ++index) {
        if (other != placement.others.end() && *other == index) {
            ++other;
            continue;
        }
        const Piece::Event& event = piece.events[index];
        const auto time = static_cast<Picoseconds>(event.time - result_.origin);
        const std::uint32_t thread = placement.threads[event.thread];
        const TypeId variant = placement.variants[event.variant];
        if (isFlow(event.phase)) {
            flows_[placement.firstFlow++] = {event.id, time, thread, variant, kNoEvent, event.phase};
            continue;
        }
        const std::size_t at = placement.firsts[event.thread]++;
        EventColumns& events = gathered_[thread].events;
        events.starts[at] = time;
        events.durations[at] = event.duration;
        events.types[at] = variant;
        events.locations[at] = locationBase | event.offset;
        result_.threads[thread].ids[at] = event.id;
        result_.threads[thread].operatorIds[at] = event.operatorId;
    }
}

void Assembler::addEvent(std::uint32_t thread, const Boundary& start, Picoseconds duration) {
    gathered_[thread].events.add(start.time, duration, start.variant, start.location);
    Thread& owner = result_.threads[thread];
    owner.ids.push_back(start.id);
    owner.operatorIds.push_back(start.operatorId);
    ++owner.eventsInFile;
}

void Assembler::placeOther(const Piece::Event& event, std::uint32_t thread, TypeId variant,
                           std::uint64_t location) {
    const std::optional<Picoseconds> time = timeSince(result_.origin, event.time);
    if (isUntimed(event)) {
        if (event.phase != 'X') return;
        untimed_.add(event.offset, elideMiddle(shortKernelName(result_.variants[variant].name), 40));
        result_.threads[thread].untimed.emplace_back(variant, event.duration);
        result_.lostEvents.push_back(location);
        ++result_.threads[thread].eventsInFile;
        return;
    }
    if (!time) {
        if (isFlow(event.phase)) return;
        losses_.add(event.offset, lit("its ts is weeks from the others"));
        result_.lostEvents.push_back(location);
        return;
    }
    latest_ = std::max(latest_, *time + event.duration);
    const Boundary edge{
        *time, location, event.id, event.operatorId, variant, event.phase == 'B' || event.phase == 'b'};
    switch (event.phase) {
        case 'C':
            result_.processes[result_.threads[thread].process].counters[variant].push_back(
                {*time, event.value});
            break;
        case 'B':
        case 'E': gathered_[thread].edges.push_back(edge); break;
        case 'b':
        case 'e':
            thread = asyncThreadFor(thread, variant);
            gathered_[thread].edges.push_back(edge);
            break;
        default: addEvent(asyncThreadFor(thread, variant), edge, 0);
    }
}

void Assembler::pairEdges(std::uint32_t thread) {
    std::vector<Boundary> edges = std::move(gathered_[thread].edges);
    std::stable_sort(edges.begin(), edges.end(),
                     [](const Boundary& a, const Boundary& b) { return a.time < b.time; });
    const bool isAsync = result_.threads[thread].isAsync;
    std::map<std::uint64_t, std::vector<const Boundary*>> stacks;
    for (const Boundary& edge : edges) {
        std::vector<const Boundary*>& open = stacks[isAsync ? edge.id : 0];
        if (edge.begins) {
            open.push_back(&edge);
        } else if (open.empty()) {
            losses_.add(edge.location & kOffsetMask, lit("an end without a beginning"));
        } else {
            const std::string_view name = result_.variants[edge.variant].name;
            auto start = std::find_if(open.rbegin(), open.rend(), [&](const Boundary* each) {
                return result_.variants[each->variant].name == name;
            });
            if (start == open.rend() || (name.empty() && !isAsync)) start = open.rbegin();
            // Async events of one id need not nest. On a thread, those within it that were never closed end
            // with it.
            const auto first = std::next(start).base();
            const auto last = isAsync ? std::next(first) : open.end();
            std::for_each(first, last,
                          [&](const Boundary* each) { addEvent(thread, *each, edge.time - each->time); });
            open.erase(first, last);
        }
    }
    const std::size_t paired = gathered_[thread].events.size();
    for (const auto& [id, open] : stacks) {
        for (const Boundary* start : open) addEvent(thread, *start, latest_ - start->time);
    }
    unfinished_ += gathered_[thread].events.size() - paired;
}

// PyTorch lets a call whose return it missed last until the profiler stops.
void Assembler::endPythonCallsWithCallers(std::uint32_t thread) {
    const Thread& owner = result_.threads[thread];
    EventColumns& events = gathered_[thread].events;
    std::vector<std::pair<std::uint64_t, std::size_t>> calls;
    for (std::size_t event = 0; event < events.size(); ++event) {
        if (owner.ids[event] != kNoId && result_.variants[events.types[event]].category == kPythonCategory)
            calls.emplace_back(owner.ids[event], event);
    }
    std::ranges::sort(calls);  // callers have lower ids, and so are mended first
    for (const auto& [id, event] : calls) {
        const auto caller =
            std::ranges::lower_bound(calls, std::pair(owner.operatorIds[event], std::size_t{0}));
        if (caller == calls.end() || caller->first != owner.operatorIds[event]) continue;
        const Picoseconds room =
            events.starts[caller->second] + events.durations[caller->second] - events.starts[event];
        if (room >= 0 && events.durations[event] > room + kRounding) events.durations[event] = room;
    }
}

void Assembler::endFile(const std::string& name, std::vector<Note>& notes) {
    std::exchange(losses_, {}).noteEvents(name, notes);
    if (!untimed_.empty()) {
        notes.push_back(Note("untimed_events", msg("{0} has events with a time of 0, which the profiler "
                                                   "failed to time. They are counted, but not drawn: {1}.",
                                                   name, std::exchange(untimed_, {}).describe("byte"))));
    }
}

void Assembler::finish(const std::string& name, ProgressMeter& progress) {
    for (std::uint32_t thread = 0; thread < gathered_.size(); ++thread) pairEdges(thread);
    parallelFor(gathered_.size(), [&](std::size_t index) {
        progress.advance(0);
        endPythonCallsWithCallers(static_cast<std::uint32_t>(index));
        result_.threads[index].setEvents(std::move(gathered_[index].events));
    });
    result_.arrows = arrowsOf(std::move(flows_), result_.threads);
    endFile(name, result_.notes);
    if (unfinished_ > 0)
        result_.notes.push_back(
            Note("unfinished_events",
                 msg("{0} has events that begin but never end ({1}). They last until the capture does.", name,
                     unfinished_)));
    if (repairs_ > 0)
        result_.notes.push_back(Note(
            "repaired_names",
            msg("{0} has events with stray backslashes, quotes or bytes ({1} repaired).", name, repairs_)));
    if (unsupported_ > 0)
        result_.notes.push_back(Note(
            "unsupported_events",
            msg("{0} has samples, objects or memory dumps ({1}), which are not shown.", name, unsupported_)));
}

}  // namespace ridgeline::json
