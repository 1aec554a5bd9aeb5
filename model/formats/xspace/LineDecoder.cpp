#include "model/formats/xspace/LineDecoder.h"

#include <algorithm>
#include <condition_variable>
#include <limits>
#include <shared_mutex>

#include "model/base/Error.h"
#include "model/formats/xspace/EventChain.h"

namespace ridgeline::xspace {
namespace {

constexpr std::size_t kSampleSize = 1 << 12;

std::string findLineName(const Plane& plane, Extent line) {
    try {
        for (FieldStream field(*plane.file, line, kSampleSize); field.next();) {
            if (field.isBytes(2)) return std::string(field.bytes());
        }
    } catch (const WireError&) {  // NOLINT(bugprone-empty-catch): decoding will come upon it too
    }
    return {};
}

/// Moves what is kept by event to where sorting put the events.
void followOrder(DecodedLine& line, const EventOrder& order) {
    if (order.empty()) return;
    line.tags = reordered(line.tags, order);
    if (!line.deviceClockExtras.empty()) {
        BulkVector<EventIndex> places(order.size());
        for (EventIndex place = 0; place < order.size(); ++place) places[order[place]] = place;
        for (auto& [event, extra] : line.deviceClockExtras) event = places[event];
        std::ranges::sort(line.deviceClockExtras);
    }
    if (line.links.empty()) return;
    // The links of one event lie together.
    BulkVector<EventIndex> firstLinks(order.size() + 1, 0);
    for (const Link& link : line.links) ++firstLinks[link.event + 1];
    for (std::size_t event = 0; event < order.size(); ++event) firstLinks[event + 1] += firstLinks[event];
    Links sorted;
    sorted.reserve(line.links.size());
    for (EventIndex place = 0; place < order.size(); ++place) {
        for (EventIndex link = firstLinks[order[place]]; link < firstLinks[order[place] + 1]; ++link)
            sorted.emplace_back(line.links[link]).event = place;
    }
    line.links = std::move(sorted);
}

void readHeader(const File& file, const std::vector<Extent>& fields, DecodedLine& line) {
    for (std::size_t next = 0; next < fields.size();) {
        Extent together = fields[next++];
        for (; next < fields.size() && fields[next].offset == together.end(); ++next)
            together.size += fields[next].size;
        for (FieldStream field(file, together); field.next();) {
            if (field.isVarint(1)) line.id = field.varint();
            if (field.isBytes(2)) line.name = field.bytes();
            if (field.isVarint(3)) line.timestampNs = static_cast<std::int64_t>(field.varint());
            if (field.isBytes(11)) line.displayName = field.bytes();
        }
    }
}

DecodedLine decodeInOnePiece(const Plane& plane, Extent extent, const LineMode& mode, PieceDecoder& decoder) {
    decoder.begin(plane, extent, mode);
    decoder.decode(extent.offset, extent.end(), extent.size);
    const Piece& piece = decoder.piece();
    DecodedLine line{static_cast<const LineExtras&>(piece)};
    readHeader(*plane.file, piece.headerFields, line);
    line.prototypes = decoder.variants().prototypes();
    EventOrder order;
    line.events = Events::copyOf(piece.events, &order);
    followOrder(line, order);
    return line;
}

/// Decodes a line in pieces, on several threads, and joins them in order.
///
/// Nothing in the file says where an event begins, so a piece starts at a guess. It is joined only if the
/// piece before ended just there, and is otherwise decoded again: a wrong guess costs time, never
/// correctness.
class LineAssembler {
public:
    LineAssembler(const Plane& plane, Extent extent, const LineMode& mode, DecodeOptions options,
                  ProgressMeter& progress)
        : plane_(plane),
          extent_(extent),
          mode_(mode),
          options_(options),
          progress_(progress),
          pieces_((extent.size + options.pieceSize - 1) / options.pieceSize),
          expectedEvents_(estimateEventCount(*plane.file, extent)),
          reached_(extent.offset) {
        variants_.reset(plane.eventMetadata.size());
    }

