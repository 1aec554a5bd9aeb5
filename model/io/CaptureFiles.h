#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "model/io/Content.h"

namespace ridgeline {

/// A file's name without its capture and compression suffixes.
std::string captureStem(const std::filesystem::path& file);

bool isNamedAsSpace(const std::filesystem::path& file);

/// A capture that was renamed, as opposed to the other protobufs that the profiler leaves beside one.
bool mayBeRenamedSpace(const std::filesystem::path& file);

/// JSON or CSV, which may or may not be a capture.
bool isNamedAsText(const std::filesystem::path& file);

struct CaptureFile {
    std::filesystem::path path;
    Head head;
};

/// The folder of the Ascend process that wrote the file, which has its files in several below it.
std::filesystem::path ascendFolderOf(const std::filesystem::path& file);

/// Whether the file is the rest of `other`: msprof cuts large outputs into slices.
bool isSliceWith(const std::filesystem::path& file, const std::filesystem::path& other);

/// The indices of each host's files. Only an Ascend process has more than one.
std::vector<std::vector<std::size_t>> filesByHost(std::span<const CaptureFile> files);

/// Files that one profiling session wrote.
struct Session {
    std::filesystem::path folder;
    std::vector<std::filesystem::path> files;
    std::vector<std::filesystem::path>
        jsonTwins;  ///< of XSpaces; shortened copies, for when those cannot be read
    bool sharesFolder = false;
};

/// Sorts the files under `root` into sessions, less those that repeat others. One whose content is no capture
/// counts only if its name says that it should be, so that opening it tells what is wrong with it.
std::vector<Session> sessionsAmong(const std::filesystem::path& root, std::vector<CaptureFile> files);

}  // namespace ridgeline
