#include "model/metrics/HostFunctions.h"

#include "model/base/Text.h"
#include "model/metrics/Selection.h"
#include "model/ml/SourceFrames.h"

namespace ridgeline {
namespace {

std::string steadyName(std::string_view name) {
    if (name.starts_with("ProfilerStep#")) return "ProfilerStep";
    if (const std::optional<Batch> batch = batchMarkedBy(name); batch && batch->stage)
        return fmt::format("{} step", servingStageName(*batch->stage));
    if (const std::string_view stem = withoutTrailingDigits(name);
        name.starts_with("nn.Module: ") && stem.ends_with('_'))
        return std::string(stem.substr(0, stem.size() - 1));
    const std::size_t address = name.starts_with("<built-in") ? name.rfind(" at 0x") : std::string_view::npos;
    return address == std::string_view::npos ? std::string(name) : std::string(name.substr(0, address)) + '>';
}

std::optional<HostWork> workOf(const EventType& type) {
    const std::string_view name = type.name;
    if (name == "Python GC" || name == "<built-in function collect>" || name == "$gc collect" ||
        name == "gc.collect")
        return HostWork::GarbageCollection;
    if (name == "aten::item" || name == "aten::_local_scalar_dense" ||
        name.starts_with("<built-in method item of Tensor") ||
        (name.starts_with("$array") && name.ends_with("item")))
        return HostWork::Item;
    constexpr std::array kOfActivities{HostWork::Compilation, HostWork::DataLoading, HostWork::Launch,
                                       HostWork::Synchronisation};
    return type.activity ? std::optional(kOfActivities.at(static_cast<std::size_t>(*type.activity)))
                         : std::nullopt;
}

/// PyTorch's profiler takes the folders of Python's search path off a file's.
bool isOfLibrary(std::string_view frame) {
    const std::string_view package = frame.substr(0, frame.find_first_of("/.("));
    return isFrameworkFrame(frame) || contains(frame, "/lib/python") ||
           isWordIn(package,
                    "abc asyncio collections concurrent copy dataclasses enum functools importlib inspect "
                    "json logging "
                    "multiprocessing numpy os pickle PIL posixpath queue random re runpy selectors socket "
                    "threading "
                    "torchvision tqdm traceback typing warnings weakref");
}

}  // namespace

std::string_view hostWorkName(HostWork work) {
    constexpr std::array<const char*, kHostWorks> kNames{lit("garbage collection"), lit("data loading"),
                                                         lit("compilation"),        ".item()",
                                                         lit("synchronisation"),    lit("launch")};
    return kNames.at(static_cast<std::size_t>(work));
}

HostFunctions::HostFunctions(const Trace& trace) : trace_(&trace), sourceFiles_(sourceFilesIn(trace)) {}

FunctionId HostFunctions::named(std::string_view name) {
    const auto [entry, isNew] = byName_.try_emplace(std::string(name));
    if (isNew) entry->second = all_.add({std::string(name)});
    return entry->second;
}

FunctionId HostFunctions::of(TypeId type) {
    if (byType_.empty()) byType_ = decltype(byType_)(trace_->types.size());
    if (byType_[type]) return *byType_[type];
    const std::string_view name = trace_->types[type].name;
    HostFunction& function = all_[byType_[type].emplace(named(steadyName(name)))];
    function.work = workOf(trace_->types[type]);
    // PyTorch writes "dir/model.py(12): forward". XLA writes "$model.py:12 forward", without the folder, so
    // there only the ops' sources tell whose file it is.
    if (name.starts_with('$') && contains(name, ".py:")) {
        function.isPython = true;
        function.isOwn = sourceFiles_.contains(name.substr(1, name.find(':') - 1));
    } else if (contains(name, ".py(") && contains(name, "): ")) {
        function.isPython = true;
        function.isOwn = !isOfLibrary(name);
    }
    return *byType_[type];
}

}  // namespace ridgeline
