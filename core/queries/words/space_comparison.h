#pragma once

#include "core/base/table.h"
#include "core/queries/words/unit_rows.h"

namespace lexiscope {

/// Compares two embedding spaces by each shared word's nearest neighbours (Gonen, Jawahar, Seddah and Goldberg 2020),
/// which needs no alignment, and by the error of an orthogonal Procrustes alignment.
struct SpaceComparison {
    struct Options {
        size_t neighbours = 0;  ///< 0 takes a tenth of the words, up to 100.
        size_t minCount = 0;    ///< In both corpora. 0 takes 50, or less if that would leave under 500 words.
        size_t words = 20000;   ///< At most this many of the most frequent words are compared.
    };

    struct Word {
        std::string name;
        std::array<std::optional<uint64_t>, 2> counts;
        float change;       ///< The fraction of the word's neighbours that differ between the two spaces.
        float seedChange;   ///< The change between the first space and its twin; NaN without a twin.
        float aligned;      ///< The cosine between its two vectors after the rotation.
        float noise = NAN;  ///< The largest change in the control among words of similar count; else NaN.
    };

    /// The two models, retrained on two random samples of the pooled text.
    using Control = std::array<std::shared_ptr<const WordVectors>, 2>;

    /// `twin` is the first space trained with another seed. Throws if the spaces share too few words.
    SpaceComparison(const WordVectors& first, const WordVectors& second, const WordVectors* twin, Options asked,
                    const Control& control = {}, const Progress& progress = {});

    Options options;              ///< The options, with each 0 replaced by the value chosen for it.
    std::vector<Word> words;      ///< In the first space's order.
    std::vector<size_t> ranking;  ///< Most changed first; ties go to the worst aligned.
    /// The mean of 1 − cosine after the rotation, on the 80% of words that it is fitted to and on the rest.
    double fittedError = 0;
    double heldOutError = NAN;

    std::optional<size_t> indexOf(std::string_view word) const;
    /// Returns the word's neighbours in both spaces, in the first only, and in the second only.
    std::array<std::vector<std::string>, 3> neighboursOf(size_t word) const;
    double meanChange(float Word::*which) const;
    /// Returns the words whose change exceeds the noise, in ranking order, or nothing without a control.
    std::optional<std::vector<std::string>> changedWords() const;
    Table table(size_t rows) const;
    /// Returns a row for each of these indices into `words`.
    Table table(std::span<const size_t> listed) const;
    std::string finding() const;
    Json json(size_t rows) const;

private:
    /// `counts` has each word's minimum count. `controls` has each word's minimum count and change in the control.
    void setNoise(const std::vector<uint64_t>& counts, std::vector<std::pair<uint64_t, float>> controls);
    void align(const Matrix& from, const Matrix& to);

    std::array<NeighbourGraph, 2> graphs_;
};

}  // namespace lexiscope
