#include "model/formats/xspace/NodeRecord.h"

#include <nlohmann/json.hpp>

namespace ridgeline::xspace {

std::string encodeNodeRecord(const NodeRecord& record) {
    const nlohmann::json all{{"version", 1}, {"nodes", record}};
    return all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

NodeRecord decodeNodeRecord(std::string_view text) {
    try {
        const nlohmann::json all = nlohmann::json::parse(text);
        return all.at("version") == 1 ? all.at("nodes").get<NodeRecord>() : NodeRecord();
    } catch (const nlohmann::json::exception&) {
        return {};
    }
}

}  // namespace ridgeline::xspace
