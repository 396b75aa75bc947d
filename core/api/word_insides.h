// The capabilities by which static word models show their workings.
#pragma once

#include "core/api/word_vectors.h"
#include "core/text/cooccurrence.h"

namespace lexiscope {

/// Its vectors are weighted counts, or a factorisation of them.
class Counted : public virtual Model {
public:
    static constexpr std::string_view capability = "Counted";

    struct Recipe {
        enum class Weighting { None, TfIdf, Ppmi };

        Weighting weighting = Weighting::Ppmi;
        size_t window = 0;  ///< With 0, the columns are documents.
        double smoothing = 1;
        double shift = 1;
        double singularPower = 1;
    };

    virtual const Recipe& recipe() const = 0;
};

/// It ranks the documents of its corpus.
class DocumentSearch : public virtual Model {
public:
    static constexpr std::string_view capability = "DocumentSearch";

    /// The cosine of each document to these terms, which are weighted as a document's are.
    virtual Vector documentCosines(std::span<const WordId> terms) const = 0;
};

/// A word's vector is made from those of its character n-grams.
class Subwords : public virtual Model {
public:
    static constexpr std::string_view capability = "Subwords";

    struct Piece {
        enum class Kind { Gram, Word, Bias };

        std::string text;
        Kind kind;
        Vector vector;  ///< Empty if it never occurred in training.
    };

    /// The word need not be in the vocabulary.
    virtual std::vector<Piece> piecesOf(std::string_view word) const = 0;
    /// How they are put together, as in "the mean".
    virtual std::string combination() const = 0;
};

/// A word has several vectors.
class Senses : public virtual Model {
public:
    static constexpr std::string_view capability = "Senses";

    struct Sense {
        struct Neighbour {
            WordId word;
            float cosine;  ///< To the nearest of that word's senses.
        };

        float share;  ///< Of the word's recent uses in training.
        std::vector<Neighbour> nearest;
    };

    /// The most used first.
    virtual std::vector<Sense> sensesOf(WordId word, size_t neighbours) const = 0;
};

// The two below work only in a model that was loaded with its training state.

/// It can work one update of its training through, on a copy.
class Stepwise : public virtual Model {
public:
    static constexpr std::string_view capability = "Stepwise";

    struct Update {
        struct Moved {
            std::string name;
            Vector before;
            Vector after;
        };

        /// One output vector, and what it was asked.
        struct Question {
            Moved output;
            std::string role;
            double label;
            double score;   ///< The dot product.
            double offset;  ///< Taken from the score in noise-contrastive estimation.
            double probability;
            double probabilityAfter;
        };

        std::vector<size_t> window;      ///< Places in the sentence, without the centre.
        std::vector<size_t> predictors;  ///< Those of them that make this prediction.
        std::vector<Moved> inputs;
        std::vector<Question> questions;
        std::string objective;
        double rate;
        double loss;
        double lossAfter;
    };

    /// Skip-gram makes one prediction from each word of the window, and `pair` says which.
    virtual Update update(std::span<const WordId> sentence, size_t centre, size_t pair, uint64_t seed) const = 0;
};

/// It was fitted to the logarithms of counts.
class CountFit : public virtual Model {
public:
    static constexpr std::string_view capability = "CountFit";

    virtual ContextWindow window() const = 0;
    virtual float fittedLogCount(WordId word, WordId context) const = 0;
};

}  // namespace lexiscope
