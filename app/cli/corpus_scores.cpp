#include "app/cli/command.h"
#include "core/api/contextual.h"
#include "core/eval/latent_codes.h"
#include "core/runs/models.h"
#include "core/runs/run_text.h"
#include "core/runs/sources.h"

namespace lexiscope::cli {
namespace {

Reply rebuildFromCodes(const LatentLm& model, const LmText& text, const Progress& progress) {
    const Reconstruction found(model, text.tokens, progress);
    const Perplexity none{
        .log10 = NAN,
        .tokens = found.tokens,
        .oov = text.unknownAt.size(),
        .unknown = text.unknownAt.size(),
        .normalised = false,
        .problem = "This model predicts codes, which lose some of the text, so it has no perplexity."};
    Reply reply{none.json(), found.table().toText() + none.problem + '\n'};
    reply.json.update(
        {{"reconstruction_accuracy", found.accuracy()}, {"codes_in_use", found.codesInUse}, {"codes", found.codes}});
    return reply;
}

Reply scoreCorpus(Invocation& invocation, const Run& run, const std::shared_ptr<const Model>& loaded,
                  const Corpus& corpus) {
    const Settings& options = invocation.options;
    Workspace& workspace = invocation.workspace();
    const Progress progress = invocation.terminal.progress();

    const size_t words = options.count("sample-words");

    if (const auto* masked = dynamic_cast<const MaskedLm*>(loaded.get())) {
        if (options.count("context") > 0)
            invocation.terminal.warn({"--context changes nothing: this model reads a sentence at a time."});
        const Perplexity score = evaluateOnText(workspace, run, *masked, corpus, progress, words);
        if (masked->isDemonstration()) return {score.json(), score.table().toText() + score.problem + '\n'};
        return {score.json(), score.table().toText() +
                                  "Each token of a fixed sample is masked in turn and seen from both sides, so this "
                                  "cannot be compared with a perplexity.\n"};
    }
    if (const auto* twoWay = dynamic_cast<const TwoWayLm*>(loaded.get())) {
        if (options.count("context") > 0)
            invocation.terminal.warn({"--context changes nothing: this model reads a sentence at a time."});
        const TwoWayPerplexity score = evaluateOnText(workspace, run, *twoWay, corpus, progress);
        return {score.json(), fmt::format("{}Each direction sees its own side of the sentence, and chooses among {}.\n",
                                          score.table().toText(), twoWay->lexicon().describe())};
    }
    if (const auto* latent = dynamic_cast<const LatentLm*>(loaded.get())) {
        return rebuildFromCodes(*latent, latent->lexicon().encodeCorpus(corpus.text, progress), progress);
    }
    if (!hasCapability(run, CausalLm::capability) && hasCapability(run, Contextual::capability)) {
        const std::string reason = "This model has no softmax over words, so it has no perplexity.";
        Perplexity none{.normalised = false, .problem = reason};
        none.tokens = dynamic_cast<const Contextual&>(*loaded).read(corpus.text, {}, SIZE_MAX).size();
        none.log10 = NAN;
        return {none.json(), reason + '\n'};
    }
    auto model = requireCapability<CausalLm>(loaded, run);
    if (const size_t context = options.count("context"); context > 0) {
        const auto narrowed = model->withContext(context, options.count("stride"));
        if (!narrowed)
            invocation.terminal.warn(
                {fmt::format("--context changes nothing: this model always sees {}.", model->context())});
        if (narrowed) model = narrowed;
    }
    Perplexity score = evaluateOnText(workspace, run, *model, corpus, progress);
    if (options.flag("guesses")) score.accuracy = firstGuessAccuracy(*model, sampleOfText(corpus, words), progress);
    if (!score.problem.empty()) invocation.terminal.warn({score.problem});
    if (!score.normalised)
        invocation.terminal.warn({"This model gives scores, not probabilities, so it has no perplexity."});
    Reply reply{score.json(), fmt::format("{}The model sees {}, and chooses among {}.\n", score.table().toText(),
                                          model->context(), model->lexicon().describe())};
    reply.json["context"] = model->context();
    return reply;
}

}  // namespace

Reply evaluateOnCorpus(Invocation& invocation) {
    const Progress progress = invocation.terminal.progress();
    const Run run = invocation.run();
    const std::shared_ptr<const Model> model = modelOf(invocation, run);
    const Corpus corpus =
        readSource(invocation.workspaceFolder, invocation.options.text("corpus"), chosenReading(invocation), progress);
    Reply reply = scoreCorpus(invocation, run, model, corpus);
    const Warnings warnings = doubtsAboutText(invocation.workspace(), run, corpus, progress);
    invocation.terminal.warn(warnings);
    reply.json["warnings"] = warnings;
    return reply;
}

}  // namespace lexiscope::cli
