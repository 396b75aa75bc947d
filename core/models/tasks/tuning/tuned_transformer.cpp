#include "core/models/tasks/tuning/tuned_transformer.h"

#include "core/api/publishable.h"
#include "core/models/hf/adapter.h"
#include "core/models/tasks/tuning/hf_heads.h"
#include "core/models/transformer/bert_model.h"
#include "core/models/transformer/gpt.h"

namespace lexiscope::neural {
namespace {

/// Returns the shape of the head that the transformers library gives this architecture.
TaskHead::Shape headShapeFor(const Backbone& backbone, float dropout) {
    const size_t width = backbone.shape.transformer.width;
    if (backbone.isCausal()) return {.inputs = width, .bias = false, .dropout = dropout};
    const nn::Activation activation =
        backbone.config.is_null() ? nn::Activation::Tanh : HfAdapter(backbone.config).architecture().headActivation;
    const TransformerConfig& config = backbone.shape.transformer;
    return {width, width,   activation,
            true,  dropout, config.normsEmbedding ? std::optional(config.normEpsilon) : std::nullopt};
}

template <typename Trunk>
class Tuned : public Trunk, public Labeller, public Publishable {
public:
    template <typename... Arguments>
    Tuned(const Backbone& backbone, const TunedTask& task, const nn::Parameters::Source& source,
          const Arguments&... arguments)
        : Trunk(arguments..., source),
          backbone_(backbone),
          task_(task),
          source_(source),
          parts_(added_, backbone, task) {
        added_.loadForInference(source);
    }

    const LabelSet& labels() const override { return task_.labels; }

    Encoding read(std::string_view text, std::string_view second, size_t most) const override {
        return parts_.layout.framed(text, second, most);
    }

    Labelling label(const Dataset& task, const Progress& progress) const override {
        return labelInBatches(this->parameters(), std::cref(parts_.layout), task, progress,
                              [this](nn::Tape& tape, const PackedBatch& batch) {
                                  const nn::Value states = this->transformer()(
                                      inputs(tape, batch.all), {.sequences = batch.ends, .outputRows = batch.rows});
                                  nn::Tape own(added_);
                                  return parts_.head.answer(own.constant(states.values(), states.rows()), batch);
                              });
    }

    Checkpoint checkpoint() const override {
        std::vector<nn::Parameters::Entry> entries = this->parameters().entries();
        entries.insert(entries.end(), added_.entries().begin(), added_.entries().end());
        Tensors weights;
        for (const nn::Parameters::Entry& entry : entries)
            weights[entry.name] = nn::Parameters::floatsOf(entry, source_);
        return exportTuned(backbone_, task_, std::move(entries), std::move(weights));
    }

    Encoding tokensRead(std::string_view text, std::string_view second) const override {
        return read(text, second, parts_.layout.limit());
    }
    /// A symmetric pair takes two passes, so no single pass gives its classes.
    const WordList* outputs() const override { return task_.symmetric ? nullptr : parts_.head.classes(); }
    size_t readoutPosition(const Encoding& encoding) const override {
        return backbone_.isCausal() ? encoding.size() - 1 : 0;
    }

protected:
    nn::Value inputs(nn::Tape& tape, const Encoding& encoding) const override {
        const nn::Value vectors = Trunk::inputs(tape, encoding);
        return tape.with(added_, [&] { return parts_.withTaskTokens(vectors, tape, encoding); });
    }

    Readout outputHead(const nn::Value& states) const override {
        return states.tape().with(added_, [&] { return parts_.head.readOut(states); });
    }

    size_t describeHead(PassRecorder& pass, size_t states) const override {
        pass.narrow(&added_);
        return parts_.head.describe(pass, states);
    }

private:
    Backbone backbone_;
    TunedTask task_;
    nn::Parameters::Source source_;
    nn::Parameters added_;
    TunedParts parts_;
};

}  // namespace

TunedParts::TunedParts(nn::Parameters& parameters, const Backbone& backbone, const TunedTask& task, float dropout)
    : layout(backbone, task),
      head(parameters, task.labels, headShapeFor(backbone, dropout)),
      firstTaskToken_(backbone.firstTaskToken()) {
    if (backbone.isCausal() && task.hasTaskTokens && !backbone.hasTaskTokensInVocabulary())
        taskTokens = parameters.declare("marks", TransformerLayout::taskTokenNames.size(),
                                        backbone.shape.transformer.width, {0.02F});
}

nn::Value TunedParts::withTaskTokens(const nn::Value& vectors, nn::Tape& tape, const Encoding& encoding) const {
    if (!taskTokens) return vectors;
    nn::Indices which = encoding.each(&Encoding::Token::id);
    for (uint32_t& id : which) id = id < firstTaskToken_ ? nn::noIndex : id - firstTaskToken_;
    return vectors + tape.hook("task_embed", gather(tape(*taskTokens), which));
}

std::shared_ptr<const Model> loadTunedTransformer(const Backbone& backbone, const TunedTask& task,
                                                  const Tensors& weights, const nn::Parameters::Source& source) {
    if (!backbone.isCausal())
        return std::make_shared<Tuned<EncoderModel>>(backbone, task, source, backbone.shape, weights);
    return std::make_shared<Tuned<GptModel>>(backbone, task, source, gptArchitecture(backbone.shape.transformer),
                                             weights, backbone.settings, *backbone.lexicon);
}

}  // namespace lexiscope::neural
