#include <numeric>

#include "core/api/word_insides.h"
#include "core/base/random.h"
#include "core/kernels/rows.h"
#include "core/models/catalogue.h"
#include "core/runs/model_cache.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {
namespace {

/// The snapshots before and after one pass.
struct OnePass : TrainingSink {
    /// `widening` multiplies the vectors with which it starts.
    OnePass(const std::string& model, const TrainingData& data, const Json& given, float widening = 1)
        : settings(familyNamed(model).declaration, given) {
        familyNamed(model).train(data, settings, std::nullopt, *this);
        if (widening == 1) return;
        tensors.resize(1);
        Vector wider;
        for (const double value : values(0, {"vectors"})) wider.push_back(widening * static_cast<float>(value));
        tensors[0]["vectors"] = Tensor::of(wider, tensors[0]["vectors"].shape);
        familyNamed(model).train(data, settings, Snapshot{{}, tensors[0], tensors[0], {{"stretch", 0}}}, *this);
    }

    void advance(const Position& /*position*/, double /*fraction*/) override {}
    void record(const std::string& /*metric*/, const Position& /*position*/, double /*value*/) override {}
    void warn(const std::string& /*warning*/) override {}
    void save(const Snapshot& snapshot) override {
        Tensors& all = tensors.emplace_back(snapshot.weights);
        all.insert(snapshot.state.begin(), snapshot.state.end());
    }
    Tensors chosenWeights() override { return {}; }
    bool stopRequested() override { return false; }

    std::vector<double> values(size_t snapshot, const Strings& names) const {
        std::vector<double> all;
        for (const std::string& name : names)
            std::ranges::copy(tensors.at(snapshot).at(name).values<float>(), std::back_inserter(all));
        return all;
    }

    Settings settings;
    std::vector<Tensors> tensors;
};

using Numbers = std::vector<double>;

Numbers centralDifferences(Numbers at, const std::function<double(const Numbers&)>& loss, double step = 1e-6) {
    Numbers gradient(at.size());
    for (size_t i = 0; i < at.size(); ++i) {
        at[i] += step;
        const double above = loss(at);
        at[i] -= 2 * step;
        gradient[i] = (above - loss(at)) / (2 * step);
        at[i] += step;
    }
    return gradient;
}

/// With two words and an edge of 3 numbers each, and 4 hidden units.
double windowScore(const Numbers& all, const std::array<size_t, 3>& leftRightMiddle) {
    const auto layer = [&](size_t row, size_t unit) { return all[9 + 4 * row + unit]; };
    double score = 0;
    for (size_t unit = 0; unit < 4; ++unit) {
        double sum = layer(6, unit);
        for (size_t i = 0; i < 9; ++i)
            sum += all[3 * leftRightMiddle.at(i / 3) + i % 3] * layer(i < 6 ? i : i + 1, unit);
        score += layer(10, unit) * std::clamp(sum, -1.0, 1.0);
    }
    return score;
}

/// Texts 2i and 2i + 1 are a pair, and the margin is 2.
double pairLoss(const Subwords& model, const Strings& texts) {
    std::vector<Vector> units;
    for (const std::string& text : texts) {
        Vector& sum = units.emplace_back(4);
        for (const Subwords::Piece& piece : model.piecesOf(text)) addScaled(sum, 1, piece.vector);
        for (float& value : sum) value = std::tanh(value);
        normalise(sum);
    }
    double loss = 0;
    for (size_t i = 0; i < texts.size(); ++i) {
        float rival = -1;
        for (size_t j = 0; j < texts.size(); ++j)
            rival = i / 2 == j / 2 ? rival : std::max(rival, dot(units[i], units[j]));
        loss += std::max(0.0F, 2 - dot(units[i], units[i ^ 1U]) + rival);
    }
    return loss;
}

}  // namespace

class RowGradientsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void gloveStepsDownItsLoss() {
        // A word and a context, each with AdaGrad's sums after it. Those start at 1, so the first step is plain.
        Matrix rows(4, 16);
        Matrix biases(2, 2);
        Random random(1);
        Numbers before;
        for (const size_t row : {0, 2}) {
            for (float& value : rows.row(row)) before.push_back(value = random.uniform() - 0.5F);
        }
        before.insert(before.end(), {biases.row(0)[0] = 0.25F, biases.row(1)[0] = -0.5F});
        const auto loss = [](const Numbers& at) {
            double error = at[32] + at[33] - std::log(4);
            for (size_t i = 0; i < 16; ++i) error += at[i] * at[16 + i];
            return std::pow(4 / 10.0, 0.75) * error * error;
        };
        const uint32_t column = 0;
        const float logCount = std::log(4.0F);
        const kernels::Loss own =
            kernels::trainGlove({rows.data(), biases.data()}, {rows.row(2).data(), biases.row(1).data()},
                                {16, std::log(10.0F), 0.75F, 0.1F}, 0, &column, &logCount, 1);
        CHECK_NEAR(own.total, loss(before), 1e-5);
        const Numbers gradient = centralDifferences(before, loss);
        for (size_t i = 0; i < 32; ++i)
            CHECK_NEAR(before[i] - rows.row(i / 16 * 2)[i % 16], 0.1 * gradient[i] / 2, 1e-5);
        CHECK_NEAR(before[32] - biases.row(0)[0], gradient[32] / 2, 1e-5);
    }

    void collobertWestonStepsDownItsLoss() {
        const auto text = std::make_shared<TokenizedText>(tokenize("a b", TextSettings::from(Json::object())));
        const OnePass pass("collobert-weston", {text},
                           {{"dim", 3},
                            {"hidden", 4},
                            {"window", 1},
                            {"epochs", 1},
                            {"negative", 4},
                            {"min-count", 1},
                            {"sample", 0},
                            {"lr", 0.1}},
                           15);  // so that some units saturate, without which the context has no say
        const Numbers before = pass.values(0, {"vectors", "edge", "layer"});
        const Numbers after = pass.values(1, {"vectors", "edge", "layer"});
        const auto ranking = [&](size_t left, size_t right, size_t middle) {
            return centralDifferences(before, [=](const Numbers& at) {
                return std::max(
                    0.0, 1 - windowScore(at, {left, right, middle}) + windowScore(at, {left, right, 1 - middle}));
            });
        };
        const Numbers first = ranking(2, 1, 0);
        const Numbers second = ranking(0, 2, 1);
        // Noise that is the real word is dropped, so each window has up to four corrupt ones.
        int matches = 0;
        for (int times = 1; times < 25; ++times) {
            const auto [inFirst, inSecond] = std::div(times, 5);
            double worst = 0;
            for (size_t i = 0; i < before.size(); ++i)
                worst = std::max(worst, std::abs((before[i] - after[i]) / (i < 9 ? 0.1 : 0.002) - inFirst * first[i] -
                                                 inSecond * second[i]));
            matches += worst < 1e-3 ? 1 : 0;
        }
        QCOMPARE(matches, 1);
    }

    void charagramStepsDownItsLoss() {
        const auto task = std::make_shared<Dataset>(
            Dataset{.examples = {{.text = "big", .second = "large"}, {.text = "été", .second = "summer"}}});
        const OnePass pass("charagram", {.tasks = {{"train", task}}},
                           {{"dim", 4}, {"epochs", 1}, {"margin", 2}, {"lr", 0.1}, {"longest", 2}});
        const Numbers before = pass.values(0, {"pieces"});
        const Numbers after = pass.values(1, {"pieces"});
        const auto loss = [&](const Numbers& at) {
            Tensors weights = pass.tensors[0];
            weights["pieces"] = Tensor::of(Vector(at.begin(), at.end()), weights["pieces"].shape);
            return pairLoss(dynamic_cast<const Subwords&>(*familyNamed("charagram").load(weights, pass.settings)),
                            {"big", "large", "été", "summer"});
        };
        const Numbers gradient = centralDifferences(before, loss, 2e-3);
        QVERIFY(std::ranges::max(gradient) > 0.1);
        for (size_t i = 0; i < before.size(); ++i) CHECK_NEAR((before[i] - after[i]) / 0.1, gradient[i], 2e-3);
    }

    void summedEmbeddingsAreMadeFromTheSameTraining() {
        const auto text = std::make_shared<TokenizedText>(tokenize(topicText(200), TextSettings::from(Json::object())));
        Json given{{"dim", 5}, {"epochs", 1}, {"sample", 0}, {"threads", 1}};
        const OnePass plain("cbow", {text}, given);
        given["embedding"] = "sum";
        const OnePass summed("cbow", {text}, given);
        const Numbers input = plain.values(1, {"vectors"});
        const Numbers output = plain.values(1, {"output"});
        CHECK_EQUAL(summed.values(1, {"input"}), input);
        const auto unitAt = [](const Numbers& all, size_t i) {
            const double* row = &all[i / 5 * 5];
            return all[i] / std::sqrt(std::inner_product(row, row + 5, row, 0.0));
        };
        Numbers mean(5);
        for (size_t i = 0; i < input.size(); ++i) mean[i % 5] += (unitAt(input, i) + unitAt(output, i)) / 40;
        for (size_t i = 0; const double value : summed.values(1, {"vectors"})) {
            CHECK_NEAR(value, unitAt(input, i) + unitAt(output, i) - mean[i % 5], 1e-5);
            ++i;
        }
        // The worked update shows the embeddings that training moves, and not their sum.
        const auto model = familyNamed("cbow").load(summed.tensors[1], summed.settings);
        const Stepwise::Update update =
            dynamic_cast<const Stepwise&>(*model).update(std::vector<WordId>{0, 1}, 1, 0, 1);
        CHECK_NEAR(update.inputs.at(0).before[3], input[3], 0);
    }

    void theWorkedUpdateStepsDownItsLoss() {
        Lab lab;
        for (const std::string objective : {"negative", "hierarchical", "nce", "softmax"}) {
            const Run run = lab.train(lab.request({{"objective", objective}, {"epochs", 1}, {"window", 1}}));
            const auto model = requireCapability<Stepwise>(ModelCache(lab.workspace.folder()).modelWithState(run), run);
            const Stepwise::Update update = model->update(std::vector<WordId>{3, 7, 9}, 1, 1, 1);
            // The centre word's input embedding predicts the context word's output embedding.
            QVERIFY(update.predictors == std::vector<size_t>{1} && update.target == 2);
            const auto vectors = loadAs<WordVectors>(lab.workspace, run);
            CHECK_EQUAL(update.inputs.at(0).before, vectors->vector(7));
            if (objective == "negative") CHECK_EQUAL(update.predictions.at(0).output.name, vectors->word(9));
            const auto loss = [&](const Numbers& input) {
                double total = 0;
                double partition = 0;
                for (const auto& each : update.predictions) {
                    const double score =
                        std::inner_product(input.begin(), input.end(), each.output.before.begin(), -each.offset);
                    partition += std::exp(score);
                    total += objective == "softmax" ? -each.label * score
                                                    : std::log1p(std::exp(each.label > 0 ? -score : score));
                }
                return total + (objective == "softmax" ? std::log(partition) : 0);
            };
            const auto& [name, before, after] = update.inputs.at(0);
            CHECK_NEAR(update.loss, loss({before.begin(), before.end()}), 1e-4);
            QVERIFY(update.lossAfter < update.loss);
            const Numbers gradient = centralDifferences({before.begin(), before.end()}, loss);
            for (size_t i = 0; i < before.size(); ++i)
                CHECK_NEAR((before[i] - after[i]) / update.rate, gradient[i], 1e-4);
        }
    }
};

LEXISCOPE_SUITE(RowGradientsTest)

}  // namespace lexiscope::test

#include "row_gradients_test.moc"
