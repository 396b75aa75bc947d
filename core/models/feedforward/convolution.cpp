// Dauphin, Fan, Auli and Grangier (2017), "Language modeling with gated convolutional networks". Each layer adds a GLU:
//
//     x ← x + (x ∗ W + b) ⊙ σ(x ∗ V + c)
//
// The convolutions are causal: each sees a token and the few before it. Unlike the paper, this code applies layer
// normalisation before each convolution instead of weight normalisation, and has no bottleneck blocks.

#include "core/models/common/family.h"
#include "core/models/feedforward/feedforward.h"
#include "core/nn/layers.h"

namespace lexiscope::neural {
namespace {

class GatedConvolutions : public Body {
public:
    GatedConvolutions(nn::Parameters& parameters, const Settings& settings)
        : width_(settings.count("dim")),
          window_(settings.count("window")),
          dropout_(static_cast<float>(settings.real("dropout"))),
          finalNorm_(parameters, "norm", width_) {
        for (size_t i = 0; i < settings.count("layers"); ++i) {
            const std::string name = fmt::format("layers.{}.", i);
            layers_.push_back({{parameters, name + "norm", width_},
                               {parameters, name + "value", window_ * width_, width_},
                               {parameters, name + "gate", window_ * width_, width_}});
        }
    }

    nn::Value states(const nn::Value& vectors, size_t sequences, Past past) const override {
        nn::RecurrentState blank;
        nn::RecurrentState& earlier = past.state != nullptr ? *past.state : blank;
        earlier.resize(layers_.size());
        nn::Value x = dropout(vectors, dropout_);  // (length * batch, dim)
        for (size_t i = 0; i < layers_.size(); ++i) {
            const nn::Value seen =
                windows(layers_[i].norm(x), sequences, earlier[i]);  // (length * batch, window * dim)
            x = x +
                dropout(layers_[i].value(seen) * activate(nn::Activation::Sigmoid, layers_[i].gate(seen)), dropout_);
        }
        return dropout(finalNorm_(x), dropout_);
    }

    size_t width() const override { return width_; }
    size_t floatsPerToken() const override { return layers_.size() * (window_ + 8) * width_; }
    size_t reach() const override { return layers_.size() * (window_ - 1) + 1; }

private:
    struct Layer {
        nn::Norm norm;
        nn::Linear value;
        nn::Linear gate;
    };

    /// Concatenates each row of `x` with the window − 1 rows before it in its sequence. `earlier` supplies the rows
    /// that precede `x`, and receives the last rows of `x` for the next call.
    nn::Value windows(const nn::Value& x, size_t sequences, Vector& earlier) const {
        const size_t kept = (window_ - 1) * sequences;
        earlier.resize(kept * width_);
        const nn::Value all = concatRows(x.tape().constant(earlier, kept), x);
        std::copy_n(all.row(x.rows()), earlier.size(), earlier.data());
        nn::Indices rows(x.rows() * window_);
        for (size_t i = 0; i < rows.size(); ++i) rows[i] = i / window_ + i % window_ * sequences;
        return gather(all, rows, window_);
    }

    size_t width_;
    size_t window_;
    float dropout_;
    std::vector<Layer> layers_;
    nn::Norm finalNorm_;
};

}  // namespace

Family convolutionFamily() {
    const Declaration own{
        Setting{"window", "Window", 3, "Kernel size: the number of tokens that each convolution spans."}.between(2,
                                                                                                                 1000)};
    return languageModelFamily(
        {.name = "conv-lm",
         .title = "Gated convolutions",
         .summary = "A language model of stacked causal convolutions, each of which widens the receptive field.",
         .declaration = shapeDeclaration({"dim", "layers", "context", "dropout", "tie"}) + own + softmaxDeclaration(),
         .presets = {{"best",
                      "A deeper model with more dropout; trains for several minutes.",
                      {{"softmax", "sampled"},
                       {"dim", 128},
                       {"layers", 4},
                       {"dropout", 0.15},
                       {"weight-decay", 0.2},
                       {"epochs", 4},
                       {"tokens", 0}}}}},
        {.inputMode = InputMode::Stream, .makeBody = makeBody<GatedConvolutions>, .embeddingDeviation = 0.03F},
        {{"tokens", 2'700'000},
         {"dim", 96},
         {"layers", 3},
         {"context", 8},
         {"batch", 256},
         {"dropout", 0.05},
         {"lr", 0.007}});
}

}  // namespace lexiscope::neural
