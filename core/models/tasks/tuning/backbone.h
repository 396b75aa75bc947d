#pragma once

#include "core/api/training.h"
#include "core/models/common/transformer_config.h"
#include "core/text/lexicon.h"

namespace lexiscope::neural {

/// The shape and tokeniser of a GPT or a BERT, whether it was trained here, imported, or tuned already.
struct Backbone {
    /// `own` are the settings of the run that stored the tensors. A tuned run stores those of its first base.
    Backbone(const Tensors& stored, const Settings& own);
    explicit Backbone(const Base& base);

    bool isCausal() const { return shape.transformer.causal; }
    /// The ids from here on are a GPT's three marks. They lie beyond its vocabulary, unless it was exported with them.
    WordId firstTaskToken() const { return shape.vocabulary - (hasTaskTokensInVocabulary() ? 3 : 0); }
    bool hasTaskTokensInVocabulary() const { return config.contains("task_marks"); }

    Tensors description;  ///< What a tuned run must store to make this again.
    Settings settings;
    Json config;                                   ///< Null unless it was imported.
    BertConfig shape;                              ///< Without layers that predict tokens.
    std::shared_ptr<const Lexicon> lexicon;        ///< For a GPT.
    std::shared_ptr<const PieceTokenizer> pieces;  ///< For a BERT.
};

/// What a tuned transformer was tuned for.
struct TunedTask {
    LabelSet labels;
    bool symmetric = false;
    bool hasTaskTokens = true;  ///< False for a GPT that was tuned elsewhere, and reads its text bare.
    size_t limit = SIZE_MAX;
};

}  // namespace lexiscope::neural
