#include "core/queries/attention/token_prediction.h"

#include <cmath>

#include "core/eval/generation.h"
#include "core/eval/masked_scores.h"
#include "core/queries/attention/attention.h"
#include "core/queries/attention/head_metrics.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

std::optional<WordId> ownToken(const Attention& model, const Encoding& encoding, size_t position) {
    const bool real = position < encoding.size() && !hasMask(encoding.tokens[position].name) &&
                      encoding.tokens[position].id < model.symbols()->size();
    return real ? std::optional(encoding.tokens[position].id) : std::nullopt;
}

}  // namespace

size_t defaultPosition(const Attention& model, const Encoding& encoding) {
    const size_t first = model.shape().causal ? 1 : 0;
    size_t last = std::max(encoding.size(), first + 1) - 1;
    for (size_t position = first; position < encoding.size(); ++position) {
        const Encoding::Token& token = encoding.tokens[position];
        if (hasMask(token.name)) return position;
        const bool unknown = token.name == unknownSymbol || token.name == "[UNK]";
        if (!token.special && !token.continues && !unknown && hasWordCharacter(token.spelling)) last = position;
    }
    return last;
}

Ablation::Ablation(const Attention& model, const Encoding& encoding, size_t position, const Heads& ablated,
                   size_t count) {
    const auto [with, without] = model.predict(encoding, position, ablated);
    std::vector<double> greater(with.size());
    for (size_t token = 0; token < with.size(); ++token) {
        greater[token] = std::max(with[token], without[token]);
        moved += std::abs(with[token] - without[token]) / 2;
    }
    std::vector<Prediction> best = likeliest(greater, count);
    if (const auto own = ownToken(model, encoding, position);
        own && best.size() > 1 && std::ranges::count(best, *own, &Prediction::token) == 0)
        best.back().token = *own;
    for (const Prediction& each : best)
        rows.push_back({std::string((*model.symbols())[each.token]), with[each.token], without[each.token]});
}

Table Ablation::table() const {
    Table result{{"Token", "Probability", "Without"}};
    for (const Row& row : rows)
        result.rows.push_back({row.token, Cell::significant(row.with, 4), Cell::significant(row.without, 4)});
    return result;
}

Table logitLensTable(const Attention& model, const Encoding& encoding, size_t position, const Heads& ablated) {
    const std::vector<std::vector<double>> layers = model.logitLens(encoding, position, ablated);
    const auto own = ownToken(model, encoding, position);
    Table table{{"Layer", "First guess", "Probability"}};
    if (own) table.columns.insert(table.columns.end(), {"Own token", "Its rank"});
    for (size_t layer = layers.size(); layer-- > 0;) {
        const std::vector<double>& all = layers[layer];
        const Prediction best = likeliest(all, 1).at(0);
        std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{
            Cell::integer(layer), std::string((*model.symbols())[best.token]), Cell::significant(best.probability, 3)});
        if (!own) continue;
        row.push_back(Cell::significant(all[*own], 3));
        row.push_back(Cell::integer(1 + std::ranges::count_if(all, [&](double other) { return other > all[*own]; })));
    }
    return table;
}

Signature TokenPrediction::signature() {
    return {"guess",
            "Hide one token from a transformer, and list its predictions with and without some heads.",
            {Attention::capability},
            textPairArguments(),
            {countOption("place", 0, "The position of the token, from 1; 0 is the first mask or the last word."),
             ablationOption(), switchOption("by-layer", "Also show the logit lens: what each layer would predict."),
             topKOption(), epochOption()}};
}

TokenPrediction::TokenPrediction(QueryContext& context) : ablated(parseHeads(context.options.text("off"))) {
    const auto model = context.model<Attention>();
    const bool exploring = context.request.exploring;
    encoding = encodeArguments(context, *model);
    causal = model->shape().causal;
    if (exploring && model->symbols() == nullptr) return;
    const size_t given = context.options.count("place");
    position = given == 0 || (exploring && given > encoding.size()) ? defaultPosition(*model, encoding) : given - 1;
    if (exploring && causal) position = std::max<size_t>(position, 1);
    context.request.given["place"] = position + 1;
    const auto turn = waitForCores();
    context.progress.step("Predicting", 0);
    ablation.emplace(*model, encoding, position, ablated, context.options.count("k"));
    if (context.options.flag("by-layer")) logitLens = logitLensTable(*model, encoding, position, ablated);
}

Report TokenPrediction::report(QueryContext& context) const {
    const Ablation& found = ablation.value();
    const std::string token = position < encoding.size() ? encoding.tokens[position].name : "";
    Table table = found.table();
    if (ablated.empty()) table.eraseColumn("Without");
    Report out{{{"place", position + 1}, {"token", token}, {"results", Json::array()}, {"moved", found.moved}},
               fmt::format("Token {} {}\n{}", position + 1, inQuotes(token), table.toText()),
               warningIfAny(encoding.cut > 0 ? encoding.notice() : "")};
    for (const Ablation::Row& row : found.rows)
        out.json["results"].push_back({{"token", row.token}, {"probability", row.with}, {"without", row.without}});
    if (!ablated.empty())
        out.text +=
            fmt::format("Without {}, {} of the probability moves.\n", headsText(ablated), formatPercent(found.moved));
    if (context.options.flag("by-layer")) out.add("layers", logitLens);
    return out;
}

}  // namespace lexiscope
