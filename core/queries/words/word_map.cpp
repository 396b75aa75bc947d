#include "core/queries/words/word_map.h"

#include <algorithm>
#include <numeric>

#include "core/base/random.h"
#include "core/base/threads.h"
#include "core/formats/safetensors.h"
#include "core/math/clusters.h"
#include "core/queries/words/unit_rows.h"
#include "core/queries/words/word_group.h"

namespace lexiscope {
namespace {

void chooseWords(WordMap& map, const WordVectors& vectors, const MapRequest& request) {
    const WordGroup group(vectors, request.list);
    map.words = group.words;
    map.warning = group.warning();
    for (WordId word = 0; request.list.empty() && word < std::min(request.words, vectors.size()); ++word) {
        if (!vectors.isZero(word)) map.words.push_back(word);
    }
    if (map.words.empty()) throw Error("There is no word to show. {}", map.warning);
}

void fitPrincipal(WordMap& map, const WordVectors& vectors, const std::vector<WordId>& words, std::string_view of) {
    PrincipalPlane fit = UnitRows(vectors, words).principalPlane();
    map.plane = std::move(fit.plane);
    map.method = fmt::format("PCA of {} ({:.0f}% of their variance)", of, 100 * fit.explainedVariance);
}

Vector axisOf(const WordVectors& vectors, const std::string& formula) {
    if (trimmed(formula).empty()) throw Error("Give each axis a word, or a sum such as “she - he”.");
    Vector axis = parseWordQuery(vectors, formula).sum(vectors);
    if (normalise(axis) < 1e-5F) throw Error("{} is a zero vector, which has no direction.", inQuotes(formula));
    return axis;
}

void fitPlane(WordMap& map, const WordVectors& vectors, const MapRequest& request,
              const std::optional<MapSubject>& subject) {
    if (map.kind == MapKind::Formulas) {
        const auto& [x, y] = request.formulas;
        map.plane = {Vector(vectors.dimension()), axisOf(vectors, x), axisOf(vectors, y)};
        map.method = fmt::format("the cosines to {} and {}", inQuotes(x), inQuotes(y));
        return;
    }
    if (!subject || map.kind == MapKind::Whole) {
        map.kind = MapKind::Whole;
        return fitPrincipal(map, vectors, map.words, "the words shown");
    }
    if (const auto analogy = subject->query.analogy(); analogy && map.kind == MapKind::AnalogyPlane) {
        const auto [a, b, c] = *analogy;
        map.plane = planeThrough(vectors.unit(a), vectors.unit(b), vectors.unit(c));
        map.method = "the plane through the analogy's three words";
        if (map.plane) return;
    }
    const Answers nearest = search(vectors, subject->query, {.count = 30});
    map.kind = MapKind::NearQuery;
    fitPrincipal(map, vectors, MapSubject(subject->query, nearest).marked,
                 fmt::format("the query and its {} nearest", nearest.best.size()));
}

void project(WordMap& map, const WordVectors& vectors, const Plane& plane) {
    const Point origin = plane.project(Vector(vectors.dimension()));
    // The projection is computed from cosines, so that sparse vectors need not be made dense.
    for (const WordId word : map.words)
        map.points.push_back(
            {origin.x + vectors.cosine(plane.xAxis, word), origin.y + vectors.cosine(plane.yAxis, word)});
}

void layOut(WordMap& map, const WordVectors& vectors, const MapRequest& request, const Progress& progress,
            const std::function<void(const WordMap&)>& onFrame) {
    const bool tsne = map.kind == MapKind::Tsne;
    const UnitRows rows(vectors, map.words);
    project(map, vectors, rows.principalPlane().plane);
    map.method = tsne ? fmt::format("t-SNE, seed {}, perplexity {}", request.seed, request.perplexity)
                      : fmt::format("UMAP, seed {}, {} neighbours", request.seed, request.neighbours);

    // The initial layout identifies the vectors, so its hash is the cache key.
    const std::span floats(reinterpret_cast<float*>(map.points.data()), 2 * map.points.size());
    const Path file = request.cache / fmt::format("map-{:x}.safetensors",
                                                  stableHash(map.method + std::string(Tensor::over(floats, {}).bytes)));
    if (!request.cache.empty() && exists(file)) {
        const Tensor kept = tensorNamed(readSafetensors(file), "points", 2);
        requireShape(kept, "points", {map.points.size(), 2});
        std::ranges::copy(kept.values<float>(), floats.begin());
        return;
    }
    const auto watcher = [&](const std::vector<Point>& points, double fraction) {
        progress.step("Laying out", fraction);
        std::ranges::copy(points, map.points.begin());
        if (onFrame) onFrame(map);
    };
    const NeighbourGraph graph =
        rows.nearest(tsne ? tsneDegree(request.perplexity) : umapDegree(request.neighbours), progress);
    std::ranges::copy((tsne ? tsneLayout : umapLayout)(graph, map.points, request.seed, watcher), map.points.begin());
    if (request.cache.empty()) return;
    try {
        std::filesystem::create_directories(request.cache);
        OutputFile out(file);
        writeSafetensors({{"points", Tensor::over(floats, {map.points.size(), 2})}},
                         [&](std::string_view bytes) { out.write(bytes); });
        out.commit();
    } catch (const std::runtime_error&) {
        return;  // If the disk is full or read-only, the layout is computed again next time.
    }
}

}  // namespace

MapKind mapKindNamed(std::string_view name) {
    return static_cast<MapKind>((std::ranges::find(mapKindNames, name) - mapKindNames.begin()) % mapKindNames.size());
}

MapSubject::MapSubject(WordQuery asked, const Answers& answers) : query(std::move(asked)) {
    const auto add = [&](WordId word) {
        if (std::ranges::count(marked, word) == 0) marked.push_back(word);
    };
    for (const Term& term : query.terms) add(term.word);
    if (query.expected) add(*query.expected);
    for (const Neighbour& answer : answers.best) add(answer.word);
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
        if (!clusters.empty()) result.rows.back().push_back(Cell::integer(clusters[i] + 1));
    }
    if (!clusters.empty()) result.columns.emplace_back("Cluster");
    return result;
}

WordMap drawWordMap(const WordVectors& vectors, const WordVectors& newest, const MapRequest& request,
                    const std::optional<MapSubject>& subject, const Progress& progress,
                    const std::function<void(const WordMap&)>& onFrame) {
    WordMap map{request.kind};
    chooseWords(map, vectors, request);
    const bool laidOut = map.kind == MapKind::Tsne || map.kind == MapKind::Umap;
    if (!laidOut) fitPlane(map, newest, request, subject);
    for (const WordId word : subject ? subject->marked : std::vector<WordId>()) {
        if (!map.indexOf(word) && !vectors.isZero(word)) map.words.push_back(word);
    }
    if (map.plane) {
        project(map, vectors, *map.plane);
    } else {
        layOut(map, vectors, request, progress, onFrame);
    }
    if (request.clusters > 0) map.clusters = clustersOf(UnitRows(vectors, map.words).dense(progress), request.clusters);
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
