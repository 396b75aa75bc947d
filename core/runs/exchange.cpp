#include "core/runs/exchange.h"

#include <numeric>

#include "core/api/publishable.h"
#include "core/base/stopwatch.h"
#include "core/download/hub.h"
#include "core/formats/fasttext_file.h"
#include "core/formats/hub_cache.h"
#include "core/formats/vector_file.h"
#include "core/models/catalogue.h"
#include "core/models/imported/elmo.h"
#include "core/models/ngram/arpa_model.h"
#include "core/models/words/subword_vectors.h"
#include "core/runs/footprints.h"
#include "core/runs/models.h"
#include "core/store/snapshots.h"

namespace lexiscope {
namespace {

/// The key under which an exported config.json records the run's id.
constexpr const char* exportedRunKey = "lexiscope_run";

/// Returns the default name of an imported run: "glove.6B.50d.txt.gz" gives "glove.6B.50d".
std::string nameFor(const Path& path) {
    const Path name = std::filesystem::canonical(path).filename();
    if (std::filesystem::is_directory(path)) return name.string();
    return (name.extension() == ".gz" ? name.stem().stem() : name.stem()).string();
}

void refuseLimit(const Path& path, const Settings& settings, std::string_view kind) {
    if (settings.count("limit") > 0)
        throw UsageError("--limit applies to word vectors, and {} is {}.", path.string(), kind);
}

/// A file's contents as a run and its weights.
struct Imported {
    Run run;
    std::string format;
    Snapshot snapshot;
    std::string origin;  ///< If `origin` is empty, both it and `name` are derived from the path.
    std::string name;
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

Imported importedFastText(const Path& path, const Settings& settings, const Progress& progress) {
    FastTextFile file = readFastText(path, settings.count("limit"), progress);
    std::vector<uint32_t> buckets(file.scheme.buckets);
    std::iota(buckets.begin(), buckets.end(), 0);
    const size_t size = file.pieces.size();
    return {{.model = importedFastTextFamily().name,
             .settings = {{"limit", settings.count("limit")}},
             .summary = {file.vocabulary.size(), file.dimension, size},
             .warnings = file.warnings},
            "fastText model",
            {.weights = SubwordVectors::store(
                 file.vocabulary, {file.scheme, SubwordRows::Lead::Own, std::move(buckets),
                                   Tensor::of(std::move(file.pieces), {size / file.dimension, file.dimension})})}};
}

Imported importedArpa(const Path& path, const Settings& settings, const Progress& progress) {
    refuseLimit(path, settings, "an ARPA model");
    Arpa arpa = readArpa(path, settings.text("encoding"), progress);
    Run run{.model = "arpa", .settings = {{"encoding", settings.text("encoding")}}, .warnings = arpa.warnings};
    std::vector<std::string> counts;
    for (const Arpa::Section& section : arpa.sections) {
        run.summary.parameters += section.size();
        counts.push_back(std::to_string(section.size()));
    }
    Tensors weights = ngram::ArpaModel::store(std::move(arpa), run.warnings);
    run.summary.vocabulary = ngram::ArpaModel(weights).lexicon().size();
    return {run, fmt::format("ARPA: {} n-grams", join(counts, ", ")), {.weights = std::move(weights)}};
}

Imported importedCheckpoint(const Path& path, const Settings& settings, const Progress& progress) {
    refuseLimit(path, settings, "a transformer");
    Warnings ofHub;
    const auto version =
        isHubSource(path) ? std::optional(downloadFromHub(path.string(), progress, &ofHub)) : std::nullopt;
    const Path folder = version ? HubCache(version->repository).snapshot(version->commit) : checkpointFolder(path);
    progress.step("Checking the weights", 1);
    auto [family, described, sizes, weights, warnings] = neural::importCheckpoint(folder, version);
    warnings.insert(warnings.end(), ofHub.begin(), ofHub.end());
    const std::string origin = version ? version->repository : nameFor(folder);
    return {{.model = family,
             .settings = described,
             .summary = {sizes.vocabulary, sizes.dimension, sizes.parameters},
             .warnings = warnings},
            version ? "revision " + version->commit.substr(0, 7) : "Hugging Face checkpoint",
            {.weights = std::move(weights)},
            origin,
            Path(origin).filename().string()};
}

Imported importedElmo(const Path& path, const Settings& settings, const Progress& progress) {
    refuseLimit(path, settings, "an ELMo");
    progress.step("Reading the weights", 0);
    auto [family, described, sizes, weights, warnings] = neural::importElmo(path);
    return {{.model = family, .settings = described, .summary = {sizes.vocabulary, sizes.dimension, sizes.parameters}},
            "ELMo in HDF5",
            {.weights = std::move(weights)}};
}

}  // namespace

const Declaration& importDeclaration() {
    return familyNamed("vectors").declaration;
}

bool takesImportSettings(const Path& path) {
    return !neural::looksLikeElmo(path) && !looksLikeCheckpoint(path);
}

Run importRun(Workspace& workspace, const Path& path, const std::string& name, const Json& given,
              const Progress& progress) {
    const Stopwatch watch;
    const Settings settings(importDeclaration(), given);
    if (isStream(path))
        throw Error(
            "{} is a pipe, which can be read only once, and import must first see what kind of model it holds. Save it "
            "to a file.",
            path.string());
    // A download makes the same check itself, once the Hub has said how large it is.
    if (!isHubSource(path)) {
        if (const std::optional<Footprint> footprint = importFootprint(workspace.folder(), path)) footprint->require();
    }
    Imported imported = (neural::looksLikeElmo(path)                      ? importedElmo
                         : isHubSource(path) || looksLikeCheckpoint(path) ? importedCheckpoint
                         : looksLikeFastText(path)                        ? importedFastText
                         : looksLikeArpa(path, settings.text("encoding")) ? importedArpa
                                                                          : importedVectors)(path, settings, progress);
    if (imported.origin.empty()) {
        imported.origin = std::filesystem::canonical(path).filename().string();
        imported.name = nameFor(path);
    }
    Run& run = imported.run;
    run.name = name;
    run.note = fmt::format("Imported from {} ({}).", imported.origin, imported.format);
    if (const std::optional<Footprint> footprint = loadFootprint(imported.snapshot.weights, name))
        run.note += fmt::format(" It needs about {} of memory.", formatBytes(footprint->memory));
    run.status = Status::Finished;
    run.summary.fraction = 1;

    progress.step("Saving", 1);
    StagedSnapshot staged(workspace, imported.snapshot);
    progress.step("Saving", 1);
    run.summary.seconds = watch.seconds();
    staged.commit([&] { return (run = insertRun(workspace, run, imported.name)).id; });
    return findRun(workspace, run.id);
}

std::vector<std::string> exportFormats(const Run* run) {
    std::vector<std::string> formats;
    if (run == nullptr || hasCapability(*run, WordVectors::capability)) formats = vectorFormats();
    if (run == nullptr || hasCapability(*run, NgramLm::capability)) formats.emplace_back("arpa");
    if (run == nullptr || hasCapability(*run, Publishable::capability)) formats.emplace_back("huggingface");
    return formats;
}

bool holdsOtherModel(const Path& folder, const Run& run) {
    if (modelFilesIn(folder).empty()) return false;
    try {
        return valueOr<std::string>(readJsonFile(folder / "config.json"), exportedRunKey, "") != run.id;
    } catch (const Error&) {
        return true;
    }
}

Warnings exportModel(Workspace& workspace, const Run& run, const std::string& format, const Path& path,
                     const Progress& progress, bool replace, std::optional<double> epoch) {
    const auto model = loadAs<Model>(workspace, run, epoch);
    requireWritableExtension(path);
    if (format == "arpa") return writeArpa(path, requireCapability<NgramLm>(model, run)->toArpa(), progress);
    if (format == "huggingface") {
        if (!hasCapability(run, Publishable::capability))
            throw Error(
                "Only a gpt or bert that was trained here, or a finetune, can be exported for transformers, and {} is "
                "{}.",
                inQuotes(run.name), run.model);
        if (!replace && holdsOtherModel(path, run))
            throw Error("{} holds another model. Choose another folder, or replace that model with --replace.",
                        path.string());
        Checkpoint checkpoint = requireCapability<Publishable>(model, run)->checkpoint();
        checkpoint.config[exportedRunKey] = run.id;
        writeCheckpoint(path, checkpoint);
        return checkpoint.warnings;
    }
    const auto vectors = requireCapability<WordVectors>(model, run);
    if (vectors->sparseRows() != nullptr && vectors->size() * vectors->dimension() > 500'000'000) {
        throw Error(
            "These formats write out every zero, and {} has {} of {} numbers each. Train lsa for dense "
            "vectors, or use --max-vocab.",
            inQuotes(run.name), countOf(vectors->size(), "vector"), withCommas(vectors->dimension()));
    }
    return writeVectorFile(
        path, format, vectors->vocabulary().words, vectors->dimension(),
        [&](WordId word) { return vectors->vector(word); }, progress);
}

}  // namespace lexiscope
