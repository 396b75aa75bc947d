// A bundle is one file that holds runs with their corpora, views and lessons, for handing in or sharing.
#pragma once

#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/lessons/lesson.h"
#include "core/store/runs.h"

namespace lexiscope {

constexpr const char* bundleExtension = ".lexiscope";

struct BundleRequest {
    // The runs and corpora that the views and lessons refer to are included automatically.
    std::vector<Run> runs;
    std::vector<SavedView> views;
    std::vector<Lesson> lessons;
    Json given = Json::object();       ///< Values for the settings of bundleDeclaration().
    std::vector<std::string> corpora;  ///< The ids of any additional corpora.
    std::string answers;               ///< The author's written answers.
};

/// What a bundle would hold, for a look before it is written.
struct BundlePreview {
    BundlePreview(Workspace& workspace, const BundleRequest& request);

    std::string contents;
    uint64_t bytes = 0;  ///< Before its texts are compressed.
    Warnings warnings;
};

/// Returns the settings of a bundle: --author and --weights.
const Declaration& bundleDeclaration();
/// The author of a bundle for which no name is known.
constexpr const char* unnamedAuthor = "unnamed";

/// Returns the author last given for a bundle of this workspace, or else the user's login name.
std::string usualAuthor(Workspace& workspace);

/// Writes the bundle and returns a summary of its contents, such as "3 runs and 1 lesson".
std::string writeBundle(Workspace& workspace, const BundleRequest& request, const Path& path,
                        const Progress& progress = {});

struct ImportedBundle {
    std::string author;
    std::vector<Run> runs;  ///< Every run of the bundle, as stored in the workspace after the import.
    std::vector<Lesson> lessons;
    size_t newRuns = 0;
    size_t newViews = 0;
    size_t newLessons = 0;
    bool newAnswers = false;

    /// Returns a summary such as "Added 3 runs and 1 view by NAME."
    std::string outcome() const;
    Json json() const;
};

/// Recognises a bundle by its extension, or else by the name of its first zip member.
bool isBundle(const Path& path);
/// Returns the path itself if it is a bundle, or all the bundles under it if it is a folder.
std::vector<Path> bundlesAt(const Path& path);

/// Adds whatever the workspace lacks from the bundle. If any part is invalid, the workspace is left unchanged.
ImportedBundle importBundle(Workspace& workspace, const Path& path, const Progress& progress = {});

/// Returns a phrase such as "3 runs, 1 view and 1 lesson", omitting counts of zero.
std::string bundleContents(size_t runs, size_t views, size_t lessons, bool answers);

}  // namespace lexiscope
