#pragma once

#include <functional>

#include "model/platform/File.h"
#include "model/store/Derived.h"
#include "model/store/TraceImage.h"

namespace ridgeline {

/// The details of a trace from the cache. The capture is opened only for what was not kept with it.
class ReopenedDetails final : public Details {
public:
    using Reopen = std::function<std::unique_ptr<const Details>(const Task&)>;

    ReopenedDetails(KeptDetails kept, Reopen reopen)
        : kept_(std::move(kept)), modules_(kept_.programs.size()), reopen_(std::move(reopen)) {}

    std::vector<Argument> arguments(const Lane& lane, EventIndex index) const override;
    std::optional<AllocatorEvent> allocatorEvent(const Lane& lane, EventIndex index) const override;
    const hlo::Module* program(ProgramId id) const override;
    std::optional<std::string> excerpt(const Trace& trace, const Excerpt& part,
                                       const Task& task) const override;

private:
    const Details& reopened(const Task& task = {}) const;

    KeptDetails kept_;
    std::vector<hlo::LazyModule> modules_;
    Reopen reopen_;
    Derived derived_;
};

/// The details of these JSON files, which it unpacks.
std::unique_ptr<const Details> detailsOfText(const std::vector<File>& files, const Task& task);

}  // namespace ridgeline
