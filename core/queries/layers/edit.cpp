#include "core/queries/layers/edit.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/eval/word_states.h"

namespace lexiscope {

EditEffect::EditEffect(const Contextual& model, std::string_view original, std::string_view edited)
    : words(wordsOf(qString(edited).toStdString())) {
    const Words old = wordsOf(qString(original).toStdString());
    if (words.empty() || old.empty()) throw Error("Type a sentence, and the same again with a word changed.");
    if (words == old) throw Error("The two sentences are the same. Change a word in one.");
    first = std::ranges::mismatch(words, old).in1 - words.begin();
    const auto common = static_cast<size_t>(
        std::mismatch(words.rbegin(), words.rend(), old.rbegin(), old.rend()).first - words.rbegin());
    end = words.size() - std::min(common, std::min(words.size(), old.size()) - first);
    WordStates states(model);
    const std::vector<Matrix> before = states.of({&old, 1}, availableThreads());
    const std::vector<Matrix> after = states.of({&words, 1}, availableThreads());
    for (size_t layer = 0; const auto& [name, width, reach] : model.layerShapes()) {
        const auto add = [&, own = layer++](std::string title, Row::Sees sees, size_t offset, size_t size) {
            Row& row = rows.emplace_back(Row{std::move(title), sees});
            for (size_t word = 0; word < words.size(); ++word) {
                const size_t partner = word < end ? std::min(word, old.size() - 1) : word + old.size() - words.size();
                const std::span<const float> was = before[own].row(partner).subspan(offset, size);
                const std::span<const float> now = after[own].row(word).subspan(offset, size);
                Vector change(now.begin(), now.end());
                addScaled(change, -1, was);
                row.moves.push_back(norm(change) / std::max({norm(was), norm(now), 1e-30F}));
            }
        };
        using enum Contextual::LayerShape::Reach;
        using enum Row::Sees;
        if (reach == Halves) {
            add(name + " →", Before, 0, width / 2);
            add(name + " ←", After, width / 2, width / 2);
        } else {
            add(name, reach == Token ? Itself : reach == Forward ? Before : All, 0, width);
        }
    }
}

std::optional<double> EditEffect::largestUnseen() const {
    std::optional<double> largest;
    for (const auto& [name, sees, moves] : rows) {
        for (size_t word = 0; word < moves.size(); ++word) {
            if ((sees == Row::Sees::Before && word < first) || (sees == Row::Sees::After && word >= end))
                largest = std::max<double>(largest.value_or(0), moves[word]);
        }
    }
    return largest;
}

std::string EditEffect::finding() const {
    const auto has = [this](Row::Sees sees) { return std::ranges::count(rows, sees, &Row::sees) > 0; };
    const auto largest = largestUnseen();
    if (!largest)
        return has(Row::Sees::All) ? "This model sees both sides at once, so any state may move."
                                   : "Every state has read the edit.";
    return fmt::format(
        "Forward states before the edit{} cannot see it. {}",
        has(Row::Sees::After) ? ", and backward states after it," : "",
        *largest == 0 ? "None of them moved at all." : fmt::format("They moved by at most {:.0e}.", *largest));
}

Table EditEffect::table() const {
    Table result{{"Word"}};
    std::ranges::transform(rows, std::back_inserter(result.columns), &Row::name);
    for (size_t word = 0; word < words.size(); ++word) {
        std::vector<Cell>& cells = result.rows.emplace_back(1, words[word]);
        for (const Row& row : rows) cells.push_back(Cell::real(row.moves[word], 3));
    }
    return result;
}

Signature EditEffect::signature() {
    return {"edit",
            "Show which hidden states move when a word is changed.",
            {Contextual::capability},
            {runArgument(), {"TEXT", "A sentence."}, {"EDITED", "The same sentence with a word changed."}},
            {epochOption()}};
}

EditEffect::EditEffect(QueryContext& context)
    : EditEffect(*context.model<Contextual>(), context.argument(), context.argument(1)) {}

Report EditEffect::report(QueryContext& /*context*/) const {
    Report out{{{"words", words}, {"layers", Json::array()}, {"largest_unseen", largestUnseen().value_or(NAN)}},
               table().toText() + finding() + '\n'};
    for (const Row& row : rows) out.json["layers"].push_back({{"name", row.name}, {"moves", row.moves}});
    return out;
}

}  // namespace lexiscope
