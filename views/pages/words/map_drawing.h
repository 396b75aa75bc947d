#pragma once

#include "core/queries/common/query.h"
#include "core/queries/words/map.h"
#include "core/queries/words/word_map.h"
#include "core/store/runs.h"
#include "views/plots/scatter_plot.h"

namespace lexiscope {

/// A map of words with the query marked on it. It is built in the background, ready to show.
struct MapDrawing {
    MapDrawing(Answer<MapQuery> answer, const Run& run);

    Answer<MapQuery> found;
    ScatterData cloud;
    std::string caption;
    std::string note;
};

/// Returns the points, labels and marked words of a map, or of one frame while it settles.
ScatterData cloudOf(const MapQuery& query, const WordMap& map, int colour);

}  // namespace lexiscope
