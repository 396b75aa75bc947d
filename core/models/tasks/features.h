#pragma once

#include <QFile>
#include <QFloat16>

#include "core/api/contextual.h"
#include "core/api/training.h"

namespace lexiscope::neural {

/// The layers of a base. Word vectors have just one.
std::vector<Contextual::LayerShape> outlineOf(const Base& base);
/// The width of a layer's features: that of the widest layer, as the others are repeated to fill it.
size_t featureWidth(const Base& base);

/// A frozen model's vectors for a task, at every layer and in 16 bits. A sentence's are the mean of its words'.
/// Those of a large task are kept on disk, and are not worked out again.
class Features {
public:
    /// Of a task that labels words.
    enum class Rows { Labelled, All };

    struct Order {
        const Base& base;
        const Dataset& task;
        Rows rows;
        bool untrained = false;

        uint64_t bytes() const;
        /// Empty if they are too few to keep.
        Path file() const;
    };

    Features(const Order& order, const Progress& progress);

    /// An example has the rows up to the next one's first: one for each word, or for each text.
    size_t firstRow(size_t example) const { return firstRows_[example]; }
    size_t layers() const { return layers_; }
    size_t width() const { return width_; }
    /// `normalised` gives a mean of 0 and a variance of 1 to the first `out.size()` numbers.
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
