#pragma once

#include "core/queries/attention/attention_map.h"
#include "core/runs/model_cache.h"
#include "core/store/snapshots.h"

namespace lexiscope {

/// What the cards of one run share, so that they need one pass between them.
struct SharedPasses {
    RecentCache<AttentionTrace> traces{1};
    /// A pass uses every core, so two at once are slower than one after the other.
    static inline std::mutex turn;
};

/// What the Attention page asks of one run, as a value that its cards take to another thread.
struct Scene {
    struct Seen {
        std::vector<StoredSnapshot> snapshots;
        size_t snapshot;
        std::shared_ptr<const Attention> model;
        std::shared_ptr<const AttentionTrace> trace;
    };
    /// A row and a column of a map.
    struct Focus {
        size_t query;
        size_t key;
    };

    /// `own` are the run's own choices: "head", "off", "epoch", "query", "key" and "place". Any may be missing or
    /// wrong.
    Scene(std::shared_ptr<ModelCache> runs, std::shared_ptr<SharedPasses> shared, Run shown, const Json& own);

    std::shared_ptr<ModelCache> cache;
    std::shared_ptr<SharedPasses> passes;
    Run run;
    size_t layers;
    size_t heads;
    std::string text;
    std::string second;
    MapChoice map;
    Heads off;
    double epoch;  ///< Negative for the snapshot with which the run answers.
    // These three count tokens, and are negative until the user has chosen.
    int query;
    int key;
    int position;

    /// Equal for scenes with the same trace.
    Json traceKey() const;
    /// And the same map and focus.
    Json mapKey() const;
    Seen see() const;
    /// The chosen cell, or else the strongest between two ordinary tokens. The map must not be empty.
    Focus focusIn(const AttentionMap& shown, const AttentionTrace& trace) const;
};

}  // namespace lexiscope