    DecodedLine assemble(PerThread<PieceDecoder>& decoders) && {
        PerThread<Worker> workers;
        const auto add = [&](std::uint64_t piece) {
            try {
                addPiece(piece, workers.local(std::ref(decoders)));
            } catch (...) {
                pass(kAbandoned);
                throw;
            }
        };
        if (options_.isShared) {
            parallelFor(pieces_, add);  // which deals them out in order, so each one's turn comes
        } else {
            for (std::uint64_t piece = 0; piece < pieces_; ++piece) add(piece);
        }
        for (auto* column : {&events_.starts, &events_.durations}) releaseSpare(*column);
        for (auto* column : {&events_.locations, &line_.tags}) releaseSpare(*column);
        releaseSpare(events_.types);
        releaseSpare(line_.links);
        line_.prototypes = variants_.prototypes();
        EventOrder order;
        line_.events = Events(std::move(events_), &order);
        followOrder(line_, order);
        return std::move(line_);
    }

private:
    struct Worker {
        explicit Worker(PerThread<PieceDecoder>& decoders) : decoder(decoders.local()) {}

        PieceDecoder& decoder;
        bool hasBegun = false;
        VariantTypes joinedVariants;
    };
    /// Where a piece goes in the line.
    struct Slot {
        Picoseconds* starts;
        Picoseconds* durations;
        TypeId* types;
        std::uint64_t* locations;
        std::uint64_t* tags;
        Link* links;
        EventIndex firstEvent;
    };
    static constexpr std::uint64_t kAbandoned = std::numeric_limits<std::uint64_t>::max();

    /// Where a piece is thought to start. The piece before it stops at the first field from there on.
    std::uint64_t boundary(std::uint64_t piece) const {
        if (piece == 0 || piece == pieces_) return piece == 0 ? extent_.offset : extent_.end();
        const std::uint64_t from = extent_.offset + (piece * options_.pieceSize);
        if (!options_.isShared) return from;
        return from + guessEvents(*plane_.file, from, extent_.end()).value_or(EventChain()).end;
    }

    void addPiece(std::uint64_t piece, Worker& worker) {
        auto& [decoder, hasBegun, joinedVariants] = worker;
        if (!std::exchange(hasBegun, true)) decoder.begin(plane_, extent_, mode_);
        const std::uint64_t from = options_.isShared ? boundary(piece) : reached_;
        const std::uint64_t until = boundary(piece + 1);
        // After a wrong guess, any bytes may pass for the length of an event.
        const bool isWhole =
            decoder.decode(from, until, options_.isShared ? options_.pieceSize : extent_.size);
        if (!awaitTurn(piece)) return;
        if (from != reached_ || !isWhole) {
            decoder.begin(plane_, extent_, mode_);  // forgets variants that never were
            joinedVariants = {};
            decoder.decode(reached_, until, extent_.size);
        }
        join(decoder, joinedVariants);
        const Slot slot = makeSlot(decoder.piece());
        const std::shared_lock filling(storage_);
        pass(piece + 1);
        fill(slot, decoder.piece(), joinedVariants);
        progress_.advance(std::min(options_.pieceSize, extent_.size - (piece * options_.pieceSize)));
    }

    bool awaitTurn(std::uint64_t piece) {
        std::unique_lock lock(mutex_);
        turnPassed_.wait(lock, [&] { return turn_ >= piece; });
        return turn_ == piece;
    }

    void pass(std::uint64_t turn) {
        const std::scoped_lock lock(mutex_);
        turn_ = std::max(turn_, turn);
        turnPassed_.notify_all();
    }

    void join(PieceDecoder& decoder, VariantTypes& joinedVariants) {
        // A decoder's pieces are joined in order, so its variants arrive in the order of their first events.
        const Variants& met = decoder.variants();
        while (joinedVariants.size() < met.prototypes().size()) {
            const auto variant = static_cast<TypeId>(joinedVariants.size());
            joinedVariants.add(variants_.of(met.prototypes()[variant], met.identityOf(variant)));
        }
        const Piece& piece = decoder.piece();
        for (const DecodedLine::Total& total : piece.totals)
            line_.totals.emplace_back(total).variant = joinedVariants[total.variant];
        for (const Counter::Sample sample : piece.clockSpeed) {
            if (line_.clockSpeed.empty() || line_.clockSpeed.back().value != sample.value)
                line_.clockSpeed.push_back(sample);
        }
        line_.eventsInFile += piece.eventsInFile;
        for (const auto& [event, extra] : piece.deviceClockExtras)
            line_.deviceClockExtras.emplace_back(events_.size() + event, extra);
        std::ranges::copy(piece.impossibleEvents, std::back_inserter(line_.impossibleEvents));
        line_.holes.insert(line_.holes.end(), piece.holes.begin(), piece.holes.end());
        readHeader(*plane_.file, piece.headerFields, line_);
        reached_ = decoder.reached();
    }

