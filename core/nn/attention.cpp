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

/// A few queries, and the keys that any of them may see. No other weights are worked out or kept, so a local window
/// costs time and memory in proportion to length.
struct Band {
    size_t top;  ///< Its first query, counted among the keys.
    size_t queries;
    size_t left;
    size_t keys;

    size_t size() const { return queries * keys; }
};

template <typename Work>
void forEachBand(const HeadMap& map, const Sight& sight, Work work) {
    // After a cache, queries go singly: a token's state is then the same to the bit however many are read with it.
    const size_t together = map.keys > map.queries ? 1 : 48;
    for (size_t top = map.keys - map.queries; top < map.keys; top += together) {
        const size_t count = std::min(together, map.keys - top);
        work(Band{top, count, sight.first(top), sight.end(top + count - 1, map.keys) - sight.first(top)});
    }
}

void attend(const HeadMap& map, const Band& band, const float* projected, const AttentionPlan& plan,
            const kernels::Destination& weights, float* result) {
    kernels::multiply(map.of(projected, HeadMap::Query).someRows(band.top, band.queries),
                      map.of(projected, HeadMap::Key).someRows(band.left, band.keys).transposed(), weights);
    for (size_t query = band.top; query < band.top + band.queries; ++query) {
        float* row = weights.from(query - band.top, 0).data;
        const size_t first = plan.sight.first(query) - band.left;
        const size_t end = plan.sight.end(query, map.keys) - band.left;
        for (size_t key = first; plan.biases && key < end; ++key)
            row[key] +=
                plan.biases.row(map.head)[offsetColumn(query, band.left + key, plan.biases.columns())] / map.factor();
        kernels::scale(row + first, 1 / kernels::exponentiate(row + first, map.factor(), end - first).sum, end - first);
        std::fill(row, row + first, 0.0F);
        std::fill(row + end, row + band.keys, 0.0F);
    }
    kernels::multiply({weights.data, band.queries, band.keys, weights.stride},
                      map.of(projected, HeadMap::Message).someRows(band.left, band.keys),
                      {result + map.output() + (band.top + map.queries - map.keys) * map.width, map.width});
}

void attendBackward(const HeadMap& map, const Band& band, const Value& projected, const Value& biases,
                    const float* weights, const Value& result) {
    const Value toScores = projected.tape().make(band.queries, band.keys);
    const auto firstRow = [&](HeadMap::Part part) { return part == HeadMap::Query ? band.top : band.left; };
    const auto rowsOf = [&](HeadMap::Part part) {
        return map.of(projected.data(), part)
            .someRows(firstRow(part), part == HeadMap::Query ? band.queries : band.keys);
    };
    const auto into = [&](HeadMap::Part part) {
        return kernels::Destination::adding(projected.gradient(), 3 * map.width).from(firstRow(part), map.place(part));
    };
    const kernels::View own{weights, band.queries, band.keys};
    const kernels::View toOutput{result.gradient(band.top, 1) + map.output(), band.queries, map.size, map.width};
    kernels::multiply(own.transposed(), toOutput, into(HeadMap::Message));
    kernels::multiply(toOutput, rowsOf(HeadMap::Message).transposed(), {toScores.data(), band.keys});
    float* toBiases = biases ? biases.gradient(map.head, 1) : nullptr;
    for (size_t query = 0; query < band.queries; ++query) {
        kernels::softmaxBackward(own.at(query, 0), map.factor(), toScores.row(query), band.keys);
        for (size_t key = 0; toBiases != nullptr && key < band.keys; ++key)
            toBiases[offsetColumn(band.top + query, band.left + key, biases.columns())] +=
                toScores.row(query)[key] / map.factor();
    }
    kernels::multiply(toScores.view(), rowsOf(HeadMap::Key), into(HeadMap::Query));
    kernels::multiply(toScores.view().transposed(), rowsOf(HeadMap::Query), into(HeadMap::Key));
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

    // An observer is shown whole maps, and training keeps only their bands.
    const bool whole = tape.observer && !tape.isTraining();
    std::vector<HeadMap> maps;
    size_t total = 0;
    for (size_t row = 0; const size_t end : sequences) {
        for (size_t head = 0; head < plan.heads; ++head) {
            maps.push_back({head, width / plan.heads, width, row, end - row, cached + end - row, total});
            if (whole) total += maps.back().queries * maps.back().keys;
            if (tape.isTraining())
                forEachBand(maps.back(), plan.sight, [&](const Band& band) { total += band.size(); });
        }
        row = end;
    }
    const Value weights = whole ? tape.zeros(1, total) : tape.make(1, total);
    const Value result = tape.make(projected.rows(), width);
    tape.share(maps.size(), 1, [&](size_t begin, size_t end) {
        Vector passing;
        for (const HeadMap& map : std::span(maps).subspan(begin, end - begin)) {
            const kernels::Destination kept{weights.data() + map.offset, map.keys};
            size_t used = 0;
            forEachBand(map, plan.sight, [&](const Band& band) {
                if (total == 0) passing.resize(band.size());
                float* packed = total == 0 ? passing.data() : kept.data + std::exchange(used, used + band.size());
                attend(map, band, known, plan,
                       whole ? kept.from(band.top - cached, band.left) : kernels::Destination{packed, band.keys},
                       result.data());
            });
        }
    });
    if (whole) tape.observer("weights", {weights.data(), total / maps.front().keys, maps.front().keys});
    return tape.record(result, [=, biases = plan.biases, sight = plan.sight] {
        const float* next = weights.data();
        for (const HeadMap& map : maps) {
            forEachBand(map, sight, [&](const Band& band) {
                attendBackward(map, band, projected, biases, std::exchange(next, next + band.size()), result);
            });
        }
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
