#include "core/models/transformer/gpt.h"

#include "core/api/publishable.h"
#include "core/formats/tokenizer_files.h"
#include "core/models/common/family.h"
#include "core/models/hf/export.h"

namespace lexiscope::neural {
namespace {

struct GptBody : Body {
    GptBody(nn::Parameters& parameters, const TransformerConfig& config) : transformer(parameters, config) {}

    nn::Value states(const nn::Value& vectors, size_t sequences, Past past) const override {
        return transformer(vectors, {nn::evenSequences(vectors.rows(), sequences), past.cache});
    }
    nn::Value statesAt(const nn::Value& vectors, size_t sequences, const nn::Indices& rows) const override {
        return transformer(vectors, {.sequences = nn::evenSequences(vectors.rows(), sequences), .outputRows = rows});
    }
    size_t width() const override { return transformer.config().width; }
    size_t floatsPerToken() const override { return transformer.config().floatsPerToken(); }
    size_t reach() const override { return transformer.config().context; }

    Transformer transformer;
};

class TrainedGpt : public GptModel, public Publishable {
public:
    TrainedGpt(const Tensors& weights, const Settings& settings)
        : GptModel(gptArchitecture(), weights, settings), weights_(weights) {}

    Checkpoint checkpoint() const override { return exported(weights_); }

private:
    Tensors weights_;
};

}  // namespace

Architecture gptArchitecture(const std::optional<TransformerConfig>& config) {
    return {.inputMode = InputMode::Window,
            .makeBody =
                [config](nn::Parameters& parameters, const Settings& settings) {
                    return std::make_unique<GptBody>(parameters, config ? *config : gpt2Options.with(settings));
                },
            .embeddingDeviation = 0.03F,
            .outputBias = false};
}

const Transformer& transformerOf(const Network& network) {
    return static_cast<const GptBody&>(*network.body).transformer;
}

Encoding GptModel::read(std::string_view text, std::string_view second, size_t most) const {
    return lexicon().read(text, second, most);
}

nn::Value GptModel::inputs(nn::Tape& tape, const Encoding& encoding) const {
    return tape.hook("embed", gather(tape(network().embedding), encoding.each(&Encoding::Token::id)));
}

size_t GptModel::hide(Encoding& encoding, size_t position) const {
    if (position == 0) throw Error("This model reads from left to right, and nothing comes before the first token.");
    encoding.tokens.resize(position);
    return position - 1;
}

Checkpoint GptModel::exported(const Tensors& weights, const Json& imported) const {
    if (weights.contains("clusters.weight")) throw noEquivalent("--softmax adaptive");
    const auto eos = lexicon().end();
    if (!eos && imported.is_null()) throw noEquivalent("--marks none");
    Checkpoint result = exportNetwork(transformer().config(), parameters().entries(), weights, imported);
    if (eos && imported.is_null()) result.config["bos_token_id"] = result.config["eos_token_id"] = *eos;
    describeTokenizer(lexicon(), transformer().config().context, result);
    return result;
}

Family gptFamily() {
    const Declaration reads{Setting{"reads", "Reads", "stream",
                                    "Train on windows of the running text, or on each sentence alone from position 0."}
                                .oneOf({"stream", "sentences"})
                                .asAdvanced()};
    Family family = languageModelFamily(
        {.name = "gpt",
         .title = "GPT",
         .summary = "A transformer language model, in which each token attends to those before it.",
         .declaration =
             transformerDeclaration() + blockDeclaration() + reads + shapeDeclaration({"tie"}) + softmaxDeclaration(),
         .presets =
             {{"best",
               "Deeper, with dropout and Muon, for some minutes.",
               {{"dim", 128},
                {"layers", 3},
                {"context", 64},
                {"batch", 24},
                {"dropout", 0.07},
                {"optimizer", "muon"},
                {"lr", 0.01},
                {"warmup", 0.02},
                {"epochs", 4},
                {"tokens", 0}}},
              {"llama",
               "Llama's block: rotary positions, RMSNorm, SwiGLU, grouped key-value heads and no biases.",
               {{"positions", "rotary"}, {"norm", "rms"}, {"mlp", "swiglu"}, {"kv-heads", 2}, {"biases", false}}},
              {"characters",
               "The shape of nanoGPT's recipe for a laptop: 2,000 steps on characters.",
               {{"tokenizer", "chars"},
                {"dim", 128},
                {"layers", 4},
                {"heads", 4},
                {"context", 64},
                {"batch", 12},
                {"dropout", 0},
                {"tokens", 0},
                {"epochs", 0},
                {"steps", 2000},
                {"lr", 0.003},
                {"weight-decay", 0.1}}},
              {"lengths",
               "For builtin:copy and builtin:reverse: a line at a time, with room for longer ones.",
               {{"reads", "sentences"},
                {"dim", 64},
                {"context", 64},
                {"batch", 32},
                {"lr", 0.005},
                {"weight-decay", 0.05},
                {"tokens", 0},
                {"epochs", 0},
                {"steps", 1500},
                {"validations", 4},
                {"patience", 0},
                {"snapshots", 1}}},
              {"induction",
               "For builtin:repeats: a line at a time, with many snapshots in which to watch a head form.",
               {{"reads", "sentences"},
                {"dim", 64},
                {"context", 32},
                {"batch", 32},
                {"lr", 0.003},
                {"weight-decay", 0.05},
                {"tokens", 0},
                {"epochs", 0},
                {"steps", 1500},
                // With a quick warm-up, some seeds settle on copying any earlier syllable, and form no such head.
                {"warmup", 0.6},
                {"validations", 20},
                {"patience", 0},
                {"snapshots", 20}}}}},
        gptArchitecture(),
        {{"tokens", 2'700'000},
         {"softmax", "sampled"},
         {"dim", 96},
         {"layers", 2},
         {"context", 32},
         {"batch", 48},
         {"lr", 0.006},
         {"warmup", 0.1},
         {"weight-decay", 0.2}});
    family.capabilities.insert(family.capabilities.end(),
                               {Contextual::capability, Attention::capability, Traceable::capability,
                                Patchable::capability, Publishable::capability, tunableTransformer, continuableLm});
    family.load = [](const Tensors& weights, const Settings& settings) {
        return std::make_shared<TrainedGpt>(weights, settings);
    };
    return family;
}

}  // namespace lexiscope::neural
