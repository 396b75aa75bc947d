#pragma once

#include <array>

#include "core/models/ngram/table_model.h"

namespace lexiscope::ngram {

enum class Smoothing { Mle, AddAlpha, StupidBackoff, Interpolation, KneserNey };

/// The discounts that Kneser-Ney subtracts from adjusted counts of 0, 1, 2, and 3 or more.
struct Discounts {
    enum class Origin { Estimated, Fallback, Given };

    std::array<double, 4> amounts{0, 0.5, 1, 1.5};
    Origin origin = Origin::Fallback;

    /// Estimates the discounts from counts of counts. Returns the fallback values where KenLM would fail.
    static Discounts estimate(std::span<const uint32_t> adjusted);
    /// Whether the discounts are an unusable estimate. Training lists such orders in the tensor "fixed_orders".
    bool isDegenerate(bool fromLittleText) const;
    double of(uint32_t count) const { return amounts[std::min(count, 3U)]; }
};

/// An n-gram model that computes smoothed probabilities from stored counts on demand.
class CountedModel : public TableModel {
public:
    CountedModel(const Tensors& weights, const Settings& settings);

    bool isNormalised() const override { return smoothing_ != Smoothing::StupidBackoff; }
    Arithmetic explain(std::span<const WordId> history, WordId word) const override;
    std::shared_ptr<const NgramLm> withAlpha(double alpha) const override;
    Arpa toArpa() const override;

    /// The discounts of each order, starting with the unigrams.
    const std::vector<Discounts>& discounts() const { return discounts_; }
    /// Fits each order's interpolation weight λ by expectation-maximisation, to maximise the likelihood of `text`.
    std::vector<float> fitLambdas(const LmText& text) const;

private:
    /// One order's contribution to a probability: p = own + backoff · (p of the order below).
    struct Step {
        uint32_t count = 0;  ///< c(history, word); the adjusted count for Kneser-Ney.
        double total = 0;    ///< The sum of `count` over all words; 0 for an unseen history.
        double own = 0;
        double backoff = 1;
    };
    /// Sums over the continuations of one history.
    struct Sums {
        uint32_t total;
        float discounted;
    };

    double probability(History history, WordId word) const override;
    std::shared_ptr<TableModel> copy() const override { return std::make_shared<CountedModel>(*this); }
    Step step(History history, WordId word) const;
    /// Computes a step from the trie nodes of a history of `length` words and of the whole n-gram.
    Step step(size_t length, std::optional<Node> history, std::optional<Node> whole) const;
    /// The length of the shortest history that contributes to the probability.
    size_t shortestUsed(History history) const;
    double base() const;
    std::string formula() const;
    /// Sets the equation and its legend. A recursion is shown at the longest history that was seen.
    void writeEquation(Arithmetic& arithmetic, History history, WordId word) const;
    std::string kneserNeyVariant() const;

    Smoothing smoothing_;
    double alpha_;
    std::vector<std::span<const uint32_t>> counts_;  ///< Indexed by the length of the history.
    std::shared_ptr<const std::vector<std::vector<Sums>>> sums_;
    std::vector<Discounts> discounts_;
    std::vector<float> lambdas_;
};

}  // namespace lexiscope::ngram
