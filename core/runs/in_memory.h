#pragma once

#include "core/api/family.h"

namespace lexiscope {

/// Trains a model on a small text without a workspace, and keeps nothing but the model. Throws if the text has no
/// words.
std::shared_ptr<const Model> trainInMemory(const Family& family, const TokenizedText& text, const Settings& settings);

}  // namespace lexiscope
