#include "core/queries/language/predict.h"

#include "core/eval/generation.h"
#include "core/eval/masked_scores.h"
#include "core/queries/language/language_model.h"

namespace lexiscope {

Signature NextTokens::signature() {
    return {"predict",
            "List the likeliest next tokens, or those for the first [MASK].",
            {CausalLm::capability, MaskedLm::capability},
            {runArgument(), {"TEXT", "The text so far; it may be empty."}},
            {topKOption(), alphaOption()}};
}

NextTokens::NextTokens(QueryContext& context) {
    const auto list = [&](const std::vector<double>& distribution, const Vocabulary& vocabulary) {
        for (const auto& [token, probability] : likeliest(distribution, context.options.count("k")))
            tokens.emplace_back(vocabulary.words[token], probability);
    };
    if (hasCapability(context.run(), MaskedLm::capability)) {
        const auto masked = context.model<MaskedLm>();
        // Without a full stop after the mask, the model would only predict one.
        if (context.request.exploring && !hasMask(context.argument()))
            context.request.arguments = {context.argument() + " [MASK]."};
        list(fillFirstMask(*masked, context.argument()), masked->tokenizer().vocabulary());
        return;
    }
    const auto model = languageModelOf(context);
    const LmText text = model->lexicon().encode(textBeforeMask(context.argument(), model->lexicon()), true);
    const std::vector<double> distribution = model->next(text);
    list(distribution, model->lexicon().vocabulary());
    normalised = model->isNormalised();
    reach = model->context();
    symbols = model->lexicon().describe();
    if (const auto* ngrams = dynamic_cast<const NgramLm*>(model.get()); ngrams != nullptr && normalised)
        unseen = unseenMass(*ngrams, text, distribution);
}

Report NextTokens::report(QueryContext& context) const {
    Json results = Json::array();
    Table table{{"Token", normalised ? "Probability" : "Score"}};
    for (const auto& [token, probability] : tokens) {
        results.push_back({{"token", token}, {"probability", probability}});
        table.rows.push_back({token, Cell::significant(probability, 4)});
    }
    Report out{{{"results", results}, {"normalised", normalised}}, table.toText()};
    if (!reach.empty() && hasMask(context.argument()))
        out.remarks = {"This model reads from left to right, so it predicts the gap from the words before it."};
    if (unseen) {
        out.json["unseen_share"] = *unseen;
        out.text +=
            fmt::format("Words never seen after this history share {}. V is {}.\n", formatPercent(unseen), symbols);
    }
    return out;
}

}  // namespace lexiscope
