#include "core/models/recurrent/elmo/elmo.h"

#include "core/eval/perplexity.h"
#include "core/models/common/family.h"
#include "core/models/common/objective_family.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/recurrent/elmo/elmo_model.h"
#include "core/nn/example_objective.h"

namespace lexiscope::neural {
namespace {

/// Learning to predict each word's two neighbours.
class BothNeighbours : public nn::ExampleObjective {
public:
    BothNeighbours(const TrainingData& data, const Settings& settings)
        : data_(data),
          settings_(settings),
          lexicon_(Lexicon::build(*data.train, lexiconSettings(settings))),
          network_(settings, lexicon_.vocabulary()),
          text_(*data.train, lexicon_),
          spans_(text_.spans(settings.count("context"))) {
        nn::Indices lengths(spans_.size());
        std::ranges::transform(spans_, lengths.begin(), [](const auto& span) { return span.second - span.first - 1; });
        setLengths(std::move(lengths), settings);
        data_.train = std::make_shared<TokenizedText>(sampleOfSentences(*data.train));
    }

    Estimate sizes() {
        const ElmoShape& shape = network_.shape();
        const size_t floats =
            2 * shape.layers * (15 * shape.hidden + 8 * shape.width) + 16 * shape.characters.features();
        Estimate estimate = nn::measure(*this, settings_, floats + 2 * network_.output().floatsPerToken());
        estimate.vocabulary = lexicon_.size();
        estimate.dimension = 2 * shape.width;
        return estimate;
    }

    nn::Parameters& parameters() override { return network_.parameters(); }
    Tensors constants() const override { return storeLexicon(lexicon_); }
    double chanceLoss() const override { return std::log(lexicon_.size()); }

    void initialise(const Random& random) override {
        parameters().initialise(random);
        network_.output().fit(parameters(), {});
    }

    nn::Value lossesOf(nn::Tape& tape, std::span<const uint32_t> examples) const override {
        std::vector<MarkedText::Span> spans(examples.size());
        std::ranges::transform(examples, spans.begin(), [this](uint32_t example) { return spans_[example]; });
        return text_.losses(network_, tape, spans);
    }

    size_t evaluationSize(const std::string& role) const override {
        return data_.at(role) ? data_.at(role)->tokens.size() : 0;
    }

    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override {
        const TwoWayPerplexity score(TrainedElmo(weights, settings_), *data_.at(role), progress);
        Scores scores = score.metrics();
        if (role != "train") scores["loss"] = std::log(score.value());
        return scores;
    }

private:
    /// Evenly spaced ones, of some thousand tokens in all.
    static TokenizedText sampleOfSentences(const TokenizedText& text) {
        constexpr size_t wanted = 8192;
        TokenizedText sample;
        for (size_t i = 0; i < text.sentenceEnds.size(); i += 1 + text.tokens.size() / wanted) {
            const size_t begin = i == 0 ? 0 : text.sentenceEnds[i - 1];
            const auto own = std::span(text.tokens).subspan(begin, std::min(wanted, text.sentenceEnds[i] - begin));
            sample.tokens.insert(sample.tokens.end(), own.begin(), own.end());
            sample.sentenceEnds.push_back(sample.tokens.size());
        }
        sample.numberByCount(text.types.words);
        return sample;
    }

    TrainingData data_;  ///< Its training text is a sample.
    Settings settings_;
    Lexicon lexicon_;
    ElmoNetwork network_;
    MarkedText text_;
    std::vector<MarkedText::Span> spans_;
};

Declaration elmoDeclaration() {
    Declaration shape = shapeDeclaration({"dim", "hidden", "layers", "context", "dropout"});
    shape = withHelp(shape, "dim", "Numbers in each direction's vector; a layer has twice as many.");
    shape = withHelp(shape, "hidden", "Cells in each LSTM, before its projection.");
    shape = withHelp(shape, "context", "Training cuts longer sentences into pieces of this many tokens.");
    const Declaration characters{filtersSetting(), Setting{"highways", "Highway layers", 1,
                                                           "Gated layers between the filters and the projection."}
                                                       .atMost(16)
                                                       .asAdvanced()};
    const Declaration text = only(languageModelDeclaration(), {"min-count", "holdout", "max-vocab"}) +
                             withHelp(wordDeclaration(), "fold-case", "Lower-case every token.");
    return withDefaults(shape + characters + softmaxDeclaration() + nn::trainingDeclaration() + text,
                        {{"dim", 96},
                         {"hidden", 256},
                         {"layers", 2},
                         {"context", 32},
                         {"dropout", 0.05},
                         {"batch", 96},
                         {"lr", 0.006},
                         {"weight-decay", 0.05},
                         {"tokens", 3'200'000},
                         {"validations", 8},
                         {"fold-case", false}}) +
           runDeclaration();
}

Json elmoDefaults(const TokenizedText& text, const Json& given) {
    Json defaults = languageModelDefaults(text);
    if (given.value("optimizer", Json()) == "sgd") defaults.update({{"lr", 1.0}, {"weight-decay", 0.0}});
    defaults["tokens"] = tokenBudget(Settings(elmoDeclaration(), given), text);
    // About 1,300 tokens a step, and at least 40 steps an epoch.
    const size_t length = std::min<size_t>(28, text.tokens.size() / text.sentenceEnds.size() + 1);
    defaults["batch"] = std::max<size_t>(2, std::min<size_t>(1300, text.tokens.size() / 40) / length);
    return defaults;
}

}  // namespace

Family elmoFamily() {
    return learningBy<BothNeighbours>(
        {.name = "elmo",
         .title = "ELMo",
         .summary =
             "Two LSTM language models, one forward and one backward, over words that are read letter by letter.",
         .capabilities = {Contextual::capability, TwoWayLm::capability},
         .declaration = elmoDeclaration(),
         .presets = {{"default", "A budget of tokens that takes about four minutes on two cores."},
                     {"best",
                      "Wider, for about ten minutes.",
                      {{"dim", 128}, {"filters", 256}, {"lr", 0.005}, {"tokens", 5'000'000}}}},
         .smallTextDefaults = {{"min-count", 1}, {"holdout", 0.0}},
         .sizeSettings = {"hidden", "dim", "layers", "batch", "context"},
         .lossSettings = {"softmax"},
         .defaultsFor = elmoDefaults,
         .load = [](const Tensors& weights, const Settings& settings) {
             return std::make_shared<TrainedElmo>(weights, settings);
         }});
}

}  // namespace lexiscope::neural
