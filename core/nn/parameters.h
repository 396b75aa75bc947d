#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/formats/safetensors.h"
#include "core/math/matrix.h"

namespace lexiscope::nn {

/// Stands for one of a network's learned matrices. A vector is a matrix of one row.
struct Parameter {
    size_t index;
};

/// A network's weights. Declaring them allocates nothing, so a network can be measured before it is known to fit.
class Parameters {
public:
    /// How weights begin: spread evenly about a mean.
    struct Initializer {
        float deviation = 0;
        float mean = 0;
    };
    enum class Decay { Applied, Exempt };
    /// Whether a matrix's rows are read, or it is the weights of a product, or both.
    enum class Use { Lookup, Matmul, Both };
    struct Entry {
        std::string name;
        size_t rows;
        size_t columns;
        Initializer initializer;
        size_t offset = 0;    ///< Among all weights.
        size_t firstRow = 0;  ///< Among all rows.
        Decay decay = Decay::Applied;
        bool isVector = false;
        Use use = Use::Lookup;
        double lrMultiplier = 1;  ///< Its share of the learning rate. At 0 it is frozen.
        const float* values = nullptr;
        const float* packed = nullptr;  ///< Its transpose as kernels::pack lays it out, if it was borrowed.

        std::vector<size_t> shape() const { return isVector ? std::vector{columns} : std::vector{rows, columns}; }
    };
    /// An entry's floats. Only those that are just multiplied may be transposed.
    struct Stored {
        Tensor tensor;
        bool transposed = false;
    };
    using Source = std::function<Stored(const Entry&)>;
    /// Tensors under the entries' own names.
    static Source sourceOf(const Tensors& stored);
    /// Stored weights that load as their network was before any training: the same shape and vocabulary, and no more.
    static Tensors untrained(Tensors stored);
    static bool isUntrained(const Tensors& stored);

    Parameter declare(std::string name, size_t rows, size_t columns, Initializer initializer,
                      Decay decay = Decay::Applied);
    /// A bias or a gain, which weight decay spares.
    Parameter declareVector(std::string name, size_t size, float initializer = 0);
    Parameter usedAs(Use use, Parameter parameter) {
        entries_[parameter.index].use = use;
        return parameter;
    }
    void setLrMultiplier(Parameter parameter, double lrMultiplier) {
        entries_[parameter.index].lrMultiplier = lrMultiplier;
    }
    const std::vector<Entry>& entries() const { return entries_; }
    const Entry& operator[](Parameter parameter) const { return entries_[parameter.index]; }
    size_t count() const { return count_; }
    /// The floats that hold them all, with each matrix starting on a cache line.
    size_t paddedCount() const { return padded_; }
    size_t rowCount() const { return rows_; }

    // Each of these gives the weights their values. Only the first two allow them to change.
    void initialise(const Random& random);
    void copy(const Tensors& stored);
    void loadForInference(const Source& source);
    /// Overwrites the entries that are wanted.
    void loadSome(const Source& source, const std::function<bool(const Entry&)>& wanted);

    float* writable(Parameter parameter) { return own_.data() + (*this)[parameter].offset; }
    /// The weights where they lie, and so valid only until they next change.
    Tensors tensors() const { return tensorsIn(own_.data()); }
    /// The same, from a copy of all paddedCount() floats.
    Tensors tensorsIn(const float* all) const;

private:
    void allocate();

    std::vector<Entry> entries_;
    size_t count_ = 0;
    size_t padded_ = 0;
    size_t rows_ = 0;
    Matrix own_;
    std::vector<Tensor> borrowed_;
};

/// One thread's gradients. A row that is not marked as written counts as zeros, so a step that reads a few words of a
/// large table costs little.
struct Gradients {
    explicit Gradients(const Parameters& parameters)
        : values(1, parameters.paddedCount()), written(parameters.rowCount()) {}

    Matrix values;
    std::vector<uint8_t> written;
};

}  // namespace lexiscope::nn
