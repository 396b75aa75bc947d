

#include "core/base/strings.h"
#include "core/base/threads.h"
#include "core/eval/latent_codes.h"
#include "core/models/common/family.h"
#include "core/models/common/objective_family.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/transformer/latent/latent_model.h"

namespace lexiscope::neural {
namespace {

/// Trains in two stages: the autoencoder learns to reconstruct tokens, and is frozen while the GPT learns its codes.
class LatentObjective : public nn::Objective {
public:
    LatentObjective(const TrainingData& data, const Settings& settings)
        : settings_(settings),
          lexicon_(Lexicon::build(*data.train, settings)),
          network_(lexicon_.vocabulary(), settings),
          length_(settings.count("context") * network_.group) {
        for (const char* role : {"train", "valid", "test"}) {
            if (!data.at(role)) continue;
            LmText encoded = lexicon_.encode(*data.at(role));
            if (encoded.tokens.size() >= network_.group) texts_[role] = std::move(encoded);
        }
        if (evaluationSize("train") == 0 || text().size() < length_) {
            throw Error("The training text is too short for --context {} codes of {}. Lower those, or add text.",
                        settings.count("context"), countOf(network_.group, "token"));
        }
    }

    Estimate sizes() {
        const size_t perCode = network_.priorConfig().floatsPerToken() + network_.codes + 8 * settings_.count("hidden");
        Estimate estimate = nn::measure(*this, settings_, perCode / network_.group + network_.output->floatsPerToken());
        estimate.vocabulary = lexicon_.size();
        estimate.dimension = settings_.count("dim");
        return estimate;
    }

    nn::Parameters& parameters() override { return network_.parameters; }
    void initialise(const Random& random) override {
        network_.parameters.initialise(random);
        network_.output->fit(network_.parameters, texts_.at("train"));
    }
    Tensors constants() const override { return storeLexicon(lexicon_); }

    uint64_t stepsPerEpoch() const override { return (text().size() - 1) / tokensPerStep() + 1; }
    size_t tokensPerStep() const override { return settings_.count("batch") * length_; }
    double chanceLoss() const override { return std::log(std::max(lexicon_.size(), network_.codes)); }

    double learningRate(const nn::Schedule& schedule, double progress) override {
        const double share = settings_.real("autoencoding");
        stage_ = progress / share;
        for (size_t i = 0; i < network_.parameters.entries().size(); ++i)
            network_.parameters.setLrMultiplier({i}, network_.belongsToPrior({i}) == learnsCodes() ? 1 : 0);
        return schedule.rate(learnsCodes() ? (progress - share) / (1 - share) : stage_);
    }

    void prepare(uint64_t step) override {
        constexpr uint64_t every = 40;
        if (step % every == 0 && stage_ < 0.7) reviveCodes(draws("revivals", step));
    }

    nn::Value losses(nn::Tape& tape, uint64_t step, nn::Shard& shard) const override {
        const size_t sequences = shard.end - shard.first;
        const nn::Indices tokens = stretches(draws("steps", step).fork(shard.first), sequences, length_);
        shard.tokens = tokens.size();
        const nn::Value points = network_.encoded(tape, tokens);
        const nn::Indices codes = network_.nearest(points);
        if (learnsCodes()) {
            const nn::Indices inputs = shiftedInWindows(codes, codes.size() / sequences);
            return crossEntropy(network_.priorStates(tape, inputs, sequences, nullptr), network_.priorClasses(tape),
                                codes);
        }
        const nn::Value chosen = gather(network_.entries(tape), codes);
        const nn::Value passed = straightThrough(tape.constant(chosen.values(), codes.size()), points);
        const nn::Value reconstructionLoss = network_.output->losses(network_.decoded(passed, sequences), tokens);
        // The commitment loss pulls encoder outputs and codebook entries together. The reported loss leaves it out.
        constexpr float commitment = 0.25F / LatentNetwork::entryWidth;
        const nn::Value gap = points - chosen;
        const nn::Value commitmentLoss =
            linear(gap * gap, tape.constant(Vector(LatentNetwork::entryWidth, commitment), 1));
        nn::Indices codeOf(tokens.size());
        for (size_t i = 0; i < codeOf.size(); ++i) codeOf[i] = i / network_.group;
        return straightThrough(reconstructionLoss, gather(commitmentLoss, codeOf));
    }

    size_t evaluationSize(const std::string& role) const override {
        return texts_.contains(role) ? std::min(texts_.at(role).tokens.size(), role == "train" ? sampled : SIZE_MAX)
                                     : 0;
    }

    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override {
        const LatentModel model(weights, settings_);
        const auto tokens = std::span(texts_.at(role).tokens).first(evaluationSize(role));
        const Reconstruction found(model, tokens, progress);
        return {{"reconstruction_accuracy", found.accuracy()},
                {"codes_in_use", static_cast<double>(found.codesInUse)},
                {"code_loss", model.codeLoss(model.encode(tokens.first(std::min(tokens.size(), sampled))))}};
    }

