#pragma once

#include <string>
#include <vector>

#include "model/views/Focus.h"

namespace ridgeline {

/// All that is known about the focus, as plain text.
struct Inspection {
    struct Property {
        Message name;
        Message value;
        Subject subject;  ///< what the name leads to, if anything
    };

    struct Section {
        Message title;
        std::vector<Property> properties;
        std::string code;         ///< HLO or a source stack
        bool listsNames = false;  ///< of ops or events, which may be long
    };

    Message title;
    Message subtitle;
    std::optional<Kind> kind;
    std::vector<Section> sections;
};

/// Describes the focus or, without one, the selected time. Reads the file, so it belongs on a worker thread.
/// `timeline` may be null unless the focus has events or lanes.
Inspection inspect(const Query& query, const Focus& focus, const Timeline* timeline);

}  // namespace ridgeline
