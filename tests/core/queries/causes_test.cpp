#include <numeric>

#include "core/api/causal_lm.h"
#include "core/queries/inside/attribute.h"
#include "core/queries/inside/heads.h"
#include "core/queries/inside/patch.h"
#include "core/queries/inside/saliency.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/runs/exchange.h"
#include "tests/support/program.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

double totalOf(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end());
}

}  // namespace

class CausesTest : public QObject {
    Q_OBJECT

    TuningLab lab_;
    ModelCache cache_{lab_.workspace.folder()};

    /// A base model, or with "tuned " before its name, a classifier on it; or "imported", a BERT with random weights.
    Run runOf(const std::string& name) {
        if (name == "imported")
            return importRun(lab_.workspace, TinyCheckpoint("bert").write(lab_.scratch / name), name, Json::object());
        if (!name.starts_with("tuned ")) return lab_.base(name);
        const std::vector<Run> runs = listRuns(lab_.workspace);
        if (const auto made = std::ranges::find(runs, name, &Run::name); made != runs.end()) return *made;
        RunRequest request = lab_.on(name.substr(6), labelledTopics(100), {{"epochs", 1}});
        request.name = name;
        return lab_.train(request);
    }

    static std::string textFor(const std::string& name, bool corrupted = false) {
        if (name == "imported") return corrupted ? "cafe too [MASK] go" : "cafe cost [MASK] go";
        return fmt::format("tool1 {} tool3{}", corrupted ? "metal2" : "tool2", name == "bert" ? " [MASK] tool4" : "");
    }

    static Json targetFor(const std::string& name) {
        if (name == "imported") return {{"answer", "go"}, {"versus", "##s"}};
        return name.starts_with("tuned ") ? Json{{"answer", "tool"}, {"versus", "METAL"}}
                                          : Json{{"answer", "tool5"}, {"versus", "metal5"}};
    }

    static void addRows(std::initializer_list<const char*> names) {
        QTest::addColumn<QString>("model");
        for (const char* name : names) QTest::newRow(name) << name;
    }

private Q_SLOTS:
    void sharesAddUpToTheLogitDifference_data() { addRows({"gpt", "bert", "tuned gpt", "tuned bert"}); }

    void sharesAddUpToTheLogitDifference() {
        const QFETCH(QString, model);
        const std::string name = model.toStdString();
        const auto found = askAbout<LogitAttribution>(lab_.workspace, {runOf(name)}, {textFor(name)}, targetFor(name));
        double sum = found.embedding + found.bias + totalOf(found.mlps);
        for (const std::vector<double>& layer : found.heads) sum += totalOf(layer);
        const std::vector<double> probabilities =
            cache_.model<Patchable>(runOf(name))->outputProbabilities(found.encoding);
        CHECK_NEAR(found.logit,
                   std::log(probabilities[found.target.ids.answer] / probabilities[found.target.ids.versus.value()]),
                   1e-4);
        CHECK_NEAR(sum, found.logit, 1e-4);
        QVERIFY(std::abs(totalOf(found.heads.back())) > 1e-6 && found.heads.back().size() == 4);
    }

    void patchingTheChangedTokenRestoresAll_data() { addRows({"gpt", "imported", "tuned bert"}); }

    void patchingTheChangedTokenRestoresAll() {
        const QFETCH(QString, model);
        const std::string name = model.toStdString();
        const auto patch = [&](const char* what) {
            Json given = targetFor(name);
            given["what"] = what;
            return askAbout<ActivationPatching>(lab_.workspace, {runOf(name)}, {textFor(name), textFor(name, true)},
                                                given);
        };
        const ActivationPatching stream = patch("residual");
        const auto& [clean, corrupted, patched] = stream.effects;
        CHECK_NEAR(clean,
                   askAbout<LogitAttribution>(lab_.workspace, {runOf(name)}, {textFor(name)}, targetFor(name)).logit,
                   1e-4);
        const double gap = std::abs(clean - corrupted);
        QVERIFY2(gap > 1e-4, std::to_string(gap).c_str());
        for (size_t position = 0; position < stream.clean.size(); ++position)
            CHECK_NEAR(patched[0][position],
                       stream.clean.tokens[position].id != stream.corrupted.tokens[position].id ? clean : corrupted,
                       gap / 50);
        // The last MLP reaches the answer only at the position that is read.
        const size_t read = cache_.model<Patchable>(runOf(name))->readoutPosition(stream.clean);
        const std::vector<double> lastMlp = patch("mlp").effects.patched.back();
        for (size_t position = 0; position < lastMlp.size(); ++position)
            QCOMPARE(std::abs(lastMlp[position] - corrupted) > gap / 200, position == read);
    }

