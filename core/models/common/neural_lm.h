#pragma once

#include "core/api/causal_lm.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/common/network.h"

namespace lexiscope::neural {

/// A trained network. It reads a text as one stream. Those trained here open it with an end mark, so they score the
/// same tokens as an n-gram.
class NeuralLm : public CausalLm, public DenseVectors {
public:
    /// How many states of a recurrent network are held while a text is scored.
    static constexpr size_t streamTokensAtOnce = 4096;

    NeuralLm(const Architecture& architecture, const Tensors& weights, const Settings& settings);
    /// For weights that lie elsewhere, or under other names. `weights` has the vocabulary and the table of vectors.
    NeuralLm(const Architecture& architecture, const Tensors& weights, const Settings& settings, Lexicon lexicon,
             const nn::Parameters::Source& source);

    const Lexicon& lexicon() const override { return lexicon_; }
    std::vector<double> probabilities(const LmText& text, const Progress& progress) const override;
    std::vector<double> next(const LmText& text) const override { return incrementalDecoder()(text); }
    IncrementalDecoder incrementalDecoder() const override;
    bool isNormalised() const override { return true; }
    std::string context() const override;
    size_t reach() const override;
    std::shared_ptr<const CausalLm> withContext(size_t tokens, size_t stride) const override;
    DraftVerifier draftVerifier() const override;

    std::optional<WordId> find(std::string_view word) const override;

protected:
    const Network& network() const { return *network_; }
    /// Runs the network over the opening token and then a text, for the sake of the tape's hooks.
    void forward(nn::Tape& tape, const LmText& text) const;

private:
    /// Tokens to predict, and what the network reads before them.
    struct Stream {
        WordId opening;
        std::span<const WordId> tokens;

        /// What the network reads to predict the tokens in [begin, end): for each, the one before.
        nn::Indices inputs(ptrdiff_t begin, ptrdiff_t end) const;
    };
    Stream streamOf(const LmText& text) const;
    /// The part of that which bears on the next token.
    Stream openPartOf(const LmText& text) const;
    /// Where the window that predicts a token begins.
    size_t windowStart(size_t position) const;

    /// What a network of a fixed context reads to predict one token.
    nn::Indices ngramBefore(const Stream& text, size_t position) const;

    void scoreSentences(const Stream& text, const Progress& progress, double* out) const;
    // Each fills in the probabilities of the tokens in [begin, end).
    void scoreWindows(const Stream& text, size_t begin, size_t end, int threads, double* out) const;
    void score(const nn::Value& states, const Stream& text, size_t begin, double* out) const;

    Lexicon lexicon_;
    std::shared_ptr<Network> network_;
    size_t window_;  ///< 0 for a stream.
    size_t stride_ = (window_ + 1) / 2;
};

}  // namespace lexiscope::neural
