#pragma once

#include "core/api/forward_pass.h"
#include "core/base/table.h"

namespace lexiscope {

/// The arithmetic that made one number of a forward pass. The last line's value is the one that the pass computed, and
/// is not derived from the lines above it.
struct PassWorking {
    /// The calculation of a line that adds up the lines since the last such line.
    static constexpr const char* sumOfLines = "sum of the above";

    struct Line {
        std::string name;
        std::string calculation;  ///< An expression in numbers, `sumOfLines`, or empty for a value that is looked up.
        double value;
    };

    /// `temperature` applies to a softmax over the outputs. The cell must exist.
    PassWorking(const ForwardPass& pass, size_t step, size_t row, size_t column, double temperature);

    Table table() const;

    std::vector<Line> lines;
};

/// Returns a sentence on how a step is computed, with the shapes of the matrices that it reads.
std::string formulaOf(const ForwardPass& pass, size_t step);
/// Returns a step's shape: (tokens, width), or (heads, tokens, tokens) for attention weights.
std::vector<size_t> shapeOf(const PassStep& step);
/// Returns the shape as in "14 × 768".
std::string shapeText(const PassStep& step);

/// The mean and the variance that layer normalisation takes of one row. RMSNorm, which does not centre the row, takes a
/// mean of 0, so that its variance is the mean square.
struct RowMoments {
    RowMoments(std::span<const float> row, bool centres);

    double mean = 0;
    double variance = 0;
};

}  // namespace lexiscope
