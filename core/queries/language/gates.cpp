#include "core/queries/language/gates.h"

#include <numeric>

#include "core/base/strings.h"

namespace lexiscope {

GateReading::GateReading(const CausalLm& model, const Gates& gates, std::string_view typed, size_t layer)
    : shownLayer(layer) {
    const LmText text = model.lexicon().encode(typed, true, &tokens);
    if (tokens.empty()) throw Error("The text has no tokens to read.");
    std::vector<Gates::Layer> all = gates.gates(text);
    layers = all.size();
    if (layer < 1 || layer > layers)
        throw Error("There is no layer {}: this model has {}.", layer, countOf(layers, "layer"));
    parts = std::move(all[layer - 1]);
}

std::vector<size_t> GateReading::unitsByMemory() const {
    const Matrix& forgetGate = parts[1];
    Vector kept(unitCount());
    for (size_t token = 0; token < tokens.size(); ++token) addScaled(kept, 1, forgetGate.row(token));
    std::vector<size_t> order(unitCount());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t unit) { return kept[unit]; });
    return order;
}

Table GateReading::table(size_t unit) const {
    if (unit > unitCount()) throw Error("There is no unit {}: this layer has {}.", unit, countOf(unitCount(), "unit"));
    Table result{{"Token", "Input", "Forget", "Candidate", "Output", "Cell", "Hidden"}};
    for (size_t token = 0; token < tokens.size(); ++token) {
        std::vector<Cell>& row = result.rows.emplace_back(1, tokens[token]);
        for (const Matrix& part : parts) {
            const auto chosen = unit > 0 ? part.row(token).subspan(unit - 1, 1) : part.row(token);
            row.push_back(
                Cell::real(std::reduce(chosen.begin(), chosen.end(), 0.0) / static_cast<double>(chosen.size()), 2));
        }
    }
    return result;
}

Equation GateReading::equation(size_t unit, size_t token) const {
    enum Part { Input, Forget, Candidate, Output, State, Hidden };
    const auto at = [&](Part part, size_t position) {
        return Cell::real(parts.at(part).row(position)[unit - 1], 2).text;
    };
    return {"lstm-cell",
            {at(Forget, token), at(State, token - 1), at(Input, token), at(Candidate, token), at(State, token),
             at(Output, token), at(State, token), at(Hidden, token)}};
}

Signature GateReading::signature() {
    return {"gates",
            "Show an LSTM's gates and cell states as it reads a text.",
            {Gates::capability},
            {runArgument(), {"TEXT", "The text to read."}},
            {countOption("layer", 1, "Which layer, counting from the input.", 1)},
            {countOption("unit", 0, "The unit in the table; 0 gives the mean. The JSON has them all.")}};
}

GateReading::GateReading(QueryContext& context)
    : GateReading{*context.model<CausalLm>(), *context.model<Gates>(), context.argument(),
                  std::min(context.options.count("layer"),
                           context.request.exploring ? context.run().settings.value("layers", size_t{1}) : SIZE_MAX)} {
    context.request.given["layer"] = shownLayer;
}

Report GateReading::report(QueryContext& context) const {
    Report out{{{"tokens", tokens}, {"layers", layers}}, table(context.options.count("unit")).toText()};
    for (size_t part = 0; part < parts.size(); ++part) {
        for (size_t token = 0; token < tokens.size(); ++token)
            out.json[Gates::partNames.at(part)].push_back(parts[part].row(token));
    }
    return out;
}

}  // namespace lexiscope
