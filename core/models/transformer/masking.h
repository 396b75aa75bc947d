#pragma once

#include "core/base/random.h"
#include "core/models/transformer/bert_network.h"
#include "core/text/piece_tokenizer.h"

namespace lexiscope::neural {

/// The settings --objective, --mask-rate, --mask-share and --random-share.
Declaration maskingDeclaration();
/// Whether the settings leave every target token visible to the model.
bool isUnmasked(const Settings& settings);

/// Input sequences with some tokens masked, and the targets to predict.
struct MaskedBatch : BertBatch {
    nn::Indices positions;  ///< The rows of the chosen tokens.
    nn::Indices targets;
    nn::Indices next;  ///< For each pair, a BertNetwork::Next.
};

/// Makes BERT's examples from a text. The tokeniser must be one that PieceTokenizer::learn made.
class Masker {
public:
    /// Throws if --mask-share and --random-share add up to more than 1.
    Masker(const PieceTokenizer& tokenizer, const TokenizedText& words, const Settings& settings);

    /// Returns the number of sentences with which an example can start.
    size_t size() const { return starts_.size(); }
    /// Returns roughly the mean number of tokens in an example.
    size_t meanLength() const;
    void add(size_t example, Random random, MaskedBatch& batch) const;

private:
    struct Sentence {
        size_t begin;
        size_t end;
        size_t document;
    };

    std::span<const WordId> tokensOf(size_t sentence) const;
    size_t randomSentence(size_t sentence, Random& random) const;
    void mask(size_t firstRow, Random& random, MaskedBatch& batch) const;

    MappedVector<WordId> tokens_;
    MappedVector<Sentence> sentences_;  ///< Long sentences are split.
    std::vector<uint32_t> starts_;
    WordId first_;
    WordId separator_;
    WordId mask_;
    WordId ordinary_;  ///< The first id after the special tokens.
    size_t vocabulary_;
    size_t context_;
    bool pairs_;
    double rate_;
    double maskShare_;
    double randomShare_;
};

}  // namespace lexiscope::neural
