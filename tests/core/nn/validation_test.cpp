#include <set>

#include "core/eval/validation_sample.h"
#include "core/kernels/precision.h"
#include "core/nn/precision.h"
#include "core/queries/compare/comparison.h"
#include "core/runs/run_text.h"
#include "core/runs/seeds.h"
#include "core/store/metrics.h"
#include "core/store/snapshots.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// Returns each sentence of the text's sample, without spaces.
Strings sampledLines(const std::string& text, const std::string& tokenizer) {
    const TextSettings settings = TextSettings::from({{"tokenizer", tokenizer}, {"sentences", "line"}});
    const TokenizedText sample = validationSample(tokenize(text, settings), settings).value_or(TokenizedText());
    Strings lines;
    for (size_t position = 0; const size_t end : sample.sentenceEnds) {
        std::string& line = lines.emplace_back();
        while (position < end) line += sample.types.words[sample.tokens[position++]];
        std::erase(line, ' ');
    }
    return lines;
}

/// A character model that soon overfits, with a validation text that is long enough to be sampled.
RunRequest overfitting(Lab& lab) {
    lab.corpus = lab.scratch.write("few.txt", topicText(6));
    RunRequest request = lab.request({{"tokenizer", "chars"},
                                      {"min-count", 1},
                                      {"epochs", 200},
                                      {"validations", 20},
                                      {"patience", 2},
                                      {"snapshots", 1},
                                      {"dropout", 0}},
                                     "lstm");
    request.sources["valid"] = lab.scratch.write("long.txt", topicText(400, 2)).string();
    return request;
}

Run stoppedAfter(Lab& lab, const RunRequest& request, int steps) {
    return lab.train(request, {{.stopRequested = [&] { return --steps < 0; }}});
}

}  // namespace

class ValidationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyTokeniserSamplesTheSamePlaces() {
        std::string text;
        for (int line = 10000; line < 22000; ++line) text += fmt::format("{} is a line\n", line);
        const Strings characters = sampledLines(text, "chars");
        CHECK_EQUAL(sampledLines(text, "bpe"), characters);
        CHECK_NEAR(static_cast<double>(characters.size()), 12000.0 / 20, 32);
        std::set<std::string> thousands;
        for (const std::string& line : characters) {
            CHECK_EQUAL(line.substr(5), "isaline");
            thousands.insert(line.substr(0, 2));
        }
        QCOMPARE(thousands.size(), 12U);
        const Strings words = sampledLines(text, "whitespace");
        QVERIFY(std::ranges::adjacent_find(words, std::greater_equal()) == words.end());
        QVERIFY(words.size() <= 12000 / 4 && std::ranges::includes(words, characters));
    }

    void aShortTextIsWholeAndAnEndlessLineIsCut() {
        QVERIFY(sampledLines(topicText(200), "chars").empty());
        QVERIFY(sampledLines(topicText(2000), "whitespace").empty());
        std::string text = topicText(1000);
        std::ranges::replace(text, '\n', ' ');
        const Strings lines = sampledLines(text, "chars");
        QCOMPARE(lines.size(), 1U);
        QCOMPARE(lines[0].size(), 4096U);
    }

    void theReportedFigureIsOfTheWholeTextAndTheBestSnapshot() {
        Lab lab;
        const RunRequest request = overfitting(lab);
        const Run run = lab.train(request);
        CHECK_MENTIONS(run.warnings.back(), "stopped early");
        const Curves curves = loadMetrics(lab.workspace, run.id);
        const MetricPoint sampled = bestPoint("loss", curves.at("valid-sample/perplexity"));
        QVERIFY(sampled.position.step < curves.at("valid-sample/perplexity").back().position.step);
        QCOMPARE(chosenStep(lab.workspace, run), sampled.position.step);
        QCOMPARE(curves.at("valid/perplexity").size(), 1U);
        const MetricPoint whole = curves.at("valid/perplexity")[0];
        QCOMPARE(whole.position.step, sampled.position.step);
        ModelCache cache(lab.workspace.folder());
        CHECK_NEAR(
            whole.value,
            evaluateOnText(lab.workspace, run, *cache.model<CausalLm>(run), readCorpus(request.sources.at("valid")))
                .value(),
            1e-9);
        QVERIFY(whole.value != sampled.value);

        const Comparison finished(cache, {run}, "");
        QVERIFY(finished.metric == "valid/perplexity" && finished.hasSampledCurve() && finished.warnings().empty());
        QCOMPARE(finished.panels.at(0).groups.at(0).best(finished.metric), whole.value);
        CHECK_MENTIONS(finished.caption(lab.workspace), "sample");

        // It is stopped after its best snapshot, which it must still find at the end.
        const Run stopped = lab.train(request, {{.stopRequested = [&] {
                                          const std::vector<StoredSnapshot> saved =
                                              listSnapshots(lab.workspace, listRuns(lab.workspace).front().id);
                                          return !saved.empty() && saved.back().position.step > sampled.position.step;
                                      }}});
        QCOMPARE(stopped.status, Status::Stopped);
        QVERIFY(!loadMetrics(lab.workspace, stopped.id).contains("valid/perplexity"));
        CHECK_MENTIONS(Comparison(cache, {stopped}, "").warnings().back(), "only on a sample");
        CHECK_EQUAL(resumeRun(lab.workspace, stopped.id).weights, run.weights);
        CHECK_EQUAL(summariseMetrics(loadMetrics(lab.workspace, stopped.id)), summariseMetrics(curves));
    }

    void aRunFromBeforeSamplesGoesOnWithTheWholeText() {
        Lab lab;
        RunRequest request = overfitting(lab);
        request.settings.update({{"epochs", 0}, {"steps", 8}, {"validations", 2}});
        const Run run = stoppedAfter(lab, request, 2);
        Json cursor = listSnapshots(lab.workspace, run.id).back().cursor;
        for (const char* later : {"sampled", "lastScoringSeconds", "bestStep", "bestEpoch", "bestSeconds"})
            cursor.erase(later);
        lab.workspace.database().query("UPDATE snapshots SET cursor = ?", {toText(cursor)});
        QCOMPARE(resumeRun(lab.workspace, run.id).status, Status::Finished);
        const Curves curves = loadMetrics(lab.workspace, run.id);
        QVERIFY(curves.at("valid/loss").size() == 2 && !curves.contains("valid-sample/loss"));
    }

    void aShortRunValidatesLessOftenUnlessAsked() {
        Lab lab;
        RunRequest request = overfitting(lab);
        request.settings.update({{"epochs", 0}, {"steps", 12}, {"patience", 0}});
        const auto points = [&](int validations) {
            request.settings["validations"] = validations;
            const Curves curves = loadMetrics(lab.workspace, lab.train(request).id);
            return curves.at(curveOf(curves, "valid/loss")).size();
        };
        QCOMPARE(points(6), 6U);
        QCOMPARE(points(0), 1U);
    }

    void aRunRecordsThePrecisionThatItUses() {
        Lab lab;
        lab.corpus = lab.scratch.write("few.txt", topicText(200));
        const auto planned = [&](const Json& given) {
            return planRun(lab.workspace.folder(), lab.request(given, "lstm"));
        };
        QCOMPARE(nn::precisionNamed(planned({}).settings.text("precision")), kernels::fastestPrecision());
        CHECK_EQUAL(planned({{"precision", "int16"}}).settings.text("precision"), "int16");
        CHECK_EQUAL(planned({{"precision", "float32"}}).settings.text("precision"), "float32");
        const RunPlan rounded = planned({{"precision", "bfloat16"}});
        CHECK_EQUAL(rounded.settings.text("precision"), kernels::hasBfloat16() ? "bfloat16" : "float32");
        QCOMPARE(rounded.warnings.size() - planned({}).warnings.size(), kernels::hasBfloat16() ? 0U : 1U);

        Run newer{.model = "lstm", .settings = planned({{"precision", "float32"}}).settings.json()};
        Run older = newer;
        older.settings.erase("precision");
        QVERIFY(isSameExperiment(older, newer));
    }
};

LEXISCOPE_SUITE(ValidationTest)

}  // namespace lexiscope::test

#include "validation_test.moc"
