#include "core/runs/chat_models.h"

#include <mutex>

#include "core/api/causal_lm.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/runs/models.h"

namespace lexiscope {
namespace {

bool isImportedCausalModel(const Run& run) {
    return hasCapability(run, CausalLm::capability) && run.settings.contains("architecture") && !run.weights.empty();
}

bool storesChatTemplate(const Path& weights) {
    try {
        const Json rules = loadJson(readSafetensors(weights), "tokenizer.rules");
        return !rules.value("/chat/source"_json_pointer, std::string()).empty();
    } catch (const std::exception&) {
        return false;  // A damaged file is reported by the queries that load it.
    }
}

}  // namespace

bool hasChatTemplate(const Path& workspace, const Run& run) {
    // A LoRA run stores only its adapter, and reads with its base's tokeniser.
    const bool adapts = hasCapability(run, CausalLm::capability) && run.bases.contains("base");
    if (!adapts && !isImportedCausalModel(run)) return false;
    // A stored file is named by its content, so the answer for a name never changes.
    static std::mutex guard;
    static std::map<Path, bool> known;
    const Path file = workspace / "files" / (adapts ? run.bases.at("base").weights : run.weights);
    const std::scoped_lock lock(guard);
    const auto [entry, isNew] = known.try_emplace(file);
    if (isNew) entry->second = storesChatTemplate(file);
    return entry->second;
}

std::optional<Run> likelyBaseModel(const Path& workspace, const Run& run, const std::vector<Run>& others) {
    const auto sharedLetters = [&](const Run& other) {
        return std::ranges::mismatch(run.name, other.name).in1 - run.name.begin();
    };
    std::optional<Run> best;
    for (const Run& other : others) {
        const bool alike =
            std::ranges::all_of(Words{"architecture", "dim", "layers", "heads"}, [&](const std::string& key) {
                return other.settings.value(key, Json()) == run.settings.value(key, Json());
            });
        if (!alike || !isImportedCausalModel(other) || hasChatTemplate(workspace, other)) continue;
        if (!best || sharedLetters(other) > sharedLetters(*best)) best = other;
    }
    return best;
}

}  // namespace lexiscope
