#include "app/cli/command.h"
#include "core/api/causal_lm.h"
#include "core/api/contextual.h"
#include "core/formats/running_text.h"
#include "core/queries/language/merging.h"
#include "core/runs/downloads.h"
#include "core/runs/models.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"
#include "core/text/concordance.h"
#include "core/text/corpus_steps.h"

namespace lexiscope::cli {
namespace {

struct TokenList {
    Json json{{"tokens", Json::array()}, {"ids", Json::array()}};
    Table table{{"Token", "Id"}};

    void add(std::string_view token, std::optional<WordId> id) {
        json["tokens"].push_back(token);
        json["ids"].push_back(id ? Json(*id) : Json());
        table.rows.push_back({std::string(token), id ? Cell::integer(*id) : Cell::figure("unknown")});
    }
    Reply reply() const { return {json, table.toText()}; }
};

Reply describeCorpus(Invocation& invocation) {
    const Settings& options = invocation.options;
    const Progress progress = invocation.terminal.progress();
    Corpus read =
        readSource(invocation.workspaceFolder, invocation.arguments.at("SRC"), chosenReading(invocation), progress);
    const TextSettings settings = TextSettings::from(invocation.given, read.textDefaults);
    if (options.flag("add")) storeCorpus(invocation.workspace(), read);
    const bool searching = invocation.given.contains("search");
    IndexedCorpus corpus(std::move(read), settings, progress, searching ? Spans::Keep : Spans::Drop);
    CorpusSteps(invocation.given).apply(corpus.text);
    const Concordance found = searching ? findUses(corpus, options.text("search"), options.count("k")) : Concordance();
    if (settings.tokenizer == TextSettings::Tokenizer::Bpe)
        corpus.text = BytePairs::learn(corpus.text.types, options.count("merges"), progress).split(corpus.text);
    if (settings.tokenizer == TextSettings::Tokenizer::WordPiece) {
        const Settings pieces(pieceDeclaration(), {{"fold-case", settings.foldCase},
                                                   {"strip-accents", settings.stripAccents},
                                                   {"merges", options.count("merges")}});
        corpus.text = PieceTokenizer::learn(corpus.text, pieces, progress).split(corpus.text);
    }
    const TokenizedText& text = corpus.text;
    const Warnings warnings = corpus.warnings();
    invocation.terminal.warn(warnings);

    Reply reply{{{"tokens", text.tokens.size()},
                 {"types", text.types.size()},
                 {"sentences", text.sentenceEnds.size()},
                 {"documents", text.documentEnds.size()},
                 {"bytes", corpus.corpus.text.size()},
                 {"warnings", warnings}},
                corpus.counts().toText()};
    if (options.count("top") > 0) {
        const Table top = corpus.frequencies(options.count("top"));
        reply.json["top"] = top.toJson();
        reply.text += '\n' + top.toText();
    }
    if (options.count("preview") > 0) {
        const auto sentences = corpus.preview(options.count("preview"));
        reply.json["preview"] = sentences;
        reply.text += '\n';
        for (const auto& sentence : sentences) reply.text += join(sentence, " · ") + '\n';
    }
    if (searching) {
        reply.json["matches"] = found.total;
        reply.json["uses"] = found.table().toJson();
        reply.text += fmt::format("\n{}\n{}", countOf(found.total, "use"), found.table().toText());
    }
    return reply;
}

Reply listStored(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    if (invocation.given.contains("delete"))
        deleteCorpus(workspace, findCorpus(workspace, invocation.options.text("delete")));
    Table table{{"Source", "Name", "About"}};
    for (const std::vector<Builtin>* list : {&builtinCorpora(), &builtinTasks()}) {
        for (const Builtin& builtin : *list) table.rows.push_back({builtin.source, builtin.title, builtin.credit});
    }
    for (const StoredCorpus& corpus : listCorpora(workspace)) {
        table.rows.push_back({storedSource(corpus.id), corpus.name,
                              fmt::format("{}, copied from {}", formatBytes(corpus.bytes), corpus.source)});
    }
    return {table.toJson(), table.toText()};
}

Reply download(Invocation& invocation) {
    if (!invocation.arguments.contains("NAME")) return {downloadTable().toJson(), downloadTable().toText()};
    const Download& chosen = downloadNamed(invocation.arguments.at("NAME"));
    invocation.terminal.say(fmt::format("{}: {}. {}. Licence: {}.", chosen.title, formatBytes(chosen.bytes()),
                                        chosen.credit, chosen.licence));
    const std::vector<std::string> added = installDownload(
        invocation.workspace(), chosen, qgetenv("LEXISCOPE_MIRROR").toStdString(), invocation.terminal.progress());
    Table table{{"Name", "Use"}};
    for (size_t i = 0; i < added.size(); ++i) table.rows.push_back({chosen.parts[i].name, added[i]});
    return {table.toJson(), table.toText()};
}

Reply tokenizeForPrediction(Invocation& invocation, const CausalLm& model) {
    const Lexicon& lexicon = model.lexicon();
    const LmText text = lexicon.encode(invocation.arguments.at("TEXT"), false);
    // A network reads one stream, in which an end mark is all that stands before a sentence.
    const bool counts = dynamic_cast<const NgramLm*>(&model) != nullptr;
    TokenList list;
    if (const auto first = lexicon.opening(); first && lexicon.importedTokenizer() != nullptr && !lexicon.startsBare())
        list.add(lexicon.name(*first), first);
    for (size_t i = 0; i < text.tokens.size(); ++i) {
        if (counts && lexicon.hasBos() && text.sentenceBefore(i).empty()) list.add(startSymbol, lexicon.start());
        list.add(lexicon.name(text.tokens[i]),
                 text.tokens[i] < lexicon.size() ? std::optional(text.tokens[i]) : std::nullopt);
    }
    Reply reply = list.reply();
    if (invocation.options.flag("explain")) {
        const Table merges = mergesTable(traceMerges(lexicon, invocation.arguments.at("TEXT")));
        reply.json["merges"] = merges.toJson();
        reply.text += '\n' + merges.toText();
    }
    return reply;
}

Reply tokenizeText(Invocation& invocation) {
    const Run run = invocation.run();
    if (hasCapability(run, CausalLm::capability))
        return tokenizeForPrediction(invocation, *loadAs<CausalLm>(invocation.workspace(), run));
    if (hasCapability(run, Contextual::capability)) {
        const Encoding encoding =
            loadAs<Contextual>(invocation.workspace(), run)->read(invocation.arguments.at("TEXT"), {}, SIZE_MAX);
        TokenList list;
        for (const Encoding::Token& token : encoding.tokens)
            list.add(token.name, token.id != Encoding::Token::unlisted ? std::optional(token.id) : std::nullopt);
        return list.reply();
    }
    const auto vectors = loadAs<WordVectors>(invocation.workspace(), run);
    // Imported vectors come with no tokeniser, so their words are taken as written.
    const TextSettings settings =
        TextSettings::from(run.corpora.empty() ? Json{{"tokenizer", "whitespace"}} : run.settings);
    const TokenizedText text = tokenize(qString(invocation.arguments.at("TEXT")).toStdString(), settings);
    TokenList list;
    for (const WordId type : text.tokens) list.add(text.types.words[type], vectors->find(text.types.words[type]));
    return list.reply();
}

}  // namespace

std::vector<Command> textCommands() {
    return {
        {.name = "corpus",
         .help = "Count, preview or search a text.",
         .arguments = {{"SRC", "A file, a folder, builtin:NAME or corpus:NAME."}},
         .options = pieceDeclaration() + corpusStepsDeclaration() + runningTextDeclaration() +
                    Declaration{{.name = "top", .initial = 0, .help = "List this many of the most frequent types."},
                                {.name = "preview", .initial = 0, .help = "Show this many tokens from the start."},
                                textOption("search", "Show the uses of a word or phrase."),
                                {.name = "k", .initial = 10, .help = "How many uses to show.", .min = 1},
                                switchOption("add", "Copy the text into the workspace.")},
         .run = describeCorpus},
        {.name = "corpora",
         .help = "List the built-in corpora and those in the workspace.",
         .options = {textOption("delete", "First remove this corpus from the workspace, if no run uses it.")},
         .run = listStored},
        {.name = "download",
         .help = "List public data with its size and licence, or fetch one set into the workspace.",
         .arguments = {{"NAME", "A name from the list.", false}},
         .run = download},
        {.name = "tokenize",
         .help = "Split a text as a run does.",
         .arguments = {runArgument(), {"TEXT", "The text to split."}},
         .options = {switchOption("explain", "For a run on byte pairs, also list the merges that build each word.")},
         .run = tokenizeText},
    };
}

}  // namespace lexiscope::cli
