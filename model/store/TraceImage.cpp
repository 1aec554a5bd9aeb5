#include "model/store/TraceImage.h"

#include <absl/container/flat_hash_map.h>

#include <istream>
#include <ostream>

#include "model/store/Trace.h"

namespace ridgeline {
namespace {

template <typename T, typename... Among>
concept Is = (std::same_as<std::remove_const_t<T>, Among> || ...);

/// Copied as bytes. A string_view would pass for trivial too, so these are named.
template <typename T>
concept Plain = std::is_trivially_copyable_v<T> &&
                (std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                 Is<T, WideTime, TimeRange, EventRef, Edge, Hole, Step, UntimedExecutions, UnitUse,
                    PerMemoryPath, Semantics, Counter::Sample, Op::Payload, Rendezvous::Message>);

// With structured bindings, a member that is added and not listed here does not compile.

void fields(auto& image, Is<Host> auto& whole) {
    auto& [name, file, clockOffset, hasUnsureClock, matrixUnitPercent, holes] = whole;
    image(name, file, clockOffset, hasUnsureClock, matrixUnitPercent, holes);
}

void fields(auto& image, Is<Program> auto& whole) {
    auto& [name, id, mayLoop] = whole;
    image(name, id, mayLoop);
}

void fields(auto& image, Is<Peaks> auto& whole) {
    auto& [id, name, origin, flops, flopsByPrecision, bytes, linkBytes, devicesPerChip, hasUnknownTensorCores,
           narrowFlops, computeUnits, onChipBytes, copyCurve] = whole;
    image(id, name, origin, flops, flopsByPrecision, bytes, linkBytes, devicesPerChip, hasUnknownTensorCores,
          narrowFlops, computeUnits, onChipBytes, copyCurve);
}

void fields(auto& image, Is<Readout> auto& whole) {
    auto& [name, samples, least, most, total] = whole;
    image(name, samples, least, most, total);
}

void fields(auto& image, Is<Rendezvous> auto& whole) {
    auto& [op, send, sendDone, recv, recvDone, receivedBytes, slowest, senders] = whole;
    image(op, send, sendDone, recv, recvDone, receivedBytes, slowest, senders);
}

void fields(auto& image, Is<Device> auto& whole) {
    auto& [name, model, host, peaks, opLanes, steps, unrecorded, lostLaunches, cutOffAt, excerpted,
           launchedAtEnds, untimed, launches, syncs, clockSpeed, stepOrigin, hasJobsStepNumbers, microBatches,
           window, memoryBytes, clockHz, readouts, measured, rendezvous, megascaleId, pipelineStages] = whole;
    image(name, model, host, peaks, opLanes, steps, unrecorded, lostLaunches, cutOffAt, excerpted,
          launchedAtEnds, untimed, launches, syncs, clockSpeed, stepOrigin, hasJobsStepNumbers, microBatches,
          window, memoryBytes, clockHz, readouts, measured, rendezvous, megascaleId, pipelineStages);
}

void fields(auto& image, Is<EventType> auto& whole) {
    auto& [name, op, continuesExecution, endsOp, extraFlops, extraBytes, activity, strays, kernel,
           isOfAllocator] = whole;
    image(name, op, continuesExecution, endsOp, extraFlops, extraBytes, activity, strays, kernel,
          isOfAllocator);
}

void fields(auto& image, Is<EventColumns> auto& whole) {
    auto& [starts, durations, types, locations] = whole;
    image(starts, durations, types, locations);
}

void fields(auto& image, Is<Lane> auto& whole) {
    auto& [name, group, role, events, eventsInFile, origin, samples, deviceClockExtras] = whole;
    image(name, group, role, events, eventsInFile, origin, samples, deviceClockExtras);
}

void fields(auto& image, Is<LaneGroup> auto& whole) {
    auto& [name, host, device, lanes, counters] = whole;
    image(name, host, device, lanes, counters);
}

void fields(auto& image, Is<Cost> auto& whole) {
    auto& [flops, bytes, traffic, origin, precision] = whole;
    image(flops, bytes, traffic, origin, precision);
}

void fields(auto& image, Is<Diagnosis> auto& whole) {
    auto& [pattern, symptom, verdict, confidence, evidence] = whole;
    image(pattern, symptom, verdict, confidence, evidence);
}

void fields(auto& image, Is<Kernel> auto& whole) {
    auto& [name, grid, block, shapes, registers, sharedBytes, occupancy, achievedOccupancy, usesTensorCores,
           tensor, compute, memory, pipes, diagnoses, waves, advice] = whole;
    image(name, grid, block, shapes, registers, sharedBytes, occupancy, achievedOccupancy, usesTensorCores,
          tensor, compute, memory, pipes, diagnoses, waves, advice);
}

void fields(auto& image, Is<Note> auto& whole) {
    auto& [level, code, text, isPlaced] = whole;
    image(level, code, text, isPlaced);
}

/// It has a base, which structured bindings refuse, so its members are counted.
template <typename T>
concept HasMoreThanOp =
    requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; };
static_assert(!HasMoreThanOp<Op>);

void fields(auto& image, Is<Op> auto& op) {
    using Base = std::conditional_t<std::is_const_v<std::remove_reference_t<decltype(op)>>, const Semantics,
                                    Semantics>;
    image(static_cast<Base&>(op), op.name, op.module, op.category, op.nameStack, op.scope, op.source,
          op.sourceStack, op.shape, op.hloText, op.phase, op.cost, op.program, op.interSlice, op.rendezvous,
          op.offloaded, op.hasKnownContainer, op.container, op.core, op.payload);
}

void fields(auto& image, Is<AllocatorEvent> auto& whole) {
    auto& [allocator, isOnHost, deviceOrdinal, frees, address, size, requested, owner, shape, callStack,
           allocated, stack, pool, capacity, fragmentation, lifetimePeak] = whole;
    image(allocator, isOnHost, deviceOrdinal, frees, address, size, requested, owner, shape, callStack,
          allocated, stack, pool, capacity, fragmentation, lifetimePeak);
}

void fields(auto& image, Is<KeptDetails> auto& whole) {
    auto& [programs, allocatorEvents] = whole;
    image(programs, allocatorEvents);
}

void fields(auto& image, Is<Trace> auto& trace) {
    auto& [name, files, hosts, devices, groups, lanes, types, ops, programs, kernels, flows, transitTimes,
           notes, rules, worldSize, rangeLibrary, hasTrueTimes, span, origin, details, summaries, strings,
           derived] = trace;
    image(name, files, hosts, devices, groups, lanes, types, ops, programs, kernels, flows, transitTimes,
          rules, worldSize, rangeLibrary, hasTrueTimes, span, origin);
}

class ImageWriter {
public:
    ImageWriter(std::ostream& to, const std::function<void()>& poll) : to_(to), poll_(poll) {}

