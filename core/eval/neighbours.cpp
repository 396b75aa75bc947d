#include "core/eval/neighbours.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/base/strings.h"
#include "core/base/threads.h"

namespace lexiscope {
namespace {

bool ranksBefore(const Neighbour& a, const Neighbour& b) {
    return a.score != b.score ? a.score > b.score : a.word < b.word;
}

/// Scores words for one query: all of them within guaranteed bounds, and the few that matter exactly.
class Scorer {
public:
    Scorer(const WordVectors& vectors, const WordQuery& query, Method method) : vectors_(vectors), method_(method) {
        if (method == Method::CosMul) {
            for (const Term& term : query.terms) probes_.push_back({vectors.unit(term.word), term.weight});
        } else {
            probes_.push_back({query.sum(vectors), 1});
            const float length = normalise(probes_[0].unit);
            if (length < 1e-5F) throw Error("These words add up to a zero vector, which has no direction.");
            if (!std::isfinite(length)) throw Error("The weights in this query are too large.");
        }
        Matrix units(probes_.size(), vectors.dimension());
        rough_ = Matrix(probes_.size(), vectors.size());
        for (size_t i = 0; i < probes_.size(); ++i) {
            std::ranges::copy(probes_[i].unit, units.row(i).begin());
            probes_[i].cosines = rough_.row(i);
        }
        tolerance_ = vectors.roughCosines(units, rough_);
    }

    float exact(WordId word) const {
        return combine([&](const Probe& probe) { return vectors_.cosine(probe.unit, word); });
    }
    float atMost(WordId word) const { return bound(word, tolerance_); }
    float atLeast(WordId word) const { return bound(word, -tolerance_); }

private:
    struct Probe {
        Vector unit;
        float weight;
        std::span<const float> cosines = {};
    };

    float bound(WordId word, float slack) const {
        return combine([&](const Probe& probe) { return probe.cosines[word] + (probe.weight > 0 ? slack : -slack); });
    }

    template <typename Cosine>
    float combine(Cosine cosine) const {
        if (method_ == Method::CosAdd) return cosine(probes_[0]);
        float above = 1;
        float below = 1;
        for (const Probe& probe : probes_) {
            const float similarity = std::max(0.0F, (1 + cosine(probe)) / 2);
            const float power = std::abs(probe.weight);
            (probe.weight > 0 ? above : below) *= power == 1 ? similarity : std::pow(similarity, power);
        }
        return above / (below + 1e-6F);
    }

    const WordVectors& vectors_;
    Method method_;
    std::vector<Probe> probes_;
    Matrix rough_;
    float tolerance_ = 0;
};

void requireDirection(const WordVectors& vectors, WordId word) {
    if (vectors.isZero(word))
        throw NoVector("{} is a zero vector: it has no direction, so nothing is near it.",
                       inQuotes(vectors.word(word)));
}

}  // namespace

void TopScores::insert(Neighbour neighbour) {
    heap_.push_back(neighbour);
    std::ranges::push_heap(heap_, ranksBefore);
    if (heap_.size() > count_) {
        std::ranges::pop_heap(heap_, ranksBefore);
        heap_.pop_back();
    }
    if (count_ > 0 && heap_.size() == count_) threshold_ = heap_.front().score;
}

std::vector<Neighbour> TopScores::best() const {
    std::vector<Neighbour> sorted = heap_;
    std::ranges::sort(sorted, ranksBefore);
    return sorted;
}

Answers search(const WordVectors& vectors, const WordQuery& query, const SearchOptions& options) {
    for (const Term& term : query.terms) requireDirection(vectors, term.word);
    const Scorer scorer(vectors, query, options.method);
    const auto eligible = [&](WordId word) {
        return (options.keepQueryWords || !query.mentions(word)) && !vectors.isZero(word);
    };
    if (query.expected) requireDirection(vectors, *query.expected);
    const Neighbour target{query.expected.value_or(0), query.expected ? scorer.exact(*query.expected) : INFINITY};

    // Each core takes one range: a longer range raises its threshold sooner, and so scores fewer words exactly.
    const size_t share = std::max<size_t>(512, vectors.size() / availableThreads() + 1);
    std::vector<TopScores> tops(vectors.size() / share + 1, TopScores(options.count));
    std::atomic<size_t> rank = 1;
    parallelFor(vectors.size(), share, [&](size_t begin, size_t end) {
        TopScores top(options.count);
        size_t ahead = 0;
        for (auto word = static_cast<WordId>(begin); word < end; ++word) {
            const float most = scorer.atMost(word);
            if ((most <= top.threshold() && most < target.score) || !eligible(word)) continue;
            if (most > top.threshold()) top.offer(word, scorer.exact(word));
            if (most >= target.score &&
                (scorer.atLeast(word) > target.score || ranksBefore({word, scorer.exact(word)}, target)))
                ++ahead;
        }
        tops[begin / share] = top;
        rank += ahead;
    });
    for (const TopScores& later : std::span(tops).subspan(1)) {
        for (const Neighbour& neighbour : later.best()) tops.front().offer(neighbour.word, neighbour.score);
    }
    Answers answers{tops.front().best(), {}, {}};
    if (query.expected) answers.expected = {target, rank};

    for (const Term& term : query.terms) {
        const Neighbour own{term.word, scorer.exact(term.word)};
        if (!answers.best.empty() && ranksBefore(own, answers.hiddenWinner.value_or(answers.best.front())))
            answers.hiddenWinner = own;
    }
    return answers;
}

}  // namespace lexiscope
