// The fixtures hold small tokenisers with the ids that transformers gives. tests/bench/tokenizers_agree.py writes them.
#include "core/formats/tokenizer_files.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/queries/language/merging.h"
#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

struct TokenizerFixture {
    explicit TokenizerFixture(const std::string& name)
        : contents(
              nlohmann::json::parse(contentsOf(Path(SOURCE_FOLDER) / "tests/fixtures/tokenizers" / (name + ".json")))) {
    }

    /// `patch` is a JSON merge patch for tokenizer.json.
    PieceTokenizer read(const char* patch = "{}") const {
        const Scratch scratch;
        nlohmann::json whole = contents.at("tokenizer.json");
        whole.merge_patch(nlohmann::json::parse(patch));
        scratch.write("tokenizer.json", whole.dump());
        const Path config = scratch.write("tokenizer_config.json", contents.at("tokenizer_config.json").dump());
        return readTokenizer(config.parent_path(), contents.at("model_type"), 704);
    }

    nlohmann::json contents;
};

std::string decodedText(const PieceTokenizer& tokenizer, const std::string& text) {
    return join(Encoding{tokenizer.tokens(text)}.each(&Encoding::Token::spelling), "");
}

/// Returns the stretches of the text that the tokens' spans name, once each.
Strings spannedWords(const PieceTokenizer& tokenizer, const std::string& text) {
    std::vector<ByteSpan> spans;
    const std::vector<Encoding::Token> tokens = tokenizer.tokens(text, &spans);
    Strings words;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens[i].continues) words.push_back(text.substr(spans[i].begin, spans[i].end - spans[i].begin));
    }
    return words;
}

}  // namespace

class TokenizerKindsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void idsEqualThoseOfTransformersAfterStoringAndExporting_data() {
        QTest::addColumn<QString>("kind");
        for (const char* name : {"llama-2", "mistral-prepend", "mistral-metaspace", "llama-3", "qwen2", "digits"})
            QTest::newRow(name) << "bpe";
        for (const char* name : {"xlm-roberta", "unigram"}) QTest::newRow(name) << "unigram";
    }

    void idsEqualThoseOfTransformersAfterStoringAndExporting() {
        QFETCH(QString, kind);
        const TokenizerFixture fixture(QTest::currentDataTag());
        const PieceTokenizer stored = loadTokenizer(storeTokenizer(fixture.read()));
        QCOMPARE(qString(stored.rules().kind()), kind);
        const Scratch scratch;
        Checkpoint checkpoint;
        checkpoint.config = Json::object();
        describeTokenizer(stored, 512, checkpoint);
        for (const auto& [name, contents] : checkpoint.tokenizerFiles) scratch.write("out/" + name, contents);
        const PieceTokenizer exported = readTokenizer(scratch / "out", fixture.contents.at("model_type"));
        for (const auto& [line, ids] : fixture.contents.at("ids").items()) {
            CHECK_EQUAL(stored.read(line).each(&Encoding::Token::id), ids.get<std::vector<WordId>>());
            CHECK_EQUAL(exported.read(line).each(&Encoding::Token::id), ids.get<std::vector<WordId>>());
        }
    }

    void tokensSpellTheirText() {
        const std::string text = "a  𠀀\n<0x41> </s>é";
        CHECK_EQUAL(decodedText(TokenizerFixture("llama-2").read(), text), " " + text);
        CHECK_EQUAL(decodedText(TokenizerFixture("llama-3").read(), text), text);
        CHECK_EQUAL(decodedText(TokenizerFixture("qwen2").read(), "cafe\u0301"), "café");
    }

    void addedSpacesAreVisibleAndAreNoSpecialTokens() {
        const Lexicon lexicon(TokenizerFixture("digits").read());
        const Encoding::Token spaces = lexicon.read("a    a", "", 9).tokens.at(1);
        CHECK_EQUAL(Json({spaces.name, spaces.spelling, spaces.special}), Json({"␣␣␣␣", "    ", false}));
        CHECK_EQUAL(lexicon.bytesOf(lexicon.encode("a    a", true)), 6);
        Strings words;
        for (const MergedWord& word : traceMerges(lexicon, "a    12")) words.push_back(word.word);
        CHECK_EQUAL(words, Strings{"a", "␣␣␣␣", "1", "2"});
    }

    void spansAreThoseOfTheTextAsWritten() {
        for (const char* name : {"xlm-roberta", "mistral-prepend", "llama-2", "qwen2"})
            CHECK_EQUAL(spannedWords(TokenizerFixture(name).read(), "die ﬁne cafe\u0301 die"),
                        Strings{"die", "ﬁne", "cafe\u0301", "die"});
        CHECK_EQUAL(spannedWords(TokenizerFixture("llama-2").read(), "noon; die"), Strings{"noon", ";", "die"});
    }

    void aWholeWordHasItsSpaceAndACausalModelItsStartToken() {
        for (const char* name : {"llama-2", "mistral-prepend", "llama-3", "qwen2", "xlm-roberta"}) {
            const PieceTokenizer tokenizer = TokenizerFixture(name).read();
            CHECK_EQUAL(tokenizer.vocabulary().words[tokenizer.wholeWord("a").value_or(0)], "▁a");
        }
        const Lexicon llama(TokenizerFixture("llama-3").read());
        QVERIFY(!llama.readsNoBos() && llama.name(llama.opening().value_or(0)) == "<s>");
        QVERIFY(Lexicon(TokenizerFixture("qwen2").read()).readsNoBos());
    }

    void whatCannotBeFollowedIsRefusedByName() {
        const TokenizerFixture unigram("unigram");
        CHECK_REFUSED(unigram.read(R"({"normalizer": {"type": "Nmt"}})"), "cannot be read", "Nmt");
        CHECK_REFUSED(unigram.read(R"({"normalizer": {"type": "Precompiled", "precompiled_charsmap": "AAQAAA=="}})"),
                      "cut off");
        CHECK_REFUSED(unigram.read(R"({"pre_tokenizer": {"replacement": "_"}})"), "replacement");
        CHECK_REFUSED(unigram.read(R"({"normalizer": {"type": "Replace", "pattern": {"Regex": "*"}, "content": ""}})"),
                      "no regular expression");
        CHECK_REFUSED(TokenizerFixture("llama-3").read(
                          R"({"pre_tokenizer": {"pretokenizers": [{"type": "Punctuation"}, {"type": "ByteLevel"}]}})"),
                      "Punctuation");
        const Scratch scratch;
        CHECK_REFUSED(readTokenizer(scratch.write("tokenizer.model", "").parent_path(), "llama"), "no tokenizer.json");
    }
};

LEXISCOPE_SUITE(TokenizerKindsTest)

}  // namespace lexiscope::test

#include "tokenizer_kinds_test.moc"
