#include "core/eval/task_scores.h"
#include "core/runs/sources.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {

class QuestionSetsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void choicesReadAlikeInEveryLayout() {
        for (const auto& [name, text] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"a.xml", R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE copa-corpus SYSTEM "copa.dtd">
<copa-corpus><item asks-for="cause" most-plausible-alternative="2"><p>Wet.</p><a1>Sun.</a1><a2>Rain &amp; hail.</a2></item>
<item asks-for="effect" most-plausible-alternative="1"><p>Hot.</p><a1>Dry.</a1><a2>Ice.</a2></item></copa-corpus>
)"},
                 {"a.jsonl",
                  R"({"premise": "Wet.", "choice1": "Sun.", "choice2": "Rain & hail.", "question": "cause", "label": 1}
{"premise": "Hot.", "choice1": "Dry.", "choice2": "Ice.", "question": "effect", "label": 0}
)"},
                 {"a.csv",
                  "Question,Option A,Option B,Option C,Answer\nWet. What was the cause?,Sun.,Rain & hail.,,B\nHot. "
                  "What was the effect?,Dry.,Ice.,,Dry.\n"}}) {
            for (const std::string& variant : savedVariants(text)) {
                const Dataset task = datasetOf(name, variant);
                QVERIFY(task.kind == Dataset::Kind::Choices && task.examples.size() == 2);
                CHECK_EQUAL(task.examples[0].text, "Wet. What was the cause?");
                CHECK_EQUAL(task.examples[0].answers, Strings{"Sun.", "Rain & hail."});
                CHECK_EQUAL(task.labels(), Strings{"2", "1"});
            }
        }
        CHECK_REFUSED(datasetOf("a.csv", "text,choice1,choice2,label\nx,a,b,1\ny,c,d,7\n"), "line ",
                      "none of the 2 choices");
        CHECK_EQUAL(datasetOf("a.csv", "text,p,q,label\nx,a,b,2\n", {{"choice-columns", "p, 3"}}).examples[0].answers,
                    Strings{"a", "b"});
    }

    void anAnswerIsFoundByCharactersAndALostOneIsReported() {
        const Dataset squad = datasetOf("a.json", R"({"data": [{"paragraphs": [{"context": "ééééééé ab ab", "qas": [
            {"question": "Which?", "answers": [{"text": "ab", "answer_start": 11}, {"text": "ab ab", "answer_start": 8}]},
            {"question": "Lost?", "answers": [{"text": "zz", "answer_start": 0}]}, {"question": "None?", "answers": []}]}]}]})");
        const Dataset lines = datasetOf(
            "a.jsonl",
            R"({"context": "ééééééé ab ab", "question": "Which?", "answers": {"text": ["ab", "ab ab"], "answer_start": [11, 8]}})");
        for (const Dataset& task : {squad, lines}) {
            QVERIFY(task.kind == Dataset::Kind::Spans && task.examples.size() == 1 && task.examples[0].start == 18);
            CHECK_EQUAL(task.examples[0].answers, Strings{"ab", "ab ab"});
        }
        CHECK_MENTIONS(join(squad.warnings, " "), "1 question whose answer is not in its passage", "question 2",
                       "without a text or a label");
        CHECK_REFUSED(datasetOf("a.json", R"({"data": [{"paragraphs": [{"qas": [)"), "cut off");
        QVERIFY(datasetOf("a.csv", "question,passage,answer\nIs it?,It is so.,yes\nIs it?,It is far.,no\n").kind ==
                Dataset::Kind::Pairs);
    }

    void answersAreScoredAsSquadScoresThem() {
        QVERIFY(answerOverlap("The Denver Broncos!", {"x", "denver  broncos"}).exact);
        CHECK_NEAR(answerOverlap("a red red fox", {"the red fox den hole"}).f1, 2.0 * 2 / (3 + 4), 1e-9);
    }

    void trecHasCoarseClassesAndScoresAreFoundAmongOtherColumns() {
        const std::string trec = "NUM:dist How far ?\nNUM:date When ?\nLOC:city Where ?\n";
        CHECK_EQUAL(datasetOf("a.label", trec).labels(), Strings{"NUM", "NUM", "LOC"});
        CHECK_EQUAL(datasetOf("a.label", trec, {{"label-column", "label"}}).labels().at(0), "NUM:dist");
        std::string sts;
        for (int i = 0; i < 12; ++i)
            sts += fmt::format("news\tMSR\t2012\t{0:04}\t{1}.500\tA dog {0} runs.\tA cat {0} sits.\n", i, i % 3);
        CHECK_EQUAL(datasetOf("sts.csv", sts).labels().at(1), "1.500");
    }

    void wicTakesItsLabelsFromTheFileBesideIt() {
        const Scratch scratch;
        const Path data =
            scratch.write("dev.data.txt", "bank\tN\t1-1\tA bank .\tThe bank .\ngo\tV\t0-0\tGo on .\tGo home .\n");
        scratch.write("dev.gold.txt", "T\r\nF\r\n");
        const Dataset task = TaskFile(readTaskSource({}, data.string(), "utf-8"), Json::object()).task();
        QVERIFY(task.examples[1].text == "go: Go on ." && task.examples[1].second == "Go home .");
        CHECK_EQUAL(task.labels(), Strings{"T", "F"});
        scratch.write("dev.gold.txt", "T\n");
        CHECK_REFUSED(readTaskSource({}, data.string(), "utf-8"), "2 lines", "1 label");
    }
};

LEXISCOPE_SUITE(QuestionSetsTest)

}  // namespace lexiscope::test

#include "question_sets_test.moc"
