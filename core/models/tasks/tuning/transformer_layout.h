#pragma once

// How a task becomes sequences (Radford et al. 2018; Devlin et al. 2019). The head reads the marked states.
//
//     GPT    <start> text <extract>*                  BERT   [CLS]* text [SEP]
//            <start> text <$> second <extract>*              [CLS]* text [SEP] second [SEP]
//
// A symmetric pair is read in both orders, and each choice is read as the second text. For tags BERT's head reads each
// word's first piece, and for a span every token of the question and a stretch of the passage.

#include "core/models/tasks/tuning/backbone.h"
#include "core/models/tasks/tuning/packed_batch.h"

namespace lexiscope::neural {

class TransformerLayout {
public:
    static inline const Words taskTokenNames{"<start>", "<$>", "<extract>"};

    /// Throws if this kind of network cannot take the task.
    TransformerLayout(const Backbone& backbone, const TunedTask& task);

    std::vector<Window> operator()(const Example& example) const;
    /// One text or two, between the marks. Over the limit, the longer loses its end.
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
    bool marked_;
    size_t limit_;
};

}  // namespace lexiscope::neural
