#include "core/runs/seed_twins.h"

#include <algorithm>

#include "core/runs/models.h"

namespace lexiscope {

const Run* seedTwinOf(const Run& run, const Run& besides, const std::vector<Run>& runs) {
    if (!variesWithSeed(run)) return nullptr;
    const auto unseeded = [](const Run& each) {
        Json settings = completeSettings(each);
        for (const char* name : {"seed", "threads", "snapshots"}) settings.erase(name);
        return settings;
    };
    const auto twin = std::ranges::find_if(runs, [&](const Run& other) {
        return other.status == Status::Finished && other.id != besides.id && other.model == run.model &&
               other.corpora == run.corpora && other.settings.at("seed") != run.settings.at("seed") &&
               unseeded(other) == unseeded(run);
    });
    return twin != runs.end() ? &*twin : nullptr;
}

bool variesWithSeed(const Run& run) {
    return run.hasData() && (run.settings.contains("epochs") || run.settings.value("max-tokens", int64_t{0}) > 0);
}

RunRequest seedTwinRequest(const Run& run, const Run& besides) {
    RunRequest request = duplicateRequest(run);
    uint32_t seed = run.settings.value("seed", 1U) + 1;
    if (seed == besides.settings.value("seed", 1U)) ++seed;
    request.change({{"seed", seed}});
    request.name = fmt::format("{} seed={}", run.name, seed);
    return request;
}

}  // namespace lexiscope
