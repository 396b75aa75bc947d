// Commands that show how a static word model works.

#include "app/cli/command.h"
#include "core/queries/words/count_excerpt.h"
#include "core/queries/words/count_ratios.h"
#include "core/queries/words/piece_shares.h"
#include "core/queries/words/update_steps.h"
#include "core/runs/model_cache.h"

namespace lexiscope::cli {
namespace {

/// A run's model as one capability and as vectors, and the text that it was trained on.
template <typename Capability>
struct Opened {
    enum class State { Without, With };

    explicit Opened(Invocation& invocation, State state = State::Without) {
        const Run run = invocation.run();
        ModelCache cache(invocation.workspace().folder());
        const auto loaded = state == State::With ? cache.modelWithState(run) : modelOf(invocation, run);
        model = requireCapability<Capability>(loaded, run);
        vectors = requireCapability<WordVectors>(loaded, run);
    }

    std::shared_ptr<const Capability> model;
    std::shared_ptr<const WordVectors> vectors;
};

std::shared_ptr<const IndexedCorpus> textOf(Invocation& invocation) {
    return ModelCache(invocation.workspace().folder()).corpusOf(invocation.run(), invocation.terminal.progress());
}

std::string typedWords(Invocation& invocation) {
    return join(invocation.lists["WORD"], ", ");
}

Reply showCounts(Invocation& invocation) {
    const Opened<Counted> run(invocation);
    Counted::Recipe recipe = run.model->recipe();
    if (invocation.options.count("window") > 0) {
        if (recipe.window == 0) throw UsageError("This run counts words in documents, so it has no window.");
        recipe.window = invocation.options.count("window");
    }
    const CountExcerpt found(textOf(invocation), *run.vectors, recipe, typedWords(invocation));
    auto [row, column] = found.strongestCell();
    if (invocation.given.contains("cell")) {
        const std::string cell = invocation.options.text("cell");
        const std::vector<std::string_view> parts = split(cell, ':');
        row = parseNumber<int64_t>(parts.front()).value_or(0) - 1;
        column = parseNumber<int64_t>(parts.back()).value_or(0) - 1;
        if (parts.size() != 2 || row >= found.rows.size() || column >= found.columns.size())
            throw UsageError("--cell takes ROW:COLUMN, from 1:1 to {}:{}.", found.rows.size(), found.columns.size());
    }
    const Table steps = found.arithmetic(row, column);
    const Table uses = found.sentences(row, column, invocation.options.count("k")).table();
    return {{{"rows", found.rows},
             {"columns", found.columns},
             {"whole", found.whole},
             {"counts", rowsOf(found.counts, found.columns.size())},
             {"weights", rowsOf(found.weights, found.columns.size())},
             {"singular_values", found.singularValues},
             {"factors", rowsOf(found.factors, found.singularValues.size())},
             {"cell", {{"row", row}, {"column", column}, {"steps", steps.toJson()}, {"uses", uses.toJson()}}}},
            fmt::format("Counts\n{}\n{}\n{}\nThe SVD of {}\n{}\n{}\n{}", found.table(found.counts, 0).toText(),
                        found.weightingName(), found.table(found.weights, 2).toText(),
                        found.whole ? "the table" : "this excerpt", found.table(found.factors, 2).toText(),
                        steps.toText(), uses.toText())};
}

Reply findDocuments(Invocation& invocation) {
    const Opened<DocumentSearch> run(invocation);
    const Table table = searchDocuments(*textOf(invocation), *run.vectors, *run.model, invocation.arguments.at("TEXT"),
                                        invocation.options.count("k"));
    return {{{"results", table.toJson()}}, table.toText()};
}

Reply showUpdate(Invocation& invocation) {
    const Settings& options = invocation.options;
    const Opened<Stepwise> run(invocation, Opened<Stepwise>::State::With);
    const size_t position = options.count("place");
    const UpdateSteps steps(
        *textOf(invocation), *run.vectors, *run.model, invocation.arguments["TEXT"],
        {position > 0 ? std::optional(position - 1) : std::nullopt, options.count("pair") - 1, options.count("seed")});
    Table vectors{{"Vector", "Before", "After"}};
    const auto start = [](const Vector& vector) {
        return fmt::format("{:7.4f}{}", fmt::join(std::span(vector).first(std::min<size_t>(4, vector.size())), " "),
                           vector.size() > 4 ? " …" : "");
    };
    for (const auto& [name, before, after] : steps.moved()) {
        vectors.rows.push_back({(vectors.rows.size() < steps.update.inputs.size() ? "input " : "output ") + name,
                                start(before), start(after)});
    }
    return {steps.json(), fmt::format("{}\n{}\n\n{}\n{}\n{}\n{}", join(steps.words, " "), steps.setting(), steps.rule(),
                                      steps.questionTable().toText(), steps.outcome(), vectors.toText())};
}

Reply showRatios(Invocation& invocation) {
    const Opened<CountFit> run(invocation, Opened<CountFit>::State::With);
    const CountRatios found(textOf(invocation)->text, *run.vectors, *run.model, typedWords(invocation));
    const Table keyed{{"word", "first", "second", "ratio", "fitted"}, found.ratios.rows};
    Reply reply{{{"words", found.words}, {"ratios", keyed.toJson()}, {"error", found.error()}},
                fmt::format("{}Over these two words' counts, a fitted logarithm is typically off by {:.2f}.\n",
                            found.ratios.toText(), found.error())};
    for (Json& row : reply.json["ratios"]) {
        if (!row["ratio"].is_number()) row["ratio"] = nullptr;
    }
    if (!invocation.options.flag("cells")) return reply;
    reply.json["cells"] = found.fitTable().toJson();
    reply.text += '\n' + found.fitTable().toText();
    return reply;
}

Reply showPieces(Invocation& invocation) {
    const Opened<Subwords> run(invocation);
    const PieceShares found(*run.vectors, *run.model, invocation.arguments.at("WORD"));
    return {{{"word", found.word}, {"unseen", found.unseen}, {"pieces", found.table().toJson()}},
            found.table().toText()};
}

Reply showSenses(Invocation& invocation) {
    const Opened<Senses> run(invocation);
    Json senses = Json::array();
    Table table{{"Sense", "Share", "Nearest"}};
    const WordId word = requireWord(*run.vectors, invocation.arguments.at("WORD"));
    for (const auto& [share, nearest] : run.model->sensesOf(word, invocation.options.count("k"))) {
        Json& own = senses.emplace_back(Json{{"share", share}, {"results", Json::array()}});
        Words names;
        for (const auto [other, cosine] : nearest)
            own["results"].push_back({{"word", names.emplace_back(run.vectors->word(other))}, {"score", cosine}});
        table.rows.push_back({Cell::integer(senses.size()), Cell::figure(formatPercent(share)), join(names, ", ")});
    }
    return {{{"senses", senses}}, table.toText()};
}

}  // namespace

std::vector<Command> insideCommands() {
    return {
        {.name = "counts",
         .help = "Show a counted run's table as counts, weights and SVD, and the arithmetic of one cell.",
         .arguments = {runArgument(), {"WORD", "A word whose row to show.", false, true}},
         .options =
             {{.name = "window", .initial = 0, .help = "Count with this window; 0 is the run's own.", .max = 1000},
              textOption("cell", "The cell to explain, as ROW:COLUMN from 1. Without it, the largest."),
              countOption(),
              epochOption()},
         .run = showCounts},
        {.name = "search",
         .help = "Rank a TF-IDF run's documents for a text.",
         .arguments = {runArgument(), {"TEXT", "What to look for."}},
         .options = {countOption(), epochOption()},
         .run = findDocuments},
        {.name = "step",
         .help = "Work one update of skip-gram or CBOW through. The run does not change.",
         .arguments = {runArgument(), {"TEXT", "A sentence, or a word for which to find one.", false}},
         .options = {{.name = "place", .initial = 0, .help = "The centre, from 1 among the known words; 0 chooses."},
                     {.name = "pair", .initial = 1, .help = "Which context word predicts it, in skip-gram.", .min = 1},
                     {.name = "seed", .initial = 1, .help = "For drawing the noise words.", .max = UINT32_MAX}},
         .run = showUpdate},
        {.name = "ratios",
         .help = "Show GloVe's ratios of probabilities for two words, and how well it fits their counts.",
         .arguments = {runArgument(), {"WORD", "The two words, and then any probe words.", false, true}},
         .options = {switchOption("cells", "Also list every true and fitted log count.")},
         .run = showRatios},
        {.name = "ngrams",
         .help = "List a word's character n-grams, with each one's share of its vector.",
         .arguments = {runArgument(), {"WORD", "Any word."}},
         .options = {epochOption()},
         .run = showPieces},
        {.name = "senses",
         .help = "List the neighbours of each sense of a word.",
         .arguments = {runArgument(), {"WORD", "One word of the run's vocabulary."}},
         .options = {countOption(), epochOption()},
         .run = showSenses}};
}

}  // namespace lexiscope::cli
