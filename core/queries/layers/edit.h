#pragma once

#include "core/api/contextual.h"
#include "core/base/table.h"
#include "core/queries/common/query.h"
#include "core/text/task.h"

namespace lexiscope {

/// How far each word's states move when a sentence is edited: |after − before| over the longer of the two.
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

    /// Throws if either has no words, or if they are the same.
    EditEffect(const Contextual& model, std::string_view original, std::string_view edited);

    Words words;  ///< Of the edited sentence.
    // The words in between are the edit; the others are matched with those of the original.
    size_t first = 0;
    size_t end = 0;
    std::vector<Row> rows;

    /// The largest move among the states that cannot see the edit, if there are any.
    std::optional<double> largestUnseen() const;
    std::string finding() const;
    Table table() const;
};

}  // namespace lexiscope
