#pragma once

#include <memory>
#include <optional>

#include "core/api/training.h"
#include "core/base/strings.h"
#include "core/store/runs.h"
#include "core/store/snapshots.h"

namespace lexiscope {

/// Whether the run's kind of model has the named capability.
bool hasCapability(const Run& run, std::string_view capability);

/// With the defaults of those that came after it, so that it compares with a newer run.
Json completeSettings(const Run& run);

/// Why a run that has no weights cannot answer.
Error lackOfWeights(const Run& run);

/// Whether it is a probe or a tagger, whose base stays as it is and is needed to answer.
bool readsFrozenBase(const Run& run);
/// Whether it goes on training a copy of its base.
bool tunesBase(const Run& run);

/// "3", or "2.47" for a snapshot that was saved on stopping.
std::string epochName(double epoch);

/// Returns the index of the run's snapshot at an epoch. Throws, naming the epochs that it has, if there is none.
size_t snapshotNamed(const std::vector<StoredSnapshot>& snapshots, const Run& run, double epoch);

/// The name of the weights file that the run saved at an epoch, or of the one it answers with. Throws, naming those it
/// has.
std::string weightsAt(Workspace& workspace, const Run& run, std::optional<double> epoch = std::nullopt);

std::shared_ptr<const Model> loadModel(const Path& weights, const Run& run);
/// The newest snapshot, with its training state among its weights.
std::shared_ptr<const Model> loadWithState(Workspace& workspace, const Run& run);
/// Runs that are loaded at the same time share a base.
Bases loadBases(const Path& workspace, const std::map<std::string, PinnedBase>& pinned);

/// Throws if the run's model cannot do that.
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
