#pragma once

#include "core/formats/safetensors.h"

namespace lexiscope {

// Stores a model's matrices in fewer bits. With 16 bits they are half-precision floats. With 8, each row is a scale
// times whole numbers from −127 to 127 (absolute-maximum quantisation).

/// Returns the tensors with each large matrix of floats in 8 or 16 bits a weight.
Tensors quantised(Tensors tensors, size_t bits);
/// Returns the result of quantised() as floats again, and any other tensors as they are.
Tensors dequantised(Tensors tensors);

}  // namespace lexiscope
