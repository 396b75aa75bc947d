// Three output layers for a large vocabulary: full, sampled and adaptive softmax.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/models/common/output.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {
namespace {

using nn::Indices;
using nn::OutputLayer;
using nn::Value;

/// The weights of some classes.
class ClassWeights {
public:
    ClassWeights(const OutputPlan& plan, const std::string& name, size_t count, bool tied)
        : weights_(tied ? plan.embedding : plan.parameters.declare(name + ".weight", count, plan.width, {0.02F})) {
        plan.parameters.usedAs(nn::Parameters::Use::Both, weights_);
        if (plan.bias) bias_ = plan.parameters.declare(name + ".bias", count, 1, {}, nn::Parameters::Decay::Exempt);
    }

    OutputLayer on(nn::Tape& tape) const { return {tape(weights_), bias_ ? tape(*bias_) : Value()}; }

    void keepExact(nn::Parameters& parameters) const { parameters.keepExact(weights_); }
    void startAt(nn::Parameters& parameters, const std::vector<uint64_t>& counts) const {
        if (bias_)
            std::ranges::transform(counts, parameters.writable(*bias_),
                                   [](uint64_t count) { return std::log1p(count); });
    }

private:
    nn::Parameter weights_;
    std::optional<nn::Parameter> bias_;
};

OutputLayer some(const OutputLayer& classes, const Indices& chosen) {
    return {gather(classes.weights, chosen), classes.bias ? gather(classes.bias, chosen) : Value()};
}

class FullSoftmax : public Output {
public:
    explicit FullSoftmax(const OutputPlan& plan)
        : counts(plan.counts),
          words(plan, "output", counts.empty() ? plan.parameters[plan.embedding].rows : counts.size(),
                plan.settings.json().value("tie", false)) {}

    void fit(nn::Parameters& parameters, const LmText& /*text*/) override { words.startAt(parameters, counts); }

    Value losses(const Value& states, const Indices& targets) const override {
        return crossEntropy(states, words.on(states.tape()), targets);
    }

    std::vector<double> distribution(const Value& state) const override {
        return allProbabilities(state, words.on(state.tape()));
    }

    Indices likeliest(const Value& states) const override {
        const OutputLayer all = words.on(states.tape());
        const Value logits = linear(states, all.weights, all.bias);
        Indices found(states.rows());
        for (size_t row = 0; row < found.size(); ++row) found[row] = kernels::argmax(logits.row(row), logits.columns());
        return found;
    }

    OutputLayer classes(nn::Tape& tape) const override { return words.on(tape); }
    size_t floatsPerToken() const override { return counts.size(); }

protected:
    std::vector<uint64_t> counts;
    ClassWeights words;
};

/// Trains against a sample of words, each weighted by the inverse of its inclusion probability (Bengio and Senécal
/// 2008; Jean et al. 2015). The sample is systematic: frequent words are always in it, and none is in it twice.
class SampledSoftmax : public FullSoftmax {
public:
    explicit SampledSoftmax(const OutputPlan& plan)
        : FullSoftmax(plan), size_(plan.settings.count("negative")), inclusion_(counts.size()) {
        std::ranges::transform(counts, inclusion_.begin(), [](uint64_t count) { return std::pow(count + 1, 0.75); });
        // Scaling pushes some probabilities past 1, and capping them lowers the total, so repeat until it converges.
        for (int round = 0; round < 50; ++round) {
            const double factor =
                static_cast<double>(size_) / std::accumulate(inclusion_.begin(), inclusion_.end(), 0.0);
            for (double& probability : inclusion_) probability = std::min(1.0, probability * factor);
        }
    }

    Value losses(const Value& states, const Indices& targets) const override {
        nn::Tape& tape = states.tape();
        if (!tape.isTraining()) return FullSoftmax::losses(states, targets);
        Indices drawn;
        Vector corrections;
        double due = tape.random.uniform();
        for (WordId word = 0; word < inclusion_.size(); ++word) {
            due += inclusion_[word];
            if (due < 1) continue;
            due -= 1;
            drawn.push_back(word);
            corrections.push_back(static_cast<float>(-std::log(inclusion_[word])));
        }
        Indices hits(targets.size());
        std::ranges::transform(targets, hits.begin(), [&](WordId target) -> uint32_t {
            const auto found = std::ranges::lower_bound(drawn, target);
            return found != drawn.end() && *found == target ? found - drawn.begin() : nn::noIndex;
        });
        const OutputLayer all = words.on(tape);
        OutputLayer sample = some(all, drawn);
        const Value correction = tape.constant(corrections, corrections.size());
        sample.bias = sample.bias ? sample.bias + correction : correction;
        const Value others = logSumExp(states, sample, 0, drawn.size(), hits);
        return activate(nn::Activation::Softplus, others - chosenLogits(states, all, targets));
    }

    size_t floatsPerToken() const override { return size_; }

private:
    size_t size_;
    std::vector<double> inclusion_;
};

/// The head holds frequent words and clusters of rare ones, and only the target's cluster is computed (Grave et al.
/// 2017). Unlike in the paper, rare words keep their full width, so that they can be tied to the embeddings.
class AdaptiveSoftmax : public FullSoftmax {
public:
    static constexpr size_t headSize = 700;
    static constexpr size_t smallestVocabulary = 2 * headSize;

