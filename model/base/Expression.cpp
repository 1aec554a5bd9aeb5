#include "model/base/Expression.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/base/Decimal.h"
#include "model/base/Text.h"

namespace ridgeline {
namespace {

class Evaluator {
public:
    Evaluator(std::string_view text, const Variables& variables) : text_(text), variables_(variables) {}

    double whole() {
        const double value = sum();
        if (at_ < text_.size())
            fail(at_, text_[at_] == '^' ? "a power is written **" : "an operator is missing");
        if (!std::isfinite(value)) fail(0, "the result is not a finite number");
        return value;
    }

private:
    [[noreturn]] void fail(std::size_t place, const std::string& cause) const {
        throw ExpressionError(fmt::format("{} at character {} of \"{}\"", cause, place + 1,
                                          elideMiddle(toValidUtf8(text_), 80)));
    }

    bool take(std::string_view token) {
        while (at_ < text_.size() && absl::ascii_isspace(text_[at_])) ++at_;
        if (!text_.substr(at_).starts_with(token)) return false;
        at_ += token.size();
        return true;
    }

    double sum() {
        double value = product();
        for (;;) {
            const bool adds = take("+");
            if (!adds && !take("-")) return value;
            value += adds ? product() : -product();
        }
    }

    double divisor() {
        const std::size_t place = at_;
        const double value = factor();
        if (value == 0) fail(place, "a division by zero");
        return value;
    }

    double product() {
        double value = factor();
        for (;;) {
            if (take("*")) {
                value *= factor();
            } else if (take("//")) {
                value = std::floor(value / divisor());
            } else if (take("/")) {
                value /= divisor();
            } else if (take("%")) {
                const double by = divisor();
                value -= by * std::floor(value / by);
            } else {
                return value;
            }
        }
    }

    double factor() {
        constexpr int kDeepest = 100;
        if (++depth_ > kDeepest) fail(at_, "the nesting is too deep");
        double value = 0;
        if (take("-")) {
            value = -factor();
        } else if (take("+")) {
            value = factor();
        } else {
            value = atom();
            if (take("**")) value = std::pow(value, factor());
        }
        --depth_;
        return value;
    }

    void close() {
        if (!take(")")) fail(at_, "a ) is missing");
    }

    double atom() {
        if (take("(")) {
            const double value = sum();
            close();
            return value;
        }
        const std::size_t start = at_;
        const bool isNumber = at_ < text_.size() && (absl::ascii_isdigit(text_[at_]) || text_[at_] == '.');
        const auto goesOn = [&](char letter) {
            const bool signsExponent =
                isNumber && (letter == '-' || letter == '+') && absl::ascii_tolower(text_[at_ - 1]) == 'e';
            return absl::ascii_isalnum(letter) || letter == '_' || letter == '.' || signsExponent;
        };
        while (at_ < text_.size() && goesOn(text_[at_])) ++at_;
        std::string word(text_.substr(start, at_ - start));
        if (word.empty()) fail(start, "a number, a name or a ( is missing");
        if (isNumber) {
            std::erase(word, '_');
            const std::optional<double> number = parseReal(word);
            if (!number) fail(start, fmt::format("\"{}\" is not a number", word));
            return *number;
        }
        if (take("(")) return call(word, start);
        const auto variable = variables_.find(word);
        if (variable == variables_.end()) fail(start, fmt::format("\"{}\" has no value", word));
        return variable->second;
    }

    double call(const std::string& name, std::size_t place) {
        std::vector<double> arguments{sum()};
        while (take(",")) arguments.push_back(sum());
        close();
        if (name == "min") return std::ranges::min(arguments);
        if (name == "max") return std::ranges::max(arguments);
        if (!isWordIn(name, "ceil floor sqrt log2"))
            fail(place, fmt::format("\"{}\" is not one of min, max, ceil, floor, sqrt and log2", name));
        if (arguments.size() > 1) fail(place, name + " takes one number");
        if (name == "ceil") return std::ceil(arguments[0]);
        if (name == "floor") return std::floor(arguments[0]);
        return name == "sqrt" ? std::sqrt(arguments[0]) : std::log2(arguments[0]);
    }

    std::string_view text_;
    const Variables& variables_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

}  // namespace

double evaluate(std::string_view expression, const Variables& variables) {
    return Evaluator(expression, variables).whole();
}

}  // namespace ridgeline
