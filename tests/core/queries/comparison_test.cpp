#include "core/queries/compare/comparison.h"
#include "core/runs/sweep.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"
#include "views/pages/compare/comparison_curves.h"

namespace lexiscope::test {
namespace {

std::vector<Run> swept(Lab& lab, RunRequest request, const Strings& varied) {
    request.varied = varied;
    std::vector<Run> runs = addRuns(lab.workspace, expandSweep(request), Status::Queued);
    for (Run& run : runs) run = resumeRun(lab.workspace, run.id);
    return runs;
}

}  // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSweepIsCheckedWholeBeforeAnyRunIsAdded() {
        Lab lab;
        CHECK_REFUSED(swept(lab, lab.request({}, "ngram"), {"order=2,9"}), "--order");
        CHECK_REFUSED(swept(lab, lab.request({}, "ngram"), {"dim=2,3"}), "a setting of ngram");
        CHECK_REFUSED(swept(lab, lab.request({}, "ngram"), {"min-count=1,100000"}), "minimum count");
        QVERIFY(listRuns(lab.workspace).empty());
    }

    void aRunOutsideASweepLeavesItsAxisAlone() {
        Lab lab;
        std::vector<Run> runs = swept(lab, lab.request({}, "ngram"), {"order=3,1,2"});
        runs.push_back(lab.train(lab.request({{"steps", 2}, {"epochs", 0}, {"validations", 1}}, "lstm")));
        ModelCache cache(lab.workspace.folder());
        const Comparison comparison(cache, runs, "");
        CHECK_EQUAL(comparison.sweptSetting().value(), "order");
        Strings lines;
        for (const auto& line : Comparison::sweepOf(comparison.panels.at(0), "order").lines)
            lines.push_back(fmt::format("{} from {}", line.size(), line.front()->label));
        CHECK_EQUAL(lines, Strings{"3 from ngram order=1", "1 from lstm"});
    }

    void aMapHasTheQuerysAnswersHoweverRare() {
        Lab lab;
        const Run run = lab.train(lab.request());
        const auto cli = [&](const Strings& arguments) { return askProgram(lab.workspace.folder(), arguments); };
        const std::string points = toText(
            cli({"map", run.id, "river7", "--projection", "tsne", "--words", "10", "--perplexity", "5"})["points"]);
        Json answers = cli({"neighbors", run.id, "river7"})["results"];
        QCOMPARE(answers.size(), 10U);
        for (Json& answer : answers) CHECK_MENTIONS(points, "\"river7\"", toText(answer["word"]));
    }

    void runsOnOneVocabularyShareAnAxis() {
        Lab lab;
        const std::vector<Run> runs = swept(lab, lab.request({}, "ngram"), {"order=0,2"});
        ModelCache cache(lab.workspace.folder());
        const Comparison comparison(cache, runs, "", lab.scratch.write("test.txt", topicText(50, 9)).string());
        QVERIFY(comparison.panels.size() == 1 && comparison.whySplit().empty() && comparison.sweptSetting() == "order");
        Json rows = comparison.table().toJson();
        QVERIFY(rows[0]["run"] == "ngram order=0" && rows[1]["order"] == "2" && !rows[0].contains("smoothing"));
        CHECK_NEAR(rows[0]["best"], 42, 1e-4);
        CHECK_NEAR(rows[0]["test"], 42, 1e-4);
        QVERIFY(rows[1]["test"] < 20);
        CHECK_MENTIONS(comparison.table().toLatex(), "\\begin{tabular}", "ngram order=0 & 42.0 & 42.0 & 0 &");
        CHECK_MENTIONS(comparison.caption(lab.workspace), "topics.txt", "order 2", "seed 1");

        const std::vector<Disagreement> found = disagreementsOf(cache, runs[1], runs[0], 2);
        QVERIFY(found.size() == 2 && found[0].total > found[1].total && found[0].tokens.size() == 9);
        const std::vector<CurveData> levels = comparisonCurves(comparison, {"epochs"});
        QVERIFY(levels.size() == 1 && levels[0].series.size() == 2 &&
                levels[0].series[0].style == CurveData::Style::Level);
    }

    void aQueuedRunJoinsTheAxisOfThoseThatHaveBegun() {
        Lab lab;
        ModelCache cache(lab.workspace.folder());
        std::vector<Run> runs = addRuns(lab.workspace, {lab.request({{"order", 4}}, "ngram")}, Status::Queued);
        for (const Run& run : swept(lab, lab.request({}, "ngram"), {"max-vocab=0,10"})) runs.push_back(run);
        const Comparison together(cache, {runs[0], runs[1]}, "");
        QVERIFY(together.panels.size() == 1 && together.whySplit().empty());
        const Comparison apart(cache, runs, "");
        QCOMPARE(apart.panels.size(), 2U);
        CHECK_MENTIONS(apart.whySplit(), "vocabularies");
    }

    void aRunThatEndedEarlyIsNamed() {
        Lab lab;
        ModelCache cache(lab.workspace.folder());
        std::vector<Run> runs = swept(lab, lab.request({}, "ngram"), {"order=1,2"});
        QVERIFY(Comparison(cache, runs, "").warnings().empty());
        runs[1].status = Status::Interrupted;
        CHECK_MENTIONS(Comparison(cache, runs, "").warnings().at(0), "Not finished", "order=2");
    }

    void runsThatScoreDifferentThingsDoNot() {
        Lab lab;
        ModelCache cache(lab.workspace.folder());
        for (const auto& [varied, reason] : {std::pair{"max-vocab=0,10", "vocabularies"},
                                             {"marks=both,none", "vocabularies"},
                                             {"holdout=0.1,0.2", "texts"}}) {
            const std::vector<Run> runs = swept(lab, lab.request({}, "ngram"), {varied});
            const Comparison comparison(cache, runs, "valid/perplexity");
            QCOMPARE(comparisonCurves(comparison, {"setting"}).size(), 2U);
            CHECK_MENTIONS(comparison.whySplit(), reason, "cannot share an axis");
            if (reason == std::string("vocabularies"))
                CHECK_REFUSED(disagreementsOf(cache, runs[0], runs[1], 1), "one vocabulary");
        }
        CHECK_MENTIONS(Comparison(cache, swept(lab, lab.request(), {"negative=2,9"}), "").whySplit(), "objectives");
    }

    void seedsBecomeABandAroundTheirMean() {
        Lab lab;
        ModelCache cache(lab.workspace.folder());
        const Comparison comparison(cache, swept(lab, lab.request(), {"dim=4,8", "seed=1,2,3"}), "");
        CHECK_EQUAL(comparison.panels.at(0).groups.at(1).label, "skipgram dim=8 × 3 seeds");
        const CurveData plot = comparisonCurves(comparison, {"tokens"}).at(0);
        QVERIFY(plot.bands.size() == 2 && plot.series.size() == 8);
        const auto end = [&](size_t series) { return plot.series[series].points.back().y(); };
        CHECK_NEAR(end(3), (end(0) + end(1) + end(2)) / 3, 1e-9);
        CHECK_NEAR(plot.bands[0].upper.back().y(), std::max({end(0), end(1), end(2)}), 1e-9);
        QCOMPARE(plot.series[3].points.back().x(), 3 * 32000);
    }
};

LEXISCOPE_SUITE(ComparisonTest)

}  // namespace lexiscope::test

#include "comparison_test.moc"
