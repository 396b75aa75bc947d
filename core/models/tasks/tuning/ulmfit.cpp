// ULMFiT (Howard and Ruder 2018) fine-tunes a pretrained AWD-LSTM on a task's text, first as a language model and then
// as a classifier with concat pooling:
//
//     features = [h_T; maxpool(H); meanpool(H)]
//     p(label) = softmax(W₂ · relu(W₁ · norm(features)))
//
// New words join the vocabulary, initialised to the mean embedding. Both stages read each training example from a zero
// state. Unlike the paper, this code uses layer normalisation instead of batch normalisation, and no backward model.

#include <numeric>

#include "core/models/common/family.h"
#include "core/models/common/neural_lm.h"
#include "core/models/common/objective_family.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/recurrent/awd_lstm.h"
#include "core/models/tasks/tuning/task_head.h"
#include "core/models/tasks/tuning/tuning.h"

namespace lexiscope::neural {
namespace {

/// Returns the base model's settings with this run's dropout rates.
Settings lstmSettings(Json base, const Settings& own) {
    static const Declaration declaration = awdLstmFamily().declaration;
    base.update(declaredAmong(awdDropoutDeclaration(), own.json()));
    return {declaration, base};
}

Lexicon extended(const Lexicon& base, const Dataset& task, const Settings& ofBase, uint64_t minCount) {
    const TextSettings::Tokenizer kind = base.textSettings().tokenizer;
    if (kind == TextSettings::Tokenizer::Bpe || kind == TextSettings::Tokenizer::WordPiece) return base;
    std::string text;
    for (const Example& example : task.examples) text += fmt::format("{}\n\n{}\n\n", example.text, example.second);
    const TokenizedText own = tokenize(text, base.textSettings());
    Vocabulary all = base.vocabulary();
    // The sampled softmax draws by these counts, so the task's text is weighted to equal the pretraining text.
    const uint64_t weight = 1 + std::reduce(all.counts.begin(), all.counts.end()) / (1 + own.tokens.size());
    for (size_t type = 0; type < own.types.size(); ++type) {
        const std::string_view word = own.types.words[type];
        if (word == startSymbol || word == endSymbol || (own.types.counts[type] < minCount && !all.words.find(word)))
            continue;
        const WordId id = all.words.add(word);
        all.counts.resize(all.size());
        all.counts[id] += weight * own.types.counts[type];
    }
    return Lexicon::restore(std::move(all), ofBase);
}

Layout lstmLayout(const Lexicon& lexicon, size_t limit) {
    return [&lexicon, limit](const Example& example) {
        Encoding encoding;
        const auto add = [&](WordId id, uint32_t segment) {
            encoding.tokens.push_back({id < lexicon.size() ? id : nn::noIndex,
                                       std::string(lexicon.name(id)),
                                       {},
                                       false,
                                       id == lexicon.end() || id == lexicon.start(),
                                       segment});
        };
        std::array texts{lexicon.encode(example.text, false).tokens, lexicon.encode(example.second, false).tokens};
        for (; 1 + texts[0].size() + texts[1].size() > limit; ++encoding.cut)
            texts[texts[0].size() > texts[1].size() ? 0 : 1].pop_back();
        add(lexicon.opening().value_or(lexicon.start()), 0);
        for (const uint32_t segment : {0, 1}) {
            for (const WordId id : texts[segment]) add(id, segment);
        }
        const auto last = static_cast<uint32_t>(encoding.size() - 1);
        return std::vector<Window>{{std::move(encoding), {last}}};
    };
}

/// Returns the last layer's hidden states in the order of `batch.all`: (tokens, dim).
nn::Value lstmStates(nn::Tape& tape, const Network& network, const PackedBatch& batch, bool predicting) {
    const auto& stack = static_cast<const AwdStack&>(*network.body);
    const nn::Indices tokens = batch.all.each(&Encoding::Token::id);
    const nn::PackedSequence packing(batch.ends, nn::PackedSequence::Forward);
    nn::RecurrentState state;
    const nn::Value vectors =
        packing.pack(stack.transformEmbeddings(tape.hook("embed", gather(tape(network.embedding), tokens)), tokens));
    return packing.unpack(stack.read(vectors, packing.steps(), state, predicting));
}

/// The classifier: concat pooling of the hidden states, followed by a head with one hidden layer.
struct PoolingHead {
    PoolingHead(nn::Parameters& parameters, const LabelSet& labels, size_t width, const Settings& settings)
        : pools(settings.flag("concat-pooling")),
          dropoutRate(static_cast<float>(settings.real("dropout"))),
          layerNorm(parameters, "task.norm", pools ? 3 * width : width),
          output(parameters, labels, {pools ? 3 * width : width, 50, nn::Activation::Relu, true, 0.1F}) {}

