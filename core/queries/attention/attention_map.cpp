#include "core/queries/attention/attention_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/strings.h"
#include "core/eval/word_query.h"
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

Vector AttentionMap::withMask(const Attention& model, Head head) const {
    Vector marked = weights;
    for (size_t cell = 0; cell < marked.size(); ++cell) {
        if (marked[cell] > 0) continue;
        const TokenGroup& query = queries[cell / keys.size()];
        const TokenGroup& key = keys[cell % keys.size()];
        // Of two words, the tokens that are nearest to each other are the last to be masked.
        const bool later = key.first > query.first;
        if (model
                .adjustment(head, later ? query.end - 1 : query.first,
                            later ? key.first : std::min(key.end - 1, query.first))
                .masked)
            marked[cell] = NAN;
    }
    return marked;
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

Equation CellArithmetic::equation() const {
    const auto real = [](double value) { return Cell::real(value, 2).text; };
    Equation worked{"attention-masked", {real(sum), std::to_string(query.size()), real(score())}};
    if (adjustment.masked) return worked;
    worked.name = adjustment.bias ? "attention-biased" : "attention-weight";
    worked.values.insert(worked.values.end(),
                         {real(score()), Cell::significant(denominator, 4).text, Cell::real(weight, 3).text});
    if (adjustment.bias) worked.values.push_back(real(*adjustment.bias));
    return worked;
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

HeadOutput::HeadOutput(const AttentionTrace& trace, Head head, size_t queryPosition) {
    const Matrix& values = trace.layers.at(head.layer).values;  // (keys, heads · head size)
    output.resize(values.columns() / trace.heads);
    for (size_t key = 0; key < trace.keys.size(); ++key) {
        const float weight = trace.row(head, queryPosition)[key];
        const auto value = values.row(key).subspan(head.index * output.size(), output.size());
        addScaled(output, weight, value);
        if (weight > 0) terms.push_back({key, weight, {value.begin(), value.end()}});
    }
    std::ranges::stable_sort(terms, std::greater(), &Term::weight);
}

Equation HeadOutput::equation() const {
    const auto real = [](double value) { return Cell::real(std::abs(value) < 0.005 ? 0 : value, 2).text; };
    if (terms.size() < 2) return {"attention-one-value", {real(output[0]), real(output[0])}};
    const double rest = output[0] - terms[0].weight * terms[0].value[0] - terms[1].weight * terms[1].value[0];
    return {"attention-output",
            {real(terms[0].weight), real(terms[0].value[0]), real(terms[1].weight), real(terms[1].value[0]),
             real(terms.size() > 2 ? rest : 0), real(output[0])}};
}

Json HeadOutput::json() const {
    Json all = Json::array();
    for (const auto& [key, weight, value] : terms) all.push_back({{"key", key}, {"weight", weight}, {"value", value}});
    return {{"values", all}, {"output", output}};
}

}  // namespace lexiscope
