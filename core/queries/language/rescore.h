#pragma once

#include <vector>

#include "core/api/causal_lm.h"
#include "core/api/masked_lm.h"
#include "core/base/progress.h"
#include "core/eval/perplexity.h"
#include "core/formats/nbest.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// Returns the word-level edit distance (substitutions, insertions and deletions), ignoring case.
size_t wordErrors(std::string_view hypothesis, std::string_view reference);

/// N-best lists, rescored by a language model. A candidate's total is its score + weight × ln P(text). For a masked
/// language model, the pseudo-log-likelihood takes the place of ln P (Salazar et al. 2020).
class Rescoring {
public:
    static Signature signature();
    explicit Rescoring(QueryContext& context);
    Report report(QueryContext& context) const;

    Rescoring(const CausalLm& model, NbestLists lists, const Progress& progress = {});
    Rescoring(const MaskedLm& model, NbestLists lists, const Progress& progress = {});

    const NbestLists& input() const { return input_; }
    bool isPseudo() const { return pseudo_; }
    bool hasReferences() const { return referenceWords_ > 0; }
    double unknownRate() const { return unknownRate_; }

    /// Returns one list's candidates, best first.
    Table ranking(size_t list, double weight) const;
    /// Returns the best candidate of each list, or the ranking if there is only one list.
    Table results(double weight) const;

    double wordErrorRate(double weight) const;
    /// Returns the oracle word error rate, which takes the candidate with the fewest errors from every list.
    double oracleRate() const;
    /// Returns the word error rate at language model weights from 0 to 1.
    std::vector<std::pair<double, double>> errorCurve() const;
    Table errorTable() const;

private:
    using Scorer = std::function<Perplexity(const std::string&)>;
    struct Assessment {
        double logProbability;
        size_t errors;
    };
    /// Scores every candidate. `count` need only count a text's tokens and its unknown tokens.
    void assess(const Scorer& count, const Scorer& score, const Progress& progress);
    double total(size_t list, size_t candidate, double weight) const;
    std::vector<size_t> ranked(size_t list, double weight) const;

    NbestLists input_;
    std::vector<std::vector<Assessment>> assessments_;
    size_t referenceWords_ = 0;
    double unknownRate_ = 0;
    bool pseudo_ = false;
};

}  // namespace lexiscope
