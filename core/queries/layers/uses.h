#pragma once

#include "core/queries/common/query.h"
#include "core/queries/layers/word_uses.h"

namespace lexiscope {

/// The contextual embeddings of one word: in typed sentences first, then in a task's labelled ones, and then in the
/// run's training text. An imported run or a starter takes builtin:sentences for that.
struct Uses {
    static constexpr const char* usualLabels = "builtin:supersense";

    static Signature signature();
    /// Throws if the word has no uses, or if a typed sentence lacks it.
    explicit Uses(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Returns each use's sense: its label, or with `clusters` above 0, its k-means cluster in that layer.
    Words senses(size_t layer, size_t clusters) const;

    WordUses found;
    std::vector<std::pair<std::vector<Point>, double>> maps;  ///< WordUses::map of each layer.
};

/// Declares --sentence, --labels and --limit, which usesAskedFor() reads.
Declaration useOptions(const char* labels);
/// Returns the uses of the word that is the first argument, in the order that Uses describes. Throws if there are none.
std::vector<WordUse> usesAskedFor(QueryContext& context, const Run& run);

}  // namespace lexiscope
