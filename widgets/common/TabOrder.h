#pragma once

#include <QWidget>

namespace ridgeline {

/// Makes Tab go through what is on screen in the order of the layouts. Qt's own order is that of creation,
/// which puts the links of a late result last.
void chainAsLaidOut(QWidget& root);

}  // namespace ridgeline
