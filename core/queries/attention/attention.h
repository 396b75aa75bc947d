#pragma once

#include <mutex>

#include "core/api/attention.h"
#include "core/base/settings.h"
#include "core/queries/common/query.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Every head's attention weights for a text.
struct AttentionQuery {
    static Signature signature();
    explicit AttentionQuery(QueryContext& context);
    Report report(QueryContext& context) const;

    SnapshotChoice snapshots;
    std::shared_ptr<const Attention> model;
    std::shared_ptr<const AttentionTrace> trace;
    // The run's latest validation figures, where it has them, to say how far its answers can be trusted.
    std::optional<double> nextSentenceAccuracy;
    std::optional<double> bleu;
};

/// RUN, TEXT and SECOND
std::vector<Argument> textPairArguments();
Setting ablationOption();
/// Reads TEXT and SECOND, as far as the model and any --max-tokens allow.
Encoding encodeArguments(const QueryContext& context, const Contextual& model);
/// The numbers of layers and of heads in each, without loading the model.
Head headCounts(const Run& run);

/// A forward pass uses every core, so two at once take longer than one after the other. Each holds this.
std::unique_lock<std::mutex> waitForCores();

}  // namespace lexiscope
