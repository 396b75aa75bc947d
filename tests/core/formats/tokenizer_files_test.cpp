#include "core/formats/tokenizer_files.h"
#include "tests/support/samples.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

std::vector<WordId> idsRead(const PieceTokenizer& tokenizer, const std::string& text, const std::string& second = {},
                            size_t limit = SIZE_MAX) {
    return tokenizer.read(text, second, limit).each(&Encoding::Token::id);
}

}  // namespace

class TokenizerFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void wordPiecesFollowBertsRulesHoweverTheFileWasSaved() {
        for (const std::string& saved : savedVariants(TinyCheckpoint("bert").tokenizerFiles.at("vocab.txt"))) {
            const Scratch scratch;
            const PieceTokenizer tokenizer = readTokenizer(scratch.write("vocab.txt", saved).parent_path(), "bert");
            CHECK_EQUAL(idsRead(tokenizer, "Cafés\u00a0cost $5,茶too cafex!"),
                        std::vector{2, 5, 6, 7, 8, 9, 10, 11, 12, 1, 13, 3});
            CHECK_EQUAL(tokenizer.ids("co\u00ads\u200bt\x01 go[MASK]go [mask]"), std::vector{7, 14, 4, 14, 1, 1, 1});
            QCOMPARE(tokenizer.ids("cafe" + std::string(96, 's')).size(), 97U);
            CHECK_EQUAL(tokenizer.ids("cafe" + std::string(97, 's')), std::vector{1});
        }
    }

    void aCasedModelKeepsCaseAndAccentsAndLinesKeepTheirNumbers() {
        const Scratch scratch;
        scratch.write("tokenizer_config.json", R"({"do_lower_case": false, "strip_accents": null})");
        const Path folder = scratch.write("vocab.txt", "[UNK]\n[CLS]\n[SEP]\ncafe\n\nCafé\ncafe\n").parent_path();
        CHECK_EQUAL(readTokenizer(folder, "bert", 9).ids("Café cafe Cafe"), std::vector{5, 6, 0});
        QCOMPARE(readTokenizer(folder, "bert", 9).vocabulary().size(), 9U);
        CHECK_REFUSED(readTokenizer(folder, "bert", 5), "7 tokens", "only 5");
        scratch.write("vocab.txt", "[UNK]\ncafe\n");
        CHECK_REFUSED(readTokenizer(folder, "bert"), "lacks the token [CLS]");
    }

    void bytePairsAreTheSameFromEitherKindOfFile() {
        const Scratch scratch;
        const TinyCheckpoint tiny("gpt2");
        const Path folder = tiny.write(scratch / "gpt2");
        for (const Json& merges : {Json(), Json{"# #", "g o", "Ġ go", "Ã ©"},
                                   Json(std::vector<Strings>{{"#", "#"}, {"g", "o"}, {"Ġ", "go"}, {"Ã", "©"}})}) {
            const Json model{{"vocab", Json::parse(tiny.tokenizerFiles.at("vocab.json"))}, {"merges", merges}};
            if (!merges.is_null())
                writeFile(folder / "tokenizer.json",
                          toText({{"pre_tokenizer", {{"type", "ByteLevel"}}}, {"model", model}}));
            const Encoding encoding = readTokenizer(folder, "gpt2").read("## go  goé");
            CHECK_EQUAL(encoding.each(&Encoding::Token::id), std::vector{6, 8, 1, 8, 9});
            CHECK_EQUAL(join(encoding.each(&Encoding::Token::spelling), ""), "## go  goé");
        }
        writeFile(folder / "tokenizer.json", R"({"model": {"type": "Unigram"}})");
        CHECK_REFUSED(readTokenizer(folder, "gpt2"), "Unigram", "WordPiece");
        writeFile(folder / "tokenizer.json", "{model");
        CHECK_REFUSED(readTokenizer(folder, "gpt2"), "tokenizer.json", "cut off");
    }

    void straySpacesAreIgnoredAndAShortFileIsDoubted() {
        const Scratch scratch;
        const Path folder = TinyCheckpoint("gpt2").write(scratch / "gpt2");
        writeFile(folder / "merges.txt", "# # \ng o\t\n  \nĠ go\nÃ ©\n");
        CHECK_EQUAL(readTokenizer(folder, "gpt2").ids("## goé"), std::vector{6, 8, 9});
        QVERIFY(doubtsAbout(readTokenizer(folder, "gpt2")).empty());
        writeFile(folder / "merges.txt", "# #\n");
        CHECK_MENTIONS(join(doubtsAbout(readTokenizer(folder, "gpt2", 20)), " "), "No merge makes 3", "no name for 8");
        writeFile(folder / "vocab.txt", "[UNK] \n[CLS] \n[SEP] \ngo \n  \n");
        CHECK_EQUAL(readTokenizer(folder, "bert", 4).ids("go"), std::vector{3});
    }

    void pairsAreFramedAndCutAsTheirModelExpects() {
        const Scratch scratch;
        const PieceTokenizer roberta = readTokenizer(TinyCheckpoint("roberta").write(scratch / "a"), "roberta");
        CHECK_EQUAL(idsRead(roberta, "go  <mask> go", "go"), std::vector{11, 7, 15, 8, 13, 13, 7, 13});
        // Its three bytes are unknown here, but they are not dropped.
        CHECK_EQUAL(roberta.ids("\ufeffgo <mask>"), std::vector{14, 14, 14, 7, 15});
        const PieceTokenizer bert = readTokenizer(TinyCheckpoint("bert").write(scratch / "b"), "bert");
        const Encoding pair = bert.read("go too go too go", "cost 5", 8);
        CHECK_EQUAL(pair.each(&Encoding::Token::id), std::vector{2, 14, 12, 14, 3, 7, 9, 3});
        CHECK_EQUAL(pair.each(&Encoding::Token::segment), std::vector{0, 0, 0, 0, 0, 1, 1, 1});
        CHECK_MENTIONS(pair.notice(), "10 tokens", "cut to 8");
        CHECK_EQUAL(idsRead(bert, "go", " "), std::vector{2, 14, 3});
    }

    void learnedWordPiecesSpellNewWordsOfKnownLetters() {
        const Settings settings(pieceDeclaration(),
                                withTextDefaults({{"tokenizer", "wordpiece"}, {"merges", 3}}, Json::object()));
        const TokenizedText text = tokenize("Hug hug hugs, <unk> pug pun bun\n", TextSettings(settings));
        const PieceTokenizer learned = PieceTokenizer::learn(text, settings);
        // ##u ##g occurs four times, then h ##ug three times, and ##u ##n twice.
        CHECK_EQUAL(learned.read("Hugs bug sun? gh").each(&Encoding::Token::name),
                    Strings{"[CLS]", "hug", "##s", "b", "##ug", "s", "##un", "[UNK]", "g", "##h", "[SEP]"});
        QCOMPARE(learned.vocabulary().counts.at(1), 1U);
    }
};

LEXISCOPE_SUITE(TokenizerFilesTest)

}  // namespace lexiscope::test

#include "tokenizer_files_test.moc"
