// Texts as people bring them: tables, web pages, subtitles, e-books and typeset prose.

#include <set>

#include "core/formats/evaluation_sets.h"
#include "core/runs/sources.h"
#include "core/text/overlap.h"
#include "core/text/piece_tokenizer.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// The sentences of a text, each as its tokens between spaces.
Strings sentencesIn(std::string_view text, const Json& given = Json::object()) {
    const TokenizedText read = tokenize(text, TextSettings::from(given));
    Strings sentences;
    for (size_t place = 0; const size_t end : read.sentenceEnds) {
        Strings words;
        while (place < end) words.emplace_back(read.types.words[read.tokens[place++]]);
        sentences.push_back(join(words, " "));
    }
    return sentences;
}

}  // namespace

class EverydayTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyTheWordsOfAFileAreRead_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("contents");
        QTest::addColumn<QString>("warning");
        QTest::newRow("licence") << "book.txt"
                                 << "Free to copy.\n\n*** START OF THE PROJECT GUTENBERG EBOOK\nRAIN ***\n\nRain fell, "
                                    "at the café.\n\nNobody came.\n\n"
                                    "*** End of this Project Gutenberg eBook RAIN ***\nPlease donate.\n"
                                 << "Gutenberg";
        QTest::newRow("csv") << "reviews.csv"
                             << "id,text,stars\nr1,\"Rain fell, at the café.\",5\nr2,Nobody came.,1\n"
                             << "“text”";
        QTest::newRow("semicolons") << "REVIEWS.CSV"
                                    << "ID;TEXT;STARS\nr1;Rain fell, at the café.;5\nr2;Nobody came.;1\n"
                                    << "“TEXT”";
        QTest::newRow("tabs") << "reviews.txt"
                              << "id\ttext\nr1\tRain fell, at the café.\nr2\tNobody came.\n"
                              << "“text”";
        QTest::newRow("no header") << "reviews.tsv"
                                   << "1\tRain fell, at the café.\n2\tNobody came.\n"
                                   << "“2”";
        QTest::newRow("json lines")
            << "articles"
            << "{\"url\": \"https://example.org/a\", \"text\": \"Rain fell, at the caf\\u00e9.\\nNobody came.\"}\n"
            << "“text”";
        QTest::newRow("json list")
            << "articles.json"
            << "[\n {\"id\": 1, \"text\": \"Rain fell, at the café.\"},\n {\"id\": 2, \"text\": \"Nobody came.\"}\n]\n"
            << "“text”";
        QTest::newRow("treebank") << "tags.conll"
                                  << "Rain O\nfell O\nat O\nthe O\ncafé B-LOC\n\nNobody O\ncame O\n"
                                  << "“1”";
        QTest::newRow("subrip") << "film.srt"
                                << "1\n00:00:01,000 --> 00:00:03,200\nRain fell,\nat the café.\n\n2\n00:00:04,000 --> "
                                   "00:00:05,000\n<i>Nobody came.</i>\n"
                                << "times";
        QTest::newRow("webvtt") << "film.vtt"
                                << "WEBVTT\n\nNOTE not spoken\n\n00:01.000 --> 00:03.200 align:start\n<v Ann>Rain "
                                   "fell, at the café.\n\n00:04.000 --> 00:05.000\nNobody came.\n"
                                << "times";
        QTest::newRow("breaks") << "review.txt"
                                << "Rain fell, at the caf&eacute;.<br /><BR>&quot;Nobody came.&#34;\n"
                                << "HTML";
        QTest::newRow("web page") << "page.txt"
                                  << "<!DOCTYPE html>\n<html><head><title>Not this</title><style>p "
                                     "{}</style></head><body><p>Rain <b>fell</b>,\nat the "
                                     "caf&eacute;.<script>nor(this)</script><p>Nobody came.</body></html>\n"
                                  << "web page";
    }

    void onlyTheWordsOfAFileAreRead() {
        QFETCH(QString, name);
        QFETCH(QString, contents);
        QFETCH(QString, warning);
        const Scratch scratch;
        for (const std::string& saved : savedVariants(contents.toStdString())) {
            const Path path = scratch.write(name.toStdString(), saved);
            const Corpus corpus = readSource({}, path.string());
            CHECK_EQUAL(sentencesIn(corpus.text), Strings{"rain fell at the café", "nobody came"});
            CHECK_MENTIONS(join(corpus.warnings, " "), warning.toStdString());
            CHECK_EQUAL(readSource({}, path.string(), {"utf-8", {{"as-written", true}}}).text, readCorpus(path).text);
        }
    }

    void ordinaryTextIsLeftAlone() {
        const Scratch scratch;
        for (const char* text : {"Text, words, and more words.\nIf a < b and <unk> then b > a.\n",
                                 "*** Part one ***\nIt began.\n", "{braces} open this.\n"}) {
            const Corpus corpus = readSource({}, scratch.write("plain.txt", text).string());
            CHECK_EQUAL(corpus.text, text);
            CHECK_EQUAL(corpus.warnings, Strings{});
        }
    }

    void anUnclearColumnIsAskedFor() {
        const Scratch scratch;
        const Path path =
            scratch.write("two.csv", "n,early,late\n1,the sun rose,the sun set\n2,birds woke up,owls woke up\n");
        CHECK_REFUSED(readSource({}, path.string()), "--text-column", "early, late");
        CHECK_EQUAL(sentencesIn(readSource({}, path.string(), {"utf-8", {{"text-column", "late"}}}).text),
                    Strings{"the sun set", "owls woke up"});
    }

    void filesThatAreNoTextAreNamedOrPassedOver() {
        using namespace std::string_literals;
        const Scratch scratch;
        CHECK_REFUSED(readCorpus(scratch.write("paper.txt", "%PDF-1.4\n%\xE2\xE3\xCF\xD3\n")), "is a PDF");
        CHECK_REFUSED(readCorpus(scratch.write("old.xls", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0\0"s)), "workbook", "CSV");
        CHECK_REFUSED(readCorpus(scratch.write("essay.docx", zipOf({{"word/document.xml", "<w/>"}}))),
                      "office document");
        scratch.write("essays/Thumbs.db", "\xD0\xCF\x11\xE0\0"s);
        scratch.write("essays/Desktop.ini", "[.ShellClassInfo]\n");
        scratch.write("essays/figure.png", "\x89PNG\r\n\x1A\n\0\0"s);
        scratch.write("essays/one.txt", "The first essay.\n");
        const Corpus corpus = readSource({}, (scratch / "essays").string());
        CHECK_EQUAL(corpus.text, "The first essay.\n");
        CHECK_MENTIONS(corpus.warnings.at(0), "Thumbs.db", "Desktop.ini", "figure.png");
    }

    void aTextIsScoredWithoutTheLineEndsThatReadingAdds() {
        Lab lab;
        const Corpus unended = readCorpus(lab.scratch.write("a/1.txt", "One.\r\nTwo."));
        CHECK_EQUAL(loadCorpus(lab.workspace, storeCorpus(lab.workspace, unended)).asWritten(), "One.\nTwo.");
        lab.scratch.write("a/2.txt", "Three.\n");
        CHECK_EQUAL(readCorpus(lab.scratch / "a").asWritten(), "One.\nTwo.\nThree.\n");
    }

    void typographyIsUndone_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("sentences");
        QTest::newRow("titles")
            << "Mr. Alder met Dr. J. R. Cedar. They live on Elm St. The house is old. So am I. Ann is not."
            << "mr alder met dr j r cedar|they live on elm st|the house is old|so am i|ann is not";
        QTest::newRow("no-break spaces") << "Mr.\u00a0Alder met\u00a0Dr.\u00a0Cedar."
                                         << "mr alder met dr cedar";
        QTest::newRow("italics") << "I did _not_ see _the snake_case_ word."
                                 << "i did not see the snake_case word";
        QTest::newRow("dotted capital") << "İnsan insan"
                                        << "insan insan";
        QTest::newRow("split words") << "The well-known experi-\nment had a well-\nknown ﬁlter."
                                     << "the well known experiment had a well known filter";
        QTest::newRow("colon")
            << "The list of the things that we carried up the beach was\nread out like this:\n\nRope and flour."
            << "the list of the things that we carried up the beach was read out like this|rope and flour";
        QTest::newRow("a list") << "the cat sat\nthe dog ran:"
                                << "the cat sat|the dog ran";
    }

    void typographyIsUndone() {
        QFETCH(QString, text);
        QFETCH(QString, sentences);
        CHECK_EQUAL(join(sentencesIn(text.toStdString()), "|"), sentences.toStdString());
    }

    void aSplitWordKeepsItsPlaceAndCanStaySplit() {
        const std::string text = "One experi-\nment, then.\n";
        const TokenizedText read = tokenize(text, TextSettings::from(Json::object()), Spans::Keep);
        const auto written = [&](size_t token) {
            return text.substr(read.spans[token].begin, read.spans[token].end - read.spans[token].begin);
        };
        CHECK_EQUAL(written(1) + '|' + written(2), "experi-\nment|then");
        CHECK_MENTIONS(read.warnings.at(0), "Joined 1 word");
        CHECK_EQUAL(sentencesIn("Mr. _Ash_ experi-\nment.", {{"tidy", false}}), Strings{"mr", "_ash_ experi ment"});
    }

    void wordPiecesKeepVowelSignsAndVoicingMarks() {
        const std::string text = "कुल कल फूल फल か が";
        const auto distinct = [&](bool strip) {
            const Settings settings(
                pieceDeclaration(),
                withTextDefaults({{"tokenizer", "wordpiece"}, {"strip-accents", strip}}, Json::object()));
            const PieceTokenizer pieces = PieceTokenizer::learn(tokenize(text, TextSettings(settings)), settings);
            std::set<std::vector<WordId>> spellings;
            for (const std::string_view word : splitFields(text)) spellings.insert(pieces.ids(word));
            return spellings.size();
        };
        QCOMPARE(distinct(Settings(pieceDeclaration(), Json::object()).flag("strip-accents")), 6U);
        QCOMPARE(distinct(true), 3U);
    }

    void testSentencesThatTrainingHasAreReported() {
        Lab lab;
        const Path test = lab.scratch.write("test.txt", "The dog drinks WATER.\nA king rules the sea.\n");
        const RunPlan plan = planRun(
            lab.workspace.folder(),
            {.model = "ngram",
             .sources = {{"train", lab.scratch.write("train.txt", fiveSentences).string()}, {"test", test.string()}}});
        CHECK_MENTIONS(join(plan.warnings, " "), "Training has 1 of the 2 sentences in test.txt");
        const TextSettings words = TextSettings::from(Json::object());
        CHECK_EQUAL(sharedSentences(tokenize("The milk drinks cat.", words), "test", tokenize(fiveSentences, words)),
                    Strings{});
    }

    void analogiesMayComeAsATable() {
        const Scratch scratch;
        for (const char separator : {',', ';', '\t'}) {
            const QString table =
                ",type,Word1,word2,word3,target\n0,plural,cat,cats,dog,dogs\n1,past,walk,walked,play,played\n2,plural,"
                "ox,oxen,fox,foxes\n";
            const Path path = scratch.write("set.csv", QString(table).replace(',', separator).toStdString());
            const AnalogySet set = readAnalogies(path);
            QVERIFY(set.sections.size() == 2 && set.sections[0].name == "plural" && set.warnings.empty() &&
                    !holdsRatings(path));
            CHECK_EQUAL(set.sections[0].questions.at(1), Strings{"ox", "oxen", "fox", "foxes"});
        }
        const AnalogySet turned = readAnalogies(
            scratch.write("turned.csv", "target,word3,note,word2,word1,category\ndogs,dog,,cats,cat,plural\n"));
        CHECK_EQUAL(turned.sections.at(0).questions.at(0), Strings{"cat", "cats", "dog", "dogs"});
    }
};

LEXISCOPE_SUITE(EverydayTextTest)

}  // namespace lexiscope::test

#include "everyday_text_test.moc"
