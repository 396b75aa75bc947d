#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "core/api/attention.h"
#include "core/nn/tape.h"
#include "core/runs/models.h"
#include "core/text/concordance.h"

namespace lexiscope {

/// A thread-safe least-recently-used cache with a limit on total cost. Concurrent requests make a value only once.
template <typename Value>
class RecentCache {
public:
    explicit RecentCache(size_t capacity) : capacity_(capacity) {}

    template <typename Make>
    std::shared_ptr<const Value> get(const std::string& key, Make make, size_t cost = 1) {
        const std::shared_ptr<Slot> slot = slotFor(key, cost);
        const std::lock_guard lock(slot->making);
        if (!slot->value) slot->value = make();
        return slot->value;
    }

    void clear() {
        const std::lock_guard lock(mutex_);
        slots_.clear();
        used_ = 0;
    }

private:
    struct Slot {
        std::string key;
        size_t cost = 0;
        std::mutex making;
        std::shared_ptr<const Value> value;
    };

    std::shared_ptr<Slot> slotFor(const std::string& key, size_t cost) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find(slots_, key, &Slot::key);
        if (found != slots_.end()) {
            slots_.splice(slots_.begin(), slots_, found);
        } else {
            slots_.emplace_front(std::make_shared<Slot>())->key = key;
            used_ += slots_.front()->cost = cost;
            for (; used_ > capacity_ && slots_.size() > 1; slots_.pop_back()) used_ -= slots_.back()->cost;
        }
        return slots_.front();
    }

    size_t capacity_;
    size_t used_ = 0;
    std::mutex mutex_;
    std::list<std::shared_ptr<Slot>> slots_;
};

/// Returns whether the workspace holds running text that the run was trained on, and not examples or nothing.
bool hasRunningText(const Run& run);
bool hasValidationText(const Run& run);

/// Keeps a workspace's models and corpora loaded between one query and the next. Any thread may use it.
class ModelCache {
public:
    explicit ModelCache(Path workspace) : workspace_(std::move(workspace)) {}

    const Path& workspace() const { return workspace_; }

    /// Returns the model stored in one of the run's weights files. See loadModel() for `precision`.
    template <typename Capability>
    std::shared_ptr<const Capability> model(const Run& run, const std::string& weights,
                                            const std::string& precision = {}) {
        return requireCapability<Capability>(anyModel(run, weights, precision), run);
    }

    /// Returns the model of the run's default snapshot. Throws if the run has no weights.
    template <typename Capability>
    std::shared_ptr<const Capability> model(const Run& run) {
        if (run.weights.empty()) throw lackOfWeights(run);
        return model<Capability>(run, run.weights);
    }

    /// Empties the cache of models, so that each is reloaded on its next use.
    void forgetModels() { models_.clear(); }

    /// Returns the model of the newest snapshot, with its training state.
    std::shared_ptr<const Model> modelWithState(const Run& run);

    /// Returns an indexed corpus. Entries of `given` other than text settings and preprocessing steps are ignored.
    std::shared_ptr<const IndexedCorpus> corpus(const std::string& source, const Json& given, const Progress& progress);
    /// Returns the run's training text, tokenised as in training. Throws if the run has none.
    std::shared_ptr<const IndexedCorpus> corpusOf(const Run& run, const Progress& progress);

    /// Returns a labelled data set, read with its default columns.
    std::shared_ptr<const Dataset> task(const std::string& source, const Progress& progress);
    /// Returns the run's validation set. Throws if the run has none.
    std::shared_ptr<const Dataset> validationTask(const Run& run, const Progress& progress);

    RecentCache<AttentionTrace> traces{2};  ///< The cards that show one trace share a forward pass.

private:
    std::shared_ptr<const Model> anyModel(const Run& run, const std::string& weights, const std::string& precision);

    Path workspace_;
    RecentCache<Model> models_{12};  ///< Room for a dozen small models, or three of the size of GPT-2.
    RecentCache<IndexedCorpus> corpora_{2};
    RecentCache<Dataset> tasks_{4};
};

}  // namespace lexiscope
