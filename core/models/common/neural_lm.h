#pragma once

#include "core/api/causal_lm.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/common/network.h"
#include "core/models/common/readout.h"

namespace lexiscope::neural {

/// A trained neural language model, which reads a text as one stream. Models trained here use </s> as the BOS token, so
/// they score the same tokens as an n-gram model.
class NeuralLm : public CausalLm, public DenseVectors, public virtual NetworkPredictor {
public:
    /// How many states of a recurrent network are held while a text is scored.
    static constexpr size_t streamTokensAtOnce = 4096;

    NeuralLm(const Architecture& architecture, const Tensors& weights, const Settings& settings);
    /// Takes the parameters from `source`. `weights` has the vocabulary and the embedding matrix.
    NeuralLm(const Architecture& architecture, const Tensors& weights, const Settings& settings, Lexicon lexicon,
             const nn::Parameters::Source& source);

    const Lexicon& lexicon() const override { return lexicon_; }
    std::vector<double> probabilities(const LmText& text, const Progress& progress) const override;
    std::vector<std::vector<double>> probabilitiesOfEach(std::span<const LmText> texts,
                                                         const Progress& progress) const override;
    std::vector<double> next(const LmText& text) const override { return incrementalDecoder()(text); }
    IncrementalDecoder incrementalDecoder() const override;
    bool isNormalised() const override { return true; }
    std::string context() const override;
    size_t reach() const override;
    std::shared_ptr<const CausalLm> withContext(size_t tokens, size_t stride) const override;
    DraftVerifier draftVerifier() const override;

    std::optional<WordId> find(std::string_view word) const override;

    Encoding tokensRead(std::string_view text, std::string_view second) const override;
    const WordList* outputs() const override { return &vocabulary().words; }

protected:
    const nn::Parameters& parameters() const override { return network_->parameters; }
    size_t embeddingWidth() const override { return dimension(); }
    Readout readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const override;
    const Network& network() const { return *network_; }
    /// Runs the forward pass over the BOS token and a text, so that the tape's hooks see the activations.
    void forward(nn::Tape& tape, const LmText& text) const;

private:
    /// Tokens to predict, and the BOS token that precedes them.
    struct Stream {
        WordId opening;
        std::span<const WordId> tokens;

        /// Returns the inputs that predict the tokens in [begin, end): the same tokens, shifted right by one.
        nn::Indices inputs(ptrdiff_t begin, ptrdiff_t end) const;
    };
    Stream streamOf(const LmText& text) const;
    /// Returns the part of the stream that can affect the next token.
    Stream openPartOf(const LmText& text) const;
    /// Returns the start of the sliding window in which a position is predicted.
    size_t windowStart(size_t position) const;

    /// Returns the context from which a feedforward model predicts one position.
    nn::Indices ngramBefore(const Stream& text, size_t position) const;

    void scoreSentences(const Stream& text, const Progress& progress, double* out) const;
    // These two write the probabilities of the tokens from `begin` on to `out`.
    void scoreWindows(nn::Tape& tape, const Stream& text, size_t begin, size_t end, double* out) const;
    void scoreStream(const Stream& text, const Progress& progress, double* out) const;
    /// Returns how many of `all` tokens to predict in one call of scoreWindows().
    size_t predictionsPerPass(size_t all) const;
    void score(const nn::Value& states, const Stream& text, size_t begin, double* out) const;

    Lexicon lexicon_;
    std::shared_ptr<Network> network_;
    size_t window_;  ///< The context length, or 0 for no limit.
    size_t stride_ = (window_ + 1) / 2;
};

}  // namespace lexiscope::neural
