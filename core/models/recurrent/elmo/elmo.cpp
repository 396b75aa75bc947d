#include "core/eval/perplexity.h"
#include "core/eval/validation_sample.h"
#include "core/models/common/family.h"
#include "core/models/common/objective_family.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/recurrent/elmo/elmo_model.h"
#include "core/models/recurrent/elmo/token_layer.h"
#include "core/models/recurrent/recurrent.h"
#include "core/nn/example_objective.h"

namespace lexiscope::neural {
namespace {

/// A text that keeps the spelling of unknown words, with BOS and EOS tokens around each sentence.
class SentenceText {
public:
    using Span = std::pair<size_t, size_t>;  ///< The token positions [first, second).

    SentenceText(const TokenizedText& text, const Lexicon& lexicon) : types_(text.types.words) {
        const WordId start = types_.add(WordBatch::bos);
        const WordId end = types_.add(WordBatch::eos);
        const WordId boundary = lexicon.end().value_or(0);
        for (size_t type = 0; type < text.types.size(); ++type)
            symbols_.push_back(
                types_[type] == startSymbol
                    ? boundary
                    : lexicon.vocabulary().words.find(types_[type]).value_or(lexicon.unknown().value_or(0)));
        symbols_.resize(types_.size(), boundary);
        for (size_t position = 0; const size_t sentenceEnd : text.sentenceEnds) {
            const size_t before = tokens_.size();
            for (; position < sentenceEnd; ++position) {
                if (symbols_[text.tokens[position]] == boundary) continue;  // skip a literal <s> or </s>
                if (tokens_.size() == before) tokens_.push_back(start);
                tokens_.push_back(text.tokens[position]);
            }
            if (tokens_.size() == before) continue;
            tokens_.push_back(end);
            sentences_.push_back(tokens_.size());
        }
    }

    /// Splits each sentence evenly into spans of at most `longest` predictions. Consecutive spans share one token.
    std::vector<Span> spans(size_t longest) const {
        std::vector<Span> result;
        for (size_t begin = 0; const size_t end : sentences_) {
            const size_t predictions = end - begin - 1;
            const size_t pieces = (predictions - 1) / longest + 1;
            for (size_t i = 0; i < pieces; ++i)
                result.emplace_back(begin + predictions * i / pieces, begin + predictions * (i + 1) / pieces + 1);
            begin = end;
        }
        return result;
    }

    nn::Value losses(const ElmoNetwork& network, nn::Tape& tape, std::span<const Span> spans) const {
        WordBatch batch;
        nn::Indices symbols;
        for (const auto& [begin, end] : spans) {
            for (size_t position = begin; position < end; ++position) {
                batch.add(types_[tokens_[position]]);
                symbols.push_back(symbols_[tokens_[position]]);
            }
            batch.endSequence();
        }
        return network.losses(tape, batch, symbols);
    }

private:
    WordList types_;
    nn::Indices symbols_;  ///< Each type's id in the output vocabulary.
    MappedVector<WordId> tokens_;
    nn::Sequences sentences_;
};

/// Returns the settings of ELMo's output vocabulary. The input is read as characters and needs no vocabulary.
Settings lexiconSettings(const Settings& settings) {
    return {languageModelDeclaration(), declaredAmong(languageModelDeclaration(), settings.json())};
}

class TrainedElmo : public ElmoModel, public TwoWayLm, public TokenLayer {
public:
    TrainedElmo(const Tensors& weights, const Settings& settings)
        : TrainedElmo(weights, settings, loadLexicon(weights, lexiconSettings(settings))) {}

    const Lexicon& lexicon() const override { return lexicon_; }
    const WordList* outputs() const override { return &lexicon_.vocabulary().words; }

