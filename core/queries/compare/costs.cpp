#include "core/queries/compare/costs.h"

#include "core/store/views.h"

namespace lexiscope {
namespace {

LayerCosts costsAskedFor(QueryContext& context) {
    const Settings settings(costDeclaration(), context.givenAmong(costDeclaration()));
    const std::string timings = context.options.text("timings");
    if (timings == "fresh") return LayerCosts(settings, context.progress);
    const std::string key = "processor costs/" + toText(settings.json());
    context.request.given["timings"] = "kept";
    if (const Json kept = preference(context.workspace(), key); timings == "kept" && !kept.is_null())
        return {settings.count("dim"), kept};
    LayerCosts costs(settings, context.progress);
    setPreference(context.workspace(), key, costs.json());
    return costs;
}

}  // namespace

Signature Costs::signature() {
    return {"costs",
            "Measure time and memory against length for attention, convolution, RNN and LSTM.",
            {},
            {},
            costDeclaration() +
                Declaration{choiceOption(
                    "timings", {"fresh", "kept", "renew"},
                    "Measure afresh, use the timings that the workspace keeps, or measure and keep the new timings.")}};
}

Costs::Costs(QueryContext& context) : measured(costsAskedFor(context)) {}

Report Costs::report(QueryContext& /*context*/) const {
    return {measured.json(), measured.table().toText() +
                                 "One layer, forward and backward, over n tokens on one thread. Powers are fitted to "
                                 "the three longest n.\n"};
}

}  // namespace lexiscope
