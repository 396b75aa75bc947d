#include "views/pages/attention/weights_card.h"

#include <QPoint>
#include <cmath>
#include <numeric>

#include "core/queries/attention/sink.h"
#include "core/queries/words/scores.h"
#include "views/widgets/task.h"

namespace lexiscope {
namespace {

/// The remark includes the held-out accuracy, because a small model may not have learned next-sentence prediction.
std::string nextSentenceRemark(double probability, std::optional<double> accuracy) {
    return fmt::format(
        "Next sentence: p = {:.3f}{}.", probability,
        accuracy ? fmt::format(" (it is right on {} of held-out pairs; chance is 50%)", formatPercent(accuracy)) : "");
}

}  // namespace

struct WeightsCard::Drawing {
    AttentionMap map;
    Scene::Focus focus;
    HeatData heat;
    std::vector<std::string> remarks;
    bool cut;
    std::shared_ptr<const AttentionTrace> trace;
    bool fitted = false;
};

WeightsCard::WeightsCard(FigureRow* row) : QueryCard("Attention", row, Task::Stale::Finish), row_(row) {
    row->add(heat_, 5);
    row->add(links_, 2);
    addBelow(zoom_);
    zoom_->hide();
    heat_->setAccessibleName("Heat map");
    links_->setAccessibleName("Lines");
    connect(heat_, &HeatMap::picked, this, [this](int y, int x) {
        Q_EMIT chosen({{"query", queries_.at(y).first}, {"key", keys_.at(x).first}},
                      letterOffset(trace_->queries, queries_[y].first), letterOffset(trace_->keys, keys_[x].first));
    });
    connect(links_, &LinkFigure::picked, this, [this](int y) {
        Q_EMIT chosen({{"query", queries_.at(y).first}, {"key", -1}}, letterOffset(trace_->queries, queries_[y].first),
                      -1);
    });
}

WeightsCard::Drawing WeightsCard::draw(const Scene& scene, const Look& look, const AttentionQuery& seen) {
    const AttentionTrace& trace = *seen.trace;
    const AttentionMap map(trace, scene.map);
    if (map.weights.empty()) throw Error("The text has only special tokens, and they are hidden.");
    Drawing drawing{map,
                    scene.focusIn(map, trace),
                    {.values = map.withMask(*seen.model, scene.map.head), .square = true, .decimals = 2},
                    {},
                    trace.keys.cut > 0,
                    seen.trace};
    // Beside a sink, a scale up to 1 would leave every other weight pale. Two maps keep one scale, to be compared.
    const auto sink = AttentionSink::of(trace, seen.model->shape().causal);
    drawing.fitted = look.fitted || (sink && look.alone);
    if (drawing.fitted) {
        const double greatest = sink ? sink->greatestElsewhere(map) : std::ranges::max(map.weights);
        drawing.heat.high = std::clamp(std::ceil(100 * greatest) / 100, look.fitted ? 0.01 : 0.1, 1.0);
    }
    if (const auto share = sink ? sink->shareIn(map) : std::nullopt)
        drawing.remarks.push_back(fmt::format("{} is an attention sink, and gets {} of the weight here.{}",
                                              inQuotes(trace.keys.tokens[sink->position].name), formatPercent(share),
                                              drawing.fitted ? " The scale leaves it out." : ""));
    for (const TokenGroup& group : map.queries) drawing.heat.rows << visibleToken(group.label);
    for (const TokenGroup& group : map.keys) drawing.heat.columns << visibleToken(group.label);

    if (drawing.cut) drawing.remarks.push_back(trace.keys.notice());
    if (scene.map.hideSpecial && std::ranges::any_of(trace.keys.tokens, &Encoding::Token::special)) {
        const std::span<const float> row = map.row(drawing.focus.query);
        drawing.remarks.push_back(
            fmt::format("Hidden tokens get {} of all weight, and {} from {}.", formatPercent(map.hiddenShare()),
                        formatPercent(std::max(0.0, 1 - std::accumulate(row.begin(), row.end(), 0.0))),
                        inQuotes(map.queries[drawing.focus.query].label)));
    }
    if (trace.nextSentence)
        drawing.remarks.push_back(nextSentenceRemark(*trace.nextSentence, seen.nextSentenceAccuracy));
    if (!scene.ablated.empty()) drawing.remarks.push_back(countOf(scene.ablated.size(), "head") + " ablated.");
    if (!scene.run.corpora.empty())
        drawing.remarks.push_back(fmt::format("A small model: {}, trained for {}.",
                                              countOf(scene.run.summary.parameters, "weight"),
                                              formatSeconds(seen.snapshots.chosen().position.seconds)));
    return drawing;
}

void WeightsCard::showScene(const Scene& scene, const Look& look) {
    compute<AttentionQuery>(
        {scene.mapRequest()}, {scene.mapInputs(), look.fitted, look.alone},
        drawingTrace([scene, look](const AttentionQuery& seen, const Progress&) { return draw(scene, look, seen); }),
        [this, scene, look](const Drawing& drawing) { present(drawing, scene, look); }, {look.figure, look.alone});
}

void WeightsCard::present(const Drawing& drawing, const Scene& scene, const Look& look) {
    using Layout = LinkFigure::Layout;
    const Layout layout = look.figure == "heat"                               ? Layout::Fan
                          : look.figure == "graph" && !drawing.trace->isCross ? Layout::Graph
                                                                              : Layout::Lines;
    queries_ = drawing.map.queries;
    keys_ = drawing.map.keys;
    trace_ = drawing.trace;
    zoom_->setVisible(layout == Layout::Fan && keys_.size() > 16);
    const bool masks = layout == Layout::Fan &&
                       std::ranges::any_of(drawing.heat.values, [](float weight) { return std::isnan(weight); });
    const QPoint cell(static_cast<int>(drawing.focus.key), static_cast<int>(drawing.focus.query));
    heat_->setVisible(layout == Layout::Fan);
    heat_->setData(drawing.heat, cell);
    links_->setVisible(layout != Layout::Fan);
    links_->setData(drawing.heat, cell.y(), layout);
    row_->table = [map = drawing.map] { return map.table(); };

    const std::string reading = layout == Layout::Graph
                                    ? fmt::format("Arrows: weights from {:.2g} up · dots: weight on itself",
                                                  LinkFigure::faintestArrow * drawing.heat.high)
                                : layout == Layout::Lines ? "The left attends to the right"
                                : drawing.trace->isCross  ? "Each target word attends to the source words"
                                : scene.map.hideSpecial   ? "A row attends to the columns"
                                                          : "A row attends to the columns, and sums to 1";
    setTitle(qString(look.alone ? scene.map.title() : scene.run.name + " · " + scene.map.title()));
    setCaption(qString(fmt::format("{} · scale {} 0 to {:g}{}", reading, drawing.fitted ? "fitted," : "fixed,",
                                   drawing.heat.high, masks ? " · grey: masked" : "")));
    setNote(qString(join(drawing.remarks, " ")), drawing.cut ? "warning" : "caption");
    setExportNote(qString(
        fmt::format("Model: {}. Attention weights show what a head attends to, not why the model answers as it does.",
                    scene.run.name)));
}

}  // namespace lexiscope
