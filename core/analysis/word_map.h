#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/neighbours.h"
#include "core/base/table.h"
#include "core/math/projection.h"

namespace lexiscope {

enum class MapKind {
    AnalogyPlane,  ///< Through an analogy's three words. Any other query gets NearQuery.
    NearQuery,     ///< PCA of the query's words and their nearest neighbours.
    Whole,         ///< PCA of all the words shown.
};

/// The names of the kinds, in order.
inline const std::vector<std::string> mapKindNames{"plane", "near", "pca"};

inline MapKind mapKindNamed(std::string_view name) {
    return name == mapKindNames[1]   ? MapKind::NearQuery
           : name == mapKindNames[2] ? MapKind::Whole
                                     : MapKind::AnalogyPlane;
}

/// A way of flattening unit vectors. Fitted once and applied to every epoch, it keeps the axes still.
struct MapAxes {
    MapKind kind;
    Plane plane;
    std::string method;  ///< In words, for the caption.
};

MapAxes fitMapAxes(const WordVectors& vectors, const std::optional<WordQuery>& query, MapKind kind, size_t words);

struct WordMap {
    std::vector<WordId> words;
    std::vector<Point> points;

    std::optional<size_t> indexOf(WordId word) const;
    Table table(const WordVectors& vectors) const;
};

/// The words that a map of this query must show, however rare they are: its own, the expected one and the answers.
std::vector<WordId> wordsToMark(const WordQuery& query, const Answers& answers);

/// The `count` most frequent words, then those of `extra` that are not among them. Zero vectors are left out.
WordMap drawWordMap(const WordVectors& vectors, const Plane& plane, size_t count,
                    const std::vector<WordId>& extra = {});

/// How many of a word's ten nearest on the map are among its ten nearest in the full space, as a fraction.
/// It is the mean over an evenly spaced sample of the map's words.
double neighboursPreserved(const WordVectors& vectors, const WordMap& map);

}  // namespace lexiscope