    std::array<std::vector<double>, 2> probabilities(const TokenizedText& text,
                                                     const Progress& progress) const override {
        const SentenceText sentences(text, lexicon_);
        const std::vector<SentenceText::Span> spans = sentences.spans(limit());
        std::vector<size_t> starts{0};
        for (const auto& [begin, end] : spans) starts.push_back(starts.back() + end - begin - 1);
        std::array result{std::vector<double>(starts.back()), std::vector<double>(starts.back())};
        const size_t together = std::max<size_t>(4, 2048 * spans.size() / starts.back());
        nn::inBatches(network().parameters(), spans.size(), together, progress,
                      [&](nn::Tape& tape, size_t begin, size_t end) {
                          const nn::Value losses =
                              sentences.losses(network(), tape, std::span(spans).subspan(begin, end - begin));
                          for (size_t i = 0, half = losses.size() / 2; i < losses.size(); ++i)
                              result.at(i / half)[starts[begin] + i % half] = std::exp(-double{losses.data()[i]});
                      });
        // The backward model's prediction of <s> comes first in each sentence. Move it last, to line up with </s>.
        for (size_t begin = 0; const size_t end : lexicon_.encode(text).sentenceEnds) {
            double* sentence = result[1].data();
            std::rotate(sentence + begin, sentence + begin + 1, sentence + end);
            begin = end;
        }
        return result;
    }

private:
    TrainedElmo(const Tensors& weights, const Settings& settings, Lexicon lexicon)
        : ElmoModel({settings, lexicon.vocabulary()}, lexicon.textSettings(), weights),
          TokenLayer(network(), lexicon_),
          lexicon_(std::move(lexicon)) {}

    Lexicon lexicon_;
};

/// The training objective: predict each token from its left context and from its right context.
class BiLmObjective : public nn::ExampleObjective {
public:
    BiLmObjective(const TrainingData& data, const Settings& settings)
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
        if (data.valid) validationSample_ = validationSample(*data.valid, lexicon_.textSettings());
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
        std::vector<SentenceText::Span> spans(examples.size());
        std::ranges::transform(examples, spans.begin(), [this](uint32_t example) { return spans_[example]; });
        return text_.losses(network_, tape, spans);
    }

    size_t evaluationSize(const std::string& role) const override {
        return textFor(role) != nullptr ? textFor(role)->tokens.size() : 0;
    }
    bool hasValidationSample() const override { return validationSample_.has_value(); }

    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override {
        const TwoWayPerplexity score(TrainedElmo(weights, settings_), *textFor(role), progress);
        Scores scores = score.metrics();
        if (role != "train") scores["loss"] = std::log(score.value());
        return scores;
    }

private:
    const TokenizedText* textFor(const std::string& role) const {
        if (role != "valid-sample") return data_.at(role).get();
        return validationSample_ ? &*validationSample_ : nullptr;
    }

    /// Returns evenly spaced sentences with about 8,000 tokens in all.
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

    TrainingData data_;  ///< Its training text is only a sample, for evaluation.
    std::optional<TokenizedText> validationSample_;
    Settings settings_;
    Lexicon lexicon_;
    ElmoNetwork network_;
    SentenceText text_;
    std::vector<SentenceText::Span> spans_;
};

Declaration elmoDeclaration() {
    Declaration shape = shapeDeclaration({"dim", "hidden", "layers", "context", "dropout"});
    shape = withHelp(shape, "dim", "The projection size of each direction; a layer's output is twice as wide.");
    shape = withHelp(shape, "hidden", "The number of cells in each LSTM, before the projection.");
    shape = withHelp(shape, "context", "Maximum sequence length in training; longer sentences are split.");
    const Declaration characters{
        filtersSetting(), Setting{"highways", "Highway layers", 1, "Highway layers after the character convolutions."}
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
    return learningBy<BiLmObjective>(
        {.name = "elmo",
         .title = "ELMo",
         .summary = "A forward and a backward LSTM language model over word embeddings from a character CNN.",
         .capabilities = {Contextual::capability, TwoWayLm::capability, WordVectors::capability, Traceable::capability},
         .declaration = elmoDeclaration(),
         .presets = {{"default", "A budget of tokens that takes about four minutes on two cores."},
                     {"best",
                      "Wider and with Muon, for about ten minutes.",
                      {{"dim", 128}, {"filters", 256}, {"optimizer", "muon"}, {"lr", 0.01}, {"tokens", 5'000'000}}}},
         .smallTextDefaults = {{"min-count", 1}, {"holdout", 0.0}},
         .sizeSettings = {"hidden", "dim", "layers", "batch", "context"},
         .lossSettings = {"softmax"},
         .defaultsFor = elmoDefaults,
         .load = [](const Tensors& weights, const Settings& settings) {
             return std::make_shared<TrainedElmo>(weights, settings);
         }});
}

}  // namespace lexiscope::neural
