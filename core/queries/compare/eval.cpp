#include "core/queries/compare/eval.h"

#include "core/base/text_reader.h"
#include "core/eval/latent_codes.h"
#include "core/formats/running_text.h"
#include "core/formats/task_file.h"
#include "core/queries/language/precision_cost.h"
#include "core/queries/tasks/evaluate_task.h"
#include "core/queries/tasks/mistakes.h"
#include "core/queries/tasks/translate.h"
#include "core/queries/words/word_space.h"
#include "core/runs/run_tasks.h"
#include "core/runs/run_text.h"
#include "core/store/metrics.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

Report scoreOnExamples(QueryContext& context) {
    const Settings& options = context.options;
    const TaskRequest request{options.text(context.has("task") ? "task" : "corpus"), options.text("target"),
                              context.givenAmong(taskFileDeclaration() + Declaration{encodingSetting()}),
                              options.count("beam"), chosenLayerWeights(options)};
    Warnings warnings;
    const TaskScore score =
        evaluateOnTask(context.workspace(), context.run(), context.model<Model>(), request, warnings, context.progress);
    Report out{score.json(), score.table().toText(), warnings};
    out.json["warnings"] = warnings;
    return out;
}

Report scoreReconstruction(const LatentLm& model, const LmText& text, const Progress& progress) {
    const Reconstruction found(model, text.tokens, progress);
    const Perplexity none{
        .log10 = NAN,
        .tokens = found.tokens,
        .oov = text.unknownAt.size(),
        .unknown = text.unknownAt.size(),
        .normalised = false,
        .problem = "This model predicts codes, which lose some of the text, so it has no perplexity."};
    Report out{none.json(), found.table().toText() + none.problem + '\n'};
    out.json.update(
        {{"reconstruction_accuracy", found.accuracy()}, {"codes_in_use", found.codesInUse}, {"codes", found.codes}});
    return out;
}

Report scoreCausalModel(QueryContext& context, const Corpus& corpus) {
    const Settings& options = context.options;
    const size_t tokens = options.count("context");
    const auto withContext = [&](const std::shared_ptr<const CausalLm>& whole) {
        const auto narrowed = tokens > 0 ? whole->withContext(tokens, options.count("stride")) : nullptr;
        return narrowed ? narrowed : whole;
    };
    const auto whole = context.model<CausalLm>(context.run());
    auto model = withContext(whole);
    Warnings warnings;
    if (tokens > 0 && model == whole)
        warnings.push_back(fmt::format("--context changes nothing: this model always sees {}.", model->context()));
    // Only the float32 score is stored with the run.
    Perplexity score = evaluateOnText(context.workspace(), context.run(), *model, corpus, context.progress);
    std::optional<PrecisionCost> cost;
    if (const std::string precision = context.lowerPrecision(); !precision.empty()) {
        const double exact = score.value();
        model = withContext(context.model<CausalLm>());
        score = measurePerplexity(*model, model->lexicon().encodeCorpus(corpus.asWritten(), context.progress),
                                  context.progress);
        cost = {precision, score.value(), exact};
    }
    if (options.flag("guesses"))
        score.accuracy = topOneAccuracy(*model, sampleOfText(corpus, options.count("sample-words")), context.progress);
    if (!score.problem.empty()) warnings.push_back(score.problem);
    if (!score.normalised)
        warnings.emplace_back("This model gives scores, not probabilities, so it has no perplexity.");
    Report out{score.json(),
               fmt::format("{}The model sees {}, and chooses among {}.\n", score.table().toText(), model->context(),
                           model->lexicon().describe()),
               warnings};
    out.json["context"] = model->context();
    if (cost) {
        out.json.update(cost->json());
        out.text += cost->sentence() + '\n';
    }
    return out;
}

Report scoreOnText(QueryContext& context, const Model& model, const Corpus& corpus) {
    const Run& run = context.run();
    const Warnings ignored = warningIfAny(context.options.count("context") > 0
                                              ? "--context changes nothing: this model reads a sentence at a time."
                                              : "");
    if (const auto* masked = dynamic_cast<const MaskedLm*>(&model)) {
        const Perplexity score = evaluateOnText(context.workspace(), run, *masked, corpus, context.progress,
                                                context.options.count("sample-words"));
        const std::string caveat = masked->isDemonstration()
                                       ? score.problem
                                       : "Each token of a fixed sample is masked in turn and seen from both sides, so "
                                         "this cannot be compared with a perplexity.";
        return {score.json(), score.table().toText() + caveat + '\n', ignored};
    }
    if (const auto* twoWay = dynamic_cast<const TwoWayLm*>(&model)) {
        const TwoWayPerplexity score = evaluateOnText(context.workspace(), run, *twoWay, corpus, context.progress);
        return {score.json(),
                fmt::format("{}Each direction sees its own side of the sentence, and chooses among {}.\n",
                            score.table().toText(), twoWay->lexicon().describe()),
                ignored};
    }
    if (const auto* latent = dynamic_cast<const LatentLm*>(&model))
        return scoreReconstruction(*latent, latent->lexicon().encodeCorpus(corpus.text, context.progress),
                                   context.progress);
    if (hasCapability(run, CausalLm::capability) || !hasCapability(run, Contextual::capability))
        return scoreCausalModel(context, corpus);
    const Perplexity none{.log10 = NAN,
                          .tokens = context.model<Contextual>()->read(corpus.text, {}, SIZE_MAX).size(),
                          .normalised = false,
                          .problem = "This model has no softmax over words, so it has no perplexity."};
    return {none.json(), none.problem + '\n'};
}

}  // namespace

