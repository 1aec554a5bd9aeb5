#pragma once

#include "model/base/Decimal.h"
#include "model/ingest/Content.h"
#include "model/ingest/Importer.h"
#include "model/ingest/json/TraceFile.h"

namespace ridgeline::json {

/// Writes another format's events as a Chrome trace, into a private file. The importer for the conventions
/// that they follow then reads it, so that no format needs its own rules for ops, scopes and steps.
class TraceWriter {
public:
    using Args = std::vector<std::pair<std::string, std::string>>;

    struct Lane {
        std::string process;
        std::string thread;
    };

    struct Event {
        std::string_view name;
        std::string_view category;
        std::int64_t start = 0;  ///< in nanoseconds, as is the end
        std::int64_t end = 0;
        Args args;
        char phase = 'X';
        std::uint64_t id = 0;  ///< of a flow or an async event
    };

    /// Errors name `source`, and its limit on unpacking holds.
    explicit TraceWriter(const File& source) : file_(source.unpacked(source.path())) {}

    void add(const Lane& lane, const Event& event);
    void addSample(const std::string& process, std::string_view counter, std::int64_t time, double value);
    void nameProcess(const std::string& process, std::string_view name, std::string_view labels = {});
    void nameThread(const Lane& lane, std::string_view name);
    /// A member beside the events. `value` is JSON.
    void addMember(std::string_view key, std::string_view value);
    /// Time without ops then counts as unrecorded.
    void markLostAnywhere() { addMember(kLostAnywhere, "true"); }
    bool empty() const { return events_ == 0; }

    /// As HostFiles has it.
    std::pair<File, Head> finish(Head head) &&;

private:
    void flush();

    File file_;
    std::string buffer_ = "{\"traceEvents\":[\n{}";
    std::string members_;
    std::uint64_t events_ = 0;
};

/// An importer whose open() leaves only such a trace.
class Translator : public Importer {
public:
    void read(HostFiles& host, TraceBuilder& builder) const final;
};

/// "1.500" for 1500, which is exact where a double would round.
std::string microsText(WideTime nanos);

}  // namespace ridgeline::json
