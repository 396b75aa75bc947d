#include "core/queries/words/word_scores.h"

#include <algorithm>
#include <cmath>

#include "core/base/strings.h"
#include "core/base/threads.h"
#include "core/math/statistics.h"

namespace lexiscope {
namespace {

/// Finds words among the `restriction` most frequent, ignoring case.
class FoldedIndex {
public:
    FoldedIndex(const WordVectors& vectors, size_t restriction) : vectors_(vectors) {
        for (WordId word = 0; word < std::min(vectors.size(), restriction); ++word) {
            const WordId form = forms_.add(folded(vectors.word(word)));
            if (form == firstOfForm_.size()) firstOfForm_.push_back(word);
            representatives_.push_back(firstOfForm_[form]);
        }
    }

    std::optional<WordId> find(std::string_view word) const {
        // The run may have stored the word in another form, such as with a straight apostrophe.
        const auto stored = vectors_.find(word);
        const auto form = forms_.find(folded(stored ? vectors_.word(*stored) : word));
        if (!form || vectors_.isZero(firstOfForm_[*form])) return std::nullopt;
        return firstOfForm_[*form];
    }
    /// Returns the first case variant of a word in the vocabulary.
    WordId representative(WordId word) const { return representatives_[word]; }
    size_t size() const { return representatives_.size(); }

private:
    static std::string folded(std::string_view word) {
        return qString(word).normalized(QString::NormalizationForm_C).toUpper().toStdString();
    }