    void operator()(const auto&... values) { (put(values), ...); }

private:
    template <typename T>
    void putBytes(const T* first, std::size_t count) {
        constexpr std::size_t kAtOnce = 8 << 20;
        std::span<const char> rest(reinterpret_cast<const char*>(first), count * sizeof(T));
        for (; rest.size() > kAtOnce; rest = rest.subspan(kAtOnce)) {
            poll_();
            to_.write(rest.data(), kAtOnce);
        }
        to_.write(rest.data(), std::ssize(rest));
    }

    template <typename T>
    void put(const T& value) {
        if constexpr (Plain<T>) {
            putBytes(&value, 1);
        } else if constexpr (!std::ranges::range<T>) {
            fields(*this, value);
        } else if constexpr (Plain<std::ranges::range_value_t<T>>) {
            put(value.size());
            poll_();
            putBytes(value.data(), value.size());
        } else {
            put(value.size());
            for (const auto& item : value) put(item);
        }
    }
    template <typename T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value) put(*value);
    }
    template <typename First, typename Second>
    void put(const std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }
    void put(const std::string_view& text) {
        const auto [entry, isNew] = texts_.try_emplace(text, static_cast<std::uint32_t>(texts_.size()));
        put(entry->second);
        if (isNew) put(std::span(text));
    }
    void put(const std::filesystem::path& path) { put(path.native()); }
    void put(const Message& message) {
        (*this)(message.text(), std::string(message.pattern()), message.arguments());
    }
    void put(const Events& events) { (*this)(events.columns(), events.shiftSoFar()); }
    void put(const Counter& counter) {
        (*this)(counter.name(), counter.unit(), counter.samples(), counter.isIncrement());
    }
    void put(const OpRules& rules) { put(rules.json()); }

    std::ostream& to_;
    const std::function<void()>& poll_;
    absl::flat_hash_map<std::string_view, std::uint32_t, std::hash<std::string_view>> texts_;
};

