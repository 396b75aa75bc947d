#include "core/queries/language/chat.h"

#include "core/base/stopwatch.h"
#include "core/eval/generation.h"
#include "core/formats/chat_prompt.h"

namespace lexiscope {
namespace {

const char* chatTokenKind(Chat::Token::Kind kind) {
    return kind == Chat::Token::Kind::Special    ? "special"
           : kind == Chat::Token::Kind::Template ? "template"
                                                 : "message";
}

std::vector<ChatMessage> conversationOf(const QueryContext& context) {
    const Words& turns = context.request.arguments;
    if (turns.size() % 2 == 0) {
        throw UsageError(
            "The messages are the user's and the assistant's in turn, and the last must be the user's. "
            "There are {}. Put a message of several words in quotes.",
            turns.size());
    }
    if (trimmed(turns.back()).empty()) throw Error("The message is empty. Type something for the model to answer.");
    std::vector<ChatMessage> messages;
    if (const std::string system = context.options.text("system"); !system.empty())
        messages.push_back({"system", wholeQString(system).toStdString()});
    for (size_t i = 0; i < turns.size(); ++i)
        messages.push_back({i % 2 == 0 ? "user" : "assistant", wholeQString(turns[i]).toStdString()});
    return messages;
}

/// Tokenises the prompt into `reply`, and returns the text that the model is to continue.
LmText readChatPrompt(const Lexicon& lexicon, const ChatPrompt& prompt, Chat::Reply& reply) {
    using Kind = Chat::Token::Kind;
    const PieceTokenizer& tokenizer = *lexicon.importedTokenizer();
    const std::vector<WordId> ids = tokenizer.ids(reply.prompt = prompt.text());
    const std::vector<bool> inMessages = prompt.inMessages(tokenizer);
    if (ids.empty()) throw Error("The prompt has no tokens.");
    // A network that has a BOS token reads it before any text, so a template's own BOS must not be passed on again.
    const bool readsBos = !lexicon.readsNoBos() && lexicon.opening().has_value();
    const WordId bos = lexicon.opening().value_or(0);
    if (readsBos && ids.front() != bos)
        reply.promptTokens.push_back({bos, std::string(lexicon.name(bos)), Kind::Special});
    for (size_t i = 0; i < ids.size(); ++i) {
        const Kind kind = tokenizer.isSpecial(ids[i]) ? Kind::Special : inMessages[i] ? Kind::Message : Kind::Template;
        reply.promptTokens.push_back({ids[i], std::string(lexicon.name(ids[i])), kind});
    }
    return {{ids.begin() + (readsBos && ids.front() == bos ? 1 : 0), ids.end()}};
}

Chat::Reply replyTo(const CausalLm& model, const ChatPrompt& prompt, const Settings& settings,
                    const Progress& progress) {
    const PieceTokenizer& tokenizer = *model.lexicon().importedTokenizer();
    const PieceRules& rules = tokenizer.rules();
    std::vector<WordId> stops = rules.chat.stops;
    if (const auto eos = tokenizer.idOf(rules.chat.eos.empty() ? rules.opening : rules.chat.eos)) stops.push_back(*eos);

    Chat::Reply reply;
    LmText text = readChatPrompt(model.lexicon(), prompt, reply);
    const Stopwatch watch;
    const TokenChooser next = tokenChooser(model, settings);
    for (const size_t most = settings.count("tokens"); reply.tokens.size() < most && !reply.ended;) {
        progress.step("Generating", static_cast<double>(reply.tokens.size()) / static_cast<double>(most));
        const WordId id = text.tokens.emplace_back(next(text));
        reply.ended = std::ranges::count(stops, id) > 0;
        reply.tokens.push_back(
            {id, std::string(model.lexicon().name(id)),
             reply.ended || tokenizer.isSpecial(id) ? Chat::Token::Kind::Special : Chat::Token::Kind::Message});
        if (!reply.ended) reply.text += model.lexicon().spelling(id);
    }
    reply.seconds = watch.seconds();
    // SentencePiece puts a space before a text, and byte-level tokens may end within a character.
    if (rules.sentencePiece && reply.text.starts_with(' ')) reply.text.erase(0, 1);
    reply.text = wholeQString(reply.text).toStdString();
    if (const size_t read = reply.promptTokens.size() + reply.tokens.size() - 1; read > model.reach()) {
        reply.warnings.push_back(
            fmt::format("The conversation has {}, and the model sees at most {}, so it lost the beginning.",
                        countOf(read, "token"), withCommas(model.reach())));
    }
    return reply;
}

}  // namespace

const Declaration& replyDeclaration() {
    static const Declaration declaration =
        Declaration{
            Setting{"decoder", "Decoder", "greedy", "Greedy decoding, or sampling."}.oneOf({"greedy", "sample"}),
            Setting{"tokens", "Tokens", 100, "The reply is cut off after this many tokens."}.between(1, 100000)} +
        only(generationDeclaration(), {"temperature", "top-k", "top-p", "seed"});
    return declaration;
}

Signature Chat::signature() {
    return {
        "chat",
        "Have an instruction-tuned model reply, in its chat template.",
        {CausalLm::capability},
        {runArgument(),
         {"MESSAGE", "The user's message, after any earlier ones of the user and the assistant in turn.", true, true}},
        Declaration{
            textOption("system", "The system prompt; by default, the chat template's own."),
            textOption("base", "Also let this run, such as the model before instruction tuning, continue the prompt."),
            choiceOption("base-prompt", {"template", "plain"},
                         "Whether the base model reads the same prompt, or the messages alone."),
            precisionOption()} +
            replyDeclaration(),
        {switchOption("explain", "Also list the prompt's tokens, and say which of them the template added.")}};
}

Chat::Chat(QueryContext& context) {
    const std::vector<ChatMessage> messages = conversationOf(context);
    Json given = context.givenAmong(replyDeclaration());
    if (context.has("temperature") || context.has("top-k") || context.has("top-p")) given.emplace("decoder", "sample");
    const Settings settings(replyDeclaration(), given);

    const auto model = context.model<CausalLm>();
    const PieceTokenizer* tokenizer = model->lexicon().importedTokenizer();
    if (tokenizer == nullptr || tokenizer->rules().chat.source.empty()) {
        throw Error(
            "{} has no chat template. Import an instruction-tuned model, such as "
            "hf:HuggingFaceTB/SmolLM2-135M-Instruct.",
            inQuotes(context.run().name));
    }
    const std::optional<Run> other = context.runNamedBy("base");
    const auto baseModel = other ? context.model<CausalLm>(*other) : nullptr;
    if (other && baseModel->lexicon().importedTokenizer() == nullptr)
        throw Error("{} was trained here and cannot read a chat template. Choose a published model as the base.",
                    inQuotes(other->name));

    const ChatPrompt prompt(tokenizer->rules().chat, messages);
    reply = replyTo(*model, prompt, settings, context.progress);
    if (baseModel) {
        base = replyTo(*baseModel, context.options.text("base-prompt") == "plain" ? ChatPrompt(messages) : prompt,
                       settings, context.progress);
    }
}

std::string Chat::Reply::ending() const {
    return ended ? fmt::format("It wrote {}, and ended with {}.", countOf(tokens.size(), "token"), tokens.back().name)
                 : fmt::format("It was cut off after {}.", countOf(tokens.size(), "token"));
}

Json Chat::Reply::json() const {
    const auto listed = [](const std::vector<Token>& some) {
        Json list = Json::array();
        for (const auto& [id, name, kind] : some)
            list.push_back({{"token", name}, {"id", id}, {"kind", chatTokenKind(kind)}});
        return list;
    };
    return {{"text", text},       {"ended", ended},
            {"seconds", seconds}, {"tokens", listed(tokens)},
            {"prompt", prompt},   {"prompt_tokens", listed(promptTokens)}};
}

Table chatTokenTable(const std::vector<Chat::Token>& tokens) {
    Table table{{"Token", "Id", "Kind"}};
    for (const auto& [id, name, kind] : tokens) table.rows.push_back({name, Cell::integer(id), chatTokenKind(kind)});
    return table;
}

Report Chat::report(QueryContext& context) const {
    Report out{reply.json(), reply.text + '\n', reply.warnings, {reply.ending()}};
    if (context.options.flag("explain")) out.text.insert(0, chatTokenTable(reply.promptTokens).toText() + '\n');
    if (!base) return out;
    out.json["base"] = base->json();
    out.text += fmt::format("\nThe base model:\n{}\n", base->text);
    out.remarks.push_back("The base model: " + base->ending());
    if (base->warnings != reply.warnings) std::ranges::copy(base->warnings, std::back_inserter(out.warnings));
    return out;
}

}  // namespace lexiscope
