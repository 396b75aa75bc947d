#pragma once

#include <span>

#include "core/text/word_list.h"

namespace lexiscope {

/// Splits <word> into character n-grams and hashes them into buckets, exactly as fastText does.
struct SubwordScheme {
    size_t shortest = 0;
    size_t longest = 0;
    size_t buckets = 0;

    std::vector<std::string> gramsOf(std::string_view word) const;
    uint32_t bucketOf(std::string_view gram) const;
};

/// The rows of an embedding matrix that make up each word. Only buckets that some word uses have a row.
class SubwordRows {
public:
    enum class Lead {
        Own,     ///< A word starts with its own row; these rows come first in the matrix.
        Shared,  ///< Every word starts with row 0.
    };

    SubwordRows(const WordList& words, const SubwordScheme& scheme, Lead lead);

    std::span<const uint32_t> of(WordId word) const {
        return std::span(rows_).subspan(starts_[word], starts_[word + 1] - starts_[word]);
    }
    /// The buckets in use, in ascending order. They occupy the last rows of the matrix.
    const std::vector<uint32_t>& buckets() const { return buckets_; }
    size_t tableRows() const { return leadRows_ + buckets_.size(); }

private:
    size_t leadRows_;
    std::vector<uint32_t> buckets_;
    std::vector<size_t> starts_{0};
    std::vector<uint32_t> rows_;
};

}  // namespace lexiscope
