#pragma once

#include "core/api/word_insides.h"
#include "core/base/table.h"
#include "core/math/projection.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// GloVe's argument, on two words: the ratio of a probe word's chances near each tells what sets them apart.
struct CountRatios {
    static Signature signature();
    explicit CountRatios(QueryContext& context);
    Report report(QueryContext& context) const;

    /// `text` names the two words, and then any probes. What it leaves out is chosen.
    CountRatios(const TokenizedText& corpus, const WordVectors& vectors, const CountFit& model, std::string_view text);

    std::array<std::string, 2> words;
    Table ratios;
    std::vector<double> fitted;  ///< For each probe, the ratio as the model has fitted it.

    /// Every cell in the two words' rows: its name, and its true and fitted log count as x and y.
    struct Fit {
        std::vector<std::string> contexts;
        std::vector<Point> points;
    };
    std::array<Fit, 2> fits;

    /// The root mean square of fitted less true.
    double error() const;
    Table fitTable() const;
};

}  // namespace lexiscope
