#pragma once

#include "core/base/settings.h"

namespace lexiscope::word2vec {

enum class Architecture { SkipGram, Cbow };

/// The settings as plain values, which the inner loops can read quickly.
struct Options {
    enum class Goal { Negative, Hierarchical, Nce, Softmax };

    Options(Architecture chosen, const Settings& settings, double power = 0.75)
        : architecture(chosen),
          dimension(settings.count("dim")),
          window(settings.count("window")),
          negatives(settings.count("negative")),
          seed(settings.count("seed")),
          sample(settings.real("sample")),
          objective(settings.json().value("objective", "negative")),
          goal(objective == "hierarchical" ? Goal::Hierarchical
               : objective == "nce"        ? Goal::Nce
               : objective == "softmax"    ? Goal::Softmax
                                           : Goal::Negative),
          textbook(settings.json().value("update", "") == "textbook"),
          noisePower(power) {}

    Architecture architecture;
    size_t dimension;
    size_t window;
    size_t negatives;
    size_t seed;
    double sample;
    std::string objective;
    Goal goal;
    bool textbook;
    double noisePower;          ///< Negative samples are drawn in proportion to their counts to this power.
    bool fixedWindow = false;   ///< If true, the window size is fixed instead of sampled.
    bool rollingNoise = false;  ///< If true, a negative sample is reused within a few dozen windows, and then dropped.
};

}  // namespace lexiscope::word2vec
