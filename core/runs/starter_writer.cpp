#include "core/runs/starter_writer.h"

#include <fmt/ranges.h>

#include <QRegularExpression>

#include "core/api/causal_lm.h"
#include "core/formats/quantisation.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/runs/models.h"

namespace lexiscope {
namespace {

/// Returns a snapshot of static vectors with only the most frequent words.
Tensors firstWordsOf(Tensors weights, size_t count) {
    const Vocabulary words = loadVocabulary(weights).frequent(0, count);
    const size_t dimension = tensorNamed(weights, "vectors", 2).shape[1];
    const std::span rows = weights.at("vectors").values<float>().first(words.size() * dimension);
    Tensors kept = DenseVectors::store(words, {rows.begin(), rows.end()}, dimension);
    kept.merge(weights);
    return kept;
}

double roundedFigure(double value) {
    return parseNumber<double>(fmt::format("{:.6g}", value)).value_or(value);
}

class StarterWriter {
public:
    StarterWriter(Workspace& workspace, const StarterRequest& request, Path folder)
        : workspace_(workspace),
          request_(request),
          folder_(std::move(folder)),
          id_(std::string(starterPrefix) + request.name) {}

    Starter write() && {
        RunRecord model = recordOf(request_.run, id_);
        model.run.name = id_;
        const std::vector<StoredSnapshot> all = std::exchange(model.snapshots, {});
        for (const double epoch : request_.epochs) {
            const StoredSnapshot& earlier = all[snapshotNamed(all, request_.run, epoch)];
            model.snapshots.push_back(
                stored(earlier, firstWordsOf(weightsOf(earlier), request_.snapshotWords), request_.bits));
        }
        model.snapshots.push_back(stored(chosenSnapshot(all), weightsOf(chosenSnapshot(all)), request_.bits));
        if (const StoredSnapshot& last = model.snapshots.back(); request_.measure)
            model.results = request_.measure(*loadModel(folder_ / last.weights, model.run), last.position.epoch);
        starter_.records.push_back(std::move(model));
        for (const Run& companion : request_.companions) addCompanion(companion);
        return std::move(starter_);
    }

private:
    Tensors weightsOf(const StoredSnapshot& snapshot) const {
        return readStoredTensors(workspace_.file(snapshot.weights), request_.run.name);
    }

    StoredSnapshot stored(const StoredSnapshot& snapshot, Tensors weights, size_t bits) const {
        std::string bytes;
        writeSafetensors(quantised(std::move(weights), bits), [&](std::string_view piece) { bytes += piece; });
        const std::string name = contentHash(bytes) + ".safetensors";
        writeFile(folder_ / name, bytes);
        return {snapshot.position, name};
    }

    RunRecord recordOf(const Run& run, const std::string& id) {
        if (run.status != Status::Finished || run.weights.empty())
            throw Error("{} is not a finished run with weights.", inQuotes(run.name));
        RunRecord record = RunRecord::of(workspace_, run);
        record.run.id = id;
        record.run.warnings.clear();
        record.run.parents.clear();
        for (auto& [role, corpusId] : record.run.corpora) {
            StoredCorpus corpus = findCorpus(workspace_, corpusId);
            corpus.id = corpusId = std::string(starterPrefix) + corpus.hash;
            if (std::ranges::count(starter_.corpora, corpus.id, &StoredCorpus::id) == 0)
                starter_.corpora.push_back(corpus);
        }
        record.results = Json::array();  // They were measured on the weights before rounding.
        for (auto& [name, curve] : record.curves) {
            for (auto& [position, value] : curve) {
                position = {position.step, roundedFigure(position.epoch), roundedFigure(position.seconds)};
                value = roundedFigure(value);
            }
        }
        return record;
    }

    void addCompanion(const Run& run) {
        const QString slug =
            qString(run.name).toLower().replace(QRegularExpression("[^a-z0-9]+"), " ").trimmed().replace(' ', '-');
        RunRecord record = recordOf(run, fmt::format("{}/{}", id_, slug.toStdString()));
        const bool isProbe = run.model == "probe" && run.parents.at("base") == request_.run.id;
        const auto lexiconOf = [&](const Run& each) {
            return loadAs<CausalLm>(workspace_, each)->lexicon().fingerprint();
        };
        if (!isProbe && lexiconOf(run) != lexiconOf(request_.run))
            throw Error("{} has another vocabulary than {}, so it is no baseline for it.", inQuotes(run.name),
                        inQuotes(request_.run.name));
        record.run.parents[isProbe ? "base" : baselineRole] = id_;
        const RunRecord& model = starter_.records.front();
        if (isProbe)
            record.run.bases["base"] = {id_, model.run.model, model.run.settings, model.snapshots.back().weights};
        if (request_.scoresOnly.contains(run.id)) {
            record.dropWeights();
        } else {
            // A probe reads no word of its task, so their list is left out.
            Tensors weights = isProbe ? storeVocabulary({}) : Tensors();
            weights.merge(weightsOf(chosenSnapshot(record.snapshots)));
            record.snapshots = {stored(chosenSnapshot(record.snapshots), std::move(weights), 16)};
        }
        starter_.records.push_back(std::move(record));
    }

    Workspace& workspace_;
    const StarterRequest& request_;
    Path folder_;
    std::string id_;
    Starter starter_;
};

}  // namespace

Starter writeStarter(Workspace& workspace, const StarterRequest& request, const Path& folder) {
    if (std::ranges::count(starterNames, request.name) == 0)
        throw UsageError("A starter is called one of {}, not {}.", fmt::join(starterNames, ", "),
                         inQuotes(request.name));
    if (!request.epochs.empty() && request.run.model != "skipgram" && request.run.model != "cbow")
        throw UsageError("Only skip-gram and CBOW can bring earlier snapshots.");
    createFolder(folder);
    const Path description = folder / (request.name + ".json");
    const std::set<Path> replaced =
        exists(description) ? Starter::read(folder, request.name).files() : std::set<Path>();
    writeFile(description, toText(StarterWriter(workspace, request, folder).write().json()) + '\n');
    Starter written = Starter::read(folder, request.name);
    for (const Path& file : replaced) {
        if (!written.files().contains(file)) std::filesystem::remove(file);
    }
    return written;
}

}  // namespace lexiscope
