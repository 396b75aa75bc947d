// No name in a bundle becomes a path: each file is hashed as it is read, and is stored under that hash.

#include <QFile>

#include <algorithm>

#include "core/base/json_file.h"
#include "core/base/strings.h"
#include "core/bundles/bundle.h"
#include "core/bundles/manifest.h"
#include "core/formats/zip_file.h"
#include "core/lessons/shelf.h"
#include "core/store/answers.h"

namespace lexiscope {
namespace {

using StagedFiles = std::map<std::string, StagedFile>;

Manifest manifestIn(const Path& path) {
    constexpr uint64_t largest = 256'000'000;
    ZipReader zip(path);
    while (const auto name = zip.next()) {
        if (*name != Manifest::memberName) continue;
        std::string text;
        zip.read(largest, [&](std::string_view piece) { text += piece; });
        return Manifest::from(parseJson(text));
    }
    throw Error("it is a zip file, but not a Lexiscope bundle.");
}

std::string storedNameOf(const std::string& file) {
    return file.ends_with(".txt") ? file + ".zst" : file;
}

StagedFiles stageFiles(Workspace& workspace, const Path& path, const Manifest& manifest, const Progress& progress) {
    double total = 0;
    for (const auto& [name, bytes] : manifest.files) total += static_cast<double>(bytes);
    if (const uint64_t free = std::filesystem::space(workspace.folder()).available; total > static_cast<double>(free))
        throw Error("it needs {} of disk, and {} is free.", formatBytes(static_cast<uint64_t>(std::min(total, 1e18))),
                    formatBytes(free));
    StagedFiles staged;
    double done = 0;
    ZipReader zip(path);
    while (const auto member = zip.next()) {
        const std::string name =
            member->starts_with(Manifest::filePrefix) ? member->substr(Manifest::filePrefix.size()) : "";
        if (!manifest.files.contains(name) || staged.contains(name)) continue;
        const std::string stored = storedNameOf(name);
        uint64_t bytes = 0;
        const auto unpack = [&](const StagedFile::Writer& write) {
            zip.read(manifest.files.at(name), [&](std::string_view piece) {
                bytes += piece.size();
                progress.step("Unpacking", (done + static_cast<double>(bytes)) / total);
                write(piece);
            });
        };
        const StagedFile& file =
            staged.try_emplace(name, workspace, stored.substr(stored.find('.')), unpack).first->second;
        if (file.name() != stored || bytes != manifest.files.at(name))
            throw Error("it is damaged: a file in it has been changed. Get a fresh copy.");
        done += static_cast<double>(bytes);
    }
    if (staged.size() < manifest.files.size())
        throw Error("it is damaged: it lacks {}. Get a fresh copy.",
                    countOf(manifest.files.size() - staged.size(), "file"));
    return staged;
}

/// Inserts a validated bundle's rows into a workspace. The caller provides the transaction.
class BundleMerger {
public:
    BundleMerger(Workspace& workspace, const Manifest& manifest) : workspace_(workspace), manifest_(manifest) {}

    ImportedBundle merge() {
        ImportedBundle result{manifest_.author};
        for (StoredCorpus corpus : manifest_.corpora) {
            corpus.file = storedNameOf(Manifest::fileOf(corpus));
            corpusIds_[corpus.id] = insertCorpus(workspace_, corpus).id;
        }
        std::vector<Run> present = listRuns(workspace_);
        for (const RunRecord& record : manifest_.runs) {
            result.newRuns += mergeRun(record, present) ? 1 : 0;
            result.runs.push_back(findRun(workspace_, record.run.id));
        }
        for (const SavedView& view : manifest_.views) result.newViews += mergeView(view) ? 1 : 0;
        const size_t before = listLessons(workspace_).size();
        for (const Json& content : manifest_.lessons)
            result.lessons.push_back(addLesson(workspace_, withOwnCorpora(content), manifest_.author));
        result.newLessons = listLessons(workspace_).size() - before;
        result.newAnswers = !manifest_.answers.empty() && addAnswers(workspace_, {manifest_.author, manifest_.answers});
        return result;
    }

    std::vector<std::string> superseded;  ///< The files of runs that were replaced.

private:
    Json withOwnCorpora(const Json& value) const {
        QString text = qString(toText(value));
        for (const auto& [theirs, ours] : corpusIds_) text.replace(qString(theirs), qString(ours));
        return Json::parse(text.toStdString());
    }

