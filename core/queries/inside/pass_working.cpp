#include "core/queries/inside/pass_working.h"

#include <algorithm>
#include <numeric>

#include "core/text/task.h"

namespace lexiscope {
namespace {

using Line = PassWorking::Line;

std::string signedNumber(double value) {
    return fmt::format("{}{:.4g}", value < 0 ? "−" : "", std::abs(value));
}

/// Returns the number as an operand, which needs brackets if it is negative.
std::string written(double value) {
    return value < 0 ? fmt::format("({})", signedNumber(value)) : signedNumber(value);
}

const char* functionName(kernels::Activation function) {
    using enum kernels::Activation;
    return function == Tanh      ? "tanh"
           : function == Sigmoid ? "σ"
           : function == Silu    ? "SiLU"
           : function == Relu    ? "ReLU"
                                 : "GELU";
}

/// Writes the lines for one cell. Each function but the first two ends with the line for the cell itself.
struct LineWriter {
    const ForwardPass& pass;
    const PassStep& step;
    size_t token;
    size_t column;
    double result;
    std::vector<Line>& lines;

    std::span<const float> input(size_t which) const { return pass.valuesAt(step.inputs[which], token); }

    /// Writes out the `shown` products that are largest in size, and the sum of the others. Returns the sum of all.
    double products(std::span<const float> left, std::span<const float> right, size_t shown,
                    const std::function<std::string(size_t)>& name, std::string_view rest) const {
        const auto product = [&](size_t i) { return double{left[i]} * right[i]; };
        std::vector<size_t> order(left.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return std::abs(product(i)); });
        if (order.size() <= shown + 1) shown = order.size();
        double total = 0;
        double others = 0;
        for (size_t rank = 0; rank < order.size(); ++rank) {
            const size_t i = order[rank];
            total += product(i);
            if (rank < shown) lines.push_back({name(i), written(left[i]) + " × " + written(right[i]), product(i)});
            if (rank >= shown) others += product(i);
        }
        if (shown < order.size())
            lines.push_back({fmt::format("{} more {}", withCommas(order.size() - shown), rest), "", others});
        return total;
    }

    /// Returns the row of the recurrent input for the token that was read before, or nothing at the first token.
    std::optional<std::span<const float>> earlier() const {
        const bool backward = pass.stages[step.stage].backward;
        if (!step.recurrentInput || token == (backward ? pass.encoding.size() - 1 : 0)) return std::nullopt;
        return pass.valuesAt(*step.recurrentInput, backward ? token + 1 : token - 1);
    }

    void finish(const std::string& calculation) const { lines.push_back({"Result", calculation, result}); }

    void finishSum(double total) const {
        if (!step.activation && std::abs(result) < step.limit) return finish(PassWorking::sumOfLines);
        lines.push_back({"Sum", PassWorking::sumOfLines, total});
        finish(step.activation ? fmt::format("{}({})", functionName(*step.activation), signedNumber(total))
                               : fmt::format("clip({}, {})", signedNumber(total), written(step.limit)));
    }

    void sum() const {
        for (size_t i = 0; i < step.inputs.size(); ++i)
            lines.push_back({pass.steps[step.inputs[i]].title, "", input(i)[column]});
        finish(PassWorking::sumOfLines);
    }

    void norm() const {
        const size_t size = step.gain.size();
        const std::string whole = size == step.columns ? "row" : "head";
        const RowMoments moments(input(0).subspan(column / size * size, size), step.centres);
        const double x = input(0)[column];
        const double normalised = (x - moments.mean) / std::sqrt(moments.variance + step.epsilon);
        const double gain = step.gain[column % size];
        lines = {{"Input x", "", x}};
        if (step.centres) lines.push_back({"Mean of the " + whole, "", moments.mean});
        lines.push_back({(step.centres ? "Variance of the " : "Mean square of the ") + whole, "", moments.variance});
        const std::string centred =
            step.centres ? fmt::format("({} − {})", written(x), written(moments.mean)) : written(x);
        lines.push_back({"Normalised",
                         fmt::format("{} / √({} + {})", centred, written(moments.variance), written(step.epsilon)),
                         normalised});
        lines.push_back({"Gain", "", gain});
        if (!step.bias.empty()) lines.push_back({"Bias", "", step.bias[column]});
        finish(fmt::format("{} × {}{}", written(normalised), written(gain),
                           step.bias.empty() ? "" : " + " + written(step.bias[column])));
    }

    void product() const {
        for (size_t i = 0; i < 2; ++i) lines.push_back({pass.steps[step.inputs[i]].title, "", input(i)[column]});
        finish(written(input(0)[column]) + " × " + written(input(1)[column]));
    }

