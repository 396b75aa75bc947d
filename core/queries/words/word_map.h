#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/table.h"
#include "core/eval/neighbours.h"
#include "core/math/projection.h"

namespace lexiscope {

enum class MapKind {
    AnalogyPlane,  ///< Through an analogy's three words. Any other query gets NearQuery.
    NearQuery,     ///< PCA of the query's words and their nearest neighbours.
    Whole,         ///< PCA of all the words shown.
    Tsne,
    Umap,
    Formulas,  ///< Each word's cosines to two sums of words.
};

/// The names of the kinds, in order.
inline const std::vector<std::string> mapKindNames{"plane", "near", "pca", "tsne", "umap", "axes"};
MapKind mapKindNamed(std::string_view name);

struct MapRequest {
    MapKind kind = MapKind::Whole;
    size_t words = 5000;            ///< So many of the most frequent,
    std::vector<std::string> list;  ///< or only these.
    std::array<std::string, 2> formulas;
    uint64_t seed = 1;
    size_t clusters = 0;
    Path cache;  ///< A folder in which to keep t-SNE and UMAP maps, or empty.
};

struct WordMap {
    MapKind kind;
    std::string method;  ///< In words, for the caption.
    std::vector<WordId> words;
    std::vector<Point> points;
    std::optional<Plane> plane;    ///< Unless the map is t-SNE or UMAP.
    std::vector<size_t> clusters;  ///< Found in the full space, if any were asked for.
    std::string warning;

    std::optional<size_t> indexOf(WordId word) const;
    Table table(const WordVectors& vectors) const;
};

/// A query, with the words that its map must show however rare they are: its own, the expected one and the answers.
struct MapSubject {
    MapSubject(WordQuery asked, const Answers& answers);

    WordQuery query;
    std::vector<WordId> marked;
};

/// Zero vectors are left out. A plane is fitted to `newest`, so that it stays still from epoch to epoch.
/// t-SNE and UMAP add no rare word for the subject, so that one map serves every query; `onFrame` sees them settle.
WordMap drawWordMap(const WordVectors& vectors, const WordVectors& newest, const MapRequest& request,
                    const std::optional<MapSubject>& subject = {}, const Progress& progress = {},
                    const std::function<void(const WordMap&)>& onFrame = {});

/// How many of a word's ten nearest on the map are among its ten nearest in the full space, as a fraction.
/// It is the mean over an evenly spaced sample of the map's words.
double neighboursPreserved(const WordVectors& vectors, const WordMap& map);

}  // namespace lexiscope
