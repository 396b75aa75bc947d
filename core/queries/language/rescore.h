#pragma once

#include <vector>

#include "core/api/causal_lm.h"
#include "core/base/progress.h"
#include "core/formats/nbest.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// The fewest words to substitute, insert or delete to turn one text into the other, ignoring case.
size_t wordErrors(std::string_view hypothesis, std::string_view reference);

/// N-best lists with a language model's opinion of each candidate. A total is score + weight × ln P(text).
class Rescoring {
public:
    static Signature signature();
    explicit Rescoring(QueryContext& context);
    Report report(QueryContext& context) const;

    Rescoring(const CausalLm& model, NbestLists lists, const Progress& progress = {});

    const NbestLists& input() const { return input_; }
    bool hasReferences() const { return referenceWords_ > 0; }
    double unknownRate() const { return unknownRate_; }

    /// One list's candidates, best first.
    Table ranking(size_t list, double weight) const;
    /// The winner of each list.
    Table winners(double weight) const;
    Table results(double weight) const { return input_.lists.size() == 1 ? ranking(0, weight) : winners(weight); }

    double wordErrorRate(double weight) const;
    /// The rate if the best candidate of every list were chosen.
    double oracleRate() const;
    /// Weights from 0 to 1, each with its word error rate.
    std::vector<std::pair<double, double>> errorCurve() const;
    Table errorTable() const;

private:
    struct Opinion {
        double logProbability;
        size_t errors;
    };
    double total(size_t list, size_t candidate, double weight) const;
    std::vector<size_t> ranked(size_t list, double weight) const;

    NbestLists input_;
    std::vector<std::vector<Opinion>> opinions_;
    size_t referenceWords_ = 0;
    double unknownRate_ = 0;
};

}  // namespace lexiscope
