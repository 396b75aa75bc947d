#include "core/models/tasks/tuning/rates.h"

#include <fmt/format.h>

#include <algorithm>

namespace lexiscope::neural {
namespace {

constexpr double unfreezingFraction = 0.3;
constexpr double lmLrMultiplier = 0.4;  // the paper uses 0.004, then 0.01 for the classifier

size_t frozenParts(int64_t freeze, size_t layers) {
    return freeze == 0 ? 0 : freeze < 0 ? layers + 1 : std::min<size_t>(freeze, layers) + 1;
}

}  // namespace

Declaration tuningRateDeclaration() {
    return {
        Setting{"pretrained", "Pretrained", true, "Start from the base model's weights, not only its architecture."},
        Setting{"freeze", "Frozen layers", 0,
                "Freeze the embeddings and this many of the lowest layers; 0 freezes nothing, and -1 all but the head."}
            .between(-1, 1000),
        Setting{"discriminative", "Discriminative rates", true,
                "Discriminative fine-tuning: each layer has a lower learning rate than the layer above it."},
        Setting{"slanted", "Slanted triangular", true,
                "Slanted triangular learning rates: a short warm-up, then a linear decay. Otherwise constant."},
        Setting{"unfreezing", "Gradual unfreezing", true, "Train the head first, then unfreeze layers from the top."},
        Setting{"rate-ratio", "Learning rate ratio", 2.6,
                "Discriminative fine-tuning divides the learning rate by this for each layer down."}
            .between(1, 100)
            .asAdvanced()};
}

TuningRates::TuningRates(const Settings& settings, size_t layers)
    : settings_(settings),
      layers_(layers),
      frozen_(frozenParts(settings.integer("freeze"), layers)),
      lmFraction_(frozen_ > layers ? 0 : settings.json().value("lm-tuning", 0.0)) {}

std::string TuningRates::partName(size_t part) const {
    return part == 0 ? "input" : part > layers_ ? "head" : fmt::format("layer {}", part);
}

std::vector<double> TuningRates::at(const nn::Schedule& schedule, double progress) const {
    const bool language = modelsLanguage(progress);
    const double within = language ? progress / lmFraction_ : (progress - lmFraction_) / (1 - lmFraction_);
    double rate =
        (settings_.flag("slanted") ? schedule.rate(within) : settings_.real("lr")) * (language ? lmLrMultiplier : 1);
    const size_t top = language ? layers_ : layers_ + 1;
    const double unfrozen = settings_.flag("unfreezing") && !language ? std::min(1.0, within / unfreezingFraction) : 1;
    const size_t lowest = std::max(frozen_, top - static_cast<size_t>(unfrozen * static_cast<double>(top)));
    std::vector<double> rates(parts());
    for (size_t part = top + 1; part-- > lowest;) {
        rates[part] = rate;
        if (settings_.flag("discriminative")) rate /= settings_.real("rate-ratio");
    }
    // The embedding matrix is tied to the language model's output layer, so it takes the top layer's learning rate.
    if (language && lowest == 0) rates.front() = rates[top];
    return rates;
}

}  // namespace lexiscope::neural
