#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ridgeline {

/// The message names the place, counted in characters from 1.
class ExpressionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

using Variables = std::map<std::string, double, std::less<>>;

/// Arithmetic as Python writes it: numbers, variables, + - * / // % **, brackets, and min, max, ceil, floor,
/// sqrt and log2. Throws ExpressionError.
double evaluate(std::string_view expression, const Variables& variables = {});

}  // namespace ridgeline
