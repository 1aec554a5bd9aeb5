#include "model/ingest/TextDetails.h"

#include "model/base/Text.h"
#include "model/ingest/AllocatorStats.h"
#include "model/store/Trace.h"

namespace ridgeline {

json::NumberedFile TextDetails::add(File file) {
    return {&sources_.emplace_back(std::move(file)).file, sources_.size() - 1};
}

csv::Sheet& TextDetails::openSheet(json::NumberedFile file, csv::Sheet::Names keyColumns) {
    return sources_[file.number].sheet.emplace(*file.file, keyColumns);
}

std::vector<Argument> TextDetails::arguments(const Lane& lane, EventIndex index) const {
    return lane.origin ? argumentsAt(lane.events.location(index)) : std::vector<Argument>();
}

std::vector<Argument> TextDetails::argumentsAt(std::uint64_t location) const {
    const std::uint64_t number = location >> json::kOffsetBits;
    const std::uint64_t offset = location - (number << json::kOffsetBits);
    std::vector<Argument> all;
    if (number != kNoFile) sources_[number].file.requireUnchanged();
    if (number != kNoFile && sources_[number].reader) {
        all = sources_[number].reader(offset);
    } else if (number != kNoFile && sources_[number].sheet) {
        const csv::Sheet& sheet = *sources_[number].sheet;
        const csv::Cells row = sheet.rowAt(offset);
        for (std::size_t column = 0; column < std::min(row.size(), sheet.header().size()); ++column) {
            if (!csv::isBlank(row[column]))
                all.push_back({toValidUtf8(sheet.header()[column]), parseValue(row[column])});
        }
    } else if (number != kNoFile) {
        thread_local json::EventParser parser;
        const json::RawEvent& event = parser.readAt(sources_[number].file, offset);
        constexpr std::size_t kLongName = 96;  // the inspector's heading shortens these
        if (event.name.size() > kLongName) all.push_back({lit("full name"), toValidUtf8(event.name)});
        if (!event.category.empty()) all.push_back({"cat", toValidUtf8(event.category)});
        for (const json::Field& arg : event.args)
            all.push_back({toValidUtf8(arg.key), parseValue(arg.value)});
    }
    if (const auto added = added_.find(location); added != added_.end())
        all.insert(all.end(), added->second.begin(), added->second.end());
    return all;
}

std::optional<AllocatorEvent> TextDetails::allocatorEvent(const Lane& lane, EventIndex index) const {
    return allocatorEventIn(arguments(lane, index), false);
}

std::vector<const File*> TextDetails::plainFiles() const {
    std::vector<const File*> files;
    for (const Source& source : sources_) {
        if (source.sheet || source.reader || !added_.empty()) return {};
        files.push_back(&source.file);
    }
    return files;
}

}  // namespace ridgeline
