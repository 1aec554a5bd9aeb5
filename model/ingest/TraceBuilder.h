#pragma once

#include "model/ingest/HostBuilder.h"
#include "model/ingest/HostFiles.h"

namespace ridgeline {

/// A run on its way into a Trace. Importers add whole columns of events to it, so nothing is called per
/// event.
class TraceBuilder {
public:
    TraceBuilder(Trace& into, const Task& running, std::span<const HostFiles> hosts);

    /// Keeps the host's files open for the inspector, as its `sources`, and parses its `events`. Throws
    /// FileError.
    void prepare(HostFiles& host);

    /// With a `name` where the files hold several hosts.
    HostBuilder addHost(const HostFiles& host, std::string_view name = {});
    /// What the host's clock read at the zero of its times. Hosts are put on one axis by it.
    void setOrigin(HostId host, WideTime origin) { origins_[host] = origin; }

    TextDetails& details() const { return *details_; }
    /// Of the sets of files.
    std::size_t hostCount() const { return hostCount_; }

    /// Once all hosts that addHost() made have their lanes.
    void finish();

    Trace& trace;
    const Task& task;

private:
    std::size_t hostCount_;
    ProgressMeter progress_;
    std::unique_ptr<TextDetails> details_ = std::make_unique<TextDetails>();
    SharedIds ids_;
    std::map<HostId, WideTime> origins_;
};

}  // namespace ridgeline
