#include "core/jobs/exchange.h"

#include "core/base/stopwatch.h"
#include "core/formats/vector_file.h"
#include "core/models/catalogue.h"
#include "core/models/vectors/dense_vectors.h"
#include "core/store/snapshots.h"

namespace lexiscope {
namespace {

constexpr const char* importedModel = "vectors";

/// "glove.6B.50d.txt.gz" gives "glove.6B.50d".
std::string nameFor(const Path& path) {
    const Path name = std::filesystem::canonical(path).filename();
    if (std::filesystem::is_directory(path)) return name;
    return name.extension() == ".gz" ? name.stem().stem() : name.stem();
}

}  // namespace

const Declaration& importDeclaration() {
    return familyNamed(importedModel).declaration;
}

Run importRun(Workspace& workspace, const Path& path, const std::string& name, const Json& given,
              const Progress& progress) {
    const Stopwatch watch;
    const Settings settings(importDeclaration(), given);
    VectorFile file =
        readVectorFile(path, {settings.count("limit"), settings.text("encoding"), settings.text("labels")}, progress);
    Run run{.name = name,
            .note = fmt::format("Imported from {} ({}).", std::filesystem::canonical(path).filename().string(),
                                file.format),
            .model = importedModel,
            .status = Status::Finished,
            .settings = settings.json(),
            .summary = {.vocabulary = file.words.size(),
                        .dimension = file.dimension,
                        .parameters = file.values.size(),
                        .fraction = 1},
            .warnings = file.warnings};

    progress.step("Saving", 1);
    const Snapshot snapshot{
        .weights = DenseVectors::store({std::move(file.words), {}}, std::move(file.values), file.dimension)};
    StagedSnapshot staged(workspace, snapshot);
    progress.step("Saving", 1);
    run.summary.seconds = watch.seconds();
    staged.commit([&] { return (run = insertRun(workspace, run, nameFor(path))).id; });
    return findRun(workspace, run.id);
}

Warnings exportVectors(const WordVectors& vectors, const std::string& format, const Path& path,
                       const Progress& progress) {
    return writeVectorFile(
        path, format, vectors.vocabulary().words, vectors.dimension(),
        [&](WordId word) { return vectors.vector(word); }, progress);
}

}  // namespace lexiscope
