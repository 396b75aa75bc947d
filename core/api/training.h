#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/api/model.h"
#include "core/base/json.h"
#include "core/formats/safetensors.h"
#include "core/text/encoding.h"
#include "core/text/task.h"

namespace lexiscope {

/// A model on which another is built.
struct Base {
    std::shared_ptr<const Model> model;
    std::string key;  ///< Equal for equal models.
    Path cache;       ///< A folder for what it has worked out.
    /// A network of its shape that has learned nothing.
    std::function<std::shared_ptr<const Model>()> untrained;

    // As it is stored, for a run that goes on training it.
    std::string family;
    Json settings;
    std::function<Tensors()> weights;
};

/// By role: "base" or "vectors".
using Bases = std::map<std::string, Base>;

/// Either texts or tasks.
struct TrainingData {
    std::shared_ptr<const TokenizedText> train;
    std::shared_ptr<const TokenizedText> valid;  ///< May be null.
    std::shared_ptr<const TokenizedText> test;   ///< May be null.

    std::map<std::string, std::shared_ptr<const Dataset>> tasks;  ///< By role.
    Bases bases;
    std::string baseText;  ///< Text like the base's own that it was not trained on. May be empty.

    /// The text for a role: "train", "valid" or "test".
    auto& at(std::string_view role) { return role == "train" ? train : role == "valid" ? valid : test; }
    const auto& at(std::string_view role) const { return role == "train" ? train : role == "valid" ? valid : test; }
};

/// What a run will take, worked out before it starts.
struct Estimate {
    size_t vocabulary = 0;
    size_t dimension = 0;
    uint64_t parameters = 0;
    double seconds = 0;
    uint64_t memoryBytes = 0;
    uint64_t diskBytes = 0;
    uint64_t cacheBytes = 0;  ///< The part of that which is a base's features.
    size_t labels = 0;
    bool demonstration = false;  ///< It shows a mistake, and its name should say so.
    Warnings warnings;

    // For a run that tunes its base.
    struct Rates {
        std::string part;
        std::vector<double> values;  ///< Evenly spaced from the start of the run to its end.
    };
    std::vector<Rates> rates;      ///< From the input up.
    std::vector<Encoding> layout;  ///< Each sequence of the first example.
};

/// How far training has come.
struct Position {
    uint64_t step = 0;  ///< Tokens read so far.
    double epoch = 0;
    double seconds = 0;  ///< Spent on updates alone, not on reading, validation or saving.
};

/// Everything needed to query a model, and with `state` and `cursor`, to go on training it.
struct Snapshot {
    Position position;
    Tensors weights;
    Tensors state;
    Json cursor = Json::object();
    bool keep = true;         ///< If not, it is dropped once a later one is stored.
    bool best = false;        ///< The run answers with its latest best snapshot, and without one, with its newest.
    uint64_t parameters = 0;  ///< The model's size, if that was not known before training.
};

/// Where a trainer sends its news. It is called from the thread that called the trainer.
class TrainingSink {
public:
    virtual ~TrainingSink() = default;
    /// Reports work that comes before the first step.
    virtual void prepare(std::string_view /*stage*/, double /*fraction*/) {}
    /// Cheap enough to call after every step.
    virtual void advance(const Position& position, double fraction) = 0;
    virtual void record(const std::string& metric, const Position& position, double value) = 0;
    virtual void warn(const std::string& warning) = 0;
    virtual void save(const Snapshot& snapshot) = 0;
    /// Those of the saved snapshot with which the run answers.
    virtual Tensors chosenWeights() = 0;
    virtual bool stopRequested() = 0;
};

enum class Outcome { Finished, Stopped };

}  // namespace lexiscope
