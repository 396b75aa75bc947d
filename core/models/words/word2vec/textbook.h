#pragma once

#include <functional>
#include <span>

#include "core/kernels/word2vec.h"
#include "core/models/words/word2vec/options.h"

namespace lexiscope::word2vec {

/// Gives the targets for one prediction of a window's centre word. It is asked again for every pair.
using TargetSource = std::function<std::span<const kernels::Target>(const kernels::Window&)>;

/// The update as the papers write it, one prediction at a time: the slow twin that the kernels are tested against.
kernels::Loss trainTextbook(Architecture architecture, const kernels::Tables& tables, const kernels::WindowBatch& batch,
                            const TargetSource& targetsOf);

}  // namespace lexiscope::word2vec
