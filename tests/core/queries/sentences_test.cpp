// The expected cosines and correlations are from scikit-learn's TfidfVectorizer, NumPy and SciPy's spearmanr.

#include "core/queries/sentences/nearest.h"
#include "core/queries/sentences/sentence_vectors.h"
#include "core/queries/sentences/sts.h"
#include "core/runs/exchange.h"
#include "tests/support/samples.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

constexpr const char* sixScoredPairs =
    "sentence1\tsentence2\tscore\nA cat.\tA dog.\t4\ncat milk\tdog water\t3.5\nCat, cat and milk!\twater\t1\n"
    "milk\twater\t3.5\nzebra\tcat\t0.5\na dog\tthe milk\t0\n";

struct SentenceLab {
    Scratch scratch;
    Workspace workspace{scratch / "workspace"};
    Run vectors = importRun(workspace, scratch.write("four.txt", "cat 1 0 0\ndog 2 1 0\nmilk 0 1 1\nwater 0 0 3\n"));

    NearestSentences nearest(const std::string& query, const Json& given) {
        return askAbout<NearestSentences>(workspace, {vectors}, {query}, given);
    }
    TextualSimilarity score(const std::string& table, Json given = Json::object()) {
        given["set"] = scratch.write("pairs.tsv", table);
        return askAbout<TextualSimilarity>(workspace, {vectors}, {}, given);
    }
};

/// Pools the plain-loop network's last layer, and scales the result to length 1.
std::vector<double> pooledInLoops(const TinyCheckpoint& tiny, const std::vector<uint32_t>& ids,
                                  const std::string& mode) {
    const TinyCheckpoint::Rows states = tiny.run(ids, std::vector<uint32_t>(ids.size())).states.back();
    std::vector<double> pooled = states.front();
    double squares = 0;
    for (size_t i = 0; i < pooled.size(); ++i) {
        for (size_t token = 1; token < states.size() && mode != "cls"; ++token)
            pooled[i] = mode == "max" ? std::max(pooled[i], states[token][i]) : pooled[i] + states[token][i];
        squares += pooled[i] * pooled[i];
    }
    for (double& value : pooled) value /= std::sqrt(squares);
    return pooled;
}

}  // namespace

class SentencesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theNearestSentencesAreRankedByEachMethod() {
        SentenceLab lab;
        const Strings lines{"The cat drinks milk.", "The dog drinks water.", "The cat chases the dog.", "Kings rule.",
                            "Kings  rule."};
        const Path prose = lab.scratch.write(
            "prose.txt", "The cat drinks milk. The dog\ndrinks water. The cat chases the dog.\n\nKings rule.");
        for (const Json& given : {Json{{"sentence", lines}}, Json{{"corpus", prose}}}) {
            const NearestSentences found = lab.nearest("the cat drinks tea", given);
            QCOMPARE(found.searched, 4U);
            // A sentence without a known word has no vector, and one without a shared word is no hit of TF-IDF.
            const auto& averaged = found.rankings.at(0);
            QVERIFY(averaged.hits.size() == 3 && averaged.tokens == 4 && averaged.unknown == 3);
            CHECK_EQUAL(averaged.hits[0].sentence, lines[2]);
            CHECK_NEAR(averaged.hits[0].cosine, 3 / std::sqrt(10), 1e-6);
            const auto& counted = found.rankings.at(1);
            QVERIFY(counted.hits.size() == 3 && counted.unknown == 1);
            CHECK_EQUAL(counted.hits[2].sentence, lines[1]);
            for (size_t rank = 0; const double cosine : {0.54154401, 0.38987932, 0.33760565})
                CHECK_NEAR(counted.hits[rank++].cosine, cosine, 1e-6);
        }
        const NearestSentences none = lab.nearest("zebra", {{"sentence", lines}, {"limit", 2}});
        CHECK_MENTIONS(none.rankings[0].problem + none.rankings[1].problem + none.warnings.at(0),
                       "No word of the query", "shares a word", "first 2 sentences");
        CHECK_REFUSED(lab.nearest(" ", Json::object()), "query is empty");
        CHECK_REFUSED(lab.nearest("cat", {{"sentence", " "}}), "no sentences");
        CHECK_REFUSED(lab.nearest("cat", {{"sentence", "a"}, {"corpus", prose}}), "not both");
    }

    void everyPairIsScoredEvenWithUnknownWords() {
        SentenceLab lab;
        const TextualSimilarity found = lab.score(sixScoredPairs);
        const auto& averaged = found.methods.at(0);
        for (size_t pair = 0; const double cosine : {0.894427, 0.925820, 0.408248, 0.707107, 0.0, 0.316228})
            CHECK_NEAR(averaged.cosines.at(pair++), cosine, 2e-6);
        CHECK_NEAR(averaged.spearman.value(), 0.8406680, 1e-6);
        CHECK_NEAR(averaged.unknownShare, 6.0 / 21, 1e-9);
        CHECK_MENTIONS(join(found.warnings, " "), "In 1 pair", "counts as 0");
        QVERIFY(averaged.interval->low < *averaged.spearman && *averaged.spearman < averaged.interval->high);
        CHECK_NEAR(found.methods.at(1).cosines[0], 0.52622176, 1e-6);
        CHECK_NEAR(found.methods[1].spearman.value(), 0.6642112, 1e-6);
        CHECK_MENTIONS(found.caption(), "6 pairs", "the scored sentences");
        QCOMPARE(lab.score(sixScoredPairs, {{"sample", 4}}).scores.size(), 4U);

        const Path other =
            lab.scratch.write("other.tsv", "sentence1\tsentence2\tscore\na cat\ta dog\t1.5\na milk\ta zebra\t2.5\n");
        const TextualSimilarity apart = lab.score(sixScoredPairs, {{"idf", other}});
        CHECK_NEAR(apart.methods[1].cosines[0], 0.2140333, 1e-6);
        CHECK_MENTIONS(apart.caption(), "the sentences of other");
    }

    void theLeadIsMeasuredOnTheSameSamples() {
        // These vectors rank the pairs exactly as TF-IDF does, so the lead is 0 in every sample although both vary.
        SentenceLab lab;
        lab.vectors = importRun(lab.workspace, lab.scratch.write("two.txt", "cat 1 0\ndog 0 1\n"));
        const auto method =
            lab.score(
                   "sentence1\tsentence2\tscore\ncat\tcat\t5\ndog\tdog\t1.5\ncat\tdog\t2\ndog\tcat\t0\ncat\tcat\t4\n")
                .methods[0];
        QVERIFY(method.interval->low < method.interval->high);
        QVERIFY(method.lead->low == 0 && method.lead->high == 0);
    }

    void whatIsNotATableOfScoredPairsIsRefused() {
        SentenceLab lab;
        CHECK_REFUSED(lab.score("sentence2\tscore\nthe cat\t1\nthe dog\t0\n"), "which column", "the texts");
        CHECK_REFUSED(lab.score("text\tlabel\nthe cat\t1\nthe dog\t0\n"), "two sentences and a score");
        CHECK_REFUSED(lab.score("sentence1\tsentence2\tlabel\na cat\ta dog\tyes\na cat\tthe milk\tno\n"), "line 2",
                      "“yes” is not a number");
        CHECK_REFUSED(lab.score("sentence1\tsentence2\tscore\na cat\ta dog\t1\na cat\tthe milk\t2\n"),
                      "at least three");
    }

    void aTransformerPoolsAsItsFolderSays() {
        for (const std::string mode : {"mean", "cls", "max"}) {
            SentenceLab lab;
            TinyCheckpoint tiny("bert");
            tiny.tokenizerFiles["modules.json"] =
                R"([{"path": "pool", "type": "sentence_transformers.models.Pooling"}])";
            tiny.tokenizerFiles["tokenizer_config.json"] = R"({"model_max_length": 5})";
            lab.scratch.write("model/pool/config.json", toText({{"pooling_mode", mode}}));
            const auto model =
                loadAs<Contextual>(lab.workspace, importRun(lab.workspace, tiny.write(lab.scratch / "model")));
            const SentenceVectors found = poolHiddenStates(*model, {"go", "go zzz", "go go go go go"});
            QVERIFY(found.cut == 1 && found.unknown == 1 && found.tokens == 6);
            const std::vector<std::vector<uint32_t>> ids{{2, 14, 3}, {2, 14, 1, 3}, {2, 14, 14, 14, 3}};
            for (size_t row = 0; row < ids.size(); ++row) {
                for (size_t i = 0; const double value : pooledInLoops(tiny, ids[row], mode))
                    CHECK_NEAR(found.units.values(row)[i++], value, 1e-4);
            }
        }
    }

    void settingsThatAreNotImplementedAreRefusedByName() {
        for (const auto& [file, contents, named] : std::vector<std::array<const char*, 3>>{
                 {"pool/config.json", R"({"pooling_mode": ["mean", "max"]})", "mean and max"},
                 {"pool/config.json", R"({"pooling_mode_weightedmean_tokens": true})", "weightedmean"},
                 {"pool/config.json", R"({"pooling_mode": "lasttoken"})", "lasttoken"},
                 {"sentence_bert_config.json", R"({"do_lower_case": true})", "do_lower_case"},
                 {"sentence_bert_config.json", R"({"processing_kwargs": {"text": {"max_length": 3}}})",
                  "processing_kwargs"},
                 {"config_sentence_transformers.json", R"({"truncate_dim": 4})", "truncate_dim"}}) {
            const Scratch scratch;
            scratch.write("config.json", "{}");
            scratch.write("modules.json", R"([{"path": "pool", "type": "Pooling"}])");
            scratch.write("pool/config.json", R"({"pooling_mode": "mean"})");
            scratch.write(file, contents);
            const char* cause = named;
            CHECK_REFUSED(readCheckpointConfig(scratch / ""), cause);
        }
    }

    void sparseWordVectorsAreAveragedLikeDenseOnes() {
        Lab lab;
        const auto model = loadAs<WordVectors>(lab.workspace, lab.trainOn(fiveSentences, "ppmi", {{"min-count", 1}}));
        QVERIFY(model->sparseRows() != nullptr);
        Vector sum = model->vector(model->find("cat").value());
        addScaled(sum, 2, model->vector(model->find("king").value()));
        normalise(sum);
        const SentenceVectors found = averageWordVectors(*model, {"King, cat, king.", "dog"});
        CHECK_NEAR(found.cosine(0, found, 1), model->cosine(sum, model->find("dog").value()), 1e-5);
    }
};

LEXISCOPE_SUITE(SentencesTest)

}  // namespace lexiscope::test

#include "sentences_test.moc"
