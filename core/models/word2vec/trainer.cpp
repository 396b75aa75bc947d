#include "core/models/word2vec/trainer.h"

#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>

#include "core/base/stopwatch.h"
#include "core/base/strings.h"
#include "core/base/threads.h"
#include "core/models/word2vec/network.h"

namespace lexiscope::word2vec {
namespace {

/// The unit of work. Its random choices depend only on the seed and its number, so a run can stop after any stretch.
constexpr size_t stretchTokens = 2048;
constexpr size_t pointsPerEpoch = 20;

size_t stretchesIn(size_t tokens) {
    return (tokens + stretchTokens - 1) / stretchTokens;
}

/// The loss is measured on every window of a small text, and on a sample of a large one's.
size_t measureEvery(size_t tokens) {
    return std::clamp<size_t>(tokens / 100000, 1, 128);
}

/// Stretches [next, end), handed out in order to the threads that train on them.
struct Round {
    size_t next;
    size_t end;
    kernels::Loss loss;
};

/// Works through a round, or until `proceed(done)`, which runs on the calling thread, says no.
void runRound(Network& network, const Sentences& text, int threads, Round& round,
              const std::function<Network::Step(size_t)>& stepAt, const std::function<bool(size_t)>& proceed) {
    std::atomic<size_t> next = round.next;
    std::atomic<bool> stop = false;
    std::mutex lossMutex;
    onThreads(static_cast<int>(std::min<size_t>(threads, round.end - round.next)), [&](int thread) {
        Network::Scratch scratch;
        for (size_t index = 0; !stop && (index = next++) < round.end;) {
            const kernels::Loss loss = network.step(text, stepAt(index), scratch);
            if (thread == 0 && !proceed(index + 1)) stop = true;
            const std::lock_guard lock(lossMutex);
            round.loss.total += loss.total;
            round.loss.predictions += loss.predictions;
        }
    });
    round.next = std::min<size_t>(next, round.end);
}

Network::Step stretchStep(const Sentences& text, size_t stretch, Random random, double rate) {
    const size_t tokens = text.tokens.size();
    return {stretch * stretchTokens, std::min(tokens, (stretch + 1) * stretchTokens), random, static_cast<float>(rate),
            measureEvery(tokens)};
}

class Trainer {
public:
    Trainer(const TrainingData& data, const Options& options, TrainingSink& sink)
        : data_(data),
          options_(options),
          sink_(sink),
          network_(data.train->types.frequent(options.minCount, options.maxVocabulary), options),
          text_{data.train->tokens, data.train->sentenceEnds},
          stretches_(stretchesIn(text_.tokens.size())) {}

    Outcome run(std::optional<Snapshot> from) {
        if (from) {
            network_.restore(*from);
            done_ = from->cursor.at("stretch");
            seconds_ = from->position.seconds;
            from.reset();
        } else {
            score("train/loss", text_, 16);
            save(true);
        }
        while (done_ < total()) {
            const size_t epoch = done_ / stretches_ + 1;
            trainEpoch();
            const bool whole = done_ == epoch * stretches_;
            if (whole) score("valid/loss", data_.valid.get());
            if (done_ == total()) score("test/loss", data_.test.get());
            const bool keep = whole && (epoch % options_.epochsPerSnapshot() == 0 || done_ == total());
            const bool stop = done_ < total() && sink_.stopRequested();
            if (keep || stop) save(keep);
            if (stop) return Outcome::Stopped;
        }
        return Outcome::Finished;
    }

private:
    size_t total() const { return stretches_ * options_.epochs; }
    double fraction(size_t done) const { return static_cast<double>(done) / static_cast<double>(total()); }

    Position position(size_t done) const {
        return {done / stretches_ * text_.tokens.size() + done % stretches_ * text_.tokens.size() / stretches_,
                static_cast<double>(done) / static_cast<double>(stretches_), seconds_};
    }

    /// Trains to the end of the current epoch, unless asked to stop.
    void trainEpoch() {
        const size_t first = done_ / stretches_ * stretches_;
        const Random choices = Random(options_.seed).fork(0);
        std::vector<uint32_t> order(stretches_);
        std::iota(order.begin(), order.end(), 0);
        Random(options_.seed).fork(1).fork(first).shuffle(order);
        const auto stepAt = [&](size_t index) {
            const double rate = options_.rate * std::max(1e-4, 1 - fraction(index));
            return stretchStep(text_, order[index - first], choices.fork(index), rate);
        };

        const size_t roundSize = std::max<size_t>(16, (stretches_ + pointsPerEpoch - 1) / pointsPerEpoch);
        do {
            Round round{done_, first + std::min(stretches_, ((done_ - first) / roundSize + 1) * roundSize), {}};
            Stopwatch watch;
            runRound(network_, text_, options_.threads, round, stepAt, [&](size_t done) {
                seconds_ += watch.seconds();
                watch.restart();
                sink_.advance(position(done), fraction(done));
                return !sink_.stopRequested();
            });
            seconds_ += watch.seconds();
            done_ = round.next;
            recordLoss(round.loss);
        } while (done_ < first + stretches_ && !sink_.stopRequested());
    }

    void recordLoss(const kernels::Loss& loss) {
        if (loss.predictions == 0) {
            if (!std::exchange(warnedOfSampling_, true) && options_.sample > 0) {
                sink_.warn("Subsampling left no word pairs in some passes. For a text this small, use --sample 0.");
            }
            return;
        }
        const double mean = loss.total / static_cast<double>(loss.predictions);
        if (std::isfinite(mean)) sink_.record("train/loss", position(done_), mean);
        if (!std::isfinite(mean)) throw diverged("the loss is no longer a number");
        if (mean > 10 * network_.untrainedLoss()) {
            throw diverged(fmt::format("the loss rose to {:.3g}, over ten times that of an untrained model", mean));
        }
    }

