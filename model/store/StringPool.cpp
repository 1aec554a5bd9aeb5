#include "model/store/StringPool.h"

#include <algorithm>

#include "model/base/Error.h"
#include "model/base/Text.h"

namespace ridgeline {

std::string_view StringPool::intern(std::string_view text) {
    if (text.empty()) return {};
    if (const auto found = index_.find(text); found != index_.end()) return *found;
    if (isValidUtf8(text)) return *index_.insert(store(text)).first;
    return *repaired_.insert(intern(toValidUtf8(text))).first;
}

std::string_view StringPool::keep(std::string_view text) {
    return !text.empty() && isValidUtf8(text) ? store(text) : intern(text);
}

void StringPool::adopt(StringPool other) {
    countRepairsOf(other);
    // In front, since the last block is the one that is being filled.
    for (std::string& block : other.storage_) storage_.push_front(std::move(block));
}

std::string_view StringPool::store(std::string_view text) {
    constexpr std::size_t kBlockSize = 1 << 16;
    if (text.size() > kLongestName)
        throw OverLimit(lit("a name in it is longer than 8 MiB, so it is damaged or no capture"));
    if (storage_.empty() || storage_.back().capacity() - storage_.back().size() < text.size())
        storage_.emplace_back().reserve(std::max(kBlockSize, text.size()));
    const std::string_view block = storage_.back().append(text);
    return block.substr(block.size() - text.size());
}

}  // namespace ridgeline