    /// An earlier import of the run is replaced if this copy has trained further or has more snapshots.
    bool mergeRun(const RunRecord& record, std::vector<Run>& present) {
        Run run = record.run;
        for (auto& [role, id] : run.corpora) id = corpusIds_.at(id);
        if (const auto earlier = std::ranges::find(present, run.id, &Run::id); earlier != present.end()) {
            const bool further = run.summary.fraction > earlier->summary.fraction;
            const bool fuller = run.summary.fraction == earlier->summary.fraction &&
                                record.snapshots.size() > listSnapshots(workspace_, run.id).size();
            const bool keepsWeights = earlier->weights.empty() || !record.snapshots.empty();
            if (earlier->author.empty() || earlier->isActive() || !keepsWeights || !(further || fuller)) return false;
            run.name = earlier->name;
            run.note = earlier->note;
            std::ranges::move(removeRunRows(workspace_, run.id), std::back_inserter(superseded));
        } else {
            run.name = freeName(run.name, run.author, [&](const std::string& name) {
                return std::ranges::count(present, name, &Run::name) > 0;
            });
        }
        present.push_back(insertRun(workspace_, run, run.model));
        appendMetrics(workspace_, run.id, record.curves);
        for (const StoredSnapshot& snapshot : record.snapshots) insertSnapshot(workspace_, run.id, snapshot);
        for (const Json& each : record.results) storeResult(workspace_, run.id, each.at("request"), each.at("value"));
        return true;
    }

    bool mergeView(const SavedView& view) {
        const std::vector<SavedView> present = listViews(workspace_);
        if (std::ranges::count(present, view.id, &SavedView::id) > 0) return false;
        const auto isTaken = [&](const std::string& name) {
            return std::ranges::count(present, name, &SavedView::name) > 0;
        };
        saveView(workspace_, freeName(view.name, manifest_.author, isTaken),
                 ViewState::from(withOwnCorpora(view.state.json())), view.id);
        return true;
    }

    Workspace& workspace_;
    const Manifest& manifest_;
    std::map<std::string, std::string> corpusIds_;
};

}  // namespace

bool isBundle(const Path& path) {
    if (qString(path.extension().string()).toLower() == bundleExtension) return true;
    // A zip file begins with its first member's name, so even a truncated bundle is recognised.
    constexpr qsizetype nameOffset = 30;
    QFile file(path);
    const QByteArray start = is_regular_file(path) && file.open(QIODevice::ReadOnly) ? file.read(64) : QByteArray();
    return start.startsWith("PK") && start.mid(nameOffset).startsWith(Manifest::memberName);
}

std::vector<Path> bundlesAt(const Path& path) {
    if (std::error_code notThere; !is_directory(path, notThere))
        return isBundle(path) ? std::vector{path} : std::vector<Path>();
    std::vector<Path> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
        if (entry.is_regular_file() && !isHidden(entry.path().lexically_relative(path)) && isBundle(entry.path()))
            found.push_back(entry.path());
    }
    std::ranges::sort(found);
    return found;
}

ImportedBundle importBundle(Workspace& workspace, const Path& path, const Progress& progress) {
    std::vector<std::string> published;
    try {
        const Manifest manifest = manifestIn(path);
        StagedFiles staged = stageFiles(workspace, path, manifest, progress);
        BundleMerger merger(workspace, manifest);
        ImportedBundle result;
        workspace.database().transaction([&] {
            for (auto& [name, file] : staged) published.push_back(file.publish());
            result = merger.merge();
        });
        // Files that no database row refers to are deleted again.
        workspace.releaseFiles(std::exchange(published, {}));
        workspace.releaseFiles(merger.superseded);
        return result;
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        workspace.releaseFiles(published);
        throw Error("{} was not imported: {}", path.string(), error.what());
    }
}

std::string ImportedBundle::outcome() const {
    if (newRuns + newViews + newLessons == 0 && !newAnswers)
        return fmt::format("The workspace already has all of this bundle by {}.", author);
    return fmt::format("Added {} by {}.", bundleContents(newRuns, newViews, newLessons, newAnswers), author);
}

Json ImportedBundle::json() const {
    Json result{{"author", author},
                {"runs", Json::array()},
                {"lessons", Json::array()},
                {"added", {{"runs", newRuns}, {"views", newViews}, {"lessons", newLessons}}},
                {"new_answers", newAnswers}};
    for (const Run& run : runs) result["runs"].push_back({{"id", run.id}, {"name", run.name}});
    for (const Lesson& lesson : lessons) result["lessons"].push_back(lesson.name);
    return result;
}

}  // namespace lexiscope
