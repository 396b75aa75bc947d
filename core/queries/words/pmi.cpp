#include "core/queries/words/pmi.h"

#include "core/api/word_insides.h"
#include "core/math/statistics.h"
#include "core/math/weighting.h"

namespace lexiscope {

Signature PmiFit::signature() {
    return {"pmi",
            "Correlate skip-gram's score for a pair of words with the pair's PMI.",
            {Stepwise::capability},
            {runArgument()}};
}

PmiFit::PmiFit(QueryContext& context) {
    constexpr size_t sampledWords = 200;
    constexpr size_t pairsOfEach = 20;
    constexpr float minCount = 5;
    const auto model = context.modelWithState<Stepwise>();
    const size_t words = context.modelWithState<WordVectors>()->size();
    const auto corpus = context.trainingText();
    const Cooccurrences counts(corpus->text, words, {context.run().settings.value("window", size_t{5})});
    const Ppmi weighting(counts.totals(), 0.75, 1);
    std::vector<double> scores;
    std::vector<double> pmis;
    std::vector<double> logCounts;
    for (WordId word = 0; word < std::min(words, 10 * sampledWords); word += 10) {
        context.progress.step("Scoring pairs", word / (10.0 * sampledWords));
        SparseRow row;
        counts.count(word, row);
        std::vector<size_t> cells;
        for (size_t i = 0; i < row.values.size(); ++i) {
            if (row.values[i] >= minCount) cells.push_back(i);
        }
        Random(word).shuffle(cells);
        for (const size_t cell : std::span(cells).first(std::min(pairsOfEach, cells.size()))) {
            scores.push_back(
                model->update(std::array<WordId, 2>{word, row.columns[cell]}, 0, 0, 1).predictions.at(0).score);
            pmis.push_back(weighting.pmi(word, row.columns[cell], row.values[cell]));
            logCounts.push_back(std::log(row.values[cell]));
        }
    }
    pairs = scores.size();
    withPmi = pearson(scores, pmis).value_or(NAN);
    withLogCount = pearson(scores, logCounts).value_or(NAN);
}

Report PmiFit::report(QueryContext& /*context*/) const {
    Report out{{{"pairs", pairs}, {"pmi", withPmi}, {"log_count", withLogCount}},
               "The corpus has too few frequent pairs of words for a correlation.\n"};
    if (!std::isnan(withPmi + withLogCount)) {
        out.text = fmt::format("Over {}, the score correlates {:.3f} with PMI and {:.3f} with the log count.\n",
                               countOf(pairs, "pair"), withPmi, withLogCount);
    }
    return out;
}

}  // namespace lexiscope
