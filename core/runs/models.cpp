#include "core/runs/models.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/models/catalogue.h"
#include "core/models/tasks/tuning/lora.h"
#include "core/nn/parameters.h"
#include "core/runs/footprints.h"

namespace lexiscope {

namespace {

std::shared_ptr<const Model> loadTensors(const Tensors& weights, const PinnedBase& kind, const Bases& bases) {
    const Family* family = findFamily(kind.model);
    if (family == nullptr)
        throw Error("{} is a {} run, which needs a newer Lexiscope.", inQuotes(kind.name), kind.model);
    const Settings settings(family->declaration, kind.settings);
    try {
        if (const std::optional<Footprint> footprint =
                loadFootprint(neural::isAdapter(weights) ? neural::baseWeightsIn(weights) : weights, kind.name))
            footprint->require();
        return family->loadOn ? family->loadOn(weights, settings, bases) : family->load(weights, settings);
    } catch (const Json::exception& error) {
        throw Error("The weights of {} are damaged: {}.", inQuotes(kind.name), error.what());
    } catch (const std::logic_error& error) {
        throw Error("The weights of {} do not fit its settings: {}.", inQuotes(kind.name), error.what());
    }
}

}  // namespace

bool hasCapability(const Run& run, std::string_view capability) {
    const Family* family = findFamily(run.model);
    return family != nullptr && std::ranges::count(family->capabilities, capability) > 0;
}

Json completeSettings(const Run& run) {
    const Family* family = findFamily(run.model);
    if (family == nullptr) return run.settings;
    Json settings = Json::object();
    for (const Setting& setting : family->declaration) settings[setting.name] = setting.initial;
    // A run from before there was a choice of precision was trained in float32.
    if (settings.contains("precision")) settings["precision"] = "float32";
    settings.update(run.settings);
    return settings;
}

Error lackOfWeights(const Run& run) {
    if (run.isStarter())
        return Error("Only the scores of {} come with Lexiscope, and not its weights.", inQuotes(run.name));
    if (run.status == Status::Finished)
        return Error("{} came in a bundle without its weights. Duplicate it to train them again.", inQuotes(run.name));
    return Error("{} is {} and has no snapshot yet.", inQuotes(run.name), statusName(run.status));
}

bool readsFrozenBase(const Run& run) {
    const Family* family = findFamily(run.model);
    return family != nullptr && family->loadOn;
}

bool tunesBase(const Run& run) {
    const Family* family = findFamily(run.model);
    return family != nullptr && family->tunes();
}

std::string epochName(double epoch) {
    return fmt::format("{:g}", std::round(100 * epoch) / 100);
}

size_t snapshotNamed(const std::vector<StoredSnapshot>& snapshots, const Run& run, double epoch) {
    std::vector<std::string> epochs;
    for (const StoredSnapshot& snapshot : snapshots) {
        if (std::abs(snapshot.position.epoch - epoch) < 0.005) return epochs.size();
        epochs.push_back(epochName(snapshot.position.epoch));
    }
    throw Error("{} has no snapshot at epoch {}. It has {}.", inQuotes(run.name), epoch, join(epochs, ", "));
}

std::string weightsAt(Workspace& workspace, const Run& run, std::optional<double> epoch) {
    const std::vector<StoredSnapshot> snapshots = listSnapshots(workspace, run.id);
    if (snapshots.empty()) throw lackOfWeights(run);
    return (epoch ? snapshots[snapshotNamed(snapshots, run, *epoch)] : chosenSnapshot(snapshots)).weights;
}

std::shared_ptr<const Model> loadModel(const Path& weights, const Run& run, const std::string& precision) {
    Bases bases = readsFrozenBase(run) ? loadBases(weights.parent_path().parent_path(), run.bases) : Bases();
    // A starter's weights lie in no workspace, so there is no folder for a cache of features.
    if (run.isStarter()) {
        for (auto& [role, base] : bases) base.cache.clear();
    }
    Tensors stored = readStoredTensors(weights, run.name);
    if (neural::isAdapter(stored) && run.bases.contains("base"))
        stored = neural::withBaseWeights(
            std::move(stored),
            readStoredTensors(weights.parent_path() / run.bases.at("base").weights, run.bases.at("base").name));
    if (!precision.empty()) stored = nn::Parameters::inPrecision(std::move(stored), precision);
    return loadTensors(stored, {run.name, run.model, run.settings}, bases);
}

std::shared_ptr<const Model> loadWithState(Workspace& workspace, const Run& run) {
    std::optional<Snapshot> newest = loadNewestSnapshot(workspace, run.id);
    if (!newest) throw lackOfWeights(run);
    newest->weights.merge(newest->state);
    return loadTensors(newest->weights, {run.name, run.model, run.settings}, {});
}

Bases loadBases(const Path& workspace, const std::map<std::string, PinnedBase>& pinned) {
    static std::mutex mutex;
    static std::map<std::string, std::weak_ptr<const Model>> loaded;
    Bases bases;
    for (const auto& [role, own] : pinned) {
        const Path file = workspace / "files" / own.weights;
        const auto weights = [file, name = own.name] { return readStoredTensors(file, name); };
        Base& base = bases[role] = {
            .key = file.filename().string() + own.model + toText(own.settings),
            .cache = workspace / "cache",
            .untrained = [weights, like = own] { return loadTensors(nn::Parameters::untrained(weights()), like, {}); },
            .family = own.model,
            .settings = own.settings,
            .weights = weights};
        const std::lock_guard lock(mutex);
        base.model = loaded[base.key].lock();
        if (!base.model) loaded[base.key] = base.model = loadTensors(weights(), own, {});
    }
    return bases;
}

}  // namespace lexiscope
