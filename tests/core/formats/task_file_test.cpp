#include "core/eval/task_scores.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {
namespace {

/// Each example as "text|second|labels".
Strings examplesIn(const std::string& name, const std::string& text, const Json& given = Json::object()) {
    Strings lines;
    for (const Example& example : datasetOf(name, text, given).examples)
        lines.push_back(fmt::format("{}|{}|{}", example.text, example.second, join(example.labels, " ")));
    return lines;
}

}  // namespace

class TaskFileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyFormatGivesTheSameExamplesHoweverItIsSaved() {
        const Strings expected{"cheap, \"but\" good||pos", "NA||neg", "très bien||pos"};
        for (const auto& [name, text] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"a.csv", "text,label\n\"cheap, \"\"but\"\" good\",pos\nNA,neg\ntrès bien,pos\n"},
                 {"a.csv", "Label;Text;;\npos;\"cheap, \"\"but\"\" good\";;\n;;;\nneg;NA;;\n pos ; très bien;;\n"},
                 {"a.csv", "My reviews,\n,\ntext,label\n\"cheap, \"\"but\"\" good\",pos\nNA,neg\ntrès bien,pos\n"},
                 {"a.csv", "sep=;\ntext;label\n\"cheap, \"\"but\"\" good\";pos\nNA;neg\ntrès bien;pos\n"},
                 {"a.txt", ",sentence,class\n0,\"cheap, \"\"but\"\" good\",pos\n1,NA,neg\n2,très bien,pos\n"},
                 {"a.csv", "cheap, \"but\" good\tpos\nNA\tneg\ntrès bien\tpos\n"},
                 {"a.tsv", "pos\t\"cheap, \"\"but\"\" good\"\n\nneg\tNA\npos\ttrès bien\n"},
                 {"a.txt", "pos cheap, \"but\" good\nneg NA\npos très bien\n"},
                 {"a",
                  "{\"id\": 1, \"text\": \"cheap, \\\"but\\\" good\", \"label\": \"pos\"}\n{\"label\": \"neg\", "
                  "\"text\": \"NA\"}\n\n"
                  "{\"text\": \"très bien\", \"label\": \"pos\"}\n"}}) {
            for (const std::string& variant : savedVariants(text)) CHECK_EQUAL(examplesIn(name, variant), expected);
        }
    }

    void quotesAreTextUnlessTheyEncloseAField() {
        CHECK_EQUAL(examplesIn("a.tsv", "text\tlabel\n\" no more\tneg\na 9\" tin\tpos\n\"so\" it \"is\"\tpos\n"),
                    Strings{"\" no more||neg", "a 9\" tin||pos", "\"so\" it \"is\"||pos"});
        const Dataset broken = datasetOf("a.csv", "text,label\r\n\"two\r\nlines\",a\r\nlast,b\r\n");
        CHECK_EQUAL(Strings({broken.examples[0].text, broken.examples[1].place}),
                    Strings{"two\nlines", "a.csv, line 4"});
        CHECK_REFUSED(datasetOf("a.csv", "text,label\nfine,a\n\"open,b\nmore,a\n"), "a.csv, line 3", "quote");
    }

    void wordFormatsAgreeAndSchemesBecomeIob2() {
        const Strings expected{"# Ann Lee Bo #go||O B-PER I-PER B-PER O", "Rome||B-LOC"};
        for (const char* text : {"-DOCSTART- -X- O\n# X O\nAnn N I-PER\nLee N I-PER\nBo N B-PER\n#go V O\n-DOCSTART- "
                                 "-X- O\nRome N I-LOC\n",
                                 "# id = 7\n#\tO\nAnn\tB-PER\nLee\tI-PER\nBo\tB-PER\n#go\tO\n\t\n\nRome\tB-LOC\n",
                                 "1 # O\n2 Ann B-PER\n3 Lee E-PER\n4 Bo S-PER\n5 #go O\n\n1  Rome  U-LOC\n",
                                 "{\"tokens\": [\"#\", \"Ann\", \"Lee\", \"Bo\", \"#go\"], \"tags\": [\"O\", "
                                 "\"B-PER\", \"I-PER\", \"B-PER\", \"O\"]}\n"
                                 "{\"tokens\": [\"Rome\"], \"tags\": [\"B-LOC\"]}\n"}) {
            for (const std::string& variant : savedVariants(text)) CHECK_EQUAL(examplesIn("a.txt", variant), expected);
        }
    }

    void treebanksAndSemCorKeepOnlyTheirWords() {
        const auto row = [](const char* id, const char* form, const char* tag) {
            return fmt::format("{}\t{}\t_\t{}\tx{}\t_\t0\t_\t_\t_\n", id, form, tag, tag);
        };
        const std::string treebank = "# text = I'm #\n" + row("1-2", "I'm", "_") + row("1", "I", "PRON") +
                                     row("2", "'m", "AUX") + row("2.1", "be", "AUX") + row("3", "#", "SYM") +
                                     "\n# text = 1 000\n" + row("1", "1 000", "NUM");
        CHECK_EQUAL(examplesIn("a", treebank), Strings{"I 'm #||PRON AUX SYM", "1 000||NUM"});
        CHECK_EQUAL(examplesIn("a", treebank, {{"label-column", "xpos"}})[1], "1 000||xNUM");
        const std::string xml =
            "<contextfile><s snum=\"1\">\n<wf pos=\"DT\">The</wf>\n<wf pos=\"NN\" lemma=\"hot_dog\" "
            "lexsn=\"1:13:01::\">hot_dog</wf>\n"
            "<punc>&amp;</punc></s>\n<s><wf pos=\"VB\" lexsn=\"2:43:00::;2:29:00::\">snows</wf></s></contextfile>\n";
        CHECK_EQUAL(examplesIn("a.xml", xml), Strings{"The hot dog &|| noun.food ", "snows||verb.weather"});
        CHECK_EQUAL(examplesIn("a.xml", xml, {{"label-column", "pos"}})[1], "snows||VB");
        CHECK_REFUSED(datasetOf("a.xml", xml.substr(0, 160)), "a.xml, line", "XML");
    }

    void columnsAreChosenOrAskedFor() {
        std::string numbered;
        for (int i = 0; i < 30; ++i) numbered += fmt::format("cats N s{0}\nnap V s{0}\n\n", i);
        CHECK_EQUAL(examplesIn("a.conll", numbered)[1], "cats nap||N V");
        const std::string pairs =
            "7\tx\tone two\tthree four\n8\ty\tfive six\tseven eight\n9\tx\ta b\tc d\n10\tx\te f\tg h\n";
        CHECK_EQUAL(examplesIn("a.tsv", pairs)[1], "five six|seven eight|y");
        CHECK_EQUAL(
            examplesIn("a.tsv", pairs, {{"text-column", "4"}, {"second-column", "0"}, {"label-column", "1"}})[0],
            "three four||7");
        CHECK_REFUSED(datasetOf("a.csv", "text,mood,topic\na b,up,art\nc d,up,art\ne f,down,law\ng h,down,law\n"),
                      "a.csv", "mood, topic", "--label-column");
        CHECK_REFUSED(datasetOf("a.csv", "text,label\na,b\n", {{"label-column", "mood"}}), "no column “mood”",
                      "text, label");
        CHECK_EQUAL(
            examplesIn("a.csv", "Kommentar,Urteil\nsehr gut,ja\nganz gut,ja\nnie mehr,nein\nso nicht,nein\n").size(),
            4);
        CHECK_EQUAL(examplesIn("a.tsv", "de\ten\nja\tyes\n\nnein\tno\n", {{"translations", true}}),
                    Strings{"ja|yes|", "nein|no|"});
    }

    void raggedRowsAndGapsNameTheirLine() {
        CHECK_REFUSED(datasetOf("a.csv", "text,label\nfine,pos\nyes, and no,neg\n"), "a.csv, line 3", "3 fields",
                      "quotes");
        CHECK_REFUSED(datasetOf("a.tsv", "so fine\tpos\nno label\nso bad\tneg\n"), "a.tsv, line 2", "1 field ");
        CHECK_REFUSED(datasetOf("a.conll", "a N O\nb O\n\nc N O\n"), "a.conll, line 2", "2 fields");
        CHECK_REFUSED(datasetOf("a.conllu", "1\ta\t_\tX\n"), "a.conllu, line 1", "10");
        CHECK_REFUSED(datasetOf("a.jsonl", "{\"tokens\": [\"a\"], \"tags\": []}\n"), "line 1", "“tags” has 0");
        CHECK_REFUSED(datasetOf("a.jsonl", "{\"text\": \"a\", \"label\": 1}\n{\"text\": \n"), "line 2", "JSON object");
        CHECK_REFUSED(datasetOf("a.txt", "Once upon a time\nthere was\na very small\nplain old text file\nof words\n"),
                      "does not look like labelled data");
        const Dataset gaps = datasetOf("a.csv", "text,label\none,a\ntwo,\nthree,A\n");
        CHECK_MENTIONS(join(gaps.warnings, " "), "1 example without", "line 3",
                       "line 4: “A” differs from “a” only in case");
    }

    void entitiesAreCountedAsConllevalCountsThem() {
        const Dataset task = datasetOf("a.conll", "a B-PER\nb I-PER\nc O\nd B-LOC\n\ne B-LOC\nf B-LOC\ng I-LOC\n");
        const LabelSet labels = LabelSet::of(task);
        Labelling guessed;
        // Right: a b, although it opens with I-; and e, which no sentence before can join. Wrong: c d, f, and g as a
        // person.
        for (const char* tag : {"I-PER", "I-PER", "B-LOC", "I-LOC", "I-LOC", "B-LOC", "I-PER"})
            guessed.chosen.push_back(labels.names.find(tag).value_or(0));
        const TaskScore score = scoreLabelling(task, labels, guessed);
        CHECK_EQUAL(score.figures, Json{{"accuracy", 2.0 / 7}, {"f1", 4.0 / 9}, {"precision", 0.4}, {"recall", 0.5}});
    }
};

LEXISCOPE_SUITE(TaskFileTest)

}  // namespace lexiscope::test

#include "task_file_test.moc"
