#include "core/base/random.h"
#include "core/text/builtin.h"
#include "core/text/concordance.h"
#include "core/text/unicode_breaks.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// Tokens joined by "|", sentences by " / ".
std::string tokensOf(std::string_view text, const Json& settings = Json::object()) {
    Strings sentences;
    for (const Strings& sentence :
         IndexedCorpus({.text = MappedString(text)}, TextSettings::from(settings)).preview(1000))
        sentences.push_back(join(sentence, "|"));
    return join(sentences, " / ");
}

const Json asWritten{{"tokenizer", "whitespace"}};

}  // namespace

class TextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void wordsFollowUnicode() {
        CHECK_EQUAL(tokensOf("Don’t pay 3.50, Zoe\u0308! A <unk>-like\u00A0co\u00ADop 🙂"),
                    "don't|pay|3.50|zoë / a|<unk>|like|coop|🙂");
        CHECK_EQUAL(tokensOf("Hi, you.", {{"punctuation", true}, {"fold-case", false}}), "Hi|,|you|.");
        CHECK_EQUAL(tokensOf("我们喜欢学习。今天天气"), "我们|喜欢|学习 / 今天|天气");
        CHECK_EQUAL(tokensOf("私は学生です"), "私|は|学生|です");
    }

    void otherTokenisersKeepTextAsWritten() {
        CHECK_EQUAL(tokensOf("It's  here. <unk>\tN\n\n5\u00A0km", asWritten), "It's|here.|<unk>|N / 5\u00A0km");
        CHECK_EQUAL(tokensOf("Aé 𝄞\nb", {{"tokenizer", "chars"}}), "A|é| |𝄞 / b");
    }

    void onlyWrappedLinesAreJoined() {
        CHECK_EQUAL(tokensOf("The tide came\nin. It left\nagain.\n\nNew part"),
                    "the|tide|came|in / it|left|again / new|part");
        CHECK_EQUAL(tokensOf("tea is hot\nsnow is cold"), "tea|is|hot / snow|is|cold");
        CHECK_EQUAL(tokensOf("tea is hot .\nsnow is cold ."), "tea|is|hot / snow|is|cold");
        const Corpus pasted = pastedCorpus("note", "One. Two\r\nthree.");
        CHECK_EQUAL(tokensOf(pasted.text, pasted.textDefaults), "one|two / three");
    }

    void rememberingRunsChangesNoWordBreak() {
        const Strings parts{"a", "B", "7", ".", ",", "'", "-", " ", " ", "é", "学习", "_", ":", "ж"};
        const TextSettings settings =
            TextSettings::from({{"sentences", "line"}, {"punctuation", true}, {"fold-case", false}, {"tidy", false}});
        UnicodeBreaks breaks(UnicodeBreaks::Unit::Word);
        Random random(5);
        std::string text;
        for (int i = 0; i < 20000; ++i) text += parts[random.below(parts.size())];
        Strings direct;
        breaks.split(text, [&](std::string_view piece) {
            if (!trimmed(piece).empty()) direct.emplace_back(piece);
        });
        const TokenizedText tokenized = tokenize(text, settings, Spans::Keep);
        QCOMPARE(tokenized.tokens.size(), direct.size());
        for (size_t i = 0; i < direct.size(); ++i) {
            QVERIFY(tokenized.types.words[tokenized.tokens[i]] == direct[i]);
            QVERIFY(text.substr(tokenized.spans[i].begin, tokenized.spans[i].end - tokenized.spans[i].begin) ==
                    direct[i]);
        }
    }

    void countsDoNotDependOnHowTheFileWasSaved() {
        const Scratch scratch;
        for (const std::string& variant : savedVariants("wind blows west\nhail <unk> west\n\nwind <unk>\n")) {
            const TokenizedText text =
                tokenize(readCorpus(scratch.write("text", variant)).text, TextSettings::from(asWritten));
            CHECK_EQUAL(text.types.counts, std::vector{2, 2, 2, 1, 1});
            CHECK_EQUAL(text.types.words[0], "wind");
            CHECK_EQUAL(text.sentenceEnds, std::vector{3, 6, 8});
        }
    }

    void foldersAndZipsGiveOneDocumentForEachFile() {
        const Scratch scratch;
        scratch.write("texts/b/two.txt.gz", "three");
        scratch.write("texts/a.txt", "one two");
        scratch.write("texts/.DS_Store", std::string(3, '\0'));
        scratch.write("texts.zip", zipOf({{"a.txt", "one two"}, {"__MACOSX/._a.txt", "\xFF"}, {"b/two.txt", "three"}}));
        for (const char* name : {"texts", "texts.zip"}) {
            const Corpus corpus = readCorpus(scratch / name);
            CHECK_EQUAL(tokensOf(corpus.text), "one|two / three");
            CHECK_EQUAL(tokenize(corpus.text, TextSettings::from({})).documentEnds, std::vector{1, 2});
        }
    }

    void marksAndSettingsMakeDocuments() {
        const std::string text = "<doc id=\"1\">\na\nb\n\nc\n</doc>\nd\n = Title = \ne\n";
        const auto with = [&](const char* documents) {
            return tokenize(text, TextSettings::from({{"documents", documents}}));
        };
        CHECK_EQUAL(with("file").documentEnds, std::vector{3, 4, 6});
        CHECK_EQUAL(with("paragraph").documentEnds, std::vector{2, 3, 4, 6});
        QCOMPARE(with("line").documentEnds.size(), 6U);
        CHECK_MENTIONS(with("file").warnings.at(0), "2 <doc> tag lines");
    }

    void whatIsNotTextIsRefused() {
        const Scratch scratch;
        CHECK_REFUSED(readCorpus(scratch.write("empty.txt", "")), "empty.txt", "no text");
        CHECK_REFUSED(readCorpus(scratch.write("photo", std::string("ab\0cd", 5))), "not plain text");
        CHECK_REFUSED(readCorpus(scratch.write("paper", "%PDF-1.4\n")), "PDF");
        CHECK_REFUSED(readCorpus(scratch.write("essay.docx", zipOf({{"[Content_Types].xml", "<a/>"}}))), "essay.docx",
                      "office document");
        CHECK_REFUSED(readBuiltinCorpus("builtin:nothing"), "builtin:dictionary");
    }

    void theConcordanceQuotesTheOriginalText() {
        const IndexedCorpus corpus({.text = "The Red\nfox, it ran. A red hen sat. Red.\n"}, TextSettings::from({}));
        QCOMPARE(findUses(corpus, "RED", 2).total, 3U);
        QCOMPARE(findUses(corpus, "RED", 2).uses.size(), 2U);
        const Use use = findUses(corpus, "red fox", 9).uses.at(0);
        CHECK_EQUAL(use.left + "[" + use.match + "]" + use.right, "The [Red fox], it ran.");
        QCOMPARE(findUses(corpus, "ran a", 9).total, 0U);
        QCOMPARE(findUses(corpus, "wolf", 9).total, 0U);
        const IndexedCorpus unmerged({.text = "A red hen saw a red fox.\n"},
                                     TextSettings::from({{"tokenizer", "bpe"}}));
        QCOMPARE(findUses(unmerged, "▁red", 9).total, 2U);
    }
};

LEXISCOPE_SUITE(TextTest)

}  // namespace lexiscope::test

#include "text_test.moc"
