#include "core/queries/language/language_model.h"

namespace lexiscope {

Setting alphaOption() {
    return {.name = "alpha", .initial = 0.0, .help = "For a run with add-α smoothing, use this α instead of its own."};
}

std::shared_ptr<const CausalLm> languageModelOf(QueryContext& context) {
    const double alpha = context.options.real("alpha");
    if (alpha == 0) return context.model<CausalLm>();
    if (auto changed = context.model<NgramLm>()->withAlpha(alpha)) return changed;
    throw Error("--alpha applies only to a run with add-one or add-alpha smoothing.");
}

std::optional<double> adjustableAlpha(const Run& run) {
    return run.settings.value("smoothing", "") == "add-alpha" ? std::optional(run.settings.value("alpha", 1.0))
                                                              : std::nullopt;
}

std::string historyOf(const NgramLm& model, std::span<const WordId> sentence) {
    Words history;
    if (sentence.size() < model.reach() && model.lexicon().hasBos()) history.emplace_back(startSymbol);
    for (const WordId word : sentence.last(std::min(sentence.size(), model.reach())))
        history.emplace_back(model.lexicon().name(word));
    return join(history, " ");
}

std::string probabilityName(const std::string& word, const std::string& history) {
    return fmt::format("P({}{}{})", word, history.empty() ? "" : " | ", history);
}

}  // namespace lexiscope
