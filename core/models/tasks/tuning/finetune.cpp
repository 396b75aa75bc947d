// Fine-tuning trains a pretrained transformer together with a new task head (Radford et al. 2018; Devlin et al. 2019).
//
//     loss = task loss + λ · mean language-modelling loss on the example's tokens        (λ = 0 for a BERT)
//
// BERT's head, including the pooler on [CLS], is randomly initialised. A GPT's task tokens are initialised near the
// mean embedding, and are not targets of the language-modelling loss.

#include "core/api/publishable.h"
#include "core/models/common/family.h"
#include "core/models/common/objective_family.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/tasks/tuning/lora.h"
#include "core/models/tasks/tuning/tuned_transformer.h"
#include "core/models/tasks/tuning/tuning.h"
#include "core/models/transformer/bert_network.h"
#include "core/models/transformer/gpt.h"

namespace lexiscope::neural {
namespace {

TunedTask tunedTaskOf(const Backbone& backbone, const LabelSet& labels, const Settings& settings) {
    const std::string pairs = settings.text("pairs");
    const bool similarity = pairs == "symmetric" || (pairs == "auto" && backbone.isCausal() && labels.isNumeric());
    return {.labels = labels,
            .symmetric = similarity && labels.kind == Dataset::Kind::Pairs,
            .limit = settings.count("context")};
}

std::shared_ptr<const Model> loadFineTuned(const Tensors& weights, const Settings& settings) {
    const Backbone backbone(weights, settings);
    const nn::Parameters::Source source =
        isAdapter(weights) ? mergedSource(weights) : nn::Parameters::sourceOf(weights);
    return loadTunedTransformer(backbone, tunedTaskOf(backbone, LabelSet::from(loadJson(weights, "labels")), settings),
                                backbone.withEmbeddings(weights, source), source);
}

/// The GPT or BERT that is being fine-tuned, behind one interface.
struct TunedNetwork {
    TunedNetwork(const Backbone& backbone, const Settings& settings) {
        BertConfig shape = backbone.shape;
        shape.transformer = withLora(shape.transformer, settings);
        shape.transformer.dropout = static_cast<float>(settings.real("dropout"));
        shape.transformer.attentionDropout = static_cast<float>(settings.real("attention-dropout"));
        if (backbone.isCausal()) {
            gpt = std::make_unique<Network>(gptArchitecture(shape.transformer), backbone.lexicon->vocabulary(),
                                            backbone.settings);
        } else {
            bert = std::make_unique<BertNetwork>(shape);
        }
    }

    nn::Parameters& parameters() const { return gpt ? gpt->parameters : bert->parameters; }
    const Transformer& transformer() const { return gpt ? transformerOf(*gpt) : bert->transformer; }

    nn::Value inputs(nn::Tape& tape, const Encoding& encoding) const {
        if (gpt) return gather(tape(gpt->embedding), encoding.each(&Encoding::Token::id));
        BertBatch batch;
        batch.add(encoding);
        return bert->inputs(tape, batch);
    }

    std::unique_ptr<Network> gpt;
    std::unique_ptr<BertNetwork> bert;
};

class FineTuning : public Tuning {
public:
    FineTuning(const TrainingData& data, const Settings& own)
        : FineTuning(data, own, Backbone(data.bases.at("base"))) {}

    nn::Parameters& parameters() override { return network_.parameters(); }
    double chanceLoss() const override { return chanceTaskLoss() + lmWeight_ * std::log(backbone_.shape.vocabulary); }

    void initialise(const Random& random) override {
        parameters().initialise(random);
        if (!settings.flag("pretrained")) {
            if (network_.bert) network_.transformer().initialiseMimetically(parameters());
            return;
        }
        const Tensors stored = base().weights();
        if (usesLora()) parameters().loadForInference(pretrainedSource(stored));
        parameters().loadSome(pretrainedSource(stored), [&](const nn::Parameters::Entry& entry) {
            return entry.name == "marks" ? stored.contains("marks")
                                         : !entry.name.starts_with("task.") && !isLoraWeight(entry);
        });
        if (parts_.taskTokens && !stored.contains("marks")) centreTaskTokens(*parts_.taskTokens);
    }

