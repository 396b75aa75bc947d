#include "core/models/common/family.h"

#include "core/models/common/neural_lm.h"
#include "core/models/common/next_token.h"
#include "core/models/common/objective_family.h"

namespace lexiscope::neural {
namespace {

/// SGD needs a far larger learning rate than AdamW, and a short text needs small batches to have many steps an epoch.
Json suitedDefaults(const Declaration& declaration, InputMode inputMode, const TokenizedText& text, const Json& given) {
    const Settings usual(declaration, given);
    Json defaults = languageModelDefaults(text);
    defaults["tokens"] = tokenBudget(usual, text);
    if (usual.text("optimizer") == "sgd") defaults.update({{"lr", 1.0}, {"weight-decay", 0.0}});
    const size_t tokens = text.tokens.size();
    size_t length = inputMode == InputMode::Ngram ? 1 : usual.count("context");
    if (inputMode != InputMode::Ngram && !given.contains("context"))
        defaults["context"] = length = std::min(length, std::max<size_t>(4, tokens / 8));
    constexpr size_t fewestSteps = 40;
    constexpr size_t fewestTokens = 24;
    const size_t perStep = std::max(tokens / fewestSteps, std::min(tokens, fewestTokens));
    defaults["batch"] = std::clamp<size_t>(perStep / length, 1, usual.count("batch"));
    return defaults;
}

}  // namespace

uint64_t tokenBudget(const Settings& settings, const TokenizedText& text) {
    constexpr double usualVocabulary = 33000;

    const std::string tokenizer = settings.text("tokenizer");
    const uint64_t least = std::max<uint64_t>(1, settings.count("min-count"));
    size_t symbols = std::ranges::count_if(text.types.counts, [&](uint64_t count) { return count >= least; });
    if (settings.count("max-vocab") > 0) symbols = std::min(symbols, settings.count("max-vocab"));
    if (tokenizer == "bpe" || tokenizer == "wordpiece") symbols = settings.count("merges");
    // The rest of a step's cost, in rows of the embedding matrix. Fewer rows save less time than more rows cost.
    const double restOfStep = static_cast<double>(symbols) < usualVocabulary ? 100000 : 40000;
    const double share = (restOfStep + usualVocabulary) / (restOfStep + static_cast<double>(symbols));
    constexpr double roundTo = 10000;
    return static_cast<uint64_t>(std::ceil(settings.real("tokens") * share / roundTo) * roundTo);
}

Declaration shapeDeclaration(const std::vector<std::string>& names) {
    Declaration all{
        Setting{"dim", "Embedding size", 128, "Dimensions of each token's embedding."}.between(1, 100000),
        Setting{"hidden", "Hidden size", 256, "The number of units in each hidden layer."}.between(1, 100000),
        Setting{"layers", "Layers", 1, "The number of stacked layers."}.between(1, 1000),
        Setting{"heads", "Heads", 4, "Attention heads in each layer; they share --dim evenly."}.between(1, 1000),
        Setting{"context", "Context length", 32, "Tokens in each training sequence."}.between(1, 100000),
        Setting{"dropout", "Dropout", 0.0, "The fraction of activations that dropout zeroes in training."}.atMost(0.95),
        Setting{"tie", "Weight tying", true, "Use the embedding matrix as the output weights too."}.asAdvanced(),
    };
    return only(std::move(all), names);
}

Family languageModelFamily(Family family, const Architecture& architecture, const Json& defaults) {
    family.capabilities = {CausalLm::capability, WordVectors::capability};
    family.declaration =
        withDefaults(family.declaration + withDefaults(nn::trainingDeclaration(), {{"validations", 0}}), defaults) +
        languageModelDeclaration() + runDeclaration();
    family.presets.insert(family.presets.begin(),
                          {"default", "A budget of tokens that takes about a minute on two cores."});
    family.smallTextDefaults = {{"min-count", 1}, {"holdout", 0.0}};
    for (const char* name : {"dim", "hidden", "layers", "batch", "context"}) {
        if (std::ranges::count(family.declaration, name, &Setting::name) > 0) family.sizeSettings.emplace_back(name);
    }
    family.defaultsFor = [declaration = family.declaration, inputMode = architecture.inputMode](
                             const TokenizedText& text, const Json& given) {
        return suitedDefaults(declaration, inputMode, text, given);
    };
    family.load = [=](const Tensors& weights, const Settings& settings) {
        return std::make_shared<NeuralLm>(architecture, weights, settings);
    };
    return learningBy<NextToken>(std::move(family), architecture);
}

}  // namespace lexiscope::neural
