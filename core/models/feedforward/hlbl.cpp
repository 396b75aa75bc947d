// The hierarchical log-bilinear model: Mnih and Hinton (2009), "A scalable hierarchical distributed language model".
//
//     r̂ = Σᵢ Cᵢ · r(wᵢ)        P(w) = Π σ(± (r̂ · qₙ + bₙ)) over the nodes n on the tree's path to w
//
// r(wᵢ) is the embedding of context word i, Cᵢ is a full matrix as in their model of 2007, and each word has one leaf.
// The paper builds the tree by clustering a first model's embeddings; this code clusters bigram counts instead.

#include <cmath>

#include "core/models/common/family.h"
#include "core/models/feedforward/feedforward.h"
#include "core/models/feedforward/word_tree.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {
namespace {

class LogBilinear : public Body {
public:
    LogBilinear(nn::Parameters& parameters, const Settings& settings)
        : context_(settings.count("context")),
          dimension_(settings.count("dim")),
          dropout_(static_cast<float>(settings.real("dropout"))),
          positions_(parameters.declare("positions.weight", dimension_, context_ * dimension_,
                                        {1 / std::sqrt(static_cast<float>(context_ * dimension_))})) {}

    nn::Value states(const nn::Value& vectors, size_t /*sequences*/, Past /*past*/) const override {
        return dropout(linear(dropout(vectors, dropout_), vectors.tape()(positions_)), dropout_);  // (batch, dim)
    }

    size_t width() const override { return dimension_; }
    size_t floatsPerToken() const override { return 3 * (context_ + 1) * dimension_; }
    size_t reach() const override { return context_; }

private:
    size_t context_;
    size_t dimension_;
    float dropout_;
    nn::Parameter positions_;
};

class TreeOutput : public Output {
public:
    explicit TreeOutput(const OutputPlan& plan)
        : counts_(plan.counts),
          width_(plan.width),
          weights_(plan.parameters.declare("nodes.weight", counts_.size() - 1, plan.width, {0.02F})),
          bias_(plan.parameters.declare("nodes.bias", counts_.size() - 1, 1, {}, nn::Parameters::Decay::Exempt)) {
        if (counts_.size() < 2) throw Error("A tree needs at least two symbols, and this text has one.");
    }

    void fit(nn::Parameters& parameters, const LmText& text) override {
        tree_ = WordTree::cluster(text.tokens, counts_);
        std::vector<double> mass(tree_.children().size());
        for (WordId word = 0; word < counts_.size(); ++word)
            tree_.climb(word, [&](uint32_t branch) { mass[branch] += static_cast<double>(counts_[word] + 1); });
        for (size_t node = 0; node < mass.size() / 2; ++node)
            parameters.writable(bias_)[node] = static_cast<float>(std::log(mass[2 * node + 1] / mass[2 * node]));
    }

    Tensors constants() const override { return {{"tree", Tensor::of(tree_.children())}}; }
    void restore(const Tensors& weights) override {
        tree_ = WordTree(tensorNamed(weights, "tree", 1).values<uint32_t>(), counts_.size());
    }

    nn::Value losses(const nn::Value& states, const nn::Indices& targets) const override {
        nn::Tape& tape = states.tape();
        nn::Indices rows;
        nn::Indices nodes;
        Vector signs;
        for (size_t row = 0; row < targets.size(); ++row) {
            tree_.climb(targets[row], [&](uint32_t branch) {
                rows.push_back(row);
                nodes.push_back(branch / 2);
                signs.push_back(branch % 2 == 1 ? -1 : 1);
            });
        }
        const nn::Value scores = chosenLogits(states, {tape(weights_), tape(bias_)}, nodes, rows);
        return scatter(activate(nn::Activation::Softplus, scores * tape.constant(signs, signs.size())), rows,
                       targets.size());
    }

    std::vector<double> distribution(const nn::Value& state) const override {
        const std::vector<double> scores = allLogits(state, {state.tape()(weights_), state.tape()(bias_)});
        // The probability of reaching each leaf, then each inner node. A node comes after its parent.
        std::vector<double> reached(2 * counts_.size() - 1, 1);
        for (size_t branch = 0; branch < tree_.children().size(); ++branch) {
            reached[tree_.children()[branch]] =
                reached[counts_.size() + branch / 2] /
                (1 + std::exp(branch % 2 == 1 ? -scores[branch / 2] : scores[branch / 2]));
        }
        reached.resize(counts_.size());
        return reached;
    }

    size_t floatsPerToken() const override { return width_ + 200; }

private:
    std::vector<uint64_t> counts_;
    size_t width_;
    nn::Parameter weights_;
    nn::Parameter bias_;
    WordTree tree_;
};

}  // namespace

Family hlblFamily() {
    return languageModelFamily(
        {.name = "hlbl",
         .title = "Log-bilinear tree",
         .summary =
             "A log-bilinear language model: no hidden layer, and a hierarchical softmax over a binary tree of words.",
         .declaration = shapeDeclaration({"dim", "context", "dropout"}),
         .presets = {{"best",
                      "A wider model with a longer context; trains for several minutes.",
                      {{"dim", 160}, {"context", 6}, {"dropout", 0.25}, {"epochs", 6}, {"tokens", 0}}}}},
        {InputMode::Ngram, makeBody<LogBilinear>,
         [](const OutputPlan& plan) { return std::make_unique<TreeOutput>(plan); }},
        {{"tokens", 12'000'000},
         {"dim", 100},
         {"context", 5},
         {"batch", 4096},
         {"dropout", 0.15},
         {"lr", 0.012},
         {"weight-decay", 0.3}});
}

}  // namespace lexiscope::neural
