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

    /// Returns the sentence with the word in brackets, and at most `reach` words on either side.
    std::string text(size_t reach = SIZE_MAX) const;
};

/// Returns the letter of a typed use. Those come first among a word's uses.
inline std::string typedLabel(size_t use) {
    return use < 26 ? std::string(1, static_cast<char>('A' + use)) : std::to_string(use + 1);
}

/// The contextual embeddings of the uses of one word, at every layer of a model.
class WordUses {
public:
    /// Mean cosine similarities. A mean over no pairs is NaN.
    struct MeanCosines {
        double within;   ///< Over pairs of uses with the same sense.
        double between;  ///< Over pairs of uses with different senses.
        double random;   ///< Over random pairs of other words, from different sentences.
    };

    struct Neighbour {
        size_t use;
        double cosine;
    };

    /// `all` must not be empty.
    WordUses(const Contextual& model, std::vector<WordUse> all);

    std::vector<WordUse> uses;
    std::vector<Contextual::LayerShape> layerShapes;

    /// Returns whether all uses have the same embedding in the layer.
    bool isOnePoint(size_t layer) const;
    /// Projects the unit vectors onto their first two principal components. Also returns the fraction of each use's
    /// five nearest neighbours that the projection preserves.
    std::pair<std::vector<Point>, double> map(size_t layer) const;
    /// Returns "cluster 1" and so on for each use, by k-means on cosines. Cluster 1 is the largest.
    Words clusters(size_t layer, size_t count) const;
    double cosine(size_t layer, size_t use, size_t other) const {
        return dot(units_.at(layer).row(use), units_[layer].row(other));
    }
    std::vector<Neighbour> nearest(size_t layer, size_t use, size_t count) const;
    /// `senses` has an entry for each use.
    MeanCosines meanCosines(size_t layer, const Words& senses) const;
    Table meanCosineTable(const Words& senses) const;

private:
    std::vector<Matrix> units_;
    std::vector<double> random_;
};

}  // namespace lexiscope
