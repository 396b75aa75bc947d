// Goes on training a causal language model on a user's text, by next-token prediction with LoRA.

#include <numeric>

#include "core/api/publishable.h"
#include "core/eval/perplexity.h"
#include "core/models/common/family.h"
#include "core/models/common/objective_family.h"
#include "core/models/tasks/tuning/backbone.h"
#include "core/models/tasks/tuning/lora.h"
#include "core/models/tasks/tuning/tuning.h"
#include "core/models/transformer/gpt.h"

namespace lexiscope::neural {
namespace {

class AdaptedLm : public GptModel, public Publishable {
public:
    AdaptedLm(const Tensors& adapter, const Settings& settings)
        : AdaptedLm(Backbone(adapter, settings), adapter, mergedSource(adapter)) {}

    Checkpoint checkpoint() const override {
        Tensors weights;
        for (const nn::Parameters::Entry& entry : parameters().entries())
            weights[entry.name] = nn::Parameters::floatsOf(entry, source_);
        return exported(weights, config_);
    }

private:
    AdaptedLm(const Backbone& backbone, const Tensors& adapter, const nn::Parameters::Source& source)
        : GptModel(gptArchitecture(backbone.shape.transformer), backbone.withEmbeddings(adapter, source),
                   backbone.settings, *backbone.lexicon, source),
          source_(source),
          config_(backbone.config) {}

    nn::Parameters::Source source_;
    Json config_;
};

/// Each example is one stretch of the text, of up to --context tokens.
class LoraNextToken : public nn::ExampleObjective {
public:
    LoraNextToken(const TrainingData& data, const Settings& settings)
        : settings_(settings),
          base_(data.bases.at("base")),
          backbone_(base_),
          network_(gptArchitecture(withLora(backbone_.shape.transformer, settings)), backbone_.lexicon->vocabulary(),
                   backbone_.settings),
          context_(std::min(settings.count("context"), backbone_.shape.limit)) {
        network_.parameters.borrow([](const nn::Parameters::Entry& entry) { return !isLoraWeight(entry); });
        for (const auto& [role, text] : data.asWritten) texts_[role] = backbone_.lexicon->encodeCorpus(*text, {});
        // A model with a start token expects it at the start of every sequence, and not only of the text.
        const Lexicon& lexicon = *backbone_.lexicon;
        if (lexicon.importedTokenizer() != nullptr && !lexicon.readsNoBos()) start_ = lexicon.opening();
        std::ranges::copy_if(texts_.at("train").tokens, std::back_inserter(tokens_),
                             [&](WordId token) { return token < lexicon.size(); });
        if (tokens_.size() < 2)
            throw Error("The training text has only {}, too few to learn from.", countOf(tokens_.size(), "token"));
        nn::Indices lengths;
        for (size_t first = 0; first + 1 < tokens_.size(); first += stride())
            lengths.push_back(std::min(stride(), tokens_.size() - 1 - first));
        setLengths(std::move(lengths), settings);
        texts_.erase("train");
        if (texts_.contains("valid") && texts_.at("valid").tokens.size() > 2 * sampleTokens)
            texts_["valid-sample"] = sampleOf(texts_.at("valid"));
    }

    Estimate sizes() {
        TransformerConfig read = backbone_.shape.transformer;
        read.context = context_;
        Estimate estimate = nn::measure(*this, settings_, read.floatsPerToken() + network_.output->floatsPerToken());
        estimate.vocabulary = backbone_.shape.vocabulary;
        estimate.dimension = read.width;
        addFrozenWeights(estimate, network_.parameters, base_.weights());
        return estimate;
    }

    nn::Parameters& parameters() override { return network_.parameters; }
    double chanceLoss() const override { return std::log(backbone_.shape.vocabulary); }

    void initialise(const Random& random) override {
        network_.parameters.initialise(random);
        network_.parameters.loadForInference(pretrainedSource(base_.weights()));
    }

    void restore(const Tensors& weights) override {
        network_.parameters.copy(weights);
        network_.parameters.loadForInference(pretrainedSource(base_.weights()));
    }

    Tensors constants() const override {
        Tensors all = backbone_.description;
        all.merge(adapterMark(settings_));
        return all;
    }

