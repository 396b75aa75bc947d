#include "views/pages/attention/cell_card.h"

#include <cmath>

#include "core/queries/words/scores.h"

namespace lexiscope {
namespace {

struct CellDrawing {
    std::string cell;
    std::string title;
    std::string formula;
    HeatData vectors;
};

CellDrawing drawCell(const Scene& scene, const AttentionQuery& seen) {
    const AttentionTrace& trace = *seen.trace;
    const AttentionMap map(trace, scene.map);
    if (map.weights.empty()) throw Error("There is no weight to explain.");
    const Scene::Focus focus = scene.focusIn(map, trace);

    // If the focus is a pair of words, explain the pair of their subword tokens with the greatest weight.
    size_t query = map.queries[focus.query].first;
    size_t key = map.keys[focus.key].first;
    for (size_t y = query; y < map.queries[focus.query].end; ++y) {
        for (size_t x = map.keys[focus.key].first; x < map.keys[focus.key].end; ++x) {
            if (trace.row(scene.map.head, y)[x] > trace.row(scene.map.head, query)[key])
                std::tie(query, key) = std::pair(y, x);
        }
    }
    const CellArithmetic cell(*seen.model, trace, scene.map.head, query, key);
    HeatData vectors{.rows = {"query", "key", "product"}, .high = 0.1};
    for (const Vector* part : {&cell.query, &cell.key, &cell.products})
        std::ranges::copy(*part, std::back_inserter(vectors.values));
    for (const float value : vectors.values) vectors.high = std::max<double>(vectors.high, std::ceil(std::abs(value)));
    vectors.low = -vectors.high;
    return {fmt::format("{}:{}", query + 1, key + 1),
            fmt::format("How {} → {} is computed in head {}:{}", inQuotes(trace.queries.tokens[query].name),
                        inQuotes(trace.keys.tokens[key].name), scene.map.head.layer + 1, scene.map.head.index + 1),
            cell.formula(), std::move(vectors)};
}

}  // namespace

void CellCard::showScene(const Scene& scene) {
    compute<AttentionQuery>(
        {scene.mapRequest()}, scene.mapInputs(),
        drawingTrace([scene](const AttentionQuery& seen, const Progress&) { return drawCell(scene, seen); }),
        [this](const CellDrawing& drawing) {
            setDisplayed({{"cell", drawing.cell}});
            setTitle(qString(drawing.title));
            setCaption(qString(drawing.formula));
            vectors_->setData(drawing.vectors);
        });
}

}  // namespace lexiscope