    void patchingTheOnlyHeadRestoresAll() {
        const Run run =
            lab_.train(lab_.request({{"layers", 1}, {"heads", 1}, {"epochs", 1}, {"validations", 1}}, "gpt"));
        const auto found = askAbout<ActivationPatching>(lab_.workspace, {run},
                                                        {"tool1 tool2 tool3", "metal1 metal2 tool3"}, targetFor("gpt"));
        CHECK_NEAR(found.restored(found.effects.patched.at(0).at(0)), 1, 1e-3);
    }

    void patchingReportsProgressAndStops() {
        Request request{{runOf("gpt")}, {"tool1 tool2", "metal1 tool2"}};
        size_t reports = 0;
        const Progress progress{[&](std::string_view, double) { ++reports; }, [&] { return reports == 1; }};
        CHECK_REFUSED(answer<ActivationPatching>(cache_, request, progress), "Cancelled");
        QCOMPARE(reports, 1U);
    }

    void badQuestionsAreRefusedWithTheirCause() {
        const auto patch = [&](const std::string& name, const Words& texts, const Json& given = Json::object()) {
            askAbout<ActivationPatching>(lab_.workspace, {runOf(name)}, texts, given);
        };
        CHECK_REFUSED(patch("gpt", {"tool1 tool2", "tool1"}), "3 tokens", "Clean: </s> | tool1 | tool2",
                      "Corrupted: </s> | tool1");
        CHECK_REFUSED(patch("gpt", {"tool1 zebra", "tool1 yak"}), "reads the two texts alike");
        CHECK_REFUSED(patch("gpt", {"tool1", "tool2"}, {{"answer", "zebra"}}), "not in this model's vocabulary");
        CHECK_REFUSED(patch("gpt", {"tool1", "tool2"}, {{"answer", "tool1 tool2"}}), "2 tokens", "tool1 | tool2");
        CHECK_REFUSED(patch("gpt", {"tool1", "tool2"}, {{"answer", "tool1"}, {"versus", "TOOL1"}}), "with itself");
        CHECK_REFUSED(patch("bert", {"tool1", "tool2"}), "Write [MASK]");
        CHECK_REFUSED(patch("bert", {"tool1 [MASK]", "[MASK] tool2"}), "same position");
        CHECK_REFUSED(patch("tuned bert", {"tool1", "tool2"}, {{"answer", "bird"}}), "no class “bird”", "metal");
    }

    void aClassifierOfPairsNeedsBothTexts() {
        std::string rows = "sentence1\tsentence2\tlabel\n";
        for (int row = 0; row < 20; ++row)
            rows += fmt::format("tool{}\t{}{}\t{}\n", row / 2, row % 2 == 0 ? "tool" : "metal", row / 3,
                                row % 2 == 0 ? "same" : "other");
        const Run run = lab_.train(lab_.on("bert", rows, {{"epochs", 1}}));
        const auto found = askAbout<Saliency>(lab_.workspace, {run}, {"tool1 tool2", "metal3"});
        CHECK_EQUAL(found.tokens, Strings{"tool1", "tool2", "metal3"});
        CHECK_NEAR(found.probability,
                   TypedLabels(*cache_.model<Labeller>(run), {"tool1 tool2", "metal3"}).answers.front().probability,
                   1e-5);
        CHECK_REFUSED(askAbout<LogitAttribution>(lab_.workspace, {run}, {"tool1"}), "labels pairs");
        CHECK_REFUSED(askAbout<Saliency>(lab_.workspace, {runOf("tuned bert")}, {"tool1", "tool2"}),
                      "one text at a time");
    }

