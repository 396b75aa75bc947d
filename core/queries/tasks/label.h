#pragma once

#include "core/queries/common/query.h"
#include "core/queries/tasks/bulk_labels.h"
#include "core/queries/tasks/typed_labels.h"

namespace lexiscope {

/// A task model's answer for a typed example, or for each row of a file.
struct Labels {
    static Signature signature();
    explicit Labels(QueryContext& context);
    Report report(QueryContext& context) const;

    LabelSet labels;
    Words texts;
    std::optional<TypedLabels> typed;  ///< Empty for a file, and while a card has too few texts.
    std::optional<BulkLabels> file;
};

}  // namespace lexiscope
