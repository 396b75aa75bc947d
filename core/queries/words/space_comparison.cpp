#include "core/queries/words/space_comparison.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/math/svd.h"

namespace lexiscope {
namespace {

/// A word's id in each space, and its minimum count in the compared spaces and in the controls.
struct SharedWord {
    std::vector<WordId> ids;
    uint64_t count = UINT64_MAX;
    uint64_t controlCount = UINT64_MAX;
};

std::string someWordsOf(const WordVectors& vectors) {
    std::vector<std::string> words;
    for (WordId word = 0; word < std::min<size_t>(3, vectors.size()); ++word)
        words.push_back(inQuotes(vectors.word(word)));
    return join(words, ", ");
}

std::vector<SharedWord> sharedWords(const std::vector<const WordVectors*>& spaces, size_t firstControl) {
    std::vector<SharedWord> shared;
    for (WordId word = 0; word < spaces[0]->size(); ++word) {
        SharedWord own;
        for (const WordVectors* space : spaces) {
            const auto id = space->vocabulary().words.find(spaces[0]->word(word));
            if (!id || space->isZero(*id)) break;
            uint64_t& count = own.ids.size() < firstControl ? own.count : own.controlCount;
            own.ids.push_back(*id);
            count = std::min(count, space->count(*id).value_or(UINT64_MAX));
        }
        if (own.ids.size() == spaces.size()) shared.push_back(own);
    }
    if (shared.size() < 3) {
        throw Error(
            "The two spaces share {}, so there are no neighbours to compare. One begins with {}, and the other "
            "with {}. They need the same language, and the same tokeniser and case folding.",
            shared.empty() ? "no word" : "only " + countOf(shared.size(), "word"), someWordsOf(*spaces[0]),
            someWordsOf(*spaces[1]));
    }
    return shared;
}

bool linksTo(std::span<const NeighbourGraph::Link> links, uint32_t word) {
    return std::ranges::find(links, word, &NeighbourGraph::Link::to) != links.end();
}

float changeBetween(const NeighbourGraph& one, const NeighbourGraph& other, size_t word) {
    const auto lost =
        std::ranges::count_if(one.of(word), [&](const auto& link) { return !linksTo(other.of(word), link.to); });
    return static_cast<float>(lost) / static_cast<float>(one.degree);
}

}  // namespace

SpaceComparison::SpaceComparison(const WordVectors& first, const WordVectors& second, const WordVectors* twin,
                                 Options asked, const Control& control, const Progress& progress)
    : options(asked) {
    std::vector spaces{&first, &second};
    if (twin != nullptr) spaces.push_back(twin);
    const size_t firstControl = spaces.size();
    if (control[0]) spaces.insert(spaces.end(), {control[0].get(), control[1].get()});
    std::vector<SharedWord> shared = sharedWords(spaces, firstControl);
    std::vector<uint64_t> counts(shared.size());
    std::ranges::transform(shared, counts.begin(), &SharedWord::count);
    std::ranges::sort(counts, std::greater());
    if (options.minCount == 0)
        options.minCount = std::min<uint64_t>(50, counts[std::min<size_t>(500, counts.size()) - 1]);
    if (counts[2] < options.minCount)
        throw Error("Fewer than three shared words occur {} in both corpora. Lower the minimum count to {}.",
                    countOf(options.minCount, "time"), counts[2]);
    std::erase_if(shared, [&](const SharedWord& word) { return word.count < options.minCount; });
    shared.resize(options.words = std::min(shared.size(), std::max<size_t>(3, options.words)));
    if (options.neighbours == 0) options.neighbours = std::clamp<size_t>(shared.size() / 10, 1, 100);
    if (options.neighbours + 1 >= shared.size())
        throw Error("Among {}, the {} nearest are all of them. Ask for fewer neighbours.",
                    countOf(shared.size(), "shared word"), options.neighbours);

    std::vector<NeighbourGraph> graphs;
    std::vector<Matrix> dense;
    for (size_t space = 0; space < spaces.size(); ++space) {
        std::vector<WordId> ids(shared.size());
        std::ranges::transform(shared, ids.begin(), [&](const SharedWord& word) { return word.ids[space]; });
        UnitRows rows(*spaces[space], ids);
        graphs.push_back(rows.nearest(options.neighbours, progress));
        if (space < 2) dense.push_back(std::move(rows).dense(progress));
    }
    for (size_t i = 0; i < shared.size(); ++i) {
        const std::vector<WordId>& ids = shared[i].ids;
        words.push_back({std::string(first.word(ids[0])),
                         {first.count(ids[0]), second.count(ids[1])},
                         changeBetween(graphs[0], graphs[1], i),
                         twin != nullptr ? changeBetween(graphs[0], graphs[2], i) : NAN,
                         0});
    }
    if (control[0]) {
        std::vector<std::pair<uint64_t, float>> controls;
        counts.clear();
        for (size_t i = 0; i < shared.size(); ++i) {
            counts.push_back(shared[i].count);
            controls.emplace_back(shared[i].controlCount,
                                  changeBetween(graphs[firstControl], graphs[firstControl + 1], i));
        }
        setNoise(counts, std::move(controls));
    }
    graphs_ = {std::move(graphs[0]), std::move(graphs[1])};
    align(dense[0], dense[1]);
    ranking.resize(words.size());
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::stable_sort(ranking, {}, [&](size_t i) { return std::pair(-words[i].change, words[i].aligned); });
}

void SpaceComparison::setNoise(const std::vector<uint64_t>& counts, std::vector<std::pair<uint64_t, float>> controls) {
    // Rare words move more, so a word is set against the control's words that are nearest to it in count. By chance
    // alone, it exceeds all 200 of them about one time in 200.
    const size_t peers = std::min<size_t>(200, controls.size());
    std::ranges::stable_sort(controls, {}, [](const auto& each) { return each.first; });
    for (size_t i = 0; i < words.size(); ++i) {
        const auto equals =
            std::ranges::equal_range(controls, counts[i], {}, [](const auto& each) { return each.first; });
        const size_t middle = equals.begin() - controls.begin() + equals.size() / 2;
        const size_t first = std::min(middle - std::min(middle, peers / 2), controls.size() - peers);
        words[i].noise = std::ranges::max(std::span(controls).subspan(first, peers), {}, [](const auto& each) {
                             return each.second;
                         }).second;
    }
}

std::optional<std::vector<std::string>> SpaceComparison::changedWords() const {
    if (std::isnan(words[0].noise)) return std::nullopt;
    std::vector<std::string> names;
    for (const size_t index : ranking) {
        if (words[index].change > words[index].noise) names.push_back(words[index].name);
    }
    return names;
}

void SpaceComparison::align(const Matrix& from, const Matrix& to) {
    const auto isHeldOut = [](size_t word) { return word % 5 == 4; };
    std::vector<size_t> fitted;
    for (size_t word = 0; word < words.size(); ++word) {
        if (!isHeldOut(word)) fitted.push_back(word);
    }
    const Matrix rotation = procrustesRotation(from, to, fitted);
    std::array<double, 2> errors{};
    for (size_t word = 0; word < words.size(); ++word) {
        for (size_t i = 0; i < from.columns(); ++i)
            words[word].aligned += from.row(word)[i] * dot(to.row(word), rotation.row(i));
        errors.at(isHeldOut(word) ? 1 : 0) += std::max(0.0F, 1 - words[word].aligned);
    }
    fittedError = errors[0] / static_cast<double>(fitted.size());
    if (fitted.size() < words.size()) heldOutError = errors[1] / static_cast<double>(words.size() - fitted.size());
}

std::optional<size_t> SpaceComparison::indexOf(std::string_view word) const {
    const auto found = std::ranges::find(words, word, &Word::name);
    return found != words.end() ? std::optional<size_t>(found - words.begin()) : std::nullopt;
}

std::array<std::vector<std::string>, 3> SpaceComparison::neighboursOf(size_t word) const {
    std::array<std::vector<std::string>, 3> lists;
    for (size_t side = 0; side < 2; ++side) {
        for (const auto& link : graphs_.at(side).of(word)) {
            const bool both = linksTo(graphs_.at(1 - side).of(word), link.to);
            if (!both || side == 0) lists.at(both ? 0 : side + 1).push_back(words[link.to].name);
        }
    }
    return lists;
}

double SpaceComparison::meanChange(float Word::*which) const {
    double total = 0;
    for (const Word& word : words) total += word.*which;
    return total / static_cast<double>(words.size());
}

Table SpaceComparison::table(size_t rows) const {
    return table(std::span(ranking).first(std::min(rows, ranking.size())));
}

Table SpaceComparison::table(std::span<const size_t> listed) const {
    Table result{{"Word", "Change", "Noise", "Seeds", "Aligned", "Count A", "Count B"}};
    for (const size_t index : listed) {
        const Word& word = words[index];
        std::vector<Cell>& row =
            result.rows.emplace_back(std::vector<Cell>{word.name, Cell::real(word.change, 2), Cell::real(word.noise, 2),
                                                       Cell::real(word.seedChange, 2), Cell::real(word.aligned, 2)});
        for (const auto& count : word.counts) row.push_back(count ? Cell::integer(*count) : Cell::figure("n/a"));
    }
    if (std::isnan(words[0].seedChange)) result.eraseColumn("Seeds");
    if (std::isnan(words[0].noise)) result.eraseColumn("Noise");
    return result;
}

std::string SpaceComparison::finding() const {
    std::string text = fmt::format("On average a word changes {:.0f}% of its {} nearest",
                                   100 * meanChange(&Word::change), options.neighbours);
    if (const double seeds = meanChange(&Word::seedChange); !std::isnan(seeds))
        text += fmt::format(", and {:.0f}% between seeds", 100 * seeds);
    if (const auto changed = changedWords(); changed && changed->empty()) {
        text += ". No word changed more than words of its count do between two samples of one text";
    } else if (changed) {
        text +=
            fmt::format(". {} changed more than between two samples of one text ({}); chance alone gives about {}",
                        countOf(changed->size(), "word"), listSome(*changed), std::max<size_t>(1, words.size() / 200));
    }
    if (std::isnan(heldOutError)) return text + '.';
    return text + fmt::format(". After alignment, 1 − cosine is {:.2f} on held-out words and {:.2f} on fitted ones.",
                              heldOutError, fittedError);
}

Json SpaceComparison::json(size_t rows) const {
    const auto changed = changedWords();
    return {{"words", words.size()},
            {"changed", changed ? Json(changed->size()) : Json()},
            {"changed_words", changed ? Json(*changed) : Json()},
            {"neighbors", options.neighbours},
            {"min_count", options.minCount},
            {"mean_change", meanChange(&Word::change)},
            {"mean_seed_change", meanChange(&Word::seedChange)},
            {"alignment", {{"held_out_error", heldOutError}, {"fitted_error", fittedError}}},
            {"results", table(rows).toJson()}};
}

}  // namespace lexiscope
