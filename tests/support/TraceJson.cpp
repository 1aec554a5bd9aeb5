#include "tests/support/TraceJson.h"

#include <fmt/ranges.h>

#include "model/base/Error.h"

namespace ridgeline::test {

TraceJson& TraceJson::raw(std::string event) {
    events_.push_back(std::move(event));
    return *this;
}

TraceJson& TraceJson::span(std::string_view category, std::string_view name, int pid, int tid, double start,
                           double length, std::string_view args) {
    return raw(
        fmt::format(R"({{"ph":"X","cat":"{}","name":"{}","pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
                    category, name, pid, tid, start, length, args));
}

TraceJson& TraceJson::process(int pid, std::string_view name, std::string_view labels) {
    raw(fmt::format(R"({{"ph":"M","name":"process_labels","pid":{},"args":{{"labels":"{}"}}}})", pid,
                    labels));
    return raw(
        fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":"{}"}}}})", pid, name));
}

TraceJson& TraceJson::thread(int pid, int tid, std::string_view name) {
    return raw(fmt::format(R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})",
                           pid, tid, name));
}

TraceJson& TraceJson::host(std::string_view category, std::string_view name, double start, double length,
                           std::string_view args, int tid) {
    return span(category, name, 500, tid, start, length, args);
}

TraceJson& TraceJson::kernel(std::string_view name, double start, double length, int stream,
                             std::string_view args) {
    return span("kernel", name, 0, stream, start, length,
                fmt::format(R"("device":0{}{})", args.empty() ? "" : ",", args));
}

TraceJson& TraceJson::launch(double launch, std::string_view name, double start, double length, int stream,
                             std::string_view args, int tid) {
    const std::string link = fmt::format(R"("correlation":{})", events_.size());
    host("cuda_runtime", "cudaLaunchKernel", launch, 0.5, link, tid);
    return kernel(name, start, length, stream, args.empty() ? link : fmt::format("{},{}", link, args));
}

std::string TraceJson::text(std::string_view members) const {
    return fmt::format("{{{}\"traceEvents\":[\n{}\n]}}", members, fmt::join(events_, ",\n"));
}

std::shared_ptr<const Trace> TraceJson::load(std::string_view members) const {
    return loadText(text(members), "trace.json");
}

std::shared_ptr<const Trace> loadText(std::string_view text, const std::string& name) {
    return loadPath(writeFile(scratchFolder() / name, text));
}

std::string refusalOfPath(const std::filesystem::path& path) {
    try {
        loadPath(path);
    } catch (const FileError& error) {
        return error.what();
    }
    return "it loaded";
}

std::string noteOf(const Trace& trace, std::string_view code) {
    const auto note = std::ranges::find(trace.notes, code, &Note::code);
    return note == trace.notes.end() ? "" : note->message();
}

EventRef eventNamed(const Trace& trace, std::string_view name) {
    for (const LaneId lane : trace.lanes.ids()) {
        const Events& events = trace.lanes[lane].events;
        for (EventIndex index = 0; index < events.size(); ++index) {
            if (trace.types[events.type(index)].name == name) return {lane, index};
        }
    }
    throw std::out_of_range("no event " + std::string(name));
}

}  // namespace ridgeline::test
