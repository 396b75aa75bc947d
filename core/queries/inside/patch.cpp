#include "core/queries/inside/patch.h"

namespace lexiscope {

Signature ActivationPatching::signature() {
    return {"patch",
            "Find which activation of a clean text restores its answer in a corrupted text.",
            {Patchable::capability},
            {runArgument(),
             {"CLEAN", "The text on which the model gives the answer."},
             {"CORRUPTED", "A text of as many tokens, on which it does not."}},
            logitTargetOptions() + Declaration{choiceOption("what", {siteNames.begin(), siteNames.end()},
                                                            "Patch each head's output at all positions, or the "
                                                            "residual stream or the MLP's output at each position."),
                                               epochOption()}};
}

ActivationPatching::ActivationPatching(QueryContext& context)
    : site(static_cast<Patchable::Site>(std::ranges::find(siteNames, context.options.text("what")) -
                                        siteNames.begin())) {
    const auto model = context.model<Patchable>();
    clean = readForPrediction(context, *model, 0, true);
    corrupted = readForPrediction(context, *model, 1, true);
    const auto tokensOf = [](const Encoding& text) { return join(text.each(&Encoding::Token::name), " | "); };
    const std::string both = fmt::format("\nClean: {}\nCorrupted: {}", tokensOf(clean), tokensOf(corrupted));
    if (clean.size() != corrupted.size())
        throw Error("Patching needs texts of equal length, but the clean one has {} and the corrupted one {}.{}",
                    countOf(clean.size(), "token"), corrupted.size(), both);
    if (model->readoutPosition(clean) != model->readoutPosition(corrupted))
        throw Error("The mask must be at the same position in both texts.{}", both);
    if (clean.each(&Encoding::Token::id) == corrupted.each(&Encoding::Token::id))
        throw Error("The model reads the two texts alike, so there is nothing to patch. Change a word that it knows.{}",
                    both);
    target = {context, *model, clean};
    effects = model->patch(clean, corrupted, target.ids, site, context.progress);
    if (std::isnan(restored(effects.clean))) {
        notice = "The two texts give almost the same result, so a patch has nothing to restore.";
    } else if (effects.clean < effects.corrupted) {
        notice =
            "The corrupted text favours the answer more than the clean one does, so to restore the clean result is to "
            "lower it.";
    } else {
        notice = target.caveat();
    }
}

double ActivationPatching::restored(double patched) const {
    constexpr double leastGap = 0.01;
    const double gap = effects.clean - effects.corrupted;
    return std::abs(gap) < leastGap ? NAN : (patched - effects.corrupted) / gap;
}

std::vector<ActivationPatching::Patch> ActivationPatching::ranked() const {
    std::vector<Patch> patches;
    for (size_t layer = 0; layer < effects.patched.size(); ++layer) {
        for (size_t unit = 0; unit < effects.patched[layer].size(); ++unit) {
            patches.push_back({site == Patchable::Site::HeadOutputs
                                   ? "Head " + headName({layer, unit})
                                   : fmt::format("{} {}, token {} {}", site == Patchable::Site::Mlp ? "MLP" : "Layer",
                                                 layer + 1, unit + 1, inQuotes(clean.tokens[unit].name)),
                               effects.patched[layer][unit]});
        }
    }
    std::ranges::stable_sort(patches, std::greater(),
                             [&](const Patch& patch) { return std::abs(patch.value - effects.corrupted); });
    return patches;
}

Table ActivationPatching::table() const {
    Table result{{"Patch", "Result", "Share restored"}};
    for (const auto& [place, value] : ranked())
        result.rows.push_back({place, Cell::real(value, 4), Cell::real(restored(value), 3)});
    return result;
}

Report ActivationPatching::report(QueryContext& /*context*/) const {
    Report out{{{"clean", effects.clean},
                {"corrupted", effects.corrupted},
                {"patched", effects.patched},
                {"tokens", clean.each(&Encoding::Token::name)}},
               fmt::format("{} is {:.4f} on the clean text and {:.4f} on the corrupted one.\n{}",
                           capitalised(target.phrase()), effects.clean, effects.corrupted, table().toText()),
               warningIfAny(notice)};
    out.json.update(target.json());
    return out;
}

}  // namespace lexiscope
