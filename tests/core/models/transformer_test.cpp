#include <numeric>

#include "core/models/catalogue.h"
#include "core/models/common/attention_hooks.h"
#include "core/models/common/next_token.h"
#include "core/models/transformer/gpt.h"
#include "core/models/transformer/pretraining.h"
#include "core/models/transformer/transformer_model.h"
#include "core/queries/attention/attention_map.h"
#include "core/runs/models.h"
#include "core/store/metrics.h"
#include "tests/support/differences.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

using Shape = neural::TransformerConfig;

/// A transformer with large random weights, on a table of random vectors.
struct LoneTransformer {
    LoneTransformer(const Shape& options, Shape::Positions positions, size_t layers, size_t window = 0)
        : transformer(parameters, [&] {
              Shape shape = options;
              shape.width = 8;
              shape.mlpWidth = 16;
              shape.layers = layers;
              shape.heads = 2;
              shape.context = 80;
              shape.positions = positions;
              shape.window = window;
              return shape;
          }()) {
        parameters.initialise(Random(1));
        Random random(2);
        for (size_t i = 0; i < parameters.entries().size(); ++i)
            std::generate_n(parameters.writable({i}), parameters[{i}].rows * parameters[{i}].columns,
                            [&] { return random.uniform() - 0.5F; });
    }

    std::vector<Vector> operator()(const nn::Indices& tokens, neural::Pass pass = {}) const {
        nn::Tape tape(parameters);
        tape.hooks = hooks;
        if (pass.sequences.empty()) pass.sequences = {tokens.size()};
        const nn::Value states = transformer(gather(tape(table), tokens), pass);
        std::vector<Vector> rows(states.rows());
        for (size_t row = 0; row < rows.size(); ++row) rows[row] = Vector(states.row(row), states.row(row + 1));
        return rows;
    }

    decltype(nn::Tape::hooks) hooks;
    nn::Parameters parameters;
    nn::Parameter table = parameters.declare("table", 100, 8, {});
    neural::Transformer transformer;
};

double gap(Vector a, const Vector& b) {
    addScaled(a, -1, b);
    return norm(a);
}

nn::Indices countingUp(size_t count) {
    nn::Indices tokens(count);
    std::iota(tokens.begin(), tokens.end(), 0);
    return tokens;
}

constexpr std::array allPositions{Shape::Positions::Learned, Shape::Positions::Sinusoidal, Shape::Positions::Relative,
                                  Shape::Positions::Rotary, Shape::Positions::None};

/// Sentence n of document d is "d3 s7" and twenty words, so each pair shows where it came from.
struct NumberedText {
    explicit NumberedText(const Json& given) : settings(familyNamed("bert").declaration, given) {
        std::string text;
        for (int i = 0; i < 400; ++i)
            text += fmt::format("{}d{} s{} <unk> a b c d e f g h i j k l m n o p q r s t\n",
                                i % 10 == 0 ? "<doc>\n" : "", i / 10, i % 10);
        data.train = std::make_shared<TokenizedText>(tokenize(text, TextSettings(settings)));
    }

    Settings settings;
    TrainingData data;
};

}  // namespace

class TransformerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyWithoutPositionsAndMaskDoesPermutingTheInputPermuteTheOutput() {
        nn::Indices order = countingUp(9);
        Random(3).shuffle(order);
        for (const Shape& kind : {neural::bertOptions, neural::gpt2Options}) {
            for (const Shape::Positions positions : allPositions) {
                const LoneTransformer model(kind, positions, 2);
                const std::vector<Vector> plain = model(countingUp(9));
                const std::vector<Vector> permuted = model(order);
                double worst = 0;
                for (size_t position = 0; position < order.size(); ++position)
                    worst = std::max(worst, gap(permuted[position], plain[order[position]]));
                QVERIFY(!kind.causal && positions == Shape::Positions::None ? worst < 1e-5 : worst > 1e-3);
            }
        }
    }

    void aTokenReachesExactlyAsFarAsTheMasksAllow() {
        for (const Shape& kind : {neural::bertOptions, neural::gpt2Options}) {
            for (const auto& [layers, window] : {std::pair<int, int>{1, 0}, {1, 3}, {2, 2}}) {
                const LoneTransformer model(kind, Shape::Positions::Relative, layers, window);
                const std::vector<Vector> before = model(countingUp(70), {{60, 70}});
                for (const int changed : {0, 30, 47, 48, 59}) {
                    nn::Indices tokens = countingUp(70);
                    tokens[changed] = 99;
                    const std::vector<Vector> after = model(tokens, {{60, 70}});
                    for (int position = 0; position < 70; ++position) {
                        const bool reached = position < 60 && (!kind.causal || position >= changed) &&
                                             (window == 0 || std::abs(position - changed) <= layers * window);
                        QCOMPARE(before[position] != after[position], reached);
                    }
                }
            }
        }
    }

    void cachedKeysAndWantedRowsChangeNothing() {
        for (const Shape::Positions positions : allPositions) {
            const LoneTransformer model(neural::gpt2Options, positions, 2, 4);
            const std::vector<Vector> whole = model(countingUp(9));
            nn::KvCache cache;
            model(countingUp(6), {.cache = &cache});
            CHECK_NEAR(gap(model({6, 7}, {.cache = &cache})[1], whole[7]), 0, 1e-5);
            CHECK_NEAR(gap(model({8}, {.cache = &cache})[0], whole[8]), 0, 1e-5);
            QCOMPARE(cache.layers[1].keys.size() + cache.layers[1].values.size(), 9U * 2 * 8);
            cache.truncate(7);
            CHECK_NEAR(gap(model({7}, {.cache = &cache})[0], whole[7]), 0, 1e-5);
            CHECK_NEAR(gap(model(countingUp(9), {.outputRows = {7, 2}})[1], whole[2]), 0, 1e-5);
        }
    }

    void switchingAHeadOffIsZeroingItsShareOfTheMixingWeights() {
        LoneTransformer model(neural::bertOptions, Shape::Positions::Learned, 2);
        model.hooks["z"] = neural::ablateHeads(model.transformer.config(), {{0, 1}});
        const Vector without = model(countingUp(5))[3];
        model.hooks.clear();
        QVERIFY(gap(without, model(countingUp(5))[3]) > 1e-3);
        const auto& entries = model.parameters.entries();
        const size_t mixing =
            std::ranges::find(entries, "h.0.attn.c_proj.weight", &nn::Parameters::Entry::name) - entries.begin();
        for (size_t row = 0; row < 8; ++row) std::fill_n(model.parameters.writable({mixing}) + row * 8 + 4, 4, 0.0F);
        CHECK_NEAR(gap(without, model(countingUp(5))[3]), 0, 1e-6);
    }

    void theWeightedSumOfValuesIsWhatTheHeadOutputs() {
        const LoneTransformer model(neural::gpt2Options, Shape::Positions::Learned, 2);
        const Encoding tokens{std::vector<decltype(Encoding::tokens)::value_type>(5)};
        AttentionTrace trace{tokens, tokens, 2};
        nn::Tape tape(model.parameters);
        neural::recordAttention(tape, trace);
        Vector outputs;  // (tokens, C), of the last layer
        tape.observe("z", [&](const nn::Value& z) { outputs.assign(z.values().begin(), z.values().end()); });
        model.transformer(gather(tape(model.table), countingUp(5)), {.sequences = {5}});
        const HeadOutput shown(trace, {1, 1}, 3);
        QCOMPARE(shown.terms.size(), 4U);  // the fifth token is masked
        CHECK_NEAR(gap(shown.output, Vector(outputs.begin() + 28, outputs.begin() + 32)), 0, 1e-5);
    }

    void patchingAnActivationCarriesAllThatDependsOnIt_data() {
        QTest::addColumn<QStringList>("names");
        for (const char* names :
             {"resid_post", "resid_pre", "mlp_out mlp_act resid_pre", "q k v", "pattern v", "z", "attn_out"})
            QTest::newRow(names) << QString(names).split(' ');
    }

    void patchingAnActivationCarriesAllThatDependsOnIt() {
        QFETCH(QStringList, names);
        // Only the first token differs, so the last token's state differs through attention alone.
        LoneTransformer model(neural::gpt2Options, Shape::Positions::Learned, 1);
        std::map<std::string, Vector> saved;
        for (const QString& each : names) {
            model.hooks[each.toStdString()] = [&saved, name = each.toStdString()](size_t, const nn::Value& value) {
                return value.tape().constant(
                    saved.try_emplace(name, value.values().begin(), value.values().end()).first->second, value.rows());
            };
        }
        const Vector clean = model({1, 2, 3})[2];
        CHECK_NEAR(gap(model({9, 2, 3})[2], clean), 0, 1e-5);
        model.hooks.clear();
        CHECK_NEAR(gap(model({1, 2, 3})[2], clean), 0, 1e-5);
        QVERIFY(gap(model({9, 2, 3})[2], clean) > 1e-3);
    }

    void masksAndPairsComeInTheirStatedShares() {
        const NumberedText text(Json::object());
        const PieceTokenizer tokenizer = PieceTokenizer::learn(*text.data.train, text.settings);
        const neural::Masker masker(tokenizer, *text.data.train, text.settings);
        QCOMPARE(masker.size(), 360U);
        std::map<std::string, double> seen;
        for (size_t i = 0; i < 3600; ++i) {
            neural::MaskedBatch batch;
            masker.add(i % 360, Random(i), batch);
            for (size_t j = 0; j < batch.positions.size(); ++j) {
                const WordId shown = std::exchange(batch.tokens[batch.positions[j]], batch.targets[j]);
                QVERIFY(batch.targets[j] > 4 && shown >= 4);
                ++seen[shown == 4 ? "masked" : shown == batch.targets[j] ? "kept" : "replaced"];
                ++seen["chosen"];
            }
            const auto name = [&](size_t row) {
                return std::string(tokenizer.vocabulary().words[batch.tokens.at(row)]);
            };
            QVERIFY(name(0) == "[CLS]" && name(24) == "[SEP]" && batch.segments[24] == 0 && batch.segments[25] == 1);
            const bool follows = batch.next[0] == neural::BertNetwork::Follows;
            QCOMPARE(name(1) == name(25), follows);
            QVERIFY(!follows || name(26)[1] == name(2)[1] + 1);
            seen["follows"] += follows ? 1 : 0;
        }
        CHECK_NEAR(seen["chosen"] / 3600 / 44, 0.15, 0.002);
        CHECK_NEAR(seen["masked"] / seen["chosen"], 0.8, 0.01);
        CHECK_NEAR(seen["kept"] / seen["chosen"], 0.1, 0.01);
        CHECK_NEAR(seen["replaced"] / seen["chosen"], 0.1, 0.01);
        CHECK_NEAR(seen["follows"] / 3600, 0.5, 0.03);
    }

    void bertsWholeLossHasTheRightGradient() {
        const NumberedText text({{"dim", 8}, {"heads", 2}, {"batch", 2}, {"context", 12}, {"mask-rate", 0.3}});
        neural::Pretraining objective(text.data, text.settings);
        nn::Parameters& parameters = objective.parameters();
        objective.initialise(Random(1));
        Random random(2);
        for (size_t i = 0; i < parameters.entries().size(); ++i) {
            for (size_t j = 0; j < parameters[{i}].rows * parameters[{i}].columns; ++j)
                parameters.writable({i})[j] += random.uniform() - 0.5F;
        }
        objective.prepare(0);
        nn::Shard shard{0, 2};
        CHECK_NEAR(worstGradientError(parameters, [&](nn::Tape& tape) { return objective.losses(tape, 0, shard); }), 0,
                   5 * gradientTolerance);
    }

    void aLlamasWholeLossHasTheRightGradient() {
        const Family& family = familyNamed("gpt");
        Json given = std::ranges::find(family.presets, "llama", &Preset::name)->settings;
        given.update({{"dim", 16}, {"batch", 2}, {"context", 6}, {"softmax", "full"}});
        const Settings settings(family.declaration, given);
        const TrainingData data{std::make_shared<TokenizedText>(tokenize(topicText(20), TextSettings(settings)))};
        const neural::Architecture architecture = neural::gptArchitecture();
        neural::NextToken objective(architecture, data, settings);
        nn::Parameters& parameters = objective.parameters();
        objective.initialise(Random(1));
        Random random(2);
        for (float& weight : std::span(parameters.writable({0}), parameters.paddedCount()))
            weight += random.uniform() - 0.5F;
        objective.prepare(0);
        nn::Shard shard{0, 2};
        CHECK_NEAR(worstGradientError(parameters, [&](nn::Tape& tape) { return objective.losses(tape, 0, shard); }), 0,
                   5 * gradientTolerance);
    }

    void bertLearnsBothObjectives() {
        Lab lab;
        std::string text;
        for (int document = 0; document < 600; ++document) {
            const char topic = static_cast<char>('a' + document % 6);
            text += "<doc>\n" + qString(fmt::format("{0}x {0}y {0}z {0}w\n", topic)).repeated(3).toStdString();
        }
        lab.corpus = lab.scratch.write("documents.txt", text);
        const Run run = lab.train(lab.request(
            {{"dim", 32}, {"steps", 500}, {"epochs", 0}, {"lr", 0.004}, {"validations", 1}, {"snapshots", 1}}, "bert"));
        const Curves curves = loadMetrics(lab.workspace, run.id);
        QVERIFY(curves.at("valid/masked_accuracy").back().value > 0.9);
        QVERIFY(curves.at("valid/next_sentence_accuracy").back().value > 0.8);
        QVERIFY(curves.at("valid/pseudo_perplexity").back().value < 1.2);
        const auto model = loadAs<Attention>(lab.workspace, run);
        const auto follows = [&](const char* second) {
            return model->attend(model->read("ax ay az aw", second, 99), {}).nextSentence.value_or(NAN);
        };
        QVERIFY(follows("ax ay az aw") > 0.5 && follows("bx by bz bw") < 0.5);
    }

    void aTextWithoutNextSentencesSaysSo() {
        Lab lab;
        lab.corpus = "builtin:weather";
        CHECK_EQUAL(lab.train(lab.request({}, "bert")).settings["objective"], "masked");
        CHECK_REFUSED(lab.train(lab.request({{"objective", "both"}}, "bert")), "no next sentence",
                      "--objective masked");
        CHECK_REFUSED(lab.train(lab.request({{"mask-share", 0.95}}, "bert")), "more than 1");
        CHECK_REFUSED(lab.train(lab.request({{"tokenizer", "words"}}, "bert")), "must be wordpiece");
        lab.corpus = lab.scratch.write("unknown.txt", "<unk> <unk>\n");
        CHECK_REFUSED(lab.train(lab.request({}, "bert")), "no word that can be masked");
    }
};

LEXISCOPE_SUITE(TransformerTest)

}  // namespace lexiscope::test

#include "transformer_test.moc"
