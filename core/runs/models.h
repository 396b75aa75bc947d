#pragma once

#include <memory>
#include <optional>

#include "core/api/training.h"
#include "core/base/strings.h"
#include "core/store/runs.h"
#include "core/store/snapshots.h"

namespace lexiscope {

/// Returns whether the run's model family has the named capability.
bool hasCapability(const Run& run, std::string_view capability);

/// Returns the run's settings with defaults for any that it lacks, so that it can be compared with a newer run.
Json completeSettings(const Run& run);

/// Returns the error that explains why a run has no weights.
Error lackOfWeights(const Run& run);

/// Returns whether the run is a probe or a tagger, which needs its frozen base model at inference.
bool readsFrozenBase(const Run& run);
/// Returns whether the run fine-tunes a copy of its base model.
bool tunesBase(const Run& run);

/// Formats an epoch as "3", or as "2.47" for a snapshot that was saved on stopping.
std::string epochName(double epoch);

/// Returns the index of the run's snapshot at an epoch. Throws, listing the saved epochs, if there is none.
size_t snapshotNamed(const std::vector<StoredSnapshot>& snapshots, const Run& run, double epoch);

/// Returns the name of the weights file saved at `epoch`, or else of the default snapshot. Throws if there is none.
std::string weightsAt(Workspace& workspace, const Run& run, std::optional<double> epoch = std::nullopt);

/// A `precision` of "bfloat16" or "int8" rounds the weights of a transformer's matrix products.
std::shared_ptr<const Model> loadModel(const Path& weights, const Run& run, const std::string& precision = {});
/// Loads the newest snapshot, with its training state merged into its weights.
std::shared_ptr<const Model> loadWithState(Workspace& workspace, const Run& run);
/// Loads base models by role. Runs that are in memory at the same time share one copy of a base.
Bases loadBases(const Path& workspace, const std::map<std::string, PinnedBase>& pinned);

/// Casts the model to a capability's interface. Throws if the model lacks the capability.
template <typename Capability>
std::shared_ptr<const Capability> requireCapability(const std::shared_ptr<const Model>& model, const Run& run) {
    if constexpr (std::same_as<Capability, Model>) {
        return model;
    } else {
        auto able = std::dynamic_pointer_cast<const Capability>(model);
        if (!able)
            throw Error("{} cannot do this: its model, {}, lacks the capability {}.", inQuotes(run.name), run.model,
                        Capability::capability);
        return able;
    }
}

template <typename Capability>
std::shared_ptr<const Capability> loadAs(Workspace& workspace, const Run& run,
                                         std::optional<double> epoch = std::nullopt) {
    return requireCapability<Capability>(loadModel(workspace.file(weightsAt(workspace, run, epoch)), run), run);
}

}  // namespace lexiscope
