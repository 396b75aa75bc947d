#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/formats/safetensors.h"
#include "core/kernels/packed.h"
#include "core/math/matrix.h"

namespace lexiscope::nn {

/// A handle to one of a network's learned matrices. A vector is a matrix of one row.
struct Parameter {
    size_t index;
};

/// A network's weights. Declaring them allocates nothing, so a network can be measured before it is known to fit.
class Parameters {
public:
    /// A uniform distribution for initial weights, given by its standard deviation and mean.
    struct Initializer {
        float deviation = 0;
        float mean = 0;
    };
    enum class Decay { Applied, Exempt };
    /// Whether a matrix serves for embedding lookup, as the weights of a matrix product, or both.
    enum class Use { Lookup, Matmul, Both };
    struct Entry {
        std::string name;
        size_t rows;
        size_t columns;
        Initializer initializer;
        size_t offset = 0;    ///< Its start in the flat array of all weights.
        size_t firstRow = 0;  ///< Its start among the rows of all matrices.
        Decay decay = Decay::Applied;
        bool isVector = false;
        Use use = Use::Lookup;
        bool isHidden = false;  ///< Whether it maps activations to activations, unlike an embedding or an output layer.
        double lrMultiplier = 1;  ///< Multiplies the learning rate; 0 freezes the parameter.
        bool isBorrowed = false;  ///< Whether it is loaded as for inference while others train, outside the snapshots.
        bool staysExact = false;  ///< Whether it is exempt from a lower precision.

        // A loaded entry has its floats, or its rows in the 16 bits of a file, or neither if it is only multiplied by.
        const float* values = nullptr;
        const char* narrow = nullptr;
        kernels::Format narrowFormat = kernels::Format::Bfloat16;
        kernels::Packed packed;  ///< For inference, its transpose.

        std::vector<size_t> shape() const { return isVector ? std::vector{columns} : std::vector{rows, columns}; }
        /// Copies one row as floats, from whichever form the entry has.
        void copyRow(size_t row, float* to) const;
    };
    /// An entry's stored values. Only an entry of Use::Matmul may be transposed. The tensor is float32, unless the
    /// entry is a token embedding or is multiplied by; those may have 16 bits.
    struct Stored {
        Tensor tensor;
        bool transposed = false;
        std::optional<kernels::Format> precision;  ///< The format to which products round the weights, if any.
    };
    using Source = std::function<Stored(const Entry&)>;
    /// Returns a source that finds each tensor under its entry's name.
    static Source sourceOf(const Tensors& stored);
    /// Flags stored weights so that they load with random initial values, but the same shapes and vocabulary.
    static Tensors untrained(Tensors stored);
    static bool isUntrained(const Tensors& stored);
    /// Flags stored weights so that matrix products use them as "bfloat16" or "int8".
    static Tensors inPrecision(Tensors stored, const std::string& precision);
    static std::optional<kernels::Format> precisionOf(const Tensors& stored);
    /// Returns an entry's stored values as floats in its own shape.
    static Tensor floatsOf(const Entry& entry, const Source& source);

    Parameter declare(std::string name, size_t rows, size_t columns, Initializer initializer,
                      Decay decay = Decay::Applied);
    /// Declares a bias or a gain, which is exempt from weight decay.
    Parameter declareVector(std::string name, size_t size, float initializer = 0);
    /// Declares the (outputs, inputs) weights of a hidden layer.
    Parameter declareHidden(std::string name, size_t outputs, size_t inputs, float deviation);
    Parameter usedAs(Use use, Parameter parameter) {
        entries_[parameter.index].use = use;
        return parameter;
    }
    void keepExact(Parameter parameter) { entries_[parameter.index].staysExact = true; }
    void setLrMultiplier(Parameter parameter, double lrMultiplier) {
        Entry& entry = entries_[parameter.index];
        entry.lrMultiplier = entry.isBorrowed ? 0 : lrMultiplier;
    }
    /// Freezes the entries for which `frozen` is true, and takes them out of the flat array of weights, so that they
    /// need no float32 copy, gradient or room in a snapshot. loadForInference() gives them their values.
    void borrow(const std::function<bool(const Entry&)>& frozen);
    const std::vector<Entry>& entries() const { return entries_; }
    const Entry& operator[](Parameter parameter) const { return entries_[parameter.index]; }
    /// Returns the number of weights, apart from the borrowed ones.
    size_t count() const { return count_; }
    size_t borrowedCount() const { return borrowedCount_; }
    /// Returns the size of the flat array of weights, in which each matrix starts on a cache line.
    size_t paddedCount() const { return padded_; }
    size_t rowCount() const { return rows_; }

    // Each of these three gives the weights their values. Only the first two allow training.
    void initialise(const Random& random);
    void copy(const Tensors& stored);
    void loadForInference(const Source& source);
    /// Overwrites the entries for which `wanted` is true.
    void loadSome(const Source& source, const std::function<bool(const Entry&)>& wanted);

    float* writable(Parameter parameter) { return own_.data() + (*this)[parameter].offset; }
    /// Returns a view of the weights, which is valid until they next change.
    Tensors tensors() const { return tensorsIn(own_.data()); }
    /// Like tensors(), over another flat array of paddedCount() floats.
    Tensors tensorsIn(const float* all) const;

private:
    void allocate();
    void place(Entry& entry);

    std::vector<Entry> entries_;
    size_t count_ = 0;
    size_t borrowedCount_ = 0;
    size_t padded_ = 0;
    size_t rows_ = 0;
    Matrix own_;
    Matrix packed_;
    std::vector<Tensor> stored_;  ///< The tensors that entries read in place.
};

/// One thread's gradients. A row that is not flagged as written counts as zeros, so a step that reads a few rows of a
/// large embedding matrix costs little.
struct Gradients {
    explicit Gradients(const Parameters& parameters)
        : values(1, parameters.paddedCount()), written(parameters.rowCount()) {}

    Matrix values;
    std::vector<uint8_t> written;
};

}  // namespace lexiscope::nn
