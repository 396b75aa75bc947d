#include "core/models/ngram/ngram.h"

#include <cmath>
#include <numeric>

#include "core/base/stopwatch.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/eval/perplexity.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/ngram/arpa_model.h"
#include "core/models/ngram/counted_model.h"
#include "core/models/ngram/counting.h"

namespace lexiscope::ngram {
namespace {

size_t storedOrder(const Settings& settings) {
    return std::max<size_t>(1, settings.count("order"));
}

/// Converts --weights to one λ for each order. Returns nothing if the weights are to be fitted.
std::optional<std::vector<float>> givenLambdas(const Settings& settings) {
    const std::string text = settings.text("weights");
    if (trimmed(text).empty()) return std::nullopt;
    const size_t order = settings.count("order");
    std::vector<double> weights;
    const std::string spaced = qString(text).replace(',', ' ').toStdString();
    for (const std::string_view field : splitFields(spaced)) weights.push_back(parseNumber<double>(field).value_or(-1));
    if (weights.size() == order) weights.insert(weights.begin(), 0);
    if (weights.size() != order + 1 || std::ranges::min(weights) < 0 ||
        !(std::abs(std::reduce(weights.begin(), weights.end()) - 1) < 0.011)) {
        throw UsageError(
            "--weights must be {} that sum to 1, the unigram's first, as in 0.1,0.3,0.6 for order 3. One more in front "
            "is for 1 / V.",
            countOf(order, "number"));
    }
    std::vector<float> lambdas;
    double upTo = weights[0];
    for (const double weight : std::span(weights).subspan(1)) {
        upTo += weight;
        lambdas.push_back(upTo > 0 ? static_cast<float>(weight / upTo) : 1);
    }
    return lambdas;
}

Estimate measureCounts(const TrainingData& data, const Settings& settings) {
    const bool interpolates = settings.text("smoothing") == "interpolation";
    if (givenLambdas(settings) && !interpolates)
        throw UsageError("--weights applies only to --smoothing interpolation.");
    if (interpolates && !givenLambdas(settings) && !data.valid) {
        throw Error(
            "Interpolation fits its weights on held-out text, and there is none. Give --valid, --holdout or "
            "--weights.");
    }
    // Each token adds at most one n-gram of each length, and each n-gram takes four stored numbers and two sums.
    const uint64_t tokens = data.train->tokens.size() + 2 * data.train->sentenceEnds.size();
    const uint64_t ngrams = tokens * (storedOrder(settings) - 1);
    return {.vocabulary = Lexicon::build(*data.train, settings).size(),
            .memoryBytes = 32 * tokens + 24 * ngrams,
            .diskBytes = 16 * ngrams};
}

double timeCounting(const TrainingData& data, const Settings& settings) {
    const TokenizedText sample = data.train->slice(0, std::min<size_t>(data.train->tokens.size(), 50000));
    const Lexicon lexicon = Lexicon::build(*data.train, settings);
    const Stopwatch watch;
    countNgrams(lexicon, lexicon.encode(sample), storedOrder(settings));
    return watch.seconds() * static_cast<double>(data.train->tokens.size()) / static_cast<double>(sample.tokens.size());
}

/// Builds the model, after recording in `weights` which orders have degenerate discounts and must use fixed ones.
CountedModel withValidDiscounts(Tensors& weights, const Settings& settings, size_t tokens) {
    constexpr size_t littleText = 2000;
    CountedModel estimated(weights, settings);
    std::vector<uint32_t> orders;
    for (uint32_t order = 1; order <= estimated.discounts().size(); ++order) {
        if (estimated.discounts()[order - 1].isDegenerate(tokens < littleText)) orders.push_back(order);
    }
    if (orders.empty()) return estimated;
    weights["fixed_orders"] = Tensor::of(orders);
    return {weights, settings};
}

void warnOfFixedDiscounts(const CountedModel& model, TrainingSink& sink) {
    std::vector<std::string> orders;
    for (size_t i = 0; i < model.discounts().size(); ++i) {
        if (model.discounts()[i].origin == Discounts::Origin::Fallback) orders.push_back(std::to_string(i + 1));
    }
    if (orders.empty()) return;
    sink.warn(fmt::format("The counts are too few to estimate Kneser-Ney's discounts, so order{} {} use{} 0.5, 1, 1.5.",
                          orders.size() > 1 ? "s" : "", join(orders, orders.size() > 2 ? ", " : " and "),
                          orders.size() > 1 ? "" : "s"));
}

/// Counting is fast, so a stopped run saves no snapshot and restarts from the beginning.
Outcome count(const TrainingData& data, const Settings& settings, const std::optional<Snapshot>& /*from*/,
              TrainingSink& sink) {
    const Stopwatch watch;
    const Lexicon lexicon = Lexicon::build(*data.train, settings);
    const LmText text = lexicon.encode(*data.train);
    Snapshot snapshot{.weights = countNgrams(lexicon, text, storedOrder(settings),
                                             {[&](std::string_view, double fraction) { sink.advance({}, fraction); },
                                              [&] { return sink.stopRequested(); }})};
    snapshot.weights.merge(storeLexicon(lexicon));
    if (settings.text("smoothing") == "interpolation") {
        const auto given = givenLambdas(settings);
        snapshot.weights["lambdas"] = Tensor::of(
            given ? *given : CountedModel(snapshot.weights, settings).fitLambdas(lexicon.encode(*data.valid)));
        if (!given)
            sink.warn("The weights were fitted on the validation text, so its perplexity flatters the model a little.");
    }
    const CountedModel model = withValidDiscounts(snapshot.weights, settings, text.tokens.size());
    snapshot.position = {text.tokens.size(), 1, watch.seconds()};
    warnOfFixedDiscounts(model, sink);

    const Trie trie(snapshot.weights);
    for (size_t length = 1; length <= settings.count("order"); ++length) {
        snapshot.parameters += trie.size(length);
        sink.record(fmt::format("ngrams/{}", length), snapshot.position, static_cast<double>(trie.size(length)));
    }
    for (const std::string role : {"valid", "test"}) {
        if (!data.at(role)) continue;
        const Perplexity score = measurePerplexity(model, lexicon.encode(*data.at(role)));
        for (const auto& [name, value] : score.metrics())
            sink.record(fmt::format("{}/{}", role, name), snapshot.position, value);
        if (!score.problem.empty())
            sink.warn(fmt::format("On the {} text, {}", role == "valid" ? "validation" : role, score.problem));
    }
    sink.save(snapshot);
    return Outcome::Finished;
}

}  // namespace

Family countingFamily() {
    const Declaration own{
        Setting{"order", "Order", 3, "The n of the longest n-gram; 0 is the uniform distribution."}.atMost(6),
        Setting{"smoothing", "Smoothing", "kneser-ney",
                "The smoothing method, which gives probability to unseen n-grams."}
            .oneOf({"mle", "add-one", "add-alpha", "stupid-backoff", "interpolation", "kneser-ney"}),
        Setting{"alpha", "α", 0.1, "The pseudocount that add-alpha smoothing adds to every count."}
            .between(1e-9, 1e6)
            .asAdvanced(),
        Setting{"discount", "Discount", 0.0,
                "Kneser-Ney's absolute discount, such as 0.75; 0 estimates three for each order (modified Kneser-Ney)."}
            .atMost(0.999)
            .asAdvanced(),
        Setting{"weights", "Weights", "",
                "Interpolation weights from the unigram up, as in 0.1,0.3,0.6. If empty, they are fitted on the "
                "validation set."}
            .asAdvanced(),
    };
    return {.name = "ngram",
            .title = "N-gram",
            .summary =
                "A language model that predicts the next word from counts of what followed the previous n − 1 words.",
            .capabilities = {CausalLm::capability, NgramLm::capability},
            .declaration = own + languageModelDeclaration() + runDeclaration(),
            .presets =
                {{"default", "A Kneser-Ney trigram."},
                 {"best", "A Kneser-Ney 5-gram, the usual baseline.", {{"order", 5}}},
                 {"textbook",
                  "An add-one bigram over all of a few sentences, with no <unk>. Kneser-Ney gets one discount of 0.75.",
                  {{"order", 2},
                   {"smoothing", "add-one"},
                   {"discount", 0.75},
                   {"vocabulary", "closed"},
                   {"min-count", 1},
                   {"holdout", 0.0}}}},
            .smallTextDefaults = {{"min-count", 1}, {"holdout", 0.0}},
            .sizeSettings = {"order"},
            .defaultsFor = [](const TokenizedText& text, const Json&) { return languageModelDefaults(text); },
            .measure = measureCounts,
            .timeTrial = timeCounting,
            .train = count,
            .load = [](const Tensors& weights,
                       const Settings& settings) { return std::make_shared<CountedModel>(weights, settings); }};
}

Family arpaFamily() {
    return {.name = "arpa",
            .title = "Imported n-grams",
            .summary = "A back-off language model estimated elsewhere.",
            .capabilities = {CausalLm::capability, NgramLm::capability},
            .declaration = {encodingSetting()},
            .load = [](const Tensors& weights, const Settings&) { return std::make_shared<ArpaModel>(weights); }};
}

}  // namespace lexiscope::ngram
