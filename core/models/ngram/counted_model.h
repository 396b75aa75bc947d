#pragma once

#include <array>

#include "core/models/ngram/table_model.h"

namespace lexiscope::ngram {

enum class Smoothing { Mle, AddAlpha, StupidBackoff, Interpolation, KneserNey };

/// What Kneser-Ney takes from adjusted counts of 0, 1, 2, and 3 or more.
struct Discounts {
    enum class Origin { Estimated, Fallback, Given };

    std::array<double, 4> amounts{0, 0.5, 1, 1.5};
    Origin origin = Origin::Fallback;

    /// Gives the fallback where KenLM would fail.
    static Discounts estimate(std::span<const uint32_t> adjusted);
    /// Whether this is an estimate that must not be used. Training lists such orders in the tensor "fixed_orders".
    bool isDegenerate(bool fromLittleText) const;
    double of(uint32_t count) const { return amounts[std::min(count, 3U)]; }
};

/// Probabilities worked out from stored counts as they are asked for.
class CountedModel : public TableModel {
public:
    CountedModel(const Tensors& weights, const Settings& settings);

    bool isNormalised() const override { return smoothing_ != Smoothing::StupidBackoff; }
    Arithmetic explain(std::span<const WordId> history, WordId word) const override;
    std::shared_ptr<const NgramLm> withAlpha(double alpha) const override;
    Arpa toArpa() const override;

    /// For each length from 1.
    const std::vector<Discounts>& discounts() const { return discounts_; }
    /// Interpolation's λ for each length, fitted by expectation-maximisation so that `text` is as likely as can be.
    std::vector<float> fitLambdas(const LmText& text) const;

private:
    /// One order's part in a probability: p = own + passed · (p of the order below).
    struct Step {
        uint32_t count = 0;  ///< Of history and word; for Kneser-Ney, adjusted.
        double total = 0;    ///< Of those over all words; 0 for an unseen history.
        double own = 0;
        double passed = 1;
    };
    /// Sums over the continuations of one history.
    struct Sums {
        uint32_t total;
        float discounted;
    };

    double probability(History history, WordId word) const override;
    std::shared_ptr<TableModel> copy() const override { return std::make_shared<CountedModel>(*this); }
    Step step(History history, WordId word) const;
    /// The same for a history of that length, and its continuation, that have been looked up.
    Step step(size_t length, std::optional<Node> history, std::optional<Node> whole) const;
    /// The shortest history that has a say.
    size_t shortestUsed(History history) const;
    double base() const;
    std::string formula() const;
    std::string kneserNeyVariant() const;

    Smoothing smoothing_;
    double alpha_;
    std::vector<std::span<const uint32_t>> counts_;  ///< By the length of the history.
    std::shared_ptr<const std::vector<std::vector<Sums>>> sums_;
    std::vector<Discounts> discounts_;
    std::vector<float> lambdas_;
};

}  // namespace lexiscope::ngram
