#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

// Weights are checked against the hash in their name. A small file is checked each time that it is loaded. For a large
// one that wait would be felt at every question, so it is checked once, on another thread, and the verdict is kept
// until the file changes.

constexpr uint64_t largestCheckedAtOnce = 64'000'000;

/// Throws, naming the cause, if the file is missing or is known to be damaged.
void verifyWeights(const Path& file, const std::string& runName, uint64_t largestAtOnce = largestCheckedAtOnce);

/// What to tell the user about the damage that checks have found since the last call.
Warnings takeDamageReports();
/// Waits for the checks that are under way, and throws if one has found damage.
void awaitVerification();

Error unusableWeights(const std::string& runName, std::string_view cause);

}  // namespace lexiscope
