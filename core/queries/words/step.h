#pragma once

#include "core/api/word_insides.h"
#include "core/queries/common/query.h"
#include "core/text/concordance.h"

namespace lexiscope {

/// One update of skip-gram or CBOW on a sentence, laid out to be read.
struct UpdateSteps {
    static Signature signature();
    explicit UpdateSteps(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Choice {
        std::optional<size_t> centre;  ///< A place in the sentence.
        size_t pair = 0;
        uint64_t seed = 1;
    };

    /// `text` is a sentence; or a word, a query or nothing, for which a sentence is taken from the corpus.
    UpdateSteps(const IndexedCorpus& corpus, const WordVectors& vectors, const Stepwise& model, std::string_view text,
                const Choice& choice);

    std::vector<std::string> words;  ///< Those of the sentence that have vectors.
    std::vector<std::string> unknown;
    size_t centre = 0;
    size_t pair = 0;
    Stepwise::Update update;

    /// How many predictions this centre has.
    size_t pairs() const { return update.window.size() / update.predictors.size(); }
    /// Who predicts what.
    std::string setting() const;
    /// How the probabilities and the steps are worked out.
    std::string rule() const;
    std::string outcome() const;
    /// Of a full softmax, only the centre and the likeliest words.
    std::span<const Stepwise::Update::Question> questions() const;
    Table questionTable() const;
    /// The inputs, and then the outputs of questions().
    std::vector<Stepwise::Update::Moved> moved() const;
    Json json() const;
};

}  // namespace lexiscope
