#include "model/formats/pytorch/RangeCounters.h"

#include "model/formats/ncu/Metrics.h"
#include "model/ingest/LostLaunches.h"
#include "model/ml/KernelNames.h"

namespace ridgeline::pytorch {
namespace {

template <typename IsWanted>
std::vector<json::Place> placesInOrder(const json::TraceFile& file, const IsWanted& isWanted) {
    std::vector<json::Place> places;
    for (json::Place place; place.thread < file.threads.size(); ++place.thread) {
        for (place.event = 0; place.event < file.threads[place.thread].events.size(); ++place.event) {
            if (isWanted(file.variantAt(place))) places.push_back(place);
        }
    }
    std::ranges::sort(places, {},
                      [&](json::Place place) { return std::pair(file.rangeAt(place).start, place); });
    return places;
}

}  // namespace

void addCountedKernels(const HostBuilder& import, const json::TraceFile& file, Calls& calls, Device& device) {
    const std::vector<json::Place> ranges =
        placesInOrder(file, [](const json::Variant& each) { return each.category == kCountedRange; });
    const std::vector<json::Place> launches = placesInOrder(file, [](const json::Variant& each) {
        return each.category != kCountedRange && launchCallNamed(each.name) == LaunchCall::Kernel;
    });
    for (std::size_t index = 0; index < ranges.size(); ++index) {
        import.task.throwIfCancelled();
        const std::string_view name = file.variantAt(ranges[index]).name;
        ncu::Metrics metrics;
        for (const Argument& counter : import.details.argumentsAt(
                 file.threads[ranges[index].thread].events.location(ranges[index].event))) {
            if (counter.number())
                metrics.set(counter.name, counter.name.starts_with("gpu__time_duration") ? "ns" : "",
                            *counter.number());
        }
        // Only their order links the two.
        CallPath path;
        if (launches.size() == ranges.size()) calls.findPath(launches[index], path);
        Origin origin = calls.originOf(path);
        if (path.innermostOperator)
            origin.scope += fmt::format("{}{}", origin.scope.empty() ? "" : "/",
                                        file.variantAt(*path.innermostOperator).name);
        Op op = origin.opNamed(name);
        op.cost = metrics.cost(namesTensorCores(name) == true);
        const Picoseconds time = std::llround(std::clamp(metrics.seconds().value_or(0), 0.0, 1e4) * 1e12);
        device.untimed.push_back(
            {.op = import.op(op, classifyKernel(name)),
             .count = 1,
             .total = time,
             .self = time,
             .kernel = import.kernel({.name = name, .usesTensorCores = namesTensorCores(name)})});
    }
}

}  // namespace ridgeline::pytorch
