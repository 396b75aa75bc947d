#include "core/bundles/bundle.h"
#include "core/formats/zip_file.h"
#include "core/lessons/shelf.h"
#include "core/runs/models.h"
#include "core/store/metrics.h"
#include "tests/support/lessons.h"
#include "tests/support/program.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {
namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

Members membersOf(const Path& bundle) {
    Members members;
    for (ZipReader zip(bundle); const auto name = zip.next();) {
        std::string& bytes = members.emplace_back(*name, "").second;
        zip.read(SIZE_MAX, [&](std::string_view piece) { bytes += piece; });
    }
    return members;
}

Path bundleOf(Lab& lab, const BundleRequest& request) {
    Path path = lab.scratch / (newId() + bundleExtension);
    writeBundle(lab.workspace, request, path);
    return path;
}

}  // namespace

class BundlesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBundleGivesTheSameAnswersInAnotherWorkspace() {
        TaskLab lab;
        const Path tags = lab.scratch.write("tags.conll", "tool1 B-X\ntool2 O\n\nmetal1 O\ntool1 B-X\n");
        const Scratch elsewhere;
        askProgram(lab.workspace.folder(), {"train", "probe", "--task", tags.string(), "--base", "elmo"});
        lab.train(lab.request({}, "cbow"));
        lab.train(lab.request({{"steps", 5}, {"validations", 1}}, "gpt"));
        addLesson(lab.workspace, smallLesson());
        askProgram(lab.workspace.folder(), {"lesson", "run", "Small"});
        saveView(lab.workspace, "mine", {"words", {findRun(lab.workspace, "cbow").id}, "tool1"});