    void aWordAfterTheTextGetsItsSpace() {
        const Run run =
            lab_.train(lab_.request({{"tokenizer", "bpe"}, {"merges", 200}, {"epochs", 1}, {"validations", 1}}, "gpt"));
        const auto model = cache_.model<Patchable>(run);
        QCOMPARE(outputNamed(*model, "metal", "tool1"), outputNamed(*model, " metal", "tool1"));
        QVERIFY(outputNamed(*model, "metal", "tool1") != outputNamed(*model, "metal", "tool1 "));
    }

    void slopesAreFiniteDifferences_data() {
        addRows({"gpt", "bert", "lstm", "rnn", "nnlm", "hlbl", "conv-lm", "elmo", "tuned gpt", "tuned bert",
                 "tuned awd-lstm"});
    }

    void slopesAreFiniteDifferences() {
        const QFETCH(QString, model);
        const std::string name = model.toStdString();
        const auto loaded = std::dynamic_pointer_cast<const Predictor>(cache_.model<Model>(runOf(name)));
        const Encoding encoding = loaded->tokensRead(textFor(name), {});
        Vector factors(encoding.size(), 1);
        const Predictor::Slopes found = loaded->slopes(encoding, 1, factors);
        CHECK_NEAR(found.logProbability, std::log(loaded->outputProbabilities(encoding)[1]), 1e-4);
        QVERIFY(std::abs(found.byToken[3]) > 1e-5);
        for (size_t token = 0; token < encoding.size(); ++token) {
            const auto at = [&](float factor) {
                factors[token] = factor;
                return loaded->slopes(encoding, 1, factors).logProbability;
            };
            const double above = at(1.01F);
            CHECK_NEAR(found.byToken[token], (above - at(0.99F)) / 0.02, 2e-3 + 0.02 * std::abs(found.byToken[token]));
            factors[token] = 1;
        }
        const auto integral =
            askAbout<Saliency>(lab_.workspace, {runOf(name)}, {textFor(name)}, {{"method", "integrated-gradients"}});
        CHECK_NEAR(totalOf(integral.scores), integral.wholeChange.value(),
                   0.02 * std::abs(*integral.wholeChange) + 1e-3);
        QCOMPARE(integral.attention.size(),
                 name.ends_with("gpt") || name.ends_with("bert") ? integral.tokens.size() : 0U);
    }

    void occlusionIsThePredictionWithoutTheToken() {
        for (const Run& run : {runOf("gpt"), runOf("lstm"), runOf("nnlm"), lab_.train(lab_.request({}, "ngram"))}) {
            const auto model = cache_.model<CausalLm>(run);
            const auto logOf = [&](const char* text) {
                return std::log(model->next(
                    model->lexicon().encode(text, true))[model->lexicon().vocabulary().words.find("tool5").value()]);
            };
            const auto found = askAbout<Saliency>(lab_.workspace, {run}, {"tool1 metal2 tool3"}, {{"answer", "tool5"}});
            CHECK_EQUAL(found.tokens, Strings{"tool1", "metal2", "tool3"});
            CHECK_NEAR(found.scores[1], logOf("tool1 metal2 tool3") - logOf("tool1 tool3"), 1e-4);
        }
    }

    void aProbeHasOcclusionButNoGradients() {
        RunRequest request = lab_.on("gpt", labelledTopics(200), {{"epochs", 3}});
        request.model = "probe";
        const Run probe = lab_.train(request);
        const auto found = askAbout<Saliency>(lab_.workspace, {probe}, {"tool1 metal2"});
        const std::vector<TypedLabels::Answer> without =
            TypedLabels(*cache_.model<Labeller>(probe), {"metal2"}).answers;
        CHECK_NEAR(found.scores[0],
                   std::log(found.probability /
                            std::ranges::find(without, found.answer, &TypedLabels::Answer::label)->probability),
                   1e-6);
        CHECK_REFUSED(
            askAbout<Saliency>(lab_.workspace, {probe}, {"tool1 metal2"}, {{"method", "integrated-gradients"}}),
            "Leave tokens out");
    }

