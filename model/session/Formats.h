#pragma once

#include "model/ingest/Importer.h"
#include "model/store/Excerpt.h"

namespace ridgeline {

/// Every format. Of two that match a file equally, the first gets it.
std::span<const Importer* const> formats();

/// From its path and its first kHeadSize bytes.
Head identify(const Sample& sample);
/// With more to go by, where the file is at hand and unpacked. Throws FileError.
Head identify(const File& file, Sample sample);
const Importer* formatOfEvents(const json::TraceFile& events);

/// The format that has the strongest claim to the name.
const Importer& formatByName(const std::filesystem::path& file);
inline Naming namingOf(const std::filesystem::path& file) {
    return formatByName(file).namingOf(file);
}
inline bool isNamedAsCapture(const std::filesystem::path& file) {
    return namingOf(file) >= Naming::Own;
}

/// The format whose profiler makes such a folder for each capture, or null.
const Importer* formatOfFolder(const std::filesystem::path& folder);
/// The folder that the file shares with its host's others, if it has any; else the one that it lies in.
std::filesystem::path hostFolderAround(const std::filesystem::path& file);

// Excerpts of all formats are XSpaces.
std::string writeExcerpt(const Trace& trace, const Excerpt& excerpt, const Task& task);
bool isExcerpt(const std::filesystem::path& path);

bool isCompanion(const std::filesystem::path& fileOrFolder);
/// For a companion, the folder of the captures that it explains.
std::optional<std::filesystem::path> folderExplainedBy(const std::filesystem::path& file);

}  // namespace ridgeline
