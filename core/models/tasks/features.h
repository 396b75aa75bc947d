#pragma once

#include <QFile>
#include <QFloat16>

#include "core/api/contextual.h"
#include "core/api/training.h"

namespace lexiscope::neural {

/// Returns the layers of a base model. Static word embeddings count as one layer.
std::vector<Contextual::LayerShape> layersOf(const Base& base);
/// Returns the width of the widest layer. A narrower layer's features are repeated to fill this width.
size_t featureWidth(const Base& base);

/// A frozen model's hidden states for a task's examples, at every layer and in float16. A sentence's features are the
/// mean over its words. The features of a large task are cached on disk.
class Features {
public:
    /// Which words get a row in a token-labelling task.
    enum class Rows { Labelled, All };

    struct Request {
        const Base& base;
        const Dataset& task;
        Rows rows;
        bool untrained = false;

        uint64_t bytes() const;
        /// The cache file; empty if there is no cache or the task is too small to need one.
        Path file() const;
    };

    Features(const Request& request, const Progress& progress);

    /// An example's rows run from here to the next example's first row: one for each word, or one for each text.
    size_t firstRow(size_t example) const { return firstRows_[example]; }
    size_t layers() const { return layers_; }
    size_t width() const { return width_; }
    /// Copies the first `out.size()` features of a row. `normalised` applies layer normalisation to them.
    void read(size_t row, size_t layer, bool normalised, std::span<float> out) const;

private:
    std::vector<size_t> firstRows_;
    size_t layers_;
    size_t width_;
    Vector ones_;
    Vector zeros_;
    std::vector<qfloat16> own_;
    std::unique_ptr<QFile> file_;
    const qfloat16* values_ = nullptr;
};

}  // namespace lexiscope::neural
