#pragma once

// Reverse-mode automatic differentiation. Each operation computes its result and records its backward function on a
// tape; backward() calls those in reverse. A tape for inference records nothing, so one forward pass serves both. It
// can be asked for the gradient of an input, though, as integrated gradients need.

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "core/kernels/products.h"
#include "core/nn/arena.h"
#include "core/nn/parameters.h"

namespace lexiscope::nn {

class Tape;

using Indices = std::vector<uint32_t>;
/// The row at which each sequence of a batch ends. Sequences follow one another without padding, a row for each token.
using Sequences = std::vector<size_t>;

/// A matrix on a tape, with its gradient. Copies share one matrix, and none may outlive the tape.
class Value {
public:
    Value() = default;
    explicit operator bool() const { return node_ != nullptr; }

    Tape& tape() const { return *node_->tape; }
    size_t rows() const { return node_->rows; }
    size_t columns() const { return node_->columns; }
    size_t size() const { return rows() * columns(); }
    float* data() const { return node_->data; }
    float* row(size_t index) const { return data() + index * columns(); }
    std::span<float> values() const { return {data(), size()}; }
    kernels::View view() const { return {data(), rows(), columns()}; }

    /// out = x · Wᵀ, where W is `count` rows of this matrix from `first` on. Uses the packed copy if there is one.
    void project(const kernels::View& x, size_t first, size_t count, const kernels::Destination& out) const;

    /// The backward pass of project(): out = gradient · W. The matrix may exist only as a packed copy.
    void projectBack(const kernels::View& gradient, size_t first, const kernels::Destination& out) const;
    /// Copies a row. Unlike row(), it also serves a parameter that is not held as floats.
    void copyRow(size_t index, float* to) const;
    /// Like copyRow(), but with any rounding that project() applies to the weights.
    void copyProjectedRow(size_t index, float* to) const;
    /// Returns the parameter that this is, if any.
    const Parameters::Entry* entry() const { return node_->entry; }

    /// Frees the values of a result that nothing reads again. The gradient can still be used.
    void releaseValues() const {
        node_->ownData.reset();
        node_->data = nullptr;
    }

    /// Whether this is a parameter that no step updates. Operations on large parameters then skip its gradient.
    bool isFixed() const { return node_->fixed; }
    bool hasGradient() const { return node_->gradient != nullptr; }
    /// Returns `count` rows of the gradient from `first` on, to read or add to. They start as zeros.
    float* gradient(size_t first, size_t count) const;
    float* gradient() const { return gradient(0, rows()); }
    kernels::View gradientView() const { return {gradient(), rows(), columns()}; }
    /// Returns the destination through which a matrix product is added to `count` rows of the gradient from `first` on.
    kernels::Destination gradientDestination(size_t first, size_t count) const;
    kernels::Destination gradientDestination() const { return gradientDestination(0, rows()); }
    /// Adds the gradient of `other`, which has the same size, and may take over its buffer.
    void takeGradientOf(const Value& other) const;

private:
    friend class Tape;
    struct Node {
        Tape* tape;
        size_t rows;
        size_t columns;
        float* data;
        const Parameters::Entry* entry = nullptr;
        float* gradient = nullptr;
        uint8_t* written = nullptr;  ///< For a parameter, which rows of its gradient are in use.
        bool fixed = false;
        Arena::Buffer ownData;
        Arena::Buffer ownGradient;
    };

    explicit Value(Node node) : node_(std::make_shared<Node>(std::move(node))) {}

    std::shared_ptr<Node> node_;
};

class Tape {
public:
    /// Receives a named activation of the forward pass, and returns it or a replacement of the same shape.
    using Hook = std::function<Value(size_t layer, const Value& value)>;

    /// Makes a tape for inference, on which large operations may use `threads`.
    explicit Tape(const Parameters& parameters, int threads = 1) : parameters_(&parameters), threads_(threads) {}
    /// Makes a tape for training, on one thread.
    Tape(const Parameters& parameters, Gradients& gradients) : parameters_(&parameters), gradients_(&gradients) {}
    Tape(const Tape&) = delete;
    Tape& operator=(const Tape&) = delete;

    bool isTraining() const { return gradients_ != nullptr; }
    /// Whether a backward pass may follow, so that operations must keep what it needs.
    bool needsGradients() const { return isTraining() || learning_; }
    /// In inference, records every later operation, so that backward() gives the gradient of an input.
    void startRecording() { learning_ = true; }
    /// Returns `work()`, during which parameters are looked up in another set. For inference only.
    template <typename Work>
    auto with(const Parameters& other, Work work) {
        const Parameters* own = std::exchange(parameters_, &other);
        auto result = work();
        parameters_ = own;
        return result;
    }
    /// Returns a parameter as an operand. In training, its gradient accumulates in the tape's Gradients.
    Value operator()(Parameter parameter);
    /// Returns an uninitialised matrix.
    Value make(size_t rows, size_t columns);
    Value zeros(size_t rows, size_t columns);
    Value constant(std::span<const float> values, size_t rows);

    /// Records an operation. `backward` adds to the gradients of the inputs, and may overwrite that of the result.
    template <typename Backward>
    Value record(Value result, Backward backward) {
        if (learning_) records_.push_back({result, std::move(backward)});
        return result;
    }
    /// The backward pass: sets the parameters' gradients to those of the sum of `losses`, and empties the tape.
    void backward(const Value& losses);

    /// Covers [0, count) with `work(begin, end)` calls, each a multiple of `grain` long but for the last.
    void splitWork(size_t count, size_t grain, const std::function<void(size_t begin, size_t end)>& work) const;

    /// Between steps, lets the next batch use the memory of the last, whatever its length.
    void regroupMemory() { arena_.regroup(); }
    void releaseMemory() { arena_.shrink(); }
    size_t bytesTaken() const { return sizeof(float) * arena_.taken(); }

    /// Passes an activation through the hook of that name, if there is one.
    Value hook(std::string_view name, const Value& value) const;
    /// Sets a hook that only reads.
    void observe(const std::string& name, const std::function<void(const Value&)>& read);

    Random random{0};
    std::map<std::string, Hook, std::less<>> hooks;
    size_t layer = 0;  ///< The layer that is running, which the network sets for its hooks.

private:
    friend class Value;
    struct Record {
        Value result;
        std::function<void()> backward;
    };

    const Parameters* parameters_;
    Gradients* gradients_ = nullptr;
    int threads_ = 1;
    bool learning_ = false;  ///< Until a step reads a parameter that is not frozen, there is nothing to record.
    Arena arena_;
    std::vector<Record> records_;
};

}  // namespace lexiscope::nn