    void anInductionHeadFormsDuringTraining() {
        const Run run = lab_.train({.model = "gpt",
                                    .sources = {{"train", "builtin:repeats"}},
                                    .preset = "induction",
                                    .settings = {{"heads", 2},
                                                 {"steps", 500},
                                                 {"lr", 0.002},
                                                 {"warmup", 0.7},
                                                 {"validations", 2},
                                                 {"snapshots", 2},
                                                 {"threads", 1}}});
        const auto found = askAbout<HeadFinder>(lab_.workspace, {run}, {}, {{"over-snapshots", true}});
        CHECK_NEAR(std::ranges::max(found.history.front().byHead), found.repeats->even, 0.02);
        QVERIFY(std::ranges::max(found.history.back().byHead) > 0.4);
        QCOMPARE(found.headAt(HeadFinder::bestFirst(found.ranking({})).front()).layer, 1U);
    }

    void aHeadThatSeesOneWordBackScoresAsThatOffset() {
        // With a window of 1, the most attended other word is always the one before.
        const Run run = lab_.train(lab_.request({{"window", 1}, {"epochs", 1}, {"validations", 1}}, "gpt"));
        std::string trees;
        for (int word = 0; const auto& [head, relation] : {std::pair{2, "det"}, {0, "root"}, {2, "obj"}, {2, "obj"}})
            trees += fmt::format("{0}\ttool{0}\t_\t_\t_\t_\t{1}\t{2}\t_\t_\n", ++word, head, relation);
        const auto found =
            askAbout<HeadFinder>(lab_.workspace, {run}, {}, {{"treebank", lab_.scratch.write("trees.conllu", trees)}});
        CHECK_EQUAL(found.relationTable().toCsv(),
                    "Relation,Count,Best head,Attends to,Accuracy,Offset,Baseline\r\nall,3,1.1,head "
                    "word,0.3333333,-2,0.3333333\r\n"
                    "obj,2,1.1,head word,0.5,-2,0.5\r\ndet,1,1.1,dependent,1,1,1\r\n");
        CHECK_REFUSED(found.ranking("nsubj"), "no relation “nsubj”", "obj");
        QCOMPARE(
            std::ranges::max(askAbout<HeadFinder>(lab_.workspace, {run}, {}, {{"score", "duplicate"}}).repeats->byHead),
            0.0);
    }

    void theCommandsHaveTheirPromisedKeys() {
        runOf("gpt");
        const auto ask = [&](const Strings& words) { return askProgram(lab_.workspace.folder(), words); };
        const std::string gpt = runOf("gpt").id;
        const Json trace = ask({"trace", gpt, "tool1 tool2", "--layer", "2", "--at", "pattern"});
        CHECK_EQUAL(trace.at("steps").at(3), Json{{"name", "resid_pre"}, {"layer", 1}, {"shape", {3, 16}}});
        CHECK_EQUAL(trace.at("values").at(3).at(0), {1.0, 0.0, 0.0});
        const Json shares = ask({"attribute", gpt, "tool1", "--answer", "tool2"});
        QVERIFY(shares.at("logit_difference").is_number() && shares.at("heads").at(1).size() == 4 &&
                shares.at("mlps").size() == 2 && shares.contains("embedding") && shares.contains("bias"));
        const Json patched = ask({"patch", gpt, "tool1", "metal1", "--answer", "tool2", "--what", "residual"});
        QVERIFY(patched.at("clean") != patched.at("corrupted") && patched.at("patched").at(1).size() == 2);
        const Json heads = ask({"heads", gpt, "--score", "previous"}).at("results");
        QVERIFY(heads.size() == 8 && heads[0].at("score") >= heads[1].at("score") && heads[0].at("layer") >= 1 &&
                heads[0].at("head") >= 1);
        const Json saliency = ask({"saliency", gpt, "tool1 tool2"});
        QVERIFY(saliency.at("tokens").size() == 2 && saliency.at("scores").size() == 2);
    }
};

LEXISCOPE_SUITE(CausesTest)

}  // namespace lexiscope::test

#include "causes_test.moc"
