#include "core/models/transformer/bert.h"

#include "core/api/publishable.h"
#include "core/formats/tokenizer_files.h"
#include "core/models/common/objective_family.h"
#include "core/models/hf/export.h"
#include "core/models/transformer/bert_model.h"
#include "core/models/transformer/pretraining.h"

namespace lexiscope::neural {
namespace {

class TrainedBert : public BertModel, public Publishable {
public:
    TrainedBert(const Tensors& weights, const Settings& settings)
        : BertModel(trainedBertConfig(settings, tensorNamed(weights, "vectors", 2).shape[0]), weights,
                    nn::Parameters::sourceOf(weights)),
          weights_(weights),
          demonstration_(isUnmasked(settings)) {}

    bool isDemonstration() const override { return demonstration_; }

    Checkpoint checkpoint() const override {
        Checkpoint result = exportNetwork(transformer().config(), parameters().entries(), weights_);
        describeTokenizer(tokenizer(), limit(), result);
        return result;
    }

private:
    Tensors weights_;
    bool demonstration_;
};

Declaration bertDeclaration() {
    Declaration text = languageModelDeclaration();
    const std::set<std::string> ofWords{"min-count", "marks", "vocabulary", "max-vocab"};
    std::erase_if(text, [&](const Setting& setting) { return ofWords.contains(setting.name); });
    Setting& tokenizer = *std::ranges::find(text, "tokenizer", &Setting::name);
    tokenizer = Setting{tokenizer.name, tokenizer.label, "wordpiece", "BERT learns its own WordPiece vocabulary."}
                    .oneOf({"wordpiece"})
                    .asAdvanced();
    Declaration network = transformerDeclaration();
    Setting& context = *std::ranges::find(network, "context", &Setting::name);
    context.help = "The maximum sequence length, including special tokens.";
    context.min = 5;
    const Json defaults{{"dim", 96},      {"layers", 2},    {"context", 64},        {"batch", 40},
                        {"lr", 0.003},    {"warmup", 0.05}, {"weight-decay", 0.05}, {"epochs", 60},
                        {"snapshots", 8}, {"patience", 0},  {"tokens", 9'500'000}};
    return withDefaults(network + maskingDeclaration() + nn::trainingDeclaration(), defaults) + text + runDeclaration();
}

Json bertDefaults(const TokenizedText& text, const Json& given) {
    Json defaults = Json::object();
    if (given.value("optimizer", Json()) == "sgd") defaults = {{"lr", 0.3}, {"weight-decay", 0.0}};
    if (2 * text.documentEnds.size() > text.sentenceEnds.size()) defaults["objective"] = "masked";
    if (text.sentenceEnds.size() < 2000 && text.tokens.size() < 100000)
        defaults["batch"] = std::max<size_t>(4, text.sentenceEnds.size() / 80);
    return defaults;
}

}  // namespace

Family bertFamily() {
    return learningBy<Pretraining>(
        {.name = "bert",
         .title = "BERT",
         .summary = "A bidirectional transformer, trained by masked language modelling and next-sentence prediction.",
         .capabilities = {MaskedLm::capability, WordVectors::capability, Contextual::capability, Attention::capability,
                          Traceable::capability, Patchable::capability, Publishable::capability, tunableTransformer},
         .declaration = bertDeclaration(),
         .presets = {{"default", "A budget of tokens that takes about two minutes on two cores."},
                     {"best",
                      "Wider and deeper, with Muon and 30% of the tokens masked, for about ten minutes.",
                      {{"dim", 128},
                       {"layers", 4},
                       {"optimizer", "muon"},
                       {"lr", 0.007},
                       {"mask-rate", 0.3},
                       {"tokens", 14'000'000}}},
                     {"spans",
                      "For builtin:wordings: small, quick, and trained with many masks at once.",
                      {{"dim", 32},
                       {"objective", "masked"},
                       {"mask-rate", 0.6},
                       {"mask-share", 1},
                       {"random-share", 0},
                       {"batch", 32},
                       {"epochs", 0},
                       {"tokens", 0},
                       {"steps", 1000},
                       {"validations", 2},
                       {"snapshots", 1}}}},
         .smallTextDefaults = {{"holdout", 0.0}},
         .sizeSettings = {"dim", "layers", "batch", "context"},
         .lossSettings = {"objective", "mask-rate", "mask-share", "random-share", "context"},
         .defaultsFor = bertDefaults,
         .load = [](const Tensors& weights, const Settings& settings) {
             return std::make_shared<TrainedBert>(weights, settings);
         }});
}

}  // namespace lexiscope::neural
