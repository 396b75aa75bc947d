#pragma once

#include "core/models/tasks/tuning/task_head.h"
#include "core/models/tasks/tuning/transformer_layout.h"

namespace lexiscope::neural {

/// The parameters that fine-tuning adds to a transformer: a head, and for a GPT the embeddings of its task tokens.
class TunedParts {
public:
    TunedParts(nn::Parameters& parameters, const Backbone& backbone, const TunedTask& task, float dropout = 0);

    /// Adds the task tokens' embeddings to the network's input embeddings, `vectors`. `tape` is for these parameters.
    nn::Value withTaskTokens(const nn::Value& vectors, nn::Tape& tape, const Encoding& encoding) const;

    TransformerLayout layout;
    std::optional<nn::Parameter> taskTokens;
    TaskHead head;

private:
    WordId firstTaskToken_;
};

/// Loads a model that is both a Labeller and a GPT or encoder. `weights` holds the vocabulary and embedding matrix.
std::shared_ptr<const Model> loadTunedTransformer(const Backbone& backbone, const TunedTask& task,
                                                  const Tensors& weights, const nn::Parameters::Source& source);

}  // namespace lexiscope::neural
