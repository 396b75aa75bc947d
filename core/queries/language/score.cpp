#include "core/queries/language/score.h"

#include "core/eval/masked_scores.h"
#include "core/queries/language/language_model.h"

namespace lexiscope {
namespace {

Report reportBothWays(const TwoWayPerplexity& score, const Words& written) {
    Report out{score.json()};
    out.json["precision"] = "float32";
    Json& tokens = out.json["tokens"] = Json::array();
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
    out.text = table.toText() + '\n' + score.table().toText();
    return out;
}

}  // namespace

Signature TextScore::signature() {
    return {
        "score",
        "Give the probability of each token of a text.",
        {CausalLm::capability, MaskedLm::capability, TwoWayLm::capability},
        {runArgument(), {"TEXT", "The text to score."}},
        {switchOption("prefix", "Score the text as the start of a sentence: without </s>, and only up to any [MASK]."),
         alphaOption(), precisionOption()},
        {switchOption("explain", "Show an n-gram model's arithmetic for each token.")}};
}

TextScore::TextScore(QueryContext& context) {
    const std::string typed = context.argument();
    const std::string precision = context.lowerPrecision();
    if (hasCapability(context.run(), TwoWayLm::capability)) {
        const auto model = context.model<TwoWayLm>();
        bothWays.emplace(*model, tokenize(qString(typed).toStdString(), model->lexicon().textSettings()));
        model->lexicon().encode(typed, false, &scored.written);
    } else if (hasCapability(context.run(), MaskedLm::capability)) {
        const auto model = context.model<MaskedLm>();
        scored = scoreMasked(*model, typed, context.progress);
        fingerprint = model->tokenizer().fingerprint();
        if (!precision.empty())
            precisionCost = {
                precision, scored.total.value(),
                scoreMasked(*context.model<MaskedLm>(context.run()), typed, context.progress).total.value()};
    } else {
        causal = languageModelOf(context);
        const bool prefix = context.options.flag("prefix");
        const std::string text = prefix ? textBeforeMask(typed, causal->lexicon()) : typed;
        scored = ScoredText(*causal, text, prefix);
        if (!precision.empty())
            precisionCost = {precision, scored.total.value(),
                             ScoredText(*context.model<CausalLm>(context.run()), text, prefix).total.value()};
        fingerprint = causal->lexicon().fingerprint();
    }
}

Report TextScore::report(QueryContext& context) const {
    if (bothWays) return reportBothWays(*bothWays, scored.written);
    if (scored.written.empty()) throw Error("The text has no tokens to score.");
    Report out{scored.total.json(), scored.table().toText() + '\n' + scored.total.table().toText(),
               warningIfAny(scored.total.problem), warningIfAny(scored.notice)};
    out.json["precision"] = "float32";
    if (precisionCost) {
        out.json.update(precisionCost->json());
        out.text += precisionCost->sentence() + '\n';
    }
    if (causal && hasMask(context.argument()) && !context.options.flag("prefix"))
        out.warnings.emplace_back("This model has no mask token, so the mask is scored as ordinary text.");
    Json& tokens = out.json["tokens"] = Json::array();
    const auto* ngrams = context.options.flag("explain") ? dynamic_cast<const NgramLm*>(causal.get()) : nullptr;
    for (size_t i = 0; i < scored.written.size(); ++i) {
        tokens.push_back({{"token", scored.written[i]},
                          {"log10", std::log10(scored.probabilities[i])},
                          {"probability", scored.probabilities[i]},
                          {"unknown", scored.isUnknown(i)}});
        if (ngrams == nullptr) continue;
        const NgramLm::Arithmetic arithmetic = ngrams->explain(scored.text.sentenceBefore(i), scored.text.tokens[i]);
        tokens.back().update({{"formula", arithmetic.formula}, {"steps", arithmetic.steps.toJson()}});
        out.text += fmt::format("\n{}\n{}", arithmetic.formula, arithmetic.steps.toText());
    }
    return out;
}

}  // namespace lexiscope
