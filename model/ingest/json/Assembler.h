#pragma once

#include "model/ingest/json/Flows.h"

namespace ridgeline::json {

/// Joins pieces, in the order of the file, into threads; then pairs beginnings with ends, and flows with
/// events.
class Assembler {
public:
    explicit Assembler(TraceFile& result) : result_(result) {}

    void add(std::vector<Piece> pieces, std::uint64_t locationBase);
    /// Reports what was lost since the last call.
    void endFile(const std::string& name, std::vector<Note>& notes);
    void finish(const std::string& name, ProgressMeter& progress);

private:
    /// Half of an event.
    struct Boundary {
        Picoseconds time = 0;
        std::uint64_t location = 0;
        std::uint64_t id = kNoId;
        std::uint64_t operatorId = kNoId;
        TypeId variant{};
        bool begins = false;
    };
    struct Gathered {
        EventColumns events;
        std::vector<Boundary> edges;
    };
    /// Where a piece's events go. Whole events and flow points are nearly all, and get room to be copied
    /// into.
    struct Placement {
        std::vector<std::uint32_t> others;  ///< the events that are neither
        std::vector<std::size_t> counts;    ///< of whole events, by the piece's thread
        std::size_t flowCount = 0;
        Picoseconds latest = std::numeric_limits<Picoseconds>::min();

        std::vector<std::uint32_t> threads;
        IdVector<TypeId, TypeId> variants;
        std::vector<std::size_t> firsts;  ///< in each thread's columns
        std::size_t firstFlow = 0;
    };

    std::uint32_t threadFor(std::string_view key);
    std::uint32_t asyncThreadFor(std::uint32_t thread, TypeId variant);
    void chooseOrigin(const Piece& piece);
    bool isUntimed(const Piece::Event& event) const;
    Placement count(const Piece& piece) const;
    void enter(const Piece& piece, Placement& placement, std::uint64_t locationBase);
    void makeRoom(std::span<Placement> placements);
    void fill(const Piece& piece, Placement placement, std::uint64_t locationBase);
    void placeOther(const Piece::Event& event, std::uint32_t thread, TypeId variant, std::uint64_t location);
    void addEvent(std::uint32_t thread, const Boundary& start, Picoseconds duration);
    void pairEdges(std::uint32_t thread);
    void endPythonCallsWithCallers(std::uint32_t thread);

    TraceFile& result_;
    bool hasOrigin_ = false;
    Picoseconds latest_ = std::numeric_limits<Picoseconds>::min();
    Numbering<std::uint32_t> threadIds_;
    Numbering<std::size_t> processIds_;
    std::vector<Gathered> gathered_;
    BulkVector<FlowPoint> flows_;
    Losses losses_;
    Losses untimed_;
    std::uint64_t repairs_ = 0;
    std::uint64_t unsupported_ = 0;
    std::uint64_t unfinished_ = 0;
};

}  // namespace ridgeline::json
