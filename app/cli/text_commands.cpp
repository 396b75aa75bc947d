#include "app/cli/command.h"
#include "core/base/text_reader.h"
#include "core/formats/running_text.h"
#include "core/queries/tasks/task_summary.h"
#include "core/runs/downloads.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"
#include "core/text/concordance.h"
#include "core/text/corpus_steps.h"
#include "core/text/piece_tokenizer.h"

namespace lexiscope::cli {
namespace {

Reply describeCorpus(Invocation& invocation) {
    const Settings& options = invocation.options;
    const Progress progress = invocation.terminal.progress();
    Corpus read = readSource(invocation.workspaceFolder, invocation.arguments.at("SRC"),
                             {options.text("encoding"), invocation.givenAmong(runningTextDeclaration())}, progress);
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

Reply storeTyped(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    const std::string& name = invocation.arguments.at("NAME");
    const std::string edited = invocation.options.flag("replace") ? findCorpus(workspace, name).id : "";
    const StoredCorpus stored = storeTypedCorpus(workspace, name, invocation.arguments.at("LINES"), edited);
    return {{{"source", storedSource(stored.id)}, {"name", stored.name}}, storedSource(stored.name) + '\n'};
}

Reply download(Invocation& invocation) {
    if (!invocation.arguments.contains("NAME")) return {downloadTable().toJson(), downloadTable().toText()};
    const Download& chosen = downloadNamed(invocation.arguments.at("NAME"));
    invocation.terminal.say(fmt::format("{}: {}. {}. Licence: {}.", chosen.title, formatBytes(chosen.bytes()),
                                        chosen.credit, chosen.licence));
    if (chosen.memory() > 0)
        invocation.terminal.say(fmt::format("Reading it needs about {} of memory.", formatBytes(chosen.memory())));
    const std::vector<std::string> added =
        installDownload(invocation.workspace(), chosen, invocation.terminal.progress());
    Table table{{"Name", "Use"}};
    for (size_t i = 0; i < added.size(); ++i) table.rows.push_back({chosen.parts[i].name, added[i]});
    return {table.toJson(), table.toText()};
}

Reply describeTask(Invocation& invocation) {
    const Settings& options = invocation.options;
    const TaskFile file(readTaskSource(invocation.workspaceFolder, invocation.arguments.at("SRC"),
                                       options.text("encoding"), invocation.terminal.progress()),
                        invocation.given, options.flag("translations"));
    const Table preview = file.preview(options.count("rows"));
    try {
        const TaskSummary summary(file);
        invocation.terminal.warn(summary.warnings);
        Reply reply{summary.json(), fmt::format("{}\n{}\n{}", preview.toText(), summary.describe(),
                                                summary.labels.empty() ? "" : summary.labelTable().toText())};
        reply.json["preview"] = preview.toJson();
        return reply;
    } catch (const Error&) {
        invocation.terminal.say(preview.toText());  // The preview shows which columns there are to choose from.
        throw;
    }
}

}  // namespace

std::vector<Command> textCommands() {
    return {
        {.name = "corpus",
         .help = "Count, preview or search a text.",
         .arguments = {{"SRC", "A file, a folder, builtin:NAME or corpus:NAME."}},
         .options = pieceDeclaration() + corpusStepsDeclaration() + runningTextDeclaration() +
                    Declaration{countOption("top", 0, "List this many of the most frequent types."),
                                countOption("preview", 0, "Show this many tokens from the start."),
                                textOption("search", "Show the uses of a word or phrase."),
                                countOption("k", 10, "How many uses to show.", 1),
                                switchOption("add", "Copy the text into the workspace.")},
         .run = describeCorpus},
        {.name = "corpora",
         .help = "List the built-in corpora and those in the workspace.",
         .options = {textOption("delete", "First remove this corpus from the workspace, if no run uses it.")},
         .run = listStored},
        {.name = "type",
         .help = "Store typed lines as a corpus, without a file.",
         .arguments = {{"NAME", "The name of the corpus."}, {"LINES", "The text, with a sentence on each line."}},
         .options = {switchOption("replace", "Delete the earlier text of that name, unless a run uses it.")},
         .run = storeTyped},
        {.name = "download",
         .help = "List public data with its size and licence, or fetch one set into the workspace.",
         .arguments = {{"NAME", "A name from the list.", false}},
         .run = download},
        {.name = "task",
         .help = "Show how a file of labelled data is read.",
         .arguments = {{"SRC", "A file, a folder, builtin:NAME or corpus:NAME."}},
         .options =
             taskFileDeclaration() +
             Declaration{encodingSetting(), switchOption("translations", "Read it as sentence pairs for a translator."),
                         countOption("rows", 8, "How many rows to show.")},
         .run = describeTask},
    };
}

}  // namespace lexiscope::cli