    explicit AdaptiveSoftmax(const OutputPlan& plan)
        : FullSoftmax(plan),
          bounds_(boundsFor(counts.size() - 2)),
          clusters_(plan, "clusters", bounds_.size() - 1, false),
          head_(headSize + 2) {
        // The clusters are slices of the weights, and a word's logit must be the same in each product that has it.
        words.keepExact(plan.parameters);
        clusters_.keepExact(plan.parameters);
        std::iota(head_.begin(), head_.end(), 0);
        std::iota(head_.end() - 2, head_.end(), bounds_.back());
    }

    void fit(nn::Parameters& parameters, const LmText& text) override {
        FullSoftmax::fit(parameters, text);
        std::vector<uint64_t> totals(bounds_.size() - 1);
        for (size_t i = 0; i < totals.size(); ++i)
            totals[i] = std::reduce(&counts[bounds_[i]], &counts[bounds_[i + 1]]);
        clusters_.startAt(parameters, totals);
    }

    Value losses(const Value& states, const Indices& targets) const override {
        Indices inHead(targets.size());
        std::vector<Indices> rowsOf(bounds_.size() - 1);
        for (size_t row = 0; row < targets.size(); ++row) {
            const size_t after = std::ranges::upper_bound(bounds_, targets[row]) - bounds_.begin();
            const bool rare = after > 0 && after < bounds_.size();
            inHead[row] = rare         ? head_.size() + after - 1
                          : after == 0 ? targets[row]
                                       : headSize + targets[row] - bounds_.back();
            if (rare) rowsOf[after - 1].push_back(row);
        }
        const OutputLayer all = words.on(states.tape());
        Value total = crossEntropy(states, head(all), inHead);
        for (size_t cluster = 0; cluster < rowsOf.size(); ++cluster) {
            if (rowsOf[cluster].empty()) continue;
            Indices own = rowsOf[cluster];
            for (uint32_t& row : own) row = targets[row];
            const Value x = gather(states, rowsOf[cluster]);
            const Value within = logSumExp(x, all, bounds_[cluster], bounds_[cluster + 1]) - chosenLogits(x, all, own);
            total = total + scatter(within, rowsOf[cluster], targets.size());
        }
        return total;
    }

    std::vector<double> distribution(const Value& state) const override {
        const OutputLayer all = words.on(state.tape());
        const std::vector<double> first = allProbabilities(state, head(all));
        std::vector<double> result = allLogits(state, all);
        for (size_t i = 0; i < head_.size(); ++i) result[head_[i]] = first[i];
        for (size_t i = 0; i + 1 < bounds_.size(); ++i)
            nn::softmax({&result[bounds_[i]], &result[bounds_[i + 1]]}, first[head_.size() + i]);
        return result;
    }

    /// A rare word's offset is its cluster's logit, less ln Σ exp(logit) over the words of the cluster.
    std::vector<double> offsets(const Value& state) const override {
        const std::vector<double> clusters = allLogits(state, clusters_.on(state.tape()));
        std::vector<double> result(counts.size());
        for (size_t i = 0; i < clusters.size(); ++i)
            std::fill(&result[bounds_[i]], &result[bounds_[i + 1]],
                      clusters[i] - *logSumExp(state, words.on(state.tape()), bounds_[i], bounds_[i + 1]).data());
        return result;
    }

    // NOLINTNEXTLINE(bugprone-parent-virtual-call): the words' logits alone do not rank them here.
    Indices likeliest(const Value& states) const override { return Output::likeliest(states); }

    size_t floatsPerToken() const override { return 3 * headSize; }

private:
    /// Returns the clusters' boundaries, each 1.5 times the one before.
    static Indices boundsFor(size_t end) {
        Indices bounds{headSize};
        while (bounds.back() * 7 / 4 < end) bounds.push_back(bounds.back() * 3 / 2);
        bounds.push_back(end);
        return bounds;
    }

    OutputLayer head(const OutputLayer& all) const {
        const OutputLayer frequent = some(all, head_);
        const OutputLayer clusters = clusters_.on(all.weights.tape());
        return {concatRows(frequent.weights, clusters.weights),
                all.bias ? concatRows(frequent.bias, clusters.bias) : Value()};
    }

    Indices bounds_;
    ClassWeights clusters_;
    Indices head_;
};

}  // namespace

Declaration softmaxDeclaration() {
    return {Setting{"softmax", "Softmax", "adaptive",
                    "Full, adaptive (clusters of rare words), or sampled in training. Perplexity is always exact."}
                .oneOf({"full", "adaptive", "sampled"})
                .asAdvanced(),
            Setting{"negative", "Negative samples", 720, "How many words a sampled softmax draws in each step."}
                .between(2, 1e6)
                .asAdvanced()};
}

double exactSoftmaxCost(const Settings& settings, size_t vocabulary) {
    // The rest of such a network costs about as much as this many words of a softmax.
    constexpr double body = 3000;
    if (settings.json().value("softmax", "full") != "sampled") return 1;
    return std::max(1.0, (body + static_cast<double>(vocabulary)) / (body + settings.real("negative")));
}

std::unique_ptr<Output> makeSoftmax(const OutputPlan& plan) {
    // A small vocabulary always uses the full softmax, since the others would save nothing.
    const std::string kind = plan.settings.json().value("softmax", "full");
    if (kind == "sampled" && plan.counts.size() > plan.settings.count("negative"))
        return std::make_unique<SampledSoftmax>(plan);
    if (kind == "adaptive" && plan.counts.size() >= AdaptiveSoftmax::smallestVocabulary)
        return std::make_unique<AdaptiveSoftmax>(plan);
    return std::make_unique<FullSoftmax>(plan);
}

}  // namespace lexiscope::neural
