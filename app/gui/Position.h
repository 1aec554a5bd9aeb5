#pragma once

#include "model/platform/Link.h"
#include "widgets/pages/TimelinePage.h"

namespace ridgeline {

/// Where the user is in one run: what Back returns to, and what a link leads to.
struct Position {
    QString view;
    Selection selection;
    bool isPerStep = true;
    Subject drill;
    Focus focus;
    TimelinePage::Sight sight;

    bool operator==(const Position&) const = default;
};

/// Adds what is not as in a capture that was just opened. Things go by their names, which outlast a release.
void describePosition(const Position& position, const Trace& trace, Link& link);

/// Throws UsageError for what the capture lacks.
Position positionIn(const Link& link, const Trace& trace);

}  // namespace ridgeline
