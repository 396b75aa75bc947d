#include "core/api/attention.h"
#include "core/eval/generation.h"
#include "core/eval/masked_scores.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "tests/support/samples.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

template <typename Ours>
double farthest(const Ours& ours, const std::vector<double>& theirs) {
    double worst = ours.size() == theirs.size() ? 0 : INFINITY;
    for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i)
        worst = std::max(std::abs(ours[i] - theirs[i]), worst);
    return worst;
}

}  // namespace

class CheckpointsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyArchitectureAndDtypeAgreesWithPlainLoops() {
        Lab lab;
        for (const char* architecture : {"gpt2", "bert", "distilbert", "roberta"}) {
            for (const char* dtype : {"F32", "F16", "BF16"}) {
                const TinyCheckpoint tiny(architecture, dtype);
                const Run run = importRun(lab.workspace, tiny.write(lab.scratch / "model"));
                remove_all(lab.scratch / "model");
                const auto model = loadAs<Attention>(lab.workspace, run);
                const Encoding encoding = model->read("go ## go <mask>[MASK]", "go gé", model->limit());
                std::vector<WordId> ids = encoding.each(&Encoding::Token::id);
                const std::vector<uint32_t> segments = encoding.each(&Encoding::Token::segment);
                const TinyCheckpoint::Pass expected = tiny.run(ids, segments);
                const AttentionTrace trace = model->attend(encoding, {});
                const std::vector<Matrix> states = model->layers(encoding);
                QVERIFY(encoding.size() > 6 && encoding.size() <= TinyCheckpoint::context);
                for (size_t token = 0; token < encoding.size(); ++token) {
                    for (size_t map = 0; map < 4; ++map)
                        CHECK_NEAR(farthest(trace.row({map / 2, map % 2}, token), expected.attention[map][token]), 0,
                                   2e-5);
                    for (size_t layer = 0; layer < 3; ++layer)
                        CHECK_NEAR(farthest(states[layer].row(token), expected.states[layer][token]), 0, 1e-4);
                }
                const bool causal = model->shape().causal;
                if (!causal) ids[2] = model->symbols()->find("[MASK]").value_or(15);
                CHECK_NEAR(farthest(model->predict(encoding, 2, {}).back(),
                                    tiny.run(ids, segments).probabilities[causal ? 1 : 2]),
                           0, 2e-5);
            }
        }
    }

    void anImportedGptScoresAllButItsFirstTokenAndGeneratesFromItsCache() {
        Lab lab;
        const TinyCheckpoint tiny("gpt2");
        const auto model = loadAs<CausalLm>(lab.workspace, importRun(lab.workspace, tiny.write(lab.scratch / "model")));
        const ScoredText scored(*model, "## go\ngo", false);
        CHECK_EQUAL(scored.text.tokens, std::vector{6, 8, 10, 7});
        const TinyCheckpoint::Rows expected =
            tiny.run({scored.text.tokens.begin(), scored.text.tokens.end()}, {0, 0, 0, 0}).probabilities;
        CHECK_NEAR(scored.total.value(), 1 / std::cbrt(expected[0][8] * expected[1][10] * expected[2][7]), 1e-2);
        QVERIFY(scored.total.tokens == 3 && scored.total.bytes == 6 && scored.total.problem.empty());
        CHECK_NEAR(farthest(model->next({}), tiny.run({11}, {0}).probabilities[0]), 0, 2e-5);

        CHECK_MENTIONS(ScoredText(*model, "go", false).total.table().toText(), "undefined", "n/a");
        const Settings greedy(generationDeclaration(), {{"tokens", 9}, {"top-k", 1}});
        CHECK_EQUAL(generate(*model, "", greedy).tokens, generate(*model, "<|endoftext|>", greedy).tokens);

        std::vector<WordId> text{7};
        for (const WordId token :
             generate(*model, "go", Settings(generationDeclaration(), {{"tokens", 30}, {"top-k", 1}})).tokens) {
            if (text.size() > TinyCheckpoint::context) break;
            QCOMPARE(token, likeliest(tiny.run(text, text).probabilities.back(), 1)[0].token);
            text.push_back(token);
        }
    }

    void pseudoPerplexityMasksEachKnownTokenInTurn() {
        Lab lab;
        const TinyCheckpoint tiny("bert");
        const auto model = loadAs<MaskedLm>(lab.workspace, importRun(lab.workspace, tiny.write(lab.scratch / "model")));
        const std::vector<uint32_t> first(5);
        const double product = tiny.run({2, 4, 1, 12, 3}, first).probabilities[1][14] *
                               tiny.run({2, 14, 1, 4, 3}, first).probabilities[3][12];
        const Perplexity score = measurePseudoPerplexity(*model, {"Go <unk> too"});
        CHECK_NEAR(score.log10, std::log10(product), 1e-4);
        QVERIFY(score.tokens == 2 && score.oov == 1 && score.json()["kind"] == "pseudo");
        CHECK_NEAR(
            farthest(fillFirstMask(*model, "<mask> zebra too"), tiny.run({2, 4, 1, 12, 3}, first).probabilities[1]), 0,
            2e-5);
        CHECK_REFUSED(fillFirstMask(*model, "go"), "[MASK]");
        CHECK_REFUSED(fillFirstMask(*model, "! ! ! ! ! ! ! ! ! ! ! [MASK]"), "beyond", "cut to 12");
    }

    void aModelOfSentenceVectorsHasItsOwnLimitAndPredictsNothing() {
        Lab lab;
        TinyCheckpoint tiny("bert");
        std::erase_if(tiny.tensors, [](const auto& each) { return each.first.starts_with("cls."); });
        tiny.tokenizerFiles["sentence_bert_config.json"] = R"({"max_seq_length": 6})";
        const Run run = importRun(lab.workspace, tiny.write(lab.scratch / "model") / "model.safetensors");
        const auto model = loadAs<Attention>(lab.workspace, run);
        QVERIFY(model->limit() == 6 && !hasCapability(run, MaskedLm::capability) && run.name == "model");
        CHECK_REFUSED(model->predict(model->read("go", {}, 6), 1, {}), "no layer that predicts");
        QVERIFY(loadAs<WordVectors>(lab.workspace, run)->find("CAFÉ") == 5U);
    }

    void whatIsExportedComesBackTheSame() {
        Lab lab;
        for (const auto& [family, settings] : std::vector<std::pair<std::string, Json>>{
                 {"bert", {{"positions", "learned"}}},
                 {"bert", {{"positions", "none"}, {"objective", "masked"}}},
                 {"gpt", {{"positions", "sinusoidal"}, {"tokenizer", "bpe"}, {"tie", false}}}}) {
            RunRequest request = lab.request({{"steps", 10}, {"validations", 1}}, family);
            request.settings.update(settings);
            const Run run = lab.train(request);
            const auto own = loadAs<Attention>(lab.workspace, run);
            exportModel(lab.workspace, run, "huggingface", lab.scratch / run.id);
            const auto back = loadAs<Attention>(lab.workspace, importRun(lab.workspace, lab.scratch / run.id));
            const Encoding encoding = own->read("Tool1 rivet metal2é", "fruit3", 99);
            CHECK_EQUAL(back->read("Tool1 rivet metal2é", "fruit3", 99).each(&Encoding::Token::id),
                        encoding.each(&Encoding::Token::id));
            CHECK_NEAR(farthest(back->predict(encoding, 3, {})[0], own->predict(encoding, 3, {})[0]), 0, 1e-6);
            QVERIFY(back->attend(encoding, {}).nextSentence == own->attend(encoding, {}).nextSentence);
        }
        for (const auto& [name, value] :
             std::map<std::string, Json>{{"positions", "relative"}, {"window", 3}, {"marks", "none"}}) {
            const Run run = lab.train(lab.request({{"steps", 2}, {name, value}}, "gpt"));
            CHECK_REFUSED(exportModel(lab.workspace, run, "huggingface", lab.scratch / "no"), "--" + name,
                          "no equivalent");
        }
        QVERIFY(!exists(lab.scratch / "no"));
    }

    void shardsAreReadAsOne() {
        const Scratch scratch;
        TinyCheckpoint tiny("gpt2");
        const Path folder = tiny.write(scratch / "gpt");
        const size_t count = readCheckpointTensors(folder).size();
        Tensors rest = tiny.tensors;
        tiny.tensors = {{"wte.weight", rest.extract("wte.weight").mapped()}};
        rename(tiny.write(folder) / "model.safetensors", folder / "a.safetensors");
        tiny.tensors = rest;
        rename(tiny.write(folder) / "model.safetensors", folder / "b.safetensors");
        writeFile(folder / "model.safetensors.index.json",
                  toText({{"weight_map", {{"wte.weight", "a.safetensors"}, {"wpe.weight", "b.safetensors"}}}}));
        QCOMPARE(readCheckpointTensors(folder).size(), count);
        remove(folder / "b.safetensors");
        CHECK_REFUSED(readCheckpointTensors(folder), "b.safetensors");
    }

    void oldNamesAndBuffersAreTidied() {
        const Scratch scratch;
        const Tensors tensors = readCheckpointTensors(TinyCheckpoint("bert").write(scratch / "bert"));
        QVERIFY(tensors.contains("embeddings.LayerNorm.weight") && !tensors.contains("embeddings.position_ids"));
        const Tensors gpt = readCheckpointTensors(TinyCheckpoint("gpt2").write(scratch / "gpt"));
        QVERIFY(gpt.contains("h.0.attn.c_attn.bias") && !gpt.contains("h.0.attn.bias"));
    }

    void aBrokenCheckpointIsRefusedWithItsCause() {
        Lab lab;
        const Path folder = lab.scratch / "model";
        const Path weights = folder / "model.safetensors";
        const auto importWith = [&](const std::function<void(TinyCheckpoint&)>& change) {
            TinyCheckpoint tiny("bert");
            change(tiny);
            remove_all(folder);
            importRun(lab.workspace, tiny.write(folder));
        };
        const std::string key = "bert.encoder.layer.1.attention.self.key.weight";
        CHECK_REFUSED(importWith([&](auto& tiny) { tiny.tensors.erase(key); }), "lack", key.substr(5));
        CHECK_REFUSED(importWith([&](auto& tiny) {
                          tiny.tensors[key].shape = {4, 16};
                      }),
                      key.substr(5), "4 × 16", "8 × 8");
        CHECK_REFUSED(importWith([&](auto& tiny) { tiny.tensors[key].dtype = "I32"; }), "I32", "BF16");
        CHECK_REFUSED(importWith([](auto& tiny) { tiny.config["model_type"] = "t5"; }), "architecture", "t5");
        CHECK_REFUSED(importWith([](auto& tiny) { tiny.config["hidden_act"] = "relu"; }), "relu");
        CHECK_REFUSED(importWith([](auto& tiny) { tiny.config["position_embedding_type"] = "relative_key"; }),
                      "relative_key");
        CHECK_REFUSED(importWith([](auto& tiny) { tiny.config["num_attention_heads"] = 0; }), "num_attention_heads");
        CHECK_REFUSED(importWith([](auto& tiny) { tiny.tokenizerFiles.clear(); }), "no tokeniser", "vocab.txt");

        resize_file(weights, file_size(weights) - 10);
        CHECK_REFUSED(importRun(lab.workspace, folder), "model.safetensors", "cut off");
        writeFile(weights, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n");
        CHECK_REFUSED(importRun(lab.workspace, weights), "Git LFS");
        rename(weights, folder / "pytorch_model.bin");
        for (const Path& path : {folder, folder / "pytorch_model.bin"})
            CHECK_REFUSED(importRun(lab.workspace, path), "pickle");
        remove(TinyCheckpoint("bert").write(folder) / "config.json");
        for (const Path& path : {folder, weights}) CHECK_REFUSED(importRun(lab.workspace, path), "no config.json");
        QVERIFY(listRuns(lab.workspace).empty() && lab.fileCount() == 0);
    }
};

LEXISCOPE_SUITE(CheckpointsTest)

}  // namespace lexiscope::test

#include "checkpoints_test.moc"
