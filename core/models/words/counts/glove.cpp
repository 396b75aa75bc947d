// GloVe (Pennington, Socher and Manning 2014) fits embeddings to the logarithms of co-occurrence counts X:
//
//     loss = Σ f(X) (w · w̃ + b + b̃ − log X)²  over the non-zero counts,   f(X) = min(1, (X / x_max)^0.75)
//
// As in the authors' code, a context word at distance d counts 1 / d, the embedding is w + w̃, and AdaGrad optimises.
// That code shuffles all counts on disk. This code splits each row into a few segments and shuffles the segments, which
// keeps a word's embedding in the CPU cache. A row that does not fit in memory is recounted whenever it is needed.

#include <cmath>

#include "core/api/word_insides.h"
#include "core/kernels/rows.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/words/counts/counts.h"
#include "core/models/words/row_training.h"
#include "core/models/words/vector_settings.h"

namespace lexiscope::counts {
namespace {

size_t maxCellsKept(const Settings& settings) {
    return settings.count("count-memory") * 1'000'000 / 8;
}

/// The embeddings and biases of the words, or of the contexts. Each is followed by its AdaGrad accumulator.
struct Side {
    Side(size_t words, size_t dimension, Random& random) : rows(2 * words, dimension), biases(words, 2) {
        for (size_t word = 0; word < words; ++word) {
            for (float& value : rows.row(2 * word).first(dimension))
                value = (random.uniform() - 0.5F) / static_cast<float>(dimension);
        }
    }

    kernels::GloveSide view() { return {rows.data(), biases.data()}; }

    void store(const std::string& name, Tensors& state) const {
        state[name] = rows.stored();
        state[name + ".biases"] = Tensor::over({biases.data(), 2 * biases.rows()}, {biases.rows(), 2});
    }

    void restore(const std::string& name, const Tensors& state) {
        rows.restore(state, name);
        const Tensor& stored = tensorNamed(state, name + ".biases", 2);
        requireShape(stored, name + ".biases", {biases.rows(), 2});
        std::ranges::copy(stored.values<float>(), biases.data());
    }

    vectors::Rows rows;
    Matrix biases;
};

class Glove : public vectors::RowModel {
public:
    Glove(const TokenizedText& text, Vocabulary vocabulary, const Settings& settings, const Progress& progress)
        : vocabulary_(std::move(vocabulary)),
          dimension_(settings.count("dim")),
          tokens_(text.tokens.size()),
          random_(settings.count("seed")),
          step_{paddedSize(dimension_), static_cast<float>(std::log(settings.real("x-max"))), 0.75F,
                static_cast<float>(settings.real("lr"))},
          counts_(text, vocabulary_.size(), {settings.count("window"), true}),
          kept_(SparseMatrix::build(
              vocabulary_.size(), vocabulary_.size(), [this](size_t word, SparseRow& row) { count(word, row); },
              {"Counting", static_cast<int>(settings.integer("threads")),
               2 * expectedCells(vocabulary_, settings.count("window")), maxCellsKept(settings)},
              progress)) {
        Random random = random_.fork(0);
        sides_.emplace_back(vocabulary_.size(), dimension_, random);
        sides_.emplace_back(vocabulary_.size(), dimension_, random);
        for (WordId word = 0; word < vocabulary_.size(); ++word) {
            const auto parts = static_cast<uint32_t>(
                std::clamp(std::sqrt(static_cast<double>(vocabulary_.counts[word])) / 4, 1.0, 32.0));
            for (uint32_t part = 0; part < parts; ++part) segments_.push_back({word, part, parts});
        }
        random.shuffle(segments_);
    }

    size_t length(const std::string& role) const override { return role == "train" ? tokens_ : 0; }

    Stepper stepper(const std::string& /*role*/) override {
        return [this](const vectors::Chunk& chunk) {
            kernels::Loss loss;
            for (size_t i = chunk.begin * segments_.size() / tokens_; i < chunk.end * segments_.size() / tokens_; ++i) {
                const kernels::Loss own = fit(segments_[i], chunk.rate > 0);
                loss = {loss.total + own.total, loss.predictions + own.predictions};
            }
            return loss;
        };
    }

    double untrainedLoss() const override { return std::pow(std::log(2 * vocabulary_.counts[0]), 2); }

    Tensors weights() const override {
        Vector sums(vocabulary_.size() * dimension_);
        for (size_t word = 0; word < vocabulary_.size(); ++word) {
            for (const Side& side : sides_)
                addScaled({&sums[word * dimension_], dimension_}, 1, side.rows.row(2 * word));
        }
        return DenseVectors::store(vocabulary_, std::move(sums), dimension_);
    }

    Tensors state() const override {
        Tensors state;
        sides_[0].store("words", state);
        sides_[1].store("contexts", state);
        return state;
    }

    void restore(const Snapshot& snapshot) override {
        sides_[0].restore("words", snapshot.state);
        sides_[1].restore("contexts", snapshot.state);
    }

private:
    struct Segment {
        WordId word;
        uint32_t part;
        uint32_t parts;
    };

    /// Fills `row` with a word's log co-occurrence counts, in a shuffled order that is the same on every call.
    void count(size_t word, SparseRow& row) const {
        counts_.count(word, row);
        for (float& value : row.values) value = std::log(value);
        random_.fork(word + 1).shuffle(row.columns);
        random_.fork(word + 1).shuffle(row.values);
    }