    void restore(const Tensors& weights) override {
        parameters().copy(weights);
        if (usesLora()) parameters().loadForInference(pretrainedSource(base().weights()));
    }

    Estimate sizes() override {
        Estimate estimate = Tuning::sizes();
        addFrozenWeights(estimate, parameters(), base().weights());
        return estimate;
    }

    Tensors constants() const override {
        Tensors all = backbone_.description;
        if (usesLora()) all.merge(adapterMark(settings));
        all["labels"] = storeJson(labels.json());
        return all;
    }

    nn::Value lossesOf(nn::Tape& tape, std::span<const uint32_t> examples) const override {
        const PackedBatch batch = pack(examples);
        const nn::Value vectors = parts_.withTaskTokens(network_.inputs(tape, batch.all), tape, batch.all);
        if (lmWeight_ == 0)
            return parts_.head.losses(
                network_.transformer()(vectors, {.sequences = batch.ends, .outputRows = batch.rows}), batch);
        const nn::Value states = network_.transformer()(vectors, {batch.ends});  // (tokens, width)
        return withLmLosses(parts_.head.losses(gather(states, batch.rows), batch), states, batch);
    }

private:
    FineTuning(const TrainingData& data, const Settings& own, Backbone backbone)
        : Tuning(data, own, backbone.shape.transformer.layers),
          backbone_(std::move(backbone)),
          network_(backbone_, own),
          parts_(network_.parameters(), backbone_, tunedTaskOf(backbone_, labels, own),
                 static_cast<float>(own.real("dropout"))),
          lmWeight_(network_.gpt && rates.frozen() + 1 < rates.parts() ? own.real("lm-weight") : 0) {
        if (usesLora() && !own.flag("pretrained"))
            throw UsageError("LoRA adapts pretrained weights, so --lora-rank cannot go with --pretrained false.");
        if (usesLora())
            parameters().borrow([](const nn::Parameters::Entry& entry) {
                return !isLoraWeight(entry) && entry.name != "marks" && !entry.name.starts_with("task.");
            });
        TransformerConfig read = backbone_.shape.transformer;
        read.context = parts_.layout.limit();
        complete({parts_.layout, read.context, "h.", read.width,
                  read.floatsPerToken() + (lmWeight_ > 0 ? backbone_.shape.vocabulary : 0), backbone_.lexicon});
    }

    bool usesLora() const { return settings.count("lora-rank") > 0; }

    std::shared_ptr<const Model> load(const Tensors& weights) const override {
        return loadFineTuned(usesLora() ? withBaseWeights(weights, base().weights()) : weights, settings);
    }

    void centreTaskTokens(nn::Parameter taskTokens) {
        const nn::Parameters::Entry& embedding = parameters()[network_.gpt->embedding];
        Vector mean(embedding.columns);
        Vector own(embedding.columns);
        for (size_t row = 0; row < embedding.rows; ++row) {
            embedding.copyRow(row, own.data());
            addScaled(mean, 1 / static_cast<float>(embedding.rows), own);
        }
        for (size_t row = 0; row < parameters()[taskTokens].rows; ++row)
            addScaled({parameters().writable(taskTokens) + row * mean.size(), mean.size()}, 1, mean);
    }

    nn::Value withLmLosses(const nn::Value& losses, const nn::Value& states, const PackedBatch& batch) const {
        nn::Indices rows;
        nn::Indices targets;
        nn::Indices owners;
        Vector counts(batch.examples.size());
        for (size_t window = 0, row = 0; window < batch.ends.size(); row = batch.ends[window++]) {
            for (; row + 1 < batch.ends[window]; ++row) {
                if (batch.all.tokens[row + 1].id >= backbone_.firstTaskToken()) continue;
                rows.push_back(row);
                targets.push_back(batch.all.tokens[row + 1].id);
                ++counts[owners.emplace_back(batch.owners[window])];
            }
        }
        if (rows.empty()) return losses;
        for (float& count : counts) count = static_cast<float>(lmWeight_) / std::max(1.0F, count);
        const nn::Value sums =
            scatter(network_.gpt->output->losses(gather(states, rows), targets), owners, counts.size());
        return losses + sums * states.tape().constant(counts, counts.size());
    }

