#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/base/Note.h"
#include "model/base/Task.h"
#include "model/base/Time.h"
#include "model/formats/xspace/Stats.h"
#include "model/platform/File.h"

namespace ridgeline::xspace {

/// A plane's tables, and where its lines lie in the file.
struct Plane {
    const File* file = nullptr;
    std::uint64_t id = 0;
    std::string name;
    std::vector<Extent> lines;
    absl::flat_hash_map<std::uint64_t, Extent> eventMetadata;
    StatTable statTable;
    std::vector<std::string> encodedStats;

    /// Its views point into this plane.
    StatList stats() const;

    bool isHost() const { return name.starts_with("/host:"); }
    bool isDevice() const { return name.starts_with("/device:"); }
    /// "/device:TPU:0" gives "TPU:0".
    std::string_view shortName() const { return std::string_view(name).substr(name.find(':') + 1); }
};

/// The outline of one host's file: everything but the events.
struct Space {
    explicit Space(File source) : file(std::move(source)) {}

    File file;
    std::uint64_t convertedBytes = 0;  ///< that were unpacked, or parsed as JSON, to get that file
    std::vector<Plane> planes;
    std::vector<std::string> hostnames;  ///< as stated
    std::string hostName;                ///< unique in its run
    std::vector<std::string> errors;
    std::vector<std::string> warnings;
    std::vector<Note> notes;  ///< about parts that could not be read
    /// By device, if it was rebuilt from damaged JSON.
    std::map<std::string, std::vector<TimeRange>> unrecorded;

    /// Null unless the file is an excerpt.
    const Plane* excerptPlane() const;
};

/// Throws FileError if not one plane can be read.
std::unique_ptr<Space> readSpace(File file, const Task& task);

}  // namespace ridgeline::xspace
