#pragma once

// Downloads models from huggingface.co, or from $HF_ENDPOINT, into the cache that Hugging Face's own tools use.

#include "core/base/footprint.h"
#include "core/base/progress.h"
#include "core/download/known_checkpoints.h"
#include "core/formats/hub_cache.h"

namespace lexiscope {

constexpr std::string_view hubPrefix = "hf:";

/// Downloads the missing files of "hf:OWNER/NAME" or "hf:OWNER/NAME@REVISION". Offline, a cached copy is used.
/// A model that does not fit in memory or on the disk is refused before any of its weights are fetched.
HubVersion downloadFromHub(std::string_view source, const Progress& progress = {}, Warnings* warnings = nullptr);

/// Returns what downloading and loading the model takes. It fetches only the small files that configure the model.
Footprint hubFootprint(std::string_view source, const Progress& progress = {});

}  // namespace lexiscope
