// Count-based word vectors (Jurafsky and Martin, "Vector Semantics and Embeddings").
//
//     one-hot   1 in the word's own dimension, and 0 elsewhere
//     tfidf     (1 + log₁₀ count) · log₁₀(documents / documents that contain the word), for each document
//     ppmi      max(0, log₂ P(word, context) / P(word) P(context)), for each context word
//     lsa       U Σ^p, where U Σ Vᵀ is the truncated SVD of a PPMI, TF-IDF or count matrix (Deerwester et al. 1990)

#include "core/models/words/counts/counts.h"

#include <numeric>

#include "core/api/word_insides.h"
#include "core/base/stopwatch.h"
#include "core/math/svd.h"
#include "core/math/weighting.h"
#include "core/models/words/sparse_vectors.h"
#include "core/models/words/vector_settings.h"

namespace lexiscope::counts {
namespace {

using Recipe = Counted::Recipe;
using Weighting = Recipe::Weighting;

/// `matrix` is "counts", "tfidf" or "ppmi".
Recipe recipeOf(const std::string& matrix, const Settings& settings) {
    const Json& values = settings.json();
    return {matrix == "ppmi"    ? Weighting::Ppmi
            : matrix == "tfidf" ? Weighting::TfIdf
                                : Weighting::None,
            matrix == "ppmi" ? settings.count("window") : 0, values.value("context-smoothing", 1.0),
            values.value("shift", 1.0), values.value("singular-power", 1.0)};
}

template <typename Vectors>
class CountedVectors : public Vectors, public Counted {
public:
    CountedVectors(const Tensors& weights, const Settings& settings, const Recipe& recipe)
        : Vectors(weights, TextSettings(settings)), recipe_(recipe) {}

    const Recipe& recipe() const override { return recipe_; }

private:
    Recipe recipe_;
};

class TfIdfVectors : public CountedVectors<SparseVectors>, public DocumentSearch {
public:
    using CountedVectors::CountedVectors;

    Vector documentCosines(std::span<const WordId> terms) const override {
        const SparseMatrix& matrix = *sparseRows();
        Vector cosines(matrix.width);
        Vector lengths(matrix.width);
        for (size_t i = 0; const float weight : matrix.cells.values)
            lengths[matrix.cells.columns[i++]] += weight * weight;
        std::map<WordId, double> counts;
        for (const WordId term : terms) ++counts[term];
        float length = 0;
        for (const auto& [term, times] : counts) {
            // A term that is in every document has an empty row.
            if (isZero(term)) continue;
            const auto weight = static_cast<float>(
                tfIdf(times, static_cast<double>(matrix.values(term).size()), static_cast<double>(matrix.width)));
            addScaled(cosines, weight, vector(term));
            length += weight * weight;
        }
        for (size_t i = 0; i < cosines.size(); ++i) cosines[i] /= std::max(1e-30F, std::sqrt(length * lengths[i]));
        return cosines;
    }
};

SparseMatrix weightedCounts(const TokenizedText& text, const Vocabulary& words, const Recipe& recipe, int threads,
                            const Progress& progress) {
    if (recipe.window == 0) {
        progress.step("Counting", 0);
        const SparseMatrix counts = termCounts(text, words.size());
        const auto weigh = [&](size_t word, SparseRow& row) {
            const auto own = counts.values(word);
            for (size_t i = 0; i < own.size(); ++i) {
                const double weight =
                    recipe.weighting == Weighting::None
                        ? own[i]
                        : tfIdf(own[i], static_cast<double>(own.size()), static_cast<double>(counts.width));
                if (weight > 0) row.add(counts.columns(word)[i], weight);
            }
        };
        return SparseMatrix::build(words.size(), counts.width, weigh, {"Weighting", threads, counts.starts.back()},
                                   progress);
    }
    const Cooccurrences counts(text, words.size(), {recipe.window});
    const Ppmi ppmi(counts.totals(), recipe.smoothing, recipe.shift);
    const auto weigh = [&](size_t word, SparseRow& row) {
        SparseRow own;
        counts.count(word, own);
        for (size_t i = 0; i < own.columns.size(); ++i) {
            if (const double weight = ppmi(word, own.columns[i], own.values[i]); weight > 0)
                row.add(own.columns[i], weight);
        }
    };
    return SparseMatrix::build(words.size(), words.size(), weigh,
                               {"Counting", threads, expectedCells(words, recipe.window)}, progress);
}

/// The size of a run's matrix, estimated before counting.
struct Shape {
    /// An empty `recipe` means one-hot vectors.
    Shape(const TokenizedText& text, const Settings& settings, const std::optional<Recipe>& recipe)
        : words(vectors::vocabularyOf(text, settings)), columns(words.size()), cells(words.size()) {
        if (!recipe) return;
        if (recipe->window > 0) {
            vectors::requireNeighbours(text, words.size());
            cells = expectedCells(words, recipe->window);
        } else {
            columns = text.documentEnds.size();
            cells = 0;
            for (const uint64_t count : words.counts) cells += std::min<uint64_t>(count, columns);
        }
        if (columns == 1) {
            throw Error(
                "The text is a single document, so {}. Say what a document is with --documents paragraph or "
                "--documents line, or give a folder of files.",
                recipe->weighting == Weighting::TfIdf
                    ? "every word is in all documents and has the weight log(1 / 1) = 0"
                    : "every word's vector would be one count");
        }
        if (settings.json().contains("dim")) rank = std::min({settings.count("dim"), words.size(), columns});
    }

