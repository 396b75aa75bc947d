#include "core/store/starters.h"

#include <mutex>

#include "core/api/stored_settings.h"
#include "core/base/json_file.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

Path descriptionOf(const Path& folder, std::string_view name) {
    return folder / fmt::format("{}.json", name);
}

}  // namespace

Starter Starter::read(const Path& folder, std::string_view name) {
    const Path file = descriptionOf(std::filesystem::absolute(folder), name);
    const auto locate = [&](std::string& weights) {
        if (!weights.empty()) weights = (file.parent_path() / Path(weights).filename()).string();
    };
    Starter starter{file};
    try {
        const Json json = readWrittenJson(file);
        for (const Json& each : json.at("corpora"))
            starter.corpora.push_back({.id = each.at("id"),
                                       .name = each.at("name"),
                                       .source = each.at("name"),
                                       .hash = each.at("hash"),
                                       .bytes = each.at("bytes"),
                                       .textDefaults = Json::object()});
        for (const Json& each : json.at("runs")) {
            RunRecord& record = starter.records.emplace_back(RunRecord::from(each));
            record.run.settings = migratedSettings(record.run.settings);
            for (StoredSnapshot& snapshot : record.snapshots) locate(snapshot.weights);
            for (auto& [role, base] : record.run.bases) locate(base.weights);
            if (!record.snapshots.empty()) record.run.weights = chosenSnapshot(record.snapshots).weights;
            const auto place = static_cast<size_t>(std::ranges::find(starterNames, name) - starterNames.begin());
            record.run.colour = static_cast<int>(starter.records.size() == 1 ? place : starterNames.size());
        }
    } catch (const Json::exception& error) {
        throw Error("{} is damaged: {}. Install Lexiscope again.", file.string(), error.what());
    }
    if (starter.records.empty()) throw Error("{} describes no model.", file.string());
    return starter;
}

Json Starter::json() const {
    Json json{{"corpora", Json::array()}, {"runs", Json::array()}};
    for (const StoredCorpus& each : corpora)
        json["corpora"].push_back({{"id", each.id}, {"name", each.name}, {"hash", each.hash}, {"bytes", each.bytes}});
    for (const RunRecord& record : records) json["runs"].push_back(record.json());
    return json;
}

std::set<Path> Starter::files() const {
    std::set<Path> all;
    for (const RunRecord& record : records) {
        for (const StoredSnapshot& snapshot : record.snapshots) all.insert(snapshot.weights);
    }
    return all;
}

uint64_t Starter::bytes() const {
    uint64_t total = file_size(description);
    for (const Path& file : files()) total += file_size(file);
    return total;
}

Path starterFolder() {
    const QString chosen = qEnvironmentVariable("LEXISCOPE_STARTERS");
    return chosen.isEmpty() ? dataFolder() / "starters" : Path(chosen.toStdString());
}

const std::vector<Starter>& listStarters() {
    static std::mutex mutex;
    static std::map<Path, std::vector<Starter>> byFolder;
    const Path folder = starterFolder();
    const std::lock_guard lock(mutex);
    if (byFolder.contains(folder)) return byFolder.at(folder);
    std::vector<Starter> starters;
    for (const std::string_view name : starterNames) {
        if (exists(descriptionOf(folder, name))) starters.push_back(Starter::read(folder, name));
    }
    return byFolder[folder] = std::move(starters);
}

std::vector<Run> listRunsAndStarters(Workspace& workspace) {
    std::vector<Run> runs = listRuns(workspace);
    std::ranges::transform(listStarters(), std::back_inserter(runs), &Starter::run);
    // The list is newest first, and companions were added in the order in which they are to be shown.
    for (const Starter& starter : listStarters())
        std::transform(starter.records.rbegin(), starter.records.rend() - 1, std::back_inserter(runs),
                       std::mem_fn(&RunRecord::run));
    return runs;
}

const RunRecord& starterRecord(std::string_view id) {
    std::vector<std::string> known;
    for (const Starter& starter : listStarters()) {
        for (const RunRecord& record : starter.records) {
            if (record.run.id == id) return record;
        }
        known.push_back(starter.run().id);
    }
    if (known.empty())
        throw Error("There is no {}: {} holds no starter models.", inQuotes(id), starterFolder().string());
    throw Error("There is no {}. Choose from {}.", inQuotes(id), join(known, ", "));
}

const StoredCorpus& starterCorpus(std::string_view id) {
    for (const Starter& starter : listStarters()) {
        const auto found = std::ranges::find(starter.corpora, id, &StoredCorpus::id);
        if (found != starter.corpora.end()) return *found;
    }
    throw Error("There is no corpus {}.", inQuotes(id));
}

void refuseToChangeStarter(std::string_view id) {
    if (id.starts_with(starterPrefix))
        throw Error("{} comes with Lexiscope, and cannot be changed or deleted.", inQuotes(id));
}

}  // namespace lexiscope
