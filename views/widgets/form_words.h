#pragma once

#include <QString>

#include "core/base/settings.h"

namespace lexiscope {

/// Tells inFormWords() the labels of some settings. A name keeps the first label that it is given.
void nameSettings(const Declaration& declaration);

/// Returns a message with each command-line flag replaced by its label in the window, so that "Give --holdout" reads
/// "Give “Held out”". Text in quotes is the user's, and stays as it is.
QString inFormWords(const QString& message);

}  // namespace lexiscope
