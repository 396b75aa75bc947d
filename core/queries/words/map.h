#pragma once

#include "core/queries/common/query.h"
#include "core/queries/words/word_map.h"
#include "core/queries/words/word_space.h"

namespace lexiscope {

/// Word vectors projected onto a plane. The run's final snapshot decides the axes and the highlighted words, so that
/// only the points move from epoch to epoch.
struct MapQuery {
    /// Receives each intermediate layout while t-SNE or UMAP converges.
    using OnFrame = std::function<void(const MapQuery&, const WordMap&)>;

    static Signature signature();
    explicit MapQuery(QueryContext& context, const OnFrame& onFrame = {});
    Report report(QueryContext& context) const;

    WordSpace space;
    std::shared_ptr<const WordVectors> final;
    MapRequest request;
    std::optional<MapSubject> subject;
    WordMap map;
    double preserved;  ///< The fraction of each word's ten nearest neighbours that the projection preserves.
};

}  // namespace lexiscope
