#include "core/bundles/manifest.h"

#include <QDateTime>
#include <QRegularExpression>

#include <cmath>

#include "core/base/strings.h"
#include "core/lessons/lesson.h"
#include "core/models/catalogue.h"
#include "core/text/text_settings.h"

namespace lexiscope {
namespace {

constexpr int bundleVersion = 1;
constexpr const char* bundleFormat = "lexiscope-bundle";

void requireOfBundle(bool condition, std::string_view cause) {
    if (!condition) throw Error("it is damaged: {}.", cause);
}

/// Validates a run's settings and gives each its declared type. Settings that the run lacks are not added.
Json checkedSettings(const std::string& name, const std::string& model, const Json& settings) {
    const Family* family = findFamily(model);
    if (family == nullptr)
        throw Error("{} is a {} run, which needs a newer Lexiscope.", inQuotes(name), inQuotes(model));
    requireOfBundle(settings.is_object(), "a run has no settings");
    try {
        const Settings checked(family->declaration, settings);
        Json own = settings;
        for (const auto& item : own.items()) item.value() = checked.json().at(item.key());
        return own;
    } catch (const Error& error) {
        throw Error("{} may be from a newer Lexiscope. {}", inQuotes(name), error.what());
    }
}

RunRecord checkedRecord(RunRecord record, const Manifest& manifest) {
    const auto requireFile = [&](const std::string& file) {
        requireOfBundle(file.empty() || (manifest.files.contains(file) && file.ends_with(".safetensors")),
                        "a run's weights are not among its files");
    };
    Run& run = record.run;
    requireOfBundle(isId(run.id), "a run has no proper id");
    requireOfBundle(QDateTime::fromString(qString(run.created), Qt::ISODateWithMs).isValid(),
                    "a run has no proper date");
    run.settings = checkedSettings(run.name, run.model, run.settings);
    if (run.isActive()) run.status = Status::Stopped;  // An imported run must not start training by itself.
    if (trimmed(run.author).empty()) run.author = manifest.author;
    requireOfBundle(run.corpora.empty() || run.corpora.contains("train"), "a run has no training text");
    for (const auto& [role, id] : run.corpora)
        requireOfBundle(std::ranges::count(manifest.corpora, id, &StoredCorpus::id) > 0, "a run's text is not in it");
    for (auto& [role, base] : run.bases) {
        base.settings = checkedSettings(base.name, base.model, base.settings);
        requireFile(base.weights);
    }
    for (const StoredSnapshot& snapshot : record.snapshots) {
        requireFile(snapshot.weights);
        requireFile(snapshot.state);
        requireOfBundle(!snapshot.weights.empty(), "a snapshot has no weights");
    }
    for (const Json& each : record.results)
        requireOfBundle(each.at("request").is_object() && each.at("value").is_structured(), "a score is malformed");
    return record;
}

StoredCorpus bundledCorpusFrom(const Json& json, const Manifest& manifest) {
    StoredCorpus corpus{json.at("id"),           json.at("name"), json.at("source"), json.at("hash"), {}, 0,
                        json.at("text_defaults")};
    requireOfBundle(isId(corpus.id) && manifest.files.contains(Manifest::fileOf(corpus)),
                    "a text is not among its files");
    requireOfBundle(corpus.textDefaults.is_object() && corpus.textDefaults.value("format", Json("")).is_string(),
                    "a text's settings are malformed");
    const Settings checked(textDeclaration(), declaredAmong(textDeclaration(), corpus.textDefaults));
    corpus.bytes = manifest.files.at(Manifest::fileOf(corpus));
    return corpus;
}

}  // namespace

Json Manifest::json() const {
    Json json{{"format", bundleFormat}, {"version", bundleVersion}, {"program", LEXISCOPE_VERSION},
              {"author", author},       {"files", files},           {"corpora", Json::array()},
              {"views", Json::array()}, {"lessons", lessons},       {"runs", Json::array()}};
    for (const StoredCorpus& corpus : corpora) {
        json["corpora"].push_back({{"id", corpus.id},
                                   {"name", corpus.name},
                                   {"source", corpus.source},
                                   {"hash", corpus.hash},
                                   {"text_defaults", corpus.textDefaults}});
    }
    for (const SavedView& view : views)
        json["views"].push_back({{"id", view.id}, {"name", view.name}, {"view", view.state.json()}});
    for (const RunRecord& record : runs) json["runs"].push_back(record.json());
    if (!answers.empty()) json["answers"] = answers;
    return json;
}

Manifest Manifest::from(const Json& value) {
    if (valueOr<std::string>(value, "format", "") != bundleFormat) throw Error("it is not a Lexiscope bundle.");
    if (const double version = valueOr(value, "version", 0.0); version > bundleVersion)
        throw Error("it has format {}, from a newer Lexiscope; this one reads up to {}. Update Lexiscope to import it.",
                    version, bundleVersion);
    static const QRegularExpression fileName(R"(\A[0-9a-f]{64}\.(txt|safetensors)\z)");
    try {
        Manifest manifest{.author = requireName(value.at("author").get<std::string>()),
                          .files = value.at("files"),
                          .answers = value.value("answers", "")};
        for (const auto& [name, bytes] : manifest.files)
            requireOfBundle(fileName.match(qString(name)).hasMatch(), "a file is not named after its content");
        for (const Json& each : value.at("corpora")) manifest.corpora.push_back(bundledCorpusFrom(each, manifest));
        for (const Json& each : value.at("runs"))
            manifest.runs.push_back(checkedRecord(RunRecord::from(each), manifest));
        for (const Json& each : value.at("views")) {
            manifest.views.push_back({each.at("id"), each.at("name"), ViewState::from(each.at("view"))});
            requireOfBundle(isId(manifest.views.back().id), "a view has no proper id");
        }
        for (const Json& each : value.at("lessons")) manifest.lessons.push_back(Lesson::from(each).content);
        return manifest;
    } catch (const Json::exception& error) {
        throw Error("it is damaged: its manifest is incomplete ({}).", error.what());
    }
}

}  // namespace lexiscope
