set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The Python module needs both. With them everywhere, its build finds the layers in ccache.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

if(APPLE)
    # libc++ before 20 keeps std::jthread and std::stop_token behind it.
    add_compile_options(-fexperimental-library)
    add_link_options(-fexperimental-library)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold RIDGELINE_HAS_MOLD)
if(RIDGELINE_HAS_MOLD AND NOT CMAKE_TOOLCHAIN_FILE)
    add_link_options(-fuse-ld=mold)
endif()

if(RIDGELINE_SANITIZERS)
    add_compile_options(-fsanitize=${RIDGELINE_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${RIDGELINE_SANITIZERS})
endif()

function(ridgeline_warnings target)
    # Designated initializers leave fields to their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # It raises these inside std::string, std::optional and std::vector on correct code.
        target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized
            $<IF:$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>,-Wno-restrict,-Wno-array-bounds>)
    endif()
    if(RIDGELINE_WERROR)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
endfunction()
