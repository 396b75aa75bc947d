#include "core/queries/language/chat.h"

#include "core/formats/tokenizer_files.h"
#include "core/runs/chat_models.h"
#include "core/runs/exchange.h"
#include "tests/support/chat_checkpoint.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// Appends `count` tokens by greedy decoding with the network that is written out in plain loops, and returns them.
std::vector<WordId> plainGreedyTokens(std::vector<WordId> ids, size_t count) {
    const TinyCheckpoint tiny = tinyChatModel();
    for (size_t i = 0; i < count; ++i) {
        const std::vector<double> next = tiny.run(ids, std::vector<uint32_t>(ids.size())).probabilities.back();
        ids.push_back(std::ranges::max_element(next) - next.begin());
    }
    return {ids.end() - static_cast<ptrdiff_t>(count), ids.end()};
}

std::vector<WordId> idsOfChat(const std::vector<Chat::Token>& tokens) {
    std::vector<WordId> ids;
    std::ranges::transform(tokens, std::back_inserter(ids), &Chat::Token::id);
    return ids;
}

/// Returns one letter for each token: s for special, t for the template's text, and m for a message.
std::string kindsOfChat(const std::vector<Chat::Token>& tokens) {
    std::string kinds;
    for (const Chat::Token& token : tokens) kinds += "stm"[static_cast<int>(token.kind)];
    return kinds;
}

}  // namespace

class ChatTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::optional<Workspace> opened_;

    Workspace& workspace() { return opened_ ? *opened_ : opened_.emplace(scratch_ / "workspace"); }
    Chat chat(const Words& messages, const Json& options = {{"tokens", 1}}, const char* run = "tiny-instruct") {
        return askAbout<Chat>(workspace(), {findRun(workspace(), run)}, messages, options);
    }

private Q_SLOTS:
    void initTestCase() { importChatModels(workspace(), scratch_); }

    void theReplyIsTheGreedyContinuationOfTheTemplate() {
        const Chat found = chat({" go go "}, {{"tokens", 4}, {"base", "tiny"}, {"base-prompt", "plain"}});
        CHECK_EQUAL(found.reply.prompt, "<|turn|>#go go<|end|><|turn|>");
        CHECK_EQUAL(idsOfChat(found.reply.promptTokens), std::vector{12, 0, 7, 8, 13, 12});
        CHECK_EQUAL(kindsOfChat(found.reply.promptTokens), "stmmss");
        CHECK_EQUAL(idsOfChat(found.reply.tokens), plainGreedyTokens({12, 0, 7, 8, 13, 12}, 4));
        CHECK_MENTIONS(found.reply.ending(), "cut off after 4 tokens");
        CHECK_EQUAL(idsOfChat(found.base.value_or(Chat::Reply()).tokens), plainGreedyTokens({8, 8, 1}, 4));
        CHECK_EQUAL(chat({"go"}, {{"tokens", 1}, {"base", "tiny"}}).base.value_or(Chat::Reply()).prompt,
                    "<|turn|>#go<|end|><|turn|>");
    }

    void messagesAreToldFromTheTemplatesOwnText() {
        const Chat found = chat({"go"}, {{"system", "\n"}, {"tokens", 1}});
        CHECK_EQUAL(kindsOfChat(found.reply.promptTokens), "stsstmss");
        // The template's "#" merges with the first of the three, and the message "<|turn|>" stays a special token.
        CHECK_EQUAL(kindsOfChat(chat({"###", "go", "<|turn|>"}).reply.promptTokens), "smmsstmsstsss");
        CHECK_MENTIONS(join(chat({"###", "go", "<|turn|>"}).reply.warnings, ""), "13 tokens", "at most 12");
    }

    void anEndOfTurnTokenStopsTheReplyAndABosIsReadOnce() {
        TinyCheckpoint tiny = tinyChatModel();
        const WordId first = plainGreedyTokens({12, 0, 7, 13, 12}, 1)[0];
        tiny.tokenizerFiles["generation_config.json"] = toText({{"eos_token_id", {19, first}}});
        tiny.tokenizerFiles["tokenizer_config.json"].insert(1, R"("add_bos_token": true, "bos_token": "<|turn|>", )");
        importRun(workspace(), tiny.write(scratch_ / "stops"));
        const Chat found = chat({"go"}, Json::object(), "stops");
        CHECK_EQUAL(idsOfChat(found.reply.promptTokens), std::vector{12, 0, 7, 13, 12});
        CHECK_EQUAL(idsOfChat(found.reply.tokens), std::vector{first});
        QVERIFY(found.reply.ended && found.reply.text.empty());

        const PieceTokenizer read = readTokenizer(scratch_ / "stops", "gpt2");
        TinyCheckpoint exported("gpt2");
        describeTokenizer(Lexicon(read), TinyCheckpoint::context, exported);
        const ChatRules again = readTokenizer(exported.write(scratch_ / "exported"), "gpt2").rules().chat;
        CHECK_EQUAL(Json({again.source, again.bos, again.eos, again.stops}),
                    Json({read.rules().chat.source, "<|turn|>", "<|end|>", {19, first}}));
    }

    void samplingIsRepeatableAndFollowsFromItsSettings() {
        const auto drawn = [this](int seed) {
            return idsOfChat(chat({"go"}, {{"temperature", 50}, {"tokens", 6}, {"seed", seed}}).reply.tokens);
        };
        QVERIFY(drawn(1) == drawn(1) && drawn(1) != drawn(2));
    }

    void whatCannotBeAnsweredIsRefused() {
        CHECK_REFUSED(chat({"go"}, Json::object(), "tiny"), "no chat template");
        CHECK_REFUSED(chat({"go", "go"}), "the last must be the user's");
        CHECK_REFUSED(chat({" "}), "empty");
    }

    void theBaseModelIsTheSameNetworkWithoutATemplate() {
        const Run tuned = findRun(workspace(), "tiny-instruct");
        const Run base = findRun(workspace(), "tiny");
        QVERIFY(hasChatTemplate(workspace().folder(), tuned) && !hasChatTemplate(workspace().folder(), base));
        Run unrelated = base;
        unrelated.name = "other";
        Run wider = base;
        wider.name = "tiny-instructive";
        wider.settings["dim"] = 16;
        CHECK_EQUAL(likelyBaseModel(workspace().folder(), tuned, {unrelated, tuned, wider, base}).value_or(Run()).name,
                    "tiny");
        QVERIFY(!likelyBaseModel(workspace().folder(), tuned, {tuned, wider}));
    }
};

LEXISCOPE_SUITE(ChatTest)

}  // namespace lexiscope::test

#include "chat_test.moc"
