#pragma once

#include <algorithm>
#include <optional>

#include "model/base/Decimal.h"
#include "model/ingest/Losses.h"
#include "model/ingest/json/Variant.h"

namespace ridgeline::json {

/// "TP00" of the pid "[TP00] 1234", as a file has it that several ranks' were merged into. Ids count per
/// label.
inline std::string_view rankLabelOf(std::string_view pid) {
    return pid.starts_with('[') ? pid.substr(1, std::min(pid.find(']'), pid.size()) - 1) : std::string_view();
}

/// The events that start within one stretch of a file. Variants and threads are numbered within the piece.
struct Piece {
    struct Event {
        WideTime time = 0;
        Picoseconds duration = 0;
        std::uint64_t offset = 0;
        std::uint64_t id =
            kNoId;  ///< a correlation or a sequence number; of a flow or an async event, the hash of its id
        std::uint64_t operatorId = kNoId;  ///< of a Python call, its caller's id
        double value = 0;                  ///< of a counter
        TypeId variant{};
        std::uint32_t thread = 0;
        char phase = 0;  ///< F for a flow's end that binds to the next event
    };
    struct Naming {
        std::uint32_t thread = 0;
        std::string what;  ///< "process_name", "process_labels", "thread_name"
        std::string name;
    };

    std::uint64_t start = 0;  ///< of its first event
    std::uint64_t end = 0;    ///< where the next piece's first event starts
    bool endsEvents = false;  ///< `end` is that of their list, or of the file
    bool isClosed = false;    ///< by the list's bracket
    std::optional<std::uint64_t> cutAt;

    std::vector<Event> events;
    Numbering<TypeId> variants;
    Numbering<std::uint32_t> threads;  ///< a pid, a line feed and a tid
    std::vector<Naming> namings;
    Losses losses;
    std::uint64_t repairs = 0;
    std::uint64_t unsupported = 0;
};

/// Reads pieces, one at a time.
class PieceReader {
public:
    /// The events that start in [from, until). With `isGuess`, `from` may lie within an event.
    Piece read(const File& file, std::uint64_t from, std::uint64_t until, bool isGuess);

private:
    std::string_view text() const { return std::string_view(buffer_).substr(0, size_); }
    /// False if there is no more, or too much for one event.
    bool readMore();
    /// Each returns where to go on.
    std::size_t readEvent(std::size_t at);
    std::size_t readDamaged(std::size_t at, std::size_t next);
    std::size_t skipHole(std::size_t at);
    void add(const RawEvent& raw, std::size_t at);
    void addCounters(const RawEvent& raw, Piece::Event event);
    void identify(const RawEvent& raw, Piece::Event& event);
    TypeId plainVariant(std::string_view name, std::string_view category);
    std::uint32_t threadOf(const RawEvent& raw);

    EventParser parser_;
    const File* file_ = nullptr;
    std::uint64_t base_ = 0;
    std::string buffer_;
    std::size_t size_ = 0;
    std::size_t zeros_ = 0;  ///< where the next run of them begins in the buffer, if one does
    std::size_t unended_ = 0;
    bool followsEvent_ = false;
    std::string key_;
    std::string process_;  ///< these three are of the last event
    std::string thread_;
    std::uint32_t threadNumber_ = 0;
    Piece piece_;
};

}  // namespace ridgeline::json
