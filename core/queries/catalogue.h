#pragma once

#include "core/queries/common/query.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

/// A query, for code that handles all queries alike.
struct CatalogueEntry {
    const Signature& signature;
    Report (*report)(ModelCache& cache, Request request, bool wantsJson, const Progress& progress);
};

/// Every query, in the order in which the command line lists them.
const std::vector<CatalogueEntry>& queryCatalogue();

}  // namespace lexiscope
