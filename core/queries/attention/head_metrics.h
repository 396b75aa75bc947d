#pragma once

#include <array>

#include "core/api/attention.h"
#include "core/base/table.h"

namespace lexiscope {

struct HeadMetric {
    const char* name;
    const char* title;
    const char* meaning;
};

/// The statistics of an attention head. Each is a mean over the queries that are not special tokens.
constexpr std::array<HeadMetric, 6> headMetrics{{
    {"previous", "Previous token", "weight on the token before"},
    {"next", "Next token", "weight on the token after"},
    {"special", "Special tokens", "weight on special tokens"},
    {"same-word", "Same word", "weight on the rest of its word, and on the same token elsewhere"},
    {"entropy", "Entropy", "how widely the weight is spread, in bits"},
    {"distance", "Distance", "how many tokens away the weight lies"},
}};

/// Returns an index into `headMetrics`, or `headMetrics.size()` for an unknown name.
size_t headMetricNamed(std::string_view name);

struct HeadProfile {
    Head head;
    std::array<double, headMetrics.size()> values{};
};

/// Measures every head. The result is in layer order, or in descending order of the metric `sortedBy`.
std::vector<HeadProfile> profileHeads(const AttentionTrace& trace, size_t sortedBy = headMetrics.size());
Table headMetricTable(const std::vector<HeadProfile>& profiles);

/// These convert from and to LAYER:HEAD lists such as "8:10,3:1", which count from 1. Bad text throws UsageError.
Heads parseHeads(std::string_view text);
std::string headsText(const Heads& heads);

}  // namespace lexiscope
