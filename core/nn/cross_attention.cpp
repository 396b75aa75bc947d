#include <cmath>

#include "core/kernels/neural.h"
#include "core/nn/attention.h"
#include "core/nn/shapes.h"

namespace lexiscope::nn {

Value crossAttention(const Value& queries, const Sequences& sequences, const EncoderKeyValues& encoder) {
    struct Pattern {
        size_t query;  ///< The sequence's first query row and first key row.
        size_t key;
        Value weights;
    };
    Tape& tape = queries.tape();
    const Value keys = encoder.keys;
    const Value values = encoder.values;
    requireSameColumns("crossAttention", queries, keys);
    requireSameRows("crossAttention", keys, values);
    requireSameRows("crossAttention", queries, sequences);
    requireSameRows("crossAttention", keys, encoder.sequences);
    requireSameRows("crossAttention", {sequences.size(), 1}, {encoder.sequences.size(), 1});
    const float scale = 1 / std::sqrt(static_cast<float>(keys.columns()));
    const Value result = tape.make(queries.rows(), values.columns());
    std::vector<Pattern> patterns;
    for (size_t i = 0, query = 0, key = 0; i < sequences.size(); query = sequences[i], key = encoder.sequences[i++]) {
        if (sequences[i] == query) continue;
        const size_t count = encoder.sequences[i] - key;
        const Value weights = tape.make(sequences[i] - query, count);  // (target tokens, source tokens)
        kernels::matmul(queries.view().someRows(query, weights.rows()), keys.view().someRows(key, count).transposed(),
                        {weights.data(), count});
        for (size_t row = 0; row < weights.rows(); ++row)
            kernels::scale(weights.row(row), 1 / kernels::exponentiate(weights.row(row), scale, count).sum, count);
        kernels::matmul(weights.view(), values.view().someRows(key, count), {result.row(query), result.columns()});
        tape.hook("pattern", weights);
        patterns.push_back({query, key, weights});
    }
    return tape.record(result, [=] {
        const auto into = [](const Value& x, size_t row, size_t count) {
            return kernels::Destination::adding(x.gradient(row, count), x.columns());
        };
        for (const auto& [query, key, weights] : patterns) {
            const size_t rows = weights.rows();
            const size_t count = weights.columns();
            const kernels::View toResult = result.gradientView().someRows(query, rows);
            const Value toScores = result.tape().make(rows, count);
            kernels::matmul(weights.view().transposed(), toResult, into(values, key, count));
            kernels::matmul(toResult, values.view().someRows(key, count).transposed(), {toScores.data(), count});
            for (size_t row = 0; row < rows; ++row)
                kernels::softmaxBackward(weights.row(row), scale, toScores.row(row), count);
            kernels::matmul(toScores.view(), keys.view().someRows(key, count), into(queries, query, rows));
            kernels::matmul(toScores.view().transposed(), queries.view().someRows(query, rows), into(keys, key, count));
        }
    });
}

}  // namespace lexiscope::nn
