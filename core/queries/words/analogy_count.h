#pragma once

#include "core/queries/common/query.h"

namespace lexiscope {

/// How many analogies a run gets right, beside the starter vectors, so that a weak run is not taken for the method's
/// limit. The questions are Google's if the workspace has downloaded them, and otherwise the built-in ones.
struct AnalogyCount {
    /// The name of Google's questions among the downloads.
    static constexpr const char* googleDownload = "analogies";
    /// Returns where a workspace keeps Google's questions once it has downloaded them.
    static Path googleFile(const Path& workspace);

    /// Returns whether the run is finished and was made for its word vectors, unlike a language model.
    static bool suits(const Run& run);

    static Signature signature();
    explicit AnalogyCount(QueryContext& context);
    Report report(QueryContext& context) const;

    std::string sentence() const;

    struct Tally {
        size_t right = 0;
        size_t answered = 0;  ///< The questions whose words are all in the vocabulary.
        size_t questions = 0;
    };

    std::string name;
    bool isGoogle = false;
    Tally own;
    std::optional<Tally> starter;  ///< Empty for the starter vectors themselves, or if they are not installed.
};

/// Scores a model on each set of analogies, and returns the results as a starter model stores them.
Json starterAnalogyResults(const Model& model, double epoch, const Words& sources, const Progress& progress);

}  // namespace lexiscope
