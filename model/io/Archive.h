#pragma once

#include <functional>
#include <vector>

#include "model/base/Note.h"
#include "model/base/Task.h"
#include "model/io/File.h"

namespace ridgeline {

/// Unpacks the wanted members of a zip or tar file, each into a private file with no name on disk, so a
/// member's path leads nowhere. Their paths continue the archive's. An archive that breaks off gives its
/// whole members, and a note.
std::vector<File> unpackArchive(const File& packed,
                                const std::function<bool(const std::filesystem::path&)>& isWanted,
                                const Task& task, std::vector<Note>& notes);

}  // namespace ridgeline
