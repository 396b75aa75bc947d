#include "core/analysis/word_map.h"

#include <algorithm>
#include <numeric>

#include "core/base/strings.h"
#include "core/base/threads.h"

namespace lexiscope {
namespace {

std::vector<WordId> mostFrequent(const WordVectors& vectors, size_t count) {
    std::vector<WordId> words;
    for (WordId word = 0; word < std::min(count, vectors.size()); ++word) {
        if (!vectors.isZero(word)) words.push_back(word);
    }
    return words;
}

Matrix unitRows(const WordVectors& vectors, std::span<const WordId> words) {
    Matrix rows(words.size(), vectors.dimension());
    for (size_t i = 0; i < words.size(); ++i) std::ranges::copy(vectors.unit(words[i]), rows.row(i).begin());
    return rows;
}

MapAxes principalAxes(const WordVectors& vectors, const std::vector<WordId>& words, MapKind kind, std::string_view of) {
    PrincipalPlane fit = principalPlane(unitRows(vectors, words));
    return {kind, std::move(fit.plane),
            fmt::format("PCA of {} ({:.0f}% of their variance)", of, 100 * fit.varianceShare)};
}

}  // namespace

MapAxes fitMapAxes(const WordVectors& vectors, const std::optional<WordQuery>& query, MapKind kind, size_t words) {
    if (!query || kind == MapKind::Whole) {
        return principalAxes(vectors, mostFrequent(vectors, words), MapKind::Whole, "the words shown");
    }
    if (const auto analogy = query->analogy(); analogy && kind == MapKind::AnalogyPlane) {
        const auto [a, b, c] = *analogy;
        if (auto plane = planeThrough(vectors.unit(a), vectors.unit(b), vectors.unit(c))) {
            return {kind, std::move(*plane), "the plane through the analogy's three words"};
        }
    }
    const Answers nearest = search(vectors, *query, {.count = 30});
    return principalAxes(vectors, wordsToMark(*query, nearest), MapKind::NearQuery,
                         fmt::format("the query and its {} nearest", nearest.best.size()));
}

std::vector<WordId> wordsToMark(const WordQuery& query, const Answers& answers) {
    std::vector<WordId> words;
    const auto add = [&](WordId word) {
        if (std::ranges::count(words, word) == 0) words.push_back(word);
    };
    for (const Term& term : query.terms) add(term.word);
    if (query.expected) add(*query.expected);
    for (const Neighbour& answer : answers.best) add(answer.word);
    return words;
}

std::optional<size_t> WordMap::indexOf(WordId word) const {
    const auto found = std::ranges::find(words, word);
    return found != words.end() ? std::optional<size_t>(found - words.begin()) : std::nullopt;
}

Table WordMap::table(const WordVectors& vectors) const {
    Table result{{"Word", "x", "y"}};
    for (size_t i = 0; i < words.size(); ++i) {
        result.rows.push_back(
            {std::string(vectors.word(words[i])), Cell::real(points[i].x, 4), Cell::real(points[i].y, 4)});
    }
    return result;
}

WordMap drawWordMap(const WordVectors& vectors, const Plane& plane, size_t count, const std::vector<WordId>& extra) {
    WordMap map{mostFrequent(vectors, count), {}};
    for (const WordId word : extra) {
        if (!map.indexOf(word) && !vectors.isZero(word)) map.words.push_back(word);
    }
    for (const WordId word : map.words) map.points.push_back(plane.project(vectors.unit(word)));
    return map;
}

double neighboursPreserved(const WordVectors& vectors, const WordMap& map) {
    const size_t size = map.words.size();
    if (size < 2) return 1;
    const size_t nearest = std::min<size_t>(10, size - 1);
    std::vector<size_t> shared(std::min<size_t>(100, size));
    parallelFor(shared.size(), 10, [&](size_t begin, size_t end) {
        // Words in the outer loop, so that each row is fetched from memory once for ten probes.
        std::vector<size_t> probes(end - begin);
        std::vector<Vector> units(end - begin);
        for (size_t p = 0; p < probes.size(); ++p) {
            probes[p] = (begin + p) * size / shared.size();
            units[p] = vectors.unit(map.words[probes[p]]);
        }
        std::vector<TopScores> inSpace(probes.size(), TopScores(nearest));
        std::vector<TopScores> onMap = inSpace;
        for (size_t i = 0; i < size; ++i) {
            for (size_t p = 0; p < probes.size(); ++p) {
                if (i == probes[p]) continue;
                const float dx = map.points[i].x - map.points[probes[p]].x;
                const float dy = map.points[i].y - map.points[probes[p]].y;
                onMap[p].offer(map.words[i], -(dx * dx + dy * dy));
                inSpace[p].offer(map.words[i], vectors.cosine(units[p], map.words[i]));
            }
        }
        for (size_t p = 0; p < probes.size(); ++p) {
            const std::vector<Neighbour> truth = inSpace[p].best();
            for (const Neighbour& seen : onMap[p].best())
                shared[begin + p] += std::ranges::count(truth, seen.word, &Neighbour::word);
        }
    });
    return static_cast<double>(std::reduce(shared.begin(), shared.end())) /
           static_cast<double>(shared.size() * nearest);
}

}  // namespace lexiscope
