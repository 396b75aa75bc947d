#include "core/queries/compare/layer_costs.h"

#include "core/base/strings.h"
#include "core/base/threads.h"
#include "core/nn/attention.h"
#include "core/nn/layers.h"
#include "core/nn/recurrence.h"
#include "core/platform/machine.h"

namespace lexiscope {
namespace {

using Forward = std::function<nn::Value(const nn::Value&)>;

Forward attentionLayer(nn::Parameters& parameters, const std::string& name, size_t width, size_t window) {
    const nn::Linear qkvProj(parameters, name + ".in", width, 3 * width);
    const nn::Linear outProj(parameters, name + ".out", width, width);
    return [=](const nn::Value& x) {
        const auto [q, k, v] = nn::splitColumns(qkvProj(x), std::array{width, width, width});
        return outProj(attention(q, k, v, {x.rows()}, {1, {false, window}}));
    };
}

Forward convolutionLayer(nn::Parameters& parameters, size_t width, size_t kernel) {
    const nn::Linear filters(parameters, "convolution", kernel * width, width);
    return [=](const nn::Value& x) {
        nn::Indices rows(x.rows() * kernel);
        for (size_t i = 0; i < rows.size(); ++i) rows[i] = i / kernel + i % kernel;
        return activate(nn::Activation::Relu, filters(gather(x, rows, kernel)));
    };
}

Forward recurrentLayer(nn::Parameters& parameters, size_t width, size_t gates) {
    const nn::Linear input(parameters, fmt::format("input.{}", gates), width, gates * width);
    const nn::Parameter recurrent =
        parameters.declare(fmt::format("recurrent.{}", gates), gates * width, width, {nn::fanInDeviation(3 * width)});
    return [=](const nn::Value& x) {
        Vector state;
        return gates == 1 ? elman(input(x), x.tape()(recurrent), 1, state)
                          : lstm(input(x), x.tape()(recurrent), 1, state);
    };
}

void measureLayer(const nn::Parameters& parameters, const Forward& forward, const Vector& inputs, size_t length,
                  LayerCosts::Layer& layer) {
    nn::Gradients gradients(parameters);
    nn::Tape tape(parameters, gradients);
    double least = INFINITY;
    const double start = platform::threadSeconds();
    // The minimum of several trials is taken, because the first trial also pays for page faults.
    for (int trials = 0; trials < 3 || platform::threadSeconds() - start < 0.02; ++trials) {
        const double before = platform::threadSeconds();
        tape.backward(forward(tape.constant(inputs, length)));
        least = std::min(least, platform::threadSeconds() - before);
        if (trials == 0) layer.bytes.push_back(static_cast<double>(tape.bytesTaken()));
    }
    layer.seconds.push_back(least);
}

}  // namespace

const Declaration& costDeclaration() {
    static const Declaration declaration{
        Setting{"dim", "Width d", 64, "The model dimension: the size of each token's vector."}.between(1, 1024),
        Setting{"longest", "Longest n", 4096, "The maximum sequence length. Lengths double from 16 up to this."}
            .between(32, 16384),
        Setting{"window", "Window r", 16, "The number of tokens to each side that local attention attends to."}.between(
            1, 16384),
        Setting{"kernel", "Kernel k", 3, "The kernel size of the convolution, in tokens."}.between(2, 15)};
    return declaration;
}

LayerCosts::LayerCosts(const Settings& settings, const Progress& progress)
    : width(settings.count("dim")),
      layers{{"Global attention", "n²·d + n·d²", "1", "1"},
             {"Local attention", "n·r·d + n·d²", "1", "n / r"},
             {"Convolution", "n·k·d²", "1", "n / k"},
             {"RNN", "n·d²", "n", "n"},
             {"LSTM", "4·n·d²", "n", "n"}} {
    nn::Parameters parameters;
    const std::array forwards{attentionLayer(parameters, "global", width, 0),
                              attentionLayer(parameters, "local", width, settings.count("window")),
                              convolutionLayer(parameters, width, settings.count("kernel")),
                              recurrentLayer(parameters, width, 1), recurrentLayer(parameters, width, 4)};
    Random random(1);
    parameters.initialise(random);
    for (size_t length = 16; length <= settings.count("longest"); length *= 2) {
        lengths.push_back(length);
        Vector inputs(length * width);
        std::ranges::generate(inputs, [&] { return 2 * random.uniform() - 1; });
        for (size_t i = 0; i < layers.size(); ++i) {
            progress.step("Measuring", 0.5 * static_cast<double>(length) / settings.real("longest"));
            onThreads(1, [&](int) { measureLayer(parameters, forwards.at(i), inputs, length, layers[i]); });
        }
    }
}

LayerCosts::LayerCosts(size_t dimension, const Json& measured)
    : width(dimension), lengths(measured.at("lengths").get<std::vector<size_t>>()) {
    for (const Json& layer : measured.at("layers")) {
        layers.push_back({layer.at("name"), layer.at("formula"), layer.at("sequential_steps"), layer.at("longest_path"),
                          layer.at("seconds"), layer.at("bytes")});
    }
}

double LayerCosts::growth(const std::vector<double>& costs) const {
    const auto first = static_cast<size_t>(
        std::max(std::ranges::upper_bound(lengths, width) - lengths.begin(), std::ssize(lengths) - 3));
    // This is a least-squares slope on log-log axes. Lengths double, so their log₂ values are 1 apart.
    double rise = 0;
    double spread = 0;
    for (size_t i = first; i < lengths.size(); ++i) {
        const double offset = static_cast<double>(i) - static_cast<double>(first + lengths.size() - 1) / 2;
        rise += offset * std::log2(costs[i]);
        spread += offset * offset;
    }
    return spread > 0 ? rise / spread : NAN;
}

Table LayerCosts::table() const {
    const auto power = [this](const std::vector<double>& costs) {
        return std::isnan(growth(costs)) ? Cell::figure("n/a") : Cell::real(growth(costs), 2);
    };
    Table result{
        {"Layer", "Work", "Steps", "Path", "Time power", "Memory power", "ms at " + withCommas(lengths.back()), "MB"}};
    for (const Layer& layer : layers) {
        result.rows.push_back({layer.name, layer.formula, layer.sequentialSteps, layer.longestPath,
                               power(layer.seconds), power(layer.bytes), Cell::real(1e3 * layer.seconds.back(), 1),
                               Cell::real(layer.bytes.back() / 1e6, 1)});
    }
    return result;
}

Table LayerCosts::points() const {
    Table result{{"Layer", "Length", "Seconds", "Bytes"}};
    for (const Layer& layer : layers) {
        for (size_t i = 0; i < lengths.size(); ++i) {
            result.rows.push_back({layer.name, Cell::integer(lengths[i]), Cell::significant(layer.seconds[i], 3),
                                   Cell::real(layer.bytes[i], 0)});
        }
    }
    return result;
}

Json LayerCosts::json() const {
    Json result{{"lengths", lengths}};
    for (const Layer& layer : layers) {
        result["layers"].push_back({{"name", layer.name},
                                    {"formula", layer.formula},
                                    {"sequential_steps", layer.sequentialSteps},
                                    {"longest_path", layer.longestPath},
                                    {"seconds", layer.seconds},
                                    {"bytes", layer.bytes},
                                    {"time_power", growth(layer.seconds)},
                                    {"memory_power", growth(layer.bytes)}});
    }
    return result;
}

}  // namespace lexiscope
