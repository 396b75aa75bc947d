#pragma once

#include "core/base/settings.h"

namespace lexiscope::word2vec {

enum class Architecture { SkipGram, Cbow };

/// The settings as plain values, for the inner loops.
struct Options {
    enum class Goal { Negative, Hierarchical, Nce, Softmax };

    Options(Architecture chosen, const Settings& settings)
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
          textbook(settings.json().value("update", "") == "textbook") {}

    Architecture architecture;
    size_t dimension;
    size_t window;
    size_t negatives;
    size_t seed;
    double sample;
    std::string objective;
    Goal goal;
    bool textbook;
    double noisePower = 0.75;
    bool wholeWindows = false;  ///< Each has the full reach, not a random one.
};

}  // namespace lexiscope::word2vec
