#include "core/models/recurrent/awd_lstm.h"

#include "core/models/common/family.h"
#include "core/models/recurrent/recurrent.h"
#include "core/nn/regularisers.h"

namespace lexiscope::neural {
namespace {

Setting awdSetting(const char* name, const char* label, double initial, const char* help, double most = 0.95) {
    return Setting{name, label, initial, help}.atMost(most).asAdvanced();
}

Declaration awdDeclaration() {
    Declaration softmax = softmaxDeclaration();
    std::erase(softmax.front().choices, "adaptive");  // ULMFiT could not add words to its clusters
    softmax.front().help = "Train with the full softmax or a sampled softmax. Perplexity always uses the full one.";
    const Declaration own{
        awdSetting("ar", "AR coefficient", 0.5, "α in activation regularisation: an L2 penalty on the states.", 100),
        awdSetting("tar", "TAR coefficient", 0.5,
                   "β in temporal activation regularisation: an L2 penalty on the change in state.", 100)};
    return withHelp(shapeDeclaration({"dim", "hidden", "layers", "context", "tie"}), "hidden",
                    "The hidden size of every layer but the last, whose size is --dim.") +
           awdDropoutDeclaration() + own + softmax;
}

}  // namespace

Declaration awdDropoutDeclaration() {
    return withHelp(shapeDeclaration({"dropout"}), "dropout", "Dropout rate on the last layer's output.") +
           Declaration{
               awdSetting("word-dropout", "Embedding dropout", 0.01,
                          "Dropout rate on whole rows of the embedding matrix."),
               awdSetting("input-dropout", "Input dropout", 0.05, "Variational dropout rate on the embeddings."),
               awdSetting("hidden-dropout", "Hidden dropout", 0.05, "Variational dropout rate between layers."),
               awdSetting("weight-dropout", "Weight drop", 0.1, "DropConnect rate on the hidden-to-hidden weights.")};
}

AwdStack::AwdStack(nn::Parameters& parameters, const Settings& settings)
    : settings_(settings), units_(settings.count("hidden")), width_(settings.count("dim")) {
    const size_t count = settings.count("layers");
    layers_.reserve(count);
    for (size_t i = 0; i < count; ++i)
        layers_.emplace_back(parameters, fmt::format("layers.{}", i), i == 0 ? width_ : units_,
                             i + 1 == count ? width_ : units_);
}

nn::Value AwdStack::transformEmbeddings(const nn::Value& vectors, const nn::Indices& tokens) const {
    return rowDropout(vectors, rate("word-dropout"), tokens);
}

nn::Value AwdStack::states(const nn::Value& vectors, size_t sequences, Past past) const {
    nn::RecurrentState blank;
    return read(vectors, nn::BatchSizes(vectors.rows() / sequences, sequences),
                past.state != nullptr ? *past.state : blank, true);
}

nn::Value AwdStack::read(const nn::Value& vectors, const nn::BatchSizes& steps, nn::RecurrentState& state,
                         bool predicting) const {
    nn::Indices owners;
    nn::Indices earlier;  // the previous token's row; a first token has its own
    for (size_t before = 0; const size_t count : steps) {
        for (size_t sequence = 0; sequence < count; ++sequence) {
            earlier.push_back(owners.size() - before);
            owners.push_back(sequence);
        }
        before = count;
    }
    state.resize(layers_.size());
    nn::Value x = vectors;  // (tokens, dim)
    for (size_t i = 0; i < layers_.size(); ++i) {
        const nn::Value sums =
            layers_[i].sums(lockedDropout(x, rate(i == 0 ? "input-dropout" : "hidden-dropout"), owners));
        x = lstm(sums, {dropout(layers_[i].weights(x.tape()).recurrent, rate("weight-dropout"))}, steps, state[i]);
    }
    if (!predicting || !x.tape().isTraining()) return x;
    const nn::Value change = x - gather(x, earlier);
    const nn::Value dropped = lockedDropout(x, rate("dropout"), owners);
    const auto size = static_cast<float>(width_);
    return addL2Penalty(addL2Penalty(dropped, rate("ar") / size, dropped), rate("tar") / size, change);
}

Architecture awdArchitecture() {
    return {InputMode::Stream, makeBody<AwdStack>};
}

Family awdLstmFamily() {
    Family family = languageModelFamily(
        {.name = "awd-lstm",
         .title = "AWD-LSTM",
         .summary = "An LSTM with weight drop and variational dropout: the language model that ULMFiT fine-tunes.",
         .declaration = awdDeclaration(),
         .presets = {{"best",
                      "One wide layer with AdamW; trains for a quarter of an hour on a million words.",
                      {{"dim", 384},
                       {"layers", 1},
                       {"context", 32},
                       {"batch", 40},
                       {"dropout", 0.35},
                       {"word-dropout", 0.05},
                       {"input-dropout", 0.25},
                       {"weight-dropout", 0.25},
                       {"ar", 1},
                       {"tar", 1},
                       {"negative", 1000},
                       {"lr", 0.007},
                       {"weight-decay", 0.12},
                       {"epochs", 12},
                       {"tokens", 0}}},
                     {"classic",
                      "The paper's recipe, scaled down: averaged SGD at a constant learning rate.",
                      {{"dim", 200},
                       {"hidden", 400},
                       {"context", 35},
                       {"batch", 20},
                       {"dropout", 0.2},
                       {"word-dropout", 0.05},
                       {"input-dropout", 0.2},
                       {"hidden-dropout", 0.1},
                       {"weight-dropout", 0.2},
                       {"ar", 2},
                       {"tar", 1},
                       {"optimizer", "sgd"},
                       {"lr", 30},
                       {"clip", 0.25},
                       {"weight-decay", 1.2e-6},
                       {"schedule", "constant"},
                       {"warmup", 0},
                       {"average", 0.3},
                       {"epochs", 5},
                       {"tokens", 0}}},
                     {"pretrain",
                      "A pretrained model for ULMFiT: two epochs over a few million words.",
                      {{"dim", 200},
                       {"hidden", 400},
                       {"context", 32},
                       {"batch", 48},
                       {"dropout", 0.1},
                       {"lr", 0.006},
                       {"validations", 4},
                       {"epochs", 2},
                       {"tokens", 0}}}}},
        awdArchitecture(),
        {{"tokens", 2'200'000},
         {"softmax", "sampled"},
         {"dim", 96},
         {"hidden", 192},
         {"layers", 2},
         {"context", 16},
         {"batch", 96},
         {"dropout", 0.05},
         {"lr", 0.012}});
    family.capabilities.push_back(tunableLstm);
    return withLstmStates(std::move(family), awdArchitecture(), "dim");
}

}  // namespace lexiscope::neural
