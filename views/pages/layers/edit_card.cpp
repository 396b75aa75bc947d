#include "views/pages/layers/edit_card.h"

#include "core/queries/layers/edit.h"
#include "views/widgets/task.h"

namespace lexiscope {

EditCard::EditCard(HeatMap* map) : QueryCard("Which states move?", map, Task::Stale::Finish), map_(map) {
    setCaption("Change in each word's hidden state, as a fraction of its norm · → reads forward, ← backward");
}

void EditCard::showEdit(const Inquiry& inquiry, const std::string& original, const std::string& edited) {
    ask<EditEffect>(inquiry.request({original, edited}), [this](const Answer<EditEffect>& effect) {
        HeatData heat;
        for (const std::string& word : effect->words) heat.columns << qString(word);
        for (const EditEffect::Row& row : effect->rows) {
            heat.rows << qString(row.name);
            heat.values.insert(heat.values.end(), row.moves.begin(), row.moves.end());
        }
        heat.high = std::max(1.0, std::ceil(10.0 * std::ranges::max(heat.values)) / 10);
        map_->setData(std::move(heat));
        map_->table = [table = effect->table()] { return table; };
        setNote(qString(effect->finding()));
    });
}

}  // namespace lexiscope
