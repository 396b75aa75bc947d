#include "app/cli/command.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/formats/running_text.h"
#include "core/queries/words/evaluate.h"
#include "core/queries/words/word_watch.h"
#include "core/runs/models.h"
#include "core/runs/run_tasks.h"
#include "core/runs/run_text.h"
#include "core/store/snapshots.h"

namespace lexiscope::cli {
namespace {

Reply answerReply(const WordVectors& vectors, const WordQuery& query, const SearchOptions& options) {
    const Answers answers = search(vectors, query, options);
    const auto entry = [&](const Neighbour& neighbour) {
        const auto count = vectors.count(neighbour.word);
        return Json{{"word", vectors.word(neighbour.word)},
                    {"score", neighbour.score},
                    {"count", count ? Json(*count) : Json()}};
    };
    Reply reply{{{"results", Json::array()},
                 {"method", methodName(options.method)},
                 {"query_words_kept", options.keepQueryWords}},
                {}};
    Table table{{"Word", options.method == Method::CosMul ? "3CosMul" : "Cosine", "Count"}};
    for (const Neighbour& neighbour : answers.best) {
        reply.json["results"].push_back(entry(neighbour));
        const auto count = vectors.count(neighbour.word);
        table.rows.push_back({std::string(vectors.word(neighbour.word)), Cell::real(neighbour.score, 4),
                              count ? Cell::integer(*count) : Cell::figure("n/a")});
    }
    reply.text = table.toText();
    if (const std::vector<std::string> unseen = unseenWords(vectors, query); !unseen.empty()) {
        reply.json["unseen"] = unseen;
        reply.text += fmt::format("Not in the vocabulary, and made from n-grams: {}.\n", join(unseen, ", "));
    }
    if (answers.expected) {
        reply.json["expected"] = entry(answers.expected->found);
        reply.json["expected"]["rank"] = answers.expected->rank;
        reply.text +=
            fmt::format("{} has rank {}, with {:.4f}.\n", inQuotes(vectors.word(answers.expected->found.word)),
                        withCommas(answers.expected->rank), answers.expected->found.score);
    }
    if (query.terms.size() > 1 && !options.keepQueryWords) {
        reply.text += "The query's words are left out";
        reply.text += answers.hiddenWinner ? fmt::format("; with them, {} comes first.\n",
                                                         inQuotes(vectors.word(answers.hiddenWinner->word)))
                                           : ".\n";
        if (answers.hiddenWinner) reply.json["first_if_kept"] = entry(*answers.hiddenWinner);
    }
    return reply;
}

Reply neighbours(Invocation& invocation) {
    const auto vectors = vectorsOf(invocation, invocation.run());
    return answerReply(*vectors, {{{requireWord(*vectors, invocation.arguments.at("WORD")), 1}}, {}},
                       {.count = invocation.options.count("k")});
}

Reply watch(Invocation& invocation) {
    const Table table = WordWatch().follow(invocation.workspace(), invocation.run(), invocation.arguments["WORDS"],
                                           invocation.terminal.progress());
    Json rows = Json::array();
    for (const auto& row : table.rows) {
        Json& entry = rows.emplace_back(Json{{"epoch", Json::parse(row[0].exact)}});
        for (size_t i = 1; i < row.size(); ++i) entry["nearest"][table.columns[i]] = row[i].text;
    }
    return {rows, table.toText()};
}

Reply analogy(Invocation& invocation) {
    const auto vectors = vectorsOf(invocation, invocation.run());
    WordQuery query = parseWordQuery(*vectors, invocation.arguments.at("QUERY"));
    if (invocation.given.contains("expect")) query.expected = requireWord(*vectors, invocation.options.text("expect"));
    return answerReply(*vectors, query, chosenSearch(invocation.options, invocation.options.count("k")));
}

Reply evaluate(Invocation& invocation) {
    const Settings& options = invocation.options;
    const bool analogies = invocation.given.contains("analogies");
    const auto given = [&](const char* name) { return invocation.given.contains(name); };
    if (std::ranges::count_if(std::array{"analogies", "similarity", "corpus", "task"}, given) != 1)
        throw UsageError("Give one of --analogies FILE, --similarity FILE, --corpus SRC and --task SRC.");
    if (given("task") || given("target") || (given("corpus") && learnsTask(invocation.run())))
        return evaluateOnExamples(invocation);
    if (invocation.given.contains("corpus")) return evaluateOnCorpus(invocation);
    const size_t restriction = options.count("restrict-vocab");
    const EvaluationRequest request{
        analogies ? EvaluationRequest::Kind::Analogies : EvaluationRequest::Kind::Similarity,
        options.text(analogies ? "analogies" : "similarity"), options.text("encoding"),
        restriction > 0 ? restriction : SIZE_MAX, chosenSearch(options, 1)};
    const Run run = invocation.run();
    const Evaluation evaluation = evaluateVectors(*vectorsOf(invocation, run), request, invocation.terminal.progress());
    const double epoch = options.real("epoch") >= 0
                             ? options.real("epoch")
                             : chosenSnapshot(listSnapshots(invocation.workspace(), run.id)).position.epoch;
    storeEvaluation(invocation.workspace(), run, epoch, request, evaluation);

    invocation.terminal.warn(evaluation.warnings);
    Reply reply{evaluation.json, evaluation.scores.toText()};
    if (analogies) {
        reply.text += fmt::format("Skipped for an unknown word: {}. Query words are {}.\n",
                                  countOf(evaluation.json.at("skipped"), "question"),
                                  request.search.keepQueryWords ? "kept" : "left out");
    }
    if (options.flag("failures")) {
        reply.json["failures"] = evaluation.failures.toJson();
        reply.text += '\n' + evaluation.failures.toText();
    }
    return reply;
}

Reply printVector(Invocation& invocation) {
    const auto vectors = vectorsOf(invocation, invocation.run());
    const WordId word = requireWord(*vectors, invocation.arguments.at("WORD"));
    const Vector vector = vectors->vector(word);
    return {{{"word", vectors->word(word)}, {"unseen", WordVectors::isComposed(word)}, {"vector", vector}},
            fmt::format("{}\n", fmt::join(vector, " ")),
            Exit::Done,
            -1};
}

}  // namespace

Declaration methodOptions() {
    return {{.name = "method",
             .initial = methodName(Method::CosAdd),
             .help = "How to score an analogy.",
             .choices = {methodName(Method::CosAdd), methodName(Method::CosMul)}},
            switchOption("keep-query-words", "Let the query's own words be answers.")};
}

SearchOptions chosenSearch(const Settings& options, size_t count) {
    return {count, methodNamed(options.text("method")), options.flag("keep-query-words")};
}

Setting restrictionOption() {
    return {.name = "restrict-vocab",
            .initial = usualRestriction,
            .help = "Use only this many of the most frequent words; 0 uses all."};
}

std::vector<Command> wordCommands() {
    const std::string queryHelp = "A word, a sum such as \"king - man + woman\", or \"man : king :: woman : ?\".";
    return {
        {.name = "neighbors",
         .help = "List the words nearest to a word.",
         .arguments = {runArgument(), {"WORD", "One word; a model of n-grams also takes one that it has not seen."}},
         .options = {countOption(), epochOption()},
         .run = neighbours},
        {.name = "watch",
         .help = "List some words' nearest neighbours at every snapshot.",
         .arguments = {runArgument(), {"WORDS", "Words separated by commas or spaces.", false}},
         .run = watch},
        {.name = "analogy",
         .help = "List the words nearest to a sum of words.",
         .arguments = {runArgument(), {"QUERY", queryHelp}},
         .options = Declaration{countOption(), textOption("expect", "Also give this word's rank."), epochOption()} +
                    methodOptions(),
         .run = analogy},
        {.name = "eval",
         .help = "Score a run on analogies, rated word pairs, a text or a task.",
         .arguments = {runArgument()},
         .options = Declaration{textOption("analogies", "A file of analogy questions, or builtin:analogies."),
                                textOption("similarity", "A file of word pairs with ratings."),
                                textOption("corpus", "A text on which to measure a language model's perplexity."),
                                {.name = "context",
                                 .initial = 0,
                                 .help = "Show the model at most its last so many tokens; 0 reads as it usually does.",
                                 .max = 1e6},
                                {.name = "stride",
                                 .initial = 0,
                                 .help = "How far a network's window of --context moves at a time. 1 shows every token "
                                         "all of it; 0 is half a window.",
                                 .max = 1e6},
                                {.name = "sample-words",
                                 .initial = usualSampleWords,
                                 .help = "The size of the fixed sample for pseudo-perplexity and for first guesses.",
                                 .min = 1},
                                switchOption("guesses", "Also count how often a causal model's first guess is right."),
                                restrictionOption(),
                                switchOption("failures", "Also list what the run gets wrong."),
                                epochOption(),
                                encodingSetting()} +
                    taskEvaluationOptions() + only(runningTextDeclaration(), {"as-written"}) + methodOptions(),
         .run = evaluate},
        {.name = "vector",
         .help = "Print a word's vector.",
         .arguments = {runArgument(), {"WORD", "One word."}},
         .options = {epochOption()},
         .run = printVector},
    };
}

}  // namespace lexiscope::cli
