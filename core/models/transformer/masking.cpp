#include "core/models/transformer/masking.h"

namespace lexiscope::neural {

Declaration maskingDeclaration() {
    return {
        Setting{"objective", "Objective", "both",
                "Masked language modelling with next-sentence prediction; masked language modelling alone, as when "
                "each sentence is a document; or, as a demonstration, predicting every token with none masked."}
            .oneOf({"both", "masked", "unmasked"}),
        Setting{"mask-rate", "Masking rate", 0.15, "The fraction of non-special tokens to predict."}.between(0.001, 1),
        Setting{"mask-share", "Of those, masked", 0.8, "The fraction of chosen tokens that become [MASK]."}
            .atMost(1)
            .asAdvanced(),
        Setting{"random-share", "Of those, replaced", 0.1,
                "The fraction of chosen tokens that become a random token. The rest stay unchanged."}
            .atMost(1)
            .asAdvanced()};
}

bool isUnmasked(const Settings& settings) {
    return settings.text("objective") == "unmasked" || settings.real("mask-share") + settings.real("random-share") == 0;
}

Masker::Masker(const PieceTokenizer& tokenizer, const TokenizedText& words, const Settings& settings)
    : first_(tokenizer.idOf(tokenizer.rules().first).value_or(0)),
      separator_(tokenizer.idOf(tokenizer.rules().separator).value_or(0)),
      mask_(tokenizer.idOf(tokenizer.rules().mask).value_or(0)),
      ordinary_(tokenizer.rules().added.size()),
      vocabulary_(tokenizer.vocabulary().size()),
      context_(settings.count("context")),
      pairs_(settings.text("objective") == "both"),
      rate_(settings.text("objective") == "unmasked" ? 1 : settings.real("mask-rate")),
      maskShare_(isUnmasked(settings) ? 0 : settings.real("mask-share")),
      randomShare_(isUnmasked(settings) ? 0 : settings.real("random-share")) {
    if (maskShare_ + randomShare_ > 1 + 1e-9)
        throw UsageError("--mask-share {} and --random-share {} add up to more than 1.", maskShare_, randomShare_);
    TokenizedText text = tokenizer.number(words);
    tokens_ = std::move(text.tokens);
    for (size_t sentence = 0, document = 0, begin = 0; sentence < text.sentenceEnds.size(); ++sentence) {
        document += sentence == text.documentEnds[document] ? 1 : 0;
        for (const size_t end = text.sentenceEnds[sentence]; begin < end;) {
            const size_t parts = (end - begin - 1) / (context_ - 2) + 1;
            sentences_.push_back({begin, begin + (end - begin) / parts, document});
            begin = sentences_.back().end;
            if (std::ranges::max(tokensOf(sentences_.size() - 1)) < ordinary_) sentences_.pop_back();
        }
    }
    for (size_t i = 0; i < sentences_.size(); ++i) {
        if (!pairs_ || (i + 1 < sentences_.size() && sentences_[i + 1].document == sentences_[i].document))
            starts_.push_back(i);
    }
}

std::span<const WordId> Masker::tokensOf(size_t sentence) const {
    return std::span(tokens_).subspan(sentences_[sentence].begin,
                                      sentences_[sentence].end - sentences_[sentence].begin);
}

size_t Masker::meanLength() const {
    return std::min(context_, (pairs_ ? 2 : 1) * tokens_.size() / std::max<size_t>(1, sentences_.size()) + 3);
}

/// Draws a negative example: never the true next sentence, and from another document if ten draws find one.
size_t Masker::randomSentence(size_t sentence, Random& random) const {
    size_t other = 0;
    for (int draw = 0; draw < 10; ++draw) {
        other = random.below(sentences_.size() - 1);
        other += other > sentence ? 1 : 0;
        if (sentences_[other].document != sentences_[sentence].document) break;
    }
    return other;
}

void Masker::add(size_t example, Random random, MaskedBatch& batch) const {
    const size_t sentence = starts_[example];
    std::span<const WordId> text = tokensOf(sentence);
    std::span<const WordId> second;
    if (pairs_) {
        const bool follows = random.below(2) == 0;
        batch.next.push_back(follows ? BertNetwork::Follows : BertNetwork::DoesNotFollow);
        second = tokensOf(follows ? sentence + 1 : randomSentence(sentence, random));
        // Truncation removes the tokens farthest from the boundary between the two sentences.
        while (text.size() + second.size() + 3 > context_)
            text.size() > second.size() ? text = text.subspan(1) : second = second.first(second.size() - 1);
    }
    const size_t firstRow = batch.tokens.size();
    batch.tokens.push_back(first_);
    for (uint32_t segment = 0; segment < (pairs_ ? 2 : 1); ++segment) {
        std::ranges::copy(segment == 0 ? text : second, std::back_inserter(batch.tokens));
        batch.tokens.push_back(separator_);
        batch.segments.resize(batch.tokens.size(), segment);
    }
    batch.ends.push_back(batch.tokens.size());
    mask(firstRow, random, batch);
}

void Masker::mask(size_t firstRow, Random& random, MaskedBatch& batch) const {
    nn::Indices rows;
    for (size_t row = firstRow; row < batch.tokens.size(); ++row) {
        if (batch.tokens[row] >= ordinary_) rows.push_back(row);
    }
    random.shuffle(rows);
    // Stochastic rounding keeps the masking rate right for short sentences too.
    const auto chosen = static_cast<size_t>(rate_ * static_cast<double>(rows.size()) + random.uniform());
    rows.resize(std::min(rows.size(), std::max<size_t>(chosen, 1)));
    for (const uint32_t row : rows) {
        batch.positions.push_back(row);
        batch.targets.push_back(batch.tokens[row]);
        const double draw = random.uniform();
        if (draw < maskShare_ + randomShare_)
            batch.tokens[row] = draw < maskShare_ ? mask_ : ordinary_ + random.below(vocabulary_ - ordinary_);
    }
}

}  // namespace lexiscope::neural
