#pragma once

#include "core/queries/attention/attention.h"
#include "core/queries/attention/attention_map.h"
#include "core/queries/common/query.h"
#include "core/store/runs.h"
#include "core/text/task.h"
#include "views/pages/inquiry.h"

namespace lexiscope {

/// What the Attention page shows of one run.
struct Scene {
    /// A row and a column of a map.
    struct Focus {
        size_t query;
        size_t key;
    };

    /// `own` are the run's own choices: "head", "off", "epoch", "query", "key" and "place". Any may be missing or
    /// wrong.
    Scene(const Inquiry& inquiry, const Run& shown, const Words& texts, const Json& own);

    Run run;
    Head counts;  ///< The numbers of layers and of heads in each.
    MapChoice map;
    Heads ablated;
    // These three count tokens, and are negative until the user has chosen.
    int query;
    int key;
    int position;
    CardRequest trace;  ///< The request for every head's weights.

    /// The same request, with the options that display the chosen map.
    CardRequest mapRequest() const;
    /// What a drawing of that map and its focus depends on, beside the trace.
    Json mapInputs() const { return {mapRequest().given, query, key}; }
    /// Returns the chosen cell, or else the strongest between two ordinary tokens. The map must not be empty.
    Focus focusIn(const AttentionMap& shown, const AttentionTrace& weights) const;
};

/// Makes the work of a card that answers the attention query and then calls `draw(answer, progress)`.
template <typename Draw>
auto drawingTrace(Draw draw) {
    return [draw](std::vector<CardRequest>& own, const Progress& progress) {
        return draw(*answer<AttentionQuery>(*own[0].cache, own[0], progress), progress);
    };
}

}  // namespace lexiscope
