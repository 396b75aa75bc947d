#include "views/pages/tasks/shift_card.h"

#include <cmath>

#include "core/queries/attention/attention_map.h"

namespace lexiscope {
namespace {

struct Shift {
    size_t layer;
    size_t layers;
    std::array<HeatData, 2> heats;
    Table table{{"When", "Query", "Key", "Weight"}};
};

Shift shiftOf(const std::array<const Attention*, 2>& models, const std::string& text, size_t layer) {
    constexpr size_t mostTokens = 48;
    Shift shift{std::min(layer, models[0]->shape().layers - 1), models[0]->shape().layers};
    for (size_t side = 0; side < 2; ++side) {
        const Encoding encoding = models[side]->read(text, {}, std::min(mostTokens, models[side]->limit()));
        const AttentionMap map(models[side]->attend(encoding, {}), {{shift.layer}, MapChoice::Scope::Mean});
        HeatData& heat = shift.heats[side] = {.values = map.weights, .square = true};
        for (size_t query = 0; query < map.queries.size(); ++query) {
            heat.rows << visibleToken(map.queries[query].label);
            for (size_t key = 0; key < map.keys.size(); ++key)
                shift.table.rows.push_back({side == 0 ? "before" : "after", map.queries[query].label,
                                            map.keys[key].label, Cell::real(map.row(query)[key], 4)});
        }
        heat.columns = heat.rows;
    }
    const float most = std::max(std::ranges::max(shift.heats[0].values), std::ranges::max(shift.heats[1].values));
    shift.heats[0].high = shift.heats[1].high = std::min(1.0, std::ceil(10.0 * most) / 10);
    return shift;
}

}  // namespace

ShiftCard::ShiftCard(Session& session, FigureRow* row)
    : Card("Attention before and after", row, Task::Stale::Finish),
      session_(session),
      row_(row),
      layer_(makeCombo("Layer", [this](const std::string& layer) { Q_EMIT chosen(std::stoul(layer)); })) {
    for (HeatMap* map : maps_) row->add(map, 1);
    maps_[0]->setAccessibleName("Before");
    maps_[1]->setAccessibleName("After");
    addBelow(wrapLayout(makeRow(
        {layer_, makeButton("Every head", "link", [this] { Q_EMIT session_.navigate(everyHead_); }), nullptr}, 14)));
}

void ShiftCard::ask(const Run& run, const std::string& text, size_t layer) {
    everyHead_ = {"attention", {run.id}, text};
    if (run.parents.contains("base") && session_.run(run.parents.at("base")) != nullptr)
        everyHead_.runs.insert(everyHead_.runs.begin(), run.parents.at("base"));
    if (run.weights.empty() || run.bases.empty()) return showMessage("Its first snapshot is on its way.");
    load(
        {run.id, run.weights, text, layer},
        [cache = session_.cache(), run, text, layer](const Progress&) {
            const PinnedBase& pinned = run.bases.at("base");
            const Run base{.id = run.parents.contains("base") ? run.parents.at("base") : "",
                           .name = pinned.name,
                           .model = pinned.model,
                           .settings = pinned.settings,
                           .summary = run.summary};
            const auto before = cache->model<Attention>(base, pinned.weights);
            const auto after = cache->model<Attention>(run, run.weights);
            return shiftOf({before.get(), after.get()}, text, layer);
        },
        [this, base = run.bases.at("base").name](Shift shift) {
            std::vector<Option> layers(shift.layers);
            for (size_t i = 0; i < layers.size(); ++i) layers[i] = {std::to_string(i), QString("Layer %1").arg(i + 1)};
            showOptions(layer_, layers, std::to_string(shift.layer));
            for (size_t side = 0; side < 2; ++side) maps_[side]->setData(std::move(shift.heats[side]));
            row_->table = [table = std::move(shift.table)] { return table; };
            setCaption(qString(fmt::format(
                "Left: {}. Right: after tuning · the mean of the heads · weights are not explanations", base)));
        });
}

}  // namespace lexiscope
