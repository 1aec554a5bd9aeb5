ridgeline_layer(base base USES fmt::fmt absl::int128 absl::strings absl::flat_hash_map absl::flat_hash_set Threads::Threads
    PRIVATE simdjson::simdjson ${UTF8PROC_LIBRARY})
target_compile_definitions(ridgeline_base INTERFACE RIDGELINE_VERSION="${PROJECT_VERSION}")
# A benchmark links its own in place of this.
set_source_files_properties(base/Parallel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

ridgeline_layer(platform platform USES ridgeline_base
    PRIVATE absl::time Iconv::Iconv nlohmann_json::nlohmann_json LibArchive::LibArchive ZLIB::ZLIB zstd::libzstd_shared ${HIGHWAYHASH_LIBRARY} ${ISAL_LIBRARY} ${BROTLI_LIBRARY} ${SNAPPY_LIBRARY})
ridgeline_layer(ml ml USES ridgeline_base PRIVATE nlohmann_json::nlohmann_json ${RE2_LIBRARY})
ridgeline_embed(ml kernel_rules kernel-rules.json KernelRules.h)
ridgeline_layer(hlo hlo USES ridgeline_ml PRIVATE ridgeline_proto_hlo nlohmann_json::nlohmann_json)
target_include_directories(ridgeline_hlo SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})

ridgeline_layer(hardware hardware USES ridgeline_ml PRIVATE nlohmann_json::nlohmann_json)
ridgeline_embed(hardware hardware_json hardware.json HardwareJson.h)
ridgeline_layer(store store USES ridgeline_hlo ridgeline_hardware)
ridgeline_layer(ingest ingest USES ridgeline_platform ridgeline_store
    PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson SQLite::SQLite3 ${CSV_LIBRARY})
target_include_directories(ridgeline_ingest SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
file(GLOB importers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} formats/*/Importer.h)
foreach(header IN LISTS importers)
    string(REGEX REPLACE "model/formats/(.*)/Importer.h" "\\1" format ${header})
    ridgeline_layer(${format} formats/${format} USES ridgeline_ingest PRIVATE nlohmann_json::nlohmann_json)
    list(APPEND formats ridgeline_${format})
    string(APPEND importer_includes "#include \"${header}\"\n")
endforeach()
file(CONFIGURE OUTPUT generated/AllImporters.h CONTENT "${importer_includes}")
target_link_libraries(ridgeline_xspace PRIVATE ${HIGHWAYHASH_LIBRARY})
target_link_libraries(ridgeline_summary PUBLIC ridgeline_proto_summary)
# These record PyTorch's calls or ranges too, and PyTorch's range profiler has Nsight Compute's counters.
foreach(format ascend nsys perfetto rocprof)
    target_link_libraries(ridgeline_${format} PUBLIC ridgeline_pytorch)
endforeach()
target_link_libraries(ridgeline_pytorch PRIVATE ridgeline_ncu)

ridgeline_layer(table table USES ridgeline_base nlohmann_json::nlohmann_json)
ridgeline_layer(metrics metrics USES ridgeline_store PRIVATE nlohmann_json::nlohmann_json)
ridgeline_layer(findings findings USES ridgeline_metrics)
ridgeline_layer(compare compare USES ridgeline_metrics)
ridgeline_layer(views views USES ridgeline_findings ridgeline_compare ridgeline_table)
ridgeline_layer(sql sql USES ridgeline_views PRIVATE SQLite::SQLite3)
ridgeline_layer(session session USES ridgeline_ingest ridgeline_sql PRIVATE ${formats})
target_include_directories(ridgeline_session PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# A cached store is good only for the code that built it, and the version does not tell two builds apart.
file(GLOB_RECURSE model_files CONFIGURE_DEPENDS *.cpp *.h *.proto ../resources/*.json)
file(CONFIGURE OUTPUT generated/model-files.txt CONTENT "${model_files}")
add_custom_command(OUTPUT generated/ModelDigest.h DEPENDS ${model_files} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DLIST=generated/model-files.txt -DCOMPILER=${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}
        -DHEADER=generated/ModelDigest.h -P ${PROJECT_SOURCE_DIR}/cmake/Digest.cmake)
target_sources(ridgeline_session PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated/ModelDigest.h)
set_source_files_properties(session/StoreCache.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
