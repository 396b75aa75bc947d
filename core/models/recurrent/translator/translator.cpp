#include <numeric>

#include "core/eval/task_scores.h"
#include "core/models/common/family.h"
#include "core/models/common/objective_family.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/recurrent/recurrent.h"
#include "core/models/recurrent/translator/translator_model.h"
#include "core/nn/example_objective.h"

namespace lexiscope::neural {
namespace {

/// The vocabulary and token ids of one language of the parallel text.
class Language {
public:
    Language(const TrainingData& data, std::string Example::*side, const Settings& settings) {
        const TextSettings text(settings);
        std::map<std::string, std::vector<Words>> sentences;
        for (const auto& [role, task] : data.tasks) {
            for (const Example& example : task->examples) sentences[role].push_back(tokensOf(example.*side, text));
        }
        TokenizedText counted;
        WordList seen;
        for (const Words& sentence : sentences.at("train")) {
            for (const std::string& word : sentence) counted.tokens.push_back(seen.add(word));
        }
        counted.numberByCount(seen);
        const Vocabulary kept = counted.types.frequent(settings.count("min-count"), settings.count("max-vocab"));
        if (kept.size() == 0)
            throw Error("No word reaches the minimum count of {}. Lower it, as with --min-count 1.",
                        settings.count("min-count"));
        words.add(unknownSymbol);
        words.add(endSymbol);
        for (size_t word = 0; word < kept.size(); ++word) words.add(kept.words[word]);
        for (const auto& [role, all] : sentences) {
            for (const Words& sentence : all) numbers[role].push_back(numbered(sentence, words));
        }
    }

    Sentences some(const std::string& role, std::span<const uint32_t> examples) const {
        Sentences result;
        for (const uint32_t example : examples) result.add(numbers.at(role)[example]);
        return result;
    }

    WordList words;
    std::map<std::string, std::vector<nn::Indices>> numbers;  ///< The sentences of "train", "valid" and "test".
};

class TranslationObjective : public nn::ExampleObjective {
public:
    TranslationObjective(const TrainingData& data, const Settings& settings)
        : data_(data),
          settings_(settings),
          source_(data, &Example::text, settings),
          target_(data, &Example::second, settings),
          network_(settings, source_.words.size(), target_.words.size()) {
        nn::Indices lengths;
        std::ranges::transform(target_.numbers.at("train"), std::back_inserter(lengths), &nn::Indices::size);
        setLengths(std::move(lengths), settings);
    }

    Estimate sizes() {
        Estimate estimate =
            nn::measure(*this, settings_, 55 * network_.layers() * network_.width() + target_.words.size());
        estimate.vocabulary = source_.words.size();
        estimate.dimension = network_.width();
        return estimate;
    }

    nn::Parameters& parameters() override { return network_.parameters; }
    double chanceLoss() const override { return std::log(target_.words.size()); }

    Tensors constants() const override {
        Tensors all = storeWords("source", source_.words);
        all.merge(storeWords("target", target_.words));
        return all;
    }

    nn::Value lossesOf(nn::Tape& tape, std::span<const uint32_t> examples) const override {
        return network_.losses(tape, source_.some("train", examples), target_.some("train", examples));
    }

    size_t evaluationSize(const std::string& role) const override {
        if (role == "train" || !data_.tasks.contains(role)) return 0;
        const std::vector<nn::Indices>& all = target_.numbers.at(role);
        return std::transform_reduce(all.begin(), all.end(), size_t{0}, std::plus(), std::mem_fn(&nn::Indices::size));
    }

    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override {
        const TranslatorModel model(weights, settings_);
        nn::Indices examples(target_.numbers.at(role).size());
        std::iota(examples.begin(), examples.end(), 0);
        std::vector<double> sums(examples.size());
        nn::inBatches(
            model.network().parameters, examples.size(), 48, progress, [&](nn::Tape& tape, size_t begin, size_t end) {
                const auto own = std::span(examples).subspan(begin, end - begin);
                const nn::Value losses = model.network().losses(tape, source_.some(role, own), target_.some(role, own));
                sums[begin] = std::accumulate(losses.data(), losses.row(losses.rows()), 0.0);
            });
        const double loss = std::reduce(sums.begin(), sums.end()) / static_cast<double>(evaluationSize(role));
        return {{"loss", loss}, {"bleu", scoreTranslator(model, *data_.tasks.at(role), 0, progress).value()}};
    }

    /// Selects by BLEU. The loss breaks ties, as when BLEU is still 0.
    std::optional<double> selectionMetric(const Scores& scores) const override {
        return 1e-6 * scores.at("loss") - scores.at("bleu");
    }

private:
    const TrainingData& data_;
    Settings settings_;
    Language source_;
    Language target_;
    TranslatorNetwork network_;
};

Declaration translatorDeclaration() {
    Declaration shape = shapeDeclaration({"dim", "layers", "dropout"});
    shape = withHelp(shape, "dim", "The embedding and hidden size. Each direction of the encoder has half.");
    shape = withHelp(shape, "layers", "The number of layers in the encoder, and also in the decoder.");
    shape.push_back(Setting{"beam", "Beam width", 5, "The number of hypotheses that beam search keeps."}
                        .between(1, 100)
                        .asAdvanced());
    Declaration data = taskDeclaration();
    std::erase_if(data, [](const Setting& setting) { return setting.name == "label-column"; });
    const Declaration words = withHelp(only(languageModelDeclaration(), {"min-count", "max-vocab"}), "min-count",
                                       "Rarer words become <unk>.");
    return withDefaults(shape + nn::trainingDeclaration() + words + data + wordDeclaration(), {{"dim", 128},
                                                                                               {"layers", 2},
                                                                                               {"dropout", 0.15},
                                                                                               {"batch", 80},
                                                                                               {"lr", 0.005},
                                                                                               {"epochs", 30},
                                                                                               {"tokens", 2'700'000},
                                                                                               {"validations", 6},
                                                                                               {"snapshots", 2},
                                                                                               {"max-vocab", 12000},
                                                                                               {"sentences", "line"}}) +
           runDeclaration();
}

}  // namespace

Family translatorFamily() {
    return learningBy<TranslationObjective>(
        {.name = "translator",
         .title = "Translator (CoVe)",
         .summary = "A BiLSTM encoder and an LSTM decoder with attention. The encoder's hidden states are CoVe's "
                    "contextual embeddings.",
         .capabilities = {Translator::capability, Contextual::capability, Attention::capability},
         .declaration = translatorDeclaration(),
         .presets = {{"default", "A budget of tokens that takes about three minutes on two cores."},
                     {"best", "Wider, for about eight minutes.", {{"dim", 192}, {"lr", 0.004}, {"tokens", 4'000'000}}}},
         .smallTextDefaults = {{"min-count", 1}, {"holdout", 0.0}},
         .sizeSettings = {"layers", "batch"},
         .load = [](const Tensors& weights,
                    const Settings& settings) { return std::make_shared<TranslatorModel>(weights, settings); },
         .learnsFrom = Family::Data::Translations,
         .defaultsForTask = [](const Dataset& task, const Json&) -> Json {
             return {{"batch", std::clamp<size_t>(task.examples.size() / 40, 2, 80)}};
         }});
}

}  // namespace lexiscope::neural
