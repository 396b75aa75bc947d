// Each folder in tests/fixtures/systems was written on one system. Every system must give the answers recorded there.

#include "core/api/word_vectors.h"
#include "core/bundles/bundle.h"
#include "core/queries/language/predict.h"
#include "core/runs/models.h"
#include "core/store/check.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// Returns, for each run, the next-token probabilities or else the cosines to its first word.
Json answersOfEveryRun(Workspace& workspace) {
    Json answers;
    for (const Run& run : listRuns(workspace)) {
        Json& own = answers[run.name];
        if (run.model == "skipgram") {
            const auto vectors = loadAs<WordVectors>(workspace, run);
            for (WordId word = 1; word < 9; ++word)
                own[std::to_string(word)] = dot(vectors->unit(0), vectors->unit(word));
            continue;
        }
        for (const auto& [token, probability] :
             askAbout<NextTokens>(workspace, {run}, {"tool1 tool2"}, {{"k", 100}}).tokens)
            own[token] = probability;
    }
    return answers;
}

void writeSystemFixture(const Path& folder) {
    const Scratch scratch;
    const Path corpus = scratch.write("Zoë.txt", topicText(300));
    Workspace workspace(folder / "workspace");
    const Json network{{"dim", 16}, {"steps", 60}, {"lr", 0.02}, {"snapshots", 1}, {"validations", 1}};
    for (const auto& [model, settings] : std::map<std::string, Json>{{"skipgram", {{"dim", 16}, {"epochs", 1}}},
                                                                     {"ngram", Json::object()},
                                                                     {"lstm", network},
                                                                     {"gpt", network}}) {
        RunRequest request{.model = model, .sources = {{"train", corpus.string()}}, .settings = settings};
        if (model == "lstm") request.settings["hidden"] = 16;
        if (settings == network) request.settings["layers"] = 1;
        request.name = model + " de Zoë";
        trainPlannedRun(workspace, planRun(workspace.folder(), request));
    }
    writeBundle(workspace, {.runs = listRuns(workspace), .given = {{"author", "Student 1"}}},
                folder / "runs.lexiscope");
    writeFile(folder / "answers.json", toText(answersOfEveryRun(workspace)));
    remove_all(folder / "workspace/locks");
}

void requireAnswers(Workspace& workspace, const Json& recorded) {
    CHECK_EQUAL(WorkspaceCheck(workspace, WorkspaceCheck::LeftOvers::Keep).problems, Strings());
    const Json answers = answersOfEveryRun(workspace);
    QCOMPARE(answers.size(), 4U);
    double largest = 0;
    for (const auto& [name, numbers] : recorded.items()) {
        QVERIFY(numbers.size() > 5);
        for (const auto& [key, number] : numbers.items())
            largest = std::max(largest, std::abs(answers.at(name).at(key).get<double>() - number.get<double>()));
    }
    qInfo("The largest difference is %.1e.", largest);
    QVERIFY(largest < 1e-4);
}

}  // namespace

class InterchangeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // LEXISCOPE_WRITE_FIXTURE=DIR writes this system's folder.
    void initTestCase() {
        if (const QString folder = qEnvironmentVariable("LEXISCOPE_WRITE_FIXTURE"); !folder.isEmpty())
            writeSystemFixture(folder.toStdString());
    }

    void whatOneSystemWroteAnswersAlikeHere_data() {
        QTest::addColumn<QString>("system");
        for (const char* system : {"linux-x86-64", "linux-arm64", "windows-x64"}) QTest::newRow(system) << system;
    }

    void whatOneSystemWroteAnswersAlikeHere() {
        QFETCH(QString, system);
        const Scratch scratch;
        createFolder(scratch / "systems");
        const Path folder = copyOfFixture("systems/" + system.toStdString(), scratch);
        const Json recorded = Json::parse(contentsOf(folder / "answers.json"));
        Workspace copied(folder / "workspace");
        requireAnswers(copied, recorded);
        Workspace empty(scratch / "Données de Zoë");
        importBundle(empty, folder / "runs.lexiscope");
        requireAnswers(empty, recorded);
    }
};

LEXISCOPE_SUITE(InterchangeTest)

}  // namespace lexiscope::test

#include "interchange_test.moc"
