#include "core/models/words/row_training.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>

#include "core/base/stopwatch.h"
#include "core/base/threads.h"

namespace lexiscope::vectors {
namespace {

constexpr size_t pointsPerEpoch = 20;

size_t epochsPerSnapshot(const Settings& settings) {
    return std::max<size_t>(1,
                            (settings.count("epochs") + settings.count("snapshots") - 1) / settings.count("snapshots"));
}

/// The loss is computed on every window of a small text, but only on every nth window of a large one.
size_t measureEvery(size_t tokens) {
    return std::clamp<size_t>(tokens / 100000, 1, 128);
}

/// One pass over the training, validation or test data.
struct Pass {
    RowModel& model;
    std::string role;
    int threads;
    size_t length = model.length(role);
    size_t chunks = (length + model.chunkLength() - 1) / model.chunkLength();

    /// The chunks [next, end), which the threads take in order.
    struct Round {
        size_t next;
        size_t end;
        kernels::Loss loss;
    };

    Chunk chunk(size_t index, Random random, double rate, double fraction = 1) const {
        const size_t size = model.chunkLength();
        return {
            index * size, std::min(length, (index + 1) * size), random, static_cast<float>(rate), measureEvery(length),
            fraction};
    }

    /// Processes a round's chunks until none is left or `proceed(done)`, called on the calling thread, returns false.
    void run(Round& round, const std::function<Chunk(size_t)>& chunkAt,
             const std::function<bool(size_t)>& proceed) const {
        std::atomic<size_t> next = round.next;
        std::atomic<bool> stop = false;
        std::mutex lossMutex;
        onThreads(static_cast<int>(std::min<size_t>(threads, round.end - round.next)), [&](int thread) {
            const RowModel::Stepper step = model.stepper(role);
            for (size_t index = 0; !stop && (index = next++) < round.end;) {
                const kernels::Loss loss = step(chunkAt(index));
                if (thread == 0 && !proceed(index + 1)) stop = true;
                const std::lock_guard lock(lossMutex);
                round.loss.total += loss.total;
                round.loss.predictions += loss.predictions;
            }
        });
        round.next = std::min<size_t>(next, round.end);
    }
};

class RowTrainer {
public:
    RowTrainer(RowModel& model, const Settings& settings, TrainingSink& sink)
        : model_(model),
          settings_(settings),
          sink_(sink),
          pass_{model, "train", static_cast<int>(settings.integer("threads"))},
          total_(pass_.chunks * settings.count("epochs")),
          learningRate_(settings.real("lr")) {}

    Outcome run(std::optional<Snapshot> from) {
        if (from) {
            model_.restore(*from);
            done_ = from->cursor.at("stretch");
            seconds_ = from->position.seconds;
            from.reset();
        } else {
            recordLossOn("train", 16);
            recordScores("valid");
            save(true);
        }
        while (done_ < total_) {
            const size_t epoch = done_ / pass_.chunks + 1;
            trainEpoch();
            const bool whole = done_ == epoch * pass_.chunks;
            if (whole) evaluate("valid");
            if (done_ == total_) evaluate("test");
            const bool keep = whole && (epoch % epochsPerSnapshot(settings_) == 0 || done_ == total_);
            const bool stop = done_ < total_ && sink_.stopRequested();
            if (keep || stop) save(keep);
            if (stop) return Outcome::Stopped;
        }
        return Outcome::Finished;
    }

private:
    double fraction(size_t done) const { return static_cast<double>(done) / static_cast<double>(total_); }

    Position position(size_t done) const {
        const size_t chunks = pass_.chunks;
        return {done / chunks * pass_.length + done % chunks * pass_.length / chunks,
                static_cast<double>(done) / static_cast<double>(chunks), seconds_};
    }

    /// Trains to the end of the current epoch, unless asked to stop.
    void trainEpoch() {
        const size_t chunks = pass_.chunks;
        const size_t first = done_ / chunks * chunks;
        const Random seeded(settings_.count("seed"));
        const Random choices = seeded.fork(0);
        std::vector<uint32_t> order(chunks);
        std::iota(order.begin(), order.end(), 0);
        seeded.fork(1).fork(first).shuffle(order);
        const auto chunkAt = [&](size_t index) {
            const double rate = learningRate_ * std::max(1e-4, 1 - fraction(index));
            return pass_.chunk(order[index - first], choices.fork(index), rate, fraction(index));
        };

        const size_t roundSize = std::max<size_t>(16, (chunks + pointsPerEpoch - 1) / pointsPerEpoch);
        do {
            Pass::Round round{done_, first + std::min(chunks, ((done_ - first) / roundSize + 1) * roundSize), {}};
            Stopwatch watch;
            pass_.run(round, chunkAt, [&](size_t done) {
                seconds_ += watch.seconds();
                watch.restart();
                sink_.advance(position(done), fraction(done));
                return !sink_.stopRequested();
            });
            seconds_ += watch.seconds();
            done_ = round.next;
            recordLoss(round.loss);
        } while (done_ < first + chunks && !sink_.stopRequested());
    }

