#include "core/runs/run_report.h"

#include <fmt/ranges.h>

#include <QDateTime>
#include <cmath>

#include "core/api/labeller.h"
#include "core/base/strings.h"
#include "core/models/catalogue.h"
#include "core/runs/models.h"
#include "core/runs/seeds.h"
#include "core/store/corpora.h"
#include "core/store/metrics.h"
#include "core/store/snapshots.h"

namespace lexiscope {
namespace {

std::string localTime(const std::string& stamp) {
    const QDateTime time = QDateTime::fromString(qString(stamp), Qt::ISODateWithMs);
    return time.toLocalTime().toString("yyyy-MM-dd HH:mm").toStdString();
}

}  // namespace

Json runJson(Workspace& workspace, const Run& run) {
    Json corpora = Json::object();
    for (const auto& [role, id] : run.corpora) {
        const StoredCorpus corpus = findCorpus(workspace, id);
        corpora[role] = {{"id", id}, {"name", corpus.name}, {"source", corpus.source}, {"hash", corpus.hash}};
    }
    Json snapshots = Json::array();
    for (const StoredSnapshot& snapshot : listSnapshots(workspace, run.id)) {
        snapshots.push_back(
            {{"epoch", snapshot.position.epoch}, {"step", snapshot.position.step}, {"best", snapshot.best}});
    }
    const Curves curves = loadMetrics(workspace, run.id);
    Json result{{"id", run.id},
                {"name", run.name},
                {"model", run.model},
                {"status", statusName(run.status)},
                {"settings", run.settings},
                {"vocabulary", run.summary.vocabulary},
                {"dimension", run.summary.dimension},
                {"parameters", run.summary.parameters},
                {"seconds", run.summary.seconds},
                {"tokens_per_second", run.summary.tokensPerSecond},
                {"progress", run.summary.fraction},
                {"metrics", summariseMetrics(curves)},
                {"warnings", run.warnings},
                {"message", run.message},
                {"note", run.note},
                {"corpora", corpora},
                {"parents", run.parents},
                {"snapshots", snapshots},
                {"results", loadResults(workspace, run.id)},
                {"created", run.created},
                {"version", run.version},
                {"author", run.author}};
    if (const auto mix = learnedScalarMix(workspace, run, curves))
        result.update({{"layer_weights", mix->weights}, {"gamma", mix->gamma}});
    return result;
}

std::string unfinishedNote(const Run& run) {
    if (run.status == Status::Finished || run.weights.empty()) return {};

    if (run.status == Status::Failed)
        return fmt::format("{} failed; this is its last snapshot from before that. {}", inQuotes(run.name),
                           run.message);
    return fmt::format("{} is {}; this is its last snapshot.", inQuotes(run.name), statusName(run.status));
}

std::string runHeadline(const Run& run) {
    const RunSummary& summary = run.summary;
    const int epochs = run.settings.value("epochs", 0);
    const bool cappedOtherwise = run.settings.value("max-seconds", 0.0) > 0 || run.settings.value("steps", 0.0) > 0 ||
                                 run.settings.value("tokens", 0.0) > 0;
    const double current = std::max(1.0, std::ceil(summary.epoch));
    const std::string epoch = cappedOtherwise ? fmt::format("epoch {}", current)
                              : epochs > 0    ? fmt::format("epoch {} of {}", current, epochs)
                                              : "its one pass";
    const std::string size =
        run.settings.contains("heads")
            ? fmt::format("{} × {}", run.settings.value("layers", 1), countOf(run.settings.value("heads", 1), "head"))
        : hasCapability(run, Labeller::capability) ? (summary.vocabulary > 0 ? countOf(summary.vocabulary, "label")
                                                      : tunesBase(run)       ? "tuned"
                                                                             : "numbers")
        : summary.vocabulary == 0                  ? countOf(run.settings.value("layers", 1), "layer")
                                                   : countOf(summary.vocabulary, "word");
    switch (run.status) {
        case Status::Queued:
            return summary.secondsLeft == 0 && run.parents.contains("base")
                       ? "queued after its base"
                       : fmt::format("queued · done in {}", formatSeconds(run.secondsWaiting + summary.secondsLeft));
        case Status::Running: return fmt::format("{} · {} left", epoch, formatSeconds(summary.secondsLeft));
        case Status::Finished:
            if (run.isStarter()) return fmt::format("{} · {}", size, run.weights.empty() ? "scores only" : "built in");
            if (!run.author.empty())
                return fmt::format("by {} · {}", run.author, run.weights.empty() ? "no weights" : size);
            return fmt::format("{} · {}", size, run.corpora.empty() ? "imported" : formatSeconds(summary.seconds));
        default:
            if (run.status == Status::Stopped && summary.seconds == 0)
                return run.paused ? "paused in the queue" : "not started";
            return fmt::format("{} in {}", run.paused ? "paused" : statusName(run.status), epoch);
    }
}

std::string recipeOf(Workspace& workspace, const std::vector<Run>& seeds) {
    const Run& run = seeds.front();
    std::vector<std::string> parts{run.model};
    for (const auto& [role, id] : run.corpora) parts.push_back(role + " text " + findCorpus(workspace, id).name);
    for (const auto& [role, base] : run.bases) parts.push_back(role + ' ' + inQuotes(base.name));
    const Family* family = findFamily(run.model);
    for (const Setting& setting : family != nullptr ? family->declaration : Declaration()) {
        const Json value = run.settings.value(setting.name, setting.initial);
        const bool usual = value == setting.initial || (setting.name == "precision" && value == "float32");
        if (setting.name != "seed" && (!setting.advanced || !usual) && !settingText(value).empty())
            parts.push_back(setting.name + ' ' + settingText(value));
    }
    std::vector<std::string> numbers;
    numbers.reserve(seeds.size());
    for (const Run& seed : seeds) numbers.push_back(settingText(seed.settings.value("seed", Json("unknown"))));
    return fmt::format("{}; seed {}.", join(parts, ", "), join(numbers, ", "));
}

Table runsTable(const std::vector<Run>& runs) {
    Table table{{"Name", "Id", "Model", "Status", "Words", "Dim", "Time", "Created", "Author"}};
    for (const Run& run : runs) {
        table.rows.push_back({run.name, run.id.substr(0, 8), run.model, statusName(run.status),
                              Cell::integer(run.summary.vocabulary), Cell::integer(run.summary.dimension),
                              Cell::figure(formatSeconds(run.summary.seconds)), localTime(run.created), run.author});
    }
    if (std::ranges::all_of(runs, &std::string::empty, &Run::author)) table.eraseColumn("Author");
    return table;
}

Table runDetails(Workspace& workspace, const Run& run) {
    Table table{{"Run", run.name}};
    const auto add = [&](const std::string& name, const std::string& value) {
        if (!value.empty()) table.rows.push_back({name, value});
    };
    add("id", run.id);
    add("model", run.model);
    add("status", statusName(run.status));
    add("message", run.message);
    add("author", run.author);
    add("note", run.note);
    for (const auto& [role, id] : run.corpora) add(role + " text", findCorpus(workspace, id).name);
    for (const auto& [role, base] : run.bases) add(role, base.name);
    if (run.summary.vocabulary > 0)
        add(hasCapability(run, Labeller::capability) && !run.corpora.empty() ? "labels" : "vocabulary",
            withCommas(run.summary.vocabulary));
    if (run.summary.dimension > 0) add("dimension", withCommas(run.summary.dimension));
    if (run.summary.parameters > 0) add("parameters", withCommas(run.summary.parameters));
    add("time", formatSeconds(run.summary.seconds));
    if (run.summary.tokensPerSecond > 0)
        add("speed", withCommas(std::llround(run.summary.tokensPerSecond)) + " tokens/s");
    const Curves curves = loadMetrics(workspace, run.id);
    if (const auto mix = learnedScalarMix(workspace, run, curves))
        add("layer weights", fmt::format("{:.3f} with γ {:.3f}", fmt::join(mix->weights, " "), mix->gamma));
    for (const auto& [name, curve] : curves) {
        if (isLayerDetail(name) && !name.ends_with("/baseline") && !name.ends_with("/untrained") &&
            !name.ends_with("/tfidf"))
            continue;
        const double best = bestPoint(name, curve).value;
        const bool passed = name.starts_with("valid") && best != curve.back().value;
        add(name, Cell::significant(curve.back().value, 7).text +
                      (passed ? ", at best " + Cell::significant(best, 7).text : ""));
    }
    for (const auto& [name, value] : run.settings.items()) add("--" + name, settingText(value));
    add("created", localTime(run.created));
    return table;
}

}  // namespace lexiscope
