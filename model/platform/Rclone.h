#pragma once

#include <filesystem>
#include <span>

#include "model/base/Task.h"

// Buckets and other machines, through rclone, which alone sees the user's credentials. All throw FileError.
namespace ridgeline {

/// gs://bucket/path, s3://bucket/path, or host:path unless a file here has that name.
bool isRemote(std::string_view path);

/// "gs://bucket" or "host:": what a user allows downloads from.
std::string placeOfRemote(std::string_view url);

/// Whether `url` is `allowed` or lies under it.
bool liesUnderRemote(std::string_view url, std::string_view allowed);

struct RemoteFile {
    std::filesystem::path path;  ///< below the folder that was listed
    std::uint64_t size = 0;
    double modified = 0;  ///< seconds since 1970
};

struct RemoteListing {
    std::string folder;
    std::vector<RemoteFile> files;
    bool isOneFile = false;  ///< the URL named it
};

RemoteListing listRemote(const std::string& url, const Task& task);

/// Brings those that are missing or changed into the user's private cache, and returns the folder's copy
/// there. What was used longest ago makes room.
std::filesystem::path fetchRemote(const std::string& folder, std::span<const RemoteFile> files,
                                  const Task& task);

}  // namespace ridgeline
