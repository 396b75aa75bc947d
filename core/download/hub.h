#pragma once

// Models from huggingface.co, or from $HF_ENDPOINT, by way of the cache that Hugging Face's own tools use.

#include "core/base/progress.h"
#include "core/base/table.h"
#include "core/formats/hub_cache.h"

namespace lexiscope {

constexpr std::string_view hubPrefix = "hf:";

/// Brings what the cache lacks of "hf:OWNER/NAME" or "hf:OWNER/NAME@REVISION". Offline, a copy in the cache will do.
HubVersion downloadFromHub(std::string_view source, const Progress& progress = {}, Warnings* warnings = nullptr);

/// Some that are known to work, with what to import in the first column.
Table knownCheckpoints();

}  // namespace lexiscope
