// Commands about many words at once: maps, lists, two spaces, and the score table.

#include "app/cli/command.h"
#include "core/base/text_reader.h"
#include "core/queries/words/meaning_change.h"
#include "core/queries/words/score_table.h"
#include "core/queries/words/space_comparison.h"
#include "core/queries/words/word_group.h"
#include "core/queries/words/word_map.h"
#include "core/runs/model_cache.h"
#include "core/runs/seed_twins.h"

namespace lexiscope::cli {
namespace {

/// Those that were typed, and then those of --list-file.
Words wordListOf(Invocation& invocation, const Words& typed) {
    Words words = typed.size() == 1 ? listedWords(typed[0]) : typed;
    if (!invocation.given.contains("list-file")) return words;
    std::ranges::move(readWordList(invocation.options.text("list-file"), invocation.options.text("encoding")),
                      std::back_inserter(words));
    return words;
}

Declaration listFileOptions() {
    return {textOption("list-file", "A file of words, between commas or on lines of their own."), encodingSetting()};
}

Reply mapWords(Invocation& invocation) {
    const Settings& options = invocation.options;
    const Run run = invocation.run();
    const auto vectors = vectorsOf(invocation, run);
    std::optional<MapSubject> subject;
    if (invocation.arguments.contains("QUERY")) {
        const WordQuery query = parseWordQuery(*vectors, invocation.arguments.at("QUERY"));
        subject.emplace(query, search(*vectors, query));
    }
    const bool formulas = !invocation.given.contains("projection") && invocation.given.contains("x-axis");
    const MapRequest request{formulas ? MapKind::Formulas : mapKindNamed(options.text("projection")),
                             options.count("words"),
                             wordListOf(invocation, invocation.lists["list"]),
                             {options.text("x-axis"), options.text("y-axis")},
                             options.count("seed"),
                             options.count("clusters"),
                             invocation.workspace().folder() / "cache"};
    const auto newest = options.real("epoch") < 0 ? vectors : loadAs<WordVectors>(invocation.workspace(), run);
    const WordMap drawn = drawWordMap(*vectors, *newest, request, subject, invocation.terminal.progress());
    const double preserved = neighboursPreserved(*vectors, drawn);
    if (!drawn.warning.empty()) invocation.terminal.warn({drawn.warning});
    invocation.terminal.say(
        fmt::format("This is {}. It keeps {} of each word's ten nearest.", drawn.method, formatPercent(preserved)));
    const Table table = drawn.table(*vectors);
    return {{{"method", drawn.method}, {"neighbors_preserved", preserved}, {"points", table.toJson()}},
            options.flag("csv") ? table.toCsv() : table.toText()};
}

Reply compareWords(Invocation& invocation) {
    const auto vectors = vectorsOf(invocation, invocation.run());
    const WordGroup group(*vectors, wordListOf(invocation, invocation.lists["WORD"]));
    const Likenesses found(*vectors, group);
    if (!group.missing.empty()) invocation.terminal.warn({group.warning()});
    const auto odd = found.oddOneOut();
    return {{{"words", found.names},
             {"cosines", rowsOf(found.cosines, found.names.size())},
             {"to_mean", found.toMean},
             {"odd_one_out", odd ? Json(found.names[*odd]) : Json()}},
            found.table().toText() + found.finding() + '\n'};
}

void addWordDetail(Invocation& invocation, const SpaceComparison& found, const std::array<Run, 2>& runs,
                   const std::string& word, Reply& reply) {
    const auto index = found.indexOf(word);
    if (!index) throw Error("{} is not among the words compared. Lower --min-count or raise --words.", inQuotes(word));
    const auto lists = found.neighboursOf(*index);
    Json& own = reply.json["word"] = {{"word", word},
                                      {"change", found.words[*index].change},
                                      {"shared", lists[0]},
                                      {"only_a", lists[1]},
                                      {"only_b", lists[2]}};
    reply.text += fmt::format("\nNear {} in both: {}\nOnly in A: {}\nOnly in B: {}\n", inQuotes(word),
                              join(lists[0], ", "), join(lists[1], ", "), join(lists[2], ", "));
    ModelCache cache(invocation.workspace().folder());
    for (size_t side = 0; side < 2; ++side) {
        const Run& run = runs.at(side);
        if (!hasRunningText(run)) continue;
        const Table lines = findUses(*cache.corpusOf(run, invocation.terminal.progress()), word, 5).table();
        own[side == 0 ? "lines_a" : "lines_b"] = lines.toJson();
        reply.text += fmt::format("\nIn the text of {}\n{}", run.name, lines.toText());
    }
}

Reply compareSpaces(Invocation& invocation) {
    const Settings& options = invocation.options;
    Workspace& workspace = invocation.workspace();
    const std::array runs{invocation.run(), invocation.questioned(invocation.arguments.at("OTHER"))};
    std::optional<Run> twin;
    const std::vector<Run> all = listRuns(workspace);
    if (const Run* found = seedTwinOf(runs[0], runs[1], all)) twin = *found;
    if (invocation.given.contains("twin")) twin = findRun(workspace, options.text("twin"));
    const auto first = vectorsOf(invocation, runs[0]);
    const std::string wanted = options.real("epoch") >= 0 ? "no" : options.text("control");
    const ShuffledControl control(workspace, runs[0], runs[1],
                                  wanted == "auto"  ? ControlWanted::IfQuick
                                  : wanted == "yes" ? ControlWanted::Always
                                                    : ControlWanted::Never,
                                  invocation.terminal.progress());
    const SpaceComparison found(*first, *vectorsOf(invocation, runs[1]),
                                twin ? vectorsOf(invocation, *twin).get() : nullptr,
                                {options.count("neighbors"), options.count("min-count"), options.count("words")},
                                control.spaces, invocation.terminal.progress());
    if (!control.note.empty())
        invocation.terminal.warn(
            {control.note + (control.isPostponed ? " --control yes trains it, for the final snapshots." : "")});
    Reply reply{found.json(options.count("k")),
                fmt::format("A is {} and B is {}: {} seen at least {} in both.\n{}{}\n", runs[0].name, runs[1].name,
                            countOf(found.words.size(), "word"), countOf(found.options.leastCount, "time"),
                            found.table(options.count("k")).toText(), found.finding())};
    reply.json["twin"] = twin ? Json(twin->id) : Json();
    if (invocation.given.contains("word"))
        addWordDetail(invocation, found, runs, std::string(first->word(requireWord(*first, options.text("word")))),
                      reply);
    return reply;
}

Reply scoreRuns(Invocation& invocation) {
    const Settings& options = invocation.options;
    std::vector<ScoreTable::Contestant> runs;
    for (const std::string& reference : invocation.lists.at("RUN")) {
        const Run run = invocation.questioned(reference);
        runs.push_back({run.name, vectorsOf(invocation, run)});
    }
    const Words& sets = invocation.lists["set"];
    const size_t restriction = options.count("restrict-vocab");
    const ScoreTable scores(runs, sets.empty() ? availableSets(invocation.workspace().folder()) : sets,
                            {.encoding = options.text("encoding"),
                             .restriction = restriction > 0 ? restriction : SIZE_MAX,
                             .search = chosenSearch(options, 1)},
                            invocation.terminal.progress());
    invocation.terminal.warn(scores.warnings);
    return {scores.json(), scores.table().toText() + scores.caption() + '\n'};
}

}  // namespace

std::vector<Command> spaceCommands() {
    return {
        {.name = "map",
         .help = "Print the places of words on a flat map.",
         .arguments = {runArgument(), {"QUERY", "A word or a sum of words to show.", false}},
         .options =
             Declaration{
                 {.name = "projection",
                  .initial = mapKindNames.front(),
                  .help = "The analogy's plane, PCA near the query, PCA of all, t-SNE, UMAP, or two formulas.",
                  .choices = mapKindNames},
                 {.name = "words",
                  .initial = MapRequest().words,
                  .help = "How many of the most frequent words to place.",
                  .min = 1},
                 textOption("list", "Place only these words, given between commas."),
                 textOption("x-axis", "A sum such as \"she - he\"; x is each word's cosine to it."),
                 textOption("y-axis", "Likewise."),
                 {.name = "seed", .initial = 1, .help = "For t-SNE and UMAP.", .max = UINT32_MAX},
                 {.name = "clusters", .initial = 0, .help = "Also sort the words into so many clusters.", .max = 100},
                 epochOption(),
                 switchOption("csv", "Print CSV instead of a table.")} +
             listFileOptions(),
         .run = mapWords},
        {.name = "similarity",
         .help = "Print the cosines between some words, and the odd one out.",
         .arguments = {runArgument(), {"WORD", "A word.", false, true}},
         .options = listFileOptions() + Declaration{epochOption()},
         .run = compareWords},
        {.name = "diff",
         .help = "Rank the words that two runs share by how much their neighbours differ.",
         .arguments = {runArgument(), {"OTHER", "The run to compare it with."}},
         .options = {countOption(),
                     {.name = "neighbors",
                      .initial = 0,
                      .help = "How many to compare; 0 takes a tenth of the words, up to 100.",
                      .max = 1000},
                     {.name = "min-count",
                      .initial = 0,
                      .help = "The least count in both corpora; 0 takes 50, or less in a small one."},
                     {.name = "words",
                      .initial = SpaceComparison::Options().words,
                      .help = "Compare at most so many of the most frequent.",
                      .min = 3},
                     textOption("twin", "RUN with another seed. Without this, the workspace is searched for one."),
                     {.name = "control",
                      .initial = "auto",
                      .help = "Whether to train both models again on their shuffled texts, to see how much change is "
                              "chance. auto does if that is quick.",
                      .choices = {"auto", "yes", "no"}},
                     textOption("word", "Also list this word's neighbours and its lines in both corpora."),
                     epochOption()},
         .run = compareSpaces},
        {.name = "scores",
         .help = "Score runs on evaluation sets, on the items that all of them cover.",
         .arguments = {{"RUN", runArgument().help, true, true}},
         .options =
             Declaration{
                 textOption("set",
                            "Analogies or rated pairs. Give it again for more; without it, all in the workspace."),
                 restrictionOption(), epochOption(), encodingSetting()} +
             methodOptions(),
         .run = scoreRuns},
    };
}

}  // namespace lexiscope::cli
