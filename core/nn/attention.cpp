#include "core/nn/attention.h"

#include <algorithm>
#include <cmath>

namespace lexiscope::nn {
namespace {

/// One head of one sequence. The queries are the last of the keys.
struct HeadMap {
    enum Part { Query, Key, Message };

    size_t head;
    size_t size;   ///< Of a query.
    size_t width;  ///< Of all heads together.
    size_t row;    ///< Of the first key, and of the first result.
    size_t queries;
    size_t keys;
    size_t offset;  ///< Of its weights among those of all maps.

    float factor() const { return 1 / std::sqrt(static_cast<float>(size)); }
    size_t place(Part part) const { return (3 * row + part) * width + head * size; }
    kernels::View of(const float* projected, Part part) const {
        return {projected + place(part), keys, size, 3 * width};
    }
    size_t output() const { return row * width + head * size; }
};

/// Queries go a few at a time, so that little is worked out for keys that the mask hides.
void attend(const HeadMap& map, const float* projected, const AttentionPlan& plan, float* weights, float* result) {
    constexpr size_t together = 48;
    const size_t earlier = map.keys - map.queries;
    for (size_t top = 0; top < map.queries; top += together) {
        const size_t count = std::min(together, map.queries - top);
        const size_t left = plan.sight.first(earlier + top);
        const size_t seen = plan.sight.end(earlier + top + count - 1, map.keys) - left;
        float* scores = weights + top * map.keys + left;
        kernels::multiply(map.of(projected, HeadMap::Query).someRows(earlier + top, count),
                          map.of(projected, HeadMap::Key).someRows(left, seen).transposed(), {scores, map.keys});
        for (size_t query = earlier + top; query < earlier + top + count; ++query) {
            float* row = weights + (query - earlier) * map.keys;
            const size_t first = plan.sight.first(query);
            const size_t end = plan.sight.end(query, map.keys);
            for (size_t key = first; plan.biases && key < end; ++key)
                row[key] += plan.biases.row(map.head)[offsetColumn(query, key, plan.biases.columns())] / map.factor();
            kernels::scale(row + first, 1 / kernels::exponentiate(row + first, map.factor(), end - first).sum,
                           end - first);
            std::fill(row, row + first, 0.0F);
            std::fill(row + end, row + map.keys, 0.0F);
        }
        kernels::multiply({scores, count, seen, map.keys}, map.of(projected, HeadMap::Message).someRows(left, seen),
                          {result + map.output() + top * map.width, map.width});
    }
}

void attendBackward(const HeadMap& map, const Value& projected, const Value& biases, const float* weights,
                    const Value& result, const kernels::Destination& toProjected) {
    const Value toScores = projected.tape().make(map.queries, map.keys);
    const auto part = [&](HeadMap::Part which) { return map.of(projected.data(), which); };
    const auto into = [&](HeadMap::Part which) { return toProjected.from(0, map.place(which)); };
    const kernels::View own{weights, map.queries, map.keys};
    const kernels::View toOutput{result.gradient() + map.output(), map.queries, map.size, map.width};
    kernels::multiply(own.transposed(), toOutput, into(HeadMap::Message));
    kernels::multiply(toOutput, part(HeadMap::Message).transposed(), {toScores.data(), map.keys});
    float* toBiases = biases ? biases.gradient(map.head, 1) : nullptr;
    for (size_t query = 0; query < map.queries; ++query) {
        kernels::softmaxBackward(own.at(query, 0), map.factor(), toScores.row(query), map.keys);
        for (size_t key = 0; toBiases != nullptr && key < map.keys; ++key)
            toBiases[offsetColumn(query, key, biases.columns())] += toScores.row(query)[key] / map.factor();
    }
    kernels::multiply(toScores.view(), part(HeadMap::Key), into(HeadMap::Query));
    kernels::multiply(toScores.view().transposed(), part(HeadMap::Query), into(HeadMap::Key));
}

}  // namespace

Sequences evenSequences(size_t rows, size_t count) {
    Sequences ends(count);
    for (size_t i = 0; i < count; ++i) ends[i] = rows / count * (i + 1);
    return ends;
}

size_t offsetColumn(size_t query, size_t key, size_t columns) {
    return std::min(std::max(key + columns / 2, query) - query, columns - 1);
}

Value attention(const Value& projected, const Sequences& sequences, const AttentionPlan& plan) {
    Tape& tape = projected.tape();
    const size_t width = projected.columns() / 3;
    const size_t cached = plan.cache != nullptr ? plan.cache->size() / projected.columns() : 0;
    if (plan.cache != nullptr) plan.cache->insert(plan.cache->end(), projected.data(), projected.row(projected.rows()));
    const float* known = plan.cache != nullptr ? plan.cache->data() : projected.data();

    std::vector<HeadMap> maps;
    size_t total = 0;
    for (size_t row = 0; const size_t end : sequences) {
        for (size_t head = 0; head < plan.heads; ++head) {
            maps.push_back({head, width / plan.heads, width, row, end - row, cached + end - row, total});
            total += maps.back().queries * maps.back().keys;
        }
        row = end;
    }
    const bool kept = tape.isTraining() || tape.observer;
    const Value weights = tape.make(1, kept ? total : 0);
    const Value result = tape.make(projected.rows(), width);
    tape.share(maps.size(), 1, [&](size_t begin, size_t end) {
        Vector passing;
        for (const HeadMap& map : std::span(maps).subspan(begin, end - begin)) {
            if (!kept) passing.resize(map.queries * map.keys);
            attend(map, known, plan, kept ? weights.data() + map.offset : passing.data(), result.data());
        }
    });
    if (tape.observer) tape.observer("weights", {weights.data(), total / maps.front().keys, maps.front().keys});
    return tape.record(result, [=, biases = plan.biases] {
        const kernels::Destination toProjected = projected.gradientDestination();
        for (const HeadMap& map : maps)
            attendBackward(map, projected, biases, weights.data() + map.offset, result, toProjected);
    });
}

Value crossAttention(const Value& queries, const Sequences& sequences, const Attended& texts) {
    struct Map {
        size_t query;
        size_t key;
        Value weights;
    };
    Tape& tape = queries.tape();
    const Value keys = texts.keys;
    const Value messages = texts.messages;
    const float factor = 1 / std::sqrt(static_cast<float>(keys.columns()));
    const Value result = tape.make(queries.rows(), messages.columns());
    if (tape.observer) {
        tape.observer("queries", queries.view());
        tape.observer("keys", keys.view());
    }
    std::vector<Map> maps;
    for (size_t i = 0, query = 0, key = 0; i < sequences.size(); query = sequences[i], key = texts.sequences[i++]) {
        if (sequences[i] == query) continue;
        const size_t count = texts.sequences[i] - key;
        const Value weights = tape.make(sequences[i] - query, count);
        kernels::multiply(queries.view().someRows(query, weights.rows()), keys.view().someRows(key, count).transposed(),
                          {weights.data(), count});
        for (size_t row = 0; row < weights.rows(); ++row)
            kernels::scale(weights.row(row), 1 / kernels::exponentiate(weights.row(row), factor, count).sum, count);
        kernels::multiply(weights.view(), messages.view().someRows(key, count), {result.row(query), result.columns()});
        if (tape.observer) tape.observer("weights", weights.view());
        maps.push_back({query, key, weights});
    }
    return tape.record(result, [=] {
        const auto into = [](const Value& x, size_t row, size_t count) {
            return kernels::Destination::adding(x.gradient(row, count), x.columns());
        };
        for (const auto& [query, key, weights] : maps) {
            const size_t rows = weights.rows();
            const size_t count = weights.columns();
            const kernels::View toResult = result.gradientView().someRows(query, rows);
            const Value toScores = result.tape().make(rows, count);
            kernels::multiply(weights.view().transposed(), toResult, into(messages, key, count));
            kernels::multiply(toResult, messages.view().someRows(key, count).transposed(), {toScores.data(), count});
            for (size_t row = 0; row < rows; ++row)
                kernels::softmaxBackward(weights.row(row), factor, toScores.row(row), count);
            kernels::multiply(toScores.view(), keys.view().someRows(key, count), into(queries, query, rows));
            kernels::multiply(toScores.view().transposed(), queries.view().someRows(query, rows),
                              into(keys, key, count));
        }
    });
}

}  // namespace lexiscope::nn
