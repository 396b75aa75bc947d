#include "core/models/recurrent/recurrent.h"

#include "core/api/contextual.h"
#include "core/api/gates.h"
#include "core/models/common/family.h"
#include "core/models/common/neural_lm.h"
#include "core/models/common/pass_recorder.h"
#include "core/nn/layers.h"
#include "core/nn/recurrence.h"

namespace lexiscope::neural {
namespace {

/// A stack of recurrent layers. `Sums` is the number of pre-activations per unit: 1 for an RNN and 4 for an LSTM.
template <nn::Value (*Recur)(const nn::Value&, const nn::Value&, size_t, Vector&), size_t Sums>
class RecurrentStack : public Body {
public:
    RecurrentStack(nn::Parameters& parameters, const Settings& settings)
        : units_(settings.count("hidden")),
          width_(settings.flag("tie") ? settings.count("dim") : units_),
          dropout_(static_cast<float>(settings.real("dropout"))) {
        for (size_t i = 0; i < settings.count("layers"); ++i) {
            const std::string name = fmt::format("layers.{}.", i);
            layers_.push_back({{parameters, name + "input", i == 0 ? settings.count("dim") : units_, Sums * units_},
                               parameters.declareHidden(name + "recurrent.weight", Sums * units_, units_,
                                                        1 / std::sqrt(3.0F * static_cast<float>(units_)))});
        }
        if (width_ != units_) projection_.emplace(parameters, "projection", units_, width_);
    }

    nn::Value states(const nn::Value& vectors, size_t sequences, Past past) const override {
        nn::RecurrentState blank;
        nn::RecurrentState& state = past.state != nullptr ? *past.state : blank;
        state.resize(layers_.size());
        nn::Value x = dropout(vectors, dropout_);  // (length * batch, dim)
        for (size_t i = 0; i < layers_.size(); ++i)
            x = dropout(Recur(layers_[i].input(x), x.tape()(layers_[i].recurrent), sequences, state[i]), dropout_);
        return projection_ ? x.tape().hook("projection", (*projection_)(x)) : x;
    }

    size_t width() const override { return width_; }
    size_t floatsPerToken() const override { return layers_.size() * (3 * Sums + 4) * units_ + 4 * width_; }
    size_t reach() const override { return 0; }

private:
    struct Layer {
        nn::Linear input;
        nn::Parameter recurrent;
    };

    size_t units_;
    size_t width_;
    float dropout_;
    std::vector<Layer> layers_;
    std::optional<nn::Linear> projection_;
};

class LstmLm : public NeuralLm, public Gates, public Contextual, public Traceable {
public:
    LstmLm(const Architecture& architecture, const Tensors& weights, const Settings& settings, size_t topWidth)
        : NeuralLm(architecture, weights, settings), layerShapes_{{"input", dimension(), LayerShape::Reach::Token}} {
        while (layerShapes_.size() <= settings.count("layers"))
            layerShapes_.push_back(
                {fmt::format("LSTM {}", layerShapes_.size()), settings.count("hidden"), LayerShape::Reach::Forward});
        layerShapes_.back().width = topWidth;
    }

    std::vector<LayerShape> layerShapes() const override { return layerShapes_; }
    size_t limit() const override { return longestRecurrence; }
    Encoding read(std::string_view text, std::string_view second, size_t most) const override {
        return lexicon().read(text, second, most);
    }

    std::vector<Matrix> hiddenStates(std::span<const Encoding> encodings, int threads) const override {
        // Shorter texts are padded on the right, where padding cannot affect the real tokens.
        nn::Indices tokens(std::ranges::max_element(encodings, {}, &Encoding::size)->size() * encodings.size(),
                           nn::noIndex);
        nn::Indices rows;
        for (size_t sequence = 0; sequence < encodings.size(); ++sequence) {
            for (size_t step = 0; step < encodings[sequence].size(); ++step)
                tokens[rows.emplace_back(step * encodings.size() + sequence)] = encodings[sequence].tokens[step].id;
        }
        nn::Tape tape(network().parameters, threads);
        std::vector<Matrix> layers;
        const auto keep = [&](const nn::Value& padded) { layers.push_back(copyOf(gather(padded, rows))); };
        keep(gather(tape(network().embedding), tokens));
        tape.observe("hidden", keep);
        network().states(tape, tokens, encodings.size(), {});
        return layers;
    }

