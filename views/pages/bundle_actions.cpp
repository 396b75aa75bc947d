#include "views/pages/bundle_actions.h"

#include <QDialog>
#include <QFileDialog>

#include "core/lessons/shelf.h"
#include "views/pages/bundle_dialog.h"
#include "views/widgets/export_dialog.h"

namespace lexiscope {
namespace {

constexpr const char* bundleFilter = "Lexiscope bundles (*.lexiscope);;All files (*)";

/// The answers are kept between dialogs, so that cancelling one loses no writing.
constexpr const char* draftAnswersKey = "answers/draft";

void showBundleDialog(Session& session, BackgroundAction& action, const BundleRequest& chosen,
                      std::vector<Lesson> lessons) {
    BundleDialog dialog(&action, session, chosen, std::move(lessons));
    const bool accepted = dialog.exec() == QDialog::Accepted;
    const BundleRequest& request = dialog.request();
    session.change(
        [draft = request.answers](Workspace& workspace) { setPreference(workspace, draftAnswersKey, draft); });
    if (!accepted) return;
    QFileDialog where(&action, "Save the bundle", fileNameFrom(request.given.value("author", "")) + bundleExtension,
                      bundleFilter);
    where.setAcceptMode(QFileDialog::AcceptSave);
    where.setDefaultSuffix(bundleExtension);
    if (where.exec() != QDialog::Accepted) return;
    action.start(
        [request, path = where.selectedFiles().front().toStdString()](Workspace& workspace, const Progress& progress) {
            const std::string contents = writeBundle(workspace, request, path, progress);
            return fmt::format("Saved {} in {} ({}).", contents, path, formatBytes(std::filesystem::file_size(path)));
        },
        [&action](const std::string& outcome) { action.say(qString(outcome)); });
}

}  // namespace

void askAndWriteBundle(Session& session, BackgroundAction& action, const BundleRequest& chosen) {
    action.start(
        [request = chosen](Workspace& workspace, const Progress&) {
            BundleRequest filled = request;
            const std::string author = usualAuthor(workspace);
            filled.given = {{"author", author == unnamedAuthor ? "" : author},
                            {"weights", "final"}};  // Final weights keep the bundle small.
            if (const Json draft = preference(workspace, draftAnswersKey); draft.is_string()) filled.answers = draft;
            return std::pair(filled, listLessons(workspace));
        },
        [&session, &action](const auto& found) { showBundleDialog(session, action, found.first, found.second); });
}

void askAndWriteJobs(BackgroundAction& action, const RunRequest& sweep, JobForm form) {
    const Path path =
        QFileDialog::getSaveFileName(&action, "Save the jobs where every machine can reach them", "sweep.sh")
            .toStdString();
    if (path.empty()) return;
    action.start(
        [=](Workspace& workspace, const Progress& progress) {
            const Path folder = path.parent_path() / (path.stem().string() + "-bundles");
            writeFile(path, sweepJobs(workspace, sweep, folder, form, progress));
            return fmt::format("Start them with {} {}, and then import the folder {} on Home.",
                               form == JobForm::Slurm ? "sbatch" : "parallel <", path.filename().string(),
                               folder.filename().string());
        },
        [&action](const std::string& outcome) { action.say(qString(outcome)); });
}

void askAndImportBundles(BackgroundAction& action) {
    std::vector<Path> paths;
    for (const QString& path : QFileDialog::getOpenFileNames(&action, "Import bundles", {}, bundleFilter))
        paths.emplace_back(path.toStdString());
    if (!paths.empty()) importBundlesAt(action, paths);
}

void askAndImportFolder(BackgroundAction& action) {
    const QString folder = QFileDialog::getExistingDirectory(&action, "Import a folder of bundles");
    if (!folder.isEmpty()) importBundlesAt(action, {folder.toStdString()});
}

void importBundlesAt(BackgroundAction& action, const std::vector<Path>& paths) {
    action.start(
        [paths](Workspace& workspace, const Progress& progress) {
            std::vector<std::string> outcomes;
            std::vector<std::string> refusals;
            for (const Path& path : paths) {
                const std::vector<Path> bundles = is_directory(path) ? bundlesAt(path) : std::vector{path};
                if (bundles.empty()) refusals.push_back(path.string() + " holds no bundles.");
                for (const Path& bundle : bundles) {
                    progress.step("Unpacking", 0);
                    const auto failure =
                        failureOf([&] { outcomes.push_back(importBundle(workspace, bundle, progress).outcome()); });
                    if (failure) refusals.push_back(*failure);
                }
            }
            if (outcomes.size() > 2) outcomes = {fmt::format("Imported {}.", countOf(outcomes.size(), "bundle"))};
            return std::pair(outcomes, refusals);
        },
        [&action](const auto& result) {
            action.say(qString(join(result.first, "\n") + '\n' + join(result.second, "\n")).trimmed(),
                       result.second.empty() ? "caption" : "error");
        });
}

}  // namespace lexiscope
