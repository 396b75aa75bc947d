#pragma once

#include "core/queries/words/word_map.h"
#include "views/pages/words/inquiry.h"
#include "views/plots/scatter_plot.h"

namespace lexiscope {

/// The first run's map with the inquiry's query on it, ready to show. It is made off the window's thread.
struct MapDrawing {
    /// `onFrame` sees t-SNE and UMAP settle. A map of a list shows no query.
    MapDrawing(const Inquiry& inquiry, MapRequest asked, const Progress& progress,
               const std::function<void(ScatterData)>& onFrame);

    Inquiry::Space space;
    MapRequest request;  ///< With examples in place of empty formulas.
    std::string query;   ///< Empty if it has no answer.
    std::shared_ptr<const WordMap> map;
    ScatterData cloud;
    std::string caption;
    std::string note;

private:
    ScatterData cloudOf(const std::shared_ptr<const WordMap>& drawn, int colour) const;
    void showAnalogy(const std::array<WordId, 3>& words, const Plane& plane, const WordVectors& newest);

    std::optional<MapSubject> subject_;
};

}  // namespace lexiscope
