#include "core/runs/footprints.h"

#include "core/base/strings.h"
#include "core/download/hub.h"
#include "core/formats/checkpoint_memory.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/hf/adapter.h"
#include "core/models/imported/elmo.h"

namespace lexiscope {

bool isHubSource(const Path& path) {
    return path.string().starts_with(hubPrefix) && !exists(path);
}

std::optional<Footprint> importFootprint(const Path& workspace, const Path& source, const Progress& progress) {
    if (isHubSource(source)) return hubFootprint(source.string(), progress);
    if (neural::looksLikeElmo(source) || !looksLikeCheckpoint(source)) return std::nullopt;
    const Path folder = checkpointFolder(source);
    const Json config = readCheckpointConfig(folder);
    const neural::HfAdapter checked(config);
    const uint64_t bytes = bytesOfTensors(readCheckpointTensors(folder));
    return Footprint{canonical(folder).filename().string(), CheckpointSizes::of(config, bytes).memory(), 0, bytes,
                     workspace};
}

std::optional<Footprint> loadFootprint(const Tensors& stored, const std::string& name) {
    if (!stored.contains("config")) return std::nullopt;
    const uint64_t cached = stored.contains("hub") ? bytesOfTensors(neural::checkpointTensors(stored)) : 0;
    return Footprint{inQuotes(name),
                     CheckpointSizes::of(loadJson(stored, "config"), bytesOfTensors(stored) + cached).memory()};
}

}  // namespace lexiscope
