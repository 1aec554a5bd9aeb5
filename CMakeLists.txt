cmake_minimum_required(VERSION 3.25)
project(Ridgeline VERSION 0.2.0 LANGUAGES CXX)

option(RIDGELINE_GUI "Build the window (needs Qt 6)" ON)
option(RIDGELINE_TESTS "Build the tests and benchmarks" ON)
option(RIDGELINE_PYTHON "Build the Python module, as pip does" OFF)
option(RIDGELINE_WERROR "Treat compiler warnings as errors" OFF)
set(RIDGELINE_SANITIZERS "" CACHE STRING "Value for -fsanitize, such as address,undefined")

include(cmake/Toolchain.cmake)
include(cmake/Layer.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(proto)
add_subdirectory(model)
add_subdirectory(app/measure)
add_subdirectory(app/dropin)
add_subdirectory(app/mcp)
add_subdirectory(app/cli)

if(RIDGELINE_GUI)
    add_subdirectory(widgets)
    add_subdirectory(app/gui)
endif()

if(RIDGELINE_PYTHON OR (RIDGELINE_TESTS AND NOT RIDGELINE_SANITIZERS))
    add_subdirectory(app/python)
endif()

if(NOT RIDGELINE_PYTHON)
    add_subdirectory(packaging)
endif()

if(RIDGELINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
