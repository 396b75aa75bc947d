#include "core/text/builtin.h"
#include "core/text/tokenizer.h"
#include "core/text/word_list.h"
#include "resources/derive/gcide.h"
#include "resources/derive/wordnet.h"
#include "tests/support/suite.h"

namespace lexiscope::test {

class DictionaryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void proseKeepsEachChapterWholeInOnePart() {
        size_t chapters = 0;
        size_t verses = 0;
        for (const std::string part : {"", "-valid", "-test"}) {
            const Corpus corpus = readBuiltinCorpus("builtin:prose" + part);
            const TokenizedText text = tokenize(corpus.text, TextSettings::from({}, corpus.textDefaults));
            CHECK_NEAR(text.documentEnds.size() / 1189.0, part.empty() ? 0.9 : 0.05, 0.02);
            QVERIFY(!text.types.words.find("ge1") && text.warnings.empty());
            chapters += text.documentEnds.size();
            verses += text.sentenceEnds.size();
        }
        QVERIFY(chapters == 1189 && verses == 31102);
    }

    void apparatusIsRemovedFromEntries() {
        derive::GcideCleaner cleaner;
        CHECK_EQUAL(cleaner.clean(
                        "Zorb \\Zorb\"\\ (z[^o]rb), n.; pl. {Zorbs}. [OE. zorbe, fr. [root]12.\n   See {Orb}.] "
                        "(Zool.)\n   1. A round {sea} beast; a caf['e] pet. [R.] --Bp. Hall.\n      [1913 Webster]\n"),
                    "Zorb: A round sea beast; a cafe pet.");
        CHECK_EQUAL(cleaner.clean("   2. A ball. See {Globe}.\n      [PJC]\n"), "Zorb: A ball.");
        CHECK_EQUAL(cleaner.clean("            The zorb rolled home.    --Shak.\n      [1913 Webster]\n"),
                    "The zorb rolled home.");
        CHECK_EQUAL(cleaner.clean("   3. a borrowed gloss.\n      [WordNet 1.5]\n"), "");
    }

    void synsetsAreParsed() {
        const derive::Synset synset = derive::parseSynset(
            "00001234 00 s 02 well_made(a) 0 sturdy 1 000 | built to last; \"a sturdy chair\"; \"sturdy shoes\"  ");
        CHECK_EQUAL(synset.id, "a00001234");
        CHECK_EQUAL(synset.words, Strings{"well made", "sturdy"});
        CHECK_EQUAL(synset.definition, "built to last");
        CHECK_EQUAL(synset.examples, Strings{"a sturdy chair", "sturdy shoes"});
    }

    void heldOutSynsetsStayOutOfTheDictionary() {
        const Corpus corpus = readBuiltinCorpus("builtin:dictionary");
        QVERIFY(corpus.text.find("1913 Webster") == std::string::npos);
        WordList lines;
        const Corpus sentences = readBuiltinCorpus("builtin:sentences");
        for (const std::string_view line : split(sentences.text, '\n')) lines.add(line);
        for (const std::string_view line : split(corpus.text, '\n')) lines.add(line);
        if (!exists(Path(WORDNET_FOLDER))) QSKIP("This build took its built-in text ready-made, and has no WordNet.");
        const std::vector<derive::Synset> synsets = derive::readWordNet(WORDNET_FOLDER);
        double heldOut = 0;
        double trainedOn = 0;
        for (const derive::Synset& synset : synsets) {
            heldOut += synset.isHeldOut() ? 1 : 0;
            const bool present = lines.find(join(synset.words, ", ") + ": " + synset.definition).has_value();
            QVERIFY2(!(present && synset.isHeldOut()), synset.id.c_str());
            QVERIFY2(!synset.isHeldOut() || synset.definition.empty() || !lines.find(synset.definition),
                     synset.id.c_str());
            trainedOn += present ? 1 : 0;
            for (const std::string& example : synset.examples)
                QVERIFY2(!synset.isHeldOut() || !lines.find(example), example.c_str());
        }
        CHECK_NEAR(heldOut / static_cast<double>(synsets.size()), 0.1, 0.005);
        CHECK_NEAR((trainedOn + heldOut) / static_cast<double>(synsets.size()), 1, 0.001);
    }
};

LEXISCOPE_SUITE(DictionaryTest)

}  // namespace lexiscope::test

#include "dictionary_test.moc"
