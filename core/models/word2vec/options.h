#pragma once

#include "core/base/settings.h"

namespace lexiscope::word2vec {

enum class Architecture { SkipGram, Cbow };

/// The settings as plain values, for the inner loops.
struct Options {
    Options(Architecture chosen, const Settings& settings)
        : architecture(chosen),
          dimension(settings.count("dim")),
          window(settings.count("window")),
          epochs(settings.count("epochs")),
          minCount(settings.count("min-count")),
          maxVocabulary(settings.count("max-vocab")),
          negatives(settings.count("negative")),
          snapshots(settings.count("snapshots")),
          seed(settings.count("seed")),
          sample(settings.real("sample")),
          rate(settings.real("lr")),
          threads(static_cast<int>(settings.integer("threads"))),
          hierarchical(settings.text("objective") == "hierarchical"),
          textbook(settings.text("update") == "textbook") {}

    size_t epochsPerSnapshot() const { return std::max<size_t>(1, (epochs + snapshots - 1) / snapshots); }

    Architecture architecture;
    size_t dimension;
    size_t window;
    size_t epochs;
    size_t minCount;
    size_t maxVocabulary;
    size_t negatives;
    size_t snapshots;
    size_t seed;
    double sample;
    double rate;
    int threads;
    bool hierarchical;
    bool textbook;
};

}  // namespace lexiscope::word2vec
