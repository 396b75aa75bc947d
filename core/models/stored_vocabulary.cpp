#include "core/models/stored_vocabulary.h"

namespace lexiscope {

Tensors storeVocabulary(const Vocabulary& vocabulary) {
    std::vector<char> letters;
    std::vector<uint64_t> ends;
    for (size_t id = 0; id < vocabulary.size(); ++id) {
        letters.insert(letters.end(), vocabulary.words[id].begin(), vocabulary.words[id].end());
        ends.push_back(letters.size());
    }
    return {{"vocabulary.letters", Tensor::of(std::move(letters))},
            {"vocabulary.ends", Tensor::of(std::move(ends))},
            {"vocabulary.counts", Tensor::of(vocabulary.counts)}};
}

Vocabulary loadVocabulary(const Tensors& weights) {
    const std::string_view letters = tensorNamed(weights, "vocabulary.letters", 1).bytes;
    const auto ends = tensorNamed(weights, "vocabulary.ends", 1).values<uint64_t>();
    const auto counts = tensorNamed(weights, "vocabulary.counts", 1).values<uint64_t>();
    Vocabulary vocabulary{.counts = {counts.begin(), counts.end()}};
    uint64_t begin = 0;
    for (const uint64_t end : ends) {
        if (end < begin || end > letters.size()) break;
        vocabulary.words.add(letters.substr(begin, end - begin));
        begin = end;
    }
    if (vocabulary.size() != ends.size() || (!counts.empty() && counts.size() != ends.size())) {
        throw Error("The stored vocabulary is damaged.");
    }
    return vocabulary;
}

}  // namespace lexiscope
