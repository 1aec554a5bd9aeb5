#pragma once

#include <string>
#include <string_view>

namespace ridgeline {

/// The part of a C++ kernel's name that people read: "void ns::Kernel<T>(float*)" gives "Kernel<…>", or
/// "Kernel<…MulFunctor…>" where an argument says what it does. Other text comes back as it is.
std::string shortKernelName(std::string_view name);

}  // namespace ridgeline
