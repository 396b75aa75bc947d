#include "core/models/ngram/arpa_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/strings.h"
#include "core/models/common/stored_vocabulary.h"

namespace lexiscope::ngram {
namespace {

std::span<const WordId> ngramAt(const Arpa::Section& section, size_t length, size_t row) {
    return std::span(section.words).subspan(row * length, length);
}

void appendRow(Arpa::Section& section, std::span<const WordId> words, float log10, float backOff) {
    section.words.insert(section.words.end(), words.begin(), words.end());
    section.log10s.push_back(log10);
    section.backOffs.push_back(backOff);
}

/// Returns the section sorted by n-gram. Only the first of duplicate rows is kept; `repeats` counts the others.
Arpa::Section sortedRows(const Arpa::Section& section, size_t length, size_t& repeats) {
    std::vector<uint32_t> order(section.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::ranges::lexicographical_compare,
                             [&](size_t row) { return ngramAt(section, length, row); });
    Arpa::Section sorted;
    for (const size_t row : order) {
        if (sorted.size() == 0 ||
            !std::ranges::equal(ngramAt(sorted, length, sorted.size() - 1), ngramAt(section, length, row))) {
            appendRow(sorted, ngramAt(section, length, row), section.log10s[row], section.backOffs[row]);
        } else if (!std::isnan(section.log10s[row])) {
            ++repeats;
        }
    }
    return sorted;
}

/// Renumbers the words as a Lexicon does, with <s> last, and returns the vocabulary of words that can be predicted.
Vocabulary renumber(Arpa& arpa, Warnings& warnings) {
    // Like KenLM, accept <UNK> as a spelling of <unk>.
    if (arpa.words.find("<UNK>") && !arpa.words.find(unknownSymbol)) {
        WordList renamed;
        for (size_t id = 0; id < arpa.words.size(); ++id)
            renamed.add(arpa.words[id] == "<UNK>" ? unknownSymbol : arpa.words[id]);
        arpa.words = std::move(renamed);
    }
    for (const std::string_view symbol : {unknownSymbol, startSymbol, endSymbol}) {
        if (arpa.words.find(symbol)) continue;
        appendRow(arpa.sections[0], std::array{arpa.words.add(symbol)}, -100, 0);
        if (symbol != startSymbol)
            warnings.push_back(fmt::format("The model has no {}, so that has a log probability of -100.", symbol));
    }
    Vocabulary vocabulary;
    std::vector<WordId> numbers;
    for (size_t id = 0; id < arpa.words.size(); ++id) {
        numbers.push_back(arpa.words[id] == startSymbol ? arpa.words.size() - 1 : vocabulary.words.add(arpa.words[id]));
    }
    for (Arpa::Section& section : arpa.sections) {
        for (WordId& word : section.words) word = numbers[word];
    }
    return vocabulary;
}

}  // namespace

Tensors ArpaModel::store(Arpa arpa, Warnings& warnings) {
    Tensors tensors = storeVocabulary(renumber(arpa, warnings));
    size_t repeats = 0;
    for (size_t length = arpa.sections.size(); length > 0; --length) {
        const Arpa::Section& section = arpa.sections[length - 1] =
            sortedRows(arpa.sections[length - 1], length, repeats);
        // Pruning can leave an n-gram without its history, which the trie needs.
        for (size_t row = 0; length > 2 && row < section.size(); ++row)
            appendRow(arpa.sections[length - 2], ngramAt(section, length, row).first(length - 1), NAN, 0);
    }
    if (repeats > 0)
        warnings.push_back(
            fmt::format("Only the first was kept of n-grams that are listed again ({}).", countOf(repeats, "row")));

    for (size_t length = 1; length <= arpa.sections.size(); ++length) {
        Arpa::Section& section = arpa.sections[length - 1];
        std::vector<uint32_t> starts{0};
        std::vector<WordId> words;
        const size_t histories = length == 1 ? 1 : arpa.sections[length - 2].words.size() / (length - 1);
        for (size_t history = 0; history < histories; ++history) {
            const auto prefix = ngramAt(arpa.sections[length == 1 ? 0 : length - 2], length - 1, history);
            while (words.size() < section.size() &&
                   std::ranges::equal(prefix, ngramAt(section, length, words.size()).first(length - 1))) {
                words.push_back(ngramAt(section, length, words.size()).back());
            }
            starts.push_back(words.size());
        }
        tensors[tensorName(length, "starts")] = Tensor::of(std::move(starts));
        tensors[tensorName(length, "words")] = Tensor::of(std::move(words));
        tensors[tensorName(length, "log10")] = Tensor::of(std::move(section.log10s));
        tensors[tensorName(length, "back-off")] = Tensor::of(std::move(section.backOffs));
    }
    return tensors;
}

ArpaModel::ArpaModel(const Tensors& weights)
    : TableModel({loadVocabulary(weights), TextSettings::from({{"tokenizer", "whitespace"}}), true}, weights,
                 Trie(weights).order()) {
    for (size_t length = 1; length <= order(); ++length) {
        log10s_.push_back(trie().values<float>(length, "log10"));
        backOffs_.push_back(trie().values<float>(length, "back-off"));
    }
}

double ArpaModel::log10Of(History history, WordId word, Table* steps) const {
    double total = 0;
    for (size_t length = history.size();; --length) {
        const auto context = trie().find(history.last(length));
        const auto node = context ? trie().extend(length, *context, word) : std::nullopt;
        const bool listed = node && !std::isnan(log10s_[length][*node]);
        const double term = listed                  ? log10s_[length][*node]
                            : context && length > 0 ? backOffs_[length - 1][*context]
                                                    : 0;
        if (steps != nullptr) {
            steps->rows.push_back({std::string(trimmed(fmt::format("{} {}", spell(lexicon(), history.last(length)),
                                                                   lexicon().name(word)))),
                                   listed ? "listed" : "unlisted: back off", Cell::real(term, 4)});
        }
        total += term;
        if (listed || length == 0) return total;
    }
}

double ArpaModel::probability(History history, WordId word) const {
    return std::pow(10, log10Of(history, word, nullptr));
}

NgramLm::Arithmetic ArpaModel::explain(std::span<const WordId> history, WordId word) const {
    Table steps{{"N-gram", "In the file", "log10"}};
    const double total = log10Of(usedHistory(lexicon(), order(), history), word, &steps);
    steps.rows.push_back({"sum", "", Cell::real(total, 4)});
    return {
        "Back-off: the longest listed n-gram, plus the back-off weight of each longer history. ARPA files hold no "
        "counts.",
        steps};
}

Arpa ArpaModel::toArpa() const {
    Arpa arpa = arpaSkeleton();
    for (size_t length = 1; length <= order(); ++length) {
        Arpa::Section listed;
        for (size_t node = 0; node < trie().size(length); ++node) {
            const float log10 = log10s_[length - 1][node];
            if (!std::isnan(log10))
                appendRow(listed, ngramAt(arpa.sections[length - 1], length, node), log10, backOffs_[length - 1][node]);
        }
        arpa.sections[length - 1] = std::move(listed);
    }
    return arpa;
}

}  // namespace lexiscope::ngram
