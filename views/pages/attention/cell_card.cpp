#include "views/pages/attention/cell_card.h"

namespace lexiscope {
namespace {

VectorsAndEquation::Drawing drawCell(const Scene& scene, const AttentionQuery& seen, const Progress& /*progress*/) {
    const AttentionTrace& trace = *seen.trace;
    const auto [query, key] = scene.tokensInFocus(trace);
    const CellArithmetic cell(*seen.model, trace, scene.map.head, query, key);
    VectorsAndEquation::Drawing drawing{
        fmt::format("{}:{}", query + 1, key + 1),
        fmt::format("The weight from {} to {}", inQuotes(trace.queries.tokens[query].name),
                    inQuotes(trace.keys.tokens[key].name)),
        fmt::format("In {} · {} of d = {} dimensions · q · k sums the products of all", scene.headName(),
                    std::min(VectorsAndEquation::dimensionsShown, cell.query.size()), cell.query.size()),
        {},
        cell.equation()};
    const Attention::Shape shape = seen.model->shape();
    drawing.addRow(shape.rotary ? "rotated q" : "query q", cell.query);
    drawing.addRow(shape.rotary ? "rotated k" : "key k", cell.key);
    if (shape.group > 1)
        drawing.caption += fmt::format(" · k is from key-value head {}", scene.map.head.index / shape.group + 1);
    drawing.addRow("product", cell.products);
    return drawing;
}

}  // namespace

void VectorsAndEquation::Drawing::addRow(const QString& name, std::span<const float> vector) {
    vectors.rows << name;
    vectors.decimals = 2;
    std::ranges::copy(vector.first(std::min(dimensionsShown, vector.size())), std::back_inserter(vectors.values));
    vectors.fitScale();
}

VectorsAndEquation::VectorsAndEquation() : FigureRow(QBoxLayout::TopToBottom) {
    add(vectors_, 1);
    add(equation_, 1);
    vectors_->setAccessibleName("Vectors");
    equation_->setAccessibleName("Equation");
    table = [this] { return vectors_->table(); };
}

void VectorsAndEquation::present(QueryCard& card, const Drawing& drawing) {
    card.setDisplayed({{"cell", drawing.cell}});
    card.setTitle(visibleToken(drawing.title));
    card.setCaption(qString(drawing.caption));
    static_cast<QBoxLayout*>(layout())->setStretch(0, drawing.vectors.rows.size() > 3 ? 2 : 1);
    vectors_->setData(drawing.vectors);
    equation_->setEquation(drawing.equation);
}

void CellCard::showScene(const Scene& scene) {
    compute<AttentionQuery>({scene.mapRequest()}, scene.mapInputs(), drawingTrace(std::bind_front(drawCell, scene)),
                            [this](const VectorsAndEquation::Drawing& drawing) { figure_->present(*this, drawing); });
}

}  // namespace lexiscope
