#pragma once

#include <QWidget>

namespace ridgeline {

/// Moves the keyboard through what is on screen in the order of the layouts. Qt's own order is that of
/// creation, which puts the links of a late result last. False if the keyboard is in nothing that it knows.
bool focusAsLaidOut(QWidget& root, bool forwards);

}  // namespace ridgeline
