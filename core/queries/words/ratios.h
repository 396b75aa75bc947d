#pragma once

#include "core/api/word_insides.h"
#include "core/base/table.h"
#include "core/math/projection.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// The idea behind GloVe: the ratio P(probe | first) / P(probe | second) shows what distinguishes two words.
struct CountRatios {
    static Signature signature();
    explicit CountRatios(QueryContext& context);
    Report report(QueryContext& context) const;

    /// `text` names the two words, and then any probe words. Words that it omits are chosen automatically.
    CountRatios(const TokenizedText& corpus, const WordVectors& vectors, const CountFit& model, std::string_view text);

    std::array<std::string, 2> words;
    Table ratios;
    std::vector<double> fitted;  ///< For each probe, the ratio as the model has fitted it.

    /// One word's row of the co-occurrence matrix: each context, with its true (x) and fitted (y) log count.
    struct Fit {
        std::vector<std::string> contexts;
        std::vector<Point> points;
    };
    std::array<Fit, 2> fits;

    /// Returns the root mean square error of the fitted log counts.
    double error() const;
    Table fitTable() const;
};

}  // namespace lexiscope