    nn::Value lossesOf(nn::Tape& tape, std::span<const uint32_t> examples) const override {
        nn::Indices inputs;
        nn::Indices targets;
        Pass pass;
        for (const size_t example : examples) {
            const auto own = std::span(tokens_)
                                 .subspan(example * stride())
                                 .first(std::min(stride() + 1, tokens_.size() - example * stride()));
            if (start_) inputs.push_back(*start_);
            inputs.insert(inputs.end(), own.begin(), own.end() - 1);
            targets.insert(targets.end(), own.begin() + (start_ ? 0 : 1), own.end());
            pass.sequences.push_back(inputs.size());
        }
        const nn::Value states = transformerOf(network_)(gather(tape(network_.embedding), inputs), pass);  // (T, C)
        return network_.output->losses(states, targets);
    }

    size_t evaluationSize(const std::string& role) const override {
        return texts_.contains(role) ? texts_.at(role).tokens.size() : 0;
    }
    bool hasValidationSample() const override { return texts_.contains("valid-sample"); }
    /// Overlapping windows read each token twice, and a step computes no gradient of the frozen weights.
    double evaluationCost() const override { return 1; }

    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override {
        const auto scoreOf = [&](const CausalLm& model) {
            return measurePerplexity(*model.withContext(context_), texts_.at(role), progress);
        };
        const Perplexity score = scoreOf(AdaptedLm(withBaseWeights(weights, base_.weights()), settings_));
        if (!ofBase_.contains(role)) ofBase_[role] = scoreOf(dynamic_cast<const CausalLm&>(*base_.model)).value();
        Scores scores = score.metrics();
        scores["loss"] = std::log(score.value());
        scores["control/base_perplexity"] = ofBase_.at(role);
        return scores;
    }

private:
    static constexpr size_t sampleTokens = 2048;

    /// Returns evenly spaced passages of a long text.
    static LmText sampleOf(const LmText& text) {
        constexpr size_t passages = 4;
        LmText sample;
        for (size_t i = 0; i < passages; ++i) {
            const auto passage =
                std::span(text.tokens).subspan(i * text.tokens.size() / passages, sampleTokens / passages);
            sample.tokens.insert(sample.tokens.end(), passage.begin(), passage.end());
        }
        return sample;
    }

    size_t stride() const { return std::max<size_t>(1, context_ - (start_ ? 1 : 0)); }

    Settings settings_;
    const Base& base_;
    Backbone backbone_;
    Network network_;
    size_t context_;
    std::optional<WordId> start_;
    std::vector<WordId> tokens_;
    std::map<std::string, LmText> texts_;           ///< The texts that are scored, by role.
    mutable std::map<std::string, double> ofBase_;  ///< The base's own perplexity on each.
};

}  // namespace

Family loraLmFamily() {
    Declaration context = shapeDeclaration({"context"});
    context.front().min = 2;
    const Json defaults{{"context", 128},   {"batch", 2},           {"lr", 1e-3},
                        {"warmup", 0.1},    {"weight-decay", 0.01}, {"epochs", 3},
                        {"tokens", 50'000}, {"validations", 4},     {"snapshots", 1}};
    return learningBy<LoraNextToken>(
        {.name = "lora-lm",
         .title = "LoRA on a text",
         .summary = "A pretrained language model, adapted to your own text by a small change of low rank.",
         .capabilities = {CausalLm::capability, WordVectors::capability, Contextual::capability, Attention::capability,
                          Traceable::capability, Patchable::capability, Publishable::capability},
         .declaration = withDefaults(loraDeclaration(8) + context + nn::trainingDeclaration(), defaults) +
                        only(languageModelDeclaration(), {"holdout", "encoding"}) + runDeclaration(),
         .presets = {{"default", "A budget of tokens that takes a few minutes on two cores with SmolLM2-135M."}},
         .smallTextDefaults = {{"holdout", 0.0}},
         .sizeSettings = {"batch", "context"},
         .load = [](const Tensors& weights,
                    const Settings& settings) { return std::make_shared<AdaptedLm>(weights, settings); },
         .baseRoles = {{"base",
                        "The causal language model to adapt: an imported one, or a GPT that was trained here.",
                        {continuableLm},
                        true}}});
}

}  // namespace lexiscope::neural
