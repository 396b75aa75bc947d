#include <set>

#include "core/lessons/shelf.h"
#include "core/lessons/texts.h"
#include "core/store/corpora.h"
#include "tests/support/lessons.h"
#include "tests/support/program.h"

namespace lexiscope::test {
namespace {

Json smallLessonWith(const std::string& pointer, const Json& value) {
    Json content = smallLesson();
    content[Json::json_pointer(pointer)] = value;
    return content;
}

Finding firstFinding(Lab& lab, const Json& content) {
    ModelCache cache(lab.workspace.folder());
    const Preparation preparation = prepared(lab.workspace, Lesson::from(content));
    return {cache, preparation, preparation.lesson().steps.at(0).claim.value_or(Claim())};
}

}  // namespace

class LessonsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyBuiltinLessonIsWholeAndCitesItsPapers() {
        QCOMPARE(builtinLessons().size(), 17U);
        std::map<std::string, Json> recipes;
        for (const Lesson& lesson : builtinLessons()) {
            QVERIFY2(!lesson.summary.empty() && !lesson.papers.empty() && lesson.steps.size() >= 5,
                     lesson.name.c_str());
            for (const LessonStep& step : lesson.steps)
                QVERIFY2(!step.text.empty() && !step.equation.empty() && !step.question.empty() && !step.cards.empty(),
                         step.title.c_str());
            for (const LessonRun& run : lesson.runs) {
                // Lessons share a workspace, where one name must not stand for two things.
                const Json recipe{run.model, run.corpus, run.preset, run.settings, run.bases};
                CHECK_EQUAL(recipes.try_emplace(run.name, recipe).first->second, recipe);
                QVERIFY2(run.seconds > 0, run.name.c_str());
            }
        }
    }

    void verdictsFollowTheRangesOfSeeds() {
        using enum Claim::Expect;
        const Spread low = Spread::of({1, 2, 3});
        const Spread middle = Spread::of({2.5, 4, 5});
        const Spread high = Spread::of({6, 7, 8});
        QCOMPARE(judge(Rising, {low, high}), Verdict::Holds);
        QCOMPARE(judge(Falling, {low, high}), Verdict::DoesNotHold);
        QCOMPARE(judge(Rising, {low, middle, high}), Verdict::WithinNoise);
        QCOMPARE(judge(Falling, {low, middle}), Verdict::WithinNoise);
        QCOMPARE(judge(Rising, {low, middle, high, low}), Verdict::DoesNotHold);
        QCOMPARE(judge(Rising, {low, low}), Verdict::DoesNotHold);
        QCOMPARE(judge(Equal, {low, low}), Verdict::Holds);
        QCOMPARE(judge(Equal, {low, high}), Verdict::DoesNotHold);
        QCOMPARE(judge(Falling, {Spread::of({INFINITY}), high}), Verdict::Holds);
        QCOMPARE(judge(Equal, {Spread::of({INFINITY}), high}), Verdict::DoesNotHold);
        QCOMPARE(judge(Rising, {Spread::of({NAN}), high}), Verdict::NotMeasured);
    }

    void aVerdictFlipsWhenItsRunsAreSwapped() {
        Lab lab;
        const Finding stated = firstFinding(lab, smallLesson());
        QCOMPARE(stated.verdict, Verdict::Holds);
        const Output score =
            Program("lexiscope-cli", lab.workspace.folder(), {"score", "long", "the rain is cold", "--json"}).wait();
        // As on the Predict page, the text is left open.
        const Json tokens = score.json().at("tokens");
        const double open = score.json().at("log10").get<double>() - tokens.back().at("log10").get<double>();
        CHECK_NEAR(stated.figures.at(1).mean, std::pow(10, -open / 4), 1e-9);

        // The claim is word for word the same; only what stands behind the two names has changed places.
        Json swapped = smallLesson();
        std::swap(swapped["runs"][0]["settings"], swapped["runs"][1]["settings"]);
        const Finding flipped = firstFinding(lab, swapped);
        QCOMPARE(flipped.verdict, Verdict::DoesNotHold);
        QCOMPARE(flipped.figures.at(0).mean, stated.figures.at(1).mean);
        QCOMPARE(listRuns(lab.workspace).size(), 2U);

        // A cause is given only for a claim that fails.
        swapped["steps"][0]["claim"]["cause"] = "The text is too short.";
        CHECK_MENTIONS(firstFinding(lab, swapped).basis, "The text is too short.");
        CHECK_EQUAL(firstFinding(lab, smallLessonWith("/steps/0/claim/cause", "The text is too short.")).basis,
                    stated.basis);
    }

