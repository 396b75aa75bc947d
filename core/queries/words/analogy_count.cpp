#include "core/queries/words/analogy_count.h"

#include "core/api/causal_lm.h"
#include "core/api/masked_lm.h"
#include "core/queries/words/evaluation_sets.h"
#include "core/runs/downloads.h"
#include "core/store/starters.h"
#include "core/text/builtin.h"

namespace lexiscope {
namespace {

AnalogyCount::Tally tallyIn(const Json& score) {
    const size_t answered = score.at("answered");
    return {score.at("correct"), answered, answered + score.at("skipped").get<size_t>()};
}

/// Returns the key of a score that `eval` stores with its default options. A starter's key names no folder.
Json resultKey(const std::string& source, double epoch, bool isStarter) {
    Json key = EvaluationRequest{.source = source}.key(epoch);
    if (isStarter) key["analogies"] = Path(source).filename().string();
    return key;
}

Json resultKey(QueryContext& context, const Run& run, const std::string& source) {
    return resultKey(source, context.snapshotOf(run).chosen().position.epoch, run.isStarter());
}

std::optional<AnalogyCount::Tally> storedTally(QueryContext& context, const Run& run, const std::string& source) {
    const Json key = resultKey(context, run, source);
    for (const Json& result : loadResults(context.workspace(), run.id)) {
        if (result.at("request") == key) return tallyIn(result.at("value"));
    }
    return std::nullopt;
}

AnalogyCount::Tally tallyOf(QueryContext& context, const Run& run, const std::string& source) {
    if (const auto stored = storedTally(context, run, source)) return *stored;
    const EvaluationRequest request{.source = source};
    const Json score = evaluateVectors(*context.model<WordVectors>(run), request, context.progress).json;
    // Only Google's many questions take long enough for the score to be worth keeping.
    if (source != builtinAnalogies().source)
        storeResult(context.workspace(), run.id, resultKey(context, run, source), score);
    return tallyIn(score);
}

}  // namespace

Path AnalogyCount::googleFile(const Path& workspace) {
    return evaluationSetFolder(workspace) / "questions-words.txt";
}

bool AnalogyCount::suits(const Run& run) {
    return run.status == Status::Finished && hasCapability(run, WordVectors::capability) &&
           !hasCapability(run, CausalLm::capability) && !hasCapability(run, MaskedLm::capability);
}

Signature AnalogyCount::signature() {
    return {"analogy-score",
            "Count the analogies that a run gets right, beside the starter vectors.",
            {WordVectors::capability},
            {runArgument()}};
}

AnalogyCount::AnalogyCount(QueryContext& context) : name(context.run().name) {
    const Run& run = context.run();
    const Path google = googleFile(context.workspace().folder());
    isGoogle = exists(google) || storedTally(context, run, google.string());
    const std::string source = isGoogle ? google.string() : builtinAnalogies().source;
    own = tallyOf(context, run, source);
    for (const Starter& each : listStarters()) {
        if (each.run().id == starterVectors && run.id != starterVectors) starter = tallyOf(context, each.run(), source);
    }
}

std::string AnalogyCount::sentence() const {
    std::string text = fmt::format(
        "{} gets {} of {} analogies right", name, withCommas(own.right),
        isGoogle ? "Google's " + withCommas(own.questions) : fmt::format("the {} built-in", withCommas(own.questions)));
    if (own.answered < own.questions)
        text += fmt::format("; {} have a word that it lacks", withCommas(own.questions - own.answered));
    return text + (starter ? fmt::format(". The starter vectors get {}.", withCommas(starter->right)) : ".");
}

Report AnalogyCount::report(QueryContext& /*context*/) const {
    Report out{{{"set", isGoogle ? "google" : "builtin"},
                {"correct", own.right},
                {"answered", own.answered},
                {"questions", own.questions},
                {"starter_correct", starter ? Json(starter->right) : Json()}},
               sentence() + '\n'};
    if (!isGoogle) out.text += fmt::format("To count Google's instead: lexiscope-cli download {}\n", googleDownload);
    return out;
}

Json starterAnalogyResults(const Model& model, double epoch, const Words& sources, const Progress& progress) {
    const auto* vectors = dynamic_cast<const WordVectors*>(&model);
    if (vectors == nullptr) throw UsageError("--analogies needs a run that has word vectors.");
    Json results = Json::array();
    for (const std::string& source : sources)
        results.push_back({{"request", resultKey(source, epoch, true)},
                           {"value", evaluateVectors(*vectors, {.source = source}, progress).json}});
    return results;
}

}  // namespace lexiscope
