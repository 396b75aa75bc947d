#pragma once

#include "core/queries/layers/uses.h"

namespace lexiscope {

/// The same uses of one word in several models. A static model gives them all one vector, and a contextual model gives
/// each its own.
struct Contrast {
    struct View {
        Run run;
        std::optional<WordUses> contextual;
        std::vector<std::pair<std::vector<Point>, double>> maps;  ///< WordUses::map of each layer.
        Words neighbours;  ///< For a static model, the words nearest to its one vector.

        /// Returns `wanted`, or the top layer if the model has no such layer.
        size_t layer(size_t wanted) const { return std::min(wanted, maps.size() - 1); }
        /// Returns the cosine between two uses, which is 1 in a static model.
        double cosine(size_t wanted, size_t use, size_t other) const {
            return contextual ? contextual->cosine(layer(wanted), use, other) : 1;
        }
    };

    static Signature signature();
    explicit Contrast(QueryContext& context);
    Report report(QueryContext& context) const;

    std::vector<WordUse> uses;
    std::vector<View> views;

    Words senses() const;
    /// Returns a row for each model, with its mean cosines and those between the typed sentences.
    Table table(size_t layer) const;
};

}  // namespace lexiscope
