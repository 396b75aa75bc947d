#pragma once

#include "core/queries/attention/attention.h"
#include "core/queries/attention/attention_map.h"
#include "core/queries/attention/head_metrics.h"
#include "core/queries/common/query.h"
#include "core/store/runs.h"
#include "core/text/task.h"
#include "views/pages/inquiry.h"

namespace lexiscope {

/// What the Attention page shows of one run.
struct Scene {
    /// A cell of an attention map: the query is its row, and the key its column.
    struct Focus {
        size_t query;
        size_t key;
    };

    /// `own` holds the choices for this run: "head", "off" (ablated heads), "epoch", "query", "key" and "place" (the
    /// position to predict). Missing or invalid choices get defaults.
    Scene(const Inquiry& inquiry, const Run& shown, const Words& texts, const Json& own);

    Run run;
    Head counts;  ///< The number of layers, and the number of heads per layer.
    MapChoice map;
    Heads ablated;
    // Token positions, counted from 0. Each is negative until the user has chosen it.
    int query;
    int key;
    int position;
    int sharedQuery;  ///< The query that was chosen in the other run's map, as an offset from letterOffset(); else
                      ///< negative.
    int sharedKey;
    CardRequest trace;  ///< The request for every head's weights.

    /// Returns `trace` with the display options that select the chosen map.
    CardRequest mapRequest() const;
    /// Returns everything except the trace that a drawing of the chosen map depends on.
    Json mapInputs() const { return {mapRequest().given, query, key, sharedQuery, sharedKey}; }
    /// Returns the chosen cell, or else the greatest weight between two non-special tokens. The map must not be empty.
    Focus focusIn(const AttentionMap& shown, const AttentionTrace& weights) const;
    /// Returns the tokens of the chosen cell. Of a pair of words, they are the pair of their subword tokens with the
    /// greatest weight. Throws if the map is empty.
    Focus tokensInFocus(const AttentionTrace& weights) const;
    /// Returns words such as "head 3:2 of GPT".
    std::string headName() const { return fmt::format("head {} of {}", headsText({map.head}), run.name); }
};

/// Returns the number of characters before a token, not counting spaces, which is the same whatever the tokeniser. It
/// is negative for a special token.
int letterOffset(const Encoding& encoding, size_t token);

/// Returns a `work` function for QueryCard::compute that answers the attention query and then calls `draw(answer,
/// progress)`.
template <typename Draw>
auto drawingTrace(Draw draw) {
    return [draw](std::vector<CardRequest>& own, const Progress& progress) {
        return draw(*answer<AttentionQuery>(*own[0].cache, own[0], progress), progress);
    };
}

}  // namespace lexiscope
