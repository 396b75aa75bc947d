// Bengio, Ducharme, Vincent and Jauvin (2003), "A neural probabilistic language model".
//
//     y = b + Wx + U · tanh(d + Hx)
//
// x concatenates the embeddings of the context words, y is the logits, and W holds the optional direct connections.
// Unlike the paper, this code trains on mini-batches with AdamW and can use dropout.

#include "core/models/common/family.h"
#include "core/models/feedforward/feedforward.h"
#include "core/nn/layers.h"

namespace lexiscope::neural {
namespace {

class Nnlm : public Body {
public:
    Nnlm(nn::Parameters& parameters, const Settings& settings)
        : context_(settings.count("context")),
          inputs_(context_ * settings.count("dim")),
          units_(settings.count("hidden")),
          direct_(settings.flag("direct")),
          dropout_(static_cast<float>(settings.real("dropout"))),
          hidden_(parameters, "hidden", inputs_, units_) {}

    nn::Value states(const nn::Value& vectors, size_t /*sequences*/, Past /*past*/) const override {
        const nn::Value x = dropout(vectors, dropout_);  // (batch, context * dim)
        const nn::Value hidden = dropout(activate(nn::Activation::Tanh, hidden_(x)), dropout_);  // (batch, hidden)
        return direct_ ? concatColumns(x, hidden) : hidden;  // the output's weights are then [W U]
    }

    size_t width() const override { return units_ + (direct_ ? inputs_ : 0); }
    size_t floatsPerToken() const override { return 4 * (inputs_ + units_); }
    size_t reach() const override { return context_; }

private:
    size_t context_;
    size_t inputs_;
    size_t units_;
    bool direct_;
    float dropout_;
    nn::Linear hidden_;
};

}  // namespace

Family nnlmFamily() {
    const Declaration own{
        Setting{"direct", "Direct connections", false,
                "Also connect the embeddings straight to the output layer, skipping the hidden layer."}
            .asAdvanced()};
    return languageModelFamily(
        {.name = "nnlm",
         .title = "Feed-forward network",
         .summary = "Bengio's language model: one hidden layer over the embeddings of the previous few words.",
         .declaration = shapeDeclaration({"dim", "hidden", "context", "dropout"}) + own + softmaxDeclaration(),
         .presets = {{"best",
                      "A wider model with more dropout; trains for several minutes.",
                      {{"softmax", "sampled"},
                       {"dim", 96},
                       {"hidden", 192},
                       {"context", 5},
                       {"dropout", 0.2},
                       {"weight-decay", 0.2},
                       {"epochs", 5},
                       {"tokens", 0}}}}},
        {InputMode::Ngram, makeBody<Nnlm>},
        {{"tokens", 3'500'000},
         {"dim", 64},
         {"hidden", 128},
         {"context", 4},
         {"batch", 2048},
         {"dropout", 0.1},
         {"lr", 0.008}});
}

}  // namespace lexiscope::neural
