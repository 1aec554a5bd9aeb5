find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# A build with tests only compiles it, so that it is linted.
ridgeline_layer(bindings . USES ridgeline_mcp pybind11::headers Python::Module)
if(RIDGELINE_PYTHON)
    python_add_library(_core MODULE WITH_SOABI main.cpp)
    target_link_libraries(_core PRIVATE ridgeline_bindings)
    # The core counts memory in an operator new of its own, which no other library may get.
    target_link_options(_core PRIVATE $<IF:$<BOOL:${APPLE}>,LINKER:-exported_symbol$<COMMA>_PyInit__core,LINKER:--exclude-libs$<COMMA>ALL>)
    install(TARGETS _core LIBRARY DESTINATION ridgeline)
    install(TARGETS ridgeline-cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/samples/ DESTINATION ${SKBUILD_DATA_DIR}/share/ridgeline)
else()
    add_library(_core OBJECT main.cpp)
    target_link_libraries(_core PRIVATE ridgeline_bindings)
endif()
ridgeline_warnings(_core)
