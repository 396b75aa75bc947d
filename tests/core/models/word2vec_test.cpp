#include <numeric>
#include <queue>

#include "core/api/word_insides.h"
#include "core/eval/neighbours.h"
#include "core/models/catalogue.h"
#include "core/models/words/word2vec/planner.h"
#include "core/runs/model_cache.h"
#include "core/store/metrics.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

word2vec::Options skipGramOptions(const Json& given) {
    return {word2vec::Architecture::SkipGram, Settings(familyNamed("skipgram").declaration, given)};
}

/// How many words of the topic text have only words of their own topic as their nine nearest.
int wordsAmongTheirTopic(const WordVectors& vectors) {
    int count = 0;
    for (WordId word = 0; word < vectors.size(); ++word) {
        const auto sameTopic = [&](const Neighbour& other) {
            return vectors.word(other.word)[0] == vectors.word(word)[0];
        };
        count += std::ranges::all_of(search(vectors, {{{word, 1}}, {}}, {9}).best, sameTopic) ? 1 : 0;
    }
    return count;
}

}  // namespace

class Word2vecTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theHuffmanTreeIsOptimalAndSumsToOne() {
        Random random(1);
        std::vector<uint64_t> counts(57);
        for (uint64_t& count : counts) count = 1 + random.below(1U << random.below(12));
        std::ranges::sort(counts, std::greater());
        const word2vec::HuffmanTree tree(counts);