    void recordLoss(const kernels::Loss& loss) {
        if (loss.predictions == 0) {
            if (!std::exchange(warnedOfSampling_, true) && settings_.json().value("sample", 0.0) > 0) {
                sink_.warn("Subsampling left no word pairs in some passes. For a text this small, use --sample 0.");
            }
            return;
        }
        const double mean = loss.total / static_cast<double>(loss.predictions);
        if (!std::isfinite(mean)) throw diverged("the loss is no longer a number");
        sink_.record("train/loss", position(done_), mean);
        if (mean > 10 * model_.untrainedLoss())
            throw diverged(fmt::format("the loss rose to {:.3g}, over ten times that of an untrained model", mean));
    }

    Error diverged(std::string_view sign) const {
        return Error("Training diverged in epoch {}: {}. The learning rate {} is too high; try --lr {:.2g}.",
                     std::ceil(position(done_).epoch), sign, learningRate_, std::min(0.025, learningRate_ / 4));
    }

    void evaluate(const std::string& role) {
        recordLossOn(role, SIZE_MAX);
        recordScores(role);
    }

    /// Records the loss by running with a learning rate of 0 and the same random choices every time.
    void recordLossOn(const std::string& role, size_t maxChunks) {
        const Pass pass{model_, role, pass_.threads};
        if (pass.length == 0) return;
        Pass::Round round{0, std::min(maxChunks, pass.chunks), {}};
        pass.run(
            round, [&](size_t index) { return pass.chunk(index, Random(0).fork(index), 0); },
            [](size_t) { return true; });
        if (round.loss.predictions > 0)
            sink_.record(role + "/loss", position(done_),
                         round.loss.total / static_cast<double>(round.loss.predictions));
    }

    void recordScores(const std::string& role) {
        if (model_.length(role) == 0) return;
        for (const auto& [name, value] : model_.scores(role))
            sink_.record(fmt::format("{}/{}", role, name), position(done_), value);
    }

    void save(bool keep) {
        Tensors weights = model_.weights();
        const std::span all = weights.at("vectors").values<float>();
        if (!std::isfinite(dot(all, all))) throw diverged("the vectors grew without bound");
        sink_.save({position(done_), std::move(weights), model_.state(), {{"stretch", done_}}, keep});
    }

    RowModel& model_;
    const Settings& settings_;
    TrainingSink& sink_;
    Pass pass_;
    size_t total_;
    double learningRate_;
    size_t done_ = 0;
    double seconds_ = 0;
    bool warnedOfSampling_ = false;
};

}  // namespace

Outcome trainRows(RowModel& model, const Settings& settings, std::optional<Snapshot> from, TrainingSink& sink) {
    return RowTrainer(model, settings, sink).run(std::move(from));
}

double timeRows(RowModel& model, const Settings& settings, size_t length) {
    constexpr double trialSeconds = 0.05;
    const Pass pass{model, "train", static_cast<int>(settings.integer("threads"))};
    Pass::Round round{0, pass.chunks, {}};
    const Stopwatch watch;
    pass.run(
        round,
        [&](size_t index) {
            Chunk chunk = pass.chunk(index, Random(index), 0.025);
            chunk.measureEvery = measureEvery(length);
            return chunk;
        },
        [&](size_t) { return watch.seconds() < trialSeconds; });
    return watch.seconds() / static_cast<double>(std::min(pass.length, round.next * model.chunkLength())) *
           static_cast<double>(length * settings.count("epochs"));
}

size_t snapshotsKept(const Settings& settings) {
    return 1 + (settings.count("epochs") + epochsPerSnapshot(settings) - 1) / epochsPerSnapshot(settings);
}

void Rows::randomise(Random& random, float scale) {
    for (size_t index = 0; index < rows(); ++index) {
        for (float& value : row(index).first(dimension_)) value = (2 * random.uniform() - 1) * scale;
    }
}

Vector Rows::unpadded() const {
    Vector values(rows() * dimension_);
    for (size_t index = 0; index < rows(); ++index)
        std::ranges::copy(row(index).first(dimension_), &values[index * dimension_]);
    return values;
}

void Rows::restore(const Tensors& tensors, const std::string& name) {
    const Tensor& tensor = tensorNamed(tensors, name, 2);
    if (tensor.shape != std::vector{rows(), dimension_})
        throw Error("The snapshot does not fit the run's vocabulary. Duplicate the run to train it afresh.");
    for (size_t index = 0; index < rows(); ++index)
        std::ranges::copy(tensor.values<float>().subspan(index * dimension_, dimension_), row(index).begin());
}

}  // namespace lexiscope::vectors
