#pragma once

// Table 1 of Vaswani et al. (2017), measured: one layer's forward and backward pass over one sequence, on one thread.

#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/base/table.h"

namespace lexiscope {

/// --dim, --longest, --window and --kernel
const Declaration& costDeclaration();

struct LayerCosts {
    explicit LayerCosts(const Settings& settings, const Progress& progress = {});
    /// From what json() gave for the same width.
    LayerCosts(size_t dimension, const Json& measured);

    struct Layer {
        std::string name;
        std::string formula;
        std::string sequentialSteps;
        std::string longestPath;
        std::vector<double> seconds;  ///< For each length, the least of several tries.
        std::vector<double> bytes;    ///< All that the passes hold at once, weights aside.
    };

    size_t width;
    std::vector<size_t> lengths;
    std::vector<Layer> layers;

    /// The power of length that best fits a cost, over the three longest beyond the width. NaN if there are not two.
    double growth(const std::vector<double>& costs) const;
    Table table() const;
    Table points() const;
    Json json() const;
};

}  // namespace lexiscope
