#pragma once

#include <functional>
#include <span>

#include "core/kernels/word2vec.h"
#include "core/models/words/word2vec/options.h"

namespace lexiscope::word2vec {

/// Returns the targets for one prediction of a window's centre word. It is called again for every prediction.
using TargetSource = std::function<std::span<const kernels::Target>(const kernels::Window&)>;

/// The update as the papers give it, one prediction at a time. The fast kernels are tested against this reference.
kernels::Loss trainTextbook(Architecture architecture, const kernels::Tables& tables, const kernels::WindowBatch& batch,
                            const TargetSource& targetsOf);

}  // namespace lexiscope::word2vec
