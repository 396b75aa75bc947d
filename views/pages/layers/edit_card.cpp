#include "views/pages/layers/edit_card.h"

#include "core/queries/layers/edit_effect.h"

namespace lexiscope {

EditCard::EditCard(HeatMap* map) : Card("Which states move?", map, Task::Stale::Finish), map_(map) {
    setCaption("How far each word's vector moves, as a share of its length · → reads forward, ← backward");
}

void EditCard::ask(const std::shared_ptr<ModelCache>& cache, const Run& run, const std::string& original,
                   const std::string& edited) {
    load(
        {run.id, run.weights, original, edited},
        [=](const Progress&) { return EditEffect(*cache->model<Contextual>(run, run.weights), original, edited); },
        [this](const EditEffect& effect) {
            HeatData heat;
            for (const std::string& word : effect.words) heat.columns << qString(word);
            for (const EditEffect::Row& row : effect.rows) {
                heat.rows << qString(row.name);
                heat.values.insert(heat.values.end(), row.moves.begin(), row.moves.end());
            }
            heat.high = std::max(1.0, std::ceil(10.0 * std::ranges::max(heat.values)) / 10);
            map_->setData(std::move(heat));
            map_->table = [table = effect.table()] { return table; };
            setNote(qString(effect.finding()));
        });
}

}  // namespace lexiscope