        // The probe's base is not asked for, and the view and the lesson must bring their own runs.
        askProgram(lab.workspace.folder(), {"bundle", "probe", "gpt", "--view", "mine", "--lesson", "Small", "--author",
                                            "Student 1", "--out", (elsewhere / "work").string()});
        const Json imported = askProgram(elsewhere / "other", {"import", (elsewhere / "work").string()});
        CHECK_EQUAL(imported.at("bundles").at(0).at("added"), {{"runs", 5}, {"views", 1}, {"lessons", 1}});
        CHECK_EQUAL(askProgram(elsewhere / "other", {"show", "gpt"}).at("author"), "Student 1");
        for (const Strings& question : std::vector<Strings>{{"neighbors", "cbow", "tool1", "--epoch", "1"},
                                                            {"score", "gpt", "tool1 tool2"},
                                                            {"curves", "gpt"},
                                                            {"label", "probe", "metal1 tool1"},
                                                            {"eval", "long", "--corpus", "builtin:weather"},
                                                            {"views"}}) {
            const Json answer = askProgram(lab.workspace.folder(), question);
            QVERIFY2(answer.is_structured(), question.front().c_str());
            CHECK_EQUAL(askProgram(elsewhere / "other", question), answer);
        }
        const Json theirs = askProgram(elsewhere / "other", {"lesson", "run", "Small"});
        CHECK_EQUAL(theirs.at("findings"),
                    askProgram(lab.workspace.folder(), {"lesson", "run", "Small"}).at("findings"));
        QCOMPARE(askProgram(elsewhere / "other", {"runs"}).size(), 5U);
    }

    void aBundleOfFormatOneImportsWhole() {
        const Scratch scratch;
        const Path workspace = scratch / "workspace";
        const Json imported =
            askProgram(workspace, {"import", (Path(SOURCE_FOLDER) / "tests/fixtures/bundle-1.lexiscope").string()});
        CHECK_EQUAL(imported.at("bundles").at(0).at("added"), {{"runs", 3}, {"views", 1}, {"lessons", 1}});
        CHECK_EQUAL(askProgram(workspace, {"lesson", "run", "History"}).at("findings").at(0).at("verdict"), "holds");
        CHECK_EQUAL(askProgram(workspace, {"check"}).at("runs"), 3);
    }

    void importingTwiceAddsNothingAndNamesNeverClash() {
        Lab student;
        Lab marker;
        const Run run = student.train(student.request());
        saveView(student.workspace, "view", {"words", {run.id}});
        const Path bundle = bundleOf(
            student,
            {{run}, listViews(student.workspace), {addLesson(student.workspace, smallLesson())}, {{"author", "S1"}}});
        const Run own = marker.train(marker.request({{"seed", 2}}));
        saveView(marker.workspace, "view", {"home"});
        addLesson(marker.workspace, Lesson::blank(smallLesson().at("title")));

        const ImportedBundle first = importBundle(marker.workspace, bundle);
        CHECK_EQUAL(first.runs.at(0).name, "skipgram (S1)");
        QVERIFY(first.lessons.at(0).name.ends_with(" (S1)"));
        CHECK_EQUAL(findView(marker.workspace, "view (S1)").state.runs, Strings{run.id});
        CHECK_EQUAL(findRun(marker.workspace, "skipgram").id, own.id);
        const size_t files = marker.fileCount();
        CHECK_MENTIONS(importBundle(marker.workspace, bundle).outcome(), "already has all");
        QVERIFY(marker.fileCount() == files && listRuns(marker.workspace).size() == 2);
        QCOMPARE(importBundle(student.workspace, bundle).newRuns, 0U);
    }

    void withoutWeightsARunKeepsItsCurvesAndSaysWhatItLacks() {
        Lab student;
        Lab marker;
        const Run run = student.train(student.request());
        const Run light =
            importBundle(marker.workspace, bundleOf(student, {.runs = {run}, .given = {{"weights", "none"}}}))
                .runs.at(0);
        QCOMPARE(marker.fileCount(), 1U);
        CHECK_EQUAL(metricsTable(loadMetrics(marker.workspace, run.id)).toCsv(),
                    metricsTable(loadMetrics(student.workspace, run.id)).toCsv());
        CHECK_REFUSED(loadAs<WordVectors>(marker.workspace, light), "without its weights");
        const Run whole =
            importBundle(marker.workspace, bundleOf(student, {.runs = {run}, .given = {{"weights", "final"}}}))
                .runs.at(0);
        CHECK_EQUAL(whole.weights, run.weights);
        QVERIFY(marker.fileCount() == 2 && listRuns(marker.workspace).size() == 1);
    }

    void aBadBundleIsRefusedWithItsCauseAndChangesNothing() {
        Lab student;
        Lab marker;
        const Path bundle =
            bundleOf(student, {{student.train(student.request())}, {}, {addLesson(student.workspace, smallLesson())}});
        const std::string before = contentsOf(marker.workspace.folder() / "workspace.sqlite");
        const auto refusal = [&](const std::string& bytes) {
            return refusalOf([&] { importBundle(marker.workspace, marker.scratch.write("bad.lexiscope", bytes)); });
        };
        const auto refusalWith = [&](const std::string& pointer, const Json& value) {
            Members members = membersOf(bundle);
            Json manifest = Json::parse(members.front().second);
            manifest[Json::json_pointer(pointer)] = value;
            members.front().second = toText(manifest);
            return refusal(zipOf(members));
        };
        QFile file(bundle);
        QVERIFY(file.open(QIODevice::ReadOnly));
        const std::string whole = file.readAll().toStdString();
        for (const size_t length : {size_t{0}, size_t{40}, whole.size() / 2, whole.size() - 30})
            CHECK_MENTIONS(refusal(whole.substr(0, length)), "bad.lexiscope", "cut off");
        CHECK_MENTIONS(refusalWith("/version", 2), "newer Lexiscope");
        CHECK_MENTIONS(refusalWith("/runs/0/model", "future"), "future", "newer Lexiscope");
        CHECK_MENTIONS(refusalWith("/lessons/0/steps/0/titel", "x"), "Step 1", "titel");
        CHECK_MENTIONS(refusalWith("/runs/0/id", "../../escaped"), "proper id");
        CHECK_MENTIONS(refusalWith("/runs/0/snapshots/0/weights", "../../escaped"), "not among its files");
        CHECK_MENTIONS(refusalWith("/files/..~1..~1escaped", 1), "not named after its content");
        CHECK_MENTIONS(refusalWith("/runs/0/settings", 5), "damaged");

        Members members = membersOf(bundle);
        members.back().second.back() ^= 1;
        CHECK_MENTIONS(refusal(zipOf(members)), "has been changed");
        members.back().second += std::string(1000, ' ');
        CHECK_MENTIONS(refusal(zipOf(members)), "more than it should");
        members.pop_back();
        CHECK_MENTIONS(refusal(zipOf(members)), "lacks 1 file");
        CHECK_MENTIONS(refusal(zipOf({{"notes.txt", "a"}})), "not a Lexiscope bundle");
        QVERIFY(contentsOf(marker.workspace.folder() / "workspace.sqlite") == before);
        QCOMPARE(marker.fileCount(), 0U);
    }

    void nothingInABundleStartsOrLandsOutsideTheWorkspace() {
        Lab student;
        Lab marker;
        RunPlan plan = planRun(student.workspace.folder(), student.request());
        Members members = membersOf(bundleOf(student, {{addRun(student.workspace, plan)}}));
        members.emplace_back("../escaped", "x");
        members.emplace_back("files/../../escaped", "x");
        const Run run =
            importBundle(marker.workspace, marker.scratch.write("odd.lexiscope", zipOf(members))).runs.at(0);
        QCOMPARE(run.status, Status::Stopped);
        QVERIFY(!exists(marker.scratch / "escaped") && marker.fileCount() == 1);
        QCOMPARE(resumeRun(marker.workspace, run.id).status, Status::Finished);
    }
};

LEXISCOPE_SUITE(BundlesTest)

}  // namespace lexiscope::test

#include "bundles_test.moc"
