#include "model/formats/pytorch/Ranges.h"

#include "model/base/Text.h"

namespace ridgeline::pytorch {
namespace {

/// "trainstep" for "Train step #12"; empty if it is no name for a step.
std::string stepFamilyOf(std::string_view name) {
    std::string letters = lettersAndDigitsOf(name);
    std::erase_if(letters, [](char letter) { return letter >= '0' && letter <= '9'; });
    std::string_view rest = letters;
    for (const std::string_view prefix :
         {"epoch", "training", "train", "global", "profiler", "profile", "full", "decode", "inference"}) {
        if (rest.starts_with(prefix)) rest.remove_prefix(prefix.size());
    }
    return isWordIn(rest, "step iter iteration batch") ? letters : "";
}

}  // namespace

Range::Range(std::string_view text)
    : name(text.substr(0,
                       std::min({text.find(", seq = "), text.find(", op_id = "), text.find(", sizes = ")}))),
      sequence(parseInteger(between(text, ", seq = ", ",").value_or(""))) {
    if (const std::size_t at = text.find(", sizes = ["); at != std::string_view::npos) {
        sizes = text.substr(at + std::string_view(", sizes = ").size());
        sizes = sizes.substr(0, sizes.find(", input_op_ids"));
    }
    // emit_nvtx() tags a record_function as it does an operator.
    const bool isOperator = name.size() < text.size() && !name.starts_with("FSDP::") &&
                            ((contains(name, "::") && !contains(name, " ")) ||
                             isWordIn(name, "record_param_comms detach detach_"));
    if (sequence || isOperator || name.starts_with("aten::") || name.starts_with("autograd::engine::"))
        category = "cpu_op";
}

std::vector<TypeId> stepsAmongRanges(const json::TraceFile& file) {
    struct Family {
        std::vector<TypeId> variants;
        double time = 0;
        std::optional<TimeRange> span;
        std::size_t count = 0;
        bool isNumbered = false;
    };
    std::map<std::string, Family> families;
    IdVector<TypeId, Family*> familyOf;
    for (const TypeId id : file.variants.all().ids()) {
        const json::Variant& variant = file.variants[id];
        const std::string name = variant.category == kRangeCategory ? stepFamilyOf(variant.name) : "";
        familyOf.add(name.empty() ? nullptr : &families[name]);
        if (name.empty()) continue;
        familyOf[id]->variants.push_back(id);
        familyOf[id]->isNumbered = variant.name.find_first_of("0123456789") != std::string_view::npos;
    }
    for (const json::Thread& thread : families.empty() ? std::span<const json::Thread>() : file.threads) {
        for (EventIndex event = 0; event < thread.events.size(); ++event) {
            Family* family = familyOf[thread.events.type(event)];
            if (family == nullptr) continue;
            family->time += static_cast<double>(thread.events.duration(event));
            extend(family->span, thread.events.range(event));
            ++family->count;
        }
    }
    Family best;
    for (const auto& [name, family] : families) {
        if (family.time > best.time && (family.isNumbered || family.count > 1) &&
            2 * family.time > static_cast<double>(family.span->duration()))
            best = family;
    }
    return best.variants;
}

}  // namespace ridgeline::pytorch
