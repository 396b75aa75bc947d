#include "core/models/tasks/tuning/task_head.h"

#include <algorithm>

namespace lexiscope::neural {
namespace {

constexpr size_t longestSpan = 30;

bool isInPassage(const ByteSpan& span) {
    return span.end > span.begin;
}

/// Returns the answer's first and last positions, or {0, 0} if the window does not contain the whole answer.
std::array<uint32_t, 2> spanTargets(const Window& window, const Example& example) {
    const size_t end = example.start + example.labels.front().size();
    nn::Indices inside;
    for (size_t row = 0; row < window.spans.size(); ++row) {
        if (window.spans[row].end > example.start && window.spans[row].begin < end) inside.push_back(row);
    }
    if (inside.empty() || window.spans[inside.front()].begin > example.start || window.spans[inside.back()].end < end)
        return {0, 0};
    return {inside.front(), inside.back()};
}

struct LikeliestSpan {
    ByteSpan span{};
    double probability = 0;

    /// Keeps the window's best span if it is the best so far. Position 0 is in the softmax to stand for "no answer".
    void consider(const Window& window, const float* logits) {
        std::array<std::vector<double>, 2> probabilities;
        for (size_t side = 0; side < 2; ++side) {
            for (size_t row = 0; row < window.spans.size(); ++row)
                probabilities[side].push_back(row == 0 || isInPassage(window.spans[row]) ? logits[2 * row + side]
                                                                                         : -1e30);
            nn::softmax(probabilities[side]);
        }
        for (size_t first = 1; first < window.spans.size(); ++first) {
            for (size_t last = first; last < std::min(window.spans.size(), first + longestSpan); ++last) {
                const double both = probabilities[0][first] * probabilities[1][last];
                if (both > probability) *this = {{window.spans[first].begin, window.spans[last].end}, both};
            }
        }
    }
};

/// Returns the index after each example's last window.
nn::Sequences windowEnds(const PackedBatch& batch) {
    nn::Sequences ends(batch.examples.size());
    for (size_t window = 0; window < batch.owners.size(); ++window) ends[batch.owners[window]] = window + 1;
    return ends;
}

void chooseAmong(std::span<const float> logits, Labelling& result) {
    std::vector<double> probabilities(logits.begin(), logits.end());
    nn::softmax(probabilities);
    result.chosen.push_back(std::ranges::max_element(logits) - logits.begin());
    result.figures.insert(result.figures.end(), probabilities.begin(), probabilities.end());
}

}  // namespace

std::string TaskHead::outputName(Dataset::Kind kind) {
    using enum Dataset::Kind;
    return kind == Tokens    ? "task.tags"
           : kind == Spans   ? "task.span"
           : kind == Choices ? "task.choice"
                             : "task.classes";
}

TaskHead::TaskHead(nn::Parameters& parameters, LabelSet labels, const Shape& shape)
    : labels_(std::move(labels)), shape_(shape) {
    const auto dense = [&](const std::string& name, size_t inputs, size_t outputs, bool bias) {
        // Some of GPT-2's activations are in the hundreds, so regression needs small weights or it seems to diverge.
        const float unit = 1 / std::sqrt(static_cast<float>(inputs));
        const float deviation = labels_.isNumeric() && shape.hidden == 0 ? 0.05F * unit : std::max(0.02F, 0.5F * unit);
        Dense result{parameters.declare(name + ".weight", outputs, inputs, {deviation})};
        if (bias) result.bias = parameters.declare(name + ".bias", outputs, 1, {}, nn::Parameters::Decay::Exempt);
        return result;
    };
    const Dataset::Kind kind = labels_.kind;
    if (shape.normEpsilon)
        norm_.emplace(parameters, "task.norm", shape.hidden, *shape.normEpsilon, nn::Norm::Kind::LayerWithoutBias);
    if (norm_ || (shape.hidden > 0 && kind != Dataset::Kind::Tokens && kind != Dataset::Kind::Spans))
        hidden_ = dense(kind == Dataset::Kind::Choices ? "task.pooler" : "task.dense", shape.inputs, shape.hidden,
                        shape.bias && !norm_);
    output_ = dense(outputName(kind), hidden_ ? shape.hidden : shape.inputs,
                    kind == Dataset::Kind::Spans ? 2 : std::max<size_t>(1, labels_.names.size()), shape.bias);
}

nn::Value TaskHead::features(const nn::Value& states, const PackedBatch& batch) const {
    const bool bothOrders = labels_.kind == Dataset::Kind::Pairs && states.rows() > batch.examples.size();
    return features(bothOrders ? scatter(states, batch.owners, batch.examples.size()) : states);
}

nn::Value TaskHead::features(const nn::Value& states) const {
    const nn::Tape& tape = states.tape();
    const nn::Value x =
        hidden_ ? tape.hook("head_act", activate(shape_.activation, tape.hook("head_dense", (*hidden_)(states))))
                : states;
    return dropout(norm_ ? tape.hook("head_norm", (*norm_)(x)) : x, shape_.dropout);
}

const WordList* TaskHead::classes() const {
    const bool whole = labels_.kind == Dataset::Kind::Sentences || labels_.kind == Dataset::Kind::Pairs;
    return whole && !labels_.isNumeric() && !labels_.independent ? &labels_.names : nullptr;
}

size_t TaskHead::describe(PassRecorder& pass, size_t states) const {
    if (!hidden_) return states;
    const size_t x =
        pass.activation("head_act", pass.linear("head_dense", "Dense layer", states, "task.dense"), shape_.activation);
    return shape_.normEpsilon
               ? pass.norm("head_norm", x, "task.norm", *shape_.normEpsilon, nn::Norm::Kind::LayerWithoutBias)
               : x;
}

nn::Value TaskHead::losses(const nn::Value& states, const PackedBatch& batch) const {
    const nn::Value x = features(states, batch);
    nn::Indices targets;
    if (labels_.kind == Dataset::Kind::Spans) {
        for (size_t i = 0; i < batch.windows.size(); ++i)
            std::ranges::copy(spanTargets(batch.windows[i], *batch.examples[batch.owners[i]]),
                              std::back_inserter(targets));
        return spanCrossEntropy(output_(x), batch.ends, targets);
    }
    Vector numbers;
    for (const Example* example : batch.examples) {
        for (const std::string& label : example->labels) {
            const double number = labelValue(label).value_or(0);
            if (const auto known = labels_.names.find(label)) targets.push_back(*known);
            if (labels_.isOpen()) targets.push_back(static_cast<uint32_t>(number) - 1);
            numbers.push_back(static_cast<float>((number - labels_.mean) / labels_.deviation));
        }
    }
    if (labels_.isOpen()) return spanCrossEntropy(output_(x), windowEnds(batch), targets);
    if (!labels_.isNumeric()) return crossEntropy(x, output_.on(x.tape()), targets);
    const nn::Value error = output_(x) - x.tape().constant(numbers, numbers.size());
    return error * error;
}

Labelling TaskHead::answer(const nn::Value& states, const PackedBatch& batch) const {
    const nn::Value logits = output_(features(states, batch));
    Labelling result;
    if (!labels_.isOpen()) {
        for (size_t row = 0; row < logits.rows(); ++row) {
            chooseAmong({logits.row(row), logits.columns()}, result);
            for (size_t i = 0; labels_.independent && i < logits.columns(); ++i)
                result.figures[row * logits.columns() + i] = 1 / (1 + std::exp(-logits.row(row)[i]));
            if (labels_.isNumeric())
                result.figures.back() = static_cast<float>(labels_.mean + labels_.deviation * *logits.row(row));
        }
        return result;
    }
    for (size_t first = 0; const size_t end : windowEnds(batch)) {
        if (labels_.kind == Dataset::Kind::Choices) {
            chooseAmong({logits.row(std::exchange(first, end)), logits.row(end)}, result);
            continue;
        }
        LikeliestSpan best;
        for (; first < end; ++first)
            best.consider(batch.windows[first], logits.row(first == 0 ? 0 : batch.ends[first - 1]));
        result.append({{0}, {static_cast<float>(best.probability)}, {best.span}});
    }
    return result;
}

}  // namespace lexiscope::neural
