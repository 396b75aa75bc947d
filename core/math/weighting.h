// The tf-idf and PPMI weighting of counts, shared by the models and the page that explains them.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace lexiscope {

inline double tfIdf(double count, double documentsWithTerm, double documents) {
    return count > 0 ? (1 + std::log10(count)) * std::log10(documents / documentsWithTerm) : 0;
}

/// Computes max(0, log₂ P(w,c) / P(w)P(c) − log₂ shift), where P(c) is proportional to the context's count to the power
/// `smoothing` (Levy, Goldberg and Dagan 2015). The counts are symmetric, so row and column totals are equal.
struct Ppmi {
    Ppmi(std::vector<double> wordTotals, double power, double shiftBy)
        : totals(std::move(wordTotals)), smoothing(power), shift(shiftBy) {
        for (const double each : totals) {
            total += each;
            smoothedTotal += contextProbabilities.emplace_back(std::pow(each, smoothing));
        }
        for (double& probability : contextProbabilities) probability /= smoothedTotal;
    }

    double pmi(size_t word, size_t context, double count) const {
        return std::log2(count / (totals[word] * contextProbabilities[context] * shift));
    }
    double operator()(size_t word, size_t context, double count) const {
        return count > 0 ? std::max(0.0, pmi(word, context, count)) : 0;
    }

    std::vector<double> totals;
    double smoothing;
    double shift;
    double total = 0;
    double smoothedTotal = 0;
    std::vector<double> contextProbabilities;
};

}  // namespace lexiscope
