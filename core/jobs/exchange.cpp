#include "core/jobs/exchange.h"

#include "core/base/stopwatch.h"
#include "core/formats/vector_file.h"
#include "core/jobs/models.h"
#include "core/models/catalogue.h"
#include "core/models/ngram/arpa_model.h"
#include "core/models/vectors/dense_vectors.h"
#include "core/store/snapshots.h"

namespace lexiscope {
namespace {

/// "glove.6B.50d.txt.gz" gives "glove.6B.50d".
std::string nameFor(const Path& path) {
    const Path name = std::filesystem::canonical(path).filename();
    if (std::filesystem::is_directory(path)) return name;
    return name.extension() == ".gz" ? name.stem().stem() : name.stem();
}

/// A file's contents as a run and its weights.
struct Imported {
    Run run;
    std::string format;
    Snapshot snapshot;
};

Imported importedVectors(const Path& path, const Settings& settings, const Progress& progress) {
    VectorFile file =
        readVectorFile(path, {settings.count("limit"), settings.text("encoding"), settings.text("labels")}, progress);
    return {{.model = "vectors",
             .settings = settings.json(),
             .summary = {file.words.size(), file.dimension, file.values.size()},
             .warnings = file.warnings},
            file.format,
            {.weights = DenseVectors::store({std::move(file.words), {}}, std::move(file.values), file.dimension)}};
}

Imported importedArpa(const Path& path, const Settings& settings, const Progress& progress) {
    if (settings.count("limit") > 0)
        throw UsageError("--limit applies to word vectors, and {} is an ARPA model.", path.string());
    Arpa arpa = readArpa(path, settings.text("encoding"), progress);
    Imported imported{
        {.model = "arpa", .settings = {{"encoding", settings.text("encoding")}}, .warnings = arpa.warnings},
        "ARPA",
        {}};
    std::vector<std::string> counts;
    for (const Arpa::Section& section : arpa.sections) {
        imported.run.summary.parameters += section.size();
        counts.push_back(std::to_string(section.size()));
    }
    imported.format += ": " + join(counts, ", ") + " n-grams";
    imported.snapshot.weights = ngram::ArpaModel::store(std::move(arpa), imported.run.warnings);
    imported.run.summary.vocabulary = ngram::ArpaModel(imported.snapshot.weights).lexicon().size();
    return imported;
}

}  // namespace

const Declaration& importDeclaration() {
    return familyNamed("vectors").declaration;
}

Run importRun(Workspace& workspace, const Path& path, const std::string& name, const Json& given,
              const Progress& progress) {
    const Stopwatch watch;
    const Settings settings(importDeclaration(), given);
    Imported imported =
        (looksLikeArpa(path, settings.text("encoding")) ? importedArpa : importedVectors)(path, settings, progress);
    Run& run = imported.run;
    run.name = name;
    run.note =
        fmt::format("Imported from {} ({}).", std::filesystem::canonical(path).filename().string(), imported.format);
    run.status = Status::Finished;
    run.summary.fraction = 1;

    progress.step("Saving", 1);
    StagedSnapshot staged(workspace, imported.snapshot);
    progress.step("Saving", 1);
    run.summary.seconds = watch.seconds();
    staged.commit([&] { return (run = insertRun(workspace, run, nameFor(path))).id; });
    return findRun(workspace, run.id);
}

std::vector<std::string> exportFormats(const Run* run) {
    std::vector<std::string> formats;
    if (run == nullptr || hasCapability(*run, WordVectors::capability)) formats = vectorFormats();
    if (run == nullptr || hasCapability(*run, NgramLm::capability)) formats.emplace_back("arpa");
    return formats;
}

Warnings exportModel(const std::shared_ptr<const Model>& model, const Run& run, const std::string& format,
                     const Path& path, const Progress& progress) {
    if (format == "arpa") return writeArpa(path, requireCapability<NgramLm>(model, run)->toArpa(), progress);
    const auto vectors = requireCapability<WordVectors>(model, run);
    return writeVectorFile(
        path, format, vectors->vocabulary().words, vectors->dimension(),
        [&](WordId word) { return vectors->vector(word); }, progress);
}

}  // namespace lexiscope
