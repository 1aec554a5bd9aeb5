#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>

#include "model/base/IdVector.h"
#include "model/ingest/json/EventParser.h"
#include "model/store/Ids.h"

namespace ridgeline::json {

inline constexpr std::uint64_t kNoId = ~std::uint64_t{0};

/// What an event's argument means to the reader.
enum class ArgUse : std::uint8_t {
    Ignored,
    Identity,     ///< says what the event is an execution of
    Correlation,  ///< shared by a call and the work that it launched
    Operator,     ///< shared by an operator and all that it launched
    Sequence,     ///< shared by a forward operator and its backward one
    PythonCall,
    PythonCaller,
};
inline constexpr std::string_view kPythonCategory = "python_function";

ArgUse useOfArg(std::string_view key);

/// Events that agree in their name, category and identifying arguments. An importer works out each variant
/// once.
struct Variant {
    std::string_view name;
    std::string_view category;  ///< in lower case
    std::vector<Field> args;

    std::string_view operator[](std::string_view key) const { return valueIn(args, key); }
    std::optional<double> number(std::string_view key) const;

    /// An encoded variant is its name and category, then keys and values.
    static void append(std::string& encoded, std::string_view text);
};

/// Several times as fast as the standard's, which Abseil takes for a std::string_view.
struct TextHash {
    std::size_t operator()(std::string_view text) const {
        return absl::Hash<absl::string_view>()({text.data(), text.size()});
    }
};

/// Gives each distinct text a number, counting from 0.
template <typename Id>
class Numbering {
public:
    Numbering() = default;
    // A copy's keys would point into the original's texts.
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a deque allocates
    Numbering(Numbering&&) = default;
    Numbering& operator=(Numbering&&) = default;

    Id of(std::string_view text) {
        if (const auto found = ids_.find(text); found != ids_.end()) return found->second;
        return ids_[texts_.emplace_back(text)] = static_cast<Id>(ids_.size());
    }
    const std::deque<std::string>& texts() const { return texts_; }

private:
    std::deque<std::string> texts_;
    absl::flat_hash_map<std::string_view, Id, TextHash> ids_;
};

class Variants {
public:
    TypeId add(std::string_view encoded);
    const Variant& operator[](TypeId id) const { return variants_[id]; }
    const IdVector<TypeId, Variant>& all() const { return variants_; }

private:
    Numbering<TypeId> encoded_;
    IdVector<TypeId, Variant> variants_;
};

}  // namespace ridgeline::json
