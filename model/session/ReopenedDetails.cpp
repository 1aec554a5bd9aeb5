#include "model/session/ReopenedDetails.h"

#include "model/ingest/TextDetails.h"
#include "model/platform/Decompress.h"
#include "model/platform/Encoding.h"
#include "model/store/Trace.h"

namespace ridgeline {

const Details& ReopenedDetails::reopened(const Task& task) const {
    struct Reopened {
        Reopened(const Reopen& reopen, const Task& task) : details(reopen(task)) {}

        std::unique_ptr<const Details> details;
    };
    return *derived_.get<Reopened>(reopen_, task).details;
}

std::vector<Argument> ReopenedDetails::arguments(const Lane& lane, EventIndex index) const {
    return lane.origin ? reopened().arguments(lane, index) : std::vector<Argument>();
}

std::optional<AllocatorEvent> ReopenedDetails::allocatorEvent(const Lane& lane, EventIndex index) const {
    if (!lane.origin) return std::nullopt;
    const auto kept = kept_.allocatorEvents.find({*lane.origin, lane.events.location(index)});
    return kept != kept_.allocatorEvents.end() ? kept->second : reopened().allocatorEvent(lane, index);
}

const hlo::Module* ReopenedDetails::program(ProgramId id) const {
    const auto place = static_cast<std::size_t>(id);
    return modules_.at(place).get([&] { return kept_.programs[place]; });
}

std::optional<std::string> ReopenedDetails::excerpt(const Trace& trace, const Excerpt& part,
                                                    const Task& task) const {
    return reopened(task).excerpt(trace, part, task);
}

std::unique_ptr<const Details> detailsOfText(const std::vector<File>& files, const Task& task) {
    std::vector<Note> known;
    auto details = std::make_unique<TextDetails>();
    for (const File& file : files) {
        file.requireUnchanged();
        ProgressMeter progress(task, Stage::Opening, file.size());
        details->add(asUtf8(decompressed(file.linkedAs(file.path()), progress, known)));
    }
    return details;
}

}  // namespace ridgeline
