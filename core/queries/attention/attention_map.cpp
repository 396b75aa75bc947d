#include "core/queries/attention/attention_map.h"

#include <cmath>
#include <numeric>

#include "core/base/strings.h"
#include "core/kernels/products.h"

namespace lexiscope {
namespace {

Vector meanOverHeads(const AttentionTrace& trace, size_t layer) {
    Vector mean(trace.queries.size() * trace.keys.size());
    for (size_t index = 0; index < trace.heads; ++index)
        addScaled(mean, 1 / static_cast<float>(trace.heads), trace.map({layer, index}));
    return mean;
}

Vector rollout(const AttentionTrace& trace, size_t lastLayer) {
    const size_t size = trace.keys.size();
    if (trace.isCross) throw Error("Rollout needs a text that attends to itself.");
    Vector flow(size * size);
    for (size_t i = 0; i < size; ++i) flow[i * size + i] = 1;
    for (size_t layer = 0; layer <= lastLayer; ++layer) {
        Vector step = meanOverHeads(trace, layer);
        for (size_t i = 0; i < size; ++i) step[i * size + i] += 1;
        for (float& weight : step) weight /= 2;
        const Vector before = flow;
        kernels::matmul({step.data(), size, size}, {before.data(), size, size}, {flow.data(), size});
    }
    return flow;
}

std::vector<TokenGroup> groupTokens(const Encoding& encoding, const MapChoice& choice) {
    std::vector<TokenGroup> groups;
    for (size_t position = 0; position < encoding.size(); ++position) {
        const Encoding::Token& token = encoding.tokens[position];
        if (token.special && choice.hideSpecial) continue;
        if (!choice.words || !token.continues || groups.empty()) groups.push_back({{}, position});
        groups.back().label += choice.words && !token.special ? token.spelling : token.name;
        groups.back().end = position + 1;
    }
    for (TokenGroup& group : groups) {
        const std::string_view visible = trimmed(group.label);
        group.label = qString(visible.empty() ? group.label : visible).toStdString();
    }
    return groups;
}

}  // namespace

MapChoice::Scope MapChoice::scopeNamed(std::string_view name) {
    return static_cast<Scope>((std::ranges::find(scopeNames, name) - scopeNames.begin()) % scopeNames.size());
}

std::string MapChoice::title() const {
    if (scope == Scope::Head) return fmt::format("Layer {}, head {}", head.layer + 1, head.index + 1);
    return scope == Scope::Mean ? fmt::format("Layer {}, mean over heads", head.layer + 1)
                                : fmt::format("Rollout up to layer {}", head.layer + 1);
}

AttentionMap::AttentionMap(const AttentionTrace& trace, const MapChoice& choice)
    : queries(groupTokens(trace.queries, choice)), keys(groupTokens(trace.keys, choice)) {
    choice.head.requireAmong(trace.layers.size(), trace.heads);
    const Vector combined = choice.scope == MapChoice::Scope::Mean      ? meanOverHeads(trace, choice.head.layer)
                            : choice.scope == MapChoice::Scope::Rollout ? rollout(trace, choice.head.layer)
                                                                        : Vector();
    const std::span<const float> pieces = combined.empty() ? trace.map(choice.head) : combined;
    weights.resize(queries.size() * keys.size());
    for (size_t y = 0; y < queries.size(); ++y) {
        const float share = 1 / static_cast<float>(queries[y].end - queries[y].first);
        for (size_t query = queries[y].first; query < queries[y].end; ++query) {
            const float* own = &pieces[query * trace.keys.size()];
            for (size_t x = 0; x < keys.size(); ++x)
                weights[y * keys.size() + x] += share * std::accumulate(own + keys[x].first, own + keys[x].end, 0.0F);
        }
    }
}

double AttentionMap::hiddenShare() const {
    return std::max(0.0,
                    1 - std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(queries.size()));
}

Table AttentionMap::table() const {
    Table result{{"Query"}};
    std::ranges::transform(keys, std::back_inserter(result.columns), &TokenGroup::label);
    for (size_t y = 0; y < queries.size(); ++y) {
        std::vector<Cell>& cells = result.rows.emplace_back(1, queries[y].label);
        for (const float weight : row(y)) cells.push_back(Cell::real(weight, 3));
    }
    return result;
}

CellArithmetic::CellArithmetic(const Attention& model, const AttentionTrace& trace, Head head, size_t queryPosition,
                               size_t keyPosition) {
    head.requireAmong(trace.layers.size(), trace.heads);
    if (queryPosition >= trace.queries.size() || keyPosition >= trace.keys.size())
        throw Error("There is no cell {}:{}. The text has {}.", queryPosition + 1, keyPosition + 1,
                    countOf(trace.keys.size(), "token"));
    const AttentionTrace::Layer& layer = trace.layers[head.layer];
    const size_t size = layer.keys.columns() / trace.heads;
    const auto own = [&](const Matrix& all, size_t position) {
        return all.row(position).subspan(head.index * size, size);
    };
    std::ranges::copy(own(layer.queries, queryPosition), std::back_inserter(query));
    std::ranges::copy(own(layer.keys, keyPosition), std::back_inserter(key));
    for (size_t i = 0; i < size; ++i) sum += products.emplace_back(query[i] * key[i]);
    scaled = sum / std::sqrt(size);
    adjustment = model.adjustment(head, queryPosition, keyPosition);
    for (size_t other = 0; other < trace.keys.size(); ++other) {
        const auto [masked, bias] = model.adjustment(head, queryPosition, other);
        if (!masked) denominator += std::exp(dot(query, own(layer.keys, other)) / std::sqrt(size) + bias.value_or(0));
    }
    weight = trace.row(head, queryPosition)[keyPosition];
}

std::string CellArithmetic::formula() const {
    std::string text = fmt::format("Σ query × key = {:.2f}  →  ÷ √{} = {:.2f}", sum, query.size(), scaled);
    if (adjustment.bias) text += fmt::format("  →  {:+.2f} for the distance", *adjustment.bias);
    text += adjustment.masked
                ? "  →  masked: −∞\nsoftmax: exp(−∞) = 0"
                : fmt::format("  →  not masked\nsoftmax: exp({:.2f}) ÷ {}, the row's sum of exp, = {:.3f}", score(),
                              denominator >= 1e4 && denominator < 1e12 ? withCommas(std::llround(denominator))
                                                                       : fmt::format("{:.4g}", denominator),
                              weight);
    return qString(text).replace(" -", " −").replace("(-", "(−").toStdString();
}

Json CellArithmetic::json() const {
    return {{"query", query},
            {"key", key},
            {"products", products},
            {"sum", sum},
            {"scaled", scaled},
            {"bias", adjustment.bias.value_or(0)},
            {"masked", adjustment.masked},
            {"denominator", denominator},
            {"weight", weight}};
}

}  // namespace lexiscope
