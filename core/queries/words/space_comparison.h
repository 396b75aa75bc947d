#pragma once

#include "core/base/table.h"
#include "core/queries/words/unit_rows.h"

namespace lexiscope {

/// How the words that two spaces share differ in their neighbours (Gonen, Jawahar, Seddah and Goldberg 2020), which
/// needs no common axes; and how well one space can be turned onto the other.
struct SpaceComparison {
    struct Options {
        size_t neighbours = 0;  ///< 0 takes a tenth of the words, up to 100.
        size_t leastCount = 0;  ///< In both corpora. 0 takes 50, or less if that would leave under 500 words.
        size_t words = 20000;   ///< The most frequent of those.
    };

    struct Word {
        std::string name;
        std::array<std::optional<uint64_t>, 2> counts;
        float change;       ///< The share of its neighbours that the two spaces do not have in common.
        float seedChange;   ///< The same between the first space and its twin; NaN without one.
        float aligned;      ///< The cosine between its two vectors after the rotation.
        float noise = NAN;  ///< The most that sampling the text changes a word of its count; NaN without a control.

        bool hasChanged() const { return change > noise; }
    };

    /// The two models again, trained on two samples of one text.
    using Control = std::array<std::shared_ptr<const WordVectors>, 2>;

    /// `twin` is the first space as another seed gives it. Throws if they have too few words in common.
    SpaceComparison(const WordVectors& first, const WordVectors& second, const WordVectors* twin, Options asked,
                    const Control& control = {}, const Progress& progress = {});

    Options options;              ///< As resolved.
    std::vector<Word> words;      ///< In the first space's order.
    std::vector<size_t> ranking;  ///< Most changed first; of equal ones, the worst aligned.
    /// Mean 1 − cosine after the rotation. It is fitted on four words in five.
    double fittedError = 0;
    double heldOutError = NAN;

    std::optional<size_t> indexOf(std::string_view word) const;
    /// Its neighbours in both spaces, in the first alone, and in the second alone.
    std::array<std::vector<std::string>, 3> neighboursOf(size_t word) const;
    double meanChange(float Word::*which) const;
    /// The words whose change exceeds the noise, in the order of the ranking. Nothing without a control.
    std::optional<std::vector<std::string>> changedWords() const;
    Table table(size_t rows) const;
    std::string finding() const;
    Json json(size_t rows) const;

private:
    /// `counts` are each word's smaller count, and `controls` the same with its change, between the control's spaces.
    void setNoise(const std::vector<uint64_t>& counts, std::vector<std::pair<uint64_t, float>> controls);
    void align(const Matrix& from, const Matrix& to);

    std::array<NeighbourGraph, 2> graphs_;
};

}  // namespace lexiscope
