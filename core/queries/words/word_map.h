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
    AnalogyPlane,  ///< The plane through an analogy's three words. Any other query gets NearQuery.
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
    size_t words = 5000;            ///< The number of most frequent words to show.
    std::vector<std::string> list;  ///< If not empty, only these words are shown.
    std::array<std::string, 2> formulas;
    uint64_t seed = 1;
    size_t clusters = 0;
    Path cache;              ///< A folder in which to keep t-SNE and UMAP maps, or empty.
    size_t perplexity = 30;  ///< For t-SNE: about how many neighbours each word attends to.
    size_t neighbours = 15;  ///< The same for UMAP.
};

struct WordMap {
    MapKind kind;
    std::string method;  ///< A description of the projection, for the caption.
    std::vector<WordId> words;
    std::vector<Point> points;
    std::optional<Plane> plane;    ///< Empty for t-SNE and UMAP.
    std::vector<size_t> clusters;  ///< Each word's k-means cluster in the original space, if asked for.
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

/// Leaves out zero vectors. A plane is fitted to `newest`, so that it is the same at every epoch. `onFrame` gets the
/// intermediate layouts of t-SNE and UMAP.
WordMap drawWordMap(const WordVectors& vectors, const WordVectors& newest, const MapRequest& request,
                    const std::optional<MapSubject>& subject = {}, const Progress& progress = {},
                    const std::function<void(const WordMap&)>& onFrame = {});

/// Returns the fraction of a word's ten nearest neighbours on the map that are among its ten nearest in the original
/// space, averaged over an evenly spaced sample of the map's words.
double neighboursPreserved(const WordVectors& vectors, const WordMap& map);

}  // namespace lexiscope