    Estimate estimate(size_t tokens) const {
        const uint64_t matrixBytes = 8 * cells;
        if (rank == 0) return {words.size(), columns, cells, 0, 2 * matrixBytes + 8 * tokens, matrixBytes};
        const uint64_t factorBytes = 4 * (words.size() + columns) * (svdWidth(words.size(), columns, rank) + rank);
        return {words.size(), rank, words.size() * rank, 0, 2 * matrixBytes + factorBytes, 4 * words.size() * rank};
    }

    /// Estimates the time from the number of operations, because counting is too fast and uneven to time by a trial.
    double seconds(size_t tokens, int threads) const {
        const double counting = 3e-8 * static_cast<double>(tokens + cells);
        if (rank == 0) return counting;
        const size_t width = svdWidth(words.size(), columns, rank);
        return counting + 1e-10 / threads *
                              static_cast<double>(svdRounds(words.size(), columns, cells, rank) * width *
                                                  (2 * cells + 4 * width * (words.size() + columns)));
    }

    Vocabulary words;
    size_t columns;
    size_t cells;
    size_t rank = 0;  ///< The rank of the SVD; 0 if the matrix is not factorised.
};

Outcome countVectors(const TrainingData& data, const Settings& settings, const std::optional<Recipe>& recipe,
                     TrainingSink& sink) {
    const Stopwatch watch;
    const Shape shape(*data.train, settings, recipe);
    const Progress progress = vectors::progressOf(sink);
    const auto threads = static_cast<int>(settings.integer("threads"));
    progress.step("Counting", 0);
    SparseMatrix matrix = recipe
                              ? weightedCounts(*data.train, shape.words, *recipe, threads, progress)
                              : SparseMatrix::build(
                                    shape.columns, shape.columns, [](size_t word, SparseRow& row) { row.add(word, 1); },
                                    {"Counting", 1}, progress);
    if (matrix.starts.back() == 0) {
        throw Error("Every weight is zero: {}.", recipe && recipe->window > 0
                                                     ? "no pair of words is as frequent as --shift asks"
                                                     : "each word is in every document");
    }
    vectors::warnOfUnusedText(data, sink);
    Snapshot snapshot{.parameters = matrix.starts.back()};
    std::map<std::string, double> figures{{"cells", static_cast<double>(matrix.starts.back())}};
    if (recipe && shape.rank > 0) {
        if (shape.rank < settings.count("dim"))
            sink.warn(fmt::format("A table of {} by {} has only {}.", shape.words.size(), shape.columns,
                                  countOf(shape.rank, "dimension")));
        const Svd svd = truncatedSvd(matrix, {shape.rank, threads}, progress);
        const auto square = [](double sum, double value) { return sum + value * value; };
        figures["share_kept"] = std::accumulate(svd.values.begin(), svd.values.end(), 0.0, square) /
                                std::accumulate(matrix.cells.values.begin(), matrix.cells.values.end(), 0.0, square);
        snapshot.weights = DenseVectors::store(shape.words, svd.scaledLeft(recipe->singularPower), shape.rank);
        snapshot.parameters = shape.words.size() * shape.rank;
    } else {
        snapshot.weights = SparseVectors::store(shape.words, std::move(matrix));
    }
    snapshot.position = {data.train->tokens.size(), 1, watch.seconds()};
    for (const auto& [name, value] : figures) sink.record("table/" + name, snapshot.position, value);
    sink.save(snapshot);
    return Outcome::Finished;
}

Family countedFamily(Family described, const std::function<std::optional<Recipe>(const Settings&)>& recipeFor) {
    described.capabilities.insert(described.capabilities.begin(), WordVectors::capability);
    described.declaration =
        described.declaration + vectors::sharedSettings({"min-count", "max-vocab"}) + vectors::corpusSettings();
    described.smallTextDefaults = declaredAmong(described.declaration, {{"min-count", 1}, {"context-smoothing", 1.0}});
    described.measure = [=](const TrainingData& data, const Settings& settings) {
        return Shape(*data.train, settings, recipeFor(settings)).estimate(data.train->tokens.size());
    };
    described.timeTrial = [=](const TrainingData& data, const Settings& settings) {
        return Shape(*data.train, settings, recipeFor(settings))
            .seconds(data.train->tokens.size(), static_cast<int>(settings.integer("threads")));
    };
    described.train = [=](const TrainingData& data, const Settings& settings, const std::optional<Snapshot>&,
                          TrainingSink& sink) { return countVectors(data, settings, recipeFor(settings), sink); };
    return described;
}

/// Completes a family whose runs load as `Vectors`. `weighting` is fixed, or if null is the value of --of.
template <typename Vectors>
Family weightedFamily(Family described, const char* weighting) {
    const auto recipeFor = [=](const Settings& settings) {
        return recipeOf(weighting != nullptr ? weighting : settings.text("of"), settings);
    };
    described.load = [=](const Tensors& weights, const Settings& settings) {
        return std::make_shared<Vectors>(weights, settings, recipeFor(settings));
    };
    return countedFamily(std::move(described), recipeFor);
}

Declaration ppmiDeclaration() {
    const Declaration own{
        Setting{"context-smoothing", "Context smoothing", 0.75,
                "α: context counts are raised to this power, which lowers rare contexts' PMI; 1 is plain PPMI."}
            .between(0.01, 1),
        Setting{"shift", "Shift", 1.0, "k: log₂ k is subtracted from every PMI, like k negative samples in skip-gram."}
            .between(1, 1e6)
            .asAdvanced()};
    return withHelp(vectors::sharedSettings({"window"}), "window", "The number of context words on each side.") + own;
}

}  // namespace

Family oneHotFamily() {
    return countedFamily({.name = "one-hot",
                          .title = "One-hot",
                          .summary = "A dimension for each word, so that no two words are alike at all.",
                          .presets = {{"default", "There is nothing to tune."}},
                          .load =
                              [](const Tensors& weights, const Settings& settings) {
                                  return std::make_shared<SparseVectors>(weights, TextSettings(settings));
                              }},
                         [](const Settings&) { return std::nullopt; });
}

Family tfIdfFamily() {
    return weightedFamily<TfIdfVectors>(
        {.name = "tfidf",
         .title = "TF-IDF",
         .summary = "A word's weight in each document: high where it is frequent there and rare elsewhere.",
         .capabilities = {Counted::capability, DocumentSearch::capability},
         .presets = {{"default", "A dimension for each document."}}},
        "tfidf");
}

Family ppmiFamily() {
    return weightedFamily<CountedVectors<SparseVectors>>(
        {.name = "ppmi",
         .title = "PPMI",
         .summary = "How much more often than by chance a word occurs near each other word.",
         .capabilities = {Counted::capability},
         .declaration = ppmiDeclaration(),
         .presets = {{"default", "A dimension for each context word."}},
         .sizeSettings = {"window"}},
        "ppmi");
}

Family lsaFamily() {
    const Declaration own{
        Setting{"of", "Matrix", "ppmi",
                "The matrix to factorise: word-context PPMI, or term-document TF-IDF or raw counts."}
            .oneOf({"ppmi", "tfidf", "counts"}),
        Setting{"singular-power", "Singular value power", 0.5,
                "p in the embeddings U Σ^p. 1 is classic LSA; less gives later dimensions more weight."}
            .atMost(2)
            .asAdvanced()};
    return weightedFamily<CountedVectors<DenseVectors>>(
        {.name = "lsa",
         .title = "LSA",
         .summary = "A matrix of weighted counts, reduced to a few dense dimensions by truncated SVD.",
         .capabilities = {Counted::capability},
         .declaration = vectors::sharedSettings({"dim"}) + own + ppmiDeclaration(),
         .presets = {{"default", "The SVD of PPMI."},
                     {"classic", "U Σ from the SVD of TF-IDF.", {{"of", "tfidf"}, {"singular-power", 1.0}}},
                     {"tiny", "Two dimensions, for a few pasted sentences.", {{"dim", 2}, {"window", 2}}}},
         .sizeSettings = {"dim", "window"}},
        nullptr);
}

}  // namespace lexiscope::counts
