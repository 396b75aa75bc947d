// TagLM (Peters et al. 2017): a BiLSTM-CRF tagger that also receives a frozen language model's hidden states.
//
//     x = [pretrained embedding; learned embedding; charCNN(word)]
//     h = BiLSTM₂([BiLSTM₁(x); states])        --join can concatenate the states to x, or to both x and h, instead
//     p(tags) = CRF(W · h + b)
//
// The pretrained embeddings stay frozen. The CRF's loss sums over all possible tags of an unlabelled word.

#include "core/api/word_vectors.h"
#include "core/models/common/characters.h"
#include "core/models/common/family.h"
#include "core/models/tasks/task_network.h"
#include "core/models/tasks/tasks.h"
#include "core/nn/crf.h"
#include "core/nn/lstm_layers.h"

namespace lexiscope::neural {
namespace {

/// The base model's hidden states, which are concatenated to the tagger's own.
class JoinedStates {
public:
    JoinedStates(nn::Parameters& parameters, const TaskPlan& plan) {
        const Base* base = plan.base("base");
        if (base == nullptr) return;
        const std::vector<Contextual::LayerShape> layerShapes = layersOf(*base);
        choice.emplace(parameters, "mix", plan.settings.text("layer"), layerShapes.size());
        width_ = featureWidth(*base);
        join_ = plan.settings.text("join");
        normalised_ = plan.settings.flag("layer-norm");
        if (plan.settings.text("directions") == "both") return;
        using enum Contextual::LayerShape::Reach;
        for (size_t layer = 0; layer < layerShapes.size(); ++layer) {
            if (choice->reads(layer) && layerShapes[layer].reach == Whole)
                throw Error(
                    "--directions forward needs a base that keeps its directions apart, and this one's {} sees both "
                    "sides at once.",
                    layerShapes[layer].name);
        }
        if (std::ranges::count(layerShapes, Halves, &Contextual::LayerShape::reach) > 0) width_ /= 2;
    }

    /// Returns the number of features concatenated at "input", "middle" or "output".
    size_t widthAt(const char* site) const {
        return choice && join_.find(site) != std::string::npos ? width_ * choice->parts() : 0;
    }

    nn::Value of(nn::Tape& tape, const Features& features, TaskNetwork::Examples examples, size_t rows) const {
        std::vector<nn::Value> layers(features.layers());
        for (size_t layer = 0; layer < layers.size(); ++layer) {
            if (!choice->reads(layer)) continue;
            layers[layer] = tape.make(rows, width_);
            for (size_t done = 0; const uint32_t example : examples) {
                for (size_t row = features.firstRow(example); row < features.firstRow(example + 1); ++row)
                    features.read(row, layer, normalised_, {layers[layer].row(done++), width_});
            }
        }
        // Unscaled, layer-normalised states would dominate the LSTM's, which lie within ±1.
        return (normalised_ ? 0.3F : 1.0F) * (*choice)(layers);
    }

    std::optional<LayerChoice> choice;

private:
    size_t width_ = 0;
    std::string join_;
    bool normalised_ = false;
};

class TagLm : public TaskNetwork {
public:
    explicit TagLm(TaskPlan taskPlan)
        : TaskNetwork(std::move(taskPlan)),
          vectors_(plan.base("vectors") != nullptr ? dynamic_cast<const WordVectors*>(plan.base("vectors")->model.get())
                                                   : nullptr),
          embedding_(parameters.declare("vectors", plan.words.size() + 1, count("dim"), {0.1F})),
          characters_(parameters, CharacterShape::withFilters(count("filters"), 0)),
          states_(parameters, plan),
          lower_(parameters, "layers.0", inputWidth() + states_.widthAt("input"), count("hidden")),
          upper_(parameters, "layers.1", 2 * count("hidden") + states_.widthAt("middle"), count("hidden")),
          emissions_(parameters, "emissions", 2 * count("hidden") + states_.widthAt("output"),
                     plan.labels.names.size()),
          transitions_(parameters.declare("transitions", plan.labels.names.size() + 1, plan.labels.names.size() + 1, {},
                                          nn::Parameters::Decay::Exempt)) {
        if (plan.labels.kind != Dataset::Kind::Tokens)
            throw Error("taglm tags words, and this task labels whole {}. Use a probe for it.",
                        Dataset{.kind = plan.labels.kind}.kindName());
    }

    Features::Rows rowsRead() const override { return Features::Rows::All; }
    const nn::ScalarMix* mix() const override { return states_.choice ? states_.choice->mix() : nullptr; }
    size_t floatsPerRow() const override { return 70 * count("hidden") + 12 * inputWidth() + 16 * states_.widthAt(""); }

    nn::Value losses(nn::Tape& tape, const TaskInputs& inputs, Examples examples) const override {
        nn::Indices tags;
        nn::Indices owners;
        Vector shares;
        for (size_t i = 0; i < examples.size(); ++i) {
            const Example& example = inputs.task.examples[examples[i]];
            for (const std::string& label : example.labels)
                tags.push_back(plan.labels.names.find(label).value_or(nn::noIndex));
            // A sentence's loss is divided equally among its labelled words.
            owners.insert(owners.end(), example.labelled(), i);
            shares.resize(owners.size(), 1 / static_cast<float>(example.labelled()));
        }
        const WordBatch batch = batchOf(inputs.task, examples);
        const nn::Value sentences =
            crfLosses(tagScores(tape, batch, inputs, examples), tape(transitions_), batch.sequences, tags);
        const nn::Value words = gather(sentences, owners) * tape.constant(shares, shares.size());
        return states_.choice ? states_.choice->penalised(words, static_cast<float>(plan.settings.real("mix-penalty")))
                              : words;
    }

