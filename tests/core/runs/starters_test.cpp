#include "core/store/starters.h"

#include "core/bundles/bundle.h"
#include "core/formats/quantisation.h"
#include "core/queries/compare/comparison.h"
#include "core/queries/layers/layers.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/queries/words/analogy_count.h"
#include "core/queries/words/map.h"
#include "core/queries/words/watch.h"
#include "core/runs/starter_writer.h"
#include "core/store/check.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {
namespace {

/// Installs the run as a starter model, in a folder that stands for one release.
Starter release(Lab& lab, const StarterRequest& request, const std::string& version = "first") {
    qputenv("LEXISCOPE_STARTERS", (lab.scratch / version).string().c_str());
    return writeStarter(lab.workspace, request, lab.scratch / version);
}

Json labelsBy(Workspace& workspace, const Run& run) {
    Json labels;
    for (const auto& each : TypedLabels(*loadAs<Labeller>(workspace, run), {"metal3 tool1 river2"}).answers)
        labels.push_back(each.label);
    return labels;
}

}  // namespace

/// Tests the starter mechanism on tiny models. shipped_starters_test has the real ones.
class StartersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void quantisingMovesNoWeightByMoreThanHalfAStep() {
        Tensors weights = randomWeights(20, 40, 1);
        weights["zeros"] = Tensor::of(Vector(80), {2, 40});
        weights["bias"] = Tensor::of(Vector{0.123456F, 1e-9F}, {2, 1});
        for (const auto& [bits, tolerance] : {std::pair{8U, 0.5 / 127 / 2}, {16U, 0.5 / 4096}}) {
            const Scratch scratch;
            saveSafetensors(scratch / "file", quantised(weights, bits));
            QCOMPARE(readSafetensors(scratch / "file").at("vectors").bytes.size(), 20U * 40 * bits / 8);
            const Tensors back = dequantised(readSafetensors(scratch / "file"));
            QCOMPARE(back.size(), weights.size());
            for (size_t i = 0; const float value : weights.at("vectors").values<float>())
                CHECK_NEAR(back.at("vectors").values<float>()[i++], value, tolerance + 1e-8);
            for (const char* exact : {"zeros", "bias", "vocabulary.letters"})
                QVERIFY(back.at(exact).bytes == weights.at(exact).bytes);
        }
        Tensors damaged = quantised(weights, 8);
        damaged["vectors.row_scales"] = Tensor::of(Vector(21));
        CHECK_REFUSED(dequantised(damaged), "row_scales", "21", "20");
    }

    void aStarterAnswersInAnyWorkspaceAndCannotBeChanged() {
        Lab lab;
        const Run source = lab.train(lab.request({{"dim", 32}}));
        const Path questions =
            lab.scratch.write("questions-words.txt", ": topics\nmetal1 metal2 tool1 tool2\nmetal1 metal2 tool1 gone\n");
        qputenv("LEXISCOPE_STARTERS", (lab.scratch / "made").string().c_str());
        askProgram(lab.workspace.folder(),
                   {"make-starter", "vectors", source.id, "--out", starterFolder().string(), "--epoch", "1",
                    "--snapshot-words", "10", "--analogies", questions.string()});
        const Starter& starter = listStarters().at(0);
        QVERIFY(contentsOf(starter.description).find((lab.scratch / "").string()) == std::string::npos);

        Workspace empty(lab.scratch / "empty");
        const Run run = findRun(empty, "starter:vectors");
        QVERIFY(listRuns(empty).empty() && run.settings == source.settings);
        CHECK_NEAR(dot(loadAs<WordVectors>(empty, run)->unit(5), loadAs<WordVectors>(lab.workspace, source)->unit(5)),
                   1, 1e-4);
        QCOMPARE(loadAs<WordVectors>(empty, run, 1)->size(), 10U);
        const Vocabulary words = loadAs<WordVectors>(empty, run)->vocabulary();
        const std::string rare(words.words[30]);
        QCOMPARE(askAbout<MapQuery>(empty, {run}, {std::string(words.words[0])}, {{"epoch", 1}}).map.words.size(), 10U);
        CHECK_REFUSED(askAbout<MapQuery>(empty, {run}, {rare}, {{"epoch", 1}}), rare);
        CHECK_EQUAL(askAbout<WordWatch>(empty, {run}, {rare}).table.rows.at(1).at(1).text, "(not kept)");
        CHECK_NEAR(loadMetrics(empty, run.id).at("train/loss").back().value,
                   loadMetrics(lab.workspace, source.id).at("train/loss").back().value, 1e-4);
        CHECK_EQUAL(
            askProgram(empty.folder(), {"starters"}),
            Json::array({{{"source", run.id}, {"model", "skipgram"}, {"about", ""}, {"bytes", starter.bytes()}}}));
        CHECK_EQUAL(askProgram(empty.folder(), {"show", run.id}).at("corpora").at("train").at("name"), "topics.txt");
        // It came with its score on Google's questions, which the empty workspace lacks.
        const auto count = askAbout<AnalogyCount>(empty, {run});
        QVERIFY(count.isGoogle && count.own.questions == 2 && count.own.answered == 1 && !count.starter);

        CHECK_REFUSED(deleteRun(empty, run.id), "comes with Lexiscope");
        CHECK_REFUSED(renameRun(empty, run.id, "mine"), "comes with Lexiscope");
        CHECK_REFUSED(setNote(empty, run.id, "mine"), "comes with Lexiscope");
        CHECK_REFUSED(renameRun(lab.workspace, source.id, run.id), "kept for");
        CHECK_REFUSED(writeBundle(empty, {.runs = {run}}, lab.scratch / "bundle"), "needs no bundle");
        CHECK_REFUSED(findRun(empty, "starter:gpt"), "Choose from starter:vectors");
        CHECK_REFUSED(planRun(empty.folder(), duplicateRequest(run)), "--corpus");
        CHECK_EQUAL(askProgram(empty.folder(), {"duplicate", run.id, "--corpus", lab.corpus.string()}).at("dimension"),
                    32);
    }

    void aRunIsCountedBesideTheStarterOnTheSameQuestions() {
        Lab lab;
        const Run weak = lab.trainOn(fiveSentences, "skipgram");
        release(lab, {.name = "vectors", .run = lab.train(lab.request())});
        QVERIFY(!askAbout<AnalogyCount>(lab.workspace, {weak}).isGoogle);
        // Every word of the topic is some question's answer, so exactly one question is answered right.
        std::string questions = ": topics\n";
        for (int i = 1; i < 10; ++i) questions += fmt::format("metal1 metal2 tool0 tool{}\n", i);
        lab.scratch.write("workspace/sets/questions-words.txt", questions);
        CHECK_EQUAL(
            askAbout<AnalogyCount>(lab.workspace, {weak}).sentence(),
            "skipgram gets 0 of Google's 9 analogies right; 9 have a word that it lacks. The starter vectors get 1.");
    }

    void whatIsBuiltOnAStarterOutlivesIt() {
        TaskLab lab;
        const Run probe = lab.train(lab.on("probe"));
        const Starter first = release(lab, {.name = "elmo", .run = lab.base, .companions = {probe}});
        Workspace& workspace = lab.workspace;
        CHECK_EQUAL(labelsBy(workspace, findRun(workspace, "starter:elmo/probe")), labelsBy(workspace, probe));

        RunRequest request = lab.on("probe", {{"epochs", 2}});
        request.parents["base"] = "starter:elmo";
        const std::string id = lab.train(request).id;
        const Json before = labelsBy(workspace, findRun(workspace, id));
        const auto tasksOnStarter = [&] {
            return askAbout<LayerReport>(workspace, {findRun(workspace, "starter:elmo")}).entries.size();
        };
        QCOMPARE(tasksOnStarter(), 2U);
        writeBundle(workspace, {.runs = {findRun(workspace, id)}}, lab.scratch / "bundle");

        release(lab,
                {.name = "elmo", .run = lab.train(lab.request({{"epochs", 1}, {"filters", 32}, {"seed", 2}}, "elmo"))},
                "second");
        std::filesystem::remove_all(first.description.parent_path());
        CHECK_EQUAL(labelsBy(workspace, findRun(workspace, id)), before);
        QCOMPARE(tasksOnStarter(), 0U);
        QVERIFY(WorkspaceCheck(workspace, WorkspaceCheck::LeftOvers::Clear).problems.empty());
        Workspace other(lab.scratch / "other");
        CHECK_EQUAL(labelsBy(other, importBundle(other, lab.scratch / "bundle").runs.at(0)), before);
    }

    void deletingARunOnAStarterSparesTheStartersFiles() {
        TaskLab lab;
        const Starter starter = release(lab, {.name = "elmo", .run = lab.base});
        RunRequest request = lab.on("probe");
        request.parents["base"] = "starter:elmo";
        deleteRun(lab.workspace, lab.train(request).id);
        QVERIFY(exists(Path(starter.run().weights)) &&
                !exists(lab.workspace.file(Path(starter.run().weights).filename().string())));
    }

    void aBaselineWithoutWeightsSharesTheStartersAxis() {
        Lab lab;
        const Run gpt = lab.train(lab.request({{"steps", 5}}, "gpt"));
        const Run ngram = lab.train(lab.request({{"threads", 2}}, "ngram"));
        const Run letters = lab.train(lab.request({{"tokenizer", "chars"}}, "ngram"));
        CHECK_REFUSED(release(lab, {.name = "gpt", .run = gpt, .companions = {letters}}), "another vocabulary");
        const Starter starter =
            release(lab, {.name = "gpt", .run = gpt, .companions = {ngram}, .scoresOnly = {ngram.id}});
        const Run baseline = findRun(lab.workspace, "starter:gpt/ngram");
        ModelCache cache(lab.workspace.folder());
        const Comparison comparison(cache, {starter.run(), baseline, ngram}, "valid/perplexity");
        QVERIFY(comparison.panels.size() == 1 && comparison.panels[0].groups.size() == 3);
        // Two models are no sweep, even if only one setting that they share differs.
        CHECK_EQUAL(comparison.differing, Strings{"threads"});
        QVERIFY(!comparison.sweptSetting());
        CHECK_REFUSED(cache.model<CausalLm>(baseline), "Only the scores");
    }
};

LEXISCOPE_SUITE(StartersTest)

}  // namespace lexiscope::test

#include "starters_test.moc"
