#pragma once

// Table 1 of Vaswani et al. (2017), measured: one layer's forward and backward pass over one sequence, on one thread.

#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/base/table.h"

namespace lexiscope {

/// Declares --dim, --longest, --window and --kernel.
const Declaration& costDeclaration();

struct LayerCosts {
    explicit LayerCosts(const Settings& settings, const Progress& progress = {});
    /// Restores the measurements that json() returned for the same width.
    LayerCosts(size_t dimension, const Json& measured);

    struct Layer {
        std::string name;
        std::string formula;
        std::string sequentialSteps;
        std::string longestPath;
        std::vector<double> seconds;  ///< For each length, the minimum of several trials.
        std::vector<double> bytes;    ///< For each length, the memory of both passes, without the weights.
    };

    size_t width;
    std::vector<size_t> lengths;
    std::vector<Layer> layers;

    /// Fits cost ∝ nᵖ to the three longest lengths above the width, and returns p. NaN with fewer than two lengths.
    double growth(const std::vector<double>& costs) const;
    Table table() const;
    Table points() const;
    Json json() const;
};

}  // namespace lexiscope