    Error diverged(std::string_view sign) const {
        return Error("Training diverged in epoch {}: {}. The learning rate {} is too high; try --lr {:.2g}.",
                     std::ceil(position(done_).epoch), sign, options_.rate, std::min(0.025, options_.rate / 4));
    }

    void score(const std::string& metric, const TokenizedText* other) {
        if (other == nullptr) return;
        const std::vector<WordId> tokens = other->numberedBy(network_.vocabulary().words);
        score(metric, {tokens, other->sentenceEnds}, SIZE_MAX);
    }

    /// Steps of size zero, with the same random choices every time.
    void score(const std::string& metric, const Sentences& text, size_t mostStretches) {
        Round round{0, std::min(mostStretches, stretchesIn(text.tokens.size())), {}};
        runRound(
            network_, text, options_.threads, round,
            [&](size_t index) { return stretchStep(text, index, Random(0).fork(index), 0); },
            [](size_t) { return true; });
        if (round.loss.predictions > 0) {
            sink_.record(metric, position(done_), round.loss.total / static_cast<double>(round.loss.predictions));
        }
    }

    void save(bool keep) {
        if (!network_.isFinite()) throw diverged("the vectors grew without bound");
        sink_.save({position(done_), network_.weights(), network_.state(), {{"stretch", done_}}, keep});
    }

    const TrainingData& data_;
    const Options& options_;
    TrainingSink& sink_;
    Network network_;
    Sentences text_;
    size_t stretches_;
    size_t done_ = 0;
    double seconds_ = 0;
    bool warnedOfSampling_ = false;
};

bool hasNeighbours(const TokenizedText& text, size_t vocabulary) {
    uint32_t begin = 0;
    return std::ranges::any_of(text.sentenceEnds, [&](uint32_t end) {
        const auto first = text.tokens.begin() + std::exchange(begin, end);
        return std::count_if(first, text.tokens.begin() + end, [&](WordId token) { return token < vocabulary; }) > 1;
    });
}

}  // namespace

Estimate measure(const TrainingData& data, const Options& options) {
    const TokenizedText& text = *data.train;
    const size_t words = text.types.frequent(options.minCount, options.maxVocabulary).size();
    if (text.types.size() < 2 || options.maxVocabulary == 1)
        throw Error("Word vectors need at least two different words.");
    if (words < 2) {
        throw Error("{} the minimum count of {}. Lower it, as with --min-count {}, or add text.",
                    words == 0 ? "No word reaches" : "Only one word reaches", options.minCount, text.types.counts[1]);
    }
    if (!hasNeighbours(text, words)) {
        throw Error(
            "No sentence has two words of the vocabulary, so there are no neighbours to learn from. "
            "Is the text a list of single words, or unspaced text that needs --tokenizer words?");
    }
    const uint64_t tableBytes = words * options.dimension * sizeof(float);
    const uint64_t paddedBytes = words * Network::paddedSize(options.dimension) * sizeof(float);
    const size_t kept = 1 + (options.epochs + options.epochsPerSnapshot() - 1) / options.epochsPerSnapshot();
    return {.vocabulary = words,
            .dimension = options.dimension,
            .parameters = 2 * words * options.dimension,
            .memoryBytes = 2 * paddedBytes + 2 * tableBytes,  // the tables, and a copy of both while they are saved
            .diskBytes = (kept + 2) * tableBytes};
}

double timeTrial(const TrainingData& data, const Options& options) {
    // A network cut down to the commonest words costs little to set up. Rarer tokens borrow those words' rows.
    constexpr size_t trialFloats = size_t{1} << 21;
    constexpr double trialSeconds = 0.05;
    const TokenizedText& whole = *data.train;
    const size_t words = whole.types.frequent(options.minCount, options.maxVocabulary).size();
    const size_t rows = std::min(words, std::max<size_t>(2, trialFloats / options.dimension));
    Network network(whole.types.frequent(options.minCount, rows), options);

    const auto sample = std::span(whole.tokens).first(std::min<size_t>(whole.tokens.size(), 1U << 20));
    std::vector<WordId> tokens(sample.begin(), sample.end());
    for (WordId& token : tokens) {
        if (token >= rows && token < words) token = rows - 1 - token % (rows / 2);
    }
    std::vector<uint32_t> ends(whole.sentenceEnds.begin(), std::ranges::lower_bound(whole.sentenceEnds, tokens.size()));
    ends.push_back(tokens.size());
    const Sentences text{tokens, ends};
    Round round{0, stretchesIn(tokens.size()), {}};
    const Stopwatch watch;
    runRound(
        network, text, options.threads, round,
        [&](size_t index) {
            Network::Step step = stretchStep(text, index, Random(index), 0.025);
            step.measureEvery = measureEvery(whole.tokens.size());
            return step;
        },
        [&](size_t) { return watch.seconds() < trialSeconds; });
    return watch.seconds() / static_cast<double>(round.next) *
           static_cast<double>(stretchesIn(whole.tokens.size()) * options.epochs);
}

Outcome train(const TrainingData& data, const Options& options, std::optional<Snapshot> from, TrainingSink& sink) {
    return Trainer(data, options, sink).run(std::move(from));
}

}  // namespace lexiscope::word2vec
