#pragma once

#include <QWidget>

namespace ridgeline {

/// Gives the splitters in `widget` the sizes that the user last dragged them to, and stores new ones under
/// `name`.
void rememberSplitters(QWidget& widget, const QString& name);

}  // namespace ridgeline
