#include "core/nn/crf.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/nn/shapes.h"

namespace lexiscope::nn {
namespace {

using Doubles = std::vector<double>;

Doubles exponentials(const Value& transitions) {
    Doubles result(transitions.size());
    std::ranges::transform(transitions.values(), result.begin(), [](double score) { return std::exp(score); });
    return result;
}

/// Sums over one sequence's tag paths by the rescaled forward algorithm. `potentials` is exp(transitions).
class Paths {
public:
    /// `allowed` fixes the tag of each token, except where it is `noIndex`. If it is empty, all paths count.
    Paths(const kernels::View& emissions, const Doubles& potentials, std::span<const uint32_t> allowed)
        : potentials_(potentials),
          tags_(emissions.columns),
          length_(emissions.rows),
          local_(length_ * tags_),
          alpha_(local_) {
        for (size_t token = 0; token < length_; ++token) {
            const float* scores = emissions.at(token, 0);
            const uint32_t only = allowed.empty() ? noIndex : allowed[token];
            const float shift = only == noIndex ? *std::max_element(scores, scores + tags_) : scores[only];
            double* here = &alpha_[token * tags_];
            if (token == 0) std::copy_n(from(tags_), tags_, here);
            for (size_t before = 0; token > 0 && before < tags_; ++before) {
                const double share = alpha_[(token - 1) * tags_ + before];
                for (size_t tag = 0; share != 0 && tag < tags_; ++tag) here[tag] += share * from(before)[tag];
            }
            double* own = &local_[token * tags_];
            for (size_t tag = 0; tag < tags_; ++tag) {
                own[tag] = only == noIndex || only == tag ? std::exp(double{scores[tag]} - shift) : 0;
                if (token + 1 == length_) own[tag] *= from(tag)[tags_];
                here[tag] *= own[tag];
            }
            const double total = std::accumulate(here, here + tags_, 0.0);
            for (size_t tag = 0; tag < tags_; ++tag) {
                here[tag] /= total;
                own[tag] /= total;
            }
            logTotal_ += shift + std::log(total);
        }
    }

    double logTotal() const { return logTotal_; }

    /// The backward algorithm: adds `weight` times the marginal of each tag and, unless null, of each transition.
    void addExpected(double weight, float* tags, float* transitions) const {
        const size_t stride = tags_ + 1;
        Doubles beta(tags_, 1);
        for (size_t token = length_; token-- > 0;) {
            for (size_t tag = 0; tag < tags_; ++tag) {
                const auto share = static_cast<float>(weight * alpha_[token * tags_ + tag] * beta[tag]);
                tags[token * tags_ + tag] += share;
                if (transitions != nullptr && token == 0) transitions[tags_ * stride + tag] += share;
                if (transitions != nullptr && token + 1 == length_) transitions[tag * stride + tags_] += share;
                beta[tag] *= local_[token * tags_ + tag];
            }
            Doubles earlier(tags_);
            for (size_t before = 0; token > 0 && before < tags_; ++before) {
                const double share = weight * alpha_[(token - 1) * tags_ + before];
                if (share == 0) continue;
                earlier[before] = std::transform_reduce(beta.begin(), beta.end(), from(before), 0.0);
                for (size_t tag = 0; transitions != nullptr && tag < tags_; ++tag)
                    transitions[before * stride + tag] += static_cast<float>(share * from(before)[tag] * beta[tag]);
            }
            beta = std::move(earlier);
        }
    }

private:
    const double* from(size_t tag) const { return &potentials_[tag * (tags_ + 1)]; }

    const Doubles& potentials_;
    size_t tags_;
    size_t length_;
    Doubles local_;
    Doubles alpha_;
    double logTotal_ = 0;
};

void requireCrfShapes(std::string_view operation, const Value& emissions, const Value& transitions,
                      const Sequences& sequences) {
    requireShapes(operation, Shape(transitions) == Shape(emissions.columns() + 1, emissions.columns() + 1), emissions,
                  transitions);
    requireSameRows(operation, emissions, sequences);
}

}  // namespace

Value crfLosses(const Value& emissions, const Value& transitions, const Sequences& sequences, const Indices& tags) {
    requireCrfShapes("crfLosses", emissions, transitions, sequences);
    requireSameRows("crfLosses", emissions, tags);
    const Value result = emissions.tape().make(sequences.size(), 1);
    const auto potentials = std::make_shared<const Doubles>(exponentials(transitions));
    const auto paths = std::make_shared<std::vector<std::pair<Paths, Paths>>>();
    for (size_t i = 0, first = 0; i < sequences.size(); first = sequences[i++]) {
        const kernels::View own = emissions.view().someRows(first, sequences[i] - first);
        const auto& [all, agreeing] = paths->emplace_back(
            Paths(own, *potentials, {}), Paths(own, *potentials, std::span(tags).subspan(first, own.rows)));
        result.data()[i] = static_cast<float>(all.logTotal() - agreeing.logTotal());
    }
    return emissions.tape().record(result, [emissions, transitions, sequences, result, paths, potentials] {
        for (size_t i = 0, first = 0; i < sequences.size(); first = sequences[i++]) {
            float* toEmissions = emissions.gradient(first, sequences[i] - first);
            (*paths)[i].first.addExpected(result.gradient()[i], toEmissions, transitions.gradient());
            (*paths)[i].second.addExpected(-result.gradient()[i], toEmissions, transitions.gradient());
        }
    });
}

Indices viterbi(const Value& emissions, const Value& transitions, const Sequences& sequences) {
    requireCrfShapes("viterbi", emissions, transitions, sequences);
    const size_t tags = emissions.columns();
    Indices result(emissions.rows());
    const Value best = emissions.tape().constant(emissions.values(), emissions.rows());
    // Returns the best previous tag and its score, for a tag or for the end of the sentence.
    const auto bestPrevious = [&](size_t tag, size_t before) {
        std::pair<uint32_t, float> previous{0, -INFINITY};
        for (uint32_t from = 0; from < tags; ++from) {
            if (const float score = best.row(before)[from] + transitions.row(from)[tag]; score > previous.second)
                previous = {from, score};
        }
        return previous;
    };
    for (size_t first = 0; const size_t end : sequences) {
        for (size_t token = first; token < end; ++token) {
            for (size_t tag = 0; tag < tags; ++tag)
                best.row(token)[tag] +=
                    token == first ? transitions.row(tags)[tag] : bestPrevious(tag, token - 1).second;
        }
        for (size_t token = end; token-- > first;)
            result[token] = bestPrevious(token + 1 == end ? tags : result[token + 1], token).first;
        first = end;
    }
    return result;
}

Value tagMarginals(const Value& emissions, const Value& transitions, const Sequences& sequences) {
    requireCrfShapes("tagMarginals", emissions, transitions, sequences);
    Value result = emissions.tape().zeros(emissions.rows(), emissions.columns());
    const Doubles potentials = exponentials(transitions);
    for (size_t first = 0; const size_t end : sequences) {
        Paths(emissions.view().someRows(first, end - first), potentials, {}).addExpected(1, result.row(first), nullptr);
        first = end;
    }
    return result;
}

}  // namespace lexiscope::nn
