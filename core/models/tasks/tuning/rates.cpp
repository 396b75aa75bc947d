#include "core/models/tasks/tuning/rates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lexiscope::neural {
namespace {

constexpr double thawingShare = 0.3;
constexpr double languageRateShare = 0.4;  // the paper's 0.004 to 0.01

size_t frozenParts(int64_t freeze, size_t layers) {
    return freeze == 0 ? 0 : freeze < 0 ? layers + 1 : std::min<size_t>(freeze, layers) + 1;
}

}  // namespace

Declaration tuningRateDeclaration() {
    const auto method = [](const char* name, const char* label, const char* help) {
        return Setting{name, label, true, help};
    };
    return {method("pretrained", "Pretrained",
                   "Start from the base's weights, or else only take its shape and vocabulary."),
            Setting{"freeze", "Frozen layers", 0,
                    "Keep the input table and this many of the lowest layers as they are; -1 keeps all."}
                .between(-1, 1000),
            method("discriminative", "Discriminative rates", "Each layer learns more slowly than the one above it."),
            method("slanted", "Slanted triangle", "The rate rises briefly and then falls, or else it is constant."),
            method("unfreezing", "Gradual unfreezing",
                   "Train the head alone at first, then ever more layers from the top."),
            Setting{"rate-ratio", "Rate ratio", 2.6, "How many times more slowly, with discriminative rates."}
                .between(1, 100)
                .asAdvanced()};
}

TuningRates::TuningRates(const Settings& settings, size_t layers)
    : settings_(settings),
      layers_(layers),
      frozen_(frozenParts(settings.integer("freeze"), layers)),
      languageShare_(frozen_ > layers ? 0 : settings.json().value("lm-tuning", 0.0)) {}

std::string TuningRates::partName(size_t part) const {
    return part == 0 ? "input" : part > layers_ ? "head" : fmt::format("layer {}", part);
}

std::vector<double> TuningRates::at(const nn::Schedule& schedule, double progress) const {
    const bool language = modelsLanguage(progress);
    const double within = language ? progress / languageShare_ : (progress - languageShare_) / (1 - languageShare_);
    double rate =
        (settings_.flag("slanted") ? schedule.rate(within) : settings_.real("lr")) * (language ? languageRateShare : 1);
    const size_t top = language ? layers_ : layers_ + 1;
    const double thawed = settings_.flag("unfreezing") && !language ? std::min(1.0, within / thawingShare) : 1;
    const size_t lowest = std::max(frozen_, top - static_cast<size_t>(thawed * static_cast<double>(top)));
    std::vector<double> rates(parts());
    for (size_t part = top + 1; part-- > lowest;) {
        rates[part] = rate;
        if (settings_.flag("discriminative")) rate /= settings_.real("rate-ratio");
    }
    // A language model's table is its output layer too.
    if (language && lowest == 0) rates.front() = rates[top];
    return rates;
}

}  // namespace lexiscope::neural