Signature Evaluation::signature() {
    return {
        "eval",
        "Score a run on analogies, rated word pairs, minimal pairs, a text or a task.",
        {},
        {runArgument()},
        Declaration{
            textOption("analogies", "A file of analogy questions, or builtin:analogies."),
            textOption("similarity", "A file of word pairs with ratings."),
            textOption("corpus", "A text on which to measure a language model's perplexity."),
            countOption("context", 0, "Limit the model's context to this many tokens; 0 leaves it as it is.", 0, 1e6),
            countOption("stride", 0,
                        "How many tokens a network's sliding window of --context moves at a time; 0 is half a window.",
                        0, 1e6),
            countOption("sample-words", usualSampleWords,
                        "The size of the fixed sample for pseudo-perplexity and for --guesses.", 1),
            switchOption("guesses", "Also give the accuracy of a causal model's most probable next token (top-1)."),
            restrictionOption(), epochOption(), encodingSetting(),
            textOption("task", "Labelled examples or sentence pairs on which to score a task model."),
            textOption("target", "For a translator, the line-aligned translations of --corpus."), beamOption(),
            layerWeightsOption(), precisionOption()} +
            minimalPairOptions() + taskFileDeclaration() + only(runningTextDeclaration(), {"as-written"}) +
            methodOptions(),
        {switchOption("failures", "Also list the analogies or pairs that the run gets wrong.")}};
}

Evaluation::Evaluation(QueryContext& context) : analogies(context.has("analogies")) {
    if (std::ranges::count_if(std::array{"analogies", "similarity", "minimal-pairs", "corpus", "task"},
                              [&](const char* name) { return context.has(name); }) != 1)
        throw UsageError(
            "Give one of --analogies FILE, --similarity FILE, --minimal-pairs SRC, --corpus SRC and --task SRC.");
    const bool predictsText = context.has("corpus") && hasCapability(context.run(), CausalLm::capability);
    if (!context.lowerPrecision().empty() && !predictsText)
        throw UsageError("--precision {} is for the perplexity of a causal model, with --corpus.",
                         context.lowerPrecision());
    if (context.has("minimal-pairs")) {
        summary = minimalPairs.emplace(context).report();
        storeResult(context.workspace(), context.run().id,
                    context.givenAmong(minimalPairOptions() + Declaration{epochOption()}), summary.json);
    } else if (context.has("task") || context.has("target") || (context.has("corpus") && learnsTask(context.run()))) {
        summary = scoreOnExamples(context);
    } else if (context.has("corpus")) {
        const auto model = context.model<Model>(context.run());
        const Corpus corpus = readSource(
            context.cache.workspace(), context.options.text("corpus"),
            {context.options.text("encoding"), context.givenAmong(runningTextDeclaration())}, context.progress);
        summary = scoreOnText(context, *model, corpus);
        const Warnings doubts = evaluationWarnings(context.workspace(), context.run(), corpus, context.progress);
        summary.warnings.insert(summary.warnings.end(), doubts.begin(), doubts.end());
        summary.json["warnings"] = doubts;
    } else {
        scoreVectors(context);
    }
}

void Evaluation::scoreVectors(QueryContext& context) {
    const Settings& options = context.options;
    const std::string source = options.text(analogies ? "analogies" : "similarity");
    // A card lists analogy and similarity sets together, so the file's content decides its kind.
    if (context.request.exploring && analogies && evaluationKind(source) == EvaluationRequest::Kind::Similarity) {
        analogies = false;
        context.request.given.merge_patch({{"analogies", nullptr}, {"similarity", source}});
    }
    const EvaluationRequest request{
        analogies ? EvaluationRequest::Kind::Analogies : EvaluationRequest::Kind::Similarity, source,
        options.text("encoding"), chosenRestriction(options), chosenSearch(options, 1)};
    const WordSpace space(context, context.run());
    const VectorEvaluation& found = vectors.emplace(evaluateVectors(*space.vectors, request, context.progress));
    epoch = space.snapshots.chosen().position.epoch;
    storeResult(context.workspace(), context.run().id, request.key(epoch), found.json);
    summary = {found.json, found.scores.toText(), found.warnings};
    if (analogies)
        summary.text += fmt::format("Skipped for an unknown word: {}. Query words are {}.\n",
                                    countOf(found.json.at("skipped"), "question"),
                                    request.search.keepQueryWords ? "kept" : "left out");
}

Report Evaluation::report(QueryContext& context) const {
    Report out = summary;
    out.json["precision"] = context.options.text("precision");
    if (minimalPairs && context.options.flag("failures")) out.add("failures", minimalPairs->failures());
    if (vectors && context.options.flag("failures")) out.add("failures", vectors->failures);
    return out;
}

}  // namespace lexiscope
