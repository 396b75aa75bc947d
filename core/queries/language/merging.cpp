#include "core/queries/language/merging.h"

#include "core/base/strings.h"

namespace lexiscope {

std::vector<MergedWord> traceMerges(const Lexicon& lexicon, std::string_view text) {
    if (lexicon.bytePairs() == nullptr) throw Error("This run has no merges to show. Train one with --tokenizer bpe.");
    const TokenizedText words = tokenize(qString(text).toStdString(), lexicon.textSettings());
    std::vector<MergedWord> traced;
    for (const WordId type : words.tokens) {
        std::vector<BytePairs::Stage> stages;
        lexicon.bytePairs()->split(words.types.words[type], &stages);
        MergedWord& word = traced.emplace_back(MergedWord{pieceName(words.types.words[type])});
        for (const auto& [rank, made, pieces] : stages) {
            word.stages.push_back({rank, pieceName(made)});
            std::ranges::transform(pieces, std::back_inserter(word.stages.back().pieces), pieceName);
        }
    }
    return traced;
}

Table mergesTable(const std::vector<MergedWord>& words) {
    Table table{{"Word", "Merge", "Makes", "Pieces"}};
    for (const MergedWord& word : words) {
        for (const auto& [rank, made, pieces] : word.stages)
            table.rows.push_back({word.word, Cell::integer(rank), made, join(pieces, " ")});
    }
    return table;
}

}  // namespace lexiscope