    void seedsAreTrainedOnceAndReported() {
        Lab lab;
        Json content = smallLessonWith("/steps/0/claim", Json::parse(R"({"says": "s", "figure": "f", "expect": "rising",
            "measure": "cosine", "options": {"pairs": "rain snow"}, "of": ["short", "long"]})"));
        for (int epochs = 1; Json & run : content["runs"])
            run.update({{"model", "cbow"}, {"settings", {{"dim", 8}, {"epochs", epochs++}}}, {"seeds", 3}});
        const Finding finding = firstFinding(lab, content);
        QVERIFY(finding.figures.at(0).range() > 0);
        CHECK_MENTIONS(finding.measured() + finding.basis, " ± ", "3 seeds");
        CHECK_EQUAL(firstFinding(lab, content).json(), finding.json());
        std::set<std::string> recipes;
        for (const Run& run : listRuns(lab.workspace)) QVERIFY(recipes.insert(toText(run.settings)).second);
        QCOMPARE(recipes.size(), 6U);
    }

    void preparingReusesAnEqualRunAndMendsADeletedOne() {
        Lab lab;
        const Run mine = lab.train({"ngram", "mine", {{"train", "builtin:weather"}}, "", {{"order", 2}}});
        const Lesson lesson = Lesson::from(smallLesson());
        QVERIFY(!Preparation(lab.workspace, lesson).isReady());
        CHECK_EQUAL(prepared(lab.workspace, lesson).seedsOf("long").at(0).id, mine.id);
        QVERIFY(Preparation(lab.workspace, lesson).isReady());
        deleteRun(lab.workspace, mine.id);
        QCOMPARE(Preparation(lab.workspace, lesson).finished(), 1U);
        QVERIFY(prepared(lab.workspace, lesson).isReady());
    }

    void aLessonRunsOnTheUsersOwnCorpus() {
        Lab lab;
        const Preparation own =
            prepared(lab.workspace, onOwnCorpus(lab.workspace, Lesson::from(smallLesson()), lab.corpus.string()));
        const Run run = own.seedsOf("long").at(0);
        CHECK_EQUAL(findCorpus(lab.workspace, run.corpora.at("train")).name, "topics.txt");
        CHECK_MENTIONS(stepCaption(lab.workspace, own, own.lesson().steps.at(0)).at(1), "topics.txt", "order");
        QVERIFY(!Preparation(lab.workspace, Lesson::from(smallLesson())).isReady());
    }

