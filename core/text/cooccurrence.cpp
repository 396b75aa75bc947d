#include "core/text/cooccurrence.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/per_thread.h"

namespace lexiscope {

Cooccurrences::Cooccurrences(const TokenizedText& text, size_t words, ContextWindow window) : window_(window) {
    for (size_t word = 0; word < words; ++word) starts_.push_back(starts_.back() + text.types.counts[word]);
    std::vector<size_t> next = starts_;
    positions_.resize(starts_.back());
    stream_.reserve(1 + positions_.size() + text.sentenceEnds.size());
    for (size_t position = 0; const size_t end : text.sentenceEnds) {
        for (; position < end; ++position) {
            if (text.tokens[position] >= words) continue;
            positions_[next[text.tokens[position]]++] = stream_.size();
            stream_.push_back(text.tokens[position]);
        }
        stream_.push_back(sentenceBreak);
    }
}

void Cooccurrences::count(WordId word, SparseRow& row) const {
    // Both buffers are zero between calls. A bit flags each sum in use, so a sparse row is read quickly and in order.
    static PerThread<std::pair<std::vector<double>, std::vector<uint64_t>>> buffers;
    auto& [ownSums, ownFlags] = buffers.localData();
    ownSums.resize(words());
    ownFlags.resize(words() / 64 + 1);
    const std::span sums(ownSums);
    const std::span flags(ownFlags);
    std::vector<double> weights(window_.reach, 1);
    for (size_t i = 0; window_.byDistance && i < weights.size(); ++i) weights[i] /= static_cast<double>(i + 1);

    const auto walk = [&](const WordId* from, ptrdiff_t direction) {
        for (const double weight : weights) {
            from += direction;
            if (*from == sentenceBreak) return;
            sums[*from] += weight;
            flags[*from / 64] |= uint64_t{1} << *from % 64;
        }
    };
    for (size_t i = starts_[word]; i < starts_[word + 1]; ++i) {
        if (i + 8 < positions_.size()) __builtin_prefetch(&stream_[positions_[i + 8]]);
        walk(&stream_[positions_[i]], 1);
        if (!window_.rightOnly) walk(&stream_[positions_[i]], -1);
    }
    for (size_t block = 0; block < flags.size(); ++block) {
        for (uint64_t bits = std::exchange(flags[block], 0); bits != 0; bits &= bits - 1) {
            const size_t column = 64 * block + std::countr_zero(bits);
            row.add(column, std::exchange(sums[column], 0));
        }
    }
}

std::vector<double> Cooccurrences::totals() const {
    std::vector<double> sums(words());
    for (auto first = stream_.begin() + 1; first != stream_.end();) {
        const auto end = std::find(first, stream_.end(), sentenceBreak);
        for (auto each = first; each != end; ++each) {
            sums[*each] += static_cast<double>(std::min<size_t>(window_.reach, each - first) +
                                               std::min<size_t>(window_.reach, end - each - 1));
        }
        first = end + 1;
    }
    return sums;
}

size_t expectedCells(const Vocabulary& vocabulary, size_t reach) {
    // A word's contexts repeat as the words of any text do (Heaps' law).
    double cells = 0;
    for (const uint64_t count : vocabulary.counts)
        cells += std::min(static_cast<double>(vocabulary.size()), std::pow(2 * reach * count, 0.88));
    return static_cast<size_t>(cells);
}

SparseMatrix termCounts(const TokenizedText& text, size_t words) {
    SparseMatrix documents{words};
    std::vector<double> counts(words);
    for (size_t position = 0; const size_t sentences : text.documentEnds) {
        SparseRow row;
        for (; position < text.sentenceEnds[sentences - 1]; ++position) {
            const WordId token = text.tokens[position];
            if (token < words && counts[token]++ == 0) row.add(token, 0);
        }
        for (size_t i = 0; i < row.columns.size(); ++i)
            row.values[i] = static_cast<float>(std::exchange(counts[row.columns[i]], 0));
        documents.append(row);
    }
    return documents.transposed();
}

}  // namespace lexiscope
