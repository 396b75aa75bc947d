#include "core/runs/downloads.h"

#include "core/base/footprint.h"
#include "core/runs/exchange.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

void extractMember(const Path& archive, const std::string& member, const Path& target) {
    InputFile file(archive);
    while (Path(file.name()).filename() != member) {
        if (!file.nextMember()) throw Error("{} does not hold {}.", archive.string(), member);
    }
    OutputFile out(target);
    for (std::string bytes; file.readSome(bytes); bytes.clear()) out.write(bytes);
    out.commit();
}

std::string installPart(Workspace& workspace, const Download& download, const Download::Part& part, const Path& file,
                        const Progress& progress) {
    if (download.kind == Download::Kind::Vectors) {
        const Run run = importRun(workspace, file, part.name, Json::object(), progress);
        setNote(workspace, run.id, fmt::format("By {}. Licence: {}.", download.credit, download.licence));
        return run.id;
    }
    if (download.kind == Download::Kind::Corpus) {
        const Path text = part.member.empty() ? file : file.parent_path() / part.member;
        if (text != file) extractMember(file, part.member, text);
        Corpus corpus = readCorpus(text, download.encoding, progress);
        corpus.name = part.name;
        corpus.source = part.remote.url;
        corpus.textDefaults = download.textDefaults;
        return storedSource(storeCorpus(workspace, corpus).id);
    }
    if (download.kind == Download::Kind::MinimalPairs) {
        const Path archive = minimalPairFolder(workspace.folder()) / part.name;
        createFolder(archive.parent_path());
        std::filesystem::rename(file, archive);
        return archive.string();
    }
    const Path kept = evaluationSetFolder(workspace.folder()) / part.name;
    std::filesystem::create_directories(kept.parent_path());
    extractMember(file, part.member.empty() ? file.filename().string() : part.member, kept);
    return kept.string();
}

}  // namespace

Path evaluationSetFolder(const Path& workspace) {
    return workspace / "sets";
}

Path minimalPairFolder(const Path& workspace) {
    return workspace / "pairs";
}

std::vector<std::string> installDownload(Workspace& workspace, const Download& download, const Progress& progress) {
    const std::string mirror = qgetenv("LEXISCOPE_MIRROR").toStdString();
    const Path folder = workspace.folder() / "downloads" / download.name;
    const auto fileOf = [&](const Download::Part& part) { return folder / Path(part.remote.url).filename(); };
    std::map<Path, uint64_t> files;  // Several parts may come in one archive.
    for (const Download::Part& part : download.parts) files[fileOf(part)] = part.remote.bytes;
    uint64_t missing = 0;
    for (const auto& [file, bytes] : files) missing += bytesToFetch(file, bytes);
    // The workspace's own copy is made before the download is deleted.
    const uint64_t copy = std::max(download.bytes(), download.vectorBytes);
    Footprint{download.title, download.memory(), missing, missing + copy, folder}.require();
    for (const Download::Part& part : download.parts) {
        RemoteFile remote = part.remote;
        if (!mirror.empty())
            remote.url =
                fmt::format("{}{}{}", mirror, mirror.ends_with('/') ? "" : "/", fileOf(part).filename().string());
        fetchFile(remote, fileOf(part), progress);
    }
    std::vector<std::string> references;
    references.reserve(download.parts.size());
    for (const Download::Part& part : download.parts)
        references.push_back(installPart(workspace, download, part, fileOf(part), progress));
    std::filesystem::remove_all(folder);  // The workspace has its own copies.
    return references;
}

}  // namespace lexiscope
