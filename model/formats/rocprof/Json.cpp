#include <nlohmann/json.hpp>

#include <istream>

#include "model/base/Error.h"
#include "model/base/Text.h"
#include "model/formats/rocprof/Recording.h"

namespace ridgeline::rocprof {
namespace {

using Tree = nlohmann::json;

class FileBuffer : public std::streambuf {
public:
    FileBuffer(const File& file, const Task& task)
        : file_(file), progress_(task, Stage::Opening, file.size()) {}

protected:
    int_type underflow() override {
        bytes_ = file_.readUpTo(offset_, 1 << 20);
        offset_ += bytes_.size();
        progress_.advance(bytes_.size());
        setg(bytes_.data(), bytes_.data(), bytes_.data() + bytes_.size());
        return bytes_.empty() ? traits_type::eof() : traits_type::to_int_type(bytes_.front());
    }

private:
    const File& file_;
    ProgressMeter progress_;
    std::string bytes_;
    std::uint64_t offset_ = 0;
};

const Tree& memberOf(const Tree& tree, const char* key) {
    static const Tree kNone;
    return tree.contains(key) ? tree[key] : kNone;
}

/// Ids are wrapped: {"handle": 5}.
std::int64_t integerOf(const Tree& tree, const char* key) {
    const Tree& value = memberOf(tree, key);
    const Tree& plain =
        value.is_object() ? memberOf(value, value.contains("internal") ? "internal" : "handle") : value;
    return plain.is_number_integer() ? plain.get<std::int64_t>() : 0;
}

std::string_view textOf(const Tree& value) {
    return value.is_string() ? value.get_ref<const std::string&>() : std::string_view();
}

Record recordOf(const Tree& tree) {
    return {integerOf(tree, "start_timestamp"), integerOf(tree, "end_timestamp"),
            integerOf(tree, "correlation_id")};
}

/// Takes each record as it is parsed, so that the file is never in memory. The lists of names come first.
class JsonReader {
public:
    JsonReader(const File& file, Recording& recording) : file_(file), recording_(recording) {}

    bool keeps(int depth, Tree::parse_event_t event, Tree& parsed) {
        constexpr int kProcess = 2;
        constexpr int kSection = 3;
        constexpr int kRecord = 5;
        constexpr int kDeepest = 64;
        if (depth > kDeepest)
            throw FileError(file_.path(), lit("the JSON is not laid out as the profiler does"));
        if (event == Tree::parse_event_t::key && depth == kSection) section_ = textOf(parsed);
        if (event == Tree::parse_event_t::key && depth == kSection + 1) list_ = textOf(parsed);
        if (event == Tree::parse_event_t::object_start && depth == kProcess &&
            std::exchange(hasProcess_, true))
            throw FileError(file_.path(),
                            lit("it holds several processes. Open the profiler's file for each"));
        if (event != Tree::parse_event_t::object_end && event != Tree::parse_event_t::array_end) return true;
        if (depth == kSection) takeSection(parsed);
        if (depth != kRecord || !section_.ends_with("_records")) return depth != kSection;
        takeRecord(parsed);
        return false;
    }

private:
    void takeSection(Tree& section) {
        if (section_ == "metadata") recording_.process = integerOf(section, "pid");
        if (section_ == "strings") {
            kinds_ = memberOf(section, "buffer_records");
            for (const Tree& each : memberOf(section, "marker_api"))
                ranges_[integerOf(each, "key")] = textOf(memberOf(each, "value"));
        }
        for (const Tree& each : section) {
            if (section_ == "agents")
                recording_.addAgent(integerOf(each, "id"),
                                    {integerOf(each, "type") == 2, integerOf(each, "logical_node_type_id"),
                                     std::string(textOf(memberOf(each, "product_name"))),
                                     integerOf(each, "cu_count"), integerOf(each, "gfx_target_version")});
            if (section_ == "counters") counters_[integerOf(each, "id")] = textOf(memberOf(each, "name"));
            if (section_ == "kernel_symbols")
                kernels_[integerOf(each, "kernel_id")] = {
                    std::string(textOf(memberOf(each, "formatted_kernel_name"))),
                    integerOf(each, "arch_vgpr_count")};
        }
    }

    Dispatch dispatchOf(const Tree& record) {
        const Tree& info = memberOf(record, "dispatch_info");
        const auto sizesOf = [&](const char* key) {
            const Tree& sizes = memberOf(info, key);
            return std::array{integerOf(sizes, "x"), integerOf(sizes, "y"), integerOf(sizes, "z")};
        };
        const auto& [name, registers] = kernels_[integerOf(info, "kernel_id")];
        return {recordOf(record),
                name,
                integerOf(info, "dispatch_id"),
                integerOf(info, "agent_id"),
                integerOf(info, "queue_id"),
                record.contains("stream_id") ? std::optional(integerOf(record, "stream_id")) : std::nullopt,
                sizesOf("grid_size"),
                sizesOf("workgroup_size"),
                integerOf(info, "group_segment_size"),
                registers};
    }

    void takeRecord(const Tree& record) {
        if (list_ == "counter_collection") {
            const Dispatch dispatch = dispatchOf(memberOf(record, "dispatch_data"));
            recording_.addCounted(dispatch);
            for (const Tree& each : memberOf(record, "records")) {
                if (const Tree& value = memberOf(each, "value"); value.is_number())
                    recording_.addCounter(dispatch.id, counters_[integerOf(each, "counter_id")],
                                          value.get<double>());
            }
        }
        if (section_ != "buffer_records") return;
        const auto itemOf = [&](const Tree& list, const char* key) -> const Tree& {
            const auto index = static_cast<std::size_t>(integerOf(record, key));
            return list.is_array() && index < list.size() ? list[index] : memberOf(list, "");
        };
        const Tree& kind = itemOf(kinds_, "kind");
        const std::string_view operation = textOf(itemOf(memberOf(kind, "operations"), "operation"));
        const auto range =
            list_ == "marker_api" ? ranges_.find(integerOf(record, "correlation_id")) : ranges_.end();
        if (list_ == "kernel_dispatch") recording_.add(dispatchOf(record));
        if (list_ == "memory_copy")
            recording_.add(Copy{recordOf(record), integerOf(record, "src_agent_id"),
                                integerOf(record, "dst_agent_id"), integerOf(record, "stream_id"),
                                integerOf(record, "bytes"), operation});
        if (list_.ends_with("_api"))
            recording_.add(Call{recordOf(record), textOf(memberOf(kind, "kind")),
                                range != ranges_.end() ? range->second : operation,
                                integerOf(record, "thread_id")});
    }

    const File& file_;
    Recording& recording_;
    bool hasProcess_ = false;
    std::string section_;
    std::string list_;
    Tree kinds_ = Tree::array();
    std::map<std::int64_t, std::string> ranges_;
    std::map<std::int64_t, std::string> counters_;
    std::map<std::int64_t, std::pair<std::string, std::int64_t>> kernels_;  ///< a name, and its registers
};

}  // namespace

void readJson(const File& file, Recording& recording, const Task& task) {
    FileBuffer buffer(file, task);
    std::istream stream(&buffer);
    JsonReader reader(file, recording);
    const Tree rest = Tree::parse(
        stream,
        [&](int depth, Tree::parse_event_t event, Tree& parsed) {
            return reader.keeps(depth, event, parsed);
        },
        false);
    if (!rest.is_discarded()) return;
    recording.markLost();
    recording.notes.push_back(
        Note("truncated", msg("{0} is damaged or ends early. The records before that are shown.",
                              file.path().filename().string())));
}

}  // namespace ridgeline::rocprof
