#include "core/queries/language/zeros.h"

#include "core/runs/run_text.h"

namespace lexiscope {

Signature ZeroProbabilities::signature() {
    return {"zeros",
            "Count the validation tokens to which a language model gives probability zero.",
            {CausalLm::capability},
            {runArgument()}};
}

ZeroProbabilities::ZeroProbabilities(QueryContext& context) {
    const auto model = context.model<CausalLm>();
    const auto valid = hasRunningText(context.run())
                           ? loadTrainingData(context.workspace(), context.run(), context.progress).valid
                           : nullptr;
    if (!valid) throw Error("{} has no validation text.", inQuotes(context.run().name));
    const std::vector<double> probabilities = model->probabilities(model->lexicon().encode(*valid), context.progress);
    tokens = probabilities.size();
    zeros = std::ranges::count_if(probabilities, [](double probability) { return !(probability > 0); });
}

Report ZeroProbabilities::report(QueryContext& /*context*/) const {
    return {{{"tokens", tokens}, {"zeros", zeros}, {"share", share()}},
            fmt::format("{} of {} get no probability ({}).\n", withCommas(zeros), countOf(tokens, "token"),
                        formatPercent(share()))};
}

}  // namespace lexiscope
