#pragma once

#include <optional>
#include <vector>

#include "core/eval/neighbours.h"
#include "core/runs/model_cache.h"
#include "core/store/snapshots.h"

namespace lexiscope {

/// What the Words page is asked, as a value that its cards take to another thread.
struct Inquiry {
    /// One run's vectors at the chosen epoch, or the last before it.
    struct Space {
        std::shared_ptr<const WordVectors> vectors;
        std::vector<StoredSnapshot> snapshots;
        size_t index;
        std::string description;  ///< Its size, and its epoch unless that is the last of a finished run.
    };

    std::shared_ptr<ModelCache> cache;
    std::vector<Run> runs;  ///< Each has a snapshot.
    std::string text;
    SearchOptions options;
    std::optional<double> epoch;
    Json choices;  ///< All of the view's.

    template <typename T>
    T choice(const std::string& name, T otherwise) const {
        return valueOr(choices, name, std::move(otherwise));
    }
    /// One that counts something, brought within bounds.
    size_t count(const std::string& name, size_t otherwise, size_t least = 0, size_t most = INT_MAX) const;

    /// Equal for inquiries of the same runs, epoch, text and method.
    Json key() const;
    /// For a card that shows the first run alone, and has a text of its own.
    Inquiry ofFirstRun(std::string ownText) const;
    /// A command about the first run at the chosen epoch.
    std::string command(const std::string& name, std::vector<std::string> arguments, Json flags = Json::object()) const;
    Space spaceOf(const Run& run) const;
    /// The first run's vectors as another capability.
    template <typename Capability>
    std::shared_ptr<const Capability> as(const Space& space) const {
        return requireCapability<Capability>(space.vectors, runs.front());
    }
    /// A command for each run, with the method.
    std::vector<std::string> commandForEach(const std::string& name, const std::vector<std::string>& arguments,
                                            const Json& flags) const;
    Json methodFlags() const;
    /// The text, or if that is empty, a worked example that these vectors can answer.
    std::string textFor(const WordVectors& vectors) const;
};

}  // namespace lexiscope
