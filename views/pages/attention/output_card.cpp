#include "views/pages/attention/output_card.h"

namespace lexiscope {
namespace {

VectorsAndEquation::Drawing drawOutput(const Scene& scene, const AttentionQuery& seen, const Progress& /*progress*/) {
    constexpr size_t valuesShown = 5;
    const AttentionTrace& trace = *seen.trace;
    const auto [query, key] = scene.tokensInFocus(trace);
    const HeadOutput summed(trace, scene.map.head, query);
    const size_t shown = std::min(valuesShown, summed.terms.size());
    VectorsAndEquation::Drawing drawing{
        fmt::format("{}:{}", query + 1, key + 1),
        fmt::format("The output at {}", inQuotes(trace.queries.tokens[query].name)),
        fmt::format("In {}{} · the value vectors of {} of {}, each with its weight · {} of {} dimensions",
                    scene.headName(), scene.ablated.contains(scene.map.head) ? ", before its ablation" : "", shown,
                    countOf(summed.terms.size(), "token"),
                    std::min(VectorsAndEquation::dimensionsShown, summed.output.size()), summed.output.size()),
        {},
        summed.equation()};
    for (const auto& [position, weight, value] : std::span(summed.terms).first(shown))
        drawing.addRow(QString::number(weight, 'f', 2) + " × " + visibleToken(trace.keys.tokens[position].name), value);
    drawing.addRow("output", summed.output);
    return drawing;
}

}  // namespace

void OutputCard::showScene(const Scene& scene) {
    compute<AttentionQuery>({scene.mapRequest()}, scene.mapInputs(), drawingTrace(std::bind_front(drawOutput, scene)),
                            [this](const VectorsAndEquation::Drawing& drawing) { figure_->present(*this, drawing); });
}

}  // namespace lexiscope
