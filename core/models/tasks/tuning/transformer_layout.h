#pragma once

// The input formats for fine-tuning (Radford et al. 2018; Devlin et al. 2019). The head reads the states marked *.
//
//     GPT    <start> text <extract>*               BERT    [CLS]* text [SEP]
//            <start> text <$> second <extract>*            [CLS]* text [SEP] second [SEP]
//
// A symmetric pair is encoded in both orders, and each choice is encoded as the second text. For tagging, BERT's head
// reads each word's first subword token. For a span, it reads every token of the question and a window of the passage.

#include "core/models/tasks/tuning/backbone.h"
#include "core/models/tasks/tuning/packed_batch.h"

namespace lexiscope::neural {

class TransformerLayout {
public:
    static inline const Words taskTokenNames{"<start>", "<$>", "<extract>"};

    /// Throws if the backbone cannot perform this kind of task.
    TransformerLayout(const Backbone& backbone, const TunedTask& task);

    std::vector<Window> operator()(const Example& example) const;
    /// Encodes one text or a pair with special tokens, truncating the longer text until `most` tokens remain.
    Encoding framed(std::string_view text, std::string_view second, size_t most) const;
    size_t limit() const { return limit_; }

private:
    using Tokens = std::vector<Encoding::Token>;

    Tokens causalTokens(std::string_view text) const;
    Window whole(std::string_view text, std::string_view second) const;
    std::vector<Window> byWord(const Example& example) const;
    std::vector<Window> sliding(const Example& example) const;

    std::shared_ptr<const Lexicon> lexicon_;
    std::shared_ptr<const PieceTokenizer> pieces_;
    WordId firstTaskToken_;
    Dataset::Kind kind_;
    bool symmetric_;
    bool hasTaskTokens_;
    size_t limit_;
};

}  // namespace lexiscope::neural
