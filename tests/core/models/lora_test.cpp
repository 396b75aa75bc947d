#include "core/api/causal_lm.h"
#include "core/api/forward_pass.h"
#include "core/api/predictor.h"
#include "core/models/transformer/transformer.h"
#include "core/nn/logits.h"
#include "core/runs/models.h"
#include "core/store/metrics.h"
#include "core/store/runs.h"
#include "tests/support/differences.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {

class LoraTest : public QObject {
    Q_OBJECT

    TuningLab lab_;

    RunRequest onText(const Json& settings = Json::object()) {
        Json all{{"tokens", 0},   {"epochs", 0},    {"steps", 60},     {"lr", 0.01},
                 {"context", 16}, {"lora-rank", 2}, {"validations", 2}};
        all.update(settings);
        RunRequest request = lab_.request(all, "lora-lm");
        request.sources["train"] =
            lab_.scratch.write("mine.txt", qString("tool1 metal2 tool3 metal4\n").repeated(150).toStdString()).string();
        request.parents["base"] = lab_.base("gpt").id;
        return request;
    }

    double probabilityIn(const Run& run) {
        const auto model = loadAs<CausalLm>(lab_.workspace, run);
        return model->probabilities(model->lexicon().encode("tool1 metal2", true), {})[1];
    }

private Q_SLOTS:
    void anAdapterLearnsATextAndIsAllThatTheRunStores() {
        const Run run = lab_.train(onText());
        const Curves curves = loadMetrics(lab_.workspace, run.id);
        QVERIFY(curves.at("valid/perplexity").back().value <
                curves.at("valid/control/base_perplexity").back().value / 2);
        QVERIFY(probabilityIn(run) > 5 * probabilityIn(lab_.base("gpt")));
        for (const auto& [name, tensor] : readSafetensors(lab_.workspace.file(run.weights)))
            QVERIFY2(tensor.dtype != "F32" || name.find(".lora_") != std::string::npos, name.c_str());
        RunRequest further = onText();
        further.model = "probe";
        further.settings = Json::object();
        further.sources["train"] = lab_.scratch.write("topics.tsv", labelledTopics(30)).string();
        further.parents["base"] = run.id;
        CHECK_REFUSED(lab_.train(further), "only its adapter");
    }

    void theMergedModelComputesWhatWasTrained() {
        // With a text of one batch, the loss of the last step is that of the snapshot, since the rate has decayed to 0.
        RunRequest request =
            onText({{"holdout", 0}, {"batch", 1}, {"steps", 40}, {"lora-targets", "all"}, {"lr", 0.003}});
        request.sources["train"] = lab_.scratch.write("line.txt", "tool1 metal2 tool3 metal4 tool2\n").string();
        const Run run = lab_.train(request);
        const auto model = loadAs<CausalLm>(lab_.workspace, run);
        const auto predicted = dynamic_cast<const Predictor&>(*model).tokensRead("tool1 metal2 tool3 metal4 tool2", "");
        std::vector<WordId> ids = predicted.each(&Encoding::Token::id);
        ids.push_back(model->lexicon().end().value());
        double loss = 0;
        for (size_t end = 2; end < ids.size(); ++end) {
            Encoding before{{predicted.tokens.begin() + 1, predicted.tokens.begin() + static_cast<ptrdiff_t>(end)}};
            loss -= std::log(dynamic_cast<const Predictor&>(*model).outputProbabilities(before)[ids[end]]) / 5;
        }
        const std::vector<MetricPoint> curve = loadMetrics(lab_.workspace, run.id).at("train/loss");
        QVERIFY(loss < curve.front().value - 0.5);
        CHECK_NEAR(loss, curve.back().value, 0.03);
    }

    void aClassifierLearnsAndOutlivesItsBase() {
        RunRequest request = lab_.on("gpt", labelledTopics(200), {{"lora-rank", 2}});
        const Run run = lab_.train(request);
        QVERIFY(loadMetrics(lab_.workspace, run.id).at("valid/accuracy").back().value > 0.9);
        QVERIFY(!readSafetensors(lab_.workspace.file(run.weights)).contains("vectors"));
        QVERIFY(run.summary.parameters > lab_.base("gpt").summary.parameters);
        request.settings["pretrained"] = false;
        CHECK_REFUSED(lab_.train(request), "--pretrained false");
        const auto answer = [&] {
            const auto model = loadAs<Traceable>(lab_.workspace, findRun(lab_.workspace, run.id));
            return model->outputProbabilities(model->tokensRead("tool1 tool2", ""));
        };
        const std::vector<double> before = answer();
        deleteRun(lab_.workspace, lab_.base("gpt").id);
        QCOMPARE(answer(), before);
    }

    void anAdaptersGradientPassesThroughPackedWeights() {
        neural::TransformerConfig config = neural::gpt2Options;
        config.width = 8;
        config.mlpWidth = 12;
        config.layers = config.heads = 2;
        config.positions = neural::TransformerConfig::Positions::None;
        config.attentionLora = config.mlpLora = {2, 4};
        nn::Parameters parameters;
        const nn::Parameter table = parameters.declare("table", 5, 8, {1});
        const neural::Transformer transformer(parameters, config);
        parameters.borrow(
            [](const nn::Parameters::Entry& entry) { return entry.name.find(".lora_") == std::string::npos; });
        parameters.initialise(Random(1));
        parameters.loadForInference(nn::Parameters::sourceOf(nn::Parameters::untrained({})));
        Random random(2);
        std::generate_n(parameters.writable({0}), parameters.paddedCount(), [&] { return random.uniform() - 0.5F; });
        CHECK_NEAR(worstGradientError(parameters,
                                      [&](nn::Tape& tape) {
                                          return crossEntropy(transformer(gather(tape(table), {0, 3, 1, 4}), {{4}}),
                                                              {tape(table)}, {3, 1, 4, 2});
                                      }),
                   0, 5 * gradientTolerance);
    }
};

LEXISCOPE_SUITE(LoraTest)

}  // namespace lexiscope::test

#include "lora_test.moc"
