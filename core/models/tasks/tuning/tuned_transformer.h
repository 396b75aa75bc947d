#pragma once

#include "core/models/tasks/tuning/task_head.h"
#include "core/models/tasks/tuning/transformer_layout.h"

namespace lexiscope::neural {

/// What tuning adds to a transformer: a head, and for a GPT the vectors of its marks.
class TunedParts {
public:
    TunedParts(nn::Parameters& parameters, const Backbone& backbone, const TunedTask& task, float dropout = 0);

    /// `vectors` are the passage's from the network's own table, and `tape` is that of these parts.
    nn::Value withTaskTokens(const nn::Value& vectors, nn::Tape& tape, const Encoding& encoding) const;

    TransformerLayout layout;
    std::optional<nn::Parameter> taskTokens;
    TaskHead head;

private:
    WordId firstTaskToken_;
};

/// A Labeller that is still a GPT or an encoder. `weights` has the vocabulary and the table of vectors.
std::shared_ptr<const Model> loadTunedTransformer(const Backbone& backbone, const TunedTask& task,
                                                  const Tensors& weights, const nn::Parameters::Source& source);

}  // namespace lexiscope::neural