    void aSlipIsRefusedWithItsPlaceAndChangesNothing() {
        Lab lab;
        const std::vector<std::tuple<std::string, Json, Strings>> slips{
            {"/stepz", Json::array(), {"stepz", "The keys are"}},
            {"/steps/1/titel", "x", {"Step 2", "titel"}},
            {"/steps/0/claim/expect", "up", {"Step 1's claim", "rising"}},
            {"/steps/0/claim/measure", "luck", {"luck", "perplexity"}},
            {"/steps/0/claim/options/txt", "x", {"txt"}},
            {"/steps/0/view/runs/0", "absent", {"absent"}},
            {"/steps/0/view/page", "lessons", {"page"}},
            {"/runs/1/settings/ordr", 2, {"Run 2", "ordr"}},
            {"/runs/1/seeds", 1.5, {"whole number"}},
            {"/runs/1/name", "short", {"another run"}},
            {"/runs/0/corpus", lab.corpus, {"Run 1", "built-in"}},
            {"/version", 2, {"newer"}}};
        const std::string before = contentsOf(lab.workspace.folder() / "workspace.sqlite");
        for (const auto& [pointer, value, parts] : slips) {
            const Json content = smallLessonWith(pointer, value);
            QCOMPARE(whatIsMissing(refusalOf([&] { addLesson(lab.workspace, content); }), parts), QString());
        }
        const Path file = lab.scratch.write("wrong.json", toText(smallLessonWith("/steps/1/titel", "x")));
        for (const char* action : {"run", "add"}) {
            const Output output =
                Program("lexiscope-cli", lab.workspace.folder(), {"lesson", action, file.string()}).wait();
            QCOMPARE(output.status, 1);
            CHECK_MENTIONS(output.err, "wrong.json", "Step 2", "titel");
        }
        QVERIFY(contentsOf(lab.workspace.folder() / "workspace.sqlite") == before);
        CHECK_REFUSED(Lesson::read(lab.scratch.write("a", R"({"title": "a", "title": "b"})")), "given twice");
        CHECK_REFUSED(Lesson::read(lab.scratch.write("a", std::string(100000, '['))), "nests");
        CHECK_REFUSED(Lesson::read(lab.scratch.write("a", "{\n\"title\": \"a\",\n}")), "line 3");
    }

    void aLessonFileReadsTheSameHoweverItWasSaved() {
        const Scratch scratch;
        for (const std::string& variant : savedVariants(toText(smallLesson(), 2) + '\n'))
            CHECK_EQUAL(Lesson::read(scratch.write("lesson.json", variant)).content, smallLesson());
    }

    void slicesComeFromAllOverAText() {
        std::string text = "header\n";
        for (int line = 0; line < 10000; ++line) text += fmt::format("line {} of five words\n", line);
        const std::string slice(evenSlice(text, 5000));
        CHECK_NEAR(static_cast<double>(splitFields(qString(slice).simplified().toStdString()).size()), 5000, 200);
        QVERIFY(slice.starts_with("header\nline 0 ") && slice.ends_with("words\n"));
        CHECK_MENTIONS(slice.substr(slice.size() - 100), "line 9");
        QVERIFY(std::string_view(evenSlice(text, 1000000)) == text);
    }

    void theCommandLineMakesEditsAndRunsALesson() {
        Lab lab;
        const auto lesson = [&](Strings arguments) {
            arguments.insert(arguments.begin(), {"--json", "lesson"});
            return Program("lexiscope-cli", lab.workspace.folder(), arguments).wait().json();
        };
        CHECK_EQUAL(lesson({"list"}).at(0).at("name"), "counting");
        const Json result = lesson({"run", lab.scratch.write("a.json", toText(smallLesson())).string(), "--out",
                                    (lab.scratch / "out").string()});
        CHECK_EQUAL(result.at("findings").at(0).at("verdict"), "holds");
        QVERIFY(contentsOf(result.at("pdf").get<std::string>()).starts_with("%PDF"));
        const std::string html = contentsOf(result.at("html").get<std::string>());
        CHECK_MENTIONS(html, "<svg", "&lt;script&gt;notes", "Small &lt;b&gt;&amp;", "Holds", "order 2");
        QVERIFY(html.find("<script") == std::string::npos && html.find("<image") == std::string::npos);

        saveView(lab.workspace, "first", {"predict", {"long"}, "the"});
        saveView(lab.workspace, "second", {"compare", {"long", "short"}});
        lesson({"new", "Mine", "first"});
        lesson({"edit", "Mine", "--view", "second", "--text", "A note.", "--move-to", "1"});
        const Json steps = lesson({"show", "Mine"}).at("content").at("steps");
        QVERIFY(steps.size() == 2 && steps[0]["text"] == "A note." && steps[1]["title"] == "first");
        lesson({"delete", "Mine", "--yes"});
        QCOMPARE(lesson({"list"}).size(), 17U);
    }
};

LEXISCOPE_SUITE(LessonsTest)

}  // namespace lexiscope::test

#include "lessons_test.moc"
