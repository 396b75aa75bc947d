#include "core/queries/inside/attribute.h"

#include <numeric>

#include "core/queries/attention/attention.h"
#include "core/queries/inside/pass_working.h"

namespace lexiscope {
namespace {

double shareAlong(std::span<const double> direction, std::span<const float> values) {
    return std::inner_product(values.begin(), values.end(), direction.begin(), 0.0);
}

/// Returns the direction on a linear step's input: Wᵀ · direction.
std::vector<double> throughWeights(const PassStep& step, std::span<const double> direction, size_t inputs) {
    std::vector<double> result(inputs);
    for (size_t unit = 0; unit < direction.size(); ++unit) {
        if (direction[unit] == 0) continue;
        const Vector row = step.weights(unit);
        for (size_t i = 0; i < inputs; ++i) result[i] += direction[unit] * row[i];
    }
    return result;
}

}  // namespace

Signature LogitAttribution::signature() {
    return {"attribute",
            "Split a transformer's logit for an answer into the direct shares of its heads and MLPs.",
            {Patchable::capability},
            {runArgument(), {"TEXT", "The text that the answer follows, or has a [MASK] for."}},
            logitTargetOptions() + Declaration{epochOption()}};
}

LogitAttribution::LogitAttribution(QueryContext& context) {
    const auto model = context.model<Patchable>();
    encoding = readForPrediction(context, *model, 0, true);
    const auto turn = waitForCores();
    context.progress.step("Reading", 0);
    target = {context, *model, encoding};
    const ForwardPass pass = model->trace(encoding, model->readoutPosition(encoding));
    mlps.resize(std::ranges::max(pass.stages, {}, &ForwardPass::Stage::layer).layer);
    heads.resize(mlps.size());

    std::vector<std::vector<double>> directions(pass.steps.size());
    for (const size_t input : pass.steps.back().inputs) {
        directions[input].resize(pass.steps[input].columns);
        directions[input][target.ids.answer] = 1;
        if (target.ids.versus) directions[input][*target.ids.versus] = -1;
        logit += shareAlong(directions[input], pass.steps[input].values);
    }
    for (size_t index = pass.steps.size(); index-- > 0;) {
        if (!directions[index].empty()) passBack(pass, index, directions);
    }
}

void LogitAttribution::passBack(const ForwardPass& pass, size_t index, std::vector<std::vector<double>>& directions) {
    using enum PassStep::Kind;
    const PassStep& step = pass.steps[index];
    std::vector<double> direction = directions[index];
    const std::span<const float> values = pass.valuesAt(index, pass.position);
    if (step.kind == Input || step.name == "mlp_out") {
        (step.kind != Input ? mlps[pass.layerOf(step) - 1]
         : step.byOutput    ? bias
                            : embedding) += shareAlong(direction, values);
        return;
    }
    bias += shareAlong(direction, step.bias);
    const std::span<const float> input = pass.valuesAt(step.inputs.front(), pass.position);
    if (step.kind == Linear) direction = throughWeights(step, direction, input.size());
    if (step.kind == Norm) {
        const double divisor = std::sqrt(RowMoments(input, step.centres).variance + step.epsilon);
        const double mean = step.centres ? shareAlong(direction, step.gain) / static_cast<double>(input.size()) : 0;
        for (size_t i = 0; i < input.size(); ++i) direction[i] = (direction[i] * step.gain[i] - mean) / divisor;
    }
    for (size_t i = 0; step.kind == Activation && i < input.size(); ++i)
        direction[i] *= input[i] != 0 ? values[i] / input[i] : 0;
    if (const PassStep& from = pass.steps[step.inputs.front()]; from.kind == WeightedValues) {
        const size_t size = input.size() / pass.steps[from.inputs.front()].heads;
        for (size_t first = 0; first < input.size(); first += size)
            heads[pass.layerOf(step) - 1].push_back(
                shareAlong(std::span(direction).subspan(first), input.subspan(first, size)));
        return;
    }
    for (const size_t each : step.inputs) {
        directions[each].resize(direction.size());
        std::ranges::transform(directions[each], direction, directions[each].begin(), std::plus());
    }
}

std::vector<LogitAttribution::Share> LogitAttribution::ranked() const {
    std::vector<Share> shares{{"Embeddings", embedding}, {"Biases", bias}};
    for (size_t layer = 0; layer < heads.size(); ++layer) {
        for (size_t head = 0; head < heads[layer].size(); ++head)
            shares.push_back({"Head " + headName({layer, head}), heads[layer][head]});
        shares.push_back({fmt::format("MLP {}", layer + 1), mlps[layer]});
    }
    std::ranges::stable_sort(shares, std::greater(), [](const Share& share) { return std::abs(share.value); });
    return shares;
}

Table LogitAttribution::table() const {
    Table result{{"Part", "Share"}};
    for (const auto& [part, value] : ranked()) result.rows.push_back({part, Cell::real(value, 4)});
    return result;
}

Report LogitAttribution::report(QueryContext& /*context*/) const {
    Report out{{{"logit_difference", logit},
                {"heads", heads},
                {"mlps", mlps},
                {"embedding", embedding},
                {"bias", bias},
                {"tokens", encoding.each(&Encoding::Token::name)}},
               fmt::format("{} is {:.4f}, which is the sum of these shares.\n{}", capitalised(target.phrase()), logit,
                           table().toText()),
               warningIfAny(target.caveat())};
    out.json.update(target.json());
    return out;
}

}  // namespace lexiscope
