#include "views/pages/words/map_drawing.h"

#include <QPointF>

namespace lexiscope {
namespace {

QPointF toPoint(Point point) {
    return {point.x, point.y};
}

/// Returns the projections of a, b, c and b - a + c.
std::array<QPointF, 4> parallelogram(const WordVectors& vectors, const Plane& plane,
                                     const std::array<WordId, 3>& words) {
    const auto at = [&](size_t i) { return toPoint(plane.project(vectors.unit(words.at(i)))); };
    return {at(0), at(1), at(2), at(1) - at(0) + at(2)};
}

void showAnalogy(ScatterData& cloud, const MapQuery& query, const std::array<WordId, 3>& words, const Plane& plane) {
    const WordVectors& final = *query.final;
    const auto [a, b, c, sum] = parallelogram(*query.space.vectors, plane, words);
    cloud.lines = {{a, b, Qt::DotLine}, {c, sum, Qt::DotLine}, {a, c, Qt::SolidLine}, {b, sum, Qt::DashLine}};
    cloud.target = {
        sum, qString(fmt::format("{} − {} + {}", final.word(words[1]), final.word(words[0]), final.word(words[2])))};
    cloud.home = QPolygonF({cloud.home.topLeft(), cloud.home.bottomRight(), parallelogram(final, plane, words).back()})
                     .boundingRect();
}

}  // namespace

MapDrawing::MapDrawing(Answer<MapQuery> answer, const Run& run)
    : found(std::move(answer)), cloud(cloudOf(*found, found->map, run.colour)) {
    const auto& [space, final, request, subject, map, preserved] = *found;
    if (const std::optional<Plane>& plane = map.plane) {
        const bool close = subject && (map.kind == MapKind::AnalogyPlane || map.kind == MapKind::NearQuery);
        QPolygonF home;
        if (close || final != space.vectors) {
            for (const WordId word : close ? subject->marked : map.words)
                home << toPoint(plane->project(final->unit(word)));
            cloud.home = home.boundingRect();
        }
        const auto analogy = subject ? subject->query.analogy() : std::nullopt;
        if (analogy && map.kind != MapKind::Formulas) showAnalogy(cloud, *found, *analogy, *plane);
    }
    // The caption omits the epoch, which the slider shows: a caption that wrapped would move the map.
    caption = fmt::format("{} · {} · {}", run.name, map.method, countOf(map.words.size(), "word"));
    note = fmt::format("Flat maps distort: this one keeps {:.0f}% of a word's ten true nearest.{}{} {}",
                       100 * preserved, map.plane ? "" : " The sizes of groups and the gaps between them mean little.",
                       map.clusters.empty() ? "" : " Colours are k-means clusters in the full space.", map.warning);
    // With 11 words or fewer, every other word is among the ten nearest, so the percentage says nothing.
    if (map.words.size() <= 11) note = "Flat maps distort. " + map.warning;
}

ScatterData cloudOf(const MapQuery& query, const WordMap& map, int colour) {
    ScatterData made;
    std::ranges::transform(map.points, std::back_inserter(made.points), toPoint);
    made.label = [words = map.words, vectors = query.space.vectors](size_t point) {
        return visibleToken(vectors->word(words[point]));
    };
    made.colour = colour;
    made.colours.assign(map.clusters.begin(), map.clusters.end());
    made.home = made.bounds();
    if (map.kind == MapKind::Formulas)
        made.axes = {qString("cosine to " + query.request.formulas[0]),
                     qString("cosine to " + query.request.formulas[1])};
    if (!query.subject) {
        const size_t named = query.request.list.empty() || made.points.size() > 60 ? 0 : made.points.size();
        for (size_t point = 0; point < named; ++point) made.marks.push_back({point, false});
        return made;
    }
    bool firstAnswer = query.subject->query.terms.size() > 1;
    for (const WordId word : query.subject->marked) {
        const bool strong = query.subject->query.mentions(word) || std::exchange(firstAnswer, false);
        if (const auto point = map.indexOf(word)) made.marks.push_back({*point, strong});
    }
    return made;
}

}  // namespace lexiscope
