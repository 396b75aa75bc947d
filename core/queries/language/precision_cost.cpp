#include "core/queries/language/precision_cost.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/table.h"

namespace lexiscope {

std::string PrecisionCost::sentence() const {
    if (!std::isfinite(change())) return {};
    return fmt::format("{} {} the perplexity by {:.2f}%, from {} in float32.", precision,
                       rounded < exact ? "lowers" : "raises", 100 * std::abs(change()),
                       Cell::significant(exact, 5).text);
}

}  // namespace lexiscope
