#pragma once

#include <array>

#include "core/api/model.h"
#include "core/math/matrix.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// The capability of showing an LSTM's gates and states at each token.
class Gates : public virtual Model {
public:
    static constexpr std::string_view capability = "Gates";
    static constexpr std::array<const char*, 6> partNames{"input", "forget", "candidate", "output", "cell", "hidden"};

    /// A (tokens, units) matrix for each of `partNames`, taken just after each token is read.
    using Layer = std::vector<Matrix>;
    virtual std::vector<Layer> gates(const LmText& text) const = 0;
};

}  // namespace lexiscope
