#include "core/api/causal_lm.h"
#include "core/api/forward_pass.h"
#include "core/api/publishable.h"
#include "core/kernels/precision.h"
#include "core/models/common/transformer_config.h"
#include "core/queries/attention/sink.h"
#include "core/queries/inside/attribute.h"
#include "core/queries/language/score.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "tests/support/samples.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_architecture.h"

namespace lexiscope::test {

class ArchitecturesTest : public QObject {
    Q_OBJECT

    TuningLab lab_;
    size_t folders_ = 0;

    Run imported(const Checkpoint& checkpoint) {
        const std::string name = fmt::format("checkpoint {}", ++folders_);
        writeCheckpoint(lab_.scratch / name, checkpoint);
        return importRun(lab_.workspace, lab_.scratch / name, name, Json::object());
    }

    static Encoding encodingOf(const std::vector<uint32_t>& ids) {
        Encoding encoding;
        for (const uint32_t id : ids) encoding.tokens.push_back({.id = id});
        return encoding;
    }

    static Vector logitsOf(const Traceable& model, const Encoding& text) {
        const ForwardPass pass = model.trace(text, text.size() - 1);
        return std::ranges::find(pass.steps, "logits", &PassStep::name)->values;
    }

    static void addEachArchitecture() {
        QTest::addColumn<QString>("name");
        for (const std::string& name : TinyArchitecture::names()) QTest::newRow(name.c_str()) << qString(name);
    }

private Q_SLOTS:
    void logitsAndAttentionAreThoseOfTransformers_data() { addEachArchitecture(); }

    void logitsAndAttentionAreThoseOfTransformers() {
        const QFETCH(QString, name);
        for (const char* dtype : {"F32", "BF16", "F16"}) {
            const TinyArchitecture tiny(name.toStdString(), dtype);
            const Run run = imported(tiny);
            const Encoding text = encodingOf(tiny.ids);
            const Vector logits = logitsOf(*loadAs<Traceable>(lab_.workspace, run), text);
            for (size_t i = 0; i < tiny.logits.size(); ++i) CHECK_NEAR(logits[i], tiny.logits[i], 3e-4);
            const AttentionTrace trace = loadAs<Attention>(lab_.workspace, run)->attend(text, {});
            for (size_t key = 0; key < text.size(); ++key)
                CHECK_NEAR(trace.row({1, trace.heads - 1}, text.size() - 2)[key], tiny.attention[key], 1e-4);
        }
    }

    void cachesGradientsAndSharesFitTheWholePass_data() { addEachArchitecture(); }

    void cachesGradientsAndSharesFitTheWholePass() {
        const QFETCH(QString, name);
        const TinyArchitecture tiny(name.toStdString(), "BF16");
        const Run run = imported(tiny);
        const auto model = loadAs<Patchable>(lab_.workspace, run);
        const Encoding text = encodingOf(tiny.ids);

        Vector factors(text.size(), 1);
        const double slope = model->slopes(text, 3, factors).byToken[17];
        const auto logProbabilityWith = [&](float factor) {
            factors[17] = factor;
            return model->slopes(text, 3, factors).logProbability;
        };
        CHECK_NEAR(slope, (logProbabilityWith(1.002F) - logProbabilityWith(0.998F)) / 0.004,
                   0.01 + 0.03 * std::abs(slope));

        const auto* causal = dynamic_cast<const CausalLm*>(model.get());
        const auto shares =
            askAbout<LogitAttribution>(lab_.workspace, {run}, {causal != nullptr ? "go go# go" : "go[MASK] go"},
                                       {{"answer", "#"}, {"versus", "##"}});
        double total = 0;
        for (const auto& [part, value] : shares.ranked()) total += value;
        CHECK_NEAR(total, shares.logit, 1e-3);

        if (causal == nullptr) return;
        LmText read;
        const CausalLm::IncrementalDecoder next = causal->incrementalDecoder();
        std::vector<double> distribution;
        for (const uint32_t id : tiny.ids) {
            read.tokens.push_back(id);
            distribution = next(read);
        }
        CHECK_NEAR(std::log(distribution[3] / distribution[5]), tiny.logits[3] - tiny.logits[5], 1e-3);
    }

    void aTunedModelExportsAsItsOwnArchitecture_data() { addEachArchitecture(); }

    void aTunedModelExportsAsItsOwnArchitecture() {
        const QFETCH(QString, name);
        const TinyArchitecture tiny(name.toStdString(), "BF16");
        RunRequest request = lab_.request(
            {{"steps", 2}, {"validations", 1}, {"holdout", 0}, {"lora-rank", folders_ % 2 * 2}}, "finetune");
        request.sources["train"] =
            lab_.scratch.write("go.tsv", "text\tlabel\ngo go\tyes\n# ##\tno\ngo\tyes\n##\tno\n").string();
        request.parents["base"] = imported(tiny).id;
        const Run tuned = lab_.train(request);
        const Checkpoint exported = loadAs<Publishable>(lab_.workspace, tuned)->checkpoint();
        CHECK_EQUAL(exported.config["model_type"], tiny.config["model_type"]);
        const auto logitsIn = [&](const Run& run) {
            const auto model = loadAs<Traceable>(lab_.workspace, run);
            return model->outputProbabilities(model->tokensRead("go # go", ""));
        };
        CHECK_NEAR(logitsIn(imported(exported))[0], logitsIn(tuned)[0], 1e-5);
    }

