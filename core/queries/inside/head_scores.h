#pragma once

#include <map>

#include "core/api/attention.h"
#include "core/api/predictor.h"
#include "core/formats/treebank.h"

namespace lexiscope {

/// Mean attention weights on random tokens that are followed by the same tokens again (Olsson et al. 2022).
struct RepeatScores {
    /// The key that each kind of head attends to: the token after the earlier occurrence of the query's token, the
    /// token before the query, or that earlier occurrence itself.
    static constexpr std::array<const char*, 3> names{"induction", "previous", "duplicate"};

    /// `kind` is one of `names`. The model must also be a Predictor and have WordVectors.
    RepeatScores(const Attention& model, const std::string& kind, uint64_t seed, const Progress& progress);

    std::vector<double> byHead;  ///< Layer by layer.
    double even = 0;             ///< The score of a head that spreads its attention evenly.
    size_t length;               ///< The number of tokens that are repeated.
};

/// How often each head's most attended word is the other end of a dependency (Clark et al. 2019).
struct RelationScores {
    /// The name of the entry for all relations together.
    static constexpr const char* all = "all";

    struct Best {
        double accuracy;
        bool fromDependent;  ///< Whether the dependent attends to its head word, or the head word to the dependent.
    };
    struct Relation {
        size_t count = 0;
        std::vector<std::array<size_t, 2>> hits;  ///< For each head, from the dependent and from the head word.
        std::map<ptrdiff_t, size_t> offsets;      ///< How often the head word lies this far after the dependent.

        Best bestFor(size_t head) const;
        /// Returns the offset that is right most often, and its accuracy.
        std::pair<ptrdiff_t, double> baseline() const;
    };

    RelationScores(const Attention& model, std::span<const TreeSentence> sentences, const Progress& progress);

    std::map<std::string, Relation> relations;
    size_t skipped = 0;  ///< Sentences that are too long for the model, or have a word that it does not read.
};

}  // namespace lexiscope