    void rotation() const {
        const size_t pairs = step.frequencies.size();
        const size_t within = column % step.headSize;
        if (within >= 2 * pairs) return lines.push_back({"Not among the rotated numbers, so it stays", "", result});
        const bool isFirst = within < pairs;
        const size_t partner = isFirst ? column + pairs : column - pairs;
        const double frequency = step.frequencies[within % pairs];
        const double angle = static_cast<double>(token) * frequency;
        const double own = input(0)[column] * std::cos(angle);
        const double other = input(0)[partner] * std::sin(angle);
        lines = {{isFirst ? "Input x" : "Input y", "", input(0)[column]},
                 {fmt::format("{}, in column {}", isFirst ? 'y' : 'x', partner + 1), "", input(0)[partner]},
                 {"Angle θ", fmt::format("{} × {}", token, written(frequency)), angle},
                 {"cos θ", "", std::cos(angle)},
                 {"sin θ", "", std::sin(angle)},
                 {isFirst ? "x cos θ" : "y cos θ", "", own},
                 {isFirst ? "y sin θ" : "x sin θ", "", other}};
        finish(fmt::format("{} {} {}", written(own), isFirst ? "−" : "+", written(other)));
    }

    void linear() const {
        const auto numbered = [](const char* pattern) {
            return [pattern](size_t i) { return fmt::format(fmt::runtime(pattern), i + 1); };
        };
        double total = products(input(0), step.weights(column), step.recurrentInput ? 1 : 3,
                                numbered("Input {} × weight"), "inputs");
        if (const auto before = earlier())
            total += products(*before, step.recurrentWeights(column), 1, numbered("State {} × weight"), "of the state");
        if (!step.bias.empty()) total += lines.emplace_back(Line{"Bias", "", step.bias[column]}).value;
        finishSum(total);
    }

    void attentionWeight(size_t head) const {
        const size_t key = column;
        if (step.adjustment(head, token, key).masked) return lines.push_back({"Masked, so the weight is", "", result});
        const size_t size = input(0).size() / step.heads;
        const auto query = input(0).subspan(head * size, size);
        const size_t shared = head / (input(0).size() / input(1).size());
        const auto keyOf = [&](size_t other) {
            return pass.valuesAt(step.inputs[1], other).subspan(shared * size, size);
        };
        std::vector<double> scores;
        for (size_t other = 0; other < step.columns; ++other) {
            const Attention::Adjustment adjustment = step.adjustment(head, token, other);
            scores.push_back(adjustment.masked
                                 ? -INFINITY
                                 : dot(query, keyOf(other)) / std::sqrt(size) + adjustment.bias.value_or(0));
        }
        const double total = products(
            query, keyOf(key), 2, [](size_t i) { return fmt::format("Query {0} × key {0}", i + 1); }, "products");
        lines.push_back({"Dot product", PassWorking::sumOfLines, total});
        const std::optional<double> bias = step.adjustment(head, token, key).bias;
        lines.push_back({"Score", fmt::format("{} / √{}{}", written(total), size, bias ? " + " + written(*bias) : ""),
                         scores[key]});
        softmax(scores, 1, "keys");
    }

    /// The largest score is subtracted from each, as the network does, so that no exponential overflows.
    void softmax(const std::vector<double>& scores, double temperature, std::string_view over) const {
        const double largest = std::ranges::max(scores);
        const double below = scores[column] - largest;
        double total = 0;
        for (const double score : scores) total += std::exp((score - largest) / temperature);
        lines.push_back({"Less the largest", written(scores[column]) + " − " + written(largest), below});
        lines.push_back({fmt::format("Σ exp over the {}", over), "", total});
        finish(fmt::format("exp({}{}) / {}", signedNumber(below), temperature == 1 ? "" : " / " + written(temperature),
                           written(total)));
    }

    void weightedValues() const {
        const PassStep& pattern = pass.steps[step.inputs[0]];
        const size_t size = step.columns / pattern.heads;
        const size_t head = column / size;
        const size_t shared = head / (step.columns / input(1).size()) * size + column % size;
        Vector weights;
        Vector values;
        Words names;
        for (size_t key = 0; key < pattern.columns; ++key) {
            if (pattern.adjustment(head, token, key).masked) continue;
            weights.push_back(pattern.row(head * pattern.columns + token)[key]);
            values.push_back(pass.valuesAt(step.inputs[1], key)[shared]);
            names.push_back(fmt::format("Weight × {}", inQuotes(pass.encoding.tokens[key].name)));
        }
        finishSum(products(
            weights, values, 5, [&](size_t i) { return names[i]; }, "tokens"));
    }

    void cell() const {
        const auto before = earlier();
        const Vector left{input(1)[column], input(0)[column]};
        const Vector right{before ? (*before)[column] : 0.0F, input(2)[column]};
        finishSum(products(
            left, right, 2, [](size_t i) { return i == 0 ? "Forget gate × old cell" : "Input gate × candidate"; }, ""));
    }

    void hidden() const {
        lines = {{"Output gate", "", input(0)[column]}, {"Cell state", "", input(1)[column]}};
        finish(fmt::format("{} × tanh({})", written(input(0)[column]), signedNumber(input(1)[column])));
    }

