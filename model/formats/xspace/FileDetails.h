#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "model/formats/xspace/NodeRecord.h"
#include "model/formats/xspace/Space.h"
#include "model/store/Details.h"

namespace ridgeline::xspace {

/// Keeps a run's files open, to read an event's stats or decode a program when it is first wanted.
class FileDetails final : public Details {
public:
    explicit FileDetails(std::vector<std::unique_ptr<Space>> spaces) : spaces_(std::move(spaces)) {}

    const std::vector<std::unique_ptr<Space>>& spaces() const { return spaces_; }

    /// The Lane::origin for lanes whose events lie in `plane`.
    std::uint32_t addOrigin(const Plane& plane);
    ProgramId addProgram(const File& file, Extent extent);

    /// For each host that embeds the program, the first too.
    void addCopy(ProgramId id, const File& file, Extent extent);

    std::string encodedProgram(ProgramId id) const;

    /// The event at `location` lost its annotation, and has the op of the one at `lender`.
    void addLoan(const File& file, std::uint64_t location, std::uint64_t lender) {
        loans_[&file][location] = lender;
    }

    void addNodeRecord(const Plane& plane, NodeRecord record) { nodeRecords_[&plane] = std::move(record); }

    std::vector<Argument> arguments(const Lane& lane, EventIndex index) const override;
    std::optional<AllocatorEvent> allocatorEvent(const Lane& lane, EventIndex index) const override;
    const hlo::Module* program(ProgramId id) const override;

    /// A copy of the host's file with only the excerpt's events, and only the table entries that those use.
    std::optional<std::string> excerpt(const Trace& trace, const Excerpt& part,
                                       const Task& task) const override;

private:
    std::vector<Argument> read(const Lane& lane, EventIndex index, std::string& name) const;

    struct Program {
        const File* file = nullptr;
        Extent extent;
        std::map<const File*, std::uint64_t> offsets;
        hlo::LazyModule module;
    };

    std::vector<std::unique_ptr<Space>> spaces_;
    std::vector<const Plane*> origins_;
    std::deque<Program> programs_;
    std::map<const File*, std::map<std::uint64_t, std::uint64_t>> loans_;
    std::map<const Plane*, NodeRecord> nodeRecords_;
};

}  // namespace ridgeline::xspace
