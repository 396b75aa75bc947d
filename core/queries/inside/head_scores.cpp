#include "core/queries/inside/head_scores.h"

#include <algorithm>
#include <numeric>

#include "core/api/word_vectors.h"
#include "core/base/random.h"
#include "core/text/task.h"
#include "core/text/word_alignment.h"

namespace lexiscope {
namespace {

std::vector<WordId> ordinaryIds(const WordList& words) {
    std::vector<WordId> ids;
    for (WordId id = 0; id < words.size(); ++id) {
        const std::string_view name = words[id];
        const bool bracketed = name.size() > 2 && ((name.front() == '<' && name.back() == '>') ||
                                                   (name.front() == '[' && name.back() == ']'));
        if (!bracketed) ids.push_back(id);
    }
    return ids;
}

/// Returns each word's token positions, or nothing if the model cannot read the whole sentence.
std::vector<std::vector<size_t>> positionsOfWords(const Attention& model, const Words& words,
                                                  const Encoding& encoding) {
    const auto ordinary = [](const Encoding::Token& token) { return !token.special; };
    const std::vector<size_t> counts = tokensPerWord(words, [&](const std::string& text) {
        return std::ranges::count_if(model.read(text, {}, SIZE_MAX).tokens, ordinary);
    });
    if (encoding.cut > 0 || std::ranges::count(counts, 0) > 0 ||
        std::cmp_not_equal(std::reduce(counts.begin(), counts.end()), std::ranges::count_if(encoding.tokens, ordinary)))
        return {};
    std::vector<std::vector<size_t>> positions(1);
    for (size_t position = 0; position < encoding.size(); ++position) {
        if (encoding.tokens[position].special) continue;
        if (positions.back().size() == counts[positions.size() - 1]) positions.emplace_back();
        positions.back().push_back(position);
    }
    return positions;
}

/// Returns the other word to which each word attends most. Weights are summed over the tokens of both words.
std::vector<std::optional<size_t>> mostAttended(const AttentionTrace& trace, Head head,
                                                const std::vector<std::vector<size_t>>& positions) {
    std::vector<std::optional<size_t>> chosen(positions.size());
    for (size_t from = 0; from < positions.size(); ++from) {
        float most = 0;
        for (size_t to = 0; to < positions.size(); ++to) {
            float weight = 0;
            for (const size_t query : positions[from]) {
                for (const size_t key : positions[to]) weight += trace.row(head, query)[key];
            }
            if (to == from || weight <= most) continue;
            most = weight;
            chosen[from] = to;
        }
    }
    return chosen;
}

}  // namespace

RepeatScores::RepeatScores(const Attention& model, const std::string& kind, uint64_t seed, const Progress& progress) {
    constexpr size_t longest = 50;
    constexpr size_t queriesWanted = 400;
    const Attention::Shape shape = model.shape();
    const WordList& words = dynamic_cast<const WordVectors&>(model).vocabulary().words;
    std::vector<WordId> ids = ordinaryIds(words);
    const Encoding frame = model.read("", {}, model.limit());
    const size_t first = std::min<size_t>(1, frame.size());
    length = std::min({longest, ids.size(), (model.limit() - frame.size()) / 2});
    if (length < 3) throw Error("This model's context or vocabulary is too small for a repeated text.");
    const size_t back = kind == "previous" ? 1 : kind == "duplicate" ? length : length - 1;
    const size_t start = first + (kind == "previous" ? 1 : length);
    const size_t end = first + 2 * length;
    const size_t texts = queriesWanted / length;
    const auto queries = static_cast<double>(texts * (end - start));
    byHead.resize(shape.layers * shape.heads);
    Random random(seed);
    for (size_t text = 0; text < texts; ++text) {
        progress.step("Reading random tokens", static_cast<double>(text) / static_cast<double>(texts));
        random.shuffle(ids);
        Encoding encoding = frame;
        for (size_t i = 0; i < 2 * length; ++i)
            encoding.tokens.insert(encoding.tokens.begin() + static_cast<ptrdiff_t>(first + i),
                                   {ids[i % length], std::string(words[ids[i % length]])});
        const AttentionTrace trace = model.attend(encoding, {});
        for (size_t query = start; query < end; ++query) {
            for (size_t head = 0; head < byHead.size(); ++head)
                byHead[head] += trace.row({head / shape.heads, head % shape.heads}, query)[query - back] / queries;
            size_t visible = 0;
            for (size_t key = 0; key < encoding.size(); ++key)
                visible += model.adjustment({}, query, key).masked ? 0 : 1;
            if (!model.adjustment({}, query, query - back).masked) even += 1 / static_cast<double>(visible) / queries;
        }
    }
}

RelationScores::Best RelationScores::Relation::bestFor(size_t head) const {
    return {static_cast<double>(std::ranges::max(hits[head])) / static_cast<double>(count),
            hits[head][0] >= hits[head][1]};
}

std::pair<ptrdiff_t, double> RelationScores::Relation::baseline() const {
    const auto best = std::ranges::max_element(offsets, {}, [](const auto& entry) { return entry.second; });
    return {best->first, static_cast<double>(best->second) / static_cast<double>(count)};
}

RelationScores::RelationScores(const Attention& model, std::span<const TreeSentence> sentences,
                               const Progress& progress) {
    const Attention::Shape shape = model.shape();
    const size_t heads = shape.layers * shape.heads;
    for (const TreeSentence& sentence : sentences) {
        progress.step("Reading the treebank",
                      static_cast<double>(&sentence - sentences.data()) / static_cast<double>(sentences.size()));
        Words words;
        for (const TreeWord& word : sentence) words.push_back(words.empty() ? word.form : ' ' + word.form);
        const Encoding encoding = model.read(join(words, ""), {}, model.limit());
        const std::vector<std::vector<size_t>> positions = positionsOfWords(model, words, encoding);
        skipped += positions.empty() ? 1 : 0;
        if (positions.size() < 2) continue;
        const AttentionTrace trace = model.attend(encoding, {});
        std::vector<std::vector<std::optional<size_t>>> chosen(heads);
        for (size_t head = 0; head < heads; ++head)
            chosen[head] = mostAttended(trace, {head / shape.heads, head % shape.heads}, positions);
        for (size_t dependent = 0; dependent < sentence.size(); ++dependent) {
            const std::optional<size_t> headWord = sentence[dependent].head;
            if (!headWord) continue;
            for (Relation* relation : {&relations[sentence[dependent].relation], &relations[all]}) {
                ++relation->count;
                ++relation->offsets[static_cast<ptrdiff_t>(*headWord) - static_cast<ptrdiff_t>(dependent)];
                relation->hits.resize(heads);
                for (size_t head = 0; head < heads; ++head) {
                    relation->hits[head][0] += chosen[head][dependent] == headWord ? 1 : 0;
                    relation->hits[head][1] += chosen[head][*headWord] == dependent ? 1 : 0;
                }
            }
        }
    }
}

}  // namespace lexiscope
