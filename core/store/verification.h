#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

// Weights are verified against the hash in their file name. A small file is verified on every load. A large file would
// delay every query, so it is verified once, on another thread, and the result is kept until the file changes.

constexpr uint64_t largestCheckedAtOnce = 64'000'000;

/// Throws, naming the cause, if the file is missing or is known to be damaged.
void verifyWeights(const Path& file, const std::string& runName, uint64_t largestAtOnce = largestCheckedAtOnce);

/// Returns a message for each damaged file that has been found since the last call.
Warnings takeDamageReports();
/// Waits for the checks that are under way, and throws if one has found damage.
void awaitVerification();

Error unusableWeights(const std::string& runName, std::string_view cause);

}  // namespace lexiscope