class ImageReader {
public:
    ImageReader(std::istream& from, StringPool& strings) : from_(from), strings_(strings) {}

    void operator()(auto&... values) { (get(values), ...); }

private:
    template <typename T>
    void getBytes(T* first, std::size_t count) {
        const auto size = static_cast<std::streamsize>(count * sizeof(T));
        if (from_.rdbuf()->sgetn(reinterpret_cast<char*>(first), size) != size)
            throw std::ios::failure("the image ends early");
    }
    template <typename T>
    T next() {
        T value{};
        get(value);
        return value;
    }

    template <typename T>
    void get(T& value) {
        if constexpr (Plain<T>) {
            getBytes(&value, 1);
        } else if constexpr (!std::ranges::range<T>) {
            fields(*this, value);
        } else if constexpr (Plain<std::ranges::range_value_t<T>>) {
            value.resize(next<std::size_t>());
            getBytes(value.data(), value.size());
        } else {
            for (auto left = next<std::size_t>(); left > 0; --left) append(value);
        }
    }
    template <typename T>
    void append(std::vector<T>& items) {
        get(items.emplace_back());
    }
    template <typename Key, typename T, typename Less>
    void append(std::map<Key, T, Less>& items) {
        items.insert(next<std::pair<Key, T>>());
    }
    void append(std::vector<Counter>& counters) {
        const auto name = next<std::string_view>();
        const auto unit = next<Unit>();
        auto samples = next<std::vector<Counter::Sample>>();
        counters.emplace_back(name, unit, std::move(samples), next<bool>());
    }
    void append(std::vector<Note>& notes) {
        get(notes.emplace_back());
        notes.back().code = findNoteCode(notes.back().code)->key;  // a note may outlive its trace
    }
    template <typename Id, typename T>
    void get(IdVector<Id, T>& items) {
        items = IdVector<Id, T>(next<std::size_t>());
        for (T& item : items) get(item);
    }
    template <typename T, std::size_t Size>
    void get(std::array<T, Size>& items) {
        next<std::size_t>();
        for (T& item : items) get(item);
    }
    template <typename T>
    void get(std::optional<T>& value) {
        value = next<bool>() ? std::optional(next<T>()) : std::nullopt;
    }
    template <typename First, typename Second>
    void get(std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }
    void get(std::string_view& text) {
        const auto number = next<std::uint32_t>();
        if (number == texts_.size()) texts_.push_back(strings_.keep(next<std::string>()));
        text = texts_.at(number);
    }
    void get(std::filesystem::path& path) { path = next<std::string>(); }
    void get(Message& message) {
        const auto text = next<std::string>();
        const auto pattern = next<std::string>();
        const auto arguments = next<std::vector<Message>>();
        message = pattern.empty() ? Message(text) : Message(pattern.c_str(), arguments);
    }
    void get(Events& events) {
        events = Events(next<EventColumns>());
        events.shift(next<Picoseconds>());
    }
    void get(OpRules& rules) { rules = OpRules::parse(next<std::string>(), {}); }

    std::istream& from_;
    StringPool& strings_;
    std::vector<std::string_view> texts_;
};

}  // namespace

void writeImage(const Trace& trace, const std::vector<Note>& notes, const KeptDetails& details,
                std::ostream& to, const std::function<void()>& poll) {
    ImageWriter writer(to, poll);
    writer(trace, notes, details);
}

void readImage(std::istream& from, Trace& trace, KeptDetails& details) {
    ImageReader reader(from, trace.strings);
    reader(trace, trace.notes, details);
}

}  // namespace ridgeline
