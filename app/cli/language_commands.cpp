#include <cmath>

#include "app/cli/command.h"
#include "core/eval/generation.h"
#include "core/queries/compare/comparison.h"
#include "core/queries/compare/disagreement.h"
#include "core/queries/language/rescoring.h"
#include "core/queries/language/units.h"
#include "core/runs/run_text.h"

namespace lexiscope::cli {
namespace {

/// Null if the run is of another kind.
std::shared_ptr<const MaskedLm> maskedModelOf(Invocation& invocation) {
    const Run run = invocation.run();
    return hasCapability(run, MaskedLm::capability) ? loadAs<MaskedLm>(invocation.workspace(), run) : nullptr;
}

Reply scoreBothWays(const TwoWayLm& model, const std::string& typed) {
    const TwoWayPerplexity score(model, tokenize(qString(typed).toStdString(), model.lexicon().textSettings()));
    Words written;
    model.lexicon().encode(typed, false, &written);
    Reply reply{score.json()};
    Json& tokens = reply.json["tokens"] = Json::array();
    Table table{{"Token", "Forward", "Backward"}};
    for (size_t i = 0; i < written.size(); ++i) {
        const double forward = score.probabilities[0][i];
        const double backward = score.probabilities[1][i];
        tokens.push_back({{"token", written[i]},
                          {"log10", std::log10(forward * backward) / 2},
                          {"forward", forward},
                          {"backward", backward}});
        table.rows.push_back({written[i], Cell::significant(forward, 4), Cell::significant(backward, 4)});
    }
    reply.text = table.toText() + '\n' + score.table().toText();
    return reply;
}

Reply scoreText(Invocation& invocation) {
    const std::string& typed = invocation.arguments.at("TEXT");
    if (hasCapability(invocation.run(), TwoWayLm::capability))
        return scoreBothWays(*loadAs<TwoWayLm>(invocation.workspace(), invocation.run()), typed);
    const auto masked = maskedModelOf(invocation);
    const auto model = masked ? nullptr : languageModelOf(invocation);
    const ScoredText scored =
        masked ? scoreMasked(*masked, typed, invocation.terminal.progress()) : ScoredText(*model, typed, false);
    if (model && hasMask(typed))
        invocation.terminal.warn({"This model has no mask token, so the mask is scored as ordinary text."});
    if (scored.written.empty()) throw Error("The text has no tokens to score.");
    if (!scored.notice.empty()) invocation.terminal.say(scored.notice);
    if (!scored.total.problem.empty()) invocation.terminal.warn({scored.total.problem});
    Reply reply{scored.total.json(), scored.table().toText() + '\n' + scored.total.table().toText()};
    Json& tokens = reply.json["tokens"] = Json::array();
    const auto* ngrams = invocation.options.flag("explain") ? dynamic_cast<const NgramLm*>(model.get()) : nullptr;
    for (size_t i = 0; i < scored.written.size(); ++i) {
        tokens.push_back({{"token", scored.written[i]},
                          {"log10", std::log10(scored.probabilities[i])},
                          {"probability", scored.probabilities[i]},
                          {"unknown", scored.isUnknown(i)}});
        if (ngrams == nullptr) continue;
        const NgramLm::Arithmetic arithmetic = ngrams->explain(scored.text.sentenceBefore(i), scored.text.tokens[i]);
        tokens.back().update({{"formula", arithmetic.formula}, {"steps", arithmetic.steps.toJson()}});
        reply.text += fmt::format("\n{}\n{}", arithmetic.formula, arithmetic.steps.toText());
    }
    return reply;
}

Reply listLikeliest(const std::vector<double>& distribution, const WordList& symbols, size_t count, bool normalised) {
    Json results = Json::array();
    Table table{{"Token", normalised ? "Probability" : "Score"}};
    for (const auto& [token, probability] : likeliest(distribution, count)) {
        results.push_back({{"token", symbols[token]}, {"probability", probability}});
        table.rows.push_back({std::string(symbols[token]), Cell::significant(probability, 4)});
    }
    return {{{"results", results}, {"normalised", normalised}}, table.toText()};
}

Reply predictNext(Invocation& invocation) {
    const std::string& typed = invocation.arguments.at("TEXT");
    const size_t count = invocation.options.count("k");
    if (const auto masked = maskedModelOf(invocation))
        return listLikeliest(fillFirstMask(*masked, typed), masked->tokenizer().vocabulary().words, count, true);
    const auto model = languageModelOf(invocation);
    if (hasMask(typed))
        invocation.terminal.say(
            "This model reads from left to right, so it predicts the gap from the words before it.");
    const LmText text = model->lexicon().encode(textBeforeMask(typed, model->lexicon()), true);
    const std::vector<double> distribution = model->next(text);
    Reply reply = listLikeliest(distribution, model->lexicon().vocabulary().words, count, model->isNormalised());
    if (const auto* ngrams = dynamic_cast<const NgramLm*>(model.get()); ngrams != nullptr && model->isNormalised()) {
        const double share = reply.json["unseen_share"] = unseenShare(*ngrams, text, distribution);
        reply.text += fmt::format("Words never seen after this history share {}. V is {}.\n", formatPercent(share),
                                  model->lexicon().describe());
    }
    return reply;
}

Reply showGates(Invocation& invocation) {
    const Run run = invocation.run();
    const auto model = loadAs<CausalLm>(invocation.workspace(), run);
    const GateReading reading(*model, *requireCapability<Gates>(model, run), invocation.arguments.at("TEXT"),
                              invocation.options.count("layer"));
    Reply reply{{{"tokens", reading.tokens}, {"layers", reading.layers}},
                reading.table(invocation.options.count("unit")).toText()};
    for (size_t part = 0; part < reading.parts.size(); ++part) {
        for (size_t token = 0; token < reading.tokens.size(); ++token)
            reply.json[Gates::partNames.at(part)].push_back(reading.parts[part].row(token));
    }
    return reply;
}

Reply rescore(Invocation& invocation) {
    const Settings& options = invocation.options;
    const std::vector<std::string>& typed = invocation.lists["CANDIDATE"];
    if (typed.empty() != invocation.given.contains("nbest"))
        throw UsageError("Give either candidates or --nbest PATH.");
    const Rescoring rescoring(
        *languageModelOf(invocation),
        typed.empty() ? readNbest(options.text("nbest"), options.text("references"), options.text("score-parts"))
                      : typedCandidates(typed),
        invocation.terminal.progress());
    invocation.terminal.warn(rescoring.input().warnings);
    const double weight = options.real("weight");
    const Table results =
        rescoring.input().lists.size() == 1 ? rescoring.ranking(0, weight) : rescoring.winners(weight);
    Reply reply{{{"weight", weight}, {"unknown_rate", rescoring.unknownRate()}, {"results", results.toJson()}},
                results.toText()};
    if (!rescoring.hasReferences()) return reply;
    reply.json.update({{"wer", rescoring.wordErrorRate(weight)},
                       {"oracle_wer", rescoring.oracleRate()},
                       {"curve", rescoring.errorTable().toJson()}});
    reply.text =
        fmt::format("{}\nWord error rate: {:.2f}% at weight {}, {:.2f}% without the model, and {:.2f}% at best.\n",
                    rescoring.errorTable().toText(), 100 * rescoring.wordErrorRate(weight), weight,
                    100 * rescoring.wordErrorRate(0), 100 * rescoring.oracleRate());
    return reply;
}

Reply compareRuns(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    const Settings& options = invocation.options;
    // A comparison says for itself which of its runs did not finish.
    std::vector<Run> runs;
    for (const std::string& reference : invocation.lists.at("RUN")) runs.push_back(findRun(workspace, reference));
    ModelCache cache(workspace.folder());
    const Comparison comparison(cache, runs, options.text("metric"), options.text("test"),
                                invocation.terminal.progress());
    if (invocation.given.contains("metric") && comparison.metric != options.text("metric")) {
        throw Error("None of these runs has {}. They have {}.", inQuotes(options.text("metric")),
                    comparison.metrics.empty() ? "no metrics" : join(comparison.metrics, ", "));
    }
    invocation.terminal.warn(comparison.warnings());
    const Table table = comparison.table();
    const std::string format = options.text("format");
    Reply reply{{{"metric", comparison.metric},
                 {"comparable", comparison.panels.size() == 1},
                 {"reason", comparison.whySplit()},
                 {"rows", table.toJson()},
                 {"caption", comparison.caption(workspace)},
                 {"warnings", comparison.warnings()}},
                format == "csv"     ? table.toCsv()
                : format == "latex" ? table.toLatex()
                                    : metricTitle(comparison.metric) + '\n' + table.toText()};
    if (const size_t count = options.count("disagreements"); count > 0) {
        if (runs.size() != 2) throw UsageError("--disagreements needs exactly two runs.");
        const Table found = disagreementTable(disagreementsOf(cache, runs[0], runs[1], count));
        reply.json["disagreements"] = found.toJson();
        reply.text += '\n' + found.toText();
    }
    return reply;
}

}  // namespace

Setting alphaOption() {
    return {.name = "alpha", .initial = 0.0, .help = "For an add-α run, use this α instead of its own."};
}

std::shared_ptr<const CausalLm> languageModelOf(Invocation& invocation) {
    const Run run = invocation.run();
    const double alpha = invocation.given.value("alpha", 0.0);
    if (alpha == 0) return loadAs<CausalLm>(invocation.workspace(), run);
    if (auto changed = loadAs<NgramLm>(invocation.workspace(), run)->withAlpha(alpha)) return changed;
    throw Error("--alpha applies only to a run with add-one or add-alpha smoothing.");
}

std::vector<Command> languageCommands() {
    const Argument prompt{"TEXT", "The text so far; it may be empty."};
    return {
        {.name = "score",
         .help = "Give the probability of each token of a text.",
         .arguments = {runArgument(), {"TEXT", "The text to score."}},
         .options = {switchOption("explain", "Show an n-gram model's arithmetic for each token."), alphaOption()},
         .run = scoreText},
        {.name = "predict",
         .help = "List the likeliest next tokens, or those for the first [MASK].",
         .arguments = {runArgument(), prompt},
         .options = {countOption(), alphaOption()},
         .run = predictNext},
        {.name = "gates",
         .help = "Show an LSTM's gates and cells as it reads a text.",
         .arguments = {runArgument(), {"TEXT", "The text to read."}},
         .options = {{.name = "layer", .initial = 1, .help = "Which layer, from the bottom.", .min = 1},
                     {.name = "unit",
                      .initial = 0,
                      .help = "The unit in the table; 0 gives the mean. JSON has them all."}},
         .run = showGates},
        {.name = "rescore",
         .help = "Rank candidates by their own score plus a weighted language model score.",
         .arguments = {runArgument(),
                       {"CANDIDATE", "A text, perhaps with its score in brackets at the end.", false, true}},
         .options = {textOption("nbest",
                                "A file of id, score and text between tabs, an ESPnet folder, builtin:transcripts or "
                                "builtin:translations."),
                     textOption("references", "The right text for each id, for word error rates."),
                     {.name = "weight", .initial = 0.5, .help = "How much the language model counts.", .max = 1000},
                     {.name = "score-parts",
                      .initial = usualScoreParts,
                      .help = "How to weight the parts of an ESPnet score."},
                     alphaOption()},
         .run = rescore},
        {.name = "compare",
         .help = "Put runs side by side, with only the settings that differ.",
         .arguments = {{"RUN", "The runs to compare.", true, true}},
         .options = {textOption("metric", "The metric, such as valid/perplexity."),
                     textOption("test", "Also score the language models on this text."),
                     {.name = "format",
                      .initial = "text",
                      .help = "How to print the table.",
                      .choices = {"text", "csv", "latex"}},
                     {.name = "disagreements",
                      .initial = 0,
                      .help = "List this many validation sentences on which two runs differ most."}},
         .run = compareRuns},
    };
}

}  // namespace lexiscope::cli