        std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> heap(counts.begin(), counts.end());
        uint64_t optimal = 0;
        while (heap.size() > 1) {
            uint64_t merged = 0;
            for (int i = 0; i < 2; ++i, heap.pop()) merged += heap.top();
            heap.push(merged);
            optimal += merged;
        }
        uint64_t cost = 0;
        double total = 0;
        for (WordId word = 0; word < counts.size(); ++word) {
            cost += counts[word] * tree.path(word).size();
            double probability = 1;
            for (const auto& [node, label] : tree.path(word)) probability *= std::abs(label - Random(node).uniform());
            total += probability;
        }
        QCOMPARE(cost, optimal);
        CHECK_NEAR(total, 1, 1e-5);
    }

    void plansFollowThePublishedDistributions() {
        // Three words in the ratio 81 : 16 : 1, whose counts to the power 0.75 are 27, 8 and 1.
        Vocabulary vocabulary{.counts = {81, 16, 1}};
        std::vector<WordId> tokens(2000, 2);
        const std::vector<uint32_t> ends{2000};
        const word2vec::Planner planner(vocabulary, skipGramOptions({{"sample", 0}, {"window", 4}}));
        word2vec::Plan plan;
        Random random(1);
        std::array<double, 3> noise{};
        std::array<double, 5> reaches{};
        for (int round = 0; round < 100; ++round) {
            planner.plan({tokens, ends}, 100, 1100, random, plan);
            for (const kernels::Window& window : plan.windows) {
                reaches.at(window.centre - window.begin) += 1e-5;
                for (uint32_t t = window.firstTarget + 1; t < window.endTarget; ++t)
                    noise.at(plan.targets[t].row) += 2e-6;
            }
        }
        CHECK_NEAR(noise[0], 27 / 36.0, 0.01);
        CHECK_NEAR(noise[1], 8 / 36.0, 0.01);
        QCOMPARE(noise[2], 0);  // the centre is never its own noise
        for (size_t reach = 1; reach <= 4; ++reach) CHECK_NEAR(reaches.at(reach), 0.25, 0.01);

        tokens.assign(2000, 0);
        const word2vec::Planner thinning(vocabulary, skipGramOptions({{"sample", 81.0 / 98 / 16}}));
        thinning.plan({tokens, ends}, 0, 2000, random, plan);
        CHECK_NEAR(static_cast<double>(plan.windows.size()) / 2000, 0.25 + 0.0625, 0.03);
    }

    void rollingNoiseIsReusedButNotByOverlappingWindows() {
        // Among so many equally likely words, two draws are seldom the same.
        const Vocabulary vocabulary{.counts = std::vector<uint64_t>(200000, 1)};
        const std::vector<WordId> tokens(500, 0);
        const std::vector<uint32_t> ends{500};
        for (const size_t negatives : {1, 5, 7}) {
            word2vec::Options options = skipGramOptions({{"sample", 0}, {"window", 5}, {"negative", negatives}});
            options.rollingNoise = true;
            word2vec::Plan plan;
            Random random(1);
            word2vec::Planner(vocabulary, options).plan({tokens, ends}, 0, 500, random, plan);
            std::map<WordId, std::vector<uint32_t>> usedAt;
            for (const kernels::Window& window : plan.windows) {
                QCOMPARE(window.endTarget - window.firstTarget, negatives + 1);
                for (uint32_t t = window.firstTarget + 1; t < window.endTarget; ++t)
                    usedAt[plan.targets[t].row].push_back(window.centre);
            }
            CHECK_NEAR(static_cast<double>(usedAt.size()), negatives == 7 ? 1090 : negatives == 5 ? 564 : 500, 15);
            const auto crowded = std::ranges::count_if(usedAt, [](const auto& each) {
                return std::ranges::adjacent_find(each.second, [](uint32_t a, uint32_t b) { return b - a <= 10; }) !=
                       each.second.end();
            });
            QVERIFY(crowded <= 2);
        }
    }

    void windowsCrossStretchesButNotSentences() {
        const std::vector<WordId> tokens{0, 1, 9, 2, 3, 4, 5, 6};
        const std::vector<uint32_t> ends{5, 6, 8};
        const word2vec::Planner planner({.counts = {1, 1, 1, 1, 1, 1, 1}},
                                        skipGramOptions({{"sample", 0}, {"window", 1}}));
        word2vec::Plan plan;
        Random random(1);
        std::string seen;
        for (const auto& [begin, end] : {std::pair{0, 2}, {2, 7}, {7, 8}}) {
            planner.plan({tokens, ends}, begin, end, random, plan);
            for (const kernels::Window& window : plan.windows) {
                for (uint32_t i = window.begin; i < window.end; ++i) seen += std::to_string(plan.words[i]);
                seen += ' ';
            }
        }
        CHECK_EQUAL(seen, "01 012 123 23 56 56 ");
    }

    void everyVariantLearnsTheTopics() {
        Lab lab;
        for (const char* model : {"skipgram", "cbow"}) {
            for (const char* objective : {"negative", "hierarchical", "nce", "softmax"}) {
                std::vector<double> finalLosses;
                for (const Json& variant :
                     {Json{{"update", "textbook"}}, Json{{"update", "batched"}}, Json{{"threads", 2}}}) {
                    RunRequest request = lab.request(variant, model);
                    request.settings["objective"] = objective;
                    request.sources["valid"] = lab.scratch.write("valid.txt", topicText(500, 2)).string();
                    const Run run = lab.train(request);
                    QCOMPARE(wordsAmongTheirTopic(*loadAs<WordVectors>(lab.workspace, run)), 40);
                    QCOMPARE(wordsAmongTheirTopic(*loadAs<WordVectors>(lab.workspace, run, 0)), 0);
                    const Curves curves = loadMetrics(lab.workspace, run.id);
                    QVERIFY(curves.at("train/loss").back().value < curves.at("train/loss").front().value);
                    QCOMPARE(curves.at("valid/loss").size(), 3U);
                    finalLosses.push_back(curves.at("valid/loss").back().value);
                    // Two threads overwrite each other's updates by chance, which shows in so small a vocabulary.
                    CHECK_NEAR(finalLosses.back() / finalLosses.front(), 1, variant.contains("threads") ? 0.08 : 0.03);
                }
            }
        }
    }

    // Negative sampling drops the noise probabilities, and its scores are no log probabilities.
    void noiseContrastiveScoresNormaliseThemselves() {
        Lab lab;
        for (const std::string objective : {"nce", "negative"}) {
            const Run run = lab.train(lab.request({{"objective", objective}, {"epochs", 10}}));
            const auto model = requireCapability<Stepwise>(ModelCache(lab.workspace.folder()).modelWithState(run), run);
            double total = 0;
            for (WordId word = 0; word < 40; ++word)
                total += std::exp(model->update(std::vector<WordId>{0, word}, 1, 0, 1).predictions.at(0).score) / 40;
            QVERIFY2((std::abs(total - 1) < 0.2) == (objective == "nce"), std::to_string(total).c_str());
        }
    }

    void aWordOfTwoTopicsGetsASenseForEach() {
        Lab lab;
        lab.corpus = lab.scratch.write(
            "bank.txt", qString(topicText(4000)).replace("river0", "bank").replace("metal0", "bank").toStdString());
        for (const bool grow : {false, true}) {
            const Run run = lab.train(
                lab.request({{"senses", 2}, {"grow", grow}, {"new-sense", 0.3}, {"epochs", 10}}, "multi-sense"));
            const auto vectors = loadAs<WordVectors>(lab.workspace, run);
            std::string topics;
            for (const auto& [share, nearest] :
                 loadAs<Senses>(lab.workspace, run)->sensesOf(requireWord(*vectors, "bank"), 1)) {
                CHECK_NEAR(share, 0.5, 0.2);
                topics += vectors->word(nearest.at(0).word)[0];
            }
            std::ranges::sort(topics);
            CHECK_EQUAL(topics, "mr");
        }
    }

    void phrasesGrowWithEachPass() {
        Lab lab;
        std::string text = topicText(2000);
        for (int i = 0; i < 40; ++i) text += fmt::format("tool{} toronto maple leafs river{}\n", i % 10, i / 4);
        const auto once = loadAs<WordVectors>(lab.workspace, lab.trainOn(text, "one-hot", {{"phrases", 1}}));
        QVERIFY(once->find("toronto_maple") && once->find("leafs") && once->size() == 42);
        const auto twice = loadAs<WordVectors>(lab.workspace, lab.trainOn(text, "one-hot", {{"phrases", 2}}));
        QVERIFY(twice->find("toronto_maple_leafs") && twice->size() == 41);
    }

    void corporaAreSampledAndRidOfRepeats() {
        Lab lab;
        const auto tokens = [&](const Json& settings) {
            const auto vectors =
                loadAs<WordVectors>(lab.workspace, lab.trainOn(topicText(50) + topicText(50), "one-hot", settings));
            return std::reduce(vectors->vocabulary().counts.begin(), vectors->vocabulary().counts.end());
        };
        QCOMPARE(tokens({{"min-count", 1}}), 800U);
        QCOMPARE(tokens({{"min-count", 1}, {"drop-repeats", true}}), 400U);
        QCOMPARE(tokens({{"min-count", 1}, {"max-tokens", 123}}), 123U);
    }

    void theEndOfALongLineIsTrainedToo() {
        Lab lab;
        lab.corpus =
            lab.scratch.write("line.txt", qString(topicText(3000)).replace('\n', ' ').toStdString() + "oil vinegar");
        const Run run = lab.train(lab.request({{"min-count", 1}, {"tokenizer", "whitespace"}}));
        const auto before = loadAs<WordVectors>(lab.workspace, run, 0);
        const auto after = loadAs<WordVectors>(lab.workspace, run);
        for (const char* word : {"oil", "vinegar"})
            QVERIFY(before->vector(requireWord(*before, word)) != after->vector(requireWord(*after, word)));
    }

    void subsamplingAwayATinyTextIsReported() {
        Lab lab;
        lab.corpus = lab.scratch.write("small.txt", "old ships sail\n");
        CHECK_MENTIONS(join(lab.train(lab.request({{"sample", 1e-9}})).warnings, " "), "no word pairs", "--sample 0");
    }

    void textWithNothingToLearnIsRefused() {
        Lab lab;
        const auto trainOn = [&](const char* text, const Json& settings) {
            lab.corpus = lab.scratch.write("small.txt", text);
            lab.train(lab.request(settings));
        };
        CHECK_REFUSED(trainOn("old ships sail\nnew ships sink\n", {{"min-count", 5}}), "minimum count of 5",
                      "--min-count 1");
        CHECK_REFUSED(trainOn("one\ntwo\nthree\n", Json::object()), "no neighbours");
        CHECK_REFUSED(trainOn("echo echo\n", Json::object()), "two different words");
        CHECK_REFUSED(trainOn("... !!!\n", Json::object()), "no words");
        QVERIFY(listRuns(lab.workspace).empty());
        QCOMPARE(lab.fileCount(), 0U);
    }
};

LEXISCOPE_SUITE(Word2vecTest)

}  // namespace lexiscope::test

#include "word2vec_test.moc"