    Backbone backbone_;
    TunedNetwork network_;
    TunedParts parts_;
    double lmWeight_;
};

/// A wide pretrained model needs few steps at a low learning rate, and a small one needs many at a high one.
Json fineTuningDefaults(const Dataset& task, size_t width, const Json& given) {
    const bool wide = width >= 256;
    const size_t count = task.examples.size();
    const size_t batch = std::clamp<size_t>(count / 25, 4, task.kind == Dataset::Kind::Spans ? 8 : 32);
    double rate = std::min(2e-3, 5e-5 * std::pow(768 / static_cast<double>(width), 1.5));
    if (settingText(given.value("pretrained", Json(true))) == "false") rate = std::max(rate, 1e-4);
    if (settingText(given.value("freeze", Json(0))) == "-1") rate = wide ? 1e-3 : 5e-3;
    Json defaults{{"batch", batch},
                  {"lr", parseNumber<double>(fmt::format("{:.1g}", rate)).value_or(rate)},
                  {"epochs", std::max<size_t>(wide || count > 20000 ? 2 : 6, (wide ? 100 : 400) * batch / count)},
                  {"validations", wide ? 4 : 8},
                  {"context", task.kind == Dataset::Kind::Spans ? 384 : 128}};
    if (settingText(given.value("lora-rank", Json(0))) == "0") return defaults;
    // An adapter starts at zero and cannot overwrite its base, so it takes a higher learning rate and no regularisers.
    const size_t smaller = std::min<size_t>(batch, 16);
    defaults.update({{"lr", wide ? 5e-4 : 5e-3}, {"batch", smaller}, {"dropout", 0.0}, {"lm-weight", 0.0}});
    if (wide) defaults["epochs"] = std::max<size_t>(1, 200 * smaller / count);
    return defaults;
}

}  // namespace

Family fineTuneFamily() {
    Declaration shape = withHelp(shapeDeclaration({"context", "dropout"}), "context",
                                 "Maximum sequence length, up to the base model's limit. Longer texts are truncated.");
    shape.front().min = 8;
    const Declaration own{
        attentionDropoutSetting(),
        Setting{"lm-weight", "LM loss weight", 0.5, "λ, the weight of a GPT's auxiliary language-modelling loss."}
            .atMost(100),
        Setting{"pairs", "Pairs", "auto",
                "Encode a pair in one order or in both (symmetric). auto uses both for regression with a GPT."}
            .oneOf({"auto", "ordered", "symmetric"})};
    return learningBy<FineTuning>(tuningFamily(
        {.name = "finetune",
         .title = "Fine-tuned transformer",
         .summary = "A pretrained GPT or BERT with a new head, fine-tuned on a task.",
         .capabilities = {Contextual::capability, Attention::capability, Traceable::capability, Patchable::capability,
                          Publishable::capability, tunableTransformer},
         .declaration = loraDeclaration(0) + shape + own,
         .presets = {{"default", "A learning rate and epochs that suit the model's width and the task's size."},
                     {"lora",
                      "Freeze the base and learn a small adapter, which takes less time, memory and disk.",
                      {{"lora-rank", 8}}}},
         .load = loadFineTuned,
         .baseRoles =
             {{"base", "The GPT or BERT to start from, trained here or imported.", {tunableTransformer}, true}},
         .defaultsForTuning = fineTuningDefaults},
        {{"discriminative", false},
         {"unfreezing", false},
         {"rate-ratio", 1.25},
         {"context", 128},
         {"dropout", 0.1},
         {"epochs", 2},
         {"lr", 5e-5}}));
}

}  // namespace lexiscope::neural