    std::vector<Labelling> answer(nn::Tape& tape, const TaskInputs& inputs, Examples examples) const override {
        const WordBatch batch = batchOf(inputs.task, examples);
        const nn::Value emitted = tagScores(tape, batch, inputs, examples);
        const nn::Indices best = viterbi(emitted, tape(transitions_), batch.sequences);
        const nn::Value probabilities = tagMarginals(emitted, tape(transitions_), batch.sequences);
        Labelling result;
        for (size_t next = 0; const uint32_t example : examples) {
            for (const std::string& label : inputs.task.examples[example].labels) {
                const size_t row = next++;
                if (label.empty()) continue;
                result.chosen.push_back(best[row]);
                result.figures.insert(result.figures.end(), probabilities.row(row), probabilities.row(row + 1));
            }
        }
        return {result};
    }

private:
    size_t count(const char* setting) const { return plan.settings.count(setting); }
    size_t inputWidth() const {
        return count("dim") + count("filters") + (vectors_ != nullptr ? vectors_->dimension() : 0);
    }

    static WordBatch batchOf(const Dataset& task, Examples examples) {
        WordBatch batch;
        for (const uint32_t example : examples) {
            for (const std::string& word : task.examples[example].words) batch.add(word);
            batch.endSequence();
        }
        return batch;
    }

    /// Returns the pretrained embeddings, each scaled to a root mean square of 0.5. An unknown word gets zeros.
    nn::Value frozenVectors(nn::Tape& tape, const WordList& words) const {
        const size_t size = vectors_->dimension();
        nn::Value rows = tape.zeros(words.size(), size);
        for (size_t i = 0; i < words.size(); ++i) {
            if (const auto word = vectors_->findInAnyCase(words[i]))
                addScaled({rows.row(i), size}, 0.5F / nn::fanInDeviation(size), vectors_->unit(*word));
        }
        return rows;
    }

    nn::Value tagScores(nn::Tape& tape, const WordBatch& batch, const TaskInputs& inputs, Examples examples) const {
        const auto rate = static_cast<float>(plan.settings.real("dropout"));
        const auto unknown = static_cast<WordId>(plan.words.size());
        nn::Indices known(batch.types.size());
        for (size_t i = 0; i < known.size(); ++i) {
            // Word dropout replaces some words with <unk>, so that the tagger learns to handle unknown words.
            const bool dropped = tape.isTraining() && tape.random.uniform() < rate / 2;
            known[i] = dropped
                           ? unknown
                           : plan.words.words.find(qString(batch.types[i]).toLower().toStdString()).value_or(unknown);
        }
        nn::Value types = concatColumns(gather(tape(embedding_), known), 0.5F * characters_(tape, batch.types));
        if (vectors_ != nullptr) types = concatColumns(frozenVectors(tape, batch.types), types);
        const nn::Value states =
            inputs.trained ? states_.of(tape, *inputs.trained, examples, batch.tokens.size()) : nn::Value();
        const auto joined = [&](const nn::Value& x, const char* site) {
            return dropout(states_.widthAt(site) > 0 ? concatColumns(x, states) : x, rate);
        };
        nn::Value x = gather(types, batch.tokens);  // (words, vectors + dim + filters)
        x = lower_(joined(x, "input"), batch.sequences);
        x = upper_(joined(x, "middle"), batch.sequences);
        return emissions_(joined(x, "output"));
    }

    const WordVectors* vectors_;
    nn::Parameter embedding_;
    CharacterEncoder characters_;
    JoinedStates states_;
    nn::BiLstm lower_;
    nn::BiLstm upper_;
    nn::Linear emissions_;
    nn::Parameter transitions_;
};

Declaration tagLmDeclaration() {
    Declaration shape = shapeDeclaration({"dim", "hidden", "dropout"});
    shape = withHelp(shape, "dim", "The dimension of the word embeddings that the tagger learns.");
    shape = withHelp(shape, "hidden", "The hidden size of each direction in the two BiLSTM layers.");
    return shape + Declaration{filtersSetting(),
                               Setting{"join", "Join at", "middle",
                                       "Where the base model's hidden states are concatenated: after the first BiLSTM "
                                       "as in TagLM, at the input, or at both input and output."}
                                   .oneOf({"middle", "input", "input-output"}),
                               Setting{"directions", "Directions", "both",
                                       "Use both directions of the base model, or only its forward language model."}
                                   .oneOf({"both", "forward"})
                                   .asAdvanced()};
}

}  // namespace

Family tagLmFamily() {
    return taskFamily(
        {.name = "taglm",
         .title = "TagLM",
         .summary = "A BiLSTM-CRF tagger on word embeddings, characters and a frozen language model's states.",
         .declaration = tagLmDeclaration(),
         .presets = {{"default", "Eight epochs over the examples."},
                     {"best",
                      "The base model's hidden states join the input, as in the ELMo paper.",
                      {{"join", "input"}}}},
         .sizeSettings = {"hidden", "dim", "batch"},
         .baseRoles = {{"base", "A frozen run whose hidden states the tagger reads.", {Contextual::capability}},
                       {"vectors", "A run whose word embeddings the tagger reads.", {WordVectors::capability}}},
         .defaultsForTask = [](const Dataset& task,
                               const Json&) { return defaultsForSize(task, Features::Rows::All, 640, 8, 200); }},
        makeTaskNetwork<TagLm>,
        {{"dim", 32}, {"hidden", 80}, {"filters", 64}, {"dropout", 0.3}, {"epochs", 8}, {"lr", 0.008}});
}

}  // namespace lexiscope::neural