    nn::Value pooled(const nn::Value& states, const PackedBatch& batch) const {
        nn::Value x = gather(states, batch.rows);
        if (pools) {
            nn::Indices owners;
            const nn::Value shares = states.tape().make(x.rows(), x.columns());
            for (size_t i = 0; i < batch.ends.size(); ++i) {
                std::fill_n(shares.row(i), x.columns(), 1 / static_cast<float>(batch.ends[i] - owners.size()));
                owners.resize(batch.ends[i], i);
            }
            const nn::Value maxPooled = maxPool(states, batch.ends);
            x = concatColumns(x, concatColumns(maxPooled, scatter(states, owners, x.rows()) * shares));
        }
        return dropout(layerNorm(x), dropoutRate);
    }

    bool pools;
    float dropoutRate;
    nn::Norm layerNorm;
    TaskHead output;
};

class UlmFitModel : public NeuralLm, public Labeller {
public:
    UlmFitModel(const Tensors& weights, const Settings& settings)
        : NeuralLm(awdArchitecture(), weights, lstmSettings(loadJson(weights, "origin").at("settings"), settings)),
          limit_(settings.count("context")),
          head_(added_, LabelSet::from(loadJson(weights, "labels")), dimension(), settings) {
        added_.loadForInference(nn::Parameters::sourceOf(weights));
    }

    const LabelSet& labels() const override { return head_.output.labels(); }

    Labelling label(const Dataset& task, const Progress& progress) const override {
        return labelInBatches(network().parameters, lstmLayout(lexicon(), limit_), task, progress,
                              [this](nn::Tape& tape, const PackedBatch& batch) {
                                  const nn::Value states = lstmStates(tape, network(), batch, false);
                                  nn::Tape own(added_);
                                  return head_.output.answer(
                                      head_.pooled(own.constant(states.values(), states.rows()), batch), batch);
                              });
    }

    Encoding tokensRead(std::string_view text, std::string_view second) const override {
        return lstmLayout(lexicon(), limit_)({std::string(text), std::string(second)}).front().encoding;
    }
    const WordList* outputs() const override { return head_.output.classes(); }

protected:
    Readout readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const override {
        const Dataset one{.examples = {{}}};
        const PackedBatch batch(
            [&](const Example&) {
                return std::vector<Window>{{encoding, {static_cast<uint32_t>(position)}}};
            },
            one, nn::Indices{0});
        const nn::Value states = lstmStates(tape, network(), batch, false);
        return tape.with(added_, [&] { return head_.output.readOut(head_.pooled(states, batch)); });
    }

private:
    size_t limit_;
    nn::Parameters added_;
    PoolingHead head_;
};

class UlmFitObjective : public Tuning {
public:
    UlmFitObjective(const TrainingData& data, const Settings& own)
        : Tuning(data, own, data.bases.at("base").settings.at("layers")),
          lstm_(lstmSettings(base().settings, own)),
          baseLexicon_(std::make_shared<Lexicon>(loadLexicon(base().weights(), lstm_))),
          lexicon_(extended(*baseLexicon_, train(), lstm_, own.count("min-count"))),
          network_(awdArchitecture(), lexicon_.vocabulary(), lstm_),
          head_(network_.parameters, labels, lstm_.count("dim"), own) {
        if (labels.kind != Dataset::Kind::Sentences && labels.kind != Dataset::Kind::Pairs)
            throw Error("ULMFiT labels whole texts, and {} holds {}. Use finetune on a BERT.", train().name,
                        train().kindName());
        complete({lstmLayout(lexicon_, own.count("context")), own.count("context"), "layers.", lstm_.count("dim"),
                  network_.body->floatsPerToken() + network_.output->floatsPerToken(), baseLexicon_});
    }

    nn::Parameters& parameters() override { return network_.parameters; }
    double chanceLoss() const override { return std::max(chanceTaskLoss(), std::log(lexicon_.size())); }

    void initialise(const Random& random) override {
        parameters().initialise(random);
        if (!settings.flag("pretrained")) return;
        const Tensors stored = base().weights();
        parameters().loadSome(
            [&](const nn::Parameters::Entry& entry) {
                return nn::Parameters::Stored{lengthened(stored.at(entry.name), entry)};
            },
            [](const nn::Parameters::Entry& entry) { return !entry.name.starts_with("task."); });
    }

