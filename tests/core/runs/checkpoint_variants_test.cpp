// A setting of a checkpoint that changes the result is honoured or refused by name. tests/bench/variants.py checks the
// same cases against transformers itself.
#include "core/api/attention.h"
#include "core/eval/word_states.h"
#include "core/formats/tokenizer_files.h"
#include "core/queries/language/rescore.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

/// A tiny checkpoint with the tokenizer.json that an export would give it.
TinyCheckpoint withWholeTokenizer(const std::string& architecture, const std::function<void(Json&)>& change = {}) {
    const Scratch scratch;
    TinyCheckpoint tiny(architecture);
    describeTokenizer(readTokenizer(tiny.write(scratch / "model"), architecture), TinyCheckpoint::context, tiny);
    Json whole = Json::parse(tiny.tokenizerFiles.at("tokenizer.json"));
    if (change) change(whole);
    tiny.tokenizerFiles["tokenizer.json"] = toText(whole);
    return tiny;
}

struct ImportLab : TuningLab {
    Run imported(const TinyCheckpoint& tiny) {
        for (const auto& [name, contents] : tiny.tokenizerFiles) scratch.write("model/" + name, contents);
        return importRun(workspace, tiny.write(scratch / "model"));
    }
    std::vector<WordId> idsOf(const TinyCheckpoint& tiny, const std::string& text) {
        return loadAs<Contextual>(workspace, imported(tiny))->read(text, "", 99).each(&Encoding::Token::id);
    }
    std::vector<double> predictionOf(const TinyCheckpoint& tiny) {
        const auto model = loadAs<Attention>(workspace, imported(tiny));
        return model->predict(model->read("go go go", "", 99), 2, {}).back();
    }
    /// The named file of the export of a run that was tuned on it.
    Json exportedFile(const TinyCheckpoint& tiny, const std::string& examples, const std::string& file) {
        const Run tuned = train({.model = "finetune",
                                 .sources = {{"train", scratch.write("task.txt", examples).string()}},
                                 .settings = {{"steps", 1}, {"holdout", 0}},
                                 .parents = {{"base", imported(tiny).id}}});
        exportModel(workspace, tuned, "huggingface", scratch / "out", {}, true);
        return readJsonFile(scratch / "out" / file);
    }
};

}  // namespace

class CheckpointVariantsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void whatIsNotImplementedIsRefusedByName_data() {
        QTest::addColumn<QString>("architecture");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("patch");
        const auto row = [](const char* named, const char* architecture, const char* file, const char* patch) {
            QTest::newRow(named) << architecture << file << patch;
        };
        row("BertJapaneseTokenizer", "bert", "tokenizer_config.json",
            R"({"tokenizer_class": "BertJapaneseTokenizer"})");
        row("do_basic_tokenize", "bert", "tokenizer_config.json", R"({"do_basic_tokenize": false})");
        row("never_split", "bert", "tokenizer_config.json", R"({"never_split": ["a-b"]})");
        row("Sequence", "bert", "tokenizer.json", R"({"pre_tokenizer": {"type": "Sequence"}})");
        row("clean_text", "bert", "tokenizer.json", R"({"normalizer": {"clean_text": false}})");
        row("continuing_subword_prefix", "bert", "tokenizer.json", R"({"model": {"continuing_subword_prefix": "@@"}})");
        row("single_word", "bert", "tokenizer.json",
            R"({"added_tokens": [{"id": 15, "content": "rye", "single_word": true}]})");
        row("use_regex", "roberta", "tokenizer.json", R"({"pre_tokenizer": {"use_regex": false}})");
        row("ignore_merges", "roberta", "tokenizer.json", R"({"model": {"ignore_merges": true}})");
        row("Dense", "bert", "modules.json", R"([{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}])");
        row("default_prompt_name", "bert", "config_sentence_transformers.json", R"({"default_prompt_name": "query"})");
    }

    void whatIsNotImplementedIsRefusedByName() {
        QFETCH(QString, architecture);
        QFETCH(QString, file);
        QFETCH(QString, patch);
        TinyCheckpoint tiny = withWholeTokenizer(architecture.toStdString());
        std::string& text = tiny.tokenizerFiles[file.toStdString()];
        Json contents = Json::parse(text, nullptr, false);
        contents.merge_patch(Json::parse(patch.toStdString()));
        text = toText(contents);
        ImportLab lab;
        CHECK_REFUSED(lab.imported(tiny), QTest::currentDataTag());
    }

    void addedTokensAreFoundInEveryFileAndNormalisedIfTheySaySo() {
        ImportLab lab;
        for (const bool normalised : {true, false}) {
            const TinyCheckpoint tiny = withWholeTokenizer("bert", [&](Json& whole) {
                whole["added_tokens"].push_back(
                    {{"id", 15}, {"content", "Rÿe"}, {"normalized", normalised}, {"special", false}});
            });
            CHECK_EQUAL(lab.idsOf(tiny, "Rÿe RYE"), std::vector{2, 15, normalised ? 15 : 1, 3});
        }
        TinyCheckpoint legacy("bert");
        legacy.tokenizerFiles["added_tokens.json"] = R"({"rye": 15})";
        CHECK_EQUAL(lab.idsOf(legacy, "go Rye"), std::vector{2, 14, 15, 3});
        // This checkpoint has five vectors to spare, and the added token names one of them.
        CHECK_MENTIONS(join(lab.imported(legacy).warnings, " "), "no name for 4");
    }

    void specialTokensAndTheKindOfTokeniserComeFromItsFiles() {
        ImportLab lab;
        TinyCheckpoint renamed("bert");
        renamed.tokenizerFiles["special_tokens_map.json"] = R"({"cls_token": "$", "unk_token": {"content": "!"}})";
        CHECK_EQUAL(lab.idsOf(renamed, "zzz"), std::vector{8, 13, 3});
        TinyCheckpoint mixed("roberta");
        mixed.tokenizerFiles = TinyCheckpoint("bert").tokenizerFiles;
        CHECK_EQUAL(lab.idsOf(mixed, "go"), std::vector{2, 14, 3});

        TinyCheckpoint causal("gpt2");
        causal.tokenizerFiles = mixed.tokenizerFiles;
        CHECK_EQUAL(lab.idsOf(causal, "go"), std::vector{2, 14});

        // With a bos_token of its own, a candidate's first token is scored.
        const auto scoreOf = [&](const TinyCheckpoint& tiny) {
            return Rescoring(*loadAs<CausalLm>(lab.workspace, lab.imported(tiny)), typedCandidates({"go"}))
                .ranking(0, 1)
                .toJson()[0]["total"]
                .get<double>();
        };
        TinyCheckpoint gpt("gpt2");
        const double usual = scoreOf(gpt);
        gpt.tokenizerFiles["vocab.json"] =
            qString(gpt.tokenizerFiles["vocab.json"]).replace("<|endoftext|>", "<s>").toStdString();
        gpt.tokenizerFiles["tokenizer_config.json"] = R"({"bos_token": "<s>"})";
        QVERIFY(usual < 0 && scoreOf(gpt) == usual);
    }

    void aPrefixSpaceIsAddedOnce() {
        const Scratch scratch;
        TinyCheckpoint tiny("roberta");
        tiny.tokenizerFiles["tokenizer_config.json"] = R"({"add_prefix_space": true})";
        const PieceTokenizer pieces = readTokenizer(tiny.write(scratch / "model"), "roberta");
        std::vector<ByteSpan> places;
        CHECK_EQUAL(Encoding{pieces.tokens("go# go", &places)}.each(&Encoding::Token::id), std::vector{8, 0, 8});
        CHECK_EQUAL((std::vector{places[0].begin, places[0].end, places[1].begin, places[2].begin}),
                    std::vector{0, 2, 2, 4});
    }

    void robertaCountsPositionsFromItsPaddingToken() {
        ImportLab lab;
        TinyCheckpoint tiny("roberta");
        const std::vector<double> usual = lab.predictionOf(tiny);
        // The same model with one row less before its first position.
        Tensor& table = tiny.tensors.at("roberta.embeddings.position_embeddings.weight");
        const auto values = table.values<float>();
        table = Tensor::of(Vector(values.begin() + TinyCheckpoint::width, values.end()),
                           {table.shape[0] - 1, TinyCheckpoint::width});
        tiny.config.update({{"pad_token_id", 0}, {"max_position_embeddings", table.shape[0]}});
        CHECK_EQUAL(lab.predictionOf(tiny), usual);
    }

    void anUntiedOutputLayerUsesItsDecodersBias() {
        ImportLab lab;
        TinyCheckpoint tiny("bert");
        const std::vector<double> usual = lab.predictionOf(tiny);
        tiny.config["tie_word_embeddings"] = false;
        tiny.tensors["cls.predictions.decoder.weight"] = tiny.tensors.at("bert.embeddings.word_embeddings.weight");
        tiny.tensors["cls.predictions.decoder.bias"] =
            std::exchange(tiny.tensors.at("cls.predictions.bias"), Tensor::of(Vector(usual.size())));
        CHECK_NEAR(lab.predictionOf(tiny)[5], usual[5], 1e-6);
    }

    void poolingAndSeveralLabelsAreHonoured() {
        Matrix tokens(2, 2);
        std::ranges::copy(std::array{3.0F, -4.0F, 0.0F, 4.0F}, tokens.data());
        CHECK_NEAR(sentenceVector(tokens, Contextual::Pooling::First)[1], -0.8, 1e-6);
        CHECK_NEAR(sentenceVector(tokens, Contextual::Pooling::Max)[1], 0.8, 1e-6);
        CHECK_NEAR(sentenceVector(tokens, Contextual::Pooling::Mean)[1], 0, 1e-6);

        ImportLab lab;
        TinyCheckpoint tiny("bert");
        constexpr size_t width = TinyCheckpoint::width;
        tiny.config.update({{"architectures", Strings{"BertForSequenceClassification"}},
                            {"problem_type", "multi_label_classification"}});
        tiny.tensors["bert.pooler.dense.weight"] = Tensor::of(Vector(width * width), {width, width});
        tiny.tensors["bert.pooler.dense.bias"] = Tensor::of(Vector(width));
        tiny.tensors["classifier.weight"] = Tensor::of(Vector(2 * width), {2, width});
        tiny.tensors["classifier.bias"] = Tensor::of(Vector{std::log(3.0F), 0});
        const TypedLabels labels(*loadAs<Labeller>(lab.workspace, lab.imported(tiny)), {"go"});
        CHECK_NEAR(labels.answers.at(0).probability, 0.75, 1e-6);
        CHECK_NEAR(labels.answers.at(1).probability, 0.5, 1e-6);
    }

    void anExportKeepsHowItsTextWasTokenised() {
        ImportLab lab;
        const std::string sentences = "text\tlabel\ngo go\ta\ngo\tb\n";
        CHECK_EQUAL(lab.exportedFile(TinyCheckpoint("roberta"), "go B-X\ngo O\n\ngo O\n",
                                     "tokenizer_config.json")["add_prefix_space"],
                    true);
        TinyCheckpoint bert("bert");
        bert.tokenizerFiles["tokenizer_config.json"] = R"({"strip_accents": false, "tokenize_chinese_chars": false})";
        const Json config = lab.exportedFile(bert, sentences, "tokenizer_config.json");
        QVERIFY(config["do_lower_case"] == true && config["strip_accents"] == false &&
                config["tokenize_chinese_chars"] == false);
        TinyCheckpoint gpt("gpt2");
        gpt.tokenizerFiles["added_tokens.json"] = R"({"<a b>": 12})";
        gpt.tokenizerFiles["tokenizer_config.json"] = R"({"add_prefix_space": true})";
        const Json whole = lab.exportedFile(gpt, sentences, "tokenizer.json");
        QVERIFY(whole["pre_tokenizer"]["add_prefix_space"] == true && whole["model"]["vocab"]["<a b>"] == 12);
        CHECK_EQUAL(whole["added_tokens"][1]["content"], "<a b>");
    }

    void anExportReplacesAnotherModelOnlyWhenAsked() {
        TuningLab lab;
        const auto exportOf = [&](const std::string& model, bool replace) {
            const Run run = lab.base(model);
            exportModel(lab.workspace, run, "huggingface", lab.scratch / "out", {}, replace);
        };
        exportOf("bert", false);
        exportOf("bert", false);
        const Path notes = lab.scratch.write("out/notes.txt", "mine");
        CHECK_REFUSED(exportOf("gpt", false), "another model", "--replace");
        QVERIFY(exists(lab.scratch / "out/vocab.txt"));
        exportOf("gpt", true);
        QVERIFY(!exists(lab.scratch / "out/vocab.txt") && exists(notes));
    }
};

LEXISCOPE_SUITE(CheckpointVariantsTest)

}  // namespace lexiscope::test

#include "checkpoint_variants_test.moc"
