#pragma once

#include <array>
#include <map>

#include "model/ingest/json/TraceWriter.h"

namespace ridgeline::rocprof {

/// What every record has. Times are nanoseconds since boot.
struct Record {
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::int64_t correlation = 0;
};

struct Agent {
    bool isGpu = true;
    std::int64_t ordinal = 0;  ///< among those of its type
    std::string product;
    std::int64_t units = 0;
    std::int64_t version = 0;  ///< 90402 for gfx942
};

/// For a file that names an agent by its number among the GPUs.
constexpr std::int64_t agentOfGpu(std::int64_t ordinal) {
    return ~ordinal;
}

struct Dispatch : Record {
    std::string name;
    std::int64_t id = 0;
    std::int64_t agent = 0;
    std::int64_t queue = 0;
    std::optional<std::int64_t> stream;
    std::array<std::int64_t, 3> grid{};  ///< in work-items
    std::array<std::int64_t, 3> workgroup{};
    std::int64_t sharedBytes = 0;
    std::int64_t registers = 0;
};

struct Copy : Record {
    std::int64_t from = 0;  ///< agents
    std::int64_t to = 0;
    std::int64_t stream = 0;
    std::int64_t bytes = 0;
    std::string_view direction;  ///< "MEMORY_COPY_HOST_TO_DEVICE"
};

struct Call : Record {
    std::string_view domain;  ///< "HIP_RUNTIME_API"
    std::string_view name;    ///< of a range, its text
    std::int64_t thread = 0;
};

/// One process's records from any of the three forms, written as PyTorch's profiler would have. Agents and
/// counters come before the dispatches.
class Recording {
public:
    explicit Recording(const File& source) : writer_(source) {}

    void addAgent(std::int64_t id, Agent agent) { agents_[id] = std::move(agent); }
    /// A counter has a value for each instance of its hardware.
    void addCounter(std::int64_t dispatch, std::string_view name, double value) {
        counters_[dispatch][std::string(name)] += value;
    }
    /// For a dispatch that may be listed only with its counters.
    void addCounted(const Dispatch& dispatch) { counted_.try_emplace(dispatch.id, dispatch); }
    void add(const Dispatch& dispatch);
    void add(const Copy& copy);
    void add(const Call& call);
    void markLost() { isLost_ = true; }

    /// Throws FileError if there is no record.
    void finish(HostFiles& host) &&;

    std::int64_t process = 0;
    std::vector<Note> notes;

private:
    /// Without the list of agents, a GPU goes by its agent's number.
    std::int64_t gpuOf(std::int64_t agent) const {
        return agents_.contains(agent) ? agents_.at(agent).ordinal : (agent < 0 ? ~agent : agent);
    }
    void addCollectiveCalls();

    json::TraceWriter writer_;
    std::map<std::int64_t, Agent> agents_;
    std::map<std::int64_t, std::map<std::string, double>> counters_;
    std::map<std::int64_t, Dispatch> counted_;
    std::multimap<std::pair<std::int64_t, std::int64_t>, std::pair<Record, std::string>>
        rccl_;  ///< by thread and start
    bool isLost_ = false;
};

void readJson(const File& file, Recording& recording, const Task& task);
void readRocpd(const File& file, Recording& recording, const Task& task);

enum class CsvKind : std::uint8_t { Agents, Counters, Kernels, Copies, Calls };  // in the order of reading

/// By a line that is a table's header.
std::optional<CsvKind> csvHeadedBy(std::string_view line);
void readCsv(const File& file, CsvKind kind, Recording& recording, const Task& task);

/// In seconds since boot, when the process ran; none if the file does not say.
using Span = std::optional<std::pair<double, double>>;
Span spanOfRocpd(const File& file);
Span spanOfCsv(const File& file, const Task& task);

}  // namespace ridgeline::rocprof