    void aTrainedLlamaExportsAsOneAndAMixtureIsRefusedByName() {
        const auto trained = [&](Json settings) {
            settings.update(
                {{"steps", 5}, {"epochs", 0}, {"dim", 16}, {"validations", 1}, {"snapshots", 1}, {"tokenizer", "bpe"}});
            RunRequest request = lab_.request(settings, "gpt");
            request.preset = "llama";
            return lab_.train(request);
        };
        const Run run = trained(Json::object());
        const Checkpoint exported = loadAs<Publishable>(lab_.workspace, run)->checkpoint();
        CHECK_EQUAL(exported.config["architectures"][0], "LlamaForCausalLM");
        QCOMPARE(exported.tensors.at("model.layers.1.self_attn.k_proj.weight").shape, (std::vector<size_t>{8, 16}));
        const Encoding text = encodingOf({3, 1, 4, 1, 5});
        CHECK_NEAR(logitsOf(*loadAs<Traceable>(lab_.workspace, imported(exported)), text)[2],
                   logitsOf(*loadAs<Traceable>(lab_.workspace, run), text)[2], 1e-5);
        CHECK_REFUSED(loadAs<Publishable>(lab_.workspace, trained({{"mlp", "gelu"}}))->checkpoint(),
                      "--positions rotary without --mlp swiglu");
        CHECK_REFUSED(trained({{"kv-heads", 3}}), "--kv-heads 3 cannot share --heads 4");
        CHECK_REFUSED(trained({{"heads", 16}}), "pairs of numbers");
    }

    void aVariantThatIsNotImplementedIsNamed() {
        const auto with = [&](const char* name, const Json& changes) {
            TinyArchitecture tiny(name);
            tiny.config.update(changes);
            return imported(tiny);
        };
        CHECK_REFUSED(with("qwen2", {{"rope_scaling", {{"rope_type", "yarn"}, {"factor", 4}}}}), "yarn");
        CHECK_REFUSED(with("llama", {{"num_key_value_heads", 3}}), "cannot share 3 key-value heads");
        CHECK_REFUSED(with("llama", {{"hidden_act", "relu2"}}), "relu2");
        CHECK_REFUSED(with("modernbert", {{"norm_bias", true}}), "norm_bias");
        CHECK_REFUSED(
            with("qwen3", {{"use_sliding_window", true}, {"sliding_window", 4}, {"layer_types", {"full_attention"}}}),
            "1 layer_types");
    }

    void bucketsAreThoseOfTransformers() {
        // These are the first distances of each bucket, from MPNetEncoder.relative_position_bucket.
        const std::vector<ptrdiff_t> firsts{0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91};
        for (ptrdiff_t distance = 1; distance < 300; ++distance) {
            const size_t bucket = std::ranges::upper_bound(firsts, distance) - firsts.begin() - 1;
            QCOMPARE(neural::bucketOf(-distance), bucket);
            QCOMPARE(neural::bucketOf(distance), bucket + 16);
        }
    }

    void aLowerPrecisionReportsItsCostAndLeavesTheRunAlone() {
        const Run run = imported(TinyArchitecture("llama 3"));
        const auto scored = [&](const char* precision) {
            return askAbout<TextScore>(lab_.workspace, {run}, {"go go# go ## go"}, {{"precision", precision}});
        };
        const double exact = scored("float32").scored.total.value();
        const PrecisionCost cost = scored("int8").precisionCost.value();
        QCOMPARE(cost.exact, exact);
        QVERIFY(cost.change() != 0 && std::abs(cost.change()) < 0.2);
        CHECK_NEAR(scored("bfloat16").precisionCost.value().change(), 0, kernels::hasBfloat16() ? 0.2 : 1e-6);
        CHECK_REFUSED(askAbout<TextScore>(lab_.workspace, {lab_.train(lab_.request(Json::object(), "ngram"))},
                                          {"tool1"}, {{"precision", "int8"}}),
                      "float32 only");
    }

    void aSinkIsATokenThatGetsFarMoreThanItsShare() {
        const auto traceWith = [](float onFirst) {
            AttentionTrace trace{encodingOf({1, 2, 3, 4, 5}), encodingOf({1, 2, 3, 4, 5}), 1};
            Matrix& weights = trace.layers.emplace_back().weights = Matrix(5, 5);
            for (size_t query = 0; query < 5; ++query) {
                std::ranges::fill(weights.row(query).first(query + 1), (1 - onFirst) / static_cast<float>(query + 1));
                weights.row(query)[0] += onFirst;
            }
            return trace;
        };
        QVERIFY(!AttentionSink::of(traceWith(0), true));
        const AttentionTrace trace = traceWith(0.8F);
        const AttentionSink sink = AttentionSink::of(trace, true).value();
        const AttentionMap map(trace, {});
        CHECK_NEAR(sink.share, 0.8 + 0.2 * (1 / 2.0 + 1 / 3.0 + 1 / 4.0 + 1 / 5.0) / 4, 1e-6);
        CHECK_NEAR(sink.shareIn(map).value(), sink.share, 1e-6);
        CHECK_NEAR(sink.greatestElsewhere(map), 0.1, 1e-6);
    }
};

LEXISCOPE_SUITE(ArchitecturesTest)

}  // namespace lexiscope::test

#include "architectures_test.moc"
