#pragma once

#include "core/formats/safetensors.h"

namespace lexiscope {

/// Every data set of an HDF5 file as floats, under its path without the first slash.
Tensors readHdf5(const Path& path);

}  // namespace lexiscope
