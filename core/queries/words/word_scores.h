#pragma once

// Scores on analogy and similarity sets, under the rules of gensim's evaluators so that the figures agree.

#include <optional>
#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/base/progress.h"
#include "core/base/table.h"
#include "core/eval/neighbours.h"
#include "core/formats/evaluation_sets.h"

namespace lexiscope {

/// Only this many of the most frequent words take part, unless the user says otherwise.
constexpr size_t usualRestriction = 300000;

/// Returns a predicate that tells whether a word is in the restricted vocabulary, ignoring case.
std::function<bool(std::string_view)> coverageOf(const WordVectors& vectors, size_t restriction);

struct AnalogyScore {
    struct Tally {
        std::string name;
        size_t correct = 0;
        size_t answered = 0;
        size_t skipped = 0;  ///< Questions with a word outside the vocabulary.

        std::optional<double> accuracy() const;
    };
    struct Failure {
        size_t section;
        AnalogyQuestion question;
        std::string answer;
    };

    Tally total{"all"};
    std::vector<Tally> sections;
    std::vector<Failure> failures;

    Json json() const;
    Table table() const;
    Table failureTable() const;
};

/// Case is ignored, and the first of a word's case variants supplies its vector.
AnalogyScore scoreAnalogies(const WordVectors& vectors, const AnalogySet& set, size_t restriction = usualRestriction,
                            const SearchOptions& options = {}, const Progress& progress = {});

struct SimilarityScore {
    struct Pair {
        SimilaritySet::Pair rated;
        double cosine;
        double rankGap;  ///< The rank by cosine minus the rank by rating.
    };

    std::optional<double> spearman;
    std::optional<double> pearson;
    std::vector<Pair> pairs;  ///< The pairs on which the model and the raters differ most come first.
    size_t skipped = 0;

    Json json() const;
    Table table() const;
    Table failureTable() const;
};

SimilarityScore scoreSimilarities(const WordVectors& vectors, const SimilaritySet& set,
                                  size_t restriction = usualRestriction, const Progress& progress = {});

}  // namespace lexiscope
