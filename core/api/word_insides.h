// The capabilities through which models of static embeddings show how they work.
#pragma once

#include "core/api/word_vectors.h"
#include "core/text/cooccurrence.h"

namespace lexiscope {

/// A count-based model, whose vectors are weighted counts or a factorisation of them.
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

/// A model that can rank the documents of its corpus for a query.
class DocumentSearch : public virtual Model {
public:
    static constexpr std::string_view capability = "DocumentSearch";

    /// Returns the cosine of each document to the query terms, which are weighted like a document's.
    virtual Vector documentCosines(std::span<const WordId> terms) const = 0;
};

/// A model that builds a word's vector from the vectors of its character n-grams.
class Subwords : public virtual Model {
public:
    static constexpr std::string_view capability = "Subwords";

    struct Piece {
        enum class Kind { Gram, Word, Bias };

        std::string text;
        Kind kind;
        Vector vector;  ///< Empty if it never occurred in training.
    };

    /// Returns the parts of a word's vector. The word need not be in the vocabulary.
    virtual std::vector<Piece> piecesOf(std::string_view word) const = 0;
    /// Describes how the parts are combined, as in "the mean".
    virtual std::string combination() const = 0;
};

/// A model with a vector for each sense of a word.
class Senses : public virtual Model {
public:
    static constexpr std::string_view capability = "Senses";

    struct Sense {
        struct Neighbour {
            WordId word;
            float cosine;  ///< The cosine to that word's nearest sense.
        };

        float share;  ///< The sense's fraction of the word's recent uses in training.
        std::vector<Neighbour> nearest;
    };

    /// Returns the word's senses, the most frequent first.
    virtual std::vector<Sense> sensesOf(WordId word, size_t neighbours) const = 0;
};

// The next two capabilities need a model that was loaded with its training state.

/// A model that can show one training update in detail, on a copy of its weights.
class Stepwise : public virtual Model {
public:
    static constexpr std::string_view capability = "Stepwise";

    struct Update {
        struct VectorChange {
            std::string name;
            Vector before;
            Vector after;
        };

        /// One binary prediction: an output vector, its target label and its score.
        struct BinaryPrediction {
            VectorChange output;
            std::string role;
            double label;
            double score;   ///< The dot product.
            double offset;  ///< Subtracted from the score in noise-contrastive estimation.
            double probability;
            double probabilityAfter;
        };

        std::vector<size_t> window;      ///< Positions in the sentence, without the centre.
        std::vector<size_t> predictors;  ///< The positions whose input vectors make this prediction.
        size_t target;                   ///< The position of the word that is predicted.
        std::vector<VectorChange> inputs;
        std::vector<BinaryPrediction> predictions;
        std::string objective;
        double rate;
        double loss;
        double lossAfter;
    };

    /// Works through one update. In skip-gram the centre word predicts each context word, and `pair` selects one.
    virtual Update update(std::span<const WordId> sentence, size_t centre, size_t pair, uint64_t seed) const = 0;
};

/// A model that is fitted to log co-occurrence counts, such as GloVe.
class CountFit : public virtual Model {
public:
    static constexpr std::string_view capability = "CountFit";

    virtual ContextWindow window() const = 0;
    virtual float fittedLogCount(WordId word, WordId context) const = 0;
};

}  // namespace lexiscope
