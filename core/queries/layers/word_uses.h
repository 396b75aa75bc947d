#pragma once

#include "core/api/contextual.h"
#include "core/base/table.h"
#include "core/math/projection.h"
#include "core/text/task.h"

namespace lexiscope {

/// One word in one sentence.
struct WordUse {
    Words words;
    size_t position;
    std::string sense;  ///< Empty if it is not known.
    bool typed = false;

    /// The sentence with the word in brackets, and no more than `reach` words on either side.
    std::string text(size_t reach = SIZE_MAX) const;
};

/// Where each layer of a model puts the uses of one word.
class WordUses {
public:
    /// Mean cosines. One is NaN where there is no such pair.
    struct MeanCosines {
        double within;   ///< Of two uses with one sense.
        double between;  ///< With different senses.
        double random;   ///< Of other words, from two of these sentences.
    };

    struct Neighbour {
        size_t use;
        double cosine;
    };

    /// There must be one use at least.
    WordUses(const Contextual& model, std::vector<WordUse> all);

    std::vector<WordUse> uses;
    std::vector<Contextual::LayerShape> layerShapes;

    /// Whether the layer has the same vector for all.
    bool isOnePoint(size_t layer) const;
    /// On the first two principal components of the unit vectors, and the share of each use's five nearest that are
    /// among its five nearest there.
    std::pair<std::vector<Point>, double> map(size_t layer) const;
    /// "cluster 1" and so on for each use, by k-means on cosines. The largest is the first.
    Words clusters(size_t layer, size_t count) const;
    std::vector<Neighbour> nearest(size_t layer, size_t use, size_t count) const;
    /// `senses` has one for each use.
    MeanCosines meanCosines(size_t layer, const Words& senses) const;
    Table meanCosineTable(const Words& senses) const;

private:
    std::vector<Matrix> units_;
    std::vector<double> random_;
};

}  // namespace lexiscope
