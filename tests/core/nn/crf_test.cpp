#include "core/nn/crf.h"

#include "tests/support/suite.h"

namespace lexiscope::test {

class CrfTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyResultEqualsThatOfListingAllPaths() {
        Random random(5);
        for (int trial = 0; trial < 60; ++trial) {
            const size_t tags = 2 + random.below(3);
            const size_t length = 1 + random.below(5);
            const nn::Parameters none;
            nn::Tape tape(none);
            // A sentence of two words comes first, and must have no sway.
            const nn::Value emissions = tape.make(2 + length, tags);
            const nn::Value transitions = tape.make(tags + 1, tags + 1);
            for (const nn::Value& scores : {emissions, transitions})
                std::ranges::generate(scores.values(),
                                      [&] { return (trial % 2 == 0 ? 3.0F : 40.0F) * (random.uniform() - 0.5F); });
            nn::Indices known(2 + length);
            std::ranges::generate(known, [&] { return random.below(3) == 0 ? nn::noIndex : random.below(tags); });

            double all = 0;
            double agreeing = 0;
            std::pair<double, nn::Indices> best;
            std::vector<double> through(length * tags);
            for (size_t code = 0; code < static_cast<size_t>(std::pow(tags, length)); ++code) {
                nn::Indices path;
                double score = 0;
                bool agrees = true;
                for (size_t i = 0, rest = code; i < length; ++i, rest /= tags) {
                    score += double{transitions.row(i == 0 ? tags : path.back())[rest % tags]} +
                             emissions.row(2 + i)[rest % tags];
                    path.push_back(rest % tags);
                    agrees = agrees && (known[2 + i] == nn::noIndex || known[2 + i] == path.back());
                }
                const double weight = std::exp(score + transitions.row(path.back())[tags]);
                all += weight;
                agreeing += agrees ? weight : 0;
                best = std::max(best, {weight, path});
                for (size_t i = 0; i < length; ++i) through[i * tags + path[i]] += weight;
            }

            const nn::Sequences ends{2, 2 + length};
            CHECK_NEAR(crfLosses(emissions, transitions, ends, known).data()[1], std::log(all / agreeing), 1e-4);
            const nn::Indices chosen = viterbi(emissions, transitions, ends);
            CHECK_EQUAL(nn::Indices(chosen.begin() + 2, chosen.end()), best.second);
            const nn::Value probabilities = tagMarginals(emissions, transitions, ends);
            for (size_t i = 0; i < through.size(); ++i) CHECK_NEAR(probabilities.row(2)[i], through[i] / all, 1e-5);
        }
    }
};

LEXISCOPE_SUITE(CrfTest)

}  // namespace lexiscope::test

#include "crf_test.moc"
