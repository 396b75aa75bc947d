#include "core/text/subwords.h"

#include <algorithm>

#include "core/text/tokenizer.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {

std::vector<std::string> SubwordScheme::gramsOf(std::string_view word) const {
    std::vector<std::string> grams;
    if (buckets == 0 || word == endSymbol) return grams;
    const std::string marked = fmt::format("<{}>", word);
    for (size_t begin = 0; begin < marked.size(); ++begin) {
        if (continuesCharacter(marked[begin])) continue;
        for (size_t end = begin, length = 1; end < marked.size() && length <= longest; ++length) {
            ++end;
            while (end < marked.size() && continuesCharacter(marked[end])) ++end;
            const bool loneBracket = length == 1 && (begin == 0 || end == marked.size());
            if (length >= shortest && !loneBracket) grams.push_back(marked.substr(begin, end - begin));
        }
    }
    return grams;
}

uint32_t SubwordScheme::bucketOf(std::string_view gram) const {
    // The hash is FNV-1a, except that fastText sign-extends each byte.
    uint32_t hash = 2166136261U;
    for (const char byte : gram) hash = (hash ^ static_cast<uint32_t>(static_cast<int8_t>(byte))) * 16777619U;
    return hash % buckets;
}

SubwordRows::SubwordRows(const WordList& words, const SubwordScheme& scheme, Lead lead)
    : leadRows_(lead == Lead::Own ? words.size() : 1) {
    for (size_t word = 0; word < words.size(); ++word) {
        rows_.push_back(lead == Lead::Own ? word : 0);
        for (const std::string& gram : scheme.gramsOf(words[word]))
            buckets_.push_back(rows_.emplace_back(scheme.bucketOf(gram)));
        starts_.push_back(rows_.size());
    }
    // No array is sized by the number of buckets, which may far exceed the number of n-grams.
    std::ranges::sort(buckets_);
    buckets_.erase(std::ranges::unique(buckets_).begin(), buckets_.end());
    buckets_.shrink_to_fit();
    for (size_t word = 0; word < words.size(); ++word) {
        for (size_t i = starts_[word] + 1; i < starts_[word + 1]; ++i)
            rows_[i] = leadRows_ + (std::ranges::lower_bound(buckets_, rows_[i]) - buckets_.begin());
    }
}

}  // namespace lexiscope