    Tensors constants() const override {
        Tensors all = storeLexicon(lexicon_);
        all["labels"] = storeJson(labels.json());
        all["origin"] = storeJson({{"model", base().family}, {"settings", base().settings}});
        return all;
    }

    nn::Value lossesOf(nn::Tape& tape, std::span<const uint32_t> examples) const override {
        const PackedBatch batch = pack(examples);
        const nn::Value states = lstmStates(tape, network_, batch, modellingLanguage);  // (tokens, dim)
        if (!modellingLanguage) return head_.output.losses(head_.pooled(states, batch), batch);
        nn::Indices rows;
        nn::Indices targets;
        for (size_t window = 0, row = 0; window < batch.ends.size(); row = batch.ends[window++]) {
            for (; row + 1 < batch.ends[window]; ++row) {
                if (batch.all.tokens[row + 1].id == nn::noIndex) continue;
                rows.push_back(row);
                targets.push_back(batch.all.tokens[row + 1].id);
            }
        }
        return rows.empty() ? tape.zeros(1, 1) : network_.output->losses(gather(states, rows), targets);
    }

private:
    /// Extends a base model's tensor to the rows of `entry`. Each new row is the mean of the existing rows.
    static Tensor lengthened(const Tensor& tensor, const nn::Parameters::Entry& entry) {
        const std::span<const float> old = tensor.values<float>();
        Vector values(old.begin(), old.end());
        Vector mean(entry.columns);
        const size_t rows = old.size() / mean.size();
        for (size_t row = 0; row < rows; ++row)
            addScaled(mean, 1 / static_cast<float>(rows), old.subspan(row * mean.size(), mean.size()));
        for (size_t row = rows; row < entry.rows; ++row) values.insert(values.end(), mean.begin(), mean.end());
        return Tensor::of(std::move(values));
    }

    std::shared_ptr<const Model> load(const Tensors& weights) const override {
        return std::make_shared<UlmFitModel>(weights, settings);
    }

    Settings lstm_;
    std::shared_ptr<const Lexicon> baseLexicon_;
    Lexicon lexicon_;
    Network network_;
    PoolingHead head_;
};

Json ulmFitDefaults(const Dataset& task, size_t /*width*/, const Json& given) {
    const size_t count = task.examples.size();
    Json defaults{{"batch", std::clamp<size_t>(count / 20, 4, 48)},
                  {"epochs", std::clamp<size_t>(60000 / count, 3, 20)}};
    // These methods protect pretrained weights, and would only slow down a randomly initialised network.
    if (settingText(given.value("pretrained", Json(true))) == "false")
        defaults.update({{"lm-tuning", 0.0}, {"discriminative", false}, {"unfreezing", false}, {"lr", 0.005}});
    return defaults;
}

}  // namespace

Family ulmFitFamily() {
    Declaration context =
        withHelp(shapeDeclaration({"context"}), "context", "Maximum sequence length. Longer texts are truncated.");
    context.front().min = 4;
    const Declaration own{
        Setting{"concat-pooling", "Concat pooling", true,
                "Classify from the last hidden state concatenated with the max-pooled and mean-pooled states."},
        Setting{"lm-tuning", "LM fine-tuning", 0.25,
                "The initial fraction of training, which fine-tunes the language model without labels."}
            .atMost(0.95),
        Setting{"min-count", "Minimum count", 2,
                "A word that the base model lacks joins the vocabulary if it occurs this often in the task."}
            .atLeast(1)
            .asAdvanced()};
    return learningBy<UlmFitObjective>(
        tuningFamily({.name = "ulmfit",
                      .title = "ULMFiT",
                      .summary = "An AWD-LSTM fine-tuned on a task, as a language model and then as a classifier.",
                      .declaration = own + context + awdDropoutDeclaration(),
                      .presets = {{"default", "All of the paper's methods."}},
                      .load = [](const Tensors& weights,
                                 const Settings& settings) { return std::make_shared<UlmFitModel>(weights, settings); },
                      .baseRoles = {{"base", "The awd-lstm to start from.", {tunableLstm}, true}},
                      .defaultsForTuning = ulmFitDefaults},
                     {{"context", 400},
                      {"dropout", 0.2},
                      {"word-dropout", 0.03},
                      {"input-dropout", 0.2},
                      {"hidden-dropout", 0.15},
                      {"weight-dropout", 0.25},
                      {"lr", 0.01},
                      {"validations", 8}}));
}

}  // namespace lexiscope::neural
