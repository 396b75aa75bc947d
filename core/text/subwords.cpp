#include "core/text/subwords.h"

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
            const bool loneMark = length == 1 && (begin == 0 || end == marked.size());
            if (length >= shortest && !loneMark) grams.push_back(marked.substr(begin, end - begin));
        }
    }
    return grams;
}

uint32_t SubwordScheme::bucketOf(std::string_view gram) const {
    // FNV-1a, but fastText extends each byte's sign.
    uint32_t hash = 2166136261U;
    for (const char byte : gram) hash = (hash ^ static_cast<uint32_t>(static_cast<int8_t>(byte))) * 16777619U;
    return hash % buckets;
}

SubwordRows::SubwordRows(const WordList& words, const SubwordScheme& scheme, Lead lead)
    : leadRows_(lead == Lead::Own ? words.size() : 1) {
    std::vector<uint32_t> rowOfBucket(scheme.buckets);
    for (size_t word = 0; word < words.size(); ++word) {
        rows_.push_back(lead == Lead::Own ? word : 0);
        for (const std::string& gram : scheme.gramsOf(words[word]))
            rowOfBucket[rows_.emplace_back(scheme.bucketOf(gram))] = 1;
        starts_.push_back(rows_.size());
    }
    for (size_t bucket = 0; bucket < scheme.buckets; ++bucket) {
        if (rowOfBucket[bucket] == 0) continue;
        rowOfBucket[bucket] = tableRows();
        buckets_.push_back(bucket);
    }
    for (size_t word = 0; word < words.size(); ++word) {
        for (size_t i = starts_[word] + 1; i < starts_[word + 1]; ++i) rows_[i] = rowOfBucket[rows_[i]];
    }
}

}  // namespace lexiscope
