#pragma once

#include <deque>
#include <map>

#include "model/ingest/csv/Sheet.h"
#include "model/ingest/json/TraceFile.h"
#include "model/store/Details.h"

namespace ridgeline {

/// Keeps a run's files open, to read an event's arguments or its row when they are wanted.
class TextDetails final : public Details {
public:
    json::NumberedFile add(File file);

    /// From then on, the file's locations are those of rows.
    csv::Sheet& openSheet(json::NumberedFile file, csv::Sheet::Names keyColumns);

    /// For a file of any other kind, gives the arguments at a location's offset. It is called from any
    /// thread.
    using Reader = std::function<std::vector<Argument>(std::uint64_t offset)>;
    void setReader(json::NumberedFile file, Reader reader) {
        sources_[file.number].reader = std::move(reader);
    }

    /// For an event that another file says more about.
    void addArguments(std::uint64_t location, std::vector<Argument> arguments) {
        added_[location] = std::move(arguments);
    }

    /// Its files, if adding them again restores it; else none.
    std::vector<const File*> plainFiles() const;

    std::vector<Argument> argumentsAt(std::uint64_t location) const;
    std::vector<Argument> arguments(const Lane& lane, EventIndex index) const override;
    std::optional<AllocatorEvent> allocatorEvent(const Lane& lane, EventIndex index) const override;
    const hlo::Module* program(ProgramId /*id*/) const override { return nullptr; }

    /// The location of an event that is in no file as such.
    std::uint64_t newLocation() { return (kNoFile << json::kOffsetBits) | unplaced_++; }

private:
    static constexpr std::uint64_t kNoFile = (1 << 19) - 1;

    struct Source {
        File file;
        std::optional<csv::Sheet> sheet;
        Reader reader;
    };

    std::deque<Source> sources_;
    std::map<std::uint64_t, std::vector<Argument>> added_;
    std::uint64_t unplaced_ = 0;
};

}  // namespace ridgeline
