#include "core/bundles/bundle.h"
#include "core/queries/compare/mark.h"
#include "tests/support/driver.h"
#include "tests/support/program.h"
#include "tests/support/tasks.h"
#include "views/widgets/table_figure.h"

namespace lexiscope::test {

class ClassroomTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMarkerScoresThirtyBundlesInOneTable() {
        Lab students;
        const Scratch marker;
        const Path test = marker.write("test.txt", topicText(50, 7));
        for (int student = 1; student <= 30; ++student) {
            RunRequest request = students.request({{"order", 1 + student % 3}}, student == 4 ? "ppmi" : "ngram");
            request.name = "homework";
            request.sources["train"] =
                (student == 5 ? test : students.scratch.write("own.txt", student == 6 ? fiveSentences : topicText(200)))
                    .string();
            if (student == 4) request.settings.erase("order");
            createFolder(marker / fmt::format("class/{}", student));
            writeBundle(students.workspace,
                        {.runs = {students.train(request)},
                         .given = {{"author", fmt::format("=Student {}", student)},
                                   {"weights", student == 7 ? "none" : "final"}}},
                        marker / fmt::format("class/{}/homework.lexiscope", student));
        }
        marker.write("class/late.lexiscope", "PK");
        const Json imported = askProgram(marker / "workspace", {"import", (marker / "class").string()});
        QVERIFY(imported.at("bundles").size() == 30 && imported.at("refused").size() == 1);

        Driver user(marker / "workspace");
        user.window.open({"compare", {}, {}, {{"tab", "marks"}}});
        user.pickNextFile(test);
        user.click("Test file…");
        user.settle();
        const Table table = user.find<TableFigure>("Marks").table();
        QCOMPARE(table.rows.size(), 30U);
        CHECK_MENTIONS(table.toCsv(), "\n'=Student 30,");
        CHECK_MENTIONS(user.labels(), "different vocabularies");
        const Json rows = user.runCommands().at(0).at("rows");
        CHECK_EQUAL(rows.at(9).at("author"), "=Student 10");
        CHECK_EQUAL(rows.at(9).at("score"),
                    askProgram(marker / "workspace", {"eval", rows.at(9).at("id"), "--corpus", test.string()})
                        .at("perplexity"));
        CHECK_MENTIONS(toText(rows.at(3).at("notes")), "CausalLm");
        CHECK_MENTIONS(toText(rows.at(4).at("notes")), "trained on this very file");
        QVERIFY(rows.at(5).at("group") != rows.at(0).at("group") && rows.at(5).at("unknown_rate") > 0.5);
        CHECK_MENTIONS(toText(rows.at(6).at("notes")), "without its weights");
    }

    void tasksAndVectorsAreMarkedToo() {
        TaskLab lab;
        ModelCache cache(lab.workspace.folder());
        const Path tags = lab.scratch.write("test.conll", previousTopics(20, 9));
        const Marks tagging(cache, {lab.train(lab.on("probe", {{"controls", false}}))}, tags.string(), Json::object());
        CHECK_EQUAL(tagging.json()["rows"][0]["score"],
                    askProgram(lab.workspace.folder(), {"eval", "probe", "--task", tags.string()}).at("accuracy"));
        const Marks pairs(cache, {lab.train(lab.request())},
                          lab.scratch.write("pairs", "tool1 tool2 9\ntool1 metal1 1\nx y 2\n").string(),
                          Json::object());
        CHECK_MENTIONS(pairs.table().toText(), "spearman", "1.000", "33.3%");
    }
};

LEXISCOPE_SUITE(ClassroomTest)

}  // namespace lexiscope::test

#include "classroom_test.moc"
