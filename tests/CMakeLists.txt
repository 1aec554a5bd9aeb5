find_package(GTest CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(GoogleTest)

find_library(BROTLI_ENCODER_LIBRARY brotlienc REQUIRED)
ridgeline_layer(test_support support
    USES ridgeline_dropin ridgeline_measure ridgeline_proto_hlo ridgeline_proto_xspace GTest::gmock
    PRIVATE SQLite::SQLite3 ${BROTLI_ENCODER_LIBRARY} ${HIGHWAYHASH_LIBRARY})
target_compile_definitions(ridgeline_test_support PUBLIC RIDGELINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# ridgeline_tests(NAME FOLDERS folder... USES target... [PROPERTIES key value...])
function(ridgeline_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;USES;PROPERTIES")
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDERS})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE ridgeline_test_support ${arg_USES})
    # Optimising test bodies only slows the build.
    target_compile_options(${name} PRIVATE -O0)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    ridgeline_warnings(${name})
    # The properties that RapidCheck tests get the same cases on every run.
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES ENVIRONMENT "RC_PARAMS=seed=20261225 max_success=200" ${arg_PROPERTIES})
endfunction()

ridgeline_layer(fuzz_targets fuzz/targets USES ridgeline_mcp ridgeline_test_support)
# Every build compiles it, so that it is linted and does not rot. Only libFuzzer can link it.
add_library(ridgeline_fuzzer OBJECT fuzz/Fuzzer.cpp)
target_link_libraries(ridgeline_fuzzer PUBLIC ridgeline_fuzz_targets)
target_include_directories(ridgeline_fuzzer SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
ridgeline_warnings(ridgeline_fuzzer)
if(RIDGELINE_SANITIZERS MATCHES fuzzer)
    add_executable(ridgeline-fuzz)
    target_link_libraries(ridgeline-fuzz PRIVATE ridgeline_fuzzer)
    target_link_options(ridgeline-fuzz PRIVATE -fsanitize=fuzzer)
    set_target_properties(ridgeline-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

ridgeline_tests(model_tests FOLDERS model golden app/cli app/dropin app/mcp app/measure fuzz/replay
    USES ridgeline_fuzz_targets ridgeline_pytorch ridgeline_xspace GTest::gmock_main rapidcheck nlohmann_json::nlohmann_json ZLIB::ZLIB zstd::libzstd_shared)
target_compile_definitions(model_tests PRIVATE RIDGELINE_CLI="$<TARGET_FILE:ridgeline-cli>")
add_dependencies(model_tests ridgeline-cli)

add_executable(ridgeline-generate
    benchmarks/generator/main.cpp benchmarks/generator/KinetoWriter.cpp benchmarks/generator/SpaceWriter.cpp)
target_link_libraries(ridgeline-generate PRIVATE ridgeline_proto_hlo fmt::fmt CLI11::CLI11)
target_include_directories(ridgeline-generate SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
set_target_properties(ridgeline-generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
ridgeline_warnings(ridgeline-generate)

if(NOT RIDGELINE_SANITIZERS)
    add_executable(ridgeline-cores ../app/cli/main.cpp benchmarks/ModelledCores.cpp)
    target_link_libraries(ridgeline-cores PRIVATE ridgeline_cli)
    set_target_properties(ridgeline-cores PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests UNITY_BUILD OFF)
    ridgeline_warnings(ridgeline-cores)
endif()

if(RIDGELINE_GUI)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    ridgeline_layer(window_fixture window USES ridgeline_gui ridgeline_test_support Qt6::Test)
    # No sanitizer runs on the window in CI, so glibc overwrites freed memory to make its use show.
    ridgeline_tests(gui_tests FOLDERS widgets app/gui USES ridgeline_window_fixture PROPERTIES
        ENVIRONMENT_MODIFICATION GLIBC_TUNABLES=set:glibc.malloc.tcache_count=0:glibc.malloc.perturb=165)
    target_sources(gui_tests PRIVATE window/main.cpp)
    target_compile_definitions(gui_tests PRIVATE
        RIDGELINE_CLI="$<TARGET_FILE:ridgeline-cli>" RIDGELINE_WINDOW="$<TARGET_FILE:ridgeline>")
    add_dependencies(gui_tests ridgeline ridgeline-cli)

    add_executable(ridgeline-benchmark benchmarks/suite/main.cpp benchmarks/suite/Processes.cpp)
    target_link_libraries(ridgeline-benchmark PRIVATE ridgeline_gui ridgeline_proto_xspace benchmark::benchmark)
    target_compile_definitions(ridgeline-benchmark PRIVATE
        RIDGELINE_CLI="$<TARGET_FILE:ridgeline-cli>" RIDGELINE_WINDOW="$<TARGET_FILE:ridgeline>")
    add_dependencies(ridgeline-benchmark ridgeline ridgeline-cli)
    set_target_properties(ridgeline-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    ridgeline_warnings(ridgeline-benchmark)
endif()
