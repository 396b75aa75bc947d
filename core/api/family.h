#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/api/model.h"
#include "core/api/training.h"
#include "core/base/settings.h"

namespace lexiscope {

struct Preset {
    std::string name;
    std::string help;
    Json settings = Json::object();
};

/// Describes one kind of model to the rest of the program.
struct Family {
    enum class Data { Text, Labels, Translations, Paraphrases };

    /// A pretrained run on which this model can be built.
    struct BaseRole {
        std::string name;
        std::string help;
        std::vector<std::string_view> capabilities;  ///< The base needs at least one of these.
        bool required = false;
    };

    std::string name;
    std::string title;
    std::string summary;
    std::vector<std::string_view> capabilities;
    Declaration declaration;
    std::vector<Preset> presets;
    /// Defaults that replace the usual ones on a text of a few sentences.
    Json smallTextDefaults = Json::object();
    /// Settings that save memory or disk when lowered, in the order in which to suggest them.
    std::vector<std::string> sizeSettings;
    /// Settings that change what the loss measures. Runs that differ in them are not plotted on one axis.
    std::vector<std::string> lossSettings;
    /// Limits on the length of training, where 0 means none. Setting one disables those left unset.
    std::vector<std::string> lengthSettings;

    /// Returns defaults that depend on the text or on the given settings. It may be empty.
    std::function<Json(const TokenizedText&, const Json& given)> defaultsFor;
    /// Quickly estimates the run's size. Throws if the data and settings are incompatible.
    std::function<Estimate(const TrainingData&, const Settings&)> measure;
    /// Estimates the training time in seconds, from a short trial on this machine.
    std::function<double(const TrainingData&, const Settings&)> timeTrial;
    /// Trains from scratch or resumes from a snapshot, and saves one before returning. Empty for imported models.
    std::function<Outcome(const TrainingData&, const Settings&, std::optional<Snapshot>, TrainingSink&)> train;
    std::function<std::shared_ptr<const Model>(const Tensors& weights, const Settings&)> load;

    Data learnsFrom = Data::Text;
    std::vector<BaseRole> baseRoles;
    /// Replaces `defaultsFor` in a family that learns from labels or translations.
    std::function<Json(const Dataset&, const Json& given)> defaultsForTask;
    /// Replaces `load` in a family that has base roles.
    std::function<std::shared_ptr<const Model>(const Tensors& weights, const Settings&, const Bases&)> loadOn;

    /// Defaults for fine-tuning, given the base's hidden size. Empty unless the family fine-tunes its base.
    std::function<Json(const Dataset&, size_t width, const Json& given)> defaultsForTuning;
    /// Other changes of settings that save memory.
    std::vector<Json> savings;

    bool tunes() const { return defaultsForTuning != nullptr; }
    /// Whether it goes on training a language model on a text, which it reads with that model's tokeniser.
    bool continuesBase() const { return learnsFrom == Data::Text && !baseRoles.empty(); }
    /// Whether an example is a pair of texts without a label.
    bool readsPairs() const { return learnsFrom == Data::Translations || learnsFrom == Data::Paraphrases; }
};

/// The settings that every trained model has.
Declaration runDeclaration();
/// The settings of every model that learns from labels or translations.
Declaration taskDeclaration();

}  // namespace lexiscope
