#include "views/pages/words/map_drawing.h"

#include <QElapsedTimer>

#include "core/queries/words/word_group.h"
#include "views/widgets/task.h"

namespace lexiscope {
namespace {

QPointF toPoint(Point point) {
    return {point.x, point.y};
}

/// The places of a, b, c and b - a + c.
std::array<QPointF, 4> parallelogram(const WordVectors& vectors, const Plane& plane,
                                     const std::array<WordId, 3>& words) {
    const auto at = [&](size_t i) { return toPoint(plane.project(vectors.unit(words.at(i)))); };
    return {at(0), at(1), at(2), at(1) - at(0) + at(2)};
}

void giveExampleFormulas(std::array<std::string, 2>& formulas, const WordVectors& vectors) {
    constexpr std::array<std::array<const char*, 2>, 2> opposites{{{"she", "he"}, {"good", "bad"}}};
    for (size_t axis = 0; axis < 2; ++axis) {
        if (!trimmed(formulas.at(axis)).empty()) continue;
        const auto [plus, minus] = opposites.at(axis);
        formulas.at(axis) = vectors.find(plus) && vectors.find(minus)
                                ? fmt::format("{} − {}", plus, minus)
                                : asQueryWord(vectors.word(std::min(axis, vectors.size() - 1)));
    }
}

}  // namespace

MapDrawing::MapDrawing(const Inquiry& inquiry, MapRequest asked, const Progress& progress,
                       const std::function<void(ScatterData)>& onFrame)
    : space(inquiry.spaceOf(inquiry.runs.front())), request(std::move(asked)) {
    const Run& run = inquiry.runs.front();
    const WordVectors& vectors = *space.vectors;
    const auto newest = inquiry.cache->model<WordVectors>(run, chosenSnapshot(space.snapshots).weights);
    if (request.kind == MapKind::Formulas) giveExampleFormulas(request.formulas, *newest);

    // The newest snapshot decides the axes and the marked words, so the slider moves the words and nothing else.
    if (request.list.empty()) {
        failureOf([&] {  // which the Answers card explains
            const WordQuery parsed = parseWordQuery(*newest, inquiry.textFor(*newest));
            subject_.emplace(parsed, search(*newest, parsed, {8, inquiry.options.method}));
            query = inquiry.textFor(*newest);
        });
    }
    QElapsedTimer sinceFrame;
    map = std::make_shared<const WordMap>(
        drawWordMap(vectors, *newest, request, subject_, progress, [&](const WordMap& frame) {
            if (sinceFrame.isValid() && sinceFrame.elapsed() < 60) return;
            sinceFrame.start();
            onFrame(cloudOf(std::make_shared<const WordMap>(frame), run.colour));
        }));
    cloud = cloudOf(map, run.colour);
    if (const std::optional<Plane>& plane = map->plane) {
        const bool close = subject_ && (map->kind == MapKind::AnalogyPlane || map->kind == MapKind::NearQuery);
        QPolygonF home;
        if (close || newest.get() != &vectors) {
            for (const WordId word : close ? subject_->marked : map->words)
                home << toPoint(plane->project(newest->unit(word)));
            cloud.home = home.boundingRect();
        }
        const auto analogy = subject_ ? subject_->query.analogy() : std::nullopt;
        if (analogy && map->kind != MapKind::Formulas) showAnalogy(*analogy, *plane, *newest);
    }
    // The slider names the epoch: here it could add a line, and so move the map.
    caption = fmt::format("{} · {} · {}", run.name, map->method, countOf(map->words.size(), "word"));
    note = fmt::format("Flat maps distort: this one keeps {:.0f}% of a word's ten true nearest.{}{} {}",
                       100 * neighboursPreserved(vectors, *map),
                       map->plane ? "" : " The sizes of groups and the gaps between them mean little.",
                       map->clusters.empty() ? "" : " Colours are k-means clusters in the full space.", map->warning);
    // Among so few, every other word is one of the ten.
    if (map->words.size() <= 11) note = "Flat maps distort. " + map->warning;
}

ScatterData MapDrawing::cloudOf(const std::shared_ptr<const WordMap>& drawn, int colour) const {
    ScatterData made;
    std::ranges::transform(drawn->points, std::back_inserter(made.points), toPoint);
    made.label = [drawn, vectors = space.vectors](size_t point) {
        return visibleToken(vectors->word(drawn->words[point]));
    };
    made.colour = colour;
    made.colours.assign(drawn->clusters.begin(), drawn->clusters.end());
    made.home = made.bounds();
    if (drawn->kind == MapKind::Formulas)
        made.axes = {qString("cosine to " + request.formulas[0]), qString("cosine to " + request.formulas[1])};
    if (!subject_) {
        const size_t named = request.list.empty() || made.points.size() > 60 ? 0 : made.points.size();
        for (size_t point = 0; point < named; ++point) made.marks.push_back({point, false});
        return made;
    }
    bool firstAnswer = subject_->query.terms.size() > 1;
    for (const WordId word : subject_->marked) {
        const bool strong = subject_->query.mentions(word) || std::exchange(firstAnswer, false);
        if (const auto point = drawn->indexOf(word)) made.marks.push_back({*point, strong});
    }
    return made;
}

void MapDrawing::showAnalogy(const std::array<WordId, 3>& words, const Plane& plane, const WordVectors& newest) {
    const auto [a, b, c, sum] = parallelogram(*space.vectors, plane, words);
    cloud.lines = {{a, b, Qt::DotLine}, {c, sum, Qt::DotLine}, {a, c, Qt::SolidLine}, {b, sum, Qt::DashLine}};
    cloud.target = {
        sum, qString(fmt::format("{} − {} + {}", newest.word(words[1]), newest.word(words[0]), newest.word(words[2])))};
    cloud.home = QPolygonF({cloud.home.topLeft(), cloud.home.bottomRight(), parallelogram(newest, plane, words).back()})
                     .boundingRect();
}

}  // namespace lexiscope
