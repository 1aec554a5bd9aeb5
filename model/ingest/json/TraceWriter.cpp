#include "model/ingest/json/TraceWriter.h"

#include <nlohmann/json.hpp>

#include "model/base/Error.h"

namespace ridgeline::json {
namespace {

std::string stringText(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void TraceWriter::add(const Lane& lane, const Event& event) {
    auto out = std::back_inserter(buffer_);
    fmt::format_to(out,
                   ",\n"
                   R"({{"ph":"{}","name":{},"cat":{},"pid":{},"tid":{},"ts":{})",
                   event.phase, stringText(event.name), stringText(event.category), stringText(lane.process),
                   stringText(lane.thread), microsText(event.start));
    if (event.phase == 'X')
        fmt::format_to(out, R"(,"dur":{})", microsText(WideTime(event.end) - event.start));
    if (event.id != 0) fmt::format_to(out, R"(,"id":"{}","bp":"e")", event.id);
    buffer_ += R"(,"args":{)";
    for (const auto& arg : event.args)
        fmt::format_to(out, "{}{}:{}", &arg == event.args.data() ? "" : ",", stringText(arg.first),
                       stringText(arg.second));
    buffer_ += "}}";
    events_ += event.phase == 'M' ? 0 : 1;
    if (buffer_.size() > 1 << 20) flush();
}

void TraceWriter::addSample(const std::string& process, std::string_view counter, std::int64_t time,
                            double value) {
    add({process},
        {.name = counter, .start = time, .args = {{"value", fmt::to_string(value)}}, .phase = 'C'});
}

void TraceWriter::nameProcess(const std::string& process, std::string_view name, std::string_view labels) {
    add({process}, {.name = "process_name", .args = {{"name", std::string(name)}}, .phase = 'M'});
    if (!labels.empty())
        add({process}, {.name = "process_labels", .args = {{"labels", std::string(labels)}}, .phase = 'M'});
}

void TraceWriter::nameThread(const Lane& lane, std::string_view name) {
    add(lane, {.name = "thread_name", .args = {{"name", std::string(name)}}, .phase = 'M'});
}

void TraceWriter::addMember(std::string_view key, std::string_view value) {
    members_ += fmt::format(",\n\"{}\":{}", key, value);
}

void TraceWriter::flush() {
    file_.limitUnpacking(file_.size() + buffer_.size(), 1);
    file_.append(buffer_);
    buffer_.clear();
}

std::pair<File, Head> TraceWriter::finish(Head head) && {
    buffer_ += "\n]" + members_ + "}\n";
    flush();
    head.content = Content::TraceJson;
    return {std::move(file_), head};
}

void Translator::read(HostFiles& host, TraceBuilder& /*builder*/) const {
    throw FileError(host.path, lit("the trace has no events"));
}

std::string microsText(WideTime nanos) {
    const auto size = static_cast<std::uint64_t>(nanos < 0 ? -nanos : nanos);
    return fmt::format("{}{}.{:03}", nanos < 0 ? "-" : "", size / 1000, size % 1000);
}

}  // namespace ridgeline::json
