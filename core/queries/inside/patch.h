#pragma once

#include "core/queries/inside/prediction_input.h"

namespace lexiscope {

/// Activation patching: which activation of the clean text brings its answer back, when put into the corrupted text's
/// pass.
struct ActivationPatching {
    /// In the order of Patchable::Site.
    static constexpr std::array<const char*, 3> siteNames{"heads", "residual", "mlp"};

    struct Patch {
        std::string place;
        double value;
    };

    static Signature signature();
    explicit ActivationPatching(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Returns the share of the way from the corrupted value to the clean one, or NaN if those two are too close.
    double restored(double patched) const;
    /// Returns every patch, those that move the result furthest first.
    std::vector<Patch> ranked() const;
    Table table() const;

    Encoding clean;
    Encoding corrupted;
    ChosenTarget target;
    Patchable::Site site;
    Patchable::Effects effects{};
    std::string notice;
};

}  // namespace lexiscope
