#include "model/session/Formats.h"

#include <fmt/ranges.h>

#include "AllImporters.h"
#include "model/formats/xspace/PortableOps.h"
#include "model/formats/xspace/SpaceRecording.h"
#include "model/ingest/Database.h"
#include "model/ingest/json/TraceHead.h"

namespace ridgeline {

std::span<const Importer* const> formats() {
    static const std::array kFormats{
        &nsys::importer(),   &rocprof::importer(), &snapshot::importer(),
        &ncu::importer(),    &ascend::importer(),  &perfetto::importer(),
        &xspace::importer(), &pytorch::importer(), &summary::importer(),
    };
    return kFormats;
}

Head identify(const Sample& sample) {
    Head plain{sample.content};
    if (sample.content == Content::TraceJson) json::readTraceHead(sample.text, plain);
    Head best = plain;
    for (const Importer* format : formats()) {
        Head head = plain;
        const Match match = format->probe(sample, head);
        head.format = format;
        head.isSure = match == Match::Exact;
        if (head.isSure) return head;
        if (match == Match::Generic && !best.isCapture()) best = head;
    }
    return best;
}

Head identify(const File& file, Sample sample) {
    if (const Head head = identify(sample); head.isCapture() || sample.content != Content::Database)
        return head;
    // Its list of tables may lie anywhere.
    sample.text = fmt::format("{}", fmt::join(Database(file).tables(), " "));
    return identify(sample);
}

const Importer* formatOfEvents(const json::TraceFile& events) {
    return std::ranges::max(formats(), {},
                            [&](const Importer* format) { return format->probeEvents(events); });
}

const Importer& formatByName(const std::filesystem::path& file) {
    return *std::ranges::max(formats(), {}, [&](const Importer* format) { return format->namingOf(file); });
}

const Importer* formatOfFolder(const std::filesystem::path& folder) {
    const auto found = std::ranges::find_if(
        formats(), [&](const Importer* format) { return format->isCaptureFolder(folder); });
    return found == formats().end() ? nullptr : *found;
}

std::filesystem::path hostFolderAround(const std::filesystem::path& file) {
    for (const Importer* format : formats()) {
        if (const std::optional<std::filesystem::path> folder = format->hostFolderOf(file);
            folder && folder != file.parent_path())
            return *folder;
    }
    return file.parent_path();
}

std::string writeExcerpt(const Trace& trace, const Excerpt& excerpt, const Task& task) {
    std::optional<std::string> copied = trace.details->excerpt(trace, excerpt, task);
    return copied ? std::move(*copied) : xspace::writePortableExcerpt(trace, excerpt, task);
}

bool isExcerpt(const std::filesystem::path& path) {
    return xspace::isExcerpt(path);
}

bool isCompanion(const std::filesystem::path& fileOrFolder) {
    return std::ranges::any_of(formats(),
                               [&](const Importer* format) { return format->isCompanion(fileOrFolder); });
}

std::optional<std::filesystem::path> folderExplainedBy(const std::filesystem::path& file) {
    if (isCompanion(file.parent_path())) return file.parent_path().parent_path();
    return isCompanion(file) ? std::optional(file.parent_path()) : std::nullopt;
}

}  // namespace ridgeline
