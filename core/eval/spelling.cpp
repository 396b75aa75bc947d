#include "core/eval/spelling.h"

#include <algorithm>
#include <numeric>

#include "core/base/strings.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

QString comparable(std::string_view word) {
    return qString(word).normalized(QString::NormalizationForm_C).toLower();
}

/// Counts insertions, deletions, substitutions and transpositions. May return `limit + 1` for any greater distance.
int editDistance(const QString& a, const QString& b, int limit, std::vector<int>& table) {
    const qsizetype width = b.size() + 1;
    table.resize((a.size() + 1) * width);
    std::iota(table.begin(), table.begin() + width, 0);
    for (qsizetype i = 1; i <= a.size(); ++i) {
        int* row = &table[i * width];
        row[0] = static_cast<int>(i);
        for (qsizetype j = 1; j < width; ++j) {
            row[j] =
                std::min({row[j - 1] + 1, row[j - width] + 1, row[j - width - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], row[j - 2 * width - 2] + 1);
        }
        if (*std::min_element(row, row + width) > limit) return limit + 1;
    }
    return table.back();
}

}  // namespace

std::vector<std::string> completions(const WordList& words, std::string_view prefix, size_t count) {
    std::vector<std::string> found;
    for (size_t id = 0; id < words.size() && found.size() < count; ++id) {
        if (words[id].starts_with(prefix)) found.emplace_back(words[id]);
    }
    return found;
}

std::vector<std::string> spellingSuggestions(const WordList& words, std::string_view word, size_t count) {
    const QString typed = comparable(word);
    const int limit = typed.size() < 2 ? 0 : typed.size() < 5 ? 1 : 2;
    std::vector<std::pair<int, size_t>> close;
    std::vector<int> table;
    for (size_t id = 0; id < words.size(); ++id) {
        if (std::abs(static_cast<qsizetype>(characterCount(words[id])) - typed.size()) > limit + 1) continue;
        const int distance = editDistance(typed, comparable(words[id]), limit, table);
        if (distance <= limit) close.emplace_back(distance, id);
    }
    std::ranges::sort(close);
    std::vector<std::string> found;
    for (size_t i = 0; i < std::min(count, close.size()); ++i) found.emplace_back(words[close[i].second]);
    return found;
}

}  // namespace lexiscope
