#pragma once

#include <string>

#include "core/base/json.h"

namespace lexiscope {

/// What rounding a model's weights does to its perplexity on one text.
struct PrecisionCost {
    std::string precision;
    double rounded;  ///< The perplexity in that precision.
    double exact;    ///< The perplexity in float32.

    double change() const { return rounded / exact - 1; }
    Json json() const {
        return {{"precision", precision}, {"float32_perplexity", exact}, {"perplexity_change", change()}};
    }
    std::string sentence() const;
};

}  // namespace lexiscope
