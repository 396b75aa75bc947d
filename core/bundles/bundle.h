// Runs with their corpora, views and lessons, in one file to hand in or share.
#pragma once

#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/lessons/lesson.h"
#include "core/store/runs.h"

namespace lexiscope {

constexpr const char* bundleExtension = ".lexiscope";

struct BundleRequest {
    // Views and lessons bring the runs and corpora that they show.
    std::vector<Run> runs;
    std::vector<SavedView> views;
    std::vector<Lesson> lessons;
    Json given = Json::object();       ///< Settings of bundleDeclaration.
    std::vector<std::string> corpora;  ///< The ids of any more.
};

/// --weights and --author
const Declaration& bundleDeclaration();
/// The name on this workspace's last bundle, or else the user's login.
std::string usualAuthor(Workspace& workspace);

/// Returns what the bundle holds, as in "3 runs and 1 lesson".
std::string writeBundle(Workspace& workspace, const BundleRequest& request, const Path& path,
                        const Progress& progress = {});

struct ImportedBundle {
    std::string author;
    std::vector<Run> runs;  ///< All that it holds, as the workspace now has them.
    std::vector<Lesson> lessons;
    size_t newRuns = 0;
    size_t newViews = 0;
    size_t newLessons = 0;

    /// "Added 3 runs and 1 view by NAME."
    std::string outcome() const;
    Json json() const;
};

/// By its extension, or else by its first member.
bool isBundle(const Path& path);
/// The path if it is a bundle; if it is a folder, the bundles anywhere under it.
std::vector<Path> bundlesAt(const Path& path);

/// Adds what the workspace lacks of it. If anything in it is refused, nothing changes.
ImportedBundle importBundle(Workspace& workspace, const Path& path, const Progress& progress = {});

/// "3 runs, 1 view and 1 lesson", without those of which there are none.
std::string bundleContents(size_t runs, size_t views, size_t lessons);

}  // namespace lexiscope
