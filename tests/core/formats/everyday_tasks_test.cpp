// Labelled data as people bring it.
#include "core/queries/tasks/bulk_labels.h"
#include "core/queries/tasks/task_summary.h"
#include "core/runs/models.h"
#include "core/runs/sources.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {
namespace {

/// Each example as its labels, a colon and its text.
Strings examplesOf(const Dataset& task) {
    Strings lines;
    for (const Example& example : task.examples) lines.push_back(join(example.labels, " ") + ": " + example.text);
    return lines;
}

std::string workbookOf(const std::string& rows) {
    return zipOf(
        {{"[Content_Types].xml", "<Types/>"},
         {"xl/workbook.xml",
          R"(<workbook xmlns:r="r"><sheets><sheet name="Old" state="hidden" r:id="b"/><sheet name="Labels" r:id="a"/><sheet name="Notes" r:id="b"/></sheets></workbook>)"},
         {"xl/_rels/workbook.xml.rels",
          R"(<Relationships><Relationship Id="a" Target="worksheets/sheet2.xml"/><Relationship Id="b" Target="/xl/worksheets/sheet1.xml"/></Relationships>)"},
         {"xl/sharedStrings.xml",
          R"(<sst><si><t>text</t></si><si><r><t>good, </t></r><r><t>"warm" soup</t></r><rPh><t>no</t></rPh></si></sst>)"},
         {"xl/worksheets/sheet1.xml", "<worksheet><row><c><v>7</v></c></row></worksheet>"},
         {"xl/worksheets/sheet2.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"}});
}

}  // namespace

class EverydayTasksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void taggedWordsComeInManyLayouts_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("contents");
        const QString byRow =
            "Sentence #,Word,POS,Tag\nS 1,New,X,B-LOC\n,York,X,I-LOC\n,City,X,I-LOC\n,slept,X,O\nS "
            "2,Ada,X,B-PER\n,left,X,O\n";
        QTest::newRow("id on the first row") << "a.csv" << byRow;
        QTest::newRow("an empty row in a sentence") << "a.csv" << QString(byRow).replace(",York", ",,,\n,York");
        QTest::newRow("semicolons") << "a.csv" << QString(byRow).replace(',', ';');
        QTest::newRow("tabs") << "a.tsv" << QString(byRow).replace(',', '\t');
        QTest::newRow("id on every row")
            << "a.csv"
            << "sentence_id,words,labels\n0,New,B-LOC\n0,York,I-LOC\n0,City,I-LOC\n0,slept,O\n1,Ada,B-PER\n1,left,O\n";
        QTest::newRow("empty rows") << "a.csv"
                                    << "token,tag\nNew,B-LOC\nYork,I-LOC\nCity,I-LOC\nslept,O\n,\nAda,B-PER\nleft,O\n";
        QTest::newRow("python lists") << "a.csv"
                                      << "id,tokens,ner_tags\n0,\"['New', 'York', 'City', 'slept']\",\"['B-LOC', "
                                         "'I-LOC', 'I-LOC', 'O']\"\n1,\"['Ada', \"\"left\"\"]\",\"['B-PER', 'O']\"\n";
        QTest::newRow("numpy lists") << "a.tsv"
                                     << "tokens\tner_tags\n['New' 'York' 'City' 'slept']\t['B-LOC' 'I-LOC' 'I-LOC' "
                                        "'O']\n['Ada' 'left']\t['B-PER' 'O']\n";
        QTest::newRow("tags between spaces")
            << "a.csv"
            << "text,labels\nNew York City slept,B-LOC I-LOC I-LOC O\nAda left,B-PER O\n";
        QTest::newRow("bmes") << "a.conll"
                              << "New B-LOC\nYork M-LOC\nCity E-LOC\nslept O\n\nAda S-PER\nleft O\n";
        QTest::newRow("small prefixes") << "a.conll"
                                        << "New b_LOC\nYork i_LOC\nCity i_LOC\nslept o\n\nAda b_PER\nleft o\n";
        QTest::newRow("tag first") << "a.conll"
                                   << "B-LOC New\nI-LOC York\nI-LOC City\nO slept\n\nB-PER Ada\nO left\n";
    }

    void taggedWordsComeInManyLayouts() {
        QFETCH(QString, name);
        QFETCH(QString, contents);
        for (const std::string& saved : savedVariants(contents.toStdString())) {
            const Dataset task = datasetOf(name.toStdString(), saved);
            CHECK_EQUAL(task.kindName(), "words");
            CHECK_EQUAL(examplesOf(task), Strings{"B-LOC I-LOC I-LOC O: New York City slept", "B-PER O: Ada left"});
        }
    }

    void labelledTextsComeInManyLayouts_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("contents");
        const QString list =
            "[\n {\"text\": \"good soup\",\n  \"label\": \"a\"},\n {\"text\": \"cold soup\", \"label\": \"b\"}\n]\n";
        QTest::newRow("json list") << "a.json" << list;
        QTest::newRow("list in an object") << "a.json"
                                           << "{\"version\": 1, \"data\":\n" + list + "}\n";
        QTest::newRow("lists of one")
            << "a.jsonl"
            << "{\"text\": \"good soup\", \"labels\": [\"a\"]}\n{\"text\": \"cold soup\", \"labels\": [\"b\"]}\n";
        QTest::newRow("missing") << "a.csv"
                                 << "text,label\ngood soup,a\nsome soup,NA\nmore soup,NaN\nyet more,n/a\ncold soup,b\n";
    }

    void labelledTextsComeInManyLayouts() {
        QFETCH(QString, name);
        QFETCH(QString, contents);
        for (const std::string& saved : savedVariants(contents.toStdString()))
            CHECK_EQUAL(examplesOf(datasetOf(name.toStdString(), saved)), Strings{"a: good soup", "b: cold soup"});
    }

    void fastTextLabelsStandAnywhereButOnlyOnce() {
        CHECK_EQUAL(examplesOf(datasetOf("a.txt", "good soup __label__a\n__label__b cold soup\n")),
                    Strings{"__label__a: good soup", "__label__b: cold soup"});
        for (const char* format : {"auto", "lines"})
            CHECK_REFUSED(datasetOf("a.txt", "__label__a one\n__label__a __label__b two\nthree __label__c\n",
                                    {{"format", format}}),
                          "1 of the 3 lines have several labels");
        CHECK_REFUSED(datasetOf("a.csv", "text,labels\none,\"['a', 'b']\"\ntwo,['b']\n"), "several labels");
    }

    void anAccentIsTheSameHoweverItIsEncoded() {
        CHECK_EQUAL(examplesOf(datasetOf("a.csv", "text,label\none soup,caf\u00e9\ntwo soups,cafe\u0301\n")),
                    Strings{"caf\u00e9: one soup", "caf\u00e9: two soups"});
    }

    void minusOneIsAClassOnlyWhereItCanBe() {
        const auto labelsOf = [](const Strings& labels, const Json& given = Json::object()) {
            std::string text = "text,label\n";
            for (const std::string& label : labels) text += fmt::format("some words,{}\n", label);
            return join(examplesOf(datasetOf("a.csv", text, given)), "").size() / std::string("0: some words").size();
        };
        QCOMPARE(labelsOf({"0", "1", "2", "-1"}), 3U);
        QCOMPARE(labelsOf({"0", "1", "2", "-1"}, {{"missing-labels", "none"}}), 4U);
        QCOMPARE(labelsOf({"-1", "1"}), 2U);
        QCOMPARE(labelsOf({"-1", "0", "1"}), 3U);
        QCOMPARE(labelsOf({"-2", "-1", "0", "1", "2"}), 5U);
    }

    void textThatSpillsIntoSpareColumnsIsJoinedUp() {
        std::string text = "c1,c2,,\n";
        for (int i = 0; i < 8; ++i) text += fmt::format("{},the soup number {},,\n", i % 2 == 0 ? "good" : "bad", i);
        for (const Json& given : {Json::object(), Json{{"header", "yes"}}, Json{{"label-column", "1"}}}) {
            const Dataset task = datasetOf("a.csv", text + "good,hot, thick, salty\n", given);
            QCOMPARE(task.examples.size(), 9U);
            CHECK_EQUAL(task.examples.back().text, "hot, thick, salty");
            CHECK_MENTIONS(task.warnings.at(0), "line 10");
        }
    }

    void aFolderForEachClassSurvivesBeingStored() {
        Lab lab;
        lab.scratch.write("reviews/README", "About these.\n");
        lab.scratch.write("reviews/bad/1.txt", "The soup, was cold.\n\f\nIt was late.");
        lab.scratch.write("reviews/bad/2.txt", "");
        lab.scratch.write("reviews/good/3.txt", "The soup was hot.<br /><br />It was cheap.\n");
        const Corpus read = readTaskSource({}, (lab.scratch / "reviews").string(), "utf-8");
        for (const Corpus& corpus : {read, loadCorpus(lab.workspace, storeCorpus(lab.workspace, read))})
            CHECK_EQUAL(examplesOf(TaskFile(corpus, Json::object()).task()),
                        Strings{"bad: The soup, was cold. It was late.", "good: The soup was hot. It was cheap."});
        lab.scratch.write("reviews/test/good/4.txt", "Fine.\n");
        CHECK_REFUSED(TaskFile(readTaskSource({}, (lab.scratch / "reviews").string(), "utf-8"), Json::object()),
                      "folders within folders");
    }

    void aWorkbookGivesItsFirstSheet() {
        const Dataset task = datasetOf(
            "labels.xlsx",
            workbookOf(
                R"(<row r="1"><c r="A1" t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>label</t></is></c></row>)"
                R"(<row r="2"><c r="A2" t="s"><v>1</v></c><c r="C2"><v>0.10000000000000001</v></c></row>)"
                R"(<row r="5"><c r="A5" t="str"><f>A2</f><v>cold soup</v></c><c r="C5" t="b"><v>1</v></c></row>)"));
        CHECK_EQUAL(examplesOf(task), Strings{"0.1: good, \"warm\" soup", "TRUE: cold soup"});
        CHECK_EQUAL(task.examples[1].place, "labels.xlsx, line 5");
        CHECK_MENTIONS(task.warnings.at(0), "“Labels”", "left out “Notes”");
        CHECK_REFUSED(datasetOf("labels.xlsx", workbookOf("<row><c t=\"s\"><v>9</v></c></row>")), "Save it as CSV");
        CHECK_REFUSED(datasetOf("labels.xlsx", workbookOf("<row>")), "damaged");
    }

    void numberedLabelsAreNeverMatchedByAGuessedOrder() {
        const std::string numbered = R"({"tokens": ["Ada", "left", "Oslo"], "ner_tags": [1, 0, 2]})";
        LabelSet model{.kind = Dataset::Kind::Tokens, .imported = true};
        for (const char* name : {"O", "B-LOC", "B-PER"}) model.names.add(name);
        Dataset task = datasetOf("a.jsonl", numbered);
        CHECK_REFUSED(model.rename(task), "O, B-LOC, B-PER", "--label-names");
        CHECK_EQUAL(datasetOf("a.jsonl", numbered, {{"label-names", "O, B-PER, B-LOC"}}).examples[0].labels,
                    Strings{"B-PER", "O", "B-LOC"});
        CHECK_REFUSED(datasetOf("a.jsonl", numbered, {{"label-names", "O,B-PER"}}), "the label “2” has no name");
    }

    void wholeNumbersMatchHoweverTheyAreWritten() {
        for (const Strings& names : {Strings{"NEGATIVE", "POSITIVE"}, {"0", "1"}, {"0.0", "1.0"}}) {
            LabelSet model{.imported = names[0] == "NEGATIVE"};
            for (const std::string& name : names) model.names.add(name);
            Dataset task = datasetOf("a.csv", "text,label\ngood soup,1.0\ncold soup,0\nwarm soup,1\n");
            model.rename(task);
            CHECK_EQUAL(task.labels(), Strings{names[1], names[0], names[1]});
        }
    }

    void idsAreNotTakenForClasses() {
        std::string text = "text\tlabel\n";
        for (int i = 0; i < 120; ++i) text += fmt::format("fruit1 fruit{}\trow-{}\n", i % 10, i);
        CHECK_MENTIONS(datasetOf("a.tsv", text).warnings.at(0), "120 different labels", "ids");
        TuningLab lab;
        CHECK_REFUSED(planRun(lab.workspace.folder(), lab.on("bert", text)), "ids", "--label-column");
    }

    void aFileToLabelIsReadAsTaskReadsIt() {
        TuningLab lab;
        const Run run = lab.train(lab.on("bert", labelledTopics(120), {{"steps", 2}}));
        const auto model = loadAs<Labeller>(lab.workspace, run);
        const auto labelled = [&](const std::string& name, const std::string& text) {
            return BulkLabels(run, *model, readCorpus(lab.scratch.write(name, text)), Json::object(), {});
        };
        for (const char* text : {"1 tool1 tool2\n0 fruit1\n", "NUM:dist tool1 tool2\nHUM:ind fruit1\n",
                                 "tool tool1 tool2\nfruit fruit1\n", "tool1 tool2\nfruit1\n"})
            CHECK_EQUAL(labelled("texts.label", text).table.toJson()[0]["text"], "tool1 tool2");
        CHECK_EQUAL(labelled("prose.txt", "The tool1, then tool2\nThe fruit1\n").table.toJson()[0]["text"],
                    "The tool1, then tool2");
        const BulkLabels table = labelled("texts.csv", "text,label\n@ann tool1,-1\n");
        CHECK_MENTIONS(table.table.toCsv(), "\n'@ann tool1,-1,");
        CHECK_MENTIONS(table.warnings.at(0), "1 cell");
    }
};

LEXISCOPE_SUITE(EverydayTasksTest)

}  // namespace lexiscope::test

#include "everyday_tasks_test.moc"
