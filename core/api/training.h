#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/api/model.h"
#include "core/base/json.h"
#include "core/formats/safetensors.h"
#include "core/text/encoding.h"
#include "core/text/task.h"

namespace lexiscope {

/// A pretrained model on which another is built.
struct Base {
    std::shared_ptr<const Model> model;
    std::string key;  ///< Equal for equal models.
    Path cache;       ///< A folder in which its features are cached.
    /// Returns the same architecture with random weights.
    std::function<std::shared_ptr<const Model>()> untrained;

    // The stored form of the model, which fine-tuning starts from.
    std::string family;
    Json settings;
    std::function<Tensors()> weights;
};

/// By role: "base" or "vectors".
using Bases = std::map<std::string, Base>;

/// The data of a run: either texts or labelled datasets.
struct TrainingData {
    std::shared_ptr<const TokenizedText> train;
    std::shared_ptr<const TokenizedText> valid;  ///< May be null.
    std::shared_ptr<const TokenizedText> test;   ///< May be null.

    /// By role, for a model that reads its texts with its base's tokeniser.
    std::map<std::string, std::shared_ptr<const std::string>> asWritten;

    std::map<std::string, std::shared_ptr<const Dataset>> tasks;  ///< By role.
    Bases bases;
    std::string baseText;  ///< Held-out text like the base's pretraining text. May be empty.

    /// The text for a role: "train", "valid" or "test".
    auto& at(std::string_view role) { return role == "train" ? train : role == "valid" ? valid : test; }
    const auto& at(std::string_view role) const { return role == "train" ? train : role == "valid" ? valid : test; }
};

/// The resources that a run will need, estimated before it starts.
struct Estimate {
    size_t vocabulary = 0;
    size_t dimension = 0;
    uint64_t parameters = 0;
    double seconds = 0;
    uint64_t memoryBytes = 0;
    uint64_t diskBytes = 0;
    uint64_t cacheBytes = 0;  ///< The part of `diskBytes` that caches a base's features.
    size_t labels = 0;
    bool demonstration = false;  ///< The run shows a deliberate mistake, which its name should say.
    Warnings warnings;

    // The learning rate of one part of a model that is fine-tuned.
    struct Rates {
        std::string part;
        std::vector<double> values;  ///< Evenly spaced from the start of the run to its end.
    };
    std::vector<Rates> rates;      ///< From the lowest layer up.
    std::vector<Encoding> layout;  ///< The input sequences of the first example.
};

/// How far training has come.
struct Position {
    uint64_t step = 0;  ///< Tokens read so far.
    double epoch = 0;
    double seconds = 0;  ///< Spent on updates alone, not on reading, validation or saving.
};

/// A checkpoint: everything needed to query a model and, with `state` and `cursor`, to resume training.
struct Snapshot {
    Position position;
    Tensors weights;
    Tensors state;
    Json cursor = Json::object();
    bool keep = true;         ///< If false, the snapshot is deleted once a later one is stored.
    bool best = false;        ///< Queries use the latest snapshot marked best, or else the newest.
    uint64_t parameters = 0;  ///< The model's size, if that was not known before training.
};

/// Receives a trainer's progress, metrics and snapshots, on the thread that called the trainer.
class TrainingSink {
public:
    virtual ~TrainingSink() = default;
    /// Reports work that comes before the first step.
    virtual void prepare(std::string_view /*stage*/, double /*fraction*/) {}
    /// Reports progress. It is cheap enough to call after every step.
    virtual void advance(const Position& position, double fraction) = 0;
    virtual void record(const std::string& metric, const Position& position, double value) = 0;
    virtual void warn(const std::string& warning) = 0;
    virtual void save(const Snapshot& snapshot) = 0;
    /// Returns the weights of the saved snapshot that queries will use.
    virtual Tensors chosenWeights() = 0;
    virtual bool stopRequested() = 0;
};

enum class Outcome { Finished, Stopped };

}  // namespace lexiscope
