#pragma once

#include <QWidget>

namespace lexiscope {

/// Shows the version, the licence, and the credits of the built-in data and the libraries.
void showAbout(QWidget* parent, const QString& workspace);

}  // namespace lexiscope
