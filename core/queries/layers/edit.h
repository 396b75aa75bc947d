#pragma once

#include "core/api/contextual.h"
#include "core/base/table.h"
#include "core/queries/common/query.h"
#include "core/text/task.h"

namespace lexiscope {

/// The change in each word's hidden states when a sentence is edited: |after − before| / max(|after|, |before|).
struct EditEffect {
    static Signature signature();
    explicit EditEffect(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Row {
        enum class Sees { Itself, Before, After, All };

        std::string name;  ///< A layer, or one direction of it.
        Sees sees;
        Vector moves;
    };

    /// Throws if either sentence has no words, or if the two are the same.
    EditEffect(const Contextual& model, std::string_view original, std::string_view edited);

    Words words;  ///< The words of the edited sentence.
    // The words in [first, end) are the edit. The others are aligned with the words of the original.
    size_t first = 0;
    size_t end = 0;
    std::vector<Row> rows;

    /// Returns the largest change among the hidden states whose context excludes the edit, if there are any.
    std::optional<double> largestUnseen() const;
    std::string finding() const;
    Table table() const;
};

}  // namespace lexiscope
