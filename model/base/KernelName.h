#pragma once

#include <string>
#include <string_view>

namespace ridgeline {

/// The part of a C++ kernel's name that people read: "void ns::Kernel<T>(float*)" gives "Kernel<…>", or
/// "Kernel<…MulFunctor…>" where an argument says what it does. Other text comes back as it is.
std::string shortKernelName(std::string_view name);

/// Cuts a name to `width` columns around what tells it from its like: a template's operation, a GEMM's tile,
/// the end of a path.
std::string elideName(std::string_view name, std::size_t width);

/// A C++ kernel's name, mangled or not, without its return type and parameters.
struct KernelName {
    explicit KernelName(std::string_view text);

    std::string qualified;       ///< "ns::Kernel"
    std::string_view arguments;  ///< "<T>", or what a mangled name has in its place
    std::string_view operation;  ///< the argument that says what a generic kernel does, if one does
};

}  // namespace ridgeline