    void probability(double temperature) const {
        std::vector<double> logits(input(0).begin(), input(0).end());
        lines.push_back({"Logit", "", logits[column]});
        if (step.inputs.size() > 1) {
            for (size_t i = 0; i < logits.size(); ++i) logits[i] += input(1)[i];
            lines.push_back({"Cluster offset", "", input(1)[column]});
            lines.push_back({"Sum", PassWorking::sumOfLines, logits[column]});
        }
        if (result == 0) return lines.push_back({"Left out or too small, so it is", "", result});
        for (size_t i = 0; i < logits.size(); ++i) logits[i] = step.values[i] > 0 ? logits[i] : -INFINITY;
        softmax(logits, temperature > 0 ? temperature : 1,
                fmt::format("{} kept", withCommas(std::ranges::count_if(step.values, [](float p) { return p > 0; }))));
    }
};

}  // namespace

RowMoments::RowMoments(std::span<const float> row, bool centres) {
    const auto count = static_cast<double>(row.size());
    for (const float value : row) mean += centres ? value / count : 0;
    for (const float value : row) variance += (value - mean) * (value - mean) / count;
}

PassWorking::PassWorking(const ForwardPass& pass, size_t step, size_t row, size_t column, double temperature) {
    using enum PassStep::Kind;
    const PassStep& own = pass.steps[step];
    const size_t tokens = pass.encoding.size();
    const LineWriter write{pass, own, own.atPosition ? pass.position : row % tokens, column, own.row(row)[column],
                           lines};
    switch (own.kind) {
        case Input: lines.push_back({own.title, "", write.result}); break;
        case Sum: write.sum(); break;
        case Norm: write.norm(); break;
        case Product: write.product(); break;
        case Rotation: write.rotation(); break;
        case Linear: write.linear(); break;
        case Activation:
            lines.push_back({"Input", "", write.input(0)[column]});
            write.finish(fmt::format("{}({})", functionName(own.activation.value()), signedNumber(lines[0].value)));
            break;
        case AttentionWeights: write.attentionWeight(row / tokens); break;
        case WeightedValues: write.weightedValues(); break;
        case Cell: write.cell(); break;
        case Hidden: write.hidden(); break;
        case Softmax: write.probability(step + 1 == pass.steps.size() ? temperature : 1); break;
    }
}

Table PassWorking::table() const {
    Table result{{"Term", "Calculation", "Value"}};
    for (const Line& line : lines)
        result.rows.push_back({line.name, line.calculation, Cell::significant(line.value, 4)});
    return result;
}

std::vector<size_t> shapeOf(const PassStep& step) {
    if (step.kind == PassStep::Kind::AttentionWeights) return {step.heads, step.columns, step.columns};
    return {step.rows(), step.columns};
}

std::string shapeText(const PassStep& step) {
    Words sizes;
    for (const size_t size : shapeOf(step)) sizes.push_back(withCommas(size));
    return join(sizes, " × ");
}

std::string formulaOf(const ForwardPass& pass, size_t step) {
    using enum PassStep::Kind;
    const PassStep& own = pass.steps[step];
    Words inputs;
    for (const size_t input : own.inputs) {
        const std::string& title = pass.steps[input].title;
        inputs.push_back(
            qString(title).at(1).isUpper() || title.ends_with("LU") ? title : qString(title).toLower().toStdString());
    }
    const auto weightsFor = [&](size_t input) {
        return fmt::format("({} × {})", withCommas(pass.steps[input].columns), withCommas(own.columns));
    };
    switch (own.kind) {
        case Input: return own.remark;
        case Sum:
            return inputs.size() == 1 ? "The stream arrives unchanged. Attention and the MLP will each add to it."
                                      : join(inputs, " + ");
        case Norm:
            return fmt::format(
                "{} × gain{}, within each {}", own.centres ? "(x − mean) / √(variance + ε)" : "x / √(mean of x² + ε)",
                own.bias.empty() ? "" : " + bias", own.gain.size() == own.columns ? "token's row" : "head");
        case Product: return join(inputs, " × ") + ", for each number alone";
        case Rotation:
            return fmt::format(
                "each of a head's {} pairs of numbers turns by the token's position × that pair's frequency",
                own.frequencies.size());
        case Linear: {
            const std::string sum =
                fmt::format("{} · weights {}{}{}", inputs[0], weightsFor(own.inputs[0]),
                            own.recurrentInput ? " + previous state · weights " + weightsFor(*own.recurrentInput) : "",
                            own.bias.empty() ? "" : " + bias");
            return own.activation ? fmt::format("{}({})", functionName(*own.activation), sum) : sum;
        }
        case Activation: return fmt::format("{}(x), for each number alone", own.title);
        case AttentionWeights: {
            const size_t group = pass.steps[own.inputs[0]].columns / pass.steps[own.inputs[1]].columns;
            return fmt::format("softmax(queries · keysᵀ / √{}), in each head{}",
                               pass.steps[own.inputs[0]].columns / own.heads,
                               group > 1 ? fmt::format("; each {} heads share their keys", group) : "");
        }
        case WeightedValues: return "attention weights · values, with the heads side by side";
        case Cell: return "forget gate × previous cell state + input gate × candidate";
        case Hidden: return "output gate × tanh(cell state)";
        case Softmax: break;
    }
    return "exp(logit / temperature) / Σ exp(logit / temperature)";
}

}  // namespace lexiscope