    template <typename T>
    T* extend(BulkVector<T>& column, std::size_t count) {
        const std::size_t size = column.size() + count;
        if (size > column.capacity()) {
            const std::unique_lock moving(storage_);
            // Growing from nothing by doubling would briefly need the memory twice over.
            column.reserve(std::max<std::size_t>(size * 3 / 2, expectedEvents_ * 5 / 4));
        }
        column.resize(size);
        return column.data() + size - count;
    }

    Slot makeSlot(const Piece& piece) {
        const std::size_t before = events_.size();
        const std::size_t count = piece.events.size();
        if (before + count >= std::numeric_limits<EventIndex>::max())
            throw FileError(plane_.file->path(), lit("one lane has more than four billion events"));
        if (line_.tags.empty() && !piece.tags.empty())
            std::fill_n(extend(line_.tags, before), before, kNoTag);
        const bool hasTags = !line_.tags.empty() || !piece.tags.empty();
        return {extend(events_.starts, count),
                extend(events_.durations, count),
                extend(events_.types, count),
                extend(events_.locations, count),
                hasTags ? extend(line_.tags, count) : nullptr,
                extend(line_.links, piece.links.size()),
                static_cast<EventIndex>(before)};
    }

    /// This touches the pages, which takes long, and so is done out of turn.
    static void fill(const Slot& slot, const Piece& piece, const VariantTypes& joinedVariants) {
        std::ranges::copy(piece.events.starts, slot.starts);
        std::ranges::copy(piece.events.durations, slot.durations);
        std::ranges::copy(piece.events.locations, slot.locations);
        std::ranges::transform(piece.events.types, slot.types,
                               [&](TypeId own) { return joinedVariants[own]; });
        std::ranges::transform(piece.links, slot.links, [&](Link link) {
            link.event += slot.firstEvent;
            return link;
        });
        std::ranges::copy(piece.tags, slot.tags);
        if (piece.tags.empty() && slot.tags != nullptr) std::fill_n(slot.tags, piece.events.size(), kNoTag);
    }

    const Plane& plane_;
    Extent extent_;
    LineMode mode_;
    DecodeOptions options_;
    ProgressMeter& progress_;
    std::uint64_t pieces_;
    std::uint64_t expectedEvents_;
    std::mutex mutex_;
    std::condition_variable turnPassed_;
    std::uint64_t turn_ = 0;
    std::shared_mutex storage_;  ///< the columns may not move while a slot is being filled

    // For the thread whose turn it is.
    std::uint64_t reached_;
    DecodedLine line_;
    EventColumns events_;
    Variants variants_;
};

}  // namespace

DecodedLine decodeLine(const Plane& plane, Extent line, DecodeOptions options,
                       PerThread<PieceDecoder>& decoders, ProgressMeter& progress) {
    const LineMode mode(plane, findLineName(plane, line), options.statsOnMetadata);
    if (line.size > options.pieceSize)
        return LineAssembler(plane, line, mode, options, progress).assemble(decoders);
    progress.advance(line.size);
    return decodeInOnePiece(plane, line, mode, decoders.local());
}

std::uint64_t estimateEventCount(const File& file, Extent line) {
    constexpr std::uint64_t kLargeEvent = 256;  ///< what a part is taken to hold where no events are found
    const std::uint64_t parts = std::clamp<std::uint64_t>(line.size >> 18, 1, 64);
    const std::uint64_t partSize = line.size / parts;
    std::uint64_t count = 0;
    for (std::uint64_t part = 0; part < parts; ++part) {
        const auto chain = guessEvents(file, line.offset + (part * partSize) + (partSize / 2), line.end());
        count += chain ? partSize * chain->count / (chain->end - chain->begin) : partSize / kLargeEvent;
    }
    return count;
}

}  // namespace ridgeline::xspace
