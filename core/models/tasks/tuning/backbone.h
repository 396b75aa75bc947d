#pragma once

#include "core/api/training.h"
#include "core/models/common/transformer_config.h"
#include "core/text/lexicon.h"

namespace lexiscope::neural {

/// The configuration and tokeniser of a GPT or a BERT, whether trained here, imported or already fine-tuned.
struct Backbone {
    /// `own` is the settings of the run that stored the tensors. A fine-tuned run also stores its original base's.
    Backbone(const Tensors& stored, const Settings& own);
    explicit Backbone(const Base& base);

    bool isCausal() const { return shape.transformer.causal; }
    /// The first id of a GPT's three task tokens. They follow the vocabulary, unless an export has added them to it.
    WordId firstTaskToken() const { return shape.vocabulary - (hasTaskTokensInVocabulary() ? 3 : 0); }
    bool hasTaskTokensInVocabulary() const { return config.contains("task_marks"); }

    /// Returns a run's tensors with the embedding matrix of its parameters, which an adapter does not store.
    Tensors withEmbeddings(Tensors stored, const nn::Parameters::Source& source) const {
        if (!stored.contains("vectors"))
            stored["vectors"] = source({"vectors", shape.vocabulary, shape.transformer.width}).tensor;
        return stored;
    }

    Tensors description;  ///< The tensors that a fine-tuned run stores to rebuild this backbone.
    Settings settings;
    Json config;                                   ///< The config.json of an imported model; otherwise null.
    BertConfig shape;                              ///< Has no pretraining heads.
    std::shared_ptr<const Lexicon> lexicon;        ///< Set for a GPT only.
    std::shared_ptr<const PieceTokenizer> pieces;  ///< Set for a BERT only.
};

/// The task that a transformer was fine-tuned for.
struct TunedTask {
    LabelSet labels;
    bool symmetric = false;
    bool hasTaskTokens = true;  ///< False for a GPT that was fine-tuned elsewhere without them.
    size_t limit = SIZE_MAX;
};

}  // namespace lexiscope::neural
