#include <QFile>

#include <algorithm>

#include "core/base/strings.h"
#include "core/bundles/bundle.h"
#include "core/bundles/manifest.h"
#include "core/formats/zip_file.h"
#include "core/lessons/preparation.h"

namespace lexiscope {
namespace {

RunRecord recordOf(Workspace& workspace, const Run& run, const std::string& weights) {
    RunRecord record = RunRecord::of(workspace, run);
    if (weights == "all" || record.snapshots.empty()) return record;
    StoredSnapshot chosen = chosenSnapshot(record.snapshots);
    chosen.state.clear();
    record.snapshots = {chosen};
    if (run.status != Status::Finished)
        record.run.warnings.emplace_back("This run was unfinished, and came without what it needs to go on.");
    if (weights != "final") record.dropWeights();
    return record;
}

Manifest manifestOf(Workspace& workspace, const BundleRequest& request, const std::string& weights) {
    Manifest manifest{.views = request.views, .answers = std::string(trimmed(request.answers))};
    // Ids are unique, so a substring search finds every run and corpus that a view or lesson refers to.
    std::string mentioned = join(request.corpora, " ");
    for (const SavedView& view : request.views) mentioned += toText(view.state.json());
    for (const Lesson& lesson : request.lessons) {
        const Preparation preparation(workspace, lesson);
        for (const Run& run : preparation.runs()) mentioned += run.id;
        if (lesson.number > 0 && lesson.ownCorpusName.empty()) continue;  // A built-in lesson is not bundled.
        mentioned += toText(manifest.lessons.emplace_back(lesson.content));
    }
    std::vector<Run> runs = request.runs;
    const std::vector<Run> all = listRuns(workspace);
    std::copy_if(all.rbegin(), all.rend(), std::back_inserter(runs),
                 [&](const Run& run) { return mentioned.find(run.id) != std::string::npos; });
    for (const Run& run : runs) {
        if (std::ranges::any_of(manifest.runs, [&](const RunRecord& record) { return record.run.id == run.id; }))
            continue;
        if (run.isStarter()) throw Error("{} needs no bundle, since every Lexiscope has it.", inQuotes(run.name));
        if (run.status == Status::Running)
            throw Error("{} is training. Stop it, or let it finish.", inQuotes(run.name));
        manifest.runs.push_back(recordOf(workspace, run, weights));
        for (const auto& [role, id] : run.corpora) mentioned += id;
    }
    for (StoredCorpus& corpus : listCorpora(workspace)) {
        if (mentioned.find(corpus.id) == std::string::npos) continue;
        manifest.files[Manifest::fileOf(corpus)] = corpus.bytes;
        // The author's folder names are private.
        if (const size_t slash = corpus.source.rfind('/'); slash != std::string::npos)
            corpus.source.erase(0, slash + 1);
        manifest.corpora.push_back(std::move(corpus));
    }
    return manifest;
}

void listWeights(Workspace& workspace, Manifest& manifest) {
    for (const RunRecord& record : manifest.runs) {
        const auto add = [&](const std::string& name) {
            if (name.empty()) return;
            std::error_code gone;
            manifest.files[name] = file_size(workspace.file(name), gone);
            if (gone)
                throw Error("The weights of {} are no longer in the workspace. Leave them out with --weights none.",
                            inQuotes(record.run.name));
        };
        for (const StoredSnapshot& snapshot : record.snapshots) {
            add(snapshot.weights);
            add(snapshot.state);
        }
        for (const auto& [role, base] : record.run.bases) add(base.weights);
    }
}

Manifest completeManifest(Workspace& workspace, const BundleRequest& request) {
    const Settings settings(bundleDeclaration(), request.given);
    Manifest manifest = manifestOf(workspace, request, settings.text("weights"));
    if (manifest.runs.empty() && manifest.views.empty() && manifest.lessons.empty() && manifest.corpora.empty() &&
        manifest.answers.empty())
        throw UsageError("The bundle would be empty. Choose a run, a view, or a lesson that is prepared or your own.");
    const std::string named(trimmed(settings.text("author")));
    manifest.author = named.empty() ? usualAuthor(workspace) : named;
    listWeights(workspace, manifest);
    return manifest;
}

std::string contentsOf(const Manifest& manifest) {
    return bundleContents(manifest.runs.size(), manifest.views.size(), manifest.lessons.size(),
                          !manifest.answers.empty());
}

}  // namespace

const Declaration& bundleDeclaration() {
    static const Declaration declaration{
        Setting{"author", "Author", "",
                "Your name, stored with the runs. The default is the last one given, or your login."},
        Setting{
            "weights", "Weights", "all",
            "all: every snapshot. final: only the best, or else the newest. none: only settings, curves and scores."}
            .oneOf({"all", "final", "none"})};
    return declaration;
}

std::string usualAuthor(Workspace& workspace) {
    if (const Json last = preference(workspace, "author"); last.is_string()) return last;
    const QString login = qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME")).trimmed();
    return login.isEmpty() ? unnamedAuthor : login.toStdString();
}

std::string bundleContents(size_t runs, size_t views, size_t lessons, bool answers) {
    std::vector<std::string> parts;
    for (const auto& [count, noun] : {std::pair{runs, "run"}, {views, "view"}, {lessons, "lesson"}}) {
        if (count > 0) parts.push_back(countOf(count, noun));
    }
    if (answers) parts.emplace_back("written answers");
    if (parts.size() < 2) return parts.empty() ? "nothing" : parts.front();
    return join({parts.begin(), parts.end() - 1}, ", ") + " and " + parts.back();
}

BundlePreview::BundlePreview(Workspace& workspace, const BundleRequest& request) {
    const Manifest manifest = completeManifest(workspace, request);
    contents = contentsOf(manifest);
    bytes = toText(manifest.json()).size();
    for (const auto& [name, size] : manifest.files) bytes += size;
    std::vector<std::string> unfinished;
    for (const RunRecord& record : manifest.runs) {
        if (record.run.status != Status::Finished) unfinished.push_back(inQuotes(record.run.name));
    }
    if (!unfinished.empty())
        warnings.push_back(fmt::format("Some runs have not finished training: {}.", listSome(unfinished)));
    if (manifest.author == unnamedAuthor)
        warnings.emplace_back("The bundle has no author. Give your name with --author.");
}

std::string writeBundle(Workspace& workspace, const BundleRequest& request, const Path& path,
                        const Progress& progress) {
    const Manifest manifest = completeManifest(workspace, request);

    ZipWriter zip(path);
    const std::string text = toText(manifest.json());
    zip.begin(Manifest::memberName, text.size(), ZipWriter::Packing::Deflated);
    zip.write(text);
    for (double done = 0; const auto& [name, bytes] : manifest.files) {
        const double fraction = done++ / static_cast<double>(manifest.files.size());
        progress.step("Packing", fraction);
        const auto corpus = std::ranges::find(manifest.corpora, name, Manifest::fileOf);
        const bool isText = corpus != manifest.corpora.end();
        zip.begin(std::string(Manifest::filePrefix) + name, bytes,
                  isText ? ZipWriter::Packing::Deflated : ZipWriter::Packing::Stored);
        if (isText) {
            zip.write(loadCorpus(workspace, *corpus).text);
            continue;
        }
        QFile file(workspace.file(name));
        if (!file.open(QIODevice::ReadOnly))
            throw Error("{} cannot be read: {}.", workspace.file(name).string(), file.errorString().toStdString());
        for (QByteArray block = file.read(1 << 22); !block.isEmpty(); block = file.read(1 << 22)) {
            progress.step("Packing", fraction);
            zip.write({block.data(), static_cast<size_t>(block.size())});
        }
    }
    zip.commit();
    if (!trimmed(request.given.value("author", "")).empty()) setPreference(workspace, "author", manifest.author);
    return contentsOf(manifest);
}

}  // namespace lexiscope
