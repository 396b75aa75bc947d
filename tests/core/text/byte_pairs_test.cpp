#include "core/text/byte_pairs.h"

#include <QRegularExpression>

#include <ranges>
#include <set>

#include "core/base/random.h"
#include "core/eval/generation.h"
#include "core/eval/perplexity.h"
#include "core/queries/compare/comparison.h"
#include "core/queries/language/merging.h"
#include "core/runs/run_text.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

Strings runsOf(std::string_view line) {
    Strings runs;
    splitBeforeMerging(line, [&](std::string_view run) { runs.emplace_back(run); });
    return runs;
}

std::string oddLine(Random& random) {
    const Strings parts{"a", "b", "ab", " ", "  ", "\t", "é", "日本", "🙂", "▁", "<0x41>", "</s>", "'s", "7", "."};
    std::string line = "x";
    for (int i = 0; i < 30; ++i) line += parts[random.below(parts.size())];
    return line;
}

}  // namespace

class BytePairsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void oneLongWordLearnsTheMergesThatCountingAgainWould() {
        Random random(1);
        std::string genome;
        while (genome.size() < 3000) genome += "acgt"[random.below(4)];
        Vocabulary words{.counts = {1}};
        words.words.add(genome);
        const BytePairs pairs = BytePairs::learn(words, 150);
        Strings pieces;
        for (const char base : genome) pieces.emplace_back(1, base);
        for (size_t rank = 0; rank < 150; ++rank) {
            std::map<std::pair<std::string, std::string>, int> counts;
            int most = 0;
            for (size_t i = 0; i + 1 < pieces.size(); ++i) most = std::max(most, ++counts[{pieces[i], pieces[i + 1]}]);
            const std::pair<std::string, std::string> merge(pairs.merge(rank));
            QCOMPARE(counts[merge], most);
            for (size_t i = 0; i + 1 < pieces.size(); ++i) {
                if (std::pair(pieces[i], pieces[i + 1]) != merge) continue;
                pieces[i] += merge.second;
                pieces.erase(pieces.begin() + static_cast<ptrdiff_t>(i) + 1);
            }
        }
        CHECK_EQUAL(pairs.split(genome), pieces);
    }

    void linesAreCutAsByThePatternOfGpt2() {
        CHECK_EQUAL(runsOf("I'll pay  $12.50\tnow "),
                    Strings{"I", "'ll", " pay", " ", " $", "12", ".", "50", "\t", "now", " "});
        const QRegularExpression pattern(
            "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+");
        Random random(1);
        for (int turn = 0; turn < 200; ++turn) {
            const std::string line = oddLine(random);
            Strings expected;
            for (const auto& match : pattern.globalMatch(qString(line)))
                expected.push_back(match.captured().toStdString());
            CHECK_EQUAL(runsOf(line), expected);
        }
    }

    void eachMergeIsOfAMostFrequentPair() {
        Random random(2);
        std::string text;
        for (int turn = 0; turn < 60; ++turn) text += oddLine(random) + '\n';
        const Vocabulary words = tokenize(text, TextSettings::from({{"tokenizer", "bpe"}})).types;
        const WordList merges = BytePairs::learn(words, 80).merges();
        QCOMPARE(merges.size(), 80U);
        WordList earlier;
        for (size_t rank = 0; rank < merges.size(); earlier.add(merges[rank++])) {
            std::map<std::string, uint64_t> counts;
            for (size_t word = 0; word < words.size(); ++word) {
                const auto pieces = BytePairs(earlier).split(words.words[word]);
                for (size_t i = 0; i + 1 < pieces.size(); ++i)
                    counts[fmt::format("{}\xFF{}", pieces[i], pieces[i + 1])] += words.counts[word];
            }
            QCOMPARE(counts[std::string(merges[rank])], std::ranges::max(counts | std::views::values));
        }
    }

    void anyTextIsSpeltWithoutLoss() {
        Lab lab;
        const auto model =
            loadAs<CausalLm>(lab.workspace, lab.train(lab.request({{"tokenizer", "bpe"}, {"merges", 12}}, "ngram")));
        const Lexicon& lexicon = model->lexicon();
        QCOMPARE(lexicon.size(), 256U + 12 + 1);
        Random random(3);
        for (int turn = 0; turn < 50; ++turn) {
            const std::string line = oddLine(random) + " river3\n";
            const ScoredText scored(*model, line, false);
            std::string spelt;
            for (const WordId token : scored.text.tokens) spelt += lexicon.spelling(token);
            CHECK_EQUAL(spelt, line);
            CHECK_NEAR(scored.total.bitsPerByte() * static_cast<double>(line.size()),
                       std::log2(scored.total.value()) * static_cast<double>(scored.total.tokens), 1e-6);
        }
        const auto stages = traceMerges(lexicon, "é tool").at(0).stages;
        CHECK_EQUAL(stages.at(0).pieces, Strings{"<0xC3>", "<0xA9>"});
        CHECK_MENTIONS(generate(*model, "tool1", Settings(generationDeclaration(), {{"decoder", "greedy"}})).text, " ");
    }

    void charactersAndPiecesShareAnAxisOnlyInBitsPerByte() {
        Lab lab;
        std::vector<Run> runs;
        std::set<size_t> heldOut;
        for (const char* tokenizer : {"chars", "bpe"}) {
            const Run& run = runs.emplace_back(lab.train(lab.request({{"tokenizer", tokenizer}}, "ngram")));
            const Lexicon lexicon = loadAs<CausalLm>(lab.workspace, run)->lexicon();
            heldOut.insert(lexicon.bytesOf(lexicon.encode(*loadTrainingData(lab.workspace, run).valid)));
        }
        QVERIFY(heldOut.size() == 1 && *heldOut.begin() > 0);
        ModelCache cache(lab.workspace.folder());
        CHECK_MENTIONS(Comparison(cache, runs, "valid/perplexity").whySplit(), "different vocabularies",
                       "bits per byte");
        QCOMPARE(Comparison(cache, runs, "valid/bits_per_byte").panels.size(), 1U);
        QVERIFY(!loadMetrics(lab.workspace, lab.train(lab.request({}, "ngram")).id).contains("valid/bits_per_byte"));
    }
};

LEXISCOPE_SUITE(BytePairsTest)

}  // namespace lexiscope::test

#include "byte_pairs_test.moc"
