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
    // The run's validation scores, if it has them, which tell how far its predictions can be trusted.
    std::optional<double> nextSentenceAccuracy;
    std::optional<double> bleu;
};

/// Declares the arguments RUN, TEXT and SECOND.
std::vector<Argument> textPairArguments();
Setting ablationOption();
/// Tokenises TEXT and SECOND, truncated to the model's maximum sequence length and to any --max-tokens.
Encoding encodeArguments(const QueryContext& context, const Contextual& model);
/// Returns the number of layers and the number of heads per layer, without loading the model.
Head headCounts(const Run& run);

/// Returns a lock to hold during a forward pass. One pass uses every core, so concurrent passes are slower.
std::unique_lock<std::mutex> waitForCores();

}  // namespace lexiscope
