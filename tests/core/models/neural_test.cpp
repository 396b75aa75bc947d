#include <numeric>
#include <set>

#include "core/eval/perplexity.h"
#include "core/models/common/output.h"
#include "core/models/feedforward/word_tree.h"
#include "core/queries/language/gates.h"
#include "core/runs/models.h"
#include "tests/support/differences.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

const Strings neuralModels{"nnlm", "hlbl", "rnn", "lstm", "awd-lstm", "conv-lm", "gpt"};

LmText firstTokens(const LmText& text, size_t count) {
    return {{text.tokens.begin(), text.tokens.begin() + static_cast<ptrdiff_t>(count)}};
}

/// An output over many words, on states that are parameters too.
struct LargeOutput {
    explicit LargeOutput(const Json& given) : settings(neural::softmaxDeclaration(), given) {
        for (size_t word = 0; word < counts.size(); ++word) counts[word] = 5000 / (word + 1) + 1;
        output = neural::makeSoftmax({parameters, counts, settings, states, 4, true});
        parameters.initialise(Random(1));
        output->fit(parameters, {});
    }

    nn::Value losses(nn::Tape& tape) const { return output->losses(tape(states), targets); }

    Settings settings;
    std::vector<uint64_t> counts = std::vector<uint64_t>(3000);
    nn::Indices targets{0, 699, 700, 1500, 2997, 2998, 2999};
    nn::Parameters parameters;
    nn::Parameter states = parameters.declare("states", targets.size(), 4, {2});
    std::unique_ptr<neural::Output> output;
};

}  // namespace

class NeuralTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLaterTokenNeverChangesAnEarlierPrediction() {
        Lab lab;
        for (const std::string& name : neuralModels) {
            const auto model =
                loadAs<CausalLm>(lab.workspace, lab.train(lab.request({{"steps", 20}, {"context", 5}}, name)));
            const LmText text = model->lexicon().encode(topicText(3, 7), false);
            const std::vector<double> before = model->probabilities(text, {});
            for (size_t place = 0; place + 1 < text.tokens.size(); ++place) {
                LmText changed = text;
                changed.tokens[place] = (text.tokens[place] + 1) % 40;
                const std::vector<double> after = model->probabilities(changed, {});
                QVERIFY2(std::equal(&before[0], &before[place], after.data()), name.c_str());
                QVERIFY2(before[place + 1] != after[place + 1], name.c_str());
            }
        }
    }

    // The text is long enough to cross the passes in which it is scored.
    void scoringAtOnceAgreesWithPredictingOneByOne() {
        Lab lab;
        for (const std::string& name : neuralModels) {
            const auto trained =
                loadAs<CausalLm>(lab.workspace, lab.train(lab.request({{"steps", 20}, {"context", 7}}, name)));
            for (const auto& model :
                 {trained, trained->withContext(1), trained->withContext(4), trained->withContext(3, 1)}) {
                if (!model) continue;
                const LmText text = model->lexicon().encode(topicText(model == trained ? 930 : 240, 7), false);
                const std::vector<double> all = model->probabilities(text, {});
                const CausalLm::IncrementalDecoder follower = model->incrementalDecoder();
                for (size_t place = 0; place < all.size(); place += place % 2048 < 20 ? 1 : 78) {
                    const LmText before = firstTokens(text, place);
                    CHECK_NEAR(follower(before).at(text.tokens[place]), all[place], 1e-5);
                    if (place < 20) CHECK_NEAR(model->next(before).at(text.tokens[place]), all[place], 1e-5);
                }
            }
        }
    }

    void everySoftmaxSumsToOneAndHasTheRightGradient() {
        for (const char* kind : {"full", "adaptive", "sampled"}) {
            LargeOutput large(Json{{"softmax", kind}, {"negative", 300}});
            CHECK_NEAR(worstGradientError(large.parameters, [&](nn::Tape& tape) { return large.losses(tape); }), 0,
                       gradientTolerance);
            nn::Tape tape(large.parameters);
            const nn::Value losses = large.losses(tape);
            for (uint32_t row = 0; row < losses.rows(); ++row) {
                const std::vector<double> all = large.output->distribution(gather(tape(large.states), {row}));
                CHECK_NEAR(std::reduce(all.begin(), all.end()), 1, 1e-9);
                CHECK_NEAR(-std::log(all[large.targets[row]]), losses.data()[row], 1e-5);
            }
        }
    }

    void aSampledSoftmaxEstimatesTheFullSumWithoutBias() {
        const LargeOutput large(Json{{"softmax", "sampled"}, {"negative", 100}});
        nn::Gradients gradients(large.parameters);
        nn::Tape training(large.parameters, gradients);
        nn::Tape resting(large.parameters);
        const nn::Value exact = large.losses(resting);
        double mean = 0;
        for (int turn = 0; turn < 400; ++turn)
            mean += std::exp(large.losses(training).data()[0] - exact.data()[0]) / 400;
        CHECK_NEAR(mean, 1, 0.005);
        QVERIFY(large.losses(training).data()[0] != exact.data()[0]);
    }

    void theTreeKeepsLikeWordsTogether() {
        const TokenizedText text = tokenize(topicText(2000), TextSettings::from({}));
        const auto tree = neural::WordTree::cluster(text.tokens, text.types.counts);
        std::map<char, std::set<uint32_t>> sides;
        for (WordId word = 0; word < text.types.size(); ++word) {
            uint32_t top = 0;
            tree.climb(word, [&](uint32_t branch) { top = branch; });
            sides[text.types.words[word].front()].insert(top);
        }
        for (const auto& [topic, taken] : sides) QCOMPARE(taken.size(), 1U);
        CHECK_REFUSED(neural::WordTree(std::vector<uint32_t>{0, 3, 1, 2}, 3), "damaged");
    }

    void theGatesShownObeyTheEquations() {
        Lab lab;
        const Run run = lab.train(lab.request({{"steps", 20}, {"layers", 2}}, "lstm"));
        const GateReading reading(*loadAs<CausalLm>(lab.workspace, run), *loadAs<Gates>(lab.workspace, run),
                                  "tool1 tool2 tool3", 2);
        for (size_t unit = 0; unit < reading.unitCount(); ++unit) {
            const auto at = [&](size_t part, size_t token) { return reading.parts[part].row(token)[unit]; };
            CHECK_NEAR(at(4, 2), at(1, 2) * at(4, 1) + at(0, 2) * at(2, 2), 1e-6);
            CHECK_NEAR(at(5, 2), at(3, 2) * std::tanh(at(4, 2)), 1e-6);
        }
        CHECK_REFUSED(reading.table(999), "no unit 999");
    }

    void allModelsShareTheSymbolsOfTheNgramAndLearnOnCharacters() {
        Lab lab;
        lab.corpus = lab.scratch.write("few.txt", topicText(500));
        for (const char* tokenizer : {"words", "chars", "bpe", "wordpiece"}) {
            const auto unigram = loadAs<CausalLm>(
                lab.workspace, lab.train(lab.request({{"tokenizer", tokenizer}, {"order", 1}}, "ngram")));
            const LmText text = unigram->lexicon().encode(topicText(50, 3), false);
            for (const std::string& name : neuralModels) {
                const auto model = loadAs<CausalLm>(
                    lab.workspace,
                    lab.train(lab.request({{"tokenizer", tokenizer}, {"validations", 1}, {"epochs", 6}, {"lr", 0.01}},
                                          name)));
                QCOMPARE(model->lexicon().fingerprint(), unigram->lexicon().fingerprint());
                QVERIFY2(measurePerplexity(*model, text).value() < 0.8 * measurePerplexity(*unigram, text).value(),
                         (name + tokenizer).c_str());
            }
        }
    }

    void aNewWordIsImpossibleInAClosedVocabulary() {
        Lab lab;
        const Run run = lab.train(lab.request({{"steps", 5}, {"vocabulary", "closed"}, {"marks", "none"}}, "gpt"));
        const ScoredText scored(*loadAs<CausalLm>(lab.workspace, run), "tool1 zebra tool2", false);
        QVERIFY(scored.probabilities[0] > 0 && scored.probabilities[1] == 0 && scored.probabilities[2] > 0);
        CHECK_MENTIONS(scored.total.problem, "zebra");
    }

    void whatCannotWorkIsRefusedBeforeAnythingIsStored() {
        Lab lab;
        CHECK_REFUSED(lab.train(lab.request({{"dim", 30}, {"heads", 4}}, "gpt")), "--heads 4", "--dim 30", "32");
        CHECK_REFUSED(lab.train(lab.request({{"batch", 5000}, {"context", 100}}, "lstm")), "too few", "--batch 5000");
        CHECK_REFUSED(lab.train(lab.request({{"hidden", 100000}, {"layers", 100}}, "lstm")), "memory", "--hidden");
        for (const std::string& name : neuralModels) {
            lab.corpus = lab.scratch.write("one.txt", "word\n");
            CHECK_REFUSED(lab.train(lab.request({}, name)), "only 2 tokens", "add text");
            lab.corpus = lab.scratch.write("empty.txt", "\n");
            CHECK_REFUSED(lab.train(lab.request({}, name)), "empty.txt");
        }
        QVERIFY(listRuns(lab.workspace).empty() && lab.fileCount() == 0);
        lab.corpus = "builtin:weather";
        for (const std::string& name : neuralModels)
            QCOMPARE(lab.train(lab.request({}, name)).status, Status::Finished);
        CHECK_REFUSED(loadAs<CausalLm>(lab.workspace, findRun(lab.workspace, "gpt"))->withContext(999),
                      "--context must be");
    }
};

LEXISCOPE_SUITE(NeuralTest)

}  // namespace lexiscope::test

#include "neural_test.moc"
