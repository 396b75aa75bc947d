#pragma once

#include "core/queries/common/query.h"
#include "core/queries/words/word_map.h"
#include "core/queries/words/word_space.h"

namespace lexiscope {

/// Word vectors projected onto a plane. The run's final snapshot decides the axes and the marked words, so that from
/// epoch to epoch only the points move.
struct MapQuery {
    /// Sees each frame while t-SNE or UMAP settles.
    using OnFrame = std::function<void(const MapQuery&, const WordMap&)>;

    static Signature signature();
    explicit MapQuery(QueryContext& context, const OnFrame& onFrame = {});
    Report report(QueryContext& context) const;

    WordSpace space;
    std::shared_ptr<const WordVectors> final;
    MapRequest request;
    std::optional<MapSubject> subject;
    WordMap map;
    double preserved;  ///< The share of each word's ten nearest neighbours that stay so on the map.
};

}  // namespace lexiscope
