#pragma once

#include <iosfwd>

namespace ridgeline {

struct Trace;

// A trace as it lies in memory, without its details and summaries. Only the build that wrote an image can
// read it, and the reader trusts it, so the caller checks both.

void writeImage(const Trace& trace, std::ostream& to);
void readImage(std::istream& from, Trace& trace);

}  // namespace ridgeline
