// The training loop of the models that update rows of tables directly.
// Threads step at the same time without locks (Hogwild): two seldom write one row, and a lost step does no harm.
#pragma once

#include "core/api/training.h"
#include "core/base/random.h"
#include "core/base/settings.h"
#include "core/kernels/word2vec.h"
#include "core/math/sparse_matrix.h"

namespace lexiscope::vectors {

/// The unit of work. Its random choices depend only on the seed and its number, so a run can stop after any stretch.
struct Stretch {
    size_t begin;  ///< In tokens, or whatever else an epoch is made of.
    size_t end;
    Random random;
    float rate;           ///< It falls in a line to almost zero. At zero, nothing may change.
    size_t measureEvery;  ///< The loss is needed for only one prediction in so many.
    double fraction = 1;  ///< Of training that is done.
};

class RowModel {
public:
    using Stepper = std::function<kernels::Loss(Stretch)>;

    virtual ~RowModel() = default;

    /// The length of its "train", "valid" or "test" data; 0 if it has none.
    virtual size_t length(const std::string& role) const = 0;
    virtual size_t stretchLength() const { return 2048; }
    /// For one thread, which keeps its scratch space in it.
    virtual Stepper stepper(const std::string& role) = 0;
    /// Figures other than the loss, by name.
    virtual std::map<std::string, double> scores(const std::string& /*role*/) const { return {}; }
    /// That of one prediction before training, at most.
    virtual double untrainedLoss() const = 0;

    /// With "vectors" among them.
    virtual Tensors weights() const = 0;
    virtual Tensors state() const = 0;
    virtual void restore(const Snapshot& snapshot) = 0;
};

/// Reads the settings epochs, snapshots, seed, lr and threads.
Outcome trainRows(RowModel& model, const Settings& settings, std::optional<Snapshot> from, TrainingSink& sink);
/// The seconds that such training would take if an epoch had this length, from a short trial.
double timeRows(RowModel& model, const Settings& settings, size_t length);
/// How many snapshots it keeps.
size_t snapshotsKept(const Settings& settings);

/// Vectors whose rows are padded with zeros for the kernels.
class Rows : public Matrix {
public:
    Rows(size_t count, size_t dimension) : Matrix(count, paddedSize(dimension)), dimension_(dimension) {}

    /// Uniformly between ± scale.
    void randomise(Random& random, float scale);
    Vector unpadded() const;
    Tensor stored() const { return Tensor::of(unpadded(), {rows(), dimension_}); }
    void restore(const Tensors& tensors, const std::string& name);

private:
    size_t dimension_;
};

}  // namespace lexiscope::vectors
