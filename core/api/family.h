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

/// All that the rest of the program knows about one kind of model.
struct Family {
    enum class Data { Text, Labels, Translations, Paraphrases };

    /// A run that it can be built on.
    struct BaseRole {
        std::string name;
        std::string help;
        std::vector<std::string_view> capabilities;  ///< Any one will do.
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
    /// Settings that need less memory or disk when lowered, in the order in which to suggest them.
    std::vector<std::string> sizeSettings;
    /// Settings that change what its loss measures, so that runs which differ in them share no axis.
    std::vector<std::string> lossSettings;
    /// Settings that each end training unless they are 0. Giving one lifts those that were not given.
    std::vector<std::string> lengthSettings;

    /// Defaults that depend on the text or on the settings given, and need no notice. May be empty.
    std::function<Json(const TokenizedText&, const Json& given)> defaultsFor;
    /// The sizes of the run, quickly. Throws if the data and settings cannot work together.
    std::function<Estimate(const TrainingData&, const Settings&)> measure;
    /// How long training will take, from a short trial on this machine.
    std::function<double(const TrainingData&, const Settings&)> timeTrial;
    /// Starts afresh or goes on from a snapshot, and saves one before it returns. Empty for imported models.
    std::function<Outcome(const TrainingData&, const Settings&, std::optional<Snapshot>, TrainingSink&)> train;
    std::function<std::shared_ptr<const Model>(const Tensors& weights, const Settings&)> load;

    Data learnsFrom = Data::Text;
    std::vector<BaseRole> baseRoles;
    /// As defaultsFor, for one that learns from labels or translations.
    std::function<Json(const Dataset&, const Json& given)> defaultsForTask;
    /// In place of `load`, for one that has base roles.
    std::function<std::shared_ptr<const Model>(const Tensors& weights, const Settings&, const Bases&)> loadOn;

    /// Only one that goes on training its base has these defaults. `width` is that of the base's vectors.
    std::function<Json(const Dataset&, size_t width, const Json& given)> defaultsForTuning;
    /// Other changes of settings that need less memory.
    std::vector<Json> savings;

    bool tunes() const { return defaultsForTuning != nullptr; }
    /// Whether its examples are two texts and no label.
    bool readsPairs() const { return learnsFrom == Data::Translations || learnsFrom == Data::Paraphrases; }
};

/// The settings that every trained model has.
Declaration runDeclaration();
/// Those of every model that learns from labels or translations.
Declaration taskDeclaration();

}  // namespace lexiscope
