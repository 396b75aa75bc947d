#include <Eigen/SVD>

#include "core/eval/perplexity.h"
#include "core/nn/learner.h"
#include "core/nn/muon.h"
#include "core/nn/operations.h"
#include "core/nn/schedule.h"
#include "core/runs/models.h"
#include "core/runs/run_text.h"
#include "core/store/metrics.h"
#include "core/store/snapshots.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

Settings loopSettings(const Json& given) {
    return {nn::trainingDeclaration() + runDeclaration(), given};
}

/// Sequence s has the loss w[s]², so shards touch different rows, and the last row is never touched.
class Squares : public nn::Objective {
public:
    Squares() {
        parameters_.declare("w", 3, 1, {.mean = 3});
        parameters_.initialise(Random(1));
    }
    float weight(size_t row) const { return parameters_[{0}].values[row]; }

    nn::Parameters& parameters() override { return parameters_; }
    nn::Value losses(nn::Tape& tape, uint64_t, nn::Shard& shard) const override {
        nn::Indices rows{0, 1};
        const nn::Value own = gather(tape({0}), {&rows[shard.first], rows.data() + shard.end});
        return own * own;
    }
    size_t tokensPerStep() const override { return 1000; }

    void initialise(const Random&) override {}
    void restore(const Tensors&) override {}
    Tensors constants() const override { return {}; }
    uint64_t stepsPerEpoch() const override { return 1; }
    double chanceLoss() const override { return 9; }
    void prepare(uint64_t) override {}
    size_t evaluationSize(const std::string&) const override { return 0; }
    Scores evaluate(const std::string&, const Tensors&, const Progress&) const override { return {}; }

private:
    nn::Parameters parameters_;
};

}  // namespace

class TrainingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theAverageIsTheMeanOfTheStepsAndSurvivesAStop() {
        const Settings settings = loopSettings({{"optimizer", "sgd"}, {"batch", 2}, {"clip", 0}, {"weight-decay", 0}});
        Squares squares;
        nn::Learner learner(squares, settings);
        for (int step = 0; step < 2; ++step) {
            learner.step(step, 0.5);  // halves each weight
            learner.average();
        }
        CHECK_NEAR(learner.weights().at("w").values<float>()[0], (1.5 + 0.75) / 2, 1e-6);
        Squares again;
        again.parameters().copy(learner.weights());
        nn::Learner resumed(again, settings);
        resumed.restore(learner.state());
        resumed.step(2, 0.5);
        resumed.average();
        CHECK_NEAR(resumed.weights().at("w").values<float>()[0], (1.5 + 0.75 + 0.375) / 3, 1e-6);
    }

    void optimisersTakeTheStepsWorkedOutByHand() {
        for (const int threads : {1, 2}) {
            const auto after = [threads](Json settings, int steps) {
                settings.update({{"threads", threads}, {"batch", 2}});
                Squares squares;
                nn::Learner learner(squares, loopSettings(settings));
                for (int step = 0; step < steps; ++step) learner.step(step, 0.1);
                return std::array{squares.weight(0), squares.weight(1), squares.weight(2)};
            };
            // The mean loss has the gradient (3, 3, 0).
            auto weights = after({{"optimizer", "sgd"}, {"clip", 0}, {"weight-decay", 0}}, 2);
            CHECK_NEAR(weights[0], 3 * 0.9 * 0.9, 1e-6);
            QVERIFY(weights[1] == weights[0] && weights[2] == 3);
            weights = after({{"optimizer", "sgd"}, {"clip", 1}, {"weight-decay", 0.5}}, 1);
            CHECK_NEAR(weights[1], 3 * 0.95 - 0.1 / std::sqrt(2), 1e-6);
            CHECK_NEAR(weights[2], 3 * 0.95, 1e-6);
            // Adam's first step is the rate itself, which leaves 2.75.
            weights = after({{"clip", 0}, {"weight-decay", 0.5}}, 2);
            const double mean = (0.9 * 3 + 2.75) / 1.9;
            const double square = (0.99 * 9 + 2.75 * 2.75) / 1.99;
            CHECK_NEAR(weights[1], 2.75 * 0.95 - 0.1 * mean / std::sqrt(square), 1e-6);
            CHECK_NEAR(weights[2], 3 * 0.95 * 0.95, 1e-6);
        }
    }

    void orthogonalisingKeepsTheSingularVectorsAndEvensOutTheValues() {
        using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
        Random random(1);
        for (const auto& [rows, columns] : {std::pair{50, 70}, {70, 50}, {1, 9}}) {
            RowMajor matrix = RowMajor::NullaryExpr(rows, columns, [&] { return random.uniform() - 0.5F; });
            matrix.row(0) *= 5;
            const Eigen::JacobiSVD<Eigen::MatrixXf> svd(matrix, Eigen::ComputeThinU | Eigen::ComputeThinV);
            Eigen::ArrayXf values = svd.singularValues() / matrix.norm();
            for (int iteration = 0; iteration < 5; ++iteration)
                values = 3.4445F * values - 4.775F * values.pow(3) + 2.0315F * values.pow(5);
            QVERIFY(values.minCoeff() > 0.65 && values.maxCoeff() < 1.25);
            nn::orthogonalise(matrix.data(), rows, columns);
            const RowMajor expected = svd.matrixU() * values.matrix().asDiagonal() * svd.matrixV().transpose();
            CHECK_NEAR((matrix - expected).cwiseAbs().maxCoeff(), 0, 1e-3);
        }
    }

    void muonTakesTheStepsWorkedOutByHand() {
        // Orthogonalising a single row scales it to one length, whatever its own.
        std::array<float, 4> unit{1, 0, 0, 0};
        nn::orthogonalise(unit.data(), 1, 4);
        const double step = 0.5 * 0.1 * std::sqrt(4) * unit[0];
        std::array<float, 4> weights{1, 1, 1, 1};
        std::array<float, 4> momentum{};
        std::array<float, 4> gradient{3, 0, 0, 0};
        nn::muonUpdate({1, 4, 0.5F, 0.2F}, gradient.data(), momentum.data(), weights.data());
        CHECK_NEAR(weights[0], 0.9 - step, 1e-5);
        CHECK_NEAR(weights[1], 0.9, 1e-6);
        gradient = {0, 2, 0, 0};
        nn::muonUpdate({1, 4, 0.5F, 0}, gradient.data(), momentum.data(), weights.data());
        CHECK_NEAR(weights[1], 0.9 - step * 1.95 * 2 / std::hypot(0.95 * 0.95 * 3, 1.95 * 2), 1e-5);
    }

    void muonResumesExactlyOnAnyNumberOfThreads() {
        Lab lab;
        RunRequest request = lab.request({{"optimizer", "muon"}, {"shards", 2}, {"epochs", 1}}, "gpt");
        const Run whole = lab.train(request);
        request.settings["threads"] = 2;
        int asked = 0;
        const Run stopped = lab.train(request, {{.stopRequested = [&] { return ++asked > 9; }}});
        QCOMPARE(stopped.status, Status::Stopped);
        CHECK_EQUAL(resumeRun(lab.workspace, stopped.id).weights, whole.weights);
        // A word is one of its topic's ten, where a model that ignores the context chooses among forty.
        QVERIFY(loadMetrics(lab.workspace, whole.id).at("valid/perplexity").back().value < 25);
    }

    void theScheduleFitsWhicheverLimitComesFirst() {
        const nn::Schedule schedule(loopSettings({{"lr", 2}, {"warmup", 0.2}, {"epochs", 10}, {"max-seconds", 50}}),
                                    100000, 1);
        CHECK_NEAR(schedule.progress(500000, 1, 0), 0.5, 1e-9);
        CHECK_NEAR(schedule.progress(10, 20, 10), 0.5, 1e-9);
        for (const auto& [progress, rate] : {std::pair{0.1, 1.0}, {0.2, 2.0}, {0.8, 0.5}, {1.0, 0.0}})
            CHECK_NEAR(schedule.rate(progress), rate, 1e-4);
        CHECK_NEAR(
            nn::Schedule(loopSettings({{"lr", 2}, {"warmup", 0}, {"schedule", "cosine"}}), 100000, 1).rate(1.0 / 3),
            1.5, 1e-4);
        CHECK_REFUSED(nn::Schedule(loopSettings({{"epochs", 0}, {"max-seconds", 0}}), 1, 1), "Nothing would end");
    }

    void aLengthThatIsGivenLiftsTheOthers() {
        Lab lab;
        RunRequest request{.model = "lstm",
                           .sources = {{"train", lab.corpus.string()}},
                           .preset = "classic",
                           .settings = {{"steps", 3}, {"dim", 8}, {"hidden", 8}}};
        const Run run = lab.train(request);
        CHECK_EQUAL((std::array{run.settings["epochs"], run.settings["max-seconds"]}), Json{0, 0.0});
        QCOMPARE(listSnapshots(lab.workspace, run.id).back().position.step, 3U * 20 * 20);

        request.settings = {{"max-seconds", 0.3}, {"dim", 8}, {"hidden", 8}};
        const Run budgeted = lab.train(request);
        QVERIFY(budgeted.status == Status::Finished && budgeted.settings["epochs"] == 0 &&
                budgeted.summary.fraction == 1);
    }

    void anOverfittedRunStopsEarlyAndAnswersWithItsBest() {
        Lab lab;
        lab.corpus = lab.scratch.write("few.txt", topicText(60));
        RunRequest request = lab.request(
            {{"epochs", 300}, {"validations", 60}, {"patience", 3}, {"snapshots", 1}, {"lr", 0.03}, {"dropout", 0}},
            "lstm");
        request.sources["valid"] = request.sources["test"] = lab.scratch.write("other.txt", topicText(100, 2)).string();
        const Run run = lab.train(request);
        QVERIFY(run.status == Status::Finished && run.summary.epoch < 200);
        CHECK_MENTIONS(run.warnings.back(), "stopped early");

        const Curves curves = loadMetrics(lab.workspace, run.id);
        const MetricPoint best = bestPoint("valid/perplexity", curves.at("valid/perplexity"));
        QVERIFY(curves.at("valid/perplexity").back().value > best.value);
        const std::vector<StoredSnapshot> snapshots = listSnapshots(lab.workspace, run.id);
        QVERIFY(snapshots.size() == 2 && snapshots[0].best && snapshots[0].position.step == best.position.step);
        QCOMPARE(lab.fileCount(), 4U);  // two texts, the best and the last
        CHECK_NEAR(curves.at("test/perplexity").at(0).value, best.value, 1e-9);
        CHECK_NEAR(evaluateOnText(lab.workspace, run, *loadAs<CausalLm>(lab.workspace, run),
                                  readCorpus(request.sources["valid"]))
                       .value(),
                   best.value, 1e-9);
    }

    void twoThreadsResumeExactlyToo() {
        Lab lab;
        const RunRequest request = lab.request(
            {{"threads", 2}, {"epochs", 1}, {"dropout", 0.2}, {"negative", 10}, {"softmax", "sampled"}}, "lstm");
        int asked = 0;
        const Run stopped = lab.train(request, {{.stopRequested = [&] { return ++asked > 17; }}});
        QCOMPARE(stopped.status, Status::Stopped);
        const Run resumed = resumeRun(lab.workspace, stopped.id);
        const Run whole = lab.train(request);
        CHECK_EQUAL(resumed.weights, whole.weights);
        CHECK_EQUAL(summariseMetrics(loadMetrics(lab.workspace, resumed.id)),
                    summariseMetrics(loadMetrics(lab.workspace, whole.id)));
    }
};

LEXISCOPE_SUITE(TrainingTest)

}  // namespace lexiscope::test

#include "training_test.moc"
