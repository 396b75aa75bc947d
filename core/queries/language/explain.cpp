#include "core/queries/language/explain.h"

#include "core/eval/generation.h"
#include "core/eval/masked_scores.h"
#include "core/queries/language/language_model.h"

namespace lexiscope {

Signature Explanation::signature() {
    return {"explain",
            "Show an n-gram model's arithmetic for one probability.",
            {NgramLm::capability},
            {runArgument(), {"TEXT", "The text so far; it may be empty."}},
            {textOption("word", "The next word to explain. Without this option, it is the likeliest one."),
             countOption("position", 0, "Explain this token of the text instead, counting from 1."), alphaOption()}};
}

Explanation::Explanation(QueryContext& context) {
    const auto model = requireCapability<NgramLm>(languageModelOf(context), context.run());
    const Lexicon& lexicon = model->lexicon();
    const LmText text = lexicon.encode(textBeforeMask(context.argument(), lexicon), true);
    const size_t position =
        std::min(context.options.count("position") - 1, text.tokens.size());  // 0 stands for the end.
    const std::string typed = context.options.text("word");
    const auto chosen = position < text.tokens.size() ? text.tokens[position] : lexicon.vocabulary().words.find(typed);
    if (!chosen && context.request.exploring)
        context.request.given.merge_patch({{"word", nullptr}, {"position", nullptr}});
    if (!chosen && context.request.given.value("position", 0) > 0)
        throw UsageError("The text has only {}.", countOf(text.tokens.size(), "token"));
    if (!chosen && context.request.given.contains("word"))
        throw Error("{} is not in this run's vocabulary.", inQuotes(typed));
    const WordId id = chosen ? *chosen : likeliest(model->next(text), 1).at(0).token;
    word = lexicon.name(id);
    history = historyOf(*model, text.sentenceBefore(position));
    arithmetic = model->explain(text.sentenceBefore(position), id);
}

Report Explanation::report(QueryContext& /*context*/) const {
    return {{{"word", word}, {"formula", arithmetic.formula}, {"steps", arithmetic.steps.toJson()}},
            arithmetic.formula + '\n' + arithmetic.steps.toText()};
}

}  // namespace lexiscope
