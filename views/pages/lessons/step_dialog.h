#pragma once

#include <QWidget>

#include <optional>

#include "core/base/json.h"

namespace lexiscope {

/// Asks for a step's title, notes, equation and question. Returns the edited step, or nothing if the user cancels.
std::optional<Json> askForStepNotes(QWidget* parent, Json step);

}  // namespace lexiscope
