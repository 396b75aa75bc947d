// The SGD loop of the models that update rows of an embedding matrix directly. Threads update without locks (Hogwild):
// two seldom write the same row, and a lost update does no harm.
#pragma once

#include "core/api/training.h"
#include "core/base/random.h"
#include "core/base/settings.h"
#include "core/kernels/word2vec.h"
#include "core/math/sparse_matrix.h"

namespace lexiscope::vectors {

/// A unit of training work. Its random choices depend only on the seed and its index, so a run can resume at any chunk.
struct Chunk {
    size_t begin;  ///< In tokens, or in the unit of RowModel::length().
    size_t end;
    Random random;
    float rate;           ///< Decays linearly to almost 0. At 0, the weights must not change.
    size_t measureEvery;  ///< The loss is needed for only one prediction in this many.
    double fraction = 1;  ///< The fraction of training that is complete.
};

class RowModel {
public:
    using Stepper = std::function<kernels::Loss(Chunk)>;

    virtual ~RowModel() = default;

    /// Returns the length of the "train", "valid" or "test" data; 0 if there is none.
    virtual size_t length(const std::string& role) const = 0;
    virtual size_t chunkLength() const { return 2048; }
    /// Returns the function that trains on a chunk. Each thread gets its own, which may hold scratch space.
    virtual Stepper stepper(const std::string& role) = 0;
    /// Returns the metrics other than the loss, by name.
    virtual std::map<std::string, double> scores(const std::string& /*role*/) const { return {}; }
    /// An upper bound on the loss of one prediction before training, used to detect divergence.
    virtual double untrainedLoss() const = 0;

    /// Returns the tensors of a snapshot, which must include "vectors".
    virtual Tensors weights() const = 0;
    virtual Tensors state() const = 0;
    virtual void restore(const Snapshot& snapshot) = 0;
};

/// Trains a model with the settings epochs, snapshots, seed, lr and threads.
Outcome trainRows(RowModel& model, const Settings& settings, std::optional<Snapshot> from, TrainingSink& sink);
/// Estimates from a short trial how many seconds trainRows() would take on data of this length.
double timeRows(RowModel& model, const Settings& settings, size_t length);
/// Returns the number of snapshots that trainRows() keeps.
size_t snapshotsKept(const Settings& settings);

/// A matrix whose rows are padded with zeros to the width that the kernels need.
class Rows : public Matrix {
public:
    Rows(size_t count, size_t dimension) : Matrix(count, paddedSize(dimension)), dimension_(dimension) {}

    /// Draws every value uniformly from ±`scale`.
    void randomise(Random& random, float scale);
    Vector unpadded() const;
    Tensor stored() const { return Tensor::of(unpadded(), {rows(), dimension_}); }
    void restore(const Tensors& tensors, const std::string& name);

private:
    size_t dimension_;
};

}  // namespace lexiscope::vectors
