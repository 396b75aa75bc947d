#include "core/queries/language/merging.h"

#include "core/base/strings.h"

namespace lexiscope {

std::vector<MergedWord> traceMerges(const Lexicon& lexicon, std::string_view text) {
    if (lexicon.bytePairs() == nullptr) throw Error("This run has no merges to show. Train one with --tokenizer bpe.");
    const PieceTokenizer* imported = lexicon.importedTokenizer();
    if (imported != nullptr && imported->rules().kind() == "unigram")
        throw Error("This run's tokeniser is a Unigram model, which has no merges to show.");
    std::vector<PieceTokenizer::Word> words;
    if (imported != nullptr) {
        words = imported->words(text);
    } else {
        const TokenizedText own = tokenize(qString(text).toStdString(), lexicon.textSettings());
        for (const WordId type : own.tokens) words.push_back({std::string(own.types.words[type]), std::nullopt});
    }
    const bool characters = imported != nullptr && imported->rules().sentencePiece;
    // SentencePiece's words have "▁" for a space already.
    const auto nameOf = [&](std::string_view piece) { return pieceName(characters ? pieceBytes(piece) : piece); };
    std::vector<MergedWord> traced;
    for (const auto& [spelling, whole] : words) {
        MergedWord& word =
            traced.emplace_back(MergedWord{whole ? std::string(lexicon.name(*whole)) : nameOf(spelling)});
        if (whole) {
            word.stages.push_back({0, "", {word.word}});
            continue;
        }
        std::vector<BytePairs::Stage> stages;
        lexicon.bytePairs()->split(spelling, &stages,
                                   characters ? BytePairs::Alphabet::Characters : BytePairs::Alphabet::Bytes);
        for (const auto& [rank, made, pieces] : stages) {
            word.stages.push_back({rank, nameOf(made)});
            std::ranges::transform(pieces, std::back_inserter(word.stages.back().pieces), nameOf);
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