    std::vector<Layer> gates(const LmText& text) const override {
        std::vector<Layer> layers;
        const auto keep = [&](const nn::Value& values, size_t parts) {
            const size_t units = values.columns() / parts;
            for (size_t first = 0; first < values.columns(); first += units) {
                Matrix& part = layers.back().emplace_back(text.tokens.size(), units);
                for (size_t row = 0; row < part.rows(); ++row)
                    std::copy_n(values.row(row + 1) + first, units, part.row(row).data());
            }
        };
        nn::Tape tape(network().parameters, availableThreads());
        tape.observe("gates", [&](const nn::Value& gates) {
            layers.emplace_back();
            keep(gates, 4);
        });
        for (const char* name : {"cell", "hidden"})
            tape.observe(name, [&](const nn::Value& values) { keep(values, 1); });
        forward(tape, text);
        return layers;
    }

    ForwardPass trace(const Encoding& encoding, size_t position) const override {
        nn::Tape tape(parameters(), availableThreads());
        PassRecorder pass(tape, parameters(), encoding, position);
        const Readout readout = readOut(tape, encoding, position);
        pass.begin({"Embedding"});
        size_t x = pass.input("embed", "Token embedding",
                              "It is the token's row of the embedding matrix, which training learned.");
        for (size_t layer = 1; layer < layerShapes_.size(); ++layer) {
            pass.begin({layerShapes_[layer].name, layer});
            x = pass.lstm(x, fmt::format("layers.{}", layer - 1));
        }
        pass.begin({"Output"});
        pass.output(pass.saw("projection") ? pass.linear("projection", "Projection", x, "projection") : x, readout);
        return pass.finish();
    }

private:
    std::vector<LayerShape> layerShapes_;
};

Declaration recurrentDeclaration() {
    return shapeDeclaration({"dim", "hidden", "layers", "context", "dropout", "tie"}) + softmaxDeclaration();
}

}  // namespace

Family rnnFamily() {
    return languageModelFamily({.name = "rnn",
                                .title = "Simple recurrent network",
                                .summary = "Elman's language model: one hidden state that is updated at each token.",
                                .declaration = recurrentDeclaration(),
                                .presets = {{"best",
                                             "A wider model with more dropout; trains for several minutes.",
                                             {{"softmax", "sampled"},
                                              {"dim", 192},
                                              {"dropout", 0.15},
                                              {"lr", 0.004},
                                              {"batch", 128},
                                              {"epochs", 6},
                                              {"tokens", 0}}}}},
                               {InputMode::Stream, makeBody<RecurrentStack<nn::elman, 1>>},
                               {{"tokens", 4'000'000},
                                {"dim", 96},
                                {"hidden", 192},
                                {"context", 12},
                                {"batch", 160},
                                {"dropout", 0.05},
                                {"lr", 0.006},
                                {"clip", 0.5}});
}

Family lstmFamily() {
    const Architecture architecture{InputMode::Stream, makeBody<RecurrentStack<nn::lstm, 4>>};
    Family family = languageModelFamily(
        {.name = "lstm",
         .title = "LSTM",
         .summary = "A recurrent language model whose gates choose what to remember and what to forget.",
         .declaration = recurrentDeclaration(),
         .presets = {{"best",
                      "A wider model with more dropout; trains for several minutes.",
                      {{"softmax", "sampled"},
                       {"dim", 256},
                       {"hidden", 256},
                       {"context", 24},
                       {"batch", 48},
                       {"dropout", 0.25},
                       {"lr", 0.008},
                       {"weight-decay", 0.15},
                       {"epochs", 5},
                       {"tokens", 0}}},
                     {"classic",
                      "The shape of Zaremba's small model: two layers of 200, a full softmax and SGD.",
                      {{"dim", 200},
                       {"hidden", 200},
                       {"layers", 2},
                       {"context", 20},
                       {"batch", 20},
                       {"dropout", 0},
                       {"tie", false},
                       {"softmax", "full"},
                       {"optimizer", "sgd"},
                       {"lr", 20},
                       {"clip", 0.25},
                       {"weight-decay", 0},
                       {"tokens", 0},
                       {"epochs", 5}}}}},
        architecture,
        {{"tokens", 2'400'000},
         {"dim", 96},
         {"hidden", 192},
         {"context", 16},
         {"batch", 96},
         {"dropout", 0.05},
         {"lr", 0.015}});
    return withLstmStates(std::move(family), architecture, "hidden");
}

Family withLstmStates(Family family, const Architecture& architecture, const std::string& topWidth) {
    family.capabilities.insert(family.capabilities.end(),
                               {Gates::capability, Contextual::capability, Traceable::capability});
    family.load = [=](const Tensors& weights, const Settings& settings) {
        return std::make_shared<LstmLm>(architecture, weights, settings, settings.count(topWidth));
    };
    return family;
}

}  // namespace lexiscope::neural
