#include "core/formats/treebank.h"

#include "core/base/strings.h"
#include "core/formats/sheet.h"

namespace lexiscope {

std::vector<TreeSentence> readTreebank(const Corpus& corpus) {
    constexpr size_t form = 1;
    constexpr size_t head = 6;
    constexpr size_t relation = 7;
    if (sheetFormatOf(corpus) != "conllu")
        throw Error("{} is not a treebank. Use a file in the CoNLL-U format, as Universal Dependencies has.",
                    corpus.name);
    const Sheet sheet = readConllU(corpus);
    std::vector<TreeSentence> sentences;
    for (auto first = sheet.rows.begin(); first != sheet.rows.end();) {
        const auto end =
            std::find_if(first + 1, sheet.rows.end(), [](const Sheet::Row& row) { return row.fields[0] == "1"; });
        const auto length = end - first;
        TreeSentence& sentence = sentences.emplace_back();
        for (; first != end; ++first) {
            const auto number = parseNumber<int64_t>(first->fields[head]);
            if (parseNumber<int64_t>(first->fields[0]) != std::ssize(sentence) + 1)
                throw Error("{}: the words of a sentence must be numbered from 1, without gaps.",
                            sheet.placeOf(*first));
            if (!number || *number < 0 || *number > length)
                throw Error("{}: the head {} is not a word of this sentence.", sheet.placeOf(*first),
                            inQuotes(first->fields[head]));
            sentence.push_back({first->fields[form], *number > 0 ? std::optional<size_t>(*number - 1) : std::nullopt,
                                first->fields[relation]});
        }
    }
    return sentences;
}

}  // namespace lexiscope
