ridgeline_layer(mcp . USES ridgeline_compare ridgeline_import nlohmann_json::nlohmann_json)
