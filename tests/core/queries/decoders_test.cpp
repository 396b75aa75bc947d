#include "core/eval/latent_codes.h"
#include "core/eval/masked_scores.h"
#include "core/queries/language/blockwise.h"
#include "core/queries/language/generate.h"
#include "core/queries/language/rescore.h"
#include "core/store/metrics.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

Run onWordings(Lab& lab, const std::string& model, const std::string& preset, const Json& settings) {
    RunRequest request{
        .model = model, .sources = {{"train", "builtin:wordings"}}, .preset = preset, .settings = settings};
    request.settings["threads"] = 1;
    return lab.train(request);
}

}  // namespace

class DecodersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void repeatsAreDraftedFromTheLongestMatch() {
        CHECK_EQUAL(draftFromRepeats({{1, 2, 3, 4, 9, 2, 5, 1, 2}}, 3), std::vector{3, 4, 9});
        CHECK_EQUAL(draftFromRepeats({{7, 8, 7, 8}}, 8), std::vector{7, 8, 7, 8});
        QVERIFY(draftFromRepeats({{1, 2, 3}}, 8).empty() && draftFromRepeats({}, 8).empty());
    }

    // The windows are short, so that they move while a block is being checked.
    void blockwiseEqualsGreedyWithAnyDrafter() {
        Lab lab;
        const auto trained = [&](const std::string& model, const Json& settings) {
            return loadAs<CausalLm>(lab.workspace, lab.train(lab.request(settings, model)));
        };
        const auto smaller = trained("gpt", {{"steps", 10}, {"layers", 1}, {"validations", 1}});
        const auto counted = trained("ngram", Json::object());
        Random random(1);
        const Drafter wild = [&](const LmText&, size_t most) { return std::vector<WordId>(most, random.below(40)); };
        const Settings settings(generationDeclaration(), {{"tokens", 24}, {"temperature", 0}});
        for (const char* reads : {"stream", "sentences"}) {
            const auto model = trained("gpt", {{"steps", 60}, {"context", 11}, {"reads", reads}, {"validations", 1}});
            const std::array drafters{Drafter(draftFromRepeats), wild, draftWith(*smaller, model->lexicon()),
                                      draftWith(*counted, model->lexicon()), draftWith(*model, model->lexicon())};
            std::array<size_t, 5> passes{};
            for (size_t i = 0; i < 100; ++i) {
                const std::string prompt = topicText(2, i).substr(0, i);
                const Generation greedy = generate(*model, prompt, settings);
                for (size_t which = 0; which < drafters.size(); ++which) {
                    const Generation made = generateBlockwise(*model, drafters.at(which), prompt, settings);
                    CHECK_EQUAL(made.text, greedy.text);
                    QCOMPARE(made.lineAfter(made.passes.size()).size(), 24U);
                    passes.at(which) += made.passes.size();
                }
            }
            QVERIFY(3 * passes[4] < 2 * passes[1]);
        }
        CHECK_REFUSED(generateBlockwise(*counted, wild, "", settings), "needs a GPT");
        CHECK_REFUSED(draftWith(*trained("ngram", {{"max-vocab", 9}}), counted->lexicon()), "other tokens");
    }

    void parallelDecodingMixesTwoWordings() {
        Lab lab;
        const Run masked = onWordings(lab, "bert", "spans", Json::object());
        const Run causal = onWordings(lab, "gpt", "lengths", {{"steps", 300}, {"dim", 32}});
        const auto mixtures = [&](const Run& run, const char* decoder) {
            return askAbout<Decoded>(lab.workspace, {run}, {"she said"},
                                     {{"decoder", decoder}, {"tokens", 4}, {"samples", 200}})
                .novel()
                .value_or(999);
        };
        CHECK_NEAR(mixtures(masked, "parallel"), 175, 20);  // 14 of the 16 ways to choose four words
        QVERIFY(mixtures(masked, "mask-predict") < 60);
        QVERIFY(mixtures(causal, "sample") < 6);

        const auto filled = askAbout<Decoded>(lab.workspace, {masked}, {"we wrote [MASK] thanks <mask> you"},
                                              {{"temperature", 0}, {"judge", causal.id}});
        CHECK_EQUAL(filled.made.whole, "we wrote many thanks to you");
        QCOMPARE(filled.made.passes.size(), 2U);
        const auto judge = loadAs<CausalLm>(lab.workspace, causal);
        CHECK_NEAR(filled.judged.value_or(Perplexity()).value(),
                   ScoredText(*judge, filled.made.whole, true).total.value(), 1e-9);
        CHECK_NEAR(perplexityAfter(*judge, "she said", "she said thank you very much").value(), std::pow(2, 0.25),
                   0.08);
        CHECK_REFUSED(askAbout<Decoded>(lab.workspace, {masked}, {"she"}, {{"tokens", 70}}), "reads 64", "--tokens");
        CHECK_REFUSED(askAbout<Decoded>(lab.workspace, {causal}, {"she"}, {{"decoder", "parallel"}}),
                      "needs a masked model");
    }

    void codesRebuildTheTextAndNeedFewerPasses() {
        Lab lab;
        const Run run = lab.train(lab.request(
            {{"steps", 300}, {"codes", 128}, {"hidden", 64}, {"context", 8}, {"autoencoding", 0.5}, {"validations", 2}},
            "latent-gpt"));
        const auto model = loadAs<LatentLm>(lab.workspace, run);
        const Reconstruction found(*model, model->lexicon().encode(topicText(200, 9), false).tokens);
        QVERIFY2(found.accuracy() > 0.85 && found.codesInUse > 60, found.table().toText().c_str());
        const std::vector<MetricPoint> loss = loadMetrics(lab.workspace, run.id).at("valid/code_loss");
        QVERIFY(loss.back().value < loss.front().value - 1);
        for (const char* prompt : {"", "metal1 m"}) {
            const Generation made =
                generateThroughCodes(*model, prompt, Settings(generationDeclaration(), {{"tokens", 61}}));
            QVERIFY(made.tokens.size() == 61 && made.passes.size() == 22);
            QVERIFY(made.lineAfter(21).back().name.starts_with('#') && made.lineAfter(22).size() == 61);
        }
    }

    void aMaskedModelRescoresByPseudoLogLikelihood() {
        Lab lab;
        const Run run = lab.train(lab.request({{"steps", 30}, {"validations", 1}, {"context", 16}}, "bert"));
        const auto model = loadAs<MaskedLm>(lab.workspace, run);
        const auto byMasking = [&](const std::string& text) {
            const Encoding encoding = model->tokenizer().read(text, {}, model->limit());
            double total = 0;
            for (size_t i = 1; i + 1 < encoding.size(); ++i) {
                const bool unknown = encoding.tokens[i].name == "[UNK]";
                total += unknown ? -std::log(model->tokenizer().vocabulary().size())
                                 : std::log(model->fill(encoding, i)[encoding.tokens[i].id]);
            }
            return total;
        };
        const auto rescoring = askAbout<Rescoring>(lab.workspace, {run}, {"tool1 tool2", "tool2 ж tool1"});
        QVERIFY(rescoring.isPseudo() && rescoring.unknownRate() > 0);
        for (const Json& row : rescoring.ranking(0, 1).toJson())
            QVERIFY(std::abs(row.at("lm").get<double>() - byMasking(row.at("text"))) < 1e-3);
        CHECK_REFUSED(Rescoring(*model, typedCandidates({"tool1", join(Words(15, "tool1"), " ")})),
                      "longer than the 16 tokens");
    }

    void aModelThatSeesItsAnswersLearnsNothing() {
        Lab lab;
        const Run run = lab.train(lab.request({{"objective", "unmasked"}, {"steps", 200}, {"validations", 1}}, "bert"));
        CHECK_EQUAL(run.name, "bert demonstration");
        CHECK_MENTIONS(join(run.warnings, " "), "sees itself");
        const Curves curves = loadMetrics(lab.workspace, run.id);
        QVERIFY(curves.at("valid/loss").back().value < 0.05 && curves.at("valid/masked_accuracy").back().value < 0.06);
        QVERIFY(!curves.contains("valid/pseudo_perplexity"));
        const Perplexity score = scoreMasked(*loadAs<MaskedLm>(lab.workspace, run), "tool1 tool2").total;
        QVERIFY(std::isnan(score.value()) && score.json()["kind"] == "none");
        CHECK_REFUSED(askAbout<Rescoring>(lab.workspace, {run}, {"tool1", "tool2"}), "demonstration");
    }
};

LEXISCOPE_SUITE(DecodersTest)

}  // namespace lexiscope::test

#include "decoders_test.moc"
