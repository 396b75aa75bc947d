#include "core/formats/quantisation.h"

#include <QFloat16>
#include <algorithm>

#include "core/math/rounding.h"

namespace lexiscope {
namespace {

/// The name of an empty tensor that marks a quantised model.
constexpr const char* quantisedMark = "quantised";

std::string scalesOf(const std::string& name) {
    return name + ".row_scales";
}

Tensor storedAs(std::string dtype, std::vector<char> bytes, const std::vector<size_t>& shape) {
    Tensor tensor = Tensor::of(std::move(bytes), shape);
    tensor.dtype = std::move(dtype);
    return tensor;
}

Tensor inHalves(const Tensor& matrix) {
    const std::span values = matrix.values<float>();
    std::vector<char> bytes(values.size() * sizeof(qfloat16));
    qFloatToFloat16(reinterpret_cast<qfloat16*>(bytes.data()), values.data(), std::ssize(values));
    return storedAs("F16", std::move(bytes), matrix.shape);
}

/// Returns the matrix of bytes, and the scale of each row.
std::pair<Tensor, Tensor> inBytes(const Tensor& matrix) {
    const size_t width = matrix.shape[1];
    std::vector<char> bytes(matrix.shape[0] * width);
    std::vector<float> scales(matrix.shape[0]);
    for (size_t row = 0; row < scales.size(); ++row)
        scales[row] = roundToBytes(matrix.values<float>().subspan(row * width, width),
                                   reinterpret_cast<int8_t*>(&bytes[row * width]));
    return {storedAs("I8", std::move(bytes), matrix.shape), Tensor::of(std::move(scales))};
}

Tensor fromBytes(const Tensor& matrix, std::span<const float> scales) {
    const size_t width = matrix.shape[1];
    std::vector<float> values(matrix.bytes.size());
    for (size_t row = 0; row < scales.size(); ++row) {
        std::ranges::transform(
            matrix.bytes.substr(row * width, width), values.data() + row * width,
            [scale = scales[row]](char byte) { return scale * static_cast<float>(static_cast<int8_t>(byte)); });
    }
    evict(matrix);
    return Tensor::of(std::move(values), matrix.shape);
}

}  // namespace

Tensors quantised(Tensors tensors, size_t bits) {
    // Biases, gains and other small tensors take little room, and every token's result depends on them.
    constexpr size_t fewestColumns = 32;
    Tensors added{{quantisedMark, Tensor::of(std::vector<char>())}};
    for (auto& [name, tensor] : tensors) {
        if (tensor.dtype != "F32" || tensor.shape.size() != 2 || tensor.shape[1] < fewestColumns) continue;
        if (bits == 16) {
            tensor = inHalves(tensor);
        } else {
            std::tie(tensor, added[scalesOf(name)]) = inBytes(tensor);
        }
    }
    tensors.merge(added);
    return tensors;
}

Tensors dequantised(Tensors tensors) {
    if (tensors.erase(quantisedMark) == 0) return tensors;
    for (auto& [name, tensor] : tensors) {
        if (tensor.dtype == "F16") tensor = asFloats(tensor);
        if (tensor.dtype != "I8") continue;
        const Tensor scales = tensorNamed(tensors, scalesOf(name), 1);
        requireShape(scales, scalesOf(name), {tensorNamed(tensors, name, 2).shape[0]});
        tensor = fromBytes(tensor, scales.values<float>());
        tensors.erase(scalesOf(name));
    }
    return tensors;
}

}  // namespace lexiscope