    const WordVectors& vectors_;
    WordList forms_;
    std::vector<WordId> firstOfForm_;
    std::vector<WordId> representatives_;
};

struct Asked {
    size_t section;
    const AnalogyQuestion* question;
    WordQuery query;
    std::optional<WordId> answer;
};

/// Answers a few questions with matrix products, over one cache-sized block of candidates at a time.
void answerBatch(const WordVectors& vectors, const FoldedIndex& index, const SearchOptions& options,
                 std::span<Asked> batch) {
    const size_t probes = options.method == Method::CosMul ? 3 : 1;
    Matrix units(batch.size() * probes, vectors.dimension());
    for (size_t row = 0; row < units.rows(); ++row) {
        const WordQuery& query = batch[row / probes].query;
        std::ranges::copy(probes == 1 ? query.sum(vectors) : vectors.unit(query.terms[row % probes].word),
                          units.row(row).begin());
        normalise(units.row(row));
    }

    // gensim looks among the best five for one that is not a query word in another case.
    std::vector<TopScores> tops(batch.size(), TopScores(5));
    // Sparse vectors take all candidates in one block, since preparing the questions for them is costly.
    Matrix scores(units.rows(), std::min<size_t>(vectors.sparseRows() != nullptr ? SIZE_MAX : 512, index.size()));
    for (WordId first = 0; first < index.size(); first += scores.columns()) {
        vectors.cosines(units, first, scores);
        const size_t count = std::min(scores.columns(), index.size() - first);
        for (size_t q = 0; q < batch.size(); ++q) {
            const std::span<float> row = scores.row(q * probes);
            for (size_t i = 0; probes == 3 && i < count; ++i) {
                row[i] = (1 + row[i]) / 2 * ((1 + scores.row(3 * q + 1)[i]) / 2) /
                         ((1 + scores.row(3 * q + 2)[i]) / 2 + 1e-6F);
            }
            for (WordId i = 0; i < count; ++i) {
                if (row[i] <= tops[q].threshold() || vectors.isZero(first + i)) continue;
                if (options.keepQueryWords || !batch[q].query.mentions(first + i)) tops[q].offer(first + i, row[i]);
            }
        }
    }
    for (size_t q = 0; q < batch.size(); ++q) {
        for (const Neighbour& candidate : tops[q].best()) {
            batch[q].answer = index.representative(candidate.word);
            if (options.keepQueryWords || !batch[q].query.mentions(index.representative(candidate.word))) break;
        }
    }
}

Json orNull(std::optional<double> value) {
    return value ? Json(*value) : Json();
}

Json tallyJson(const AnalogyScore::Tally& tally) {
    return {{"accuracy", orNull(tally.accuracy())},
            {"correct", tally.correct},
            {"answered", tally.answered},
            {"skipped", tally.skipped}};
}

}  // namespace

std::optional<double> AnalogyScore::Tally::accuracy() const {
    if (answered == 0) return std::nullopt;
    return static_cast<double>(correct) / static_cast<double>(answered);
}

Json AnalogyScore::json() const {
    Json result = tallyJson(total);
    Json& all = result["sections"] = Json::array();
    for (const Tally& section : sections) all.emplace_back(Json{{"name", section.name}}).update(tallyJson(section));
    return result;
}

Table AnalogyScore::table() const {
    Table result{{"Section", "Accuracy", "Correct", "Answered", "Questions"}};
    const auto add = [&](const Tally& tally) {
        result.rows.push_back({tally.name, Cell::figure(formatPercent(tally.accuracy())), Cell::integer(tally.correct),
                               Cell::integer(tally.answered), Cell::integer(tally.answered + tally.skipped)});
    };
    add(total);
    std::ranges::for_each(sections, add);
    return result;
}

Table AnalogyScore::failureTable() const {
    Table result{{"Section", "Question", "Expected", "Answer"}};
    for (const auto& [section, words, answer] : failures) {
        result.rows.push_back(
            {sections[section].name, fmt::format("{} : {} :: {} : ?", words[0], words[1], words[2]), words[3], answer});
    }
    return result;
}

std::function<bool(std::string_view)> coverageOf(const WordVectors& vectors, size_t restriction) {
    return [index = FoldedIndex(vectors, restriction)](std::string_view word) { return index.find(word).has_value(); };
}

AnalogyScore scoreAnalogies(const WordVectors& vectors, const AnalogySet& set, size_t restriction,
                            const SearchOptions& options, const Progress& progress) {
    const FoldedIndex index(vectors, restriction);
    AnalogyScore score;
    std::vector<Asked> asked;
    for (const AnalogySet::Section& section : set.sections) {
        score.sections.push_back({section.name});
        for (const AnalogyQuestion& question : section.questions) {
            const auto [a, b, c, d] = std::array{index.find(question[0]), index.find(question[1]),
                                                 index.find(question[2]), index.find(question[3])};
            if (a && b && c && d) {
                asked.push_back({score.sections.size() - 1, &question, {{{*b, 1}, {*c, 1}, {*a, -1}}, d}, {}});
            } else {
                ++score.sections.back().skipped;
                ++score.total.skipped;
            }
        }
    }

    constexpr size_t batchSize = 128;
    const size_t roundSize = 2 * batchSize * availableThreads();
    for (size_t first = 0; first < asked.size(); first += roundSize) {
        progress.step("Answering", static_cast<double>(first) / static_cast<double>(asked.size()));
        parallelFor(std::min(roundSize, asked.size() - first), batchSize, [&](size_t begin, size_t end) {
            answerBatch(vectors, index, options, std::span(asked).subspan(first + begin, end - begin));
        });
    }

    for (const Asked& each : asked) {
        const bool correct = each.answer == each.query.expected;
        for (AnalogyScore::Tally* tally : {&score.total, &score.sections[each.section]}) {
            ++tally->answered;
            tally->correct += correct ? 1 : 0;
        }
        if (!correct)
            score.failures.push_back(
                {each.section, *each.question, std::string(each.answer ? vectors.word(*each.answer) : "")});
    }
    return score;
}

Json SimilarityScore::json() const {
    return {
        {"spearman", orNull(spearman)}, {"pearson", orNull(pearson)}, {"pairs", pairs.size()}, {"skipped", skipped}};
}

Table SimilarityScore::table() const {
    const auto cell = [](std::optional<double> value) { return value ? Cell::real(*value, 4) : Cell::figure("n/a"); };
    return {{"Spearman", "Pearson", "Pairs used", "Skipped"},
            {{cell(spearman), cell(pearson), Cell::integer(pairs.size()), Cell::integer(skipped)}}};
}

Table SimilarityScore::failureTable() const {
    Table result{{"Word", "Other word", "Rating", "Cosine", "Rank gap"}};
    for (const Pair& pair : pairs) {
        result.rows.push_back({pair.rated.first, pair.rated.second, Cell::real(pair.rated.rating, 2),
                               Cell::real(pair.cosine, 3), Cell::real(pair.rankGap, 0)});
    }
    return result;
}

SimilarityScore scoreSimilarities(const WordVectors& vectors, const SimilaritySet& set, size_t restriction,
                                  const Progress& progress) {
    const FoldedIndex index(vectors, restriction);
    SimilarityScore score;
    std::vector<double> ratings;
    std::vector<double> cosines;
    for (const SimilaritySet::Pair& pair : set.pairs) {
        if (const auto done = &pair - set.pairs.data(); done % 256 == 0)
            progress.step("Scoring", static_cast<double>(done) / static_cast<double>(set.pairs.size()));
        const auto first = index.find(pair.first);
        const auto second = index.find(pair.second);
        if (!first || !second) continue;
        // This form is exactly symmetric, so that a pair that is listed in both orders is a tie.
        cosines.push_back(dot(vectors.unit(*first), vectors.unit(*second)));
        ratings.push_back(pair.rating);
        score.pairs.push_back({pair, cosines.back(), 0});
    }
    score.skipped = set.pairs.size() - score.pairs.size();
    score.spearman = spearman(ratings, cosines);
    score.pearson = pearson(ratings, cosines);

    const std::vector<double> byRating = meanRanks(ratings);
    const std::vector<double> byCosine = meanRanks(cosines);
    for (size_t i = 0; i < score.pairs.size(); ++i) score.pairs[i].rankGap = byCosine[i] - byRating[i];
    std::ranges::stable_sort(score.pairs, std::greater(), [](const auto& pair) { return std::abs(pair.rankGap); });
    return score;
}

}  // namespace lexiscope
