#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "core/jobs/models.h"
#include "core/text/concordance.h"

namespace lexiscope {

/// The few values used most recently, each made once however many threads ask for it.
template <typename Value>
class RecentCache {
public:
    explicit RecentCache(size_t capacity) : capacity_(capacity) {}

    template <typename Make>
    std::shared_ptr<const Value> get(const std::string& key, Make make) {
        const std::shared_ptr<Slot> slot = slotFor(key);
        const std::lock_guard lock(slot->making);
        if (!slot->value) slot->value = make();
        return slot->value;
    }

private:
    struct Slot {
        std::string key;
        std::mutex making;
        std::shared_ptr<const Value> value;
    };

    std::shared_ptr<Slot> slotFor(const std::string& key) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find(slots_, key, &Slot::key);
        if (found != slots_.end()) {
            slots_.splice(slots_.begin(), slots_, found);
        } else {
            slots_.emplace_front(std::make_shared<Slot>())->key = key;
            if (slots_.size() > capacity_) slots_.pop_back();
        }
        return slots_.front();
    }

    size_t capacity_;
    std::mutex mutex_;
    std::list<std::shared_ptr<Slot>> slots_;
};

/// Keeps a workspace's models and corpora loaded between one query and the next. Any thread may use it.
class Library {
public:
    explicit Library(Path workspace) : workspace_(std::move(workspace)) {}

    const Path& workspace() const { return workspace_; }

    /// The model in one of the run's weights files.
    template <typename Capability>
    std::shared_ptr<const Capability> model(const Run& run, const std::string& weights) {
        return requireCapability<Capability>(anyModel(run, weights), run);
    }

    /// `given` holds text settings, among others perhaps.
    std::shared_ptr<const IndexedCorpus> corpus(const std::string& source, const Json& given, const Progress& progress);

private:
    std::shared_ptr<const Model> anyModel(const Run& run, const std::string& weights);

    Path workspace_;
    RecentCache<Model> models_{8};
    RecentCache<IndexedCorpus> corpora_{2};
};

}  // namespace lexiscope
