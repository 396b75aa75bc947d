#pragma once

// Downloads models from huggingface.co, or from $HF_ENDPOINT, into the cache that Hugging Face's own tools use.

#include "core/base/progress.h"
#include "core/base/table.h"
#include "core/formats/hub_cache.h"

namespace lexiscope {

constexpr std::string_view hubPrefix = "hf:";

/// Downloads the missing files of "hf:OWNER/NAME" or "hf:OWNER/NAME@REVISION". Offline, a cached copy is used.
HubVersion downloadFromHub(std::string_view source, const Progress& progress = {}, Warnings* warnings = nullptr);

/// Lists checkpoints that are known to work. The first column holds the source to import.
Table knownCheckpoints();

}  // namespace lexiscope
