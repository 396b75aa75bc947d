#pragma once

#include "core/api/word_insides.h"
#include "core/base/equation.h"
#include "core/queries/common/query.h"
#include "core/text/concordance.h"

namespace lexiscope {

/// One gradient step of skip-gram or CBOW on a sentence, with all its intermediate values.
struct UpdateSteps {
    static Signature signature();
    explicit UpdateSteps(QueryContext& context);
    Report report(QueryContext& context) const;

    /// The options that select one update, as a view remembers them.
    struct Choice {
        std::optional<size_t> centre;  ///< The position of the centre word, from 0.
        size_t pair = 0;
        uint64_t seed = 1;
    };

    std::vector<std::string> words;  ///< The sentence's words that are in the vocabulary.
    std::vector<std::string> unknown;
    size_t centre = 0;
    size_t pair = 0;
    Stepwise::Update update;

    /// Returns the number of training pairs for this centre word.
    size_t pairs() const { return isSkipGram() ? update.window.size() : 1; }
    bool isSkipGram() const { return update.target != centre; }
    /// Returns the loss of this one prediction, with its numbers.
    Equation equation() const;
    /// Describes which words predict which.
    std::string setting() const;
    /// Returns the formulas for the score, the probability and the error.
    std::string rule() const;
    std::string outcome() const;
    /// Returns the scored outputs. For a full softmax, these are only the centre word and the likeliest words.
    std::span<const Stepwise::Update::BinaryPrediction> predictions() const;
    Table questionTable() const;
    /// Returns the updated input vectors, followed by the output vectors of predictions().
    std::vector<Stepwise::Update::VectorChange> moved() const;
};

}  // namespace lexiscope
