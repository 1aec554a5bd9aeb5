#include "model/ingest/json/TraceFile.h"

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/ingest/json/Assembler.h"
#include "model/ingest/json/EventText.h"
#include "model/platform/Damage.h"

namespace ridgeline::json {
namespace {

constexpr std::uint64_t kLongestOutline = 1 << 24;
constexpr std::string_view kEventsKey = "\"traceEvents\"";

/// Rounding lets a child end a little after its parent. One that goes on for longer, such as an annotation
/// that a Python call opened, takes the parent's place.
BulkVector<EventIndex> parentsIn(const Events& events) {
    BulkVector<EventIndex> parents(events.size());
    for (EventIndex event = 0; event < events.size(); ++event) {
        EventIndex parent = event - 1;
        while (parent != kNoEvent && (events.end(parent) <= events.start(event) ||
                                      events.end(parent) + kRounding < events.end(event)))
            parent = parents[parent];
        parents[event] = parent;
    }
    return parents;
}

/// Just inside the list of events, or at the first of a bare sequence.
std::uint64_t startOfEvents(const File& file, ProgressMeter& progress) {
    constexpr std::uint64_t kWindow = 1 << 20;
    for (std::uint64_t base = 0; base < file.size(); base += kWindow) {
        progress.advance(0);
        const std::string text = file.readUpTo(base, kWindow + 1024);
        const std::size_t first = base == 0 ? text.find_first_not_of(" \t\r\n\xef\xbb\xbf") : kNowhere;
        if (first != kNowhere && text[first] == '[' &&
            contains("{]", text.substr(skipSpace(text, first + 1), 1)))
            return first + 1;
        for (std::size_t at = text.find(kEventsKey); at != kNowhere; at = text.find(kEventsKey, at + 1)) {
            const std::size_t list = skipSpace(text, skipSpace(text, at + kEventsKey.size()) + 1);
            if (list < text.size() && text[list] == '[') return base + list + 1;
        }
        if (first != kNowhere && !findMember(text, "ph").empty()) return first;
    }
    throw FileError(file.path(),
                    lit("this JSON has no traceEvents list. If it ends early, copy the file again"));
}

/// How much of what follows the list of events is of the object around it.
std::size_t endOfOutline(std::string_view opening, const std::string& closing) {
    if (!contains(opening, "{")) return 0;
    const std::size_t end = endOfValue('{' + closing + ' ', 0);
    return std::min(end == kNowhere ? closing.find(kEventsKey) : end - 1, closing.size());
}

void noteWhatFollows(const File& file, std::uint64_t offset, std::string_view rest,
                     std::vector<Note>& notes) {
    const std::size_t first = skipSpace(rest, 0);
    const bool opensList =
        rest.substr(first).starts_with('[') && rest.substr(skipSpace(rest, first + 1)).starts_with('{');
    if (opensList || contains(rest, kEventsKey)) {
        notes.push_back(concatenatedNote(file, offset + first));
    } else if (contains(rest, "\"ph\"")) {
        notes.push_back(staleTailNote(file, offset));
    }
}

void readSlice(NumberedFile slice, std::uint64_t pieceSize, Assembler& assembler, TraceFile& result,
               ProgressMeter& progress) {
    const File& file = *slice.file;
    const std::string name = file.path().filename();
    std::uint64_t reached = startOfEvents(file, progress);
    const std::string opening = file.readUpTo(0, std::min(reached, kLongestOutline));
    result.outline += opening;
    bool isClosed = false;
    PerThread<PieceReader> readers;
    std::vector<Piece> pieces(8 * coreCount());
    // Each round is put together while the next is read.
    std::vector<Piece> done;
    const auto assemble = [&] { assembler.add(std::exchange(done, {}), slice.locationOf(0)); };
    std::optional<std::uint64_t> cutAt;
    for (bool isDone = false; !isDone;) {
        const std::uint64_t base = reached;
        const auto startOf = [&](std::size_t index) {
            return std::min(file.size(), base + (index * pieceSize));
        };
        parallelFor(pieces.size() + 1, [&](std::size_t turn) {
            if (turn == 0) return assemble();
            const std::size_t index = turn - 1;
            pieces[index] = readers.local().read(file, startOf(index), startOf(index + 1), index > 0);
            progress.advance(startOf(index + 1) - startOf(index));
        });
        for (std::size_t index = 0; index < pieces.size() && !isDone; ++index) {
            Piece& piece = pieces[index];
            // A piece began at a guess, which holds if the piece before ended there.
            if (index > 0 && piece.start != reached)
                piece = readers.local().read(file, reached, startOf(index + 1), false);
            reached = piece.end;
            isDone = piece.endsEvents;
            cutAt = piece.cutAt;
            isClosed = piece.isClosed;
            done.push_back(std::move(piece));
        }
    }
    assemble();
    const std::string closing = file.readUpTo(reached, kLongestOutline);
    const std::size_t own = isClosed ? endOfOutline(opening, closing) : 0;
    result.outline += closing.substr(0, own);
    noteWhatFollows(file, reached + own, std::string_view(closing).substr(own), result.notes);
    assembler.endFile(name, result.notes);
    // Only a bare array may be left open.
    const bool isUnclosed = !isClosed && contains(opening, "{");
    if (cutAt) {
        result.notes.push_back(
            Note("truncated", msg("{0} ends in the middle of an event, at byte {1}. The events before it are "
                                  "shown; any that were written later are missing.",
                                  name, *cutAt)));
    } else if (isUnclosed) {
        result.notes.push_back(Note("unclosed", msg("{0} ends after a whole event, but without closing their "
                                                    "list. Any that were written later are missing.",
                                                    name)));
    }
    result.isCut |= cutAt || isUnclosed;
    result.endLocation = slice.locationOf(file.size());
}

}  // namespace

void Thread::setEvents(EventColumns columns) {
    EventOrder order;
    events = Events(std::move(columns), &order);
    for (BulkVector<std::uint64_t>* column : {&ids, &operatorIds}) {
        if (!order.empty() && !column->empty()) *column = reordered(*column, order);
    }
    parents = parentsIn(events);
}

bool TraceFile::lostAnywhere() const {
    return findMember(outline, kLostAnywhere) == "true";
}

std::vector<Stretch> TraceFile::stretches() const {
    constexpr EventIndex kLongest = 1 << 15;
    std::vector<Stretch> all;
    for (std::uint32_t thread = 0; thread < threads.size(); ++thread) {
        const EventIndex size = threads[thread].events.size();
        for (EventIndex first = 0; first < size; first = all.back().last)
            all.push_back({thread, first, first + std::min(kLongest, size - first)});
    }
    return all;
}

std::optional<EventIndex> Thread::eventAt(Picoseconds time) const {
    EventIndex event = events.firstStartingAtOrAfter(time + 1) - 1;
    while (event != kNoEvent && events.end(event) < time) event = parents[event];
    return event == kNoEvent ? std::nullopt : std::optional(event);
}

std::string Thread::title() const {
    if (!trimmed(name).empty()) return std::string(trimmed(name));
    return id.empty() || parseInteger(id) ? std::string(trimmed("Thread " + id)) : id;
}

TraceFile readTraceFile(std::span<const NumberedFile> slices, ProgressMeter& progress,
                        std::uint64_t pieceSize) {
    TraceFile result;
    Assembler assembler(result);
    for (const NumberedFile slice : slices) readSlice(slice, pieceSize, assembler, result, progress);
    const std::filesystem::path& path = slices.front().file->path();
    assembler.finish(path.filename(), progress);
    if (std::ranges::all_of(result.threads, [](const Thread& thread) { return thread.eventsInFile == 0; }) &&
        std::ranges::all_of(result.processes,
                            [](const Process& process) { return process.counters.empty(); })) {
        if (result.notes.empty()) throw FileError(path, lit("the trace has no events"));
        throw FileError(path,
                        msg("the trace has no events that can be read. {0}", result.notes.front().text));
    }
    return result;
}

}  // namespace ridgeline::json
