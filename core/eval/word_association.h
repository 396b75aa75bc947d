#pragma once

#include "core/api/word_vectors.h"
#include "core/formats/association_lists.h"

namespace lexiscope {

/// The word-embedding association test, WEAT (Caliskan, Bryson and Narayanan 2017). A target word's association is its
/// mean cosine to the first attributes, less its mean cosine to the second.
struct AssociationTest {
    struct Target {
        std::string word;
        double association;
    };

    /// Words that have no vector are left out. Throws if a list has none left, or a word is in both lists of targets.
    AssociationTest(const WordVectors& vectors, const AssociationLists& lists);

    std::array<std::vector<Target>, 2> targets;
    std::vector<std::string> missing;
    /// The difference between the mean associations of the two target lists, over the sample standard deviation of all.
    double effectSize;
    /// One-sided: the share of the ways to divide the targets into lists of these sizes that give at least that
    /// difference.
    double pValue;
    size_t permutations;
    bool exact;  ///< Whether every division was tried, and not a seeded sample.

private:
    void permute(std::vector<double> associations);
};

}  // namespace lexiscope
