#include "core/models/feedforward/word_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/math/matrix.h"

namespace lexiscope::neural {
namespace {

constexpr size_t profileSize = 128;

/// Returns a random projection of the square roots of each word's bigram counts, with both neighbours: (words, 128).
Matrix neighbourProfiles(std::span<const WordId> text, size_t words) {
    std::vector<uint64_t> pairs(text.size() - 1);
    for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = uint64_t{text[i]} << 32 | text[i + 1];
    std::ranges::sort(pairs);
    Matrix projection(2 * words, profileSize);
    Random random(1);
    std::generate_n(projection.data(), projection.rows() * profileSize, [&] { return random.uniform() - 0.5F; });
    Matrix profiles(words, profileSize);
    for (size_t begin = 0, end = 0; begin < pairs.size(); begin = end) {
        while (end < pairs.size() && pairs[end] == pairs[begin]) ++end;
        const float weight = std::sqrt(static_cast<float>(end - begin));
        const size_t first = pairs[begin] >> 32;
        const size_t second = pairs[begin] & UINT32_MAX;
        addScaled(profiles.row(second), weight, projection.row(first));
        addScaled(profiles.row(first), weight / 2, projection.row(words + second));
    }
    for (size_t word = 0; word < words; ++word) normalise(profiles.row(word));
    return profiles;
}

class TreeBuilder {
public:
    TreeBuilder(std::span<const WordId> text, const std::vector<uint64_t>& counts)
        : profiles_(neighbourProfiles(text, counts.size())), weights_(counts.size()), scores_(counts.size()) {
        std::ranges::transform(counts, weights_.begin(), [](uint64_t count) { return std::sqrt(count + 1); });
    }

    /// Builds the subtree over `words` and returns its root, numbered as in WordTree::children().
    uint32_t grow(std::span<WordId> words) {
        if (words.size() == 1) return words[0];
        const size_t node = children.size() / 2;
        children.resize(children.size() + 2);
        const size_t cut = split(words);
        const uint32_t left = grow(words.first(cut));
        const uint32_t right = grow(words.subspan(cut));
        children[2 * node] = left;
        children[2 * node + 1] = right;
        return weights_.size() + node;
    }

    std::vector<uint32_t> children;

private:
    /// Splits `words` by k-means with k = 2 and returns the split point. Each side keeps at least a fifth of them.
    size_t split(std::span<WordId> words) {
        size_t cut = words.size() / 2;
        for (int round = 0; round < 10 && words.size() > 2; ++round) {
            const Vector left = centre(words.first(cut));
            Vector direction = centre(words.subspan(cut));
            const float threshold = (dot(direction, direction) - dot(left, left)) / 2;
            addScaled(direction, -1, left);
            for (const WordId word : words) scores_[word] = dot(profiles_.row(word), direction);
            std::ranges::sort(words, {}, [this](WordId word) { return std::pair(scores_[word], word); });
            const size_t below = std::ranges::count_if(words, [&](WordId word) { return scores_[word] < threshold; });
            const size_t least = words.size() / 5 + 1;
            cut = std::clamp(below, least, words.size() - least);
        }
        return cut;
    }

    Vector centre(std::span<const WordId> words) const {
        float total = 0;
        for (const WordId word : words) total += weights_[word];
        Vector mean(profileSize);
        for (const WordId word : words) addScaled(mean, weights_[word] / total, profiles_.row(word));
        return mean;
    }

    Matrix profiles_;
    Vector weights_;
    Vector scores_;
};

}  // namespace

WordTree::WordTree(std::span<const uint32_t> children, size_t words)
    : children_(children.begin(), children.end()), branchTo_(2 * words - 1, UINT32_MAX) {
    bool whole = children.size() == 2 * (words - 1);
    for (size_t branch = 0; whole && branch < children.size(); ++branch) {
        const size_t child = children[branch];
        whole = (child < words || child > words + branch / 2) && child < branchTo_.size() &&
                std::exchange(branchTo_[child], branch) == UINT32_MAX;
    }
    if (!whole) throw Error("The stored tree is damaged.");
}

WordTree WordTree::cluster(std::span<const WordId> text, const std::vector<uint64_t>& counts) {
    std::vector<WordId> words(counts.size());
    std::iota(words.begin(), words.end(), 0);
    TreeBuilder builder(text, counts);
    builder.grow(words);
    return {builder.children, counts.size()};
}

}  // namespace lexiscope::neural
