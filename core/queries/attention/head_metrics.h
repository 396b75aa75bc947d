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

/// What can be measured of a head. Each is a mean over the ordinary tokens as queries.
constexpr std::array<HeadMetric, 6> headMetrics{{
    {"previous", "Previous token", "weight on the token before"},
    {"next", "Next token", "weight on the token after"},
    {"special", "Special tokens", "weight on special tokens"},
    {"same-word", "Same word", "weight on the rest of its word, and on the same token elsewhere"},
    {"entropy", "Entropy", "how widely the weight is spread, in bits"},
    {"distance", "Distance", "how many tokens away the weight lies"},
}};

/// `headMetrics.size()` if there is none of that name.
size_t headMetricNamed(std::string_view name);

struct HeadProfile {
    Head head;
    std::array<double, headMetrics.size()> values{};
};

/// Every head, layer by layer, or from the most of a habit to the least.
std::vector<HeadProfile> profileHeads(const AttentionTrace& trace, size_t sortedBy = headMetrics.size());
Table headMetricTable(const std::vector<HeadProfile>& profiles);

/// "8:10,3:1", counting from 1, and back. Throws UsageError.
Heads parseHeads(std::string_view text);
std::string headsText(const Heads& heads);

}  // namespace lexiscope
