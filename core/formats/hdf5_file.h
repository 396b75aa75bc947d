#pragma once

#include "core/formats/safetensors.h"

namespace lexiscope {

/// Reads every dataset of an HDF5 file as floats, keyed by its path without the leading slash.
Tensors readHdf5(const Path& path);

}  // namespace lexiscope
