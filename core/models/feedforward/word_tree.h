#pragma once

#include <span>
#include <vector>

#include "core/text/word_list.h"

namespace lexiscope::neural {

/// The binary tree of a hierarchical softmax. Branches 2n and 2n + 1 leave node n, and node 0 is the root.
class WordTree {
public:
    WordTree() = default;
    /// Restores a tree from the result of children(). Throws if `children` is not a tree with `words` leaves.
    WordTree(std::span<const uint32_t> children, size_t words);
    /// Builds a tree by splitting the vocabulary recursively, keeping words with similar neighbours together.
    static WordTree cluster(std::span<const WordId> text, const std::vector<uint64_t>& counts);

    /// The child at the end of each branch: a word id, or vocabulary size + node number. Children follow their parents.
    const std::vector<uint32_t>& children() const { return children_; }

    /// Calls `visit(branch)` for each branch on the path from a word up to the root.
    template <typename Visit>
    void climb(WordId word, Visit visit) const {
        const size_t root = children_.size() / 2 + 1;
        for (size_t at = word; at != root; at = root + branchTo_[at] / 2) visit(branchTo_[at]);
    }

private:
    std::vector<uint32_t> children_;
    std::vector<uint32_t> branchTo_;
};

}  // namespace lexiscope::neural