    /// The two stages have different losses, so only the newest snapshot can stand for the run.
    std::optional<double> selectionMetric(const Scores& /*scores*/) const override { return std::nullopt; }

private:
    static constexpr size_t sampled = 24000;

    bool learnsCodes() const { return stage_ >= 1; }
    const MappedVector<WordId>& text() const { return texts_.at("train").tokens; }
    Random draws(std::string_view purpose, uint64_t step) const {
        return Random(settings_.count("seed")).fork(stableHash(purpose)).fork(step);
    }

    nn::Indices stretches(Random random, size_t count, size_t length) const {
        nn::Indices tokens;
        for (size_t i = 0; i < count; ++i) {
            const auto start = text().begin() + random.below(text().size() - length + 1);
            tokens.insert(tokens.end(), start, start + static_cast<ptrdiff_t>(length));
        }
        return tokens;
    }

    /// An unused codebook entry gets no gradient, so it is reset to the encoder output with the worst match.
    void reviveCodes(const Random& random) {
        nn::Tape tape(network_.parameters, availableThreads());
        const size_t count = std::min(text().size(), 16 * network_.codes);
        const nn::Value points = network_.encoded(tape, stretches(random, count, network_.group));
        Vector closeness;
        std::vector<bool> used(network_.codes);
        for (const uint32_t code : network_.nearest(points, &closeness)) used[code] = true;
        std::map<float, size_t> worstFirst;  // Identical groups of tokens count once.
        for (size_t row = 0; row < count; ++row) worstFirst.emplace(closeness[row], row);
        auto next = worstFirst.begin();
        for (size_t code = 0; code < used.size() && next != worstFirst.end(); ++code) {
            if (used[code]) continue;
            std::copy_n(points.row(next++->second), points.columns(),
                        network_.parameters.writable(network_.codebook) + code * points.columns());
        }
    }

    Settings settings_;
    Lexicon lexicon_;
    LatentNetwork network_;
    size_t length_;  ///< Tokens in a sequence.
    std::map<std::string, LmText> texts_;
    double stage_ = 0;  ///< Runs from 0 to 1 while the autoencoder trains.
};

Declaration latentDeclaration() {
    const Declaration own{Setting{"tokens-per-code", "Tokens per code", 3,
                                  "More tokens for each code need fewer passes, but are reconstructed less accurately."}
                              .between(1, 64),
                          Setting{"codes", "Codes", 1024, "Entries in the codebook."}.between(2, 16384),
                          Setting{"autoencoding", "Autoencoding", 0.3,
                                  "The fraction of the run that trains the autoencoder. The rest trains the GPT."}
                              .between(0.01, 0.99)
                              .asAdvanced()};
    Declaration network = withHelp(transformerDeclaration(), "context", "Codes in each training sequence.") +
                          withHelp(shapeDeclaration({"hidden"}), "hidden", "The hidden size of the autoencoder.");
    std::ranges::find(network, "context", &Setting::name)->min = 2;
    const Json defaults{{"tokenizer", "chars"}, {"fold-case", false},  {"sentences", "line"}, {"dim", 96},
                        {"layers", 2},          {"batch", 24},         {"lr", 0.004},         {"warmup", 0.05},
                        {"weight-decay", 0.1},  {"tokens", 9'000'000}, {"epochs", 30}};
    return withDefaults(own + network + softmaxDeclaration() + nn::trainingDeclaration() + languageModelDeclaration(),
                        defaults) +
           runDeclaration();
}

Json latentDefaults(const TokenizedText& text, const Json& given) {
    Json defaults = languageModelDefaults(text);
    if (given.value("optimizer", Json()) == "sgd") defaults.update({{"lr", 0.3}, {"weight-decay", 0.0}});
    if (const size_t tokens = text.tokens.size(); tokens < 50000) {
        defaults.update({{"context", std::clamp<size_t>(tokens / 32, 2, 32)},
                         {"batch", std::max<size_t>(2, tokens / 2000)},
                         {"codes", std::clamp<size_t>(tokens / 4, 16, 1024)}});
    }
    return defaults;
}

}  // namespace

Family latentGptFamily() {
    return learningBy<LatentObjective>(
        {.name = "latent-gpt",
         .title = "GPT over codes",
         .summary = "Turns every few tokens into one discrete code, and so generates in fewer passes.",
         .capabilities = {LatentLm::capability},
         .declaration = latentDeclaration(),
         .presets = {{"default", "A budget of tokens that takes about a minute on two cores."}},
         .smallTextDefaults = {{"min-count", 1}, {"holdout", 0.0}},
         .sizeSettings = {"dim", "hidden", "layers", "batch", "context", "codes"},
         .lossSettings = {"tokenizer", "tokens-per-code", "codes"},
         .defaultsFor = latentDefaults,
         .load = [](const Tensors& weights, const Settings& settings) {
             return std::make_shared<LatentModel>(weights, settings);
         }});
}

}  // namespace lexiscope::neural