    kernels::Loss fit(Segment segment, bool learning) {
        SparseRow recounted;
        const bool kept = segment.word < kept_.rows();
        if (!kept) count(segment.word, recounted);
        const std::span<const uint32_t> columns = kept ? kept_.columns(segment.word) : recounted.columns;
        const std::span<const float> values = kept ? kept_.values(segment.word) : recounted.values;
        const size_t begin = values.size() * segment.part / segment.parts;
        kernels::GloveStep step = step_;
        if (!learning) step.rate = 0;
        return kernels::trainGlove(sides_[0].view(), sides_[1].view(), step, segment.word, columns.data() + begin,
                                   values.data() + begin, values.size() * (segment.part + 1) / segment.parts - begin);
    }

    Vocabulary vocabulary_;
    size_t dimension_;
    size_t tokens_;
    Random random_;
    kernels::GloveStep step_;
    Cooccurrences counts_;
    SparseMatrix kept_;  ///< The rows of the most frequent words, which cost most to recount.
    std::vector<Side> sides_;
    std::vector<Segment> segments_;
};

class GloveVectors : public DenseVectors, public CountFit {
public:
    GloveVectors(const Tensors& weights, const Settings& settings)
        : DenseVectors(weights, TextSettings(settings)), weights_(weights), window_{settings.count("window"), true} {}

    ContextWindow window() const override { return window_; }

    float fittedLogCount(WordId word, WordId context) const override {
        const auto own = [&](const char* name, size_t id, size_t width) {
            return tensorNamed(weights_, name, 2).values<float>().subspan(2 * id * width, width);
        };
        return dot(own("words", word, dimension()), own("contexts", context, dimension())) +
               own("words.biases", word, 1)[0] + own("contexts.biases", context, 1)[0];
    }

private:
    Tensors weights_;
    ContextWindow window_;
};

Estimate measureGlove(const TrainingData& data, const Settings& settings) {
    const Vocabulary words = vectors::vocabularyOf(*data.train, settings);
    vectors::requireNeighbours(*data.train, words.size());
    const size_t dimension = settings.count("dim");
    const uint64_t matrixBytes = sizeof(float) * words.size() * dimension;
    const uint64_t countBytes = 8 * std::min(maxCellsKept(settings), expectedCells(words, settings.count("window")));
    return {.vocabulary = words.size(),
            .dimension = dimension,
            .parameters = 2 * words.size() * (dimension + 1),
            .memoryBytes = countBytes + 8 * data.train->tokens.size() + 10 * matrixBytes,
            .diskBytes = (vectors::snapshotsKept(settings) + 8) * matrixBytes};
}

double timeGlove(const TrainingData& data, const Settings& settings) {
    // The cost is proportional to the number of non-zero counts, so a trial on the text's start is scaled by that.
    const TokenizedText start = data.train->slice(0, std::min<size_t>(data.train->tokens.size(), 100000));
    const Vocabulary words = start.types.frequent(1, 1 + (size_t{1} << 20) / settings.count("dim"));
    Glove model(start, words, settings, {});
    const size_t reach = settings.count("window");
    return vectors::timeRows(model, settings, start.tokens.size()) *
           static_cast<double>(expectedCells(vectors::vocabularyOf(*data.train, settings), reach)) /
           static_cast<double>(expectedCells(words, reach));
}

}  // namespace

Family gloveFamily() {
    Declaration shared =
        vectors::sharedSettings({"dim", "window", "epochs", "min-count", "lr", "max-vocab", "snapshots"});
    shared = withHelp(shared, "window", "The number of context words on each side. Each counts as 1 / its distance.");
    shared = withHelp(shared, "epochs", "The number of passes over the co-occurrence counts.");
    shared = withHelp(shared, "lr", "AdaGrad's initial learning rate.");
    const Declaration own{
        Setting{"x-max", "Weighting cutoff", 10.0,
                "x_max: smaller counts get less weight in the loss. The paper uses 100, for billions of words."}
            .atLeast(0.001),
        Setting{"count-memory", "Memory for counts", 1000,
                "In megabytes. Counts that do not fit are recomputed in each epoch, with the same result."}
            .atMost(1e9)
            .asAdvanced()};
    return {
        .name = "glove",
        .title = "GloVe",
        .summary = "Word vectors whose dot products are fitted to the logarithms of co-occurrence counts.",
        .capabilities = {WordVectors::capability, CountFit::capability},
        .declaration = withDefaults(shared, {{"window", 10}, {"epochs", 15}, {"lr", 0.05}, {"snapshots", 5}}) + own +
                       vectors::corpusSettings(),
        .presets = {{"default", "For a few million words or more."},
                    {"tiny",
                     "Two dimensions that the map shows whole, for a few pasted sentences.",
                     {{"dim", 2}, {"window", 2}, {"epochs", 500}, {"min-count", 1}, {"x-max", 1.0}, {"threads", 1}}}},
        .smallTextDefaults = {{"min-count", 1}, {"epochs", 500}, {"x-max", 1.0}},
        .sizeSettings = {"count-memory", "dim", "snapshots"},
        .lossSettings = {"window", "x-max"},
        .measure = measureGlove,
        .timeTrial = timeGlove,
        .train =
            [](const TrainingData& data, const Settings& settings, std::optional<Snapshot> from, TrainingSink& sink) {
                vectors::warnOfUnusedText(data, sink);
                Glove model(*data.train, vectors::vocabularyOf(*data.train, settings), settings,
                            vectors::progressOf(sink));
                return vectors::trainRows(model, settings, std::move(from), sink);
            },
        .load = [](const Tensors& weights,
                   const Settings& settings) { return std::make_shared<GloveVectors>(weights, settings); }};
}

}  // namespace lexiscope::counts
