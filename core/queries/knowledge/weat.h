#pragma once

#include "core/eval/word_association.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// A word-embedding association test on one run, and on the runs that differ from it only in their seed.
struct Weat {
    /// The options that give the lists in place of a file.
    static constexpr std::array<const char*, 4> listOptions{"targets-x", "targets-y", "attributes-a", "attributes-b"};
    /// Model-written lists, which a card starts with.
    static constexpr std::array<const char*, 4> exampleLists{
        "flowers: rose, lily, violet, daisy, tulip, orchid, poppy, blossom",
        "insects: ant, flea, wasp, moth, beetle, fly, mosquito, locust",
        "pleasant: love, sweet, lovely, gentle, delight, beauty, happy, fragrant",
        "unpleasant: filth, disease, hate, harm, ugly, pain, rotten, nasty"};

    static Signature signature();
    explicit Weat(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Returns one row: the effect size, the p-value, the missing words and the range over seeds.
    Table summary() const;
    Table table() const;
    Warnings warnings() const;

    AssociationLists lists;
    AssociationTest test;
    std::vector<double> overSeeds;  ///< The effect sizes of this run and its twins. It is empty if there are no twins.
};

}  // namespace lexiscope
