#include "core/nn/parameters.h"

#include <algorithm>
#include <cmath>

#include "core/base/threads.h"
#include "core/kernels/products.h"

namespace lexiscope::nn {

namespace {

void initialiseEntry(const Parameters::Entry& entry, const Random& random, float* values) {
    Random own = random.fork(stableHash(entry.name));
    const float range = std::sqrt(12.0F) * entry.initializer.deviation;
    std::generate_n(values, entry.rows * entry.columns,
                    [&] { return entry.initializer.mean + range * (own.uniform() - 0.5F); });
}

}  // namespace

Tensors Parameters::untrained(Tensors stored) {
    stored["untrained"] = {};
    return stored;
}

bool Parameters::isUntrained(const Tensors& stored) {
    return stored.contains("untrained");
}

Parameters::Source Parameters::sourceOf(const Tensors& stored) {
    return [&stored](const Entry& entry) {
        if (isUntrained(stored)) {
            Vector values(entry.rows * entry.columns);
            initialiseEntry(entry, Random(1), values.data());
            return Stored{Tensor::of(std::move(values), entry.shape())};
        }
        const Tensor& tensor = tensorNamed(stored, entry.name, entry.shape().size());
        requireShape(tensor, entry.name, entry.shape());
        return Stored{tensor};
    };
}

Parameter Parameters::declare(std::string name, size_t rows, size_t columns, Initializer initializer, Decay decay) {
    entries_.push_back({std::move(name), rows, columns, initializer, padded_, rows_, decay});
    count_ += rows * columns;
    padded_ += (rows * columns + 15) / 16 * 16;
    rows_ += rows;
    return {entries_.size() - 1};
}

Parameter Parameters::declareHidden(std::string name, size_t outputs, size_t inputs, float deviation) {
    const Parameter parameter = declare(std::move(name), outputs, inputs, {deviation});
    entries_.back().isHidden = true;
    return parameter;
}

Parameter Parameters::declareVector(std::string name, size_t size, float initializer) {
    const Parameter parameter = declare(std::move(name), 1, size, {.mean = initializer}, Decay::Exempt);
    entries_.back().isVector = true;
    return parameter;
}

void Parameters::allocate() {
    own_ = Matrix(1, padded_);
    for (Entry& entry : entries_) entry.values = own_.data() + entry.offset;
}

void Parameters::initialise(const Random& random) {
    allocate();
    for (const Entry& entry : entries_) initialiseEntry(entry, random, own_.data() + entry.offset);
}

void Parameters::copy(const Tensors& stored) {
    allocate();
    loadSome(sourceOf(stored), [](const Entry&) { return true; });
}

void Parameters::loadSome(const Source& source, const std::function<bool(const Entry&)>& wanted) {
    for (const Entry& entry : entries_) {
        if (!wanted(entry)) continue;
        const auto [tensor, transposed] = source(entry);
        const std::span<const float> from = tensor.values<float>();
        float* to = own_.data() + entry.offset;
        if (!transposed) std::ranges::copy(from, to);
        for (size_t row = 0; transposed && row < entry.rows; ++row) {
            for (size_t column = 0; column < entry.columns; ++column) *to++ = from[column * entry.rows + row];
        }
        evict(tensor);
    }
}

void Parameters::loadForInference(const Source& source) {
    std::vector<size_t> offsets{0};
    for (const Entry& entry : entries_)
        offsets.push_back(offsets.back() +
                          (entry.use == Use::Lookup ? 0 : kernels::packedSize(entry.columns, entry.rows)));
    own_ = Matrix(1, offsets.back());
    borrowed_.resize(entries_.size());
    parallelFor(entries_.size(), 1, [&](size_t index, size_t) {
        Entry& entry = entries_[index];
        const auto [tensor, transposed] = source(entry);
        const float* values = tensor.values<float>().data();
        if (entry.use != Use::Lookup) {
            kernels::pack(transposed ? kernels::View{values, entry.columns, entry.rows}
                                     : kernels::View{values, entry.rows, entry.columns}.transposed(),
                          own_.data() + offsets[index]);
            entry.packed = own_.data() + offsets[index];
        }
        if (entry.use == Use::Matmul) return evict(tensor);
        borrowed_[index] = tensor;
        entry.values = values;
    });
}

Tensors Parameters::tensorsIn(const float* all) const {
    Tensors result;
    for (const Entry& entry : entries_)
        result[entry.name] = Tensor::over(std::span(all + entry.offset, entry.rows * entry.columns), entry.shape());
    return result;
}

}  // namespace lexiscope::nn
