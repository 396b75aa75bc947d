#include "core/text/unigram.h"

#include <algorithm>

#include "core/text/unicode_breaks.h"

namespace lexiscope {

Unigram::Unigram(const WordList& pieces, std::vector<double> scores) : scores_(std::move(scores)) {
    constexpr double unknownPenalty = 10;
    scores_.resize(std::min(scores_.size(), pieces.size()));
    if (!scores_.empty()) unknownScore_ = std::ranges::min(scores_) - unknownPenalty;
    for (size_t id = 0; id < scores_.size(); ++id) longest_ = std::max(longest_, pieces[id].size());
}

std::vector<std::string_view> Unigram::split(std::string_view word, const WordList& pieces) const {
    struct Split {
        double score = 0;
        size_t lastBegin = SIZE_MAX;
    };
    std::vector<Split> best(word.size() + 1);  // The best split of each prefix of the word.
    for (size_t begin = 0; begin < word.size();) {
        const auto offer = [&](size_t end, double score) {
            score += best[begin].score;
            if (best[end].lastBegin == SIZE_MAX || score > best[end].score) best[end] = {score, begin};
        };
        const size_t next = begin + firstCharacters(word.substr(begin), 1).size();
        for (size_t end = next; end <= word.size() && (end == next || end - begin <= longest_); ++end) {
            if (end < word.size() && continuesCharacter(word[end])) continue;
            if (const auto id = pieces.find(word.substr(begin, end - begin)); id && *id < scores_.size()) {
                offer(end, scores_[*id]);
            } else if (end == next) {
                offer(end, unknownScore_);
            }
        }
        begin = next;
    }
    std::vector<std::string_view> parts;
    for (size_t end = word.size(); end > 0; end = best[end].lastBegin)
        parts.push_back(word.substr(best[end].lastBegin, end - best[end].lastBegin));
    std::ranges::reverse(parts);
    return parts;
}

}  // namespace lexiscope
