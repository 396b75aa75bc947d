#include "views/pages/tasks/shift_card.h"

#include <cmath>

#include "core/queries/attention/attention_map.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

ShiftCard::ShiftCard(Session& session, FigureRow* row)
    : QueryCard("Attention before and after", row, Task::Stale::Finish), session_(session), row_(row) {
    for (HeatMap* map : maps_) row->add(map, 1);
    maps_[0]->setAccessibleName("Before");
    maps_[1]->setAccessibleName("After");
    addBelow(wrapLayout(makeFlow(
        {layer_, makeButton("Every head", "link", [this] { Q_EMIT session_.navigate(everyHead_); }), nullptr}, 14)));
}

void ShiftCard::showShift(const Inquiry& inquiry, const std::string& text, size_t layer) {
    const Run& run = inquiry.runs.front();
    everyHead_ = {"attention", {run.id}, text};
    if (run.parents.contains("base") && session_.run(run.parents.at("base")) != nullptr)
        everyHead_.runs.insert(everyHead_.runs.begin(), run.parents.at("base"));
    if (run.weights.empty() || run.bases.empty()) return showMessage("Its first snapshot is on its way.");
    const PinnedBase& pinned = run.bases.at("base");
    const Run base{.id = run.parents.contains("base") ? run.parents.at("base") : "",
                   .name = pinned.name,
                   .model = pinned.model,
                   .settings = pinned.settings,
                   .summary = run.summary,
                   .weights = pinned.weights};
    const Json given{{"max-tokens", 48}, {"show", "mean"}};
    askEach<AttentionQuery>(
        {inquiry.requestAbout({base}, {text}, given), inquiry.request({text}, given)},
        [this, layer](const auto& sides) { present(sides, layer); }, layer);
}

void ShiftCard::present(const std::vector<Attempt<AttentionQuery>>& sides, size_t layer) {
    std::vector<HeatData> heats;
    std::vector<Option> layers;
    Table table{{"When", "Query", "Key", "Weight"}};
    for (const auto& [run, found, failure, unknown] : sides) {
        if (!found) return showMessage(qString(failure), "error");
        while (layers.size() < found->trace->layers.size())
            layers.push_back({std::to_string(layers.size()), QString("Layer %1").arg(layers.size() + 1)});
        layer = std::min(layer, layers.size() - 1);
        const AttentionMap map(*found->trace, {{layer}, MapChoice::Scope::Mean});
        HeatData& heat = heats.emplace_back(HeatData{.values = map.weights, .square = true});
        for (size_t query = 0; query < map.queries.size(); ++query) {
            heat.rows << visibleToken(map.queries[query].label);
            for (size_t key = 0; key < map.keys.size(); ++key)
                table.rows.push_back({heats.size() == 1 ? "before" : "after", map.queries[query].label,
                                      map.keys[key].label, Cell::real(map.row(query)[key], 4)});
        }
        heat.columns = heat.rows;
    }
    const float most = std::max(std::ranges::max(heats[0].values), std::ranges::max(heats[1].values));
    for (size_t side = 0; side < 2; ++side) {
        heats[side].high = std::min(1.0, std::ceil(10.0 * most) / 10);
        maps_[side]->setData(std::move(heats[side]));
    }
    showOptions(layer_, layers, std::to_string(layer));
    row_->table = [table] { return table; };
    setDisplayed({{"layer", layer + 1}});
    setCaption(
        qString(fmt::format("Left: {}. Right: after fine-tuning · the mean of the heads · weights are not explanations",
                            sides[0].run.name)));
}

}  // namespace lexiscope
