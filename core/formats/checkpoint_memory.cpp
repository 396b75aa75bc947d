#include "core/formats/checkpoint_memory.h"

#include "core/base/limits.h"

namespace lexiscope {

CheckpointSizes CheckpointSizes::of(const Json& config, uint64_t weightBytes) {
    const auto sizeAmong = [&](std::initializer_list<const char*> keys, uint64_t most) -> uint64_t {
        for (const char* key : keys) {
            if (const Json size = config.value(key, Json()); size.is_number_integer() && size > 0 && size <= most)
                return size;
        }
        return 0;
    };
    const std::string dtype = valueOr(config, "dtype", valueOr<std::string>(config, "torch_dtype", ""));
    const std::string classes = toText(config.value("architectures", Json()));
    // A config that names no class may have any head.
    const bool predicts = classes.find("LM") != std::string::npos || classes.find("PreTraining") != std::string::npos ||
                          classes == "null";
    return {weightBytes, sizeAmong({"vocab_size"}, limits::pieces),
            sizeAmong({"hidden_size", "n_embd", "dim"}, limits::dimensions), dtype.ends_with("float16") ? 2U : 4U,
            predicts && valueOr(config, "tie_word_embeddings", true)};
}

uint64_t CheckpointSizes::memory() const {
    // The program, the tokeniser and the activations. docs/limits.md compares the estimate with measurements.
    constexpr uint64_t overhead = 100'000'000;
    // Weights keep their stored width. A tied output layer has a packed copy of the embedding matrix.
    const uint64_t embeddings = std::min(weightBytes, vocabulary * width * elementBytes);
    const uint64_t extra = overhead + (tiedOutput ? embeddings : 0);
    return std::min(weightBytes, UINT64_MAX - extra) + extra;
}

uint64_t bytesOfTensors(const Tensors& tensors) {
    uint64_t bytes = 0;
    for (const auto& [name, tensor] : tensors) bytes += tensor.bytes.size();
    return bytes;
}

}  // namespace lexiscope
