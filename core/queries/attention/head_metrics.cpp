#include "core/queries/attention/head_metrics.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/strings.h"
#include "core/base/threads.h"

namespace lexiscope {
namespace {

/// `words` gives, for each token, the position of the first token of its word.
void measureHead(const AttentionTrace& trace, const std::vector<size_t>& words, HeadProfile& profile) {
    auto& [previous, next, special, sameWord, entropy, distance] = profile.values;
    const std::vector<Encoding::Token>& keys = trace.keys.tokens;
    size_t queries = 0;
    for (size_t query = 0; query < trace.queries.size(); ++query) {
        const Encoding::Token& asking = trace.queries.tokens[query];
        if (asking.special) continue;
        ++queries;
        const std::span<const float> row = trace.row(profile.head, query);
        previous += query > 0 && query <= row.size() ? row[query - 1] : 0;
        next += query + 1 < row.size() ? row[query + 1] : 0;
        for (size_t key = 0; key < row.size(); ++key) {
            if (row[key] == 0) continue;
            special += keys[key].special ? row[key] : 0;
            sameWord += key != query && (keys[key].id == asking.id || words[key] == words[query]) ? row[key] : 0;
            entropy -= row[key] * std::log2(row[key]);
            distance += row[key] * static_cast<float>(std::max(key, query) - std::min(key, query));
        }
    }
    for (double& value : profile.values) value /= static_cast<double>(std::max<size_t>(queries, 1));
    if (trace.isCross) previous = next = sameWord = distance = NAN;  // Positions in two texts are not comparable.
}

}  // namespace

size_t headMetricNamed(std::string_view name) {
    return std::ranges::find(headMetrics, name, &HeadMetric::name) - headMetrics.begin();
}

std::vector<HeadProfile> profileHeads(const AttentionTrace& trace, size_t sortedBy) {
    std::vector<size_t> words(std::max(trace.queries.size(), trace.keys.size()));
    for (size_t position = 1; position < words.size(); ++position)
        words[position] =
            position < trace.keys.size() && trace.keys.tokens[position].continues ? words[position - 1] : position;
    std::vector<HeadProfile> profiles(trace.layers.size() * trace.heads);
    parallelFor(profiles.size(), 1 + 1000000 / (words.size() * words.size()), [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            profiles[i].head = {i / trace.heads, i % trace.heads};
            measureHead(trace, words, profiles[i]);
        }
    });
    if (sortedBy < headMetrics.size())
        std::ranges::stable_sort(profiles, std::greater(),
                                 [=](const HeadProfile& each) { return each.values.at(sortedBy); });
    return profiles;
}

Table headMetricTable(const std::vector<HeadProfile>& profiles) {
    Table table{{"Layer", "Head"}};
    std::ranges::transform(headMetrics, std::back_inserter(table.columns), &HeadMetric::title);
    for (const auto& [head, values] : profiles) {
        table.rows.push_back({Cell::integer(head.layer + 1), Cell::integer(head.index + 1)});
        for (const double value : values) table.rows.back().push_back(Cell::real(value, 3));
    }
    return table;
}

Heads parseHeads(std::string_view text) {
    Heads heads;
    for (const std::string_view pair : split(text, ',')) {
        if (trimmed(pair).empty()) continue;
        const std::vector<std::string_view> parts = split(pair, ':');
        const auto number = [&](size_t i) {
            return parts.size() == 2 ? parseNumber<int64_t>(trimmed(parts[i])).value_or(0) : 0;
        };
        if (number(0) < 1 || number(1) < 1)
            throw UsageError("{} is not two numbers from 1 up with a colon between them, such as 8:10.",
                             inQuotes(pair));
        heads.insert({static_cast<size_t>(number(0) - 1), static_cast<size_t>(number(1) - 1)});
    }
    return heads;
}

std::string headsText(const Heads& heads) {
    std::vector<std::string> pairs;
    for (const Head head : heads) pairs.push_back(fmt::format("{}:{}", head.layer + 1, head.index + 1));
    return join(pairs, ",");
}

}  // namespace lexiscope
