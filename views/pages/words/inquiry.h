#pragma once

#include <optional>
#include <vector>

#include "core/analysis/neighbours.h"
#include "core/jobs/library.h"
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

    std::shared_ptr<Library> library;
    std::vector<Run> runs;  ///< Each has a snapshot.
    std::string text;
    SearchOptions options;
    std::optional<double> epoch;

    /// Equal for inquiries that have the same answers.
    Json key() const;
    Space spaceOf(const Run& run) const;
    /// The text, or if that is empty, a worked example that these vectors can answer.
    std::string textFor(const WordVectors& vectors) const;
};

}  // namespace lexiscope
