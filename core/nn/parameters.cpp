#include "core/nn/parameters.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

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

kernels::Format formatOf(const Tensor& tensor) {
    using enum kernels::Format;
    if (tensor.dtype == "F16" || tensor.dtype == "BF16") return tensor.dtype == "F16" ? Float16 : Bfloat16;
    tensor.values<float>();  // This throws unless the tensor holds floats.
    return Float32;
}

/// Packs the transpose of an entry's matrix, and lets go of the file's pages as it reads them.
void packEntry(const Parameters::Entry& entry, const Parameters::Stored& stored, char* to) {
    const kernels::Format format = entry.packed.format;
    if (stored.transposed) {
        kernels::pack({asFloats(stored.tensor).values<float>().data(), entry.columns, entry.rows}, format, to);
        return evict(stored.tensor);
    }
    constexpr size_t together = 128;
    constexpr size_t betweenEvictions = 32 * together;
    const kernels::Format own = formatOf(stored.tensor);
    const size_t rowBytes = stored.tensor.bytes.size() / entry.rows;
    Vector floats(std::min(together, entry.rows) * entry.columns);
    for (size_t first = 0; first < entry.rows; first += together) {
        const size_t count = std::min(together, entry.rows - first);
        kernels::widen(own, stored.tensor.bytes.data() + first * rowBytes, count * entry.columns, floats.data());
        kernels::pack(kernels::View{floats.data(), count, entry.columns}.transposed(), format,
                      to + kernels::packedBytes(format, entry.columns, first));
        if ((first + count) % betweenEvictions == 0 || first + count == entry.rows) evict(stored.tensor);
    }
}

}  // namespace

void Parameters::Entry::copyRow(size_t row, float* to) const {
    if (values != nullptr) return static_cast<void>(std::copy_n(values + row * columns, columns, to));
    if (narrow != nullptr) return kernels::widen(narrowFormat, narrow + 2 * row * columns, columns, to);
    kernels::unpackColumn(packed, row, to);
}

Tensors Parameters::untrained(Tensors stored) {
    stored["untrained"] = {};
    return stored;
}

bool Parameters::isUntrained(const Tensors& stored) {
    return stored.contains("untrained");
}

Tensors Parameters::inPrecision(Tensors stored, const std::string& precision) {
    stored["precision " + precision] = {};
    return stored;
}

std::optional<kernels::Format> Parameters::precisionOf(const Tensors& stored) {
    if (stored.contains("precision int8")) return kernels::Format::Int8;
    return stored.contains("precision bfloat16") ? std::optional(kernels::Format::Bfloat16) : std::nullopt;
}

Tensor Parameters::floatsOf(const Entry& entry, const Source& source) {
    const Stored stored = source(entry);
    Tensor floats = asFloats(stored.tensor);
    floats.shape = entry.shape();
    if (!stored.transposed) return floats;
    const std::span<const float> from = floats.values<float>();
    Vector turned(from.size());
    for (size_t row = 0; row < entry.rows; ++row) {
        for (size_t column = 0; column < entry.columns; ++column)
            turned[row * entry.columns + column] = from[column * entry.rows + row];
    }
    evict(floats);
    return Tensor::of(std::move(turned), entry.shape());
}

Parameters::Source Parameters::sourceOf(const Tensors& stored) {
    return [stored](const Entry& entry) {
        if (isUntrained(stored)) {
            Vector values(entry.rows * entry.columns);
            initialiseEntry(entry, Random(1), values.data());
            return Stored{Tensor::of(std::move(values), entry.shape())};
        }
        const Tensor& tensor = tensorNamed(stored, entry.name, entry.shape().size());
        requireShape(tensor, entry.name, entry.shape());
        return Stored{tensor, false, precisionOf(stored)};
    };
}

Parameter Parameters::declare(std::string name, size_t rows, size_t columns, Initializer initializer, Decay decay) {
    place(entries_.emplace_back(
        Entry{.name = std::move(name), .rows = rows, .columns = columns, .initializer = initializer, .decay = decay}));
    return {entries_.size() - 1};
}

void Parameters::place(Entry& entry) {
    const size_t size = entry.rows * entry.columns;
    (entry.isBorrowed ? borrowedCount_ : count_) += size;
    entry.offset = entry.isBorrowed ? 0 : std::exchange(padded_, padded_ + (size + 15) / 16 * 16);
    entry.firstRow = entry.isBorrowed ? 0 : std::exchange(rows_, rows_ + entry.rows);
}

void Parameters::borrow(const std::function<bool(const Entry&)>& frozen) {
    count_ = borrowedCount_ = padded_ = rows_ = 0;
    for (Entry& entry : entries_) {
        entry.isBorrowed = frozen(entry);
        if (entry.isBorrowed) entry.lrMultiplier = 0;
        place(entry);
    }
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
    for (Entry& entry : entries_) {
        if (!entry.isBorrowed) entry.values = own_.data() + entry.offset;
    }
}

void Parameters::initialise(const Random& random) {
    allocate();
    for (const Entry& entry : entries_) {
        if (!entry.isBorrowed) initialiseEntry(entry, random, own_.data() + entry.offset);
    }
}

void Parameters::copy(const Tensors& stored) {
    allocate();
    loadSome(sourceOf(stored), [](const Entry&) { return true; });
}

void Parameters::loadSome(const Source& source, const std::function<bool(const Entry&)>& wanted) {
    for (const Entry& entry : entries_) {
        if (entry.isBorrowed || !wanted(entry)) continue;
        const Tensor floats = floatsOf(entry, source);
        std::ranges::copy(floats.values<float>(), own_.data() + entry.offset);
        evict(floats);
    }
}

void Parameters::loadForInference(const Source& source) {
    const auto roomFor = [](const Entry& entry, kernels::Format format) {
        return entry.use == Use::Lookup ? 0 : (kernels::packedBytes(format, entry.columns, entry.rows) + 63) / 64 * 64;
    };
    // Only the source knows each format, so there is room for the largest. Pages that are not written cost nothing.
    size_t most = 0;
    for (const Entry& entry : entries_)
        most += std::max(roomFor(entry, kernels::Format::Float32), roomFor(entry, kernels::Format::Int8));
    packed_ = Matrix(1, most / sizeof(float));
    stored_.resize(entries_.size());
    std::atomic<size_t> used = 0;
    parallelFor(entries_.size(), 1, [&](size_t index, size_t) {
        Entry& entry = entries_[index];
        if (borrowedCount_ > 0 && !entry.isBorrowed) return;
        const Stored stored = source(entry);
        const kernels::Format own = formatOf(stored.tensor);
        if (entry.use != Use::Lookup) {
            const bool rounds = stored.precision && !entry.staysExact;
            const kernels::Format format = rounds ? *stored.precision : own;
            char* room = reinterpret_cast<char*>(packed_.data()) + used.fetch_add(roomFor(entry, format));
            entry.packed = {room, format, entry.columns, entry.rows, rounds};
            packEntry(entry, stored, room);
        }
        if (entry.use == Use::Matmul) return;
        stored_[index] = stored.tensor;
        if (own == kernels::Format::Float32) {
            entry.values = stored.tensor.values<float>().data();
        } else {
            entry.narrow = stored.tensor.bytes.data();
            entry.narrowFormat = own;
        }
    });
}

Tensors Parameters::tensorsIn(const float* all) const {
    Tensors result;
    for (const Entry& entry : entries_) {
        if (!entry.isBorrowed)
            result[entry.name] = Tensor::over(std::span(all + entry.offset, entry.rows * entry.columns), entry.shape());
    }
    return result;
}

}  // namespace lexiscope::nn
