#pragma once

#include "core/api/labeller.h"
#include "core/base/table.h"
#include "core/store/runs.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// A file's rows, each with the model's prediction appended. Plain text has an example on each line.
struct BulkLabels {
    /// `given` holds settings of taskFileDeclaration(); without them, the run's own columns are used where they exist.
    BulkLabels(const Run& run, const Labeller& model, const Corpus& corpus, const Json& given,
               const Progress& progress);

    Table table;
    Warnings warnings;
};

}  // namespace lexiscope
